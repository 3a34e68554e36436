//! The options that choose a variant, and a board's size.

use std::ops::RangeInclusive;

use queens::variant::{Piece, Shape, Turn, Variant};
use queens::{Problem, Published};

use super::position::PositionArgs;
use super::values::{board_size, board_sizes, named, whole_number};
use crate::cli::failure::Failure;

/// What may stand between a board's sides.
const TIMES: [char; 4] = ['x', 'X', '×', '*'];

#[derive(clap::Args)]
#[command(next_help_heading = "Variants")]
pub struct VariantArgs {
    /// Let diagonals wrap around the board's edges
    #[arg(long)]
    toroidal: bool,

    /// What to place. A superqueen also moves as a knight [default: queen]
    #[arg(long, ignore_case = true, value_parser = named::<Piece>())]
    piece: Option<Piece>,

    /// How many to place [default: the board's shorter side, or the most that fit a cube]
    #[arg(long = "queens", value_name = "K", allow_negative_numbers = true, value_parser = queens)]
    number: Option<u32>,

    /// Take only the solutions that this turn leaves as they are
    #[arg(long, value_name = "TURN", ignore_case = true, value_parser = named::<Turn>())]
    symmetry: Option<Turn>,

    /// Use the N × N × N cube, in which a queen moves in 26 directions
    #[arg(long)]
    cube: bool,

    /// The problem of this OEIS sequence, which `queens known` lists. The A-number alone does as well
    #[arg(long, value_name = "A-NUMBER", value_parser = sequence)]
    #[arg(conflicts_with_all = ["toroidal", "piece", "number", "symmetry", "cube"])]
    sequence: Option<Variant>,
}

impl VariantArgs {
    /// Whether an A-number was given, which may be that of the plain problem.
    pub fn names_a_sequence(&self) -> bool {
        self.sequence.is_some()
    }

    /// The variant on a board of this size's shape.
    pub fn variant(&self, shape: Shape) -> Result<Variant, Failure> {
        if let Some(variant) = self.sequence {
            return match shape {
                _ if shape == Shape::Square || shape == variant.shape => Ok(variant),
                _ => Err(Failure::Usage(format!("the sequence has no {}", shape.name()))),
            };
        }
        if self.cube && matches!(shape, Shape::Rectangle { .. }) {
            return Err(Failure::Usage("--cube needs one side N, not a rectangle".into()));
        }
        Ok(Variant::default()
            .shape(if self.cube { Shape::Cube } else { shape })
            .toroidal(self.toroidal)
            .piece(self.piece.unwrap_or_default())
            .queens(self.number)
            .symmetry(self.symmetry))
    }

    /// The problem of this size, from the position if one was given.
    pub fn problem(&self, size: &Size, position: &PositionArgs) -> Result<Problem, Failure> {
        let variant = self.variant(size.shape)?;
        if position.is_given() && variant.shape != Shape::Square {
            let shape = variant.shape.name();
            return Err(Failure::Usage(format!(
                "--queen and --board need a square, not a {shape}"
            )));
        }
        Ok(Problem::new(size.n).with_variant(variant).with_position(position.position(size.n)?))
    }
}

/// The size and the options that ask for this variant.
pub fn variant_arguments(n: u32, variant: Variant) -> String {
    let mut words = match variant.shape {
        Shape::Rectangle { columns } => format!("{n}x{columns}"),
        Shape::Cube => format!("{n} --cube"),
        _ => n.to_string(),
    };
    let piece = Some(variant.piece).filter(|&piece| piece != Piece::Queen);
    words.extend(variant.toroidal.then_some(" --toroidal"));
    words.extend(piece.map(|piece| format!(" --piece {}", piece.name())));
    words.extend(variant.queens.map(|queens| format!(" --queens {queens}")));
    words.extend(variant.symmetry.map(|turn| format!(" --symmetry {}", turn.name())));
    words
}

/// A board's first side, or a range of them, and its shape.
#[derive(Clone)]
pub struct Size<N = u32> {
    pub n: N,
    pub shape: Shape,
}

/// `N`, `ROWSxCOLUMNS` or `NxNxN`, where `side` reads each number.
pub fn size_of(text: &str, side: fn(&str) -> Result<u32, String>) -> Result<Size, String> {
    let sides = text.split(TIMES).map(side).collect::<Result<Vec<_>, _>>()?;
    let shape = match sides[..] {
        [_] => Shape::Square,
        [rows, columns] if rows == columns => Shape::Square,
        [_, columns] => Shape::Rectangle { columns },
        [a, b, c] if a == b && b == c => Shape::Cube,
        _ => return Err("a board is N, ROWSxCOLUMNS, or a cube with three equal sides".into()),
    };
    Ok(Size { n: sides[0], shape })
}

/// A size that can be counted.
pub fn size(text: &str) -> Result<Size, String> {
    size_of(text, board_size)
}

/// The same, or `A..B`.
pub fn sizes(text: &str) -> Result<Size<RangeInclusive<u32>>, String> {
    match text.contains(TIMES) {
        false => Ok(Size { n: board_sizes(text)?, shape: Shape::Square }),
        true => size(text).map(|Size { n, shape }| Size { n: n..=n, shape }),
    }
}

/// `--fundamental` is no part of a variant, so `cli::parse` adds that where the sequence needs it.
fn sequence(number: &str) -> Result<Variant, queens::Error> {
    Ok(Published::sequence(number)?.variant())
}

fn queens(text: &str) -> Result<u32, String> {
    whole_number(text, "the number of queens", 0..=u32::MAX).map_err(|cause| {
        let is_square = text.trim().starts_with(char::is_alphabetic);
        if is_square { format!("{cause}; --queen fixes a queen on a square") } else { cause }
    })
}
