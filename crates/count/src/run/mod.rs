//! The one run loop: rayon's threads count units, and the calling thread hears of it.
//!
//! An engine describes its work as a [`Plan`], and a [`Run`] takes that through the threads. [`Tasks`]
//! makes a plan of any list of items.

mod control;
mod meter;
mod plan;
mod tasks;

use std::sync::{Mutex, mpsc};
use std::time::{Duration, Instant};

use control::Pace;
pub use control::{Cancel, Progress};
pub(crate) use meter::lock;
pub use meter::{Meter, Outlet, Stopped, Unit};
pub use plan::{Plan, Worker};
pub(crate) use plan::{Tally, Total};
pub use tasks::Tasks;

use crate::{Error, machine};

/// How often the calling thread collects results. Waking it for each unit would take a core's
/// time from the workers.
const TICK: Duration = Duration::from_millis(50);

/// The units to count, and the resources for that.
pub struct Run<'a, V = u128> {
    pub plan: &'a dyn Plan<V>,
    /// Counted in about this order.
    pub units: &'a [Unit],
    /// The cost of the units that an earlier run finished, for the share that is done.
    pub cost_done: f64,
    pub threads: usize,
    pub cancel: &'a Cancel,
}

impl<V: Send> Run<'_, V> {
    /// Counts the units. On each tick, and once at the end, `observe` gets the units that have
    /// finished since its last call, with their values. It hears of every finished unit even if the
    /// run is cancelled or a worker fails. An error from it stops the run.
    pub fn execute(
        &self,
        mut observe: impl FnMut(Vec<(Unit, V)>, Progress) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let start = Instant::now();
        let threads = self.threads.min(self.plan.most_threads(self.units.len())).max(1);
        let cost: f64 = self.units.iter().map(|&unit| self.plan.cost(unit)).sum();
        let units = long_units_first(self.plan, self.units, threads);
        let queue = Mutex::new(Queue { pending: &units, cost });
        let failed = Cancel::new();
        let outlet = |_| Outlet::new(Meter::new(self.cancel, &failed));
        let meters: Vec<_> = (0..threads).map(outlet).collect();

        let whole = (self.cost_done + cost).max(f64::MIN_POSITIVE);
        let mut pace = Pace::new(self.cost_done / whole);
        let mut report = || {
            let finished: Vec<_> = meters.iter().flat_map(Outlet::take_finished).collect();
            let done = self.cost_done + meters.iter().map(|meter| meter.cost_done()).sum::<f64>();
            observe(finished, pace.progress(done / whole, start.elapsed()))
        };

        machine::thread_pool(threads)?.in_place_scope(|scope| {
            // However this thread leaves, by a panic in `observe` too, the workers must not go on.
            let _guard = CancelOnDrop(&failed);
            let (sender, failures) = mpsc::channel();
            for (thread, meter) in meters.iter().enumerate() {
                let (sender, queue, failed) = (sender.clone(), &queue, &failed);
                scope.spawn(move |_| {
                    let guard = CancelOnDrop(failed);
                    match self.work(thread, threads, queue, meter) {
                        Ok(()) => std::mem::forget(guard),
                        // If nobody listens, the run has already ended with another error.
                        Err(error) => drop(sender.send(error)),
                    }
                });
            }
            drop(sender);

            let mut first_failure = None;
            loop {
                match failures.recv_timeout(TICK) {
                    Ok(failure) => first_failure = first_failure.or(Some(failure)),
                    Err(mpsc::RecvTimeoutError::Timeout) => report()?,
                    Err(mpsc::RecvTimeoutError::Disconnected) => break,
                }
            }
            report()?;
            first_failure.map_or(Ok(()), Err)
        })
    }

    fn work(
        &self,
        thread: usize,
        threads: usize,
        queue: &Mutex<Queue>,
        meter: &Outlet<V>,
    ) -> Result<(), Error> {
        let mut worker = self.plan.worker(thread)?;
        loop {
            let mut pending = lock(queue);
            if worker.can_help() {
                drop(pending);
                worker.help(meter)?;
                continue;
            }
            let batch = pending.take(self.plan, threads);
            if batch.is_empty() {
                return Ok(());
            }
            worker.announce(batch);
            drop(pending);
            meter.advance(0.0)?;
            worker.count(batch, meter)?;
        }
    }
}

struct CancelOnDrop<'a>(&'a Cancel);

impl Drop for CancelOnDrop<'_> {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

/// The value of every unit of a plan, in the plan's order.
#[cfg(test)]
pub(crate) fn unit_values(plan: &dyn Plan, threads: usize) -> Vec<u128> {
    let units: Vec<Unit> = (0..plan.units()).collect();
    let mut finished = Vec::new();
    let run = Run { plan, units: &units, cost_done: 0.0, threads, cancel: &Cancel::new() };
    let outcome = run.execute(|batch, _| {
        finished.extend(batch);
        Ok(())
    });
    outcome.unwrap();
    finished.sort_unstable();
    assert!(finished.iter().map(|(unit, _)| unit).eq(&units));
    finished.into_iter().map(|(_, value)| value).collect()
}

/// The units in the order given, except that the long ones come first: begun late, one of those
/// would keep all other threads waiting. With many units to a thread, none is long, and neither is
/// one that the threads can share.
fn long_units_first<V>(plan: &dyn Plan<V>, units: &[Unit], threads: usize) -> Vec<Unit> {
    let mut costs: Vec<_> = units.iter().map(|&unit| (unit, plan.cost(unit))).collect();
    let long = costs.iter().map(|&(_, cost)| cost).sum::<f64>() / (16 * threads) as f64;
    if threads > 1 && plan.most_threads(1) == 1 {
        costs.sort_by(|a, b| b.1.max(long).total_cmp(&a.1.max(long)));
    }
    costs.into_iter().map(|(unit, _)| unit).collect()
}

/// The units that no thread has taken yet.
struct Queue<'a> {
    pub pending: &'a [Unit],
    pub cost: f64,
}

impl<'a> Queue<'a> {
    /// Batches shrink as the queue does, so that all threads end together.
    pub fn take<V>(&mut self, plan: &dyn Plan<V>, threads: usize) -> &'a [Unit] {
        if self.pending.is_empty() {
            return &[];
        }
        let budget = if threads == 1 { f64::INFINITY } else { self.cost / (2 * threads) as f64 };
        let (batch, rest) = self.pending.split_at(plan.batch(self.pending, budget));
        self.pending = rest;
        self.cost -= batch.iter().map(|&unit| plan.cost(unit)).sum::<f64>();
        batch
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Units that cost about 1, but for the last two. This many threads can share one.
    struct LongAtTheEnd(usize);

    impl Plan for LongAtTheEnd {
        fn units(&self) -> Unit {
            100
        }
        fn cost(&self, unit: Unit) -> f64 {
            f64::from(if unit < 98 { 1 + unit % 2 } else { unit })
        }
        fn most_threads(&self, units: usize) -> usize {
            units * self.0
        }
        fn worker(&self, _: usize) -> Result<Box<dyn Worker + '_>, Error> {
            unreachable!("nothing is counted")
        }
    }

    #[test]
    fn only_long_units_that_cannot_be_shared_move_to_the_front() {
        let units = Vec::from_iter(0..100);
        let moved = Vec::from_iter([99, 98].into_iter().chain(0..98));
        assert_eq!(long_units_first(&LongAtTheEnd(1), &units, 4), moved);
        assert_eq!(long_units_first(&LongAtTheEnd(1), &units, 1), units);
        assert_eq!(long_units_first(&LongAtTheEnd(8), &units, 4), units);
    }
}
