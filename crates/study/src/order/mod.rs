//! Backtracking that fills the rows in a chosen order, and tries columns from left to right.
//!
//! `backtrack` follows one order, and `survey` accounts for all of them.

mod attacks;
mod backtrack;
mod survey;
#[cfg(test)]
mod tests;

pub use backtrack::{Backtrack, Event};
pub use survey::{OrderSurvey, StepCount};

use queens_board::{Board, bits};
use queens_count::{Error, MAX_N};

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
        check_size(n)?;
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
        check_size(n)?;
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
            let cause = fault;
            return Err(Error::InvalidRequest(format!("the board is no solution: {cause}")));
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

fn check_size(n: u32) -> Result<(), Error> {
    super::check_size(n, MAX_N, "an order of the rows")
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
