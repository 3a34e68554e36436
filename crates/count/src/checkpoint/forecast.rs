//! The time that a count would take in shards.
//!
//! Each shard repeats set-up that one run would do once, so K shards take more than one count. Short
//! shards are really counted, to time them. Long ones are sampled.

use std::time::{Duration, Instant};

use super::{Shard, Share};
use crate::count::{Timing, evenly};
use crate::{Counter, Error, Progress, Projection};

/// Shards that would take less than this are counted, one after another, for about this long.
const TRIAL: Duration = Duration::from_secs(12);
const MOST_TRIALS: u32 = 64;

/// What a count would take in shards, each on a machine like this one.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ShardProjection {
    /// The same count in one run.
    pub whole: Projection,
    /// The number of shards.
    pub shards: u32,
    /// The mean time of a shard, set-up included.
    pub seconds: f64,
    /// The time of the shard that has the most work, by the engine's estimate.
    pub longest_seconds: f64,
    /// The time of all shards, in hours, times the threads of each.
    pub core_hours: f64,
    /// The shards that were counted to time them, or 0 if their work was sampled.
    pub shards_timed: u32,
}

impl Counter {
    /// Projects the time of the count in this many shards. That takes two to three times as long as
    /// [`project`](Self::project).
    ///
    /// # Errors
    ///
    /// As for [`run`](Self::run), and unless `shards` is from 1 to [`Shard::MAX_SHARDS`].
    pub fn project_shards(
        &self,
        shards: u32,
        mut on_progress: impl FnMut(Progress),
    ) -> Result<ShardProjection, Error> {
        Shard::new(1, shards)?;
        let start = Instant::now();
        let mut report = |done| on_progress(Progress::from_start(done, start.elapsed()));
        let part = self.for_part();
        let whole = part.project(|progress| report(progress.fraction / 2.0))?;
        let mut report = |done: f64| report(0.5 + done / 2.0);

        let job = part.job()?;
        let (plan, mut costs) = (job.plan.as_ref(), vec![0.0; shards as usize]);
        let dealt = plan.shards(shards);
        (0..).zip(&dealt).for_each(|(unit, &shard)| costs[shard as usize] += plan.cost(unit));
        let mean_cost = costs.iter().sum::<f64>() / f64::from(shards);
        // With more shards than units, some are empty, and take no time.
        let busy: Vec<u32> = (0..shards).filter(|&shard| costs[shard as usize] > 0.0).collect();
        let pick = |trial| busy[(evenly(trial) * busy.len() as f64) as usize];

        let (mut seconds, mut cost, mut shards_timed) = (0.0, 0.0, 0);
        if whole.seconds > TRIAL.as_secs_f64() * busy.len() as f64 {
            let units = Share::Shard(Shard::new(pick(0) + 1, shards)?).units(plan);
            seconds = Timing::sample(whole.n, &job, &units, &mut report)?.seconds;
            cost = costs[pick(0) as usize];
        } else {
            drop(job);
            let trials = MOST_TRIALS.min(busy.len() as u32);
            while shards_timed < trials && seconds < TRIAL.as_secs_f64() {
                let shard = pick(shards_timed);
                seconds += part.time_shard(Shard::new(shard + 1, shards)?, |running| {
                    let by_time = (seconds + running) / TRIAL.as_secs_f64();
                    report(by_time.max(f64::from(shards_timed) / f64::from(trials)).min(1.0));
                })?;
                cost += costs[shard as usize];
                shards_timed += 1;
            }
        }
        report(1.0);

        let time_of = |work: f64| if cost > 0.0 { seconds * work / cost } else { 0.0 };
        Ok(ShardProjection {
            shards,
            seconds: time_of(mean_cost),
            longest_seconds: time_of(costs.iter().copied().fold(0.0, f64::max)),
            core_hours: time_of(mean_cost) * f64::from(shards) * whole.threads as f64 / 3600.0,
            shards_timed,
            whole,
        })
    }

    /// Does all that the run of a shard does, from the start, but for its file.
    fn time_shard(&self, shard: Shard, mut tick: impl FnMut(f64)) -> Result<f64, Error> {
        let start = Instant::now();
        let job = self.job()?;
        job.run(&Share::Shard(shard).units(job.plan.as_ref()), 0.0).execute(|_, _| {
            tick(start.elapsed().as_secs_f64());
            Ok(())
        })?;
        drop(job);
        Ok(start.elapsed().as_secs_f64())
    }
}
