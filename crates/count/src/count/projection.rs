//! The time and the memory that a count would take.

use std::time::{Duration, Instant};

use super::{Job, job};
use crate::random::Random;
use crate::run::{Outlet, Plan, Run, Unit, Worker};
use crate::{Device, Engine, Error, Kernel, Progress};

/// What a count would take on this machine.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Projection {
    /// The side of the board.
    pub n: u32,
    /// The engine that would count.
    pub engine: Engine,
    /// The device that it would run on.
    pub device: Device,
    /// The kernel that it would run on, or that a GPU would be tested against.
    pub kernel: Kernel,
    /// The threads that it would be given.
    pub threads: usize,
    /// The pieces that the count is cut into. A checkpoint has a line for each.
    pub units: u32,
    /// About how many bytes of memory it would take.
    pub memory: u64,
    /// The projected time.
    pub seconds: f64,
    /// The standard error of that time, from the spread of the samples.
    pub error_seconds: f64,
    /// The pieces of real work that were timed.
    pub samples: usize,
    /// About how long the longest unit takes, with the threads that can share it.
    pub longest_unit_seconds: f64,
}

impl Projection {
    pub(super) fn measure(
        n: u32,
        job: &Job,
        mut on_progress: impl FnMut(Progress),
    ) -> Result<Self, Error> {
        let (plan, start) = (job.plan.as_ref(), Instant::now());
        let units: Vec<Unit> = (0..plan.units()).collect();
        let report = |done| on_progress(Progress::from_start(done, start.elapsed()));
        let Timing { seconds, error_seconds, samples, threads, longest_unit_seconds } =
            Timing::sample(n, job, &units, report)?;
        Ok(Self {
            n,
            engine: job.engine,
            device: job.device,
            kernel: job.kernel,
            threads: job.threads,
            units: plan.units(),
            memory: job::overhead(plan.units()) + plan.memory(threads),
            seconds,
            error_seconds,
            samples,
            longest_unit_seconds,
        })
    }
}

const MOST_SAMPLES: usize = 1000;

pub(crate) struct Timing {
    pub seconds: f64,
    /// The standard error, from the spread of the samples.
    pub error_seconds: f64,
    pub samples: usize,
    /// The threads that the units keep busy.
    pub threads: usize,
    pub longest_unit_seconds: f64,
}

impl Timing {
    /// `report` hears what share of the sampling is done.
    pub fn sample(
        n: u32,
        job: &Job,
        units: &[Unit],
        mut report: impl FnMut(f64),
    ) -> Result<Self, Error> {
        let (plan, cancel) = (job.plan.as_ref(), &job.cancel);
        // Above n = 26 a single sample can take a CPU seconds. A GPU's is always one launch.
        let time = Duration::from_secs(if n <= 26 || job.device != Device::Cpu { 8 } else { 60 });
        let running_sum = |sum: &mut f64, &unit| {
            *sum += plan.cost(unit);
            Some(*sum)
        };
        let cost_up_to = units.iter().scan(0.0, running_sum).collect();
        let sampling = Sampling { plan, units, cost_up_to, deadline: Instant::now() + time };
        let threads = job.threads.min(plan.most_threads(units.len())).max(1);
        let samples: Vec<Unit> = (0..sampling.units()).collect();
        let (whole, mut totals, mut unit_times) = (sampling.whole(), Vec::new(), Vec::new());
        let run = Run { plan: &sampling, units: &samples, cost_done: 0.0, threads, cancel };
        run.execute(|finished, progress| {
            for (sample, seconds) in finished {
                totals.push(seconds * whole / plan.cost(sampling.unit(sample)) / threads as f64);
                unit_times.push(seconds);
            }
            report(progress.fraction.max(progress.elapsed.div_duration_f64(time)).min(1.0));
            Ok(())
        })?;

        let samples = totals.len().max(1) as f64;
        let seconds = totals.iter().fold(0.0, |sum, total| sum + total) / samples;
        let squares = totals.iter().fold(0.0, |sum, total| sum + (total - seconds).powi(2));
        let error_seconds = (squares / samples / (samples - 1.0).max(1.0)).sqrt();

        // The costs may miss what makes a unit long, so the samples have a say too. The very longest
        // of those are left out: they are the ones that something else on the machine held up.
        let most_cost = units.iter().map(|&unit| plan.cost(unit)).fold(0.0, f64::max);
        let by_cost = seconds * threads as f64 * most_cost / whole.max(f64::MIN_POSITIVE);
        unit_times.sort_unstable_by(f64::total_cmp);
        let by_samples = unit_times.get(unit_times.len() * 95 / 100).copied().unwrap_or(0.0);
        let sharing = threads.min(plan.most_threads(1)).max(1);
        let longest_unit_seconds = by_cost.max(by_samples) / sharing as f64;
        Ok(Self { seconds, error_seconds, samples: totals.len(), threads, longest_unit_seconds })
    }
}

/// Points from 0 to 1 in steps of the golden ratio, which lie evenly wherever they are cut off.
pub(crate) fn evenly(step: u32) -> f64 {
    (0.5 + f64::from(step) * 0.618_033_988_749_895).fract()
}

/// A plan whose units are samples of another's. A sample's value is the seconds that one thread
/// needs for its unit.
struct Sampling<'a> {
    plan: &'a dyn Plan,
    units: &'a [Unit],
    /// For each of them, its cost and that of all before it.
    cost_up_to: Vec<f64>,
    deadline: Instant,
}

impl Sampling<'_> {
    fn whole(&self) -> f64 {
        self.cost_up_to.last().copied().unwrap_or(0.0)
    }

    /// A unit is sampled in proportion to its cost.
    fn unit(&self, sample: Unit) -> Unit {
        self.units[self.cost_up_to.partition_point(|&cost| cost < evenly(sample) * self.whole())]
    }
}

impl Plan<f64> for Sampling<'_> {
    fn units(&self) -> Unit {
        MOST_SAMPLES.min(16 * self.units.len()) as Unit
    }

    fn worker(&self, thread: usize) -> Result<Box<dyn Worker<f64> + '_>, Error> {
        let mut worker = self.plan.worker(thread)?;
        worker.expect(self.units);
        Ok(Box::new(Sampler { sampling: self, worker }))
    }
}

struct Sampler<'a> {
    sampling: &'a Sampling<'a>,
    worker: Box<dyn Worker + 'a>,
}

impl Worker<f64> for Sampler<'_> {
    fn count(&mut self, batch: &[Unit], meter: &Outlet<f64>) -> Result<(), Error> {
        let deadline = self.sampling.deadline;
        for &sample in batch.iter().take_while(|&&sample| sample == 0 || Instant::now() < deadline)
        {
            let (unit, mut random) = (self.sampling.unit(sample), Random::new(sample.into()));
            meter.finish(sample, self.worker.seconds(unit, &mut random, &meter.unread())?);
            meter.advance(1.0)?;
        }
        Ok(())
    }
}
