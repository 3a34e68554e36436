//! What a piece of text may give to a board.

use std::borrow::Cow;

use super::cells::{BLANK, Cell, QUEEN, has_bars};
use crate::Error;
use crate::Square;

pub(super) struct Row {
    pub line: u64,
    /// What lies between the row before and this one.
    pub gap: Gap,
    pub kind: Kind,
    /// As it was written, without its label.
    pub text: String,
    /// What stands before it on its line: `q` in `q = 2 4 1 3`, or `queen` in `queen(1,2)`.
    pub label: String,
    pub is_in_brackets: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gap {
    None,
    Rule,
    EmptyLine,
    /// Prose, the end of a list of lists, or the start of the text. No board goes on across it.
    Break,
}

pub(super) enum Kind {
    /// Columns, a (row, column) pair, or a row of ones and zeros.
    Numbers(Vec<u32>),
    /// The same among words that may belong to them, with the first of those words.
    NumbersInProse(Vec<u32>, String),
    /// One number alone: its digits, and its value.
    Lone(Vec<u32>, u64),
    Marks(Vec<Cell>),
    Pairs(Vec<[u32; 2]>),
    /// Names such as `b4`.
    Squares(Vec<String>),
    /// The side and the queens of a board in FEN.
    Fen(u32, Vec<Square>),
    /// The names of a table's columns.
    Heading(Table),
    /// It may hold a board, but cannot be read.
    Unreadable(Error),
}

/// Which cells of a table's rows are a board.
#[derive(Clone, Copy)]
pub(super) struct Table {
    pub before: usize,
    pub columns: usize,
    pub after: usize,
}

impl Row {
    pub fn error(&self, cause: impl Into<String>) -> Error {
        Error::malformed(self.line, cause)
    }

    /// Its numbers, or the digits of its one number.
    pub fn numbers(&self) -> Option<&[u32]> {
        match &self.kind {
            Kind::Numbers(numbers) | Kind::NumbersInProse(numbers, _) | Kind::Lone(numbers, _) => {
                Some(numbers)
            }
            _ => None,
        }
    }

    /// Its cells, if it could be a row of a grid, without the padding of a spreadsheet.
    pub fn cells(&self) -> Option<Cow<'_, [Cell]>> {
        let Kind::Marks(cells) = &self.kind else {
            return Some(self.numbers()?.iter().copied().map(Cell::Number).collect());
        };
        let is_drawn = |cell: &Cell| *cell != BLANK;
        let ends = cells.iter().position(is_drawn).zip(cells.iter().rposition(is_drawn));
        let drawn = ends.map_or(&[][..], |(first, last)| &cells[first..=last]);
        // In a frame, or beside one mark and a label, an empty cell is a square.
        let marks = drawn.iter().filter(|cell| matches!(cell, Cell::Mark(_)) && **cell != QUEEN);
        let is_padded = !drawn.contains(&BLANK)
            && marks.count() > usize::from(has_bars(&self.text)) * 2
            && drawn.len() > 2;
        Some(if is_padded { drawn } else { cells }.into())
    }

    /// The mark of a row that has no other, and so may be a rule as well as a row without a queen.
    pub fn filler(&self) -> Option<Cell> {
        let Kind::Marks(cells) = &self.kind else { return None };
        let is_filler = |mark: &Cell| matches!(mark, Cell::Mark(c) if !"Q.".contains(*c));
        cells
            .first()
            .copied()
            .filter(|mark| is_filler(mark) && cells.iter().all(|cell| cell == mark))
    }

    /// Whether it would be a comment, if it were no row of a grid.
    pub fn may_be_comment(&self) -> bool {
        self.text.trim_start().starts_with('#') && self.text.matches('#').count() == 1
    }
}
