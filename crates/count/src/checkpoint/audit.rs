//! Recounts recorded units, and says how much that shows.

use std::time::{Duration, Instant, SystemTime};

use super::provenance::{hardware, now};
use super::{Entry, Merge};
use crate::random::Random;
use crate::run::Unit;
use crate::{Counter, Device, Error, Gpu, Kernel, Progress};

/// Which of the recorded units to recount.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Sample {
    /// Every one.
    All,
    /// Distinct units, each as likely as any other.
    Random {
        /// How many, if there are as many.
        size: usize,
        /// The same seed picks the same units from the same records.
        seed: u64,
    },
}

/// What a recount found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Audit {
    /// The number of units that the files have.
    pub recorded: usize,
    /// How many of those were recounted.
    pub recounted: usize,
    /// Their numbers, in ascending order.
    pub units: Vec<u32>,
    /// The units that came to another value, in ascending order.
    pub wrong: Vec<WrongUnit>,
    /// Whether the whole sample was recounted. An audit that is cancelled or fails after it has
    /// found a wrong unit still reports that unit.
    pub is_finished: bool,
    /// When the recount began.
    pub started: SystemTime,
    /// The time that the recount took.
    pub elapsed: Duration,
    /// The device that it ran on.
    pub device: Device,
    /// The kernel that it ran on, or that a GPU was tested against.
    pub kernel: Kernel,
    /// The model of the CPU, or those of the GPUs.
    pub hardware: String,
    /// The threads that it was given.
    pub threads: usize,
    /// Whether a run that made the records used that kernel too or, for a recount on a GPU, a GPU. A
    /// fault of that code would then be repeated. `None` if the files do not say.
    pub repeats_kernel: Option<bool>,
}

/// A unit whose recount is not its record.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct WrongUnit {
    /// Its number in the plan.
    pub unit: u32,
    /// What the file says.
    pub recorded: Entry,
    /// What the recount says.
    pub recounted: u128,
}

impl Audit {
    /// The fewest wrong units of which a sample of this size finds at least one, 95 times in 100.
    /// `None` if nothing was recounted.
    pub fn detectable(&self) -> Option<usize> {
        // The probability of missing w wrong units is that of drawing w from among those not recounted.
        let unseen = self.recorded - self.recounted;
        let mut probability_to_miss = 1.0;
        (1..=self.recorded).find(|wrong| {
            let drawn = wrong - 1;
            probability_to_miss *=
                unseen.saturating_sub(drawn) as f64 / (self.recorded - drawn) as f64;
            probability_to_miss <= 0.05
        })
    }
}

impl Merge {
    /// The GPUs, if this machine has some that can recount these units and no run used any.
    /// Otherwise the CPU.
    pub fn independent_device(&self) -> Device {
        let on_gpus =
            Counter::new(self.problem().clone()).engine(self.engine()).device(Device::Cuda);
        let is_fit = self.runs().all(|run| run.kernel.is_some())
            && Gpu::all().is_ok_and(|gpus| !gpus.is_empty())
            && on_gpus.check().is_ok();
        if is_fit { Device::Cuda } else { Device::Cpu }
    }

    /// Of this CPU's kernels, the fastest of those that counted the fewest units.
    fn independent_kernel(&self) -> Option<Kernel> {
        Kernel::available().min_by_key(|&kernel| {
            let runs = self.runs().filter(|run| run.shares_code_with(Device::Cpu, kernel));
            // Where the files do not say, the default kernel is the likeliest.
            let unknown =
                if kernel == Kernel::best() { self.units_without_provenance() } else { 0 };
            // A run that was killed early may not have noted any of its units.
            runs.map(|run| run.units.max(1)).fold(unknown, usize::saturating_add)
        })
    }

    /// Recounts a sample of the recorded units. `resources` gives the device, the threads and the memory.
    /// Unless it names a kernel, the recount takes one that the runs did not use, if the CPU has one.
    /// The files decide the problem and the engine. `on_progress` is called as by
    /// [`Counter::run_with_progress`].
    ///
    /// # Errors
    ///
    /// Fails if the resources cannot work here, or if the run is cancelled before it finds a wrong unit.
    pub fn audit(
        &self,
        resources: Counter,
        sample: Sample,
        mut on_progress: impl FnMut(Progress),
    ) -> Result<Audit, Error> {
        let (start, started) = (Instant::now(), now());
        let mut counter = resources.with_problem(self.problem()).with_stored_engine(self.engine());
        if counter.resources.device == Device::Cpu && counter.resources.kernel.is_none() {
            counter = counter.kernel(self.independent_kernel());
        }
        let job = counter.job()?;
        let units = sample.of(self.ledger.recorded().map(|(unit, _)| unit).collect());

        let (mut recounted, mut wrong) = (Vec::new(), Vec::new());
        let outcome = job.run(&units, 0.0).execute(|finished, progress| {
            on_progress(progress);
            recounted.extend(finished.iter().map(|&(unit, _)| unit));
            wrong.extend(finished.iter().filter_map(|&(unit, recounted)| {
                let recorded = self.ledger.entry(unit).filter(|entry| entry.value != recounted)?;
                Some(WrongUnit { unit, recorded, recounted })
            }));
            Ok(())
        });
        if wrong.is_empty() {
            outcome?;
        }
        recounted.sort_unstable();
        wrong.sort_unstable_by_key(|wrong| wrong.unit);
        let repeats = self.runs().any(|run| run.shares_code_with(job.device, job.kernel));
        let is_known = repeats || self.units_without_provenance() == 0;
        Ok(Audit {
            recorded: self.units_done(),
            recounted: recounted.len(),
            is_finished: recounted.len() == units.len(),
            units: recounted,
            wrong,
            started,
            elapsed: start.elapsed(),
            device: job.device,
            kernel: job.kernel,
            hardware: hardware(job.device),
            threads: job.threads,
            repeats_kernel: is_known.then_some(repeats),
        })
    }
}

impl Sample {
    /// Keeps the order, in which neighbouring units can share their set-up.
    fn of(self, mut units: Vec<Unit>) -> Vec<Unit> {
        if let Self::Random { size, seed } = self {
            units = Random::new(seed).sample(units, size);
            units.sort_unstable();
        }
        units
    }
}
