//! One board of a text.

use crate::{Board, Shape, Square};

/// One board of a text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entry {
    /// The line on which it begins, from 1.
    pub line: u64,
    /// The board, which may be no solution.
    pub board: Board,
}

impl Entry {
    /// `queens` are different squares of the board.
    pub(super) fn from_queens(line: u64, n: u32, queens: Vec<Square>) -> Self {
        let board =
            Board::with_queens(n, Shape::Square, queens).expect("each form checks its squares");
        Self { line, board }
    }

    /// Among this many queens two share a row, so any more need not be kept.
    pub(super) fn queens_that_decide(n: usize) -> usize {
        n + 1
    }
}
