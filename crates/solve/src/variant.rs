//! One solution of a variant: by a theorem, a construction, local search or exhaustion, in that order.

use queens_board::{Board, Geometry, MAX_CUBE_SIDE, MAX_SIDE, Problem, Square};
use queens_count::run::{Run, Unit};
use queens_count::simd::Supported;
use queens_count::variant::{self, Packing, Places, Task};
use queens_count::{Error, MAX_CUBE_N, MAX_N, machine};

use crate::construction::formula_columns;
use crate::trial::{Stop, Trial};
use crate::{Budget, Ending, solver};

/// The most squares that local search takes.
const MAX_SQUARES: u64 = 1_000_000;
/// Local search nearly always ends within this many steps if there is a solution.
const STEPS_BEFORE_EXHAUSTION: u64 = 20_000;
/// The largest cube for which the proof that no more queens fit takes under a second.
const MAX_PROVED_N: u32 = 6;

/// The ending, and what gave it. The problem has been checked.
pub(crate) fn solve(
    problem: &Problem,
    seed: u64,
    trial: &mut Trial,
) -> Result<(Ending, &'static str), Error> {
    let geometry = problem.geometry();
    let longest = if geometry.is_cube { MAX_CUBE_SIDE } else { MAX_SIDE };
    if geometry.sides.iter().any(|&side| side > longest) {
        let shape = problem.variant.shape.name();
        return Err(Error::InvalidRequest(format!(
            "a {shape} is solved up to a side of {longest}"
        )));
    }
    let mut seeker = Seeker { problem, geometry, seed, trial, method: "theorem" };
    match seeker.ending() {
        Ok(ending) => Ok((ending, seeker.method)),
        Err(Stop::Spent) => Ok((Ending::GaveUp(None), seeker.method)),
        Err(Stop::Failed(error)) => Err(error),
    }
}

struct Seeker<'a, 'b> {
    problem: &'a Problem,
    geometry: Geometry,
    seed: u64,
    trial: &'a mut Trial<'b>,
    method: &'static str,
}

impl Seeker<'_, '_> {
    fn ending(&mut self) -> Result<Ending, Stop> {
        if self.problem.variant.theorem(self.problem.n).is_some() {
            return Ok(Ending::Impossible);
        }
        self.method = "construction";
        if let Some(board) = self.constructed() {
            return Ok(Ending::Solved(board));
        }
        if self.geometry.size() > MAX_SQUARES {
            if let Some(answer) = self.cut() {
                return Ok(answer);
            }
            let problem = self.problem.variant.describe(self.problem.n);
            return Err(Stop::Failed(Error::InvalidRequest(format!(
                "no construction places {problem}, and the search ends at a million squares"
            ))));
        }
        self.method = "local-search";
        let mut found = Vec::new();
        if self.geometry.is_cube {
            found = variant::most(&self.geometry, self.seed, || self.trial.spend(1).is_ok());
        }
        let Some(queens) = self.problem.queens() else { return self.most(found) };
        if self.geometry.is_cube && found.len() >= queens as usize {
            found.truncate(queens as usize);
            return Ok(Ending::Solved(self.checked(found)?));
        }
        let found = self.search(queens)?.map(|queens| self.checked(queens));
        Ok(found.transpose()?.map_or(Ending::Impossible, Ending::Solved))
    }

    fn constructed(&self) -> Option<Board> {
        let [layers, rows, columns] = self.geometry.sides;
        let queens = self.problem.queens().unwrap_or(layers.saturating_mul(rows));
        let formula = std::iter::once_with(|| {
            Some(Board::new(formula_columns(rows.min(columns))?).ok()?.queens().collect())
        });
        let candidates = variant::constructions(&self.geometry).chain(formula.flatten());
        let first_queens = |mut all: Vec<Square>| {
            all.truncate(queens as usize);
            (all.len() == queens as usize).then(|| self.checked(all).ok())?
        };
        self.trial.position.is_none().then(|| candidates.filter_map(first_queens).next())?
    }

    /// For a cube that is too large to search: a part of another cube's solution, if that serves.
    fn cut(&self) -> Option<Ending> {
        let cuts = self.geometry.is_cube.then(|| variant::cuts(self.problem.n))?;
        let mut queens = cuts.into_iter().max_by_key(Vec::len)?;
        let wanted = self.problem.queens();
        queens.truncate(wanted.map_or(usize::MAX, |wanted| wanted as usize));
        self.checked(queens).ok().map(if wanted.is_some() {
            Ending::Solved
        } else {
            Ending::Unproved
        })
    }

    /// Goes on from the queens of a quick search to the proved most, where that is quick too.
    fn most(&mut self, mut found: Vec<Square>) -> Result<Ending, Stop> {
        while self.problem.n <= MAX_PROVED_N {
            match self.search(found.len() as u32 + 1) {
                Ok(Some(more)) => found = more,
                Ok(None) => return Ok(Ending::Solved(self.checked(found)?)),
                Err(Stop::Spent) => break,
                Err(failed) => return Err(failed),
            }
        }
        // Each row holds at most one.
        let is_full = found.len() as u32 == self.problem.n * self.problem.n;
        Ok(if is_full { Ending::Solved } else { Ending::Unproved }(self.checked(found)?))
    }

    /// So many queens, or `None` if they do not fit.
    fn search(&mut self, queens: u32) -> Result<Option<Vec<Square>>, Stop> {
        let task = Task::of(self.problem, queens);
        let places =
            task.and_then(Places::new).filter(|places| places.wanted as usize <= places.count());
        let Some(places) = places else { return Ok(None) };
        let longest = if self.geometry.is_cube { MAX_CUBE_N } else { MAX_N };
        let can_exhaust = self.geometry.sides.iter().all(|&side| side <= longest);

        let mut packing = Packing::new(&places, self.seed);
        while packing.filled().len() < places.wanted as usize {
            if packing.steps == STEPS_BEFORE_EXHAUSTION
                && can_exhaust
                && !self.exists(&places.task)?
            {
                self.method = "exhaustion";
                return Ok(None);
            }
            self.trial.spend(1)?;
            packing.step();
        }
        Ok(Some(places.queens(packing.filled())))
    }

    /// Counts the task's solutions until one turns up.
    fn exists(&mut self, task: &Task) -> Result<bool, Stop> {
        let cancel = self.trial.cancel;
        let Budget { threads, kernel, .. } = self.trial.budget;
        let kernel = Supported::choose(kernel).map_err(Error::from)?;
        let plan = match variant::plan(Some(task.clone()), false, kernel, cancel) {
            Err(Error::Cancelled) => return Err(Stop::Spent),
            plan => plan?,
        };
        let units: Vec<Unit> = (0..plan.units()).collect();
        let (threads, mut exists) = (machine::thread_count(threads)?, false);
        let run = Run { plan: &*plan, units: &units, cost_done: 0.0, threads, cancel };
        let outcome = run.execute(|finished, _| {
            exists |= finished.iter().any(|&(_, solutions)| solutions > 0);
            if exists || self.trial.look().is_err() { Err(Error::Cancelled) } else { Ok(()) }
        });
        match outcome {
            Err(Error::Cancelled) if !exists => Err(Stop::Spent),
            Ok(()) | Err(Error::Cancelled) => Ok(exists),
            Err(error) => Err(error.into()),
        }
    }

    fn checked(&self, queens: Vec<Square>) -> Result<Board, Error> {
        let board = Board::with_queens(self.problem.n, self.problem.variant.shape, queens)?;
        solver::checked(self.problem, board)
    }
}
