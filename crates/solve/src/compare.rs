//! A race of methods: the same sizes, seeds and budget for each, and one thread a run.

use std::time::{Duration, Instant};

use queens_count::run::Tasks;
use queens_count::{Cancel, Error, Progress};

use crate::{Budget, Ending, Method, Solver};

/// The most runs in one comparison.
const MAX_RUNS: u64 = 1_000_000;

/// Runs methods many times on boards of several sizes, and sums up how each did.
#[derive(Clone, Debug)]
#[must_use = "a comparison does nothing until it is run"]
pub struct Comparison {
    sizes: Vec<u32>,
    methods: Vec<&'static Method>,
    runs: u32,
    seed: u64,
    budget: Budget,
    threads: Option<usize>,
    cancel: Cancel,
}

/// How one method did on one size.
///
/// Quartiles are interpolated between the runs. A run that gave up ranks behind all others, and a
/// quartile that depends on one is `None`.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Standing {
    /// The method's name.
    pub method: &'static str,
    /// The side of the board.
    pub n: u32,
    /// The number of runs, which is 0 if the board is too large for the method.
    pub runs: u32,
    /// The runs that found a solution.
    pub solved: u32,
    /// The runs that were out of budget. Any others showed that there is no solution.
    pub gave_up: u32,
    /// The time that half of the runs took at most.
    pub median_seconds: Option<f64>,
    /// The same for a quarter of them.
    pub q1_seconds: Option<f64>,
    /// The same for three quarters.
    pub q3_seconds: Option<f64>,
    /// The steps that half of the runs took at most.
    pub median_steps: Option<f64>,
    /// The same for a quarter of them.
    pub q1_steps: Option<f64>,
    /// The same for three quarters.
    pub q3_steps: Option<f64>,
}

/// A run that did not give up.
#[derive(Clone, Copy)]
struct Finish {
    solved: bool,
    seconds: f64,
    steps: u64,
}

impl Comparison {
    /// The runs of each method on each size, unless [`runs`](Self::runs) says otherwise.
    pub const DEFAULT_RUNS: u32 = 5;
    /// The time for each run, unless the [`budget`](Self::budget) limits its time or its steps.
    pub const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(1);

    /// A comparison of all methods on these sizes, from the smallest.
    pub fn new(sizes: impl IntoIterator<Item = u32>) -> Self {
        // One more than can be run is enough to refuse them.
        let mut sizes: Vec<u32> = sizes.into_iter().take(MAX_RUNS as usize + 1).collect();
        sizes.sort_unstable();
        sizes.dedup();
        Self {
            sizes,
            methods: Method::all().iter().collect(),
            runs: Self::DEFAULT_RUNS,
            seed: 0,
            budget: Budget::default(),
            threads: None,
            cancel: Cancel::new(),
        }
    }

    /// Compares only these.
    pub fn methods(self, methods: impl IntoIterator<Item = &'static Method>) -> Self {
        Self { methods: methods.into_iter().collect(), ..self }
    }

    /// Runs each method this often on each size.
    pub fn runs(self, runs: u32) -> Self {
        Self { runs, ..self }
    }

    /// Gives the first run this seed, the second the next number, and so on. The default is 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Gives each run this budget, but always one thread.
    pub fn budget(self, budget: Budget) -> Self {
        Self { budget, ..self }
    }

    /// Has this many runs going at once. `None` takes
    /// [`Machine::default_threads`](queens_count::Machine::default_threads).
    pub fn threads(self, threads: impl Into<Option<usize>>) -> Self {
        Self { threads: threads.into(), ..self }
    }

    /// Ends the comparison with [`Error::Cancelled`] soon after this flag is raised.
    pub fn cancel_with(self, cancel: Cancel) -> Self {
        Self { cancel, ..self }
    }

    /// The time after which each run will give up, whether that was given or is the default.
    pub fn time_limit(&self) -> Option<Duration> {
        self.budget.time_or(Some(Self::DEFAULT_TIME_LIMIT))
    }

    /// The standings, size by size and method by method. `on_progress` is called on this thread.
    ///
    /// # Errors
    ///
    /// Fails if there are no runs or more than a million in all, if the threads cannot be had, or
    /// if it is cancelled.
    pub fn run(&self, on_progress: impl FnMut(Progress)) -> Result<Vec<Standing>, Error> {
        let mut standings = Vec::new();
        self.run_into(&mut standings, on_progress).map(|()| standings)
    }

    /// The same, but even if it fails, `standings` gets those whose runs had all ended.
    ///
    /// # Errors
    ///
    /// Fails as [`run`](Self::run) does.
    pub fn run_into(
        &self,
        standings: &mut Vec<Standing>,
        mut on_progress: impl FnMut(Progress),
    ) -> Result<(), Error> {
        let entries = self.sizes.len() as u64 * self.methods.len() as u64;
        if !(1..=MAX_RUNS).contains(&entries.saturating_mul(self.runs.into())) {
            let cause = format!("sizes × methods × runs must be from 1 to {MAX_RUNS}");
            return Err(Error::InvalidRequest(cause));
        }
        let entries = self.sizes.iter().flat_map(|&n| self.methods.iter().map(move |&s| (n, s)));
        let runs_of = |n, method: &Method| if n <= method.max_n() { self.runs } else { 0 };
        let runs: Vec<_> = (entries.clone())
            .flat_map(|(n, method)| (0..runs_of(n, method)).map(move |run| (n, method, run)))
            .collect();
        let tasks =
            Tasks { threads: self.threads, cancel: &self.cancel, on_progress: &mut on_progress };
        let mut ends = vec![None; runs.len()];
        let time = |&(n, method, run): &_, _: &_| self.time(n, method, run);
        let outcome = tasks.for_each(&runs, time, |place, end| ends[place] = Some(end));
        // Without this, the sizes that were never reached would show the methods that refuse them.
        let reached = ends.iter().rposition(Option::is_some).map_or(0, |last| runs[last].0);
        let mut rest = &ends[..];
        for (n, method) in entries.take_while(|&(n, _)| outcome.is_ok() || n <= reached) {
            let own = rest.split_off(..runs_of(n, method) as usize).expect("an end for each run");
            let own: Option<Vec<_>> = own.iter().copied().collect();
            standings.extend(own.map(|ends| Standing::new(method, n, &ends)));
        }
        outcome
    }

    /// `None` if the run gave up.
    fn time(&self, n: u32, method: &'static Method, run: u32) -> Result<Option<Finish>, Error> {
        let (seed, began) = (self.seed.wrapping_add(run.into()), Instant::now());
        let budget = self.budget.threads(1).time(self.time_limit().unwrap_or(Duration::MAX));
        let solver = Solver::new(n).method(method).seed(seed).budget(budget);
        let attempt = solver.cancel_with(self.cancel.clone()).run()?;
        let (seconds, steps) = (began.elapsed().as_secs_f64(), attempt.steps);
        match attempt.ending {
            Ending::GaveUp(_) if self.cancel.is_cancelled() => Err(Error::Cancelled),
            Ending::GaveUp(_) => Ok(None),
            ending => Ok(Some(Finish { solved: ending != Ending::Impossible, seconds, steps })),
        }
    }
}

impl Standing {
    fn new(method: &Method, n: u32, ends: &[Option<Finish>]) -> Self {
        let (runs, finishes) = (ends.len() as u32, || ends.iter().flatten());
        let [q1_seconds, median_seconds, q3_seconds] =
            quartiles(finishes().map(|finish| finish.seconds), runs);
        let [q1_steps, median_steps, q3_steps] =
            quartiles(finishes().map(|finish| finish.steps as f64), runs);
        Self {
            method: method.name(),
            n,
            runs,
            solved: finishes().filter(|finish| finish.solved).count() as u32,
            gave_up: runs - finishes().count() as u32,
            median_seconds,
            q1_seconds,
            q3_seconds,
            median_steps,
            q1_steps,
            q3_steps,
        }
    }
}

/// From the figures of those of the runs that finished.
fn quartiles(finished: impl Iterator<Item = f64>, runs: u32) -> [Option<f64>; 3] {
    let mut figures: Vec<f64> = finished.collect();
    figures.sort_by(f64::total_cmp);
    [1, 2, 3].map(|quarters| {
        let place = quarters * (runs as usize).checked_sub(1)?;
        let (below, above) = (figures.get(place / 4)?, figures.get(place.div_ceil(4))?);
        Some(below + (above - below) * (place % 4) as f64 / 4.0)
    })
}

#[test]
fn runs_that_gave_up_count_against_the_quartiles() {
    let quartiles = |finished: &[f64], runs| quartiles(finished.iter().copied(), runs);
    assert_eq!(quartiles(&[40.0, 10.0, 30.0, 20.0], 4), [17.5, 25.0, 32.5].map(Some));
    assert_eq!(quartiles(&[30.0, 10.0, 20.0], 5), [Some(20.0), Some(30.0), None]);
    assert_eq!(quartiles(&[10.0, 20.0], 4), [Some(17.5), None, None]);
    assert_eq!(quartiles(&[], 0), [None; 3]);
}
