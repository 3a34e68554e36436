//! One run of a search, as the search sees it: its problem, its randomness, its budget and its best board.

use std::time::Instant;

use queens_board::{Position, Problem, Square};
use queens_count::random::Random;
use queens_count::{Cancel, Error};

use crate::Budget;

/// The steps between two looks at the clock and the cancel flag.
const STEPS_BETWEEN_LOOKS: u64 = 1024;

/// In the best board, a row that has no queen.
const EMPTY: u32 = u32::MAX;

/// How a search ends: with the columns of a solution, with `None` as proof that there is none, or
/// stopped.
pub(super) type Found = Result<Option<Vec<u32>>, Stop>;

/// Why a search has no answer.
#[derive(Debug)]
pub(super) enum Stop {
    /// The budget is spent, or the run is cancelled.
    Spent,
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

pub(super) struct Trial<'a> {
    pub n: usize,
    pub position: Option<&'a Position>,
    pub random: Random,
    pub budget: Budget,
    pub cancel: &'a Cancel,
    began: Instant,
    steps: u64,
    next_look: u64,
    /// The least fault that was offered, and the columns that had it.
    best: (u64, Vec<u32>),
}

impl<'a> Trial<'a> {
    pub fn new(problem: &'a Problem, seed: u64, budget: Budget, cancel: &'a Cancel) -> Self {
        Self {
            n: problem.n as usize,
            position: problem.position.as_ref(),
            random: Random::new(seed),
            budget,
            cancel,
            began: Instant::now(),
            steps: 0,
            next_look: 0,
            best: (u64::MAX, Vec::new()),
        }
    }

    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// Counts steps, and stops the search if they were too many or its time is up.
    #[inline]
    pub fn spend(&mut self, steps: u64) -> Result<(), Stop> {
        self.count(steps);
        if self.steps < self.next_look { Ok(()) } else { self.look() }
    }

    /// Counts steps, and leaves it to a later look to stop the search.
    #[inline]
    pub fn count(&mut self, steps: u64) {
        self.steps += steps;
    }

    pub fn is_out_of_steps(&self) -> bool {
        self.budget.steps.is_some_and(|most| self.steps > most)
    }

    /// Stops the search if its budget is spent. A search whose steps are slow calls this itself.
    #[cold]
    pub fn look(&mut self) -> Result<(), Stop> {
        let most = self.budget.steps.unwrap_or(u64::MAX);
        let is_late = self.budget.time.is_some_and(|time| self.began.elapsed() >= time);
        if self.is_out_of_steps() || is_late || self.cancel.is_cancelled() {
            return Err(Stop::Spent);
        }
        self.next_look = (self.steps + STEPS_BETWEEN_LOOKS).min(most.saturating_add(1));
        Ok(())
    }

    /// Keeps a board for the case that the search gives up, if it has the fewest conflicts so far.
    /// A solution is either the answer, or came too late.
    #[inline]
    pub fn offer(&mut self, conflicts: u64, columns: impl FnOnce() -> Vec<u32>) {
        if (1..self.best.0).contains(&conflicts) {
            self.best = (conflicts, columns());
        }
    }

    /// As [`offer`](Self::offer), for a search that places queens one by one: the more the better.
    #[inline]
    pub fn offer_partial(&mut self, placed: usize, queens: impl FnOnce() -> Vec<Square>) {
        let n = self.n;
        self.offer((n - placed) as u64, || {
            let mut columns = vec![EMPTY; n];
            queens().into_iter().for_each(|queen| columns[queen.row as usize] = queen.column);
            columns
        });
    }

    /// The columns of the best board. Rows that it left empty get the unused columns.
    pub fn into_best(self) -> Vec<u32> {
        let (_, mut columns) = self.best;
        columns.resize(self.n, EMPTY);
        if columns.contains(&EMPTY) {
            let mut is_used = vec![false; self.n];
            columns.iter().filter(|&&c| c != EMPTY).for_each(|&c| is_used[c as usize] = true);
            let unused = (0..).zip(is_used).filter(|&(_, is_used)| !is_used);
            columns
                .iter_mut()
                .filter(|c| **c == EMPTY)
                .zip(unused)
                .for_each(|(c, (unused, _))| *c = unused);
        }
        columns
    }
}

/// The pairs of queens that share a column or a diagonal.
pub(super) fn conflicts(columns: &[u32]) -> u64 {
    let n = columns.len() as u32;
    let (mut on_line, mut pairs) = (vec![0_u32; Square::line_count(n)], 0);
    for line in (0..).zip(columns).flat_map(|(row, &column)| Square::new(row, column).lines(n)) {
        pairs += u64::from(on_line[line]);
        on_line[line] += 1;
    }
    pairs
}
