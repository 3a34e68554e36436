//! A stress test: the workloads take turns until the time is up.

use std::time::{Duration, Instant};

use queens_count::{Device, Error, Progress};

use super::Bench;
use super::load::{CountFn, Load, affinity};
use super::work::Work;

/// A short test has about this many turns, so that its rates still make a curve.
const TURNS: u32 = 30;
const SHORTEST_TURN: Duration = Duration::from_millis(500);
const LONGEST_TURN: Duration = Duration::from_secs(5);

/// One workload's turn in a stress test. Every thread finished a count, and all were right.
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

/// A stress test found no fault, but its time was up before it had checked all that was asked.
#[derive(Clone, Debug, thiserror::Error)]
#[error("the test has not passed: its time was up before {unchecked}")]
pub struct TooShort {
    unchecked: String,
}

impl From<TooShort> for Error {
    fn from(error: TooShort) -> Self {
        Self::InvalidRequest(error.to_string())
    }
}

impl Bench {
    /// Keeps all the threads on the workloads, in turns of up to five seconds, and gives up the
    /// counts in hand when the time is up. With `each_core`, the cores share the time equally.
    ///
    /// Where the system allows it, each thread is pinned to a core, so that a fault names its core.
    ///
    /// # Errors
    ///
    /// Stops at once with [`Error::WrongCount`], or with an error from `on_turn`. Fails with
    /// [`TooShort`] unless every thread finished a count, and one of each workload that was named.
    /// Also fails if the options do not fit the machine or each other, or if it is cancelled.
    pub fn stress<E: From<Error> + From<TooShort>>(
        &self,
        duration: Duration,
        on_turn: impl FnMut(Turn) -> Result<(), E>,
    ) -> Result<(), E> {
        self.stress_with_progress(duration, on_turn, |_| {})
    }

    /// The same, and calls `on_progress` on this thread many times a second.
    ///
    /// # Errors
    ///
    /// As for [`stress`](Self::stress).
    pub fn stress_with_progress<E: From<Error> + From<TooShort>>(
        &self,
        duration: Duration,
        on_turn: impl FnMut(Turn) -> Result<(), E>,
        on_progress: impl FnMut(Progress),
    ) -> Result<(), E> {
        self.stress_with(&Work::count, duration, on_turn, on_progress)
    }

    pub(super) fn stress_with<E: From<Error> + From<TooShort>>(
        &self,
        count: CountFn,
        duration: Duration,
        mut on_turn: impl FnMut(Turn) -> Result<(), E>,
        mut on_progress: impl FnMut(Progress),
    ) -> Result<(), E> {
        let (start, works) = (Instant::now(), self.pinned_works()?);
        // A stage has all the workloads, on one set of cores.
        let stages = Vec::from_iter(works.chunk_by(|a, b| a.cores == b.cores));
        let usual_length = (duration / TURNS).clamp(SHORTEST_TURN, LONGEST_TURN);
        let on_tick = &mut || {
            let elapsed = start.elapsed();
            on_progress(Progress::from_start(elapsed.div_duration_f64(duration), elapsed));
        };
        let (mut best, mut counts_checked, mut too_short) = (vec![0.0; stages[0].len()], 0, None);
        for (stages_begun, stage) in (1..).zip(&stages) {
            let end = duration / stages.len() as u32 * stages_begun;
            let mut is_checked = vec![false; stage.len()];
            for (turn, (index, work)) in stage.iter().enumerate().cycle().enumerate() {
                let left = end.saturating_sub(start.elapsed());
                if left.is_zero() {
                    break;
                }
                let still_to_run = stage.len().saturating_sub(turn) as f64;
                let turns_left = left.div_duration_f64(usual_length).round().max(still_to_run);
                let length = if turns_left > 1.0 { left.div_f64(turns_left) } else { left };
                let load = Load { work, length, limit: left, count };
                let Some(done) = load.run(&self.cancel, on_tick)? else { break };
                is_checked[index] = true;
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
            too_short = too_short.or(self.unchecked(stage, &is_checked));
        }
        too_short.map_or(Ok(()), |error| Err(error.into()))
    }

    /// If no cores are named, it begins with the one that the system chose for this thread. So
    /// several tests on few threads spread over the machine, as they would if they were not pinned.
    fn pinned_works(&self) -> Result<Vec<Work>, Error> {
        let mut works = self.works()?;
        if self.device == Device::Cpu && works[0].cores.is_empty() {
            let mut cores = affinity::nearest_first();
            cores.truncate(works[0].threads);
            cores.sort_unstable();
            works.iter_mut().for_each(|work| work.cores.clone_from(&cores));
        }
        Ok(works)
    }

    /// The first workload of a stage that had to be checked and was not.
    fn unchecked(&self, stage: &[Work], is_checked: &[bool]) -> Option<TooShort> {
        let needed = if self.workloads.is_empty() { 1 } else { stage.len() };
        let work = &stage[is_checked[..needed].iter().position(|&is_checked| !is_checked)?];
        let who = match work.copies() {
            _ if self.each_core => format!("core {}", work.cores[0]),
            1 => "it".into(),
            _ => "every thread".into(),
        };
        let unchecked = format!("{who} had finished a count of the {} workload", work.name);
        Some(TooShort { unchecked })
    }
}
