//! A table whose heading ends with `row` and `column`, and has an index or a board's number first.

use super::cells::words;
use super::row::{Gap, Kind, Row};

#[derive(Default)]
pub(super) struct PairTable {
    /// The first cell of the last row, and whether the row before had it too.
    last: Option<(u32, bool)>,
}

impl PairTable {
    pub fn below(heading: &str) -> Option<Self> {
        let mut names = words(heading).rev().map(str::to_lowercase);
        (names.next()?.starts_with("col") && names.next()? == "row").then(Self::default)
    }

    /// Makes a pair of three numbers. A new board begins where a repeated first number changes.
    pub fn read(&mut self, row: &mut Row) {
        let Some(&[first, at_row, at_column]) = row.numbers() else { return };
        row.kind = Kind::Pairs(vec![[at_row, at_column]]);
        if self.last.is_some_and(|(last, was_repeated)| was_repeated && last != first) {
            row.gap = Gap::Break;
        }
        self.last = Some((first, self.last.is_some_and(|(last, _)| last == first)));
    }
}
