//! Wirth's search with filtering ahead. Each queen strikes its squares from the rows below, and the
//! search turns back as soon as one of those has none left. A step is a queen placed.

use super::partial::Partial;
use crate::trial::{Found, Stop, Trial};

#[derive(Clone, Copy)]
pub struct Filter {
    /// Whether a row without a square ends a branch before the search gets to it.
    pub looks_ahead: bool,
}

struct Search<'a> {
    filter: Filter,
    board: Partial<'a>,
    /// Row by row, whether each square is still open.
    open: Vec<bool>,
    open_in_row: Vec<usize>,
    /// The squares that the placed queens have struck, as rows and columns.
    struck: Vec<(usize, usize)>,
}

impl Filter {
    pub const TUNED: Self = Self { looks_ahead: true };

    pub fn search(self, trial: &mut Trial) -> Found {
        let (n, board) = (trial.n, Partial::new(trial));
        let open: Vec<bool> =
            (0..n * n).map(|square| board.is_safe(square / n, square % n)).collect();
        let count = |row| open[row * n..][..n].iter().filter(|&&open| open).count();
        let (open_in_row, width) = ((0..n).map(count).collect(), board.columns_up_to_mirror());
        let mut search = Search { filter: self, board, open, open_in_row, struck: Vec::new() };
        Ok(search.fill(width, trial)?.then(|| search.board.into_columns()))
    }
}

impl Search<'_> {
    fn fill(&mut self, width: usize, trial: &mut Trial) -> Result<bool, Stop> {
        let (n, row, struck_before) = (self.board.n, self.board.placed(), self.struck.len());
        if row == n {
            return Ok(true);
        }
        for column in 0..width {
            if !self.open[row * n + column] {
                continue;
            }
            trial.spend(1)?;
            self.board.place(row, column, trial);
            if self.strike(row, column) && self.fill(n, trial)? {
                return Ok(true);
            }
            for (row, column) in self.struck.drain(struck_before..) {
                self.open[row * n + column] = true;
                self.open_in_row[row] += 1;
            }
            self.board.take_back();
        }
        Ok(false)
    }

    /// Strikes what a queen attacks below itself, and says whether the branch is still alive.
    fn strike(&mut self, row: usize, column: usize) -> bool {
        let n = self.board.n;
        for (below, distance) in (row + 1..n).zip(1..) {
            for column in [column.wrapping_sub(distance), column, column + distance] {
                if column < n && std::mem::take(&mut self.open[below * n + column]) {
                    self.open_in_row[below] -= 1;
                    self.struck.push((below, column));
                }
            }
            if self.filter.looks_ahead && self.open_in_row[below] == 0 {
                return false;
            }
        }
        true
    }
}
