//! Backtracking that fills the rows in a chosen order, and tries columns from left to right.
//!
//! This file follows one order, and `survey` accounts for all of them.

mod survey;
#[cfg(test)]
mod tests;

pub use survey::{OrderSurvey, StepCount};

use queens_board::{Board, Square, bits};
use queens_count::run::{Meter, Stopped};
use queens_count::{Error, MAX_N};

use crate::{Study, check_size};

/// The rows of a board, from 0, in the order in which a search fills them.
///
/// ```
/// use queens_study::{RowOrder, Study};
///
/// let order = RowOrder::new([0, 3, 1, 2])?;
/// assert_eq!(Study::new().backtrack(&order)?.steps, 7);
///
/// let order = RowOrder::from_solution(&"2 4 1 3".parse()?)?;
/// assert_eq!(order.rows(), [2, 0, 3, 1]);
/// assert_eq!(Study::new().backtrack(&order)?.steps, 0);
/// # Ok::<(), queens_count::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RowOrder(Vec<u32>);

impl RowOrder {
    /// The order that fills these rows, from the first to the last.
    ///
    /// # Errors
    ///
    /// Fails unless the rows are 0 to n − 1, each once, for an n up to [`MAX_N`].
    pub fn new(rows: impl Into<Vec<u32>>) -> Result<Self, Error> {
        let rows = rows.into();
        let n = u32::try_from(rows.len()).unwrap_or(u32::MAX);
        check_rows(n)?;
        match (0..n).find(|row| !rows.contains(row)) {
            Some(row) => Err(Error::InvalidRequest(format!("the order lacks row {row}, from 0"))),
            None => Ok(Self(rows)),
        }
    }

    /// From the top down.
    ///
    /// # Errors
    ///
    /// Fails if `n` is above [`MAX_N`].
    pub fn natural(n: u32) -> Result<Self, Error> {
        check_rows(n)?;
        Ok(Self((0..n).collect()))
    }

    /// The order that finds this solution with no step: the rows of its queens, from left to right.
    /// Each queen then stands in the first column that is still free.
    ///
    /// # Errors
    ///
    /// Fails if the board is no solution, or has more than [`MAX_N`] rows.
    pub fn from_solution(board: &Board) -> Result<Self, Error> {
        let mut order = Self::natural(board.n())?;
        if let Some(fault) = board.fault() {
            return Err(Error::InvalidRequest(format!("the board is no solution: {fault}")));
        }
        order.0.sort_by_key(|&row| board.columns()[row as usize]);
        Ok(order)
    }

    /// The side of the board.
    pub fn n(&self) -> u32 {
        self.0.len() as u32
    }

    /// The rows, from 0.
    pub fn rows(&self) -> &[u32] {
        &self.0
    }

    /// The same order counted from the bottom. Its search is this one's, upside down.
    #[must_use]
    pub fn complement(&self) -> Self {
        Self(complement(&self.0, self.n()))
    }
}

fn check_rows(n: u32) -> Result<(), Error> {
    check_size(n, MAX_N, "an order of the rows")
}

fn complement(rows: &[u32], n: u32) -> Vec<u32> {
    rows.iter().map(|row| n - 1 - row).collect()
}

/// Every way to choose `length` of n rows in order, lexicographically.
fn beginnings(n: u32, length: u32) -> Vec<Vec<u32>> {
    (0..length).fold(vec![Vec::new()], |shorter, _| {
        let longer = shorter.iter().flat_map(|rows: &Vec<u32>| {
            let unused = rows.iter().fold(bits::first(n), |unused, row| unused & !(1 << row));
            bits::ones(unused).map(move |row| [rows, &[row][..]].concat())
        });
        longer.collect()
    })
}

/// The work of a search up to its first solution or, if there is none, to its end.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Backtrack {
    /// The queens that it took back.
    pub steps: u64,
    /// The squares that it tried, attacked or not.
    pub squares_tried: u64,
    /// The first solution.
    pub solution: Option<Board>,
}

/// One change that a search makes to the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// It puts a queen here.
    Place(Square),
    /// It takes this queen back, which is one step.
    Remove(Square),
}

impl Study<'_> {
    /// Searches in this order, on one thread. Nothing shows how far off the first solution is, so
    /// the share of the work that is done stays 0.
    ///
    /// # Errors
    ///
    /// Fails if the study is cancelled.
    pub fn backtrack(&mut self, order: &RowOrder) -> Result<Backtrack, Error> {
        let work = |order: &&RowOrder, meter: &Meter| {
            let mut steps = 0;
            let solution = order.first_solution(|event| {
                steps += u64::from(matches!(event, Event::Remove(_)));
                if steps % (1 << 16) == 0 { meter.advance(0.0) } else { Ok(()) }
            })?;
            // The search tries all n squares of the row that follows a queen that it takes back. It
            // tries the rows of the solution up to their queens, or else all of the first row.
            let n = u64::from(order.n());
            let rest = if solution.is_some() { n * (n + 1) / 2 } else { n };
            Ok(Backtrack { steps, squares_tried: n * steps + rest, solution })
        };
        Ok(self.tasks().map(&[order], work)?.remove(0))
    }
}

impl RowOrder {
    /// The largest board whose search can be traced.
    pub const MAX_TRACE_N: u32 = 10;

    /// Every placement and removal, up to the first solution.
    ///
    /// # Errors
    ///
    /// Fails if there are more than [`MAX_TRACE_N`](Self::MAX_TRACE_N) rows.
    pub fn trace(&self) -> Result<Vec<Event>, Error> {
        check_size(self.n(), Self::MAX_TRACE_N, "a trace")?;
        let mut events = Vec::new();
        self.first_solution(|event| {
            events.push(event);
            Ok(())
        })?;
        Ok(events)
    }

    fn first_solution(
        &self,
        mut observe: impl FnMut(Event) -> Result<(), Stopped>,
    ) -> Result<Option<Board>, Stopped> {
        let mut columns = vec![0; self.rows().len()];
        let solved = fill(self.rows(), Attacks::none(self.n()), &mut columns, &mut observe)?;
        Ok(solved.then(|| Board::new(columns).expect("the queens are on the board")))
    }
}

/// Says whether the rows can be filled, and if so leaves their queens in `columns`.
fn fill(
    rows: &[u32],
    attacks: Attacks,
    columns: &mut [u32],
    observe: &mut impl FnMut(Event) -> Result<(), Stopped>,
) -> Result<bool, Stopped> {
    let &[row, ref later @ ..] = rows else { return Ok(true) };
    for column in bits::ones(attacks.open(row)) {
        observe(Event::Place(Square::new(row, column)))?;
        if fill(later, attacks.with_queen(row, column), columns, observe)? {
            columns[row as usize] = column;
            return Ok(true);
        }
        observe(Event::Remove(Square::new(row, column)))?;
    }
    Ok(false)
}

/// The squares that some queens attack, in a form that serves the rows in any order.
#[derive(Clone, Copy)]
struct Attacks {
    /// The columns of the board that hold no queen.
    free: u32,
    /// Bit row + column for each queen.
    sums: u64,
    /// Bit 31 − row + column for each queen.
    differences: u64,
}

impl Attacks {
    /// On the empty n × n board.
    fn none(n: u32) -> Self {
        Self { free: bits::first(n), sums: 0, differences: 0 }
    }

    /// The squares of an empty row that no queen attacks, with bit c for column c.
    fn open(self, row: u32) -> u32 {
        self.free & !(self.sums >> row | self.differences >> (31 - row)) as u32
    }

    fn with_queen(self, row: u32, column: u32) -> Self {
        Self {
            free: self.free & !(1 << column),
            sums: self.sums | 1 << (row + column),
            differences: self.differences | 1 << (31 - row + column),
        }
    }
}
