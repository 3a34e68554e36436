//! The verdict on one board, as text and as JSON.

use std::io::{self, Write};

use queens::Problem;
use queens::board::{Board, Entry, Fault, Format, Shape, Square, Symmetry};
use serde::{Serialize, Serializer};

use crate::cli::output::Report;

pub struct Checked {
    pub entry: Entry,
    pub problem: Problem,
    pub fault: Option<Fault>,
    /// The line on which `--complete` first met this solution, if that is an earlier one.
    pub duplicate_of: Option<u64>,
    pub with_orbit: bool,
}

/// The fields of JSON. Rows and columns count from 1.
#[derive(Serialize)]
struct Verdict {
    line: u64,
    n: u32,
    solution: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    queens: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    attack: Option<[Vec<u32>; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    duplicate_of: Option<u64>,
    #[serde(flatten)]
    orbit: Option<Orbit>,
}

#[derive(Serialize)]
struct Orbit {
    images: Vec<Image>,
    least: Vec<u32>,
    orbit: usize,
}

#[derive(Serialize)]
struct Image {
    symmetry: &'static str,
    columns: Vec<u32>,
}

impl Serialize for Checked {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Verdict::new(self).serialize(serializer)
    }
}

impl Report for Checked {
    fn write_text(&self, out: &mut impl Write) -> io::Result<()> {
        let &Self { ref entry, ref problem, ref fault, duplicate_of, with_orbit } = self;
        let line = entry.line;
        match (fault, duplicate_of) {
            (Some(fault), _) => writeln!(out, "line {line}: not a solution: {fault}")?,
            (None, Some(first)) => writeln!(out, "line {line}: the same solution as line {first}")?,
            (None, None) => {
                let placed = problem.variant.queens(entry.board.queens().len() as u32);
                writeln!(
                    out,
                    "line {line}: a solution for {}",
                    problem.clone().with_variant(placed)
                )?
            }
        }
        if !with_orbit {
            return Ok(());
        }
        let Some(images) = images(entry) else {
            return writeln!(out, "  no orbit: that needs one queen in each row and each column");
        };
        let named = Symmetry::OF_SQUARE.map(|(name, _)| name).into_iter().zip(&images);
        named.chain(images.iter().min().map(|least| ("least", least))).try_for_each(
            |(name, board)| {
                write!(out, "  {name:<21}")?;
                Format::Columns.write(out, board)
            },
        )
    }
}

/// The board under each symmetry, if all eight can be written as columns.
fn images(entry: &Entry) -> Option<Vec<Board>> {
    let image = |(_, symmetry)| entry.board.image(symmetry).filter(Board::fills_square);
    Symmetry::OF_SQUARE.into_iter().map(image).collect()
}

impl Verdict {
    fn new(
        &Checked { ref entry, ref problem, ref fault, duplicate_of, with_orbit }: &Checked,
    ) -> Self {
        let first_axis = usize::from(entry.board.shape() != Shape::Cube);
        let axes = |queen: Square| queen.axes().map(|at| at + 1)[first_axis..].to_vec();
        Self {
            line: entry.line,
            n: entry.board.n(),
            solution: fault.is_none(),
            queens: problem.is_variant().then(|| entry.board.queens().len()),
            reason: fault.as_ref().map(Fault::to_string),
            attack: fault.as_ref().and_then(|fault| fault.attack).map(|pair| pair.map(axes)),
            duplicate_of,
            orbit: with_orbit.then(|| images(entry)).flatten().map(|images| Orbit::new(&images)),
        }
    }
}

impl Orbit {
    fn new(images: &[Board]) -> Self {
        let from_one = |board: &Board| board.columns().iter().map(|column| column + 1).collect();
        let image = |((symmetry, _), board): ((&'static str, Symmetry), &Board)| Image {
            symmetry,
            columns: from_one(board),
        };
        let orbit = images[0].orbit();
        Self {
            images: Symmetry::OF_SQUARE.into_iter().zip(images).map(image).collect(),
            least: from_one(&orbit[0]),
            orbit: orbit.len(),
        }
    }
}
