//! Weighted queens: the solution whose squares have the least or the greatest sum.

mod bound;
mod branch;
mod search;
#[cfg(test)]
mod tests;
mod weights;

use queens_board::Problem;
use queens_count::Error;

use self::search::Search;
pub use self::weights::Weights;
use crate::solver::attempt;
use crate::trial::{Stop, Trial};
use crate::{Attempt, Ending, constraint};

impl Weights {
    /// Looks for the solution with the least total of the weights times `sign`.
    pub(crate) fn optimize(
        &self,
        problem: &Problem,
        sign: f64,
        trial: Trial,
    ) -> Result<Attempt, Error> {
        if problem.n != self.n {
            let cause = format!("the weights have {} rows, but n = {}", self.n, problem.n);
            return Err(Error::InvalidRequest(cause));
        }
        let (costs, mut is_proved) = (self.costs(sign), false);
        let attempt = attempt(problem, "weighted", trial, |trial| {
            let Some(first) = constraint::search(trial)? else { return Ok(None) };
            let mut search = Search::new(&costs, &first, trial);
            match search.run(trial) {
                Ok(()) => is_proved = true,
                Err(Stop::Spent) => {}
                Err(failure) => return Err(failure),
            }
            Ok(Some(search.columns()))
        })?;
        let Ending::Solved(board) = attempt.ending else { return Ok(attempt) };
        let weight = Some(self.total(board.queens()));
        let ending = if is_proved { Ending::Solved(board) } else { Ending::Unproved(board) };
        Ok(Attempt { ending, weight, ..attempt })
    }
}
