//! Version 1 of the format: the header, and the records that it vouches for.
//!
//! Stored files depend on every character that is written here. `docs/checkpoint-format.md` has
//! the rules.

use std::fs::File;
use std::path::Path;

use queens_board::{Piece, Position, Problem, Shape, Square, Turn, Variant, bits};

use super::reader::{Reader, Start};
use super::{Share, refusal};
use crate::count::Job;
use crate::dfs::{allowed_by, rows_where};
use crate::run::Unit;
use crate::{Engine, Error};

pub const SIGNATURE: &str = "queens checkpoint";
pub const VERSION: u32 = 1;
/// The first word of the header's last line.
pub const END: &str = "checksum";

/// What a checkpoint is for, as its header says.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Subject {
    /// What is counted.
    pub problem: Problem,
    /// The engine whose units the file records.
    pub engine: Engine,
    /// Which of those units.
    pub share: Share,
}

impl Subject {
    /// Reads the header of a file, and nothing else.
    ///
    /// # Errors
    ///
    /// Fails if the file cannot be read, is no checkpoint, or has no whole header.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        // To open a pipe would wait for its writer, and take its first lines away.
        if !path.metadata().map_err(|error| refusal(path, error))?.is_file() {
            return Err(refusal(path, "it is not a regular file, so it cannot keep a count"));
        }
        let file = File::open(path).map_err(|error| refusal(path, error))?;
        match Reader::new(path, file).start()? {
            Start::Header(Header { problem, engine, share, .. }) => {
                Ok(Self { problem, engine, share })
            }
            Start::Torn(_) => Err(refusal(path, "it is empty, or ends inside its header")),
        }
    }
}

/// What defines the units of a file and their values.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Header {
    pub problem: Problem,
    pub engine: Engine,
    pub units: Unit,
    pub divisor: u128,
    /// The number of queens, where the count takes it for the most that fit.
    pub most: Option<u32>,
    pub share: Share,
}

impl Header {
    pub fn new(problem: &Problem, job: &Job, share: Share) -> Self {
        let (units, divisor) = (job.plan.units(), job.plan.divisor());
        Self {
            problem: as_stored(problem),
            engine: job.engine,
            units,
            divisor,
            most: job.most,
            share,
        }
    }

    pub fn text(&self) -> String {
        format!("{}{END} {}\n", self.fields(), self.seal().checksum(""))
    }

    pub fn seal(&self) -> Seal {
        Seal(crc32fast::hash(self.fields().as_bytes()))
    }

    /// Every line but the last.
    pub fn fields(&self) -> String {
        let Self { problem, engine, units, divisor, most, share } = self;
        let Problem { n, black_rows, position, variant, .. } = problem;
        let allowed = position.as_ref().map(|it| rows_where(*n, |square| !it.is_forbidden(square)));
        let fixed = position.as_ref().map(Position::queens).filter(|queens| !queens.is_empty());
        let fixed = fixed.map(|queens| rows_where(*n, |square| queens.contains(&square)));
        let mut text = format!(
            "{SIGNATURE} {VERSION}\nn {n}\nengine {engine}\nunits {units}\ndivisor {divisor}\n"
        );
        text.extend(black_rows.map(|mask| format!("black-rows {mask:#x}\n")));
        for (key, rows) in [("allowed", allowed), ("fixed", fixed)] {
            let masks: String = rows.iter().flatten().map(|row| format!(" {row:#x}")).collect();
            text.extend(rows.is_some().then(|| format!("{key}{masks}\n")));
        }
        text.extend(problem.is_variant().then(|| format!("variant {}\n", variant_words(*variant))));
        text.extend(most.map(|queens| format!("most {queens}\n")));
        text.extend(share.field().map(|(key, value)| format!("{key} {value}\n")));
        text
    }

    /// The header that has these lines. Its own text must be just the same, which checks the
    /// checksum, the order and the spelling at once.
    pub fn parse(text: &str) -> Option<Self> {
        let field =
            |key: &str| text.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix(' '));
        let mask = |word: &str| u32::from_str_radix(word.strip_prefix("0x")?, 16).ok();
        let n = field("n")?.parse().ok().filter(|&n| n <= crate::MAX_N)?;
        let fits = |rows: &Vec<u32>| {
            rows.len() == n as usize && rows.iter().all(|row| row & !bits::first(n) == 0)
        };
        let rows = |key| field(key)?.split(' ').map(mask).collect::<Option<_>>().filter(fits);
        let position = rows("allowed")
            .map(|allowed| position_of(&allowed, &rows("fixed").unwrap_or_default()));
        let problem = Problem::new(n)
            .with_variant(field("variant").map(variant_of).unwrap_or_default())
            .with_position(position)
            .with_black_rows(field("black-rows").and_then(mask));
        let header = Self {
            problem: as_stored(&problem),
            engine: field("engine")?.parse().ok()?,
            units: field("units")?.parse().ok()?,
            divisor: field("divisor")?.parse().ok()?,
            most: field("most").and_then(|queens| queens.parse().ok()),
            share: Share::of_fields(field).unwrap_or_default(),
        };
        let is_within = header.share.range().is_none_or(|range| range.last < header.units);
        (is_within && header.text() == text).then_some(header)
    }

    /// Why the units of a file with this header are not those of `wanted`, if they are not.
    pub fn difference(&self, wanted: &Self) -> Option<String> {
        if self.problem != wanted.problem {
            let (own, other) = (self.problem.to_string(), wanted.problem.to_string());
            Some(if own == other {
                "it is for another position".into()
            } else {
                format!("it is for {own}, not {other}")
            })
        } else if self.engine != wanted.engine {
            Some(format!("it has the units of the {} engine, not {}", self.engine, wanted.engine))
        } else if self.most != wanted.most {
            Some("it takes another number of queens for the most that fit".into())
        } else if (self.units, self.divisor) != (wanted.units, wanted.divisor) {
            Some(format!(
                "its header has {} units and divisor {}, but this count has {} and {}",
                self.units, self.divisor, wanted.units, wanted.divisor
            ))
        } else {
            None
        }
    }
}

/// The one form in which a file has a problem, however it was asked. A plain position is the squares
/// that it leaves, and one that leaves them all is none. n is at most `MAX_N`.
pub fn as_stored(problem: &Problem) -> Problem {
    let position = problem.position.as_ref().map(|position| match problem.is_variant() {
        true => position.clone(),
        false => position_of(&allowed_by(position), &[]),
    });
    problem.clone().with_position(position.filter(|position| !position.is_empty()))
}

fn position_of(allowed: &[u32], fixed: &[u32]) -> Position {
    let n = allowed.len() as u32;
    let is_in = |rows: &[u32], at: &Square| {
        rows.get(at.row as usize).is_some_and(|row| row >> at.column & 1 == 1)
    };
    let position = Position::empty(n).and_then(|empty| {
        let given =
            Square::all(n).filter(|at| is_in(fixed, at)).try_fold(empty, Position::with_queen)?;
        Square::all(n).filter(|at| !is_in(allowed, at)).try_fold(given, Position::with_forbidden)
    });
    position.expect("the squares are on the board")
}

/// A word for each way in which the variant is not plain.
fn variant_words(variant: Variant) -> String {
    let shape = match variant.shape {
        Shape::Rectangle { columns } => Some(format!("columns={columns}")),
        Shape::Cube => Some("cube".into()),
        _ => None,
    };
    let words = [
        shape,
        variant.toroidal.then(|| "toroidal".into()),
        (variant.piece != Piece::Queen).then(|| variant.piece.name().into()),
        variant.queens.map(|queens| format!("queens={queens}")),
        variant.symmetry.map(|turn| turn.name().into()),
    ];
    words.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

/// What it does not know is dropped, and the header's text then differs.
fn variant_of(words: &str) -> Variant {
    let has = |name: &str| words.split(' ').any(|word| word == name);
    let number = |key| words.split(' ').find_map(|word| word.strip_prefix(key)?.parse().ok());
    let rectangle = number("columns=").map(|columns| Shape::Rectangle { columns });
    Variant::default()
        .shape(rectangle.or(has("cube").then_some(Shape::Cube)).unwrap_or_default())
        .toroidal(has("toroidal"))
        .piece(Piece::ALL.iter().copied().find(|piece| has(piece.name())).unwrap_or_default())
        .queens(number("queens="))
        .symmetry(Turn::ALL.iter().copied().find(|turn| has(turn.name())))
}

/// The CRC-32 of a header. Each record's checksum goes on from it, so that a record is good only
/// under the header that it was written for.
#[derive(Clone, Copy)]
pub struct Seal(u32);

impl Seal {
    pub fn record(self, unit: Unit, value: u128) -> String {
        self.line(&format!("{unit} {value}"))
    }

    /// The text, its checksum and a line end.
    pub fn line(self, text: &str) -> String {
        format!("{text} {}\n", self.checksum(text))
    }

    /// The line without its checksum, if that is good.
    pub fn verify(self, line: &str) -> Option<&str> {
        let (text, checksum) = line.rsplit_once(' ')?;
        checksum.eq_ignore_ascii_case(&self.checksum(text)).then_some(text)
    }

    fn checksum(self, text: &str) -> String {
        let mut hasher = crc32fast::Hasher::new_with_initial(self.0);
        hasher.update(text.to_ascii_lowercase().as_bytes());
        format!("{:08x}", hasher.finalize())
    }
}
