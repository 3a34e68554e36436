//! What is said of one board, as text, JSON and CSV.

use std::io::{self, Write};

use queens::Problem;
use queens::board::{Board, Fault, Format, Shape, Square, Symmetry};
use serde::{Serialize, Serializer};

use crate::cli::output::{Report, Text};

pub struct Checked {
    /// Its name, if there are several.
    pub file: Option<Text>,
    pub line: Option<u64>,
    pub label: Option<Text>,
    pub outcome: Outcome,
}

// One is alive at a time, and a box would cost each board an allocation.
#[allow(clippy::large_enum_variant)]
pub enum Outcome {
    Judged {
        board: Board,
        problem: Problem,
        fault: Option<Fault>,
        /// The line on which `--complete` first met this solution, if that is an earlier one.
        duplicate_of: Option<u64>,
        with_orbit: bool,
    },
    /// Why the board could not be read or judged.
    Unchecked(String),
}

/// Several reports, for CSV.
#[derive(Serialize)]
pub struct Batch<'a>(pub &'a [Checked]);

/// The fields of JSON. Rows and columns count from 1.
#[derive(Default, Serialize)]
struct Verdict<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<&'a Text>,
    line: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    label: Option<&'a Text>,
    n: Option<u32>,
    solution: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    queens: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    attack: Option<[Vec<u32>; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    duplicate_of: Option<u64>,
    #[serde(flatten)]
    orbit: Option<Orbit>,
}

/// The columns of CSV, of which each row has all.
#[derive(Serialize)]
struct VerdictRow<'a> {
    file: Option<&'a Text>,
    line: Option<u64>,
    label: Option<&'a Text>,
    n: Option<u32>,
    solution: Option<bool>,
    reason: Option<&'a str>,
    duplicate_of: Option<u64>,
    least: Option<String>,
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

impl Checked {
    /// A file that gave no board at all.
    pub fn unread(file: Option<Text>, cause: String) -> Self {
        Self { file, line: None, label: None, outcome: Outcome::Unchecked(cause) }
    }

    /// Such as `line 3: Ann: `.
    pub fn place(&self) -> impl std::fmt::Display {
        std::fmt::from_fn(|out| {
            self.line.iter().try_for_each(|line| write!(out, "line {line}: "))?;
            self.label.iter().try_for_each(|label| write!(out, "{label}: "))
        })
    }

    fn verdict(&self) -> Verdict<'_> {
        let (file, line, label) = (self.file.as_ref(), self.line, self.label.as_ref());
        let place = Verdict { file, line, label, ..Verdict::default() };
        match &self.outcome {
            Outcome::Unchecked(cause) => Verdict { reason: Some(cause), ..place },
            Outcome::Judged { board, problem, fault, duplicate_of, with_orbit } => {
                let first_axis = usize::from(board.shape() != Shape::Cube);
                let axes = |queen: Square| queen.axes().map(|at| at + 1)[first_axis..].to_vec();
                Verdict {
                    n: Some(board.n()),
                    solution: Some(fault.is_none()),
                    queens: problem.is_variant().then(|| board.queens().len()),
                    reason: fault.as_ref().map(|fault| fault.reason.as_str()),
                    attack: fault
                        .as_ref()
                        .and_then(|fault| fault.attack)
                        .map(|pair| pair.map(axes)),
                    duplicate_of: *duplicate_of,
                    orbit: with_orbit
                        .then(|| images(board))
                        .flatten()
                        .map(|images| Orbit::new(&images)),
                    ..place
                }
            }
        }
    }
}

impl Serialize for Checked {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.verdict().serialize(serializer)
    }
}

impl Report for Checked {
    fn write_text(&self, out: &mut impl Write) -> io::Result<()> {
        self.file.iter().try_for_each(|file| write!(out, "{file}: "))?;
        let place = self.place();
        let (board, problem, fault, duplicate_of, with_orbit) = match &self.outcome {
            Outcome::Unchecked(cause) => {
                return writeln!(out, "{place}not checked: {}", Text::from(&**cause));
            }
            Outcome::Judged { board, problem, fault, duplicate_of, with_orbit } => {
                (board, problem, fault, duplicate_of, with_orbit)
            }
        };
        match (fault, duplicate_of) {
            (Some(fault), _) => writeln!(out, "{place}not a solution: {fault}")?,
            (None, Some(first)) => writeln!(out, "{place}the same solution as line {first}")?,
            (None, None) => {
                let placed = problem.variant.queens(board.queens().len() as u32);
                writeln!(out, "{place}a solution for {}", problem.clone().with_variant(placed))?
            }
        }
        if !with_orbit {
            return Ok(());
        }
        let Some(images) = images(board) else {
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

impl Report for Batch<'_> {
    fn write_text(&self, out: &mut impl Write) -> io::Result<()> {
        self.0.iter().try_for_each(|checked| checked.write_text(out))
    }

    fn rows(&self) -> impl IntoIterator<Item: Serialize> {
        self.0.iter().map(|checked| {
            let Verdict { file, line, label, n, solution, reason, duplicate_of, orbit, .. } =
                checked.verdict();
            let least =
                orbit.map(|it| Vec::from_iter(it.least.iter().map(u32::to_string)).join(" "));
            VerdictRow { file, line, label, n, solution, reason, duplicate_of, least }
        })
    }
}

/// The board under each symmetry, if all eight can be written as columns.
fn images(board: &Board) -> Option<Vec<Board>> {
    let image = |(_, symmetry)| board.image(symmetry).filter(Board::fills_square);
    Symmetry::OF_SQUARE.into_iter().map(image).collect()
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
