//! A stress test: the workloads take turns until the time is up.

use std::time::{Duration, Instant};

use queens_count::Error;

use super::load::{CountFn, Load};
use super::options::Bench;
use super::work::Work;

/// A turn lasts about this many seconds.
const TURN: f64 = 5.0;

/// One workload's turn in a stress test. All its counts were right.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Turn {
    /// What ran.
    pub work: Work,
    /// The time since the start of the test.
    pub elapsed: Duration,
    /// Solutions per second, summed over the threads.
    pub rate: f64,
    /// The rate, over this workload's best so far.
    pub of_best: f64,
    /// The counts that were checked since the start of the test.
    pub counts_checked: u64,
}

impl Bench {
    /// Keeps all the threads on the workloads, in turns of about five seconds. However short the
    /// test is, each workload gets a turn.
    ///
    /// # Errors
    ///
    /// Stops at once with [`Error::WrongCount`], or with an error from `on_turn`. Also fails if the
    /// options do not fit the machine or each other, or if it is cancelled.
    pub fn stress<E: From<Error>>(
        &self,
        duration: Duration,
        on_turn: impl FnMut(Turn) -> Result<(), E>,
    ) -> Result<(), E> {
        self.stress_with(&Work::count, duration, on_turn)
    }

    pub(super) fn stress_with<E: From<Error>>(
        &self,
        count: CountFn,
        duration: Duration,
        mut on_turn: impl FnMut(Turn) -> Result<(), E>,
    ) -> Result<(), E> {
        let (works, start) = (self.works()?, Instant::now());
        let (mut best, mut counts_checked) = (vec![0.0; works.len()], 0);
        for (turn, (index, work)) in works.iter().enumerate().cycle().enumerate() {
            let left = duration.saturating_sub(start.elapsed());
            let still_to_run = works.len().saturating_sub(turn);
            if left.is_zero() && still_to_run == 0 {
                break;
            }
            let turns_left = (left.as_secs_f64() / TURN).ceil().max(still_to_run as f64);
            let done = Load { work, length: left.div_f64(turns_left), count }.run(&self.cancel)?;
            best[index] = done.rate.max(best[index]);
            counts_checked += done.counts;
            on_turn(Turn {
                work: work.clone(),
                elapsed: start.elapsed(),
                rate: done.rate,
                of_best: done.rate / best[index],
                counts_checked,
            })?;
        }
        Ok(())
    }
}
