//! A request for one solution: the choice of a search, its limits, and the check of what it finds.

use std::time::Duration;

use queens_board::{Board, Position, Problem, Square};
use queens_count::{Cancel, Error, Kernel};

use crate::trial::{Found, Stop, Trial, conflicts};
use crate::{Method, Weights, variant};

/// Looks for one solution of a problem.
#[derive(Clone, Debug)]
#[must_use = "a solver does nothing until it is run"]
pub struct Solver {
    problem: Problem,
    method: Option<&'static Method>,
    /// With 1 for the least total, and −1 for the greatest.
    weights: Option<(Weights, f64)>,
    seed: Option<u64>,
    budget: Budget,
    cancel: Cancel,
}

/// How long a solver may search, and on what.
///
/// A budget decides whether a solver gets to its board, and never which board that is. By default
/// a search that may never end has [`DEFAULT_TIME`](Self::DEFAULT_TIME), unless its steps are limited.
#[derive(Clone, Copy, Debug, Default)]
#[must_use = "a budget does nothing until a solver gets it"]
pub struct Budget {
    pub(crate) time: Option<Duration>,
    pub(crate) steps: Option<u64>,
    pub(crate) threads: Option<usize>,
    pub(crate) kernel: Option<Kernel>,
}

/// What came of one run of a solver.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Attempt {
    /// How it ended.
    pub ending: Ending,
    /// What gave that ending: a [`Method`]'s name, `weighted`, or for a variant `theorem`,
    /// `construction`, `local-search` or `exhaustion`.
    pub method: &'static str,
    /// The work that it took. For most methods a step is one queen put or tried on a square.
    pub steps: u64,
    /// If it gave up with a board: the pairs of queens there that attack each other, and the queens
    /// that are not where the position wants them.
    pub conflicts: u64,
    /// The weight of its solution, if it was given weights.
    pub weight: Option<f64>,
}

/// The ways in which a solver ends. Every solution has been checked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    /// With a solution. Where the best weight or a cube's most queens are wanted, it is proved to
    /// have those.
    Solved(Board),
    /// With the best solution that it found. One with a better weight, or with more queens, may exist.
    Unproved(Board),
    /// With a proof that there is no solution.
    Impossible,
    /// Out of budget or cancelled, with its best board if it keeps one. A solution may well exist.
    GaveUp(Option<Board>),
}

impl Budget {
    /// The time limit of a search that may never end, if no limit is given.
    pub const DEFAULT_TIME: Duration = Duration::from_secs(60);

    /// Gives up after this long. `None` takes the default, and `Duration::MAX` is no limit.
    pub fn time(self, time: impl Into<Option<Duration>>) -> Self {
        Self { time: time.into(), ..self }
    }

    /// Gives up after this many steps, which is at the same place on every machine.
    pub fn steps(self, steps: impl Into<Option<u64>>) -> Self {
        Self { steps: steps.into(), ..self }
    }

    /// Uses this many threads for `backtrack`, and for a variant's exhaustion. The other searches use
    /// the calling thread alone.
    pub fn threads(self, threads: impl Into<Option<usize>>) -> Self {
        Self { threads: threads.into(), ..self }
    }

    /// Uses this kernel for those two searches.
    pub fn kernel(self, kernel: impl Into<Option<Kernel>>) -> Self {
        Self { kernel: kernel.into(), ..self }
    }

    /// The time limit, where `default` holds unless the time or the steps are limited.
    pub(crate) fn time_or(self, default: Option<Duration>) -> Option<Duration> {
        self.time.or(default.filter(|_| self.steps.is_none())).filter(|&it| it != Duration::MAX)
    }
}

enum Search<'a> {
    Method(&'static Method),
    Weighted(&'a Weights, f64),
    Variant,
}

impl Solver {
    /// A search for a solution of a problem, or of the plain one for a number n.
    pub fn new(problem: impl Into<Problem>) -> Self {
        let (budget, cancel) = Default::default();
        Self { problem: problem.into(), method: None, weights: None, seed: None, budget, cancel }
    }

    /// Uses this method. `None` takes `formula`, or `constraint` for a position. Weights and the
    /// variants have searches of their own, and take no method.
    pub fn method(self, method: impl Into<Option<&'static Method>>) -> Self {
        Self { method: method.into(), ..self }
    }

    /// Looks for the solution whose squares have the least sum. It goes on until it has a proof, or
    /// until the budget or the flag stops it.
    pub fn minimize(self, weights: Weights) -> Self {
        Self { weights: Some((weights, 1.0)), ..self }
    }

    /// As [`minimize`](Self::minimize), for the greatest sum.
    pub fn maximize(self, weights: Weights) -> Self {
        Self { weights: Some((weights, -1.0)), ..self }
    }

    /// Starts a random search from this seed. `None` takes 0. A seed gives the same board and the same
    /// steps on every machine.
    pub fn seed(self, seed: impl Into<Option<u64>>) -> Self {
        Self { seed: seed.into(), ..self }
    }

    /// Keeps to this budget.
    pub fn budget(self, budget: Budget) -> Self {
        Self { budget, ..self }
    }

    /// Gives up soon after this flag is raised.
    pub fn cancel_with(self, cancel: Cancel) -> Self {
        Self { cancel, ..self }
    }

    /// The time after which it will give up, whether that was given or is the default.
    pub fn time_limit(&self) -> Option<Duration> {
        let always_ends = matches!(self.search(), Ok(Search::Method(it)) if !it.has_time_limit);
        self.budget.time_or((!always_ends).then_some(Budget::DEFAULT_TIME))
    }

    /// Searches.
    ///
    /// # Errors
    ///
    /// Fails at once if the options cannot work together, if the board is too large for the search,
    /// or if the budget's threads or kernel cannot be had.
    pub fn run(&self) -> Result<Attempt, Error> {
        let (problem, budget) = (&self.problem, self.budget.time(self.time_limit()));
        let (search, seed) = (self.search()?, self.seed.unwrap_or(0));
        let mut trial = Trial::new(problem, seed, budget, &self.cancel);
        match search {
            Search::Method(method) => {
                attempt(problem, method.name(), trial, |trial| method.search(trial))
            }
            Search::Weighted(weights, sign) => weights.optimize(problem, sign, trial),
            Search::Variant => {
                let (ending, method) = variant::solve(problem, seed, &mut trial)?;
                Ok(Attempt { ending, method, steps: trial.steps(), conflicts: 0, weight: None })
            }
        }
    }

    fn search(&self) -> Result<Search<'_>, Error> {
        let Self { problem, .. } = self;
        problem.check()?;
        let cause = match (self.method, &self.weights, problem.is_variant()) {
            _ if problem.black_rows.is_some() => "a solver takes no row set",
            (None, None, true) => return Ok(Search::Variant),
            (None, Some((weights, sign)), false) => return Ok(Search::Weighted(weights, *sign)),
            (_, None, false) => return self.checked_method().map(Search::Method),
            (Some(_), None, true) => "a method is for the plain problem, not a variant",
            (_, Some(_), true) => "weights are for the plain problem, not a variant",
            (Some(_), Some(_), false) => "weights have a search of their own, and take no method",
        };
        Err(Error::InvalidRequest(cause.into()))
    }

    fn checked_method(&self) -> Result<&'static Method, Error> {
        let (n, has_position) = (self.problem.n, self.problem.position.is_some());
        let usual = || Method::named(if has_position { "constraint" } else { "formula" });
        let method = self.method.map_or_else(usual, Ok)?;
        let (name, most) = (method.name(), method.max_n());
        Err(Error::InvalidRequest(if n > most {
            format!("the method {name} ends at n = {most}, and here n = {n}")
        } else if has_position && !method.takes_positions() {
            format!(
                "{name} takes no position: leave the method out, or try backtrack or constraint"
            )
        } else if self.seed.is_some() && self.method.is_none() && !method.uses_seed() {
            // A method that was named takes any seed, so that one loop can run them all.
            format!(
                "{name}, the default, takes no seed: name a random method, such as min-conflicts"
            )
        } else {
            return Ok(method);
        }))
    }
}

/// Runs a search of the plain problem, and checks what it finds.
pub(crate) fn attempt(
    problem: &Problem,
    method: &'static str,
    mut trial: Trial,
    search: impl FnOnce(&mut Trial) -> Found,
) -> Result<Attempt, Error> {
    let found = if is_hopeless(problem) { Ok(None) } else { search(&mut trial) };
    let steps = trial.steps();
    let (ending, conflicts) = match found {
        Ok(Some(columns)) => (Ending::Solved(checked(problem, Board::new(columns)?)?), 0),
        Ok(None) => (Ending::Impossible, 0),
        Err(Stop::Spent) => {
            let board = Board::new(trial.into_best())?;
            let misplaced = problem.position.as_ref().map_or(0, |it| misplaced(&board, it));
            let conflicts = conflicts(board.columns()) + misplaced;
            (Ending::GaveUp(Some(board)), conflicts)
        }
        Err(Stop::Failed(error)) => return Err(error),
    };
    Ok(Attempt { ending, method, steps, conflicts, weight: None })
}

/// Every solution passes through here, so that no search can give a wrong board.
pub(crate) fn checked(problem: &Problem, board: Board) -> Result<Board, Error> {
    problem.fault(&board).map_or(Ok(board), |fault| Err(Error::Inconsistent(fault.reason)))
}

/// Whether it takes no search to see that there is no solution: for its size, or because the position
/// leaves a row or a column without a square. Every other size has a solution, as the formula shows.
fn is_hopeless(&Problem { n, ref position, .. }: &Problem) -> bool {
    let has_empty_line = |position: &Position| {
        let allows = |row, column| position.allows(Square::new(row, column));
        !(0..n).all(|line| (0..n).any(|at| allows(line, at)) && (0..n).any(|at| allows(at, line)))
    };
    matches!(n, 2 | 3) || position.as_ref().is_some_and(has_empty_line)
}

/// The queens on forbidden squares, and the fixed queens that are missing.
fn misplaced(board: &Board, position: &Position) -> u64 {
    let forbidden = board.queens().filter(|&queen| position.is_forbidden(queen)).count();
    (forbidden + position.queens().iter().filter(|&&queen| !board.has(queen)).count()) as u64
}
