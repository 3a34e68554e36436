//! Measures a computer's speed, or tests it under load, with counts whose values are known.
//!
//! A [`Bench`] says what to run, and on which cores. [`Bench::measure`] times it, and
//! [`Bench::stress`] repeats it for a given time.

mod load;
mod stress;
#[cfg(test)]
mod tests;
mod work;

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::thread;
use std::time::{Duration, Instant};

use queens_count::simd::Supported;
use queens_count::{Cancel, Device, Error, Kernel, Machine, Progress, machine};
use sysinfo::System;

use load::{CountFn, Load, affinity};
pub use stress::{TooShort, Turn};
pub use work::{Work, Workload};

/// What to run, and on what. The default is every workload, on every core.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Bench {
    /// If empty: all three; only `Vector` if `is_shared`; and on GPUs, only `Split`.
    pub workloads: Vec<Workload>,
    /// A board for every workload in place of its usual one, from [`SIZES`](Self::SIZES).
    pub size: Option<u32>,
    /// Where to count.
    pub device: Device,
    /// `None` takes the fastest.
    pub kernel: Option<Kernel>,
    /// `None` takes one for each of the `cores`, or else [`Machine::default_threads`].
    pub threads: Option<usize>,
    /// The logical cores to pin the threads to, as the system numbers them. It needs Linux.
    pub cores: BTreeSet<usize>,
    /// Whether to run one thread on one core after another: on the `cores`, or else on all that the
    /// process may use. It needs Linux.
    pub each_core: bool,
    /// Whether the threads share one count, as GPUs always do. If not, each has its own.
    pub is_shared: bool,
    /// Stops the work.
    pub cancel: Cancel,
}

/// What a benchmark measured.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Timings {
    /// For each workload, from the fewest threads to the most, or from the first core to the last.
    pub results: Vec<Timing>,
    /// The cores that other programs kept busy just before the first run, if the system tells.
    pub background_load: Option<f64>,
}

/// The runs of one workload on one set of threads.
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
    /// The boards that a workload can have: up to the last count in the OEIS.
    pub const SIZES: RangeInclusive<u32> = 8..=27;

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

    fn measure_with(
        &self,
        count: CountFn,
        runs: usize,
        length: Duration,
        scaling: bool,
        on_progress: &mut dyn FnMut(Progress),
    ) -> Result<Timings, Error> {
        if runs == 0 {
            return Err(invalid("a benchmark needs at least one run"));
        }
        let (works, machine) = (self.works()?, Machine::detect());
        let mut thread_counts = thread_counts(works[0].threads, scaling, machine.physical_cores);
        thread_counts.extend((scaling || !self.is_shared).then_some(1));
        let on = |&threads: &usize| works.iter().map(move |work| work.on_threads(threads));
        let mut cases: Vec<_> =
            thread_counts.iter().flat_map(on).map(|work| (work, Vec::new())).collect();

        let background_load = busy_cores();
        let (start, all_runs, mut runs_done) = (Instant::now(), cases.len() * (runs + 1), 0.0);
        // The workloads and the cores take turns, so that a passing disturbance shows in the spread
        // of each, and shifts the median of none. One thread goes first, while the CPU is still cool.
        for same_threads in cases.chunks_mut(works.len()) {
            for round in 0..=runs {
                for (work, samples) in same_threads.iter_mut() {
                    let load = Load { work, length, limit: Duration::MAX, count };
                    let sample = self.sample(&load)?;
                    samples.extend((round > 0).then_some(sample));
                    runs_done += 1.0;
                    on_progress(Progress::from_start(runs_done / all_runs as f64, start.elapsed()));
                }
            }
        }

        cases.sort_by_key(|(work, _)| works.iter().position(|first| first.name == work.name));
        let timing = |(work, samples): (_, Vec<_>)| timing(work, &samples, machine.logical_cores);
        Ok(Timings { results: cases.into_iter().map(timing).collect(), background_load })
    }

    fn sample(&self, load: &Load) -> Result<Sample, Error> {
        let (before, start) = (cpu_seconds(), Instant::now());
        let rate = load.run(&self.cancel, &mut || {})?.expect("it has no time limit").rate;
        let seconds = start.elapsed().as_secs_f64();
        let cpu_seconds = cpu_seconds().zip(before).map(|(after, before)| after - before);
        Ok(Sample { rate, seconds, cpu_seconds })
    }

    /// The workloads that were asked for, in their usual order: each once on all the threads, or
    /// once for one core after another.
    fn works(&self) -> Result<Vec<Work>, Error> {
        let kernel = Supported::choose(self.kernel)?.kernel();
        if let Some(n) = self.size.filter(|n| !Self::SIZES.contains(n)) {
            let (least, most) = Self::SIZES.into_inner();
            return Err(invalid(format!("a workload needs n from {least} to {most}, not {n}")));
        }
        let is_on_gpu = self.device != Device::Cpu;
        if is_on_gpu && self.workloads.iter().any(|&workload| workload != Workload::Split) {
            return Err(invalid("a GPU can run only the split workload"));
        }
        let chosen = match &self.workloads[..] {
            [] if is_on_gpu => &[Workload::Split],
            [] if self.is_shared => &[Workload::Vector],
            [] => Workload::ALL,
            chosen => chosen,
        };
        let mut works = Vec::new();
        for (threads, cores) in self.threads_and_cores()? {
            works.extend(Workload::ALL.iter().filter(|one| chosen.contains(one)).map(
                |&workload| {
                    let is_shared = self.is_shared && !is_on_gpu;
                    let work = Work::new(workload, self.size, is_shared, kernel, self.device);
                    Work { threads, cores: cores.clone(), ..work }
                },
            ));
        }
        Ok(works)
    }

    /// The threads that run together, and the cores that they are pinned to: one such set, or one
    /// for each core.
    fn threads_and_cores(&self) -> Result<Vec<(usize, Vec<usize>)>, Error> {
        let is_pinned = self.each_core || !self.cores.is_empty();
        match self.device {
            Device::Cpu if is_pinned => {}
            Device::Cpu => return Ok(vec![(machine::thread_count(self.threads)?, Vec::new())]),
            _ if is_pinned => return Err(invalid("a GPU's work cannot be pinned to cores")),
            _ => return Ok(vec![(1, Vec::new())]),
        }
        let allowed = affinity::allowed()?;
        if let Some(core) = self.cores.iter().find(|core| !allowed.contains(core)) {
            let allowed = core_list(&allowed);
            return Err(invalid(format!("cannot use core {core}: this process may use {allowed}")));
        }
        let cores =
            if self.cores.is_empty() { allowed } else { Vec::from_iter(self.cores.clone()) };
        match self.threads {
            None | Some(1) if self.each_core => {
                Ok(cores.into_iter().map(|core| (1, vec![core])).collect())
            }
            Some(threads) if self.each_core => {
                Err(invalid(format!("each core is run alone by one thread, not by {threads}")))
            }
            Some(threads) if threads < cores.len() => Err(invalid(format!(
                "{} cores need at least as many threads, not {threads}",
                cores.len()
            ))),
            threads => Ok(vec![(machine::thread_count(threads.or(Some(cores.len())))?, cores)]),
        }
    }
}

/// Writes the numbers of cores as Linux does, with ranges for neighbours.
///
/// ```
/// assert_eq!(queens_study::bench::core_list(&[0, 2, 4, 5, 6, 7]), "0,2,4-7");
/// ```
pub fn core_list(cores: &[usize]) -> String {
    let range = |neighbours: &[usize]| match neighbours {
        [first, .., last] => format!("{first}-{last}"),
        _ => neighbours[0].to_string(),
    };
    Vec::from_iter(cores.chunk_by(|&a, &b| a.checked_add(1) == Some(b)).map(range)).join(",")
}

fn invalid(cause: impl Into<String>) -> Error {
    Error::InvalidRequest(cause.into())
}

/// All; for scaling, also the powers of two, and the point where cores begin to be shared.
fn thread_counts(most: usize, scaling: bool, physical_cores: usize) -> BTreeSet<usize> {
    let between = (1..=most.ilog2()).map(|power| 1 << power).chain([physical_cores.min(most)]);
    between.filter(|_| scaling).chain([most]).collect()
}

fn timing(work: Work, samples: &[Sample], logical_cores: usize) -> Timing {
    let seconds: f64 = samples.iter().map(|sample| sample.seconds).sum();
    let cpu_seconds: Option<f64> = samples.iter().map(|sample| sample.cpu_seconds).sum();
    let cores = if work.cores.is_empty() { work.threads } else { work.cores.len() };
    let on_offer = seconds * cores.min(logical_cores) as f64;
    let never_wait = work.device == Device::Cpu && work.copies() == work.threads;
    Timing {
        work,
        rates: samples.iter().map(|sample| sample.rate).collect(),
        cpu_share: cpu_seconds.filter(|_| never_wait).map(|used| used / on_offer),
    }
}

/// How many cores' worth of work other programs are doing.
fn busy_cores() -> Option<f64> {
    let mut system = System::new();
    system.refresh_cpu_usage();
    thread::sleep(sysinfo::MINIMUM_CPU_UPDATE_INTERVAL);
    system.refresh_cpu_usage();
    let percent: f32 = system.cpus().iter().map(sysinfo::Cpu::cpu_usage).sum();
    (!system.cpus().is_empty()).then(|| f64::from(percent.round()) / 100.0)
}

/// The CPU time that this process has had.
fn cpu_seconds() -> Option<f64> {
    Some(cpu_time::ProcessTime::try_now().ok()?.as_duration().as_secs_f64())
}
