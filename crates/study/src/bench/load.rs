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
    /// There once its time is up.
    pub per_second: Option<f64>,
}

impl Laps {
    /// Notes a count that ended `at` this time, and says whether it was the last to be timed.
    pub fn add(&mut self, at: Duration, setup: Duration, length: Duration) -> bool {
        self.counts += 1;
        self.setup += setup;
        let is_last = self.per_second.is_none() && at >= length;
        if is_last {
            self.per_second = Some(self.counts as f64 / (at - self.setup).as_secs_f64());
        }
        is_last
    }
}

/// What the copies share. Dropping a `Runner` ends it for all.
#[derive(Default)]
struct Race {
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
    pub fn run(&self, cancel: &Cancel) -> Result<Throughput, Error> {
        let (race, mut outcomes) = (Race::default(), Vec::new());
        let copies: Vec<usize> = (0..self.work.copies()).collect();
        let on_progress = &mut |_| {
            if cancel.is_cancelled() {
                race.over.cancel();
            }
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
        Ok(Throughput {
            counts: laps.iter().map(|laps| laps.counts).sum(),
            rate: self.work.right_value() as f64 * per_second.ok_or(Error::Cancelled)?,
        })
    }

    fn repeat(&self, copy: usize, Runner(race): &Runner, meter: &Meter) -> Result<Laps, Error> {
        let copies = self.work.copies();
        // All begin together. A barrier would not let go when the run is cancelled.
        race.ready.fetch_add(1, SeqCst);
        while race.ready.load(SeqCst) < copies {
            meter.advance(0.0)?;
            thread::sleep(Duration::from_millis(1));
        }
        let (start, mut laps) = (Instant::now(), Laps::default());
        while !race.over.is_cancelled() {
            let Counted { value, setup } = match (self.count)(self.work, &race.over) {
                Err(Error::Cancelled) => break,
                counted => counted?,
            };
            self.work.check(copy, value)?;
            if laps.add(start.elapsed(), setup, self.length)
                && race.timed.fetch_add(1, SeqCst) + 1 == copies
            {
                break;
            }
        }
        Ok(laps)
    }
}
