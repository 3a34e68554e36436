//! A request for a count, and its way through plan, run and tally.

mod engine;
mod fundamental;
mod job;
mod projection;
mod result;
#[cfg(test)]
mod tests;

use std::time::Instant;

use queens_board::{Problem, Shape};

pub use self::engine::Engine;
pub use self::fundamental::Symmetric;
use self::fundamental::classes;
pub use self::job::Partials;
pub(crate) use self::job::{Job, Resources};
pub use self::projection::Projection;
pub(crate) use self::projection::{Timing, evenly};
pub use self::result::{Count, Partial};
use crate::run::Total;
use crate::{Cancel, Device, Error, Kernel, MAX_CUBE_N, MAX_N, Progress, Published};

/// A count to make, with its options.
///
/// ```
/// use queens_count::{Counter, Kernel, Partials, Verdict};
///
/// let count = Counter::new(6)
///     .threads(2)
///     .kernel(Kernel::Portable)
///     .partials(Partials::FirstRow)
///     .run()?;
/// assert_eq!(count.solutions, 4);
/// assert_eq!(count.verdict(), Verdict::Match);
/// let by_column: Vec<u128> = count.partials.iter().map(|part| part.solutions).collect();
/// assert_eq!(by_column, [0, 1, 1, 1, 1, 0]);
/// # Ok::<(), queens_count::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "a counter does nothing until it is run"]
pub struct Counter {
    pub(crate) problem: Problem,
    pub(crate) fundamental: bool,
    partials: Option<Partials>,
    pub(crate) resources: Resources,
}

impl Counter {
    /// A count of a problem, or of the plain one for a number n, in the fastest way that this machine has.
    pub fn new(problem: impl Into<Problem>) -> Self {
        let (problem, resources) = (problem.into(), Resources::default());
        Self { problem, fundamental: false, partials: None, resources }
    }

    /// Counts the classes of solutions under rotation and reflection. It needs the whole board.
    ///
    /// ```
    /// assert_eq!(queens_count::Counter::new(8).fundamental(true).run()?.solutions, 12);
    /// # Ok::<(), queens_count::Error>(())
    /// ```
    pub fn fundamental(mut self, fundamental: bool) -> Self {
        self.fundamental = fundamental;
        self
    }

    /// Uses this engine. `None` takes the fastest that can do what is asked.
    pub fn engine(mut self, engine: impl Into<Option<Engine>>) -> Self {
        self.resources.engine = engine.into();
        self
    }

    /// Counts on this device. The default is the CPU. A GPU needs the split engine. It chooses its own
    /// threads, and the kernel then serves only to test it.
    pub fn device(mut self, device: Device) -> Self {
        self.resources.device = device;
        self
    }

    /// Uses this kernel. `None` takes the fastest that the CPU can run.
    pub fn kernel(mut self, kernel: impl Into<Option<Kernel>>) -> Self {
        self.resources.kernel = kernel.into();
        self
    }

    /// Uses this many threads. `None` takes [`Machine::default_threads`](crate::Machine::default_threads).
    pub fn threads(mut self, threads: impl Into<Option<usize>>) -> Self {
        self.resources.threads = threads.into();
        self
    }

    /// Keeps the process's memory under this many bytes, not counting what the caller holds. If
    /// the threads are left to choose, as many are used as fit. `None` takes what helps, up to three
    /// quarters of what is free.
    pub fn memory(mut self, bytes: impl Into<Option<u64>>) -> Self {
        self.resources.memory = bytes.into();
        self
    }

    /// Also divides the count into these parts.
    pub fn partials(mut self, partials: impl Into<Option<Partials>>) -> Self {
        self.partials = partials.into();
        self
    }

    /// Ends the run with [`Error::Cancelled`] within a second of this flag being raised.
    pub fn cancel_with(mut self, cancel: Cancel) -> Self {
        self.resources.cancel = cancel;
        self
    }

    /// Finds out whether the count can run here, without running it. A GPU is opened and tested.
    ///
    /// # Errors
    ///
    /// Fails as [`run`](Self::run) would before it counts anything.
    pub fn check(&self) -> Result<(), Error> {
        self.job().map(drop)
    }

    /// Counts.
    ///
    /// # Errors
    ///
    /// Fails if an option is out of range or cannot work here, or if the run is cancelled.
    pub fn run(&self) -> Result<Count, Error> {
        self.run_with_progress(|_| {})
    }

    /// Counts, and calls `on_progress` on this thread: many times a second, and once at the end.
    ///
    /// ```
    /// let mut done = 0.0;
    /// queens_count::Counter::new(12).run_with_progress(|progress| done = progress.fraction)?;
    /// assert!(done > 0.999);
    /// # Ok::<(), queens_count::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`run`](Self::run).
    pub fn run_with_progress(&self, on_progress: impl FnMut(Progress)) -> Result<Count, Error> {
        let start = Instant::now();
        self.check_problem()?;
        // Nobody sees the units here, so the whole position may be turned.
        let turned = job::turned(&self.problem).filter(|_| self.partials.is_none());
        let problem = turned.as_ref().unwrap_or(&self.problem);
        self.run_job(Job::new(problem, self.partials, &self.resources, 0)?, start, on_progress)
    }

    /// A cube that turns out to hold more queens than the job took for the most is counted again.
    pub(crate) fn run_job(
        &self,
        mut job: Job,
        start: Instant,
        mut on_progress: impl FnMut(Progress),
    ) -> Result<Count, Error> {
        loop {
            match Total::of(job.plan.as_ref(), job.threads, &job.cancel, &mut on_progress) {
                Err(Error::MoreQueensFit(than)) => {
                    job = Job::new(&self.problem, self.partials, &self.resources, than + 1)?;
                }
                total => return self.conclude(&job, total?, start),
            }
        }
    }

    /// Projects the time and the memory of the count, by timing a seeded sample of its work. That
    /// takes about ten seconds at most, or on a CPU above n = 26 a minute or two.
    ///
    /// ```
    /// let projection = queens_count::Counter::new(14).project(|_| {})?;
    /// assert!(projection.units > 0 && projection.seconds > 0.0);
    /// # Ok::<(), queens_count::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`run`](Self::run).
    pub fn project(&self, on_progress: impl FnMut(Progress)) -> Result<Projection, Error> {
        Projection::measure(self.problem.n, &self.job()?, on_progress)
    }

    pub(crate) fn job(&self) -> Result<Job, Error> {
        self.check_problem()?;
        Job::new(&self.problem, self.partials, &self.resources, 0)
    }

    pub(crate) fn check_problem(&self) -> Result<(), Error> {
        let Problem { n, variant, .. } = self.problem;
        let cause = match variant.shape {
            _ if n > MAX_N => return Err(Error::BoardTooLarge(n)),
            Shape::Rectangle { columns } if columns > MAX_N => {
                Some(format!("a side of {columns} is too long: counting takes sides up to {MAX_N}"))
            }
            Shape::Cube if n > MAX_CUBE_N => {
                Some(format!("n = {n} is too large: counting takes cubes up to n = {MAX_CUBE_N}"))
            }
            _ => None,
        };
        self.problem.check()?;
        cause.map_or(Ok(()), |cause| Err(Error::InvalidRequest(cause)))?;
        if self.problem.is_variant() && self.partials.is_some() {
            let cause =
                "only the plain problem is counted in parts: a variant's symmetries mix them";
            return Err(Error::InvalidRequest(cause.into()));
        }
        if self.fundamental && (self.problem.is_restricted() || self.partials.is_some()) {
            return Err(Error::InvalidRequest(
                "fundamental solutions need the whole board: no row set, position or partials"
                    .into(),
            ));
        }
        Ok(())
    }

    pub(crate) fn conclude(&self, job: &Job, total: Total, start: Instant) -> Result<Count, Error> {
        let n = self.problem.n;
        let parts = (0..).zip(total.parts).map(|(index, solutions)| Partial { index, solutions });
        let mut count = Count {
            problem: self.problem.clone(),
            solutions: total.solutions,
            queens: job.most.or(self.problem.queens()).unwrap_or(n),
            theorem: self.problem.variant.theorem(n),
            partials: parts.filter(|_| self.partials.is_some()).collect(),
            published: Published::of(&self.problem),
            fundamental: None,
            elapsed: start.elapsed(),
            engine: job.engine,
            device: job.device,
            kernel: job.kernel,
            threads: job.threads,
        };
        if self.fundamental {
            let (classes, symmetric) = classes(&self.problem, count.queens, count.solutions, job)?;
            (count.solutions, count.fundamental) = (classes, Some(symmetric));
            count.published = Published::of_fundamental(&self.problem);
            count.elapsed = start.elapsed();
        }
        Ok(count)
    }

    /// A plain count of another problem, with this one's resources.
    pub(crate) fn with_problem(self, problem: &Problem) -> Self {
        Self { resources: self.resources, ..Self::new(problem.clone()) }
    }

    /// The counter of a shard or a range.
    pub(crate) fn for_part(&self) -> Self {
        Self { resources: Resources { is_part: true, ..self.resources.clone() }, ..self.clone() }
    }

    pub(crate) fn with_stored_engine(mut self, engine: Engine) -> Self {
        self.resources.is_engine_stored = true;
        self.engine(engine)
    }
}
