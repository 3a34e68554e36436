//! Keeps threads busy with checked counts, and measures their rate.
//!
//! Unless the work is shared, each thread counts its own copy of the board, again and again. So a
//! thread's work is the same on 2 cores and on 128, and no thread ever waits for another.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::thread;
use std::time::{Duration, Instant};

use queens_count::run::{Meter, Tasks};
use queens_count::{Cancel, Error};

use super::work::{Counted, Work};

/// Makes one count. A parameter, so that a test can put a faulty machine in its place.
pub(super) type CountFn<'a> = &'a (dyn Fn(&Work, &Cancel) -> Result<Counted, Error> + Sync);

/// A stretch of full load.
pub(super) struct Load<'a> {
    pub work: &'a Work,
    /// Each copy is timed up to the first count that it finishes after this long.
    pub length: Duration,
    /// After this long, the counts in hand are given up.
    pub limit: Duration,
    pub count: CountFn<'a>,
}

#[derive(Debug)]
pub(super) struct Throughput {
    /// The counts that were finished, all of them right.
    pub counts: u64,
    /// Solutions per second: the sum of the copies' rates.
    pub rate: f64,
}

/// One copy's whole counts.
#[derive(Default)]
pub(super) struct Laps {
    pub counts: u64,
    setup: Duration,
    /// Counts per second, up to the last one that was timed.
    pub per_second: Option<f64>,
    is_time_up: bool,
}

impl Laps {
    /// Notes a count that ended `at` this time, and says whether it was the last to be timed.
    pub fn add(&mut self, at: Duration, setup: Duration, length: Duration) -> bool {
        self.counts += 1;
        self.setup += setup;
        if self.is_time_up {
            return false;
        }
        self.per_second = Some(self.counts as f64 / (at - self.setup).as_secs_f64());
        self.is_time_up = at >= length;
        self.is_time_up
    }
}

/// What the copies share. Dropping a `Runner` ends it for all.
struct Race {
    start: Instant,
    ready: AtomicUsize,
    timed: AtomicUsize,
    over: Cancel,
}

struct Runner<'a>(&'a Race);

impl Drop for Runner<'_> {
    fn drop(&mut self) {
        self.0.over.cancel();
    }
}

impl Load<'_> {
    /// A copy whose time is up goes on counting until the last one's is, so that slow cores are
    /// timed under the same load as fast ones. The first wrong value ends the run.
    ///
    /// There is no throughput if a copy had finished no count by the limit. `on_tick` is called many
    /// times a second.
    pub fn run(
        &self,
        cancel: &Cancel,
        on_tick: &mut dyn FnMut(),
    ) -> Result<Option<Throughput>, Error> {
        let (ready, timed, over) = Default::default();
        let (race, mut outcomes) = (Race { start: Instant::now(), ready, timed, over }, Vec::new());
        let copies: Vec<usize> = (0..self.work.copies()).collect();
        let on_progress = &mut |_| {
            if cancel.is_cancelled() || race.start.elapsed() >= self.limit {
                race.over.cancel();
            }
            on_tick();
        };
        // A copy's error is its value, so that a signal at the same moment cannot hide it.
        let ended = Tasks { threads: Some(copies.len()), cancel, on_progress }.for_each(
            &copies,
            |&copy, meter| Ok(self.repeat(copy, &Runner(&race), meter)),
            |_, outcome| outcomes.push(outcome),
        );
        outcomes.retain(|outcome| !matches!(outcome, Err(Error::Cancelled)));
        let laps: Vec<Laps> = outcomes.into_iter().collect::<Result<_, _>>()?;
        ended?;
        let per_second: Option<f64> = laps.iter().map(|laps| laps.per_second).sum();
        Ok(per_second.map(|per_second| Throughput {
            counts: laps.iter().map(|laps| laps.counts).sum(),
            rate: self.work.right_value() as f64 * per_second,
        }))
    }

    fn repeat(&self, copy: usize, Runner(race): &Runner, meter: &Meter) -> Result<Laps, Error> {
        let (copies, cores) = (self.work.copies(), self.work.cores_of(copy));
        if !cores.is_empty() {
            // This thread ends with the run, so nothing else stays pinned.
            affinity::pin(cores)?;
        }
        // All begin together. A barrier would not let go when the run is cancelled.
        race.ready.fetch_add(1, SeqCst);
        while race.ready.load(SeqCst) < copies && !race.over.is_cancelled() {
            meter.advance(0.0)?;
            thread::sleep(Duration::from_millis(1));
        }
        let (start, mut laps) = (Instant::now(), Laps::default());
        while !race.over.is_cancelled() {
            let setup = match self.work.check(copy, (self.count)(self.work, &race.over)) {
                Err(Error::Cancelled) => break,
                counted => counted?.setup,
            };
            if race.start.elapsed() > self.limit
                || laps.add(start.elapsed(), setup, self.length)
                    && race.timed.fetch_add(1, SeqCst) + 1 == copies
            {
                break;
            }
        }
        Ok(laps)
    }
}

/// The cores that a thread may run on. The threads that it starts inherit them, and so a count runs
/// where its caller is pinned.
#[cfg(target_os = "linux")]
pub(super) mod affinity {
    use queens_count::Error;
    use rustix::thread::{self, CpuSet};

    pub fn allowed() -> Result<Vec<usize>, Error> {
        let set = thread::sched_getaffinity(None).map_err(refusal)?;
        Ok((0..CpuSet::MAX_CPU).filter(|&core| set.is_set(core)).collect())
    }

    /// The cores must be among the allowed ones.
    pub fn pin(cores: &[usize]) -> Result<(), Error> {
        let mut set = CpuSet::new();
        cores.iter().for_each(|&core| set.set(core));
        thread::sched_setaffinity(None, &set).map_err(refusal)
    }

    /// The allowed cores, beginning with the one that this thread is on. None, if the system pins no
    /// threads, as in some sandboxes.
    pub fn nearest_first() -> Vec<usize> {
        let mut cores = allowed().ok().filter(|all| pin(all).is_ok()).unwrap_or_default();
        let current = thread::sched_getcpu();
        cores.sort_by_key(|&core| core < current);
        cores
    }

    fn refusal(cause: rustix::io::Errno) -> Error {
        Error::InvalidRequest(format!("the system refuses to pin a thread to cores: {cause}"))
    }
}

#[cfg(not(target_os = "linux"))]
pub(super) mod affinity {
    use queens_count::Error;

    pub fn allowed() -> Result<Vec<usize>, Error> {
        let reason = match std::env::consts::OS {
            "macos" => "macOS has no CPU affinity",
            _ => "on this system the threads of a count would not inherit a CPU affinity",
        };
        Err(Error::InvalidRequest(format!("pinning threads to cores needs Linux: {reason}")))
    }

    pub fn pin(_cores: &[usize]) -> Result<(), Error> {
        allowed().map(drop)
    }

    pub fn nearest_first() -> Vec<usize> {
        Vec::new()
    }
}
