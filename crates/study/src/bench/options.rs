//! What a benchmark or a stress test runs, and on what.

use std::ops::RangeInclusive;

use queens_count::{Cancel, Device, Error, Kernel, machine};

use super::work::{Work, Workload};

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
    /// `None` takes [`Machine::default_threads`](queens_count::Machine::default_threads).
    pub threads: Option<usize>,
    /// Whether the threads share one count, as GPUs always do. If not, each has its own.
    pub is_shared: bool,
    /// Stops the work.
    pub cancel: Cancel,
}

impl Bench {
    /// The boards that a workload can have: up to the last count in the OEIS.
    pub const SIZES: RangeInclusive<u32> = 8..=27;

    /// The workloads that were asked for, each once, in their usual order, on all the threads.
    pub(super) fn works(&self) -> Result<Vec<Work>, Error> {
        let kernel = self.kernel.unwrap_or_else(Kernel::best);
        if !Kernel::available().any(|available| available == kernel) {
            return Err(Error::KernelUnavailable(kernel));
        }
        if let Some(n) = self.size.filter(|n| !Self::SIZES.contains(n)) {
            let (least, most) = Self::SIZES.into_inner();
            return Err(Error::InvalidRequest(format!(
                "a workload needs n from {least} to {most}, not {n}"
            )));
        }
        let is_on_gpu = self.device != Device::Cpu;
        if is_on_gpu && self.workloads.iter().any(|&workload| workload != Workload::Split) {
            return Err(Error::InvalidRequest("a GPU can run only the split workload".into()));
        }
        let all = [Workload::Scalar, Workload::Vector, Workload::Split];
        let chosen = match &self.workloads[..] {
            [] if is_on_gpu => &[Workload::Split],
            [] if self.is_shared => &[Workload::Vector],
            [] => &all[..],
            chosen => chosen,
        };
        let threads = if is_on_gpu { 1 } else { machine::thread_count(self.threads)? };
        let is_shared = self.is_shared && !is_on_gpu;
        let work = |workload| Work {
            threads,
            ..Work::new(workload, self.size, is_shared, kernel, self.device)
        };
        Ok(all.into_iter().filter(|workload| chosen.contains(workload)).map(work).collect())
    }
}
