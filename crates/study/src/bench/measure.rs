//! The runs of a benchmark.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use queens_count::{Device, Error, Machine, Progress};

use super::load::{CountFn, Load};
use super::options::Bench;
use super::usage::{busy_cores, cpu_seconds};
use super::work::Work;

/// What a benchmark measured.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Timings {
    /// For each workload, from the fewest threads to the most.
    pub results: Vec<Timing>,
    /// The cores that other programs kept busy just before the first run, if the system tells.
    pub background_load: Option<f64>,
}

/// The runs of one workload on one number of threads.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Timing {
    /// What ran.
    pub work: Work,
    /// Solutions per second, summed over the threads, in the order of the runs.
    pub rates: Vec<f64>,
    /// The share of their cores' time that the threads got. `None` where they may wait by design:
    /// for a GPU, or for each other.
    pub cpu_share: Option<f64>,
}

struct Sample {
    rate: f64,
    seconds: f64,
    cpu_seconds: Option<f64>,
}

impl Bench {
    /// Times each workload on one thread and then on all or, if the count is shared, only on all.
    /// `scaling` adds 1, 2, 4... threads, and one for each physical core.
    ///
    /// Each gets a run to warm up, and `runs` that are timed. A run lasts at least `length`.
    ///
    /// # Errors
    ///
    /// Fails if the options do not fit the machine or each other, if a count is wrong, or if it is
    /// cancelled.
    pub fn measure(
        &self,
        runs: usize,
        length: Duration,
        scaling: bool,
        mut on_progress: impl FnMut(Progress),
    ) -> Result<Timings, Error> {
        self.measure_with(&Work::count, runs, length, scaling, &mut on_progress)
    }

    pub(super) fn measure_with(
        &self,
        count: CountFn,
        runs: usize,
        length: Duration,
        scaling: bool,
        on_progress: &mut dyn FnMut(Progress),
    ) -> Result<Timings, Error> {
        if runs == 0 {
            return Err(Error::InvalidRequest("a benchmark needs a run or more".into()));
        }
        let (works, machine) = (self.works()?, Machine::detect());
        let mut thread_counts = thread_counts(works[0].threads, scaling, machine.physical_cores);
        thread_counts.extend((scaling || !self.is_shared).then_some(1));
        let on = |&threads: &usize| works.iter().map(move |work| Work { threads, ..work.clone() });
        let mut cases: Vec<_> =
            thread_counts.iter().flat_map(on).map(|work| (work, Vec::new())).collect();

        let background_load = busy_cores();
        let (start, all_runs, mut runs_done) = (Instant::now(), cases.len() * (runs + 1), 0.0);
        // The workloads take turns, so that a passing disturbance shows in the spread of each, and
        // shifts the median of none. One thread goes first, while the CPU is still cool.
        for same_threads in cases.chunks_mut(works.len()) {
            for round in 0..=runs {
                for (work, samples) in same_threads.iter_mut() {
                    let sample = self.sample(&Load { work, length, count })?;
                    samples.extend((round > 0).then_some(sample));
                    runs_done += 1.0;
                    let fraction = runs_done / all_runs as f64;
                    on_progress(Progress::new((Duration::ZERO, 0.0), fraction, start.elapsed()));
                }
            }
        }

        cases.sort_by_key(|(work, _)| works.iter().position(|first| first.name == work.name));
        let timing = |(work, samples): (_, Vec<_>)| timing(work, &samples, machine.logical_cores);
        Ok(Timings { results: cases.into_iter().map(timing).collect(), background_load })
    }

    fn sample(&self, load: &Load) -> Result<Sample, Error> {
        let (before, start) = (cpu_seconds(), Instant::now());
        let rate = load.run(&self.cancel)?.rate;
        let seconds = start.elapsed().as_secs_f64();
        let cpu_seconds = cpu_seconds().zip(before).map(|(after, before)| after - before);
        Ok(Sample { rate, seconds, cpu_seconds })
    }
}

/// All; for scaling, also the powers of two, and the point where cores begin to be shared.
pub(super) fn thread_counts(most: usize, scaling: bool, physical_cores: usize) -> BTreeSet<usize> {
    let between = (1..=most.ilog2()).map(|power| 1 << power).chain([physical_cores.min(most)]);
    between.filter(|_| scaling).chain([most]).collect()
}

fn timing(work: Work, samples: &[Sample], logical_cores: usize) -> Timing {
    let seconds: f64 = samples.iter().map(|sample| sample.seconds).sum();
    let cpu_seconds: Option<f64> = samples.iter().map(|sample| sample.cpu_seconds).sum();
    let on_offer = seconds * work.threads.min(logical_cores) as f64;
    let never_wait = work.device == Device::Cpu && work.copies() == work.threads;
    Timing {
        work,
        rates: samples.iter().map(|sample| sample.rate).collect(),
        cpu_share: cpu_seconds.filter(|_| never_wait).map(|used| used / on_offer),
    }
}
