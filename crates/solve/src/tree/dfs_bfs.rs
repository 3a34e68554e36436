//! Most queens by a regular pattern, and the rest by a blind search.
//!
//! The pattern is two lines of knight's moves, which begin where the seed says and wrap around the
//! edge. It leaves out the squares that are attacked, and some rows more. A breadth-first search
//! lists the ways to fill those of the empty rows that have the fewest squares, and a depth-first
//! search goes on from each, for a while. If none gets through, another pattern is laid.

use std::collections::VecDeque;

use super::partial::Partial;
use crate::trial::{Found, Stop, Trial};

#[derive(Clone, Copy)]
pub struct DfsBfs {
    /// The rows of an n × n board that the pattern leaves to the search, at the least.
    pub searched_rows: fn(usize) -> usize,
    /// The branches that the breadth-first search opens.
    pub breadth: usize,
    /// The squares that the depth-first search may test in each branch.
    pub depth: u64,
}

impl DfsBfs {
    pub const TUNED: Self =
        Self { searched_rows: |n| (n / 2).clamp(4, 12).min(n), breadth: 8, depth: 500 };

    pub fn search(self, trial: &mut Trial) -> Found {
        loop {
            let mut board = Partial::new(trial);
            let rows = self.lay_pattern(&mut board, trial)?;
            let squares = |&row: &usize| (0..trial.n).filter(|&c| board.is_safe(row, c)).collect();
            let mut rest: Vec<Row> = rows.iter().map(|row| (*row, squares(row))).collect();
            rest.sort_by_key(|(_, columns)| columns.len());
            trial.spend((rows.len() * trial.n) as u64)?;
            for branch in self.breadth_first(&mut board, &rest, trial)? {
                follow(&mut board, &rest, &branch, trial);
                let until = trial.steps() + self.depth;
                if depth_first(&mut board, &rest[branch.len()..], until, trial)? {
                    return Ok(Some(board.into_columns()));
                }
                branch.iter().for_each(|_| board.take_back());
            }
        }
    }

    /// Gives the rows that it leaves empty.
    fn lay_pattern(self, board: &mut Partial, trial: &mut Trial) -> Result<Vec<usize>, Stop> {
        let n = trial.n;
        trial.spend(n as u64)?;
        let starts = [(); 2].map(|()| trial.random.below(n.max(1)));
        let searched = (self.searched_rows)(n);
        let mut left = Vec::new();
        for row in 0..n {
            let column = (starts[usize::from(row >= n / 2)] + 2 * row) % n;
            if (searched / 2..n - searched.div_ceil(2)).contains(&row) && board.is_safe(row, column)
            {
                board.place(row, column, trial);
            } else {
                left.push(row);
            }
        }
        Ok(left)
    }

    /// The ways to begin the rest, each as the columns of its first rows.
    fn breadth_first(
        self,
        board: &mut Partial,
        rest: &[Row],
        trial: &mut Trial,
    ) -> Result<VecDeque<Vec<usize>>, Stop> {
        let mut queue = VecDeque::from([Vec::new()]);
        while queue.len() < self.breadth
            && let Some(branch) = queue.pop_front_if(|branch| branch.len() < rest.len())
        {
            let (row, columns) = &rest[branch.len()];
            trial.spend(columns.len() as u64)?;
            follow(board, rest, &branch, trial);
            let safe = columns.iter().filter(|&&column| board.is_safe(*row, column));
            queue.extend(safe.map(|&column| [&branch[..], &[column]].concat()));
            branch.iter().for_each(|_| board.take_back());
        }
        Ok(queue)
    }
}

/// A row, and the columns that the pattern leaves safe in it.
type Row = (usize, Vec<usize>);

fn follow(board: &mut Partial, rest: &[Row], branch: &[usize], trial: &mut Trial) {
    rest.iter().zip(branch).for_each(|((row, _), &column)| board.place(*row, column, trial));
}

fn depth_first(
    board: &mut Partial,
    rest: &[Row],
    until: u64,
    trial: &mut Trial,
) -> Result<bool, Stop> {
    let Some(((row, columns), rest)) = rest.split_first() else { return Ok(true) };
    for &column in columns {
        if trial.steps() >= until {
            break;
        }
        trial.spend(1)?;
        if board.is_safe(*row, column) {
            board.place(*row, column, trial);
            if depth_first(board, rest, until, trial)? {
                return Ok(true);
            }
            board.take_back();
        }
    }
    Ok(false)
}
