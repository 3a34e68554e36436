//! The fixed pieces of work that a benchmark and a stress test repeat.

use std::time::{Duration, Instant};

use queens_count::{Cancel, Counter, Device, Engine, Error, Kernel, Published};

/// A cap for each thread that no usual board reaches. Without one, the engine would suit its
/// tiles to what is free.
const MEMORY: u64 = 256_000_000;
/// The CPU's board has too few tiles to fill a GPU.
const GPU_N: u32 = 21;

/// The part of a CPU that a count keeps busy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Workload {
    /// The row-by-row search on plain integers.
    Scalar,
    /// The row-by-row search on the vector units.
    Vector,
    /// The colour split, which also works the caches.
    Split,
}

/// One whole count with a known value, and what it runs on.
///
/// Scores are compared across machines and releases by `name` and `version`. So any change to a
/// usual `n`, to `engine` or to the way that a run is timed makes a new version.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Work {
    /// The workload's name, and what makes this other work than usual, as in `split-n19`.
    pub name: String,
    /// The workload's version.
    pub version: u32,
    /// The side of the board.
    pub n: u32,
    /// The engine that counts.
    pub engine: Engine,
    /// The kernel that is asked for.
    pub kernel: Kernel,
    /// The device that counts.
    pub device: Device,
    /// The threads that count. It is 1 for GPUs, however many they are.
    pub threads: usize,
    /// Whether the threads share one count. If not, each has its own.
    pub is_shared: bool,
}

pub(super) struct Counted {
    pub value: u128,
    /// The time spent in opening and testing GPUs, which is no part of a score.
    pub setup: Duration,
}

impl Work {
    /// On one thread.
    pub(super) fn new(
        workload: Workload,
        size: Option<u32>,
        is_shared: bool,
        kernel: Kernel,
        device: Device,
    ) -> Self {
        let (name, version, [own_n, shared_n], engine, kernel) = match workload {
            Workload::Scalar => ("scalar", 1, [14, 16], Engine::Dfs, Kernel::Portable),
            Workload::Vector => ("vector", 1, [15, 17], Engine::Dfs, kernel),
            Workload::Split => ("split", 1, [17, 20], Engine::Split, kernel),
        };
        let (name, usual_n) =
            if is_shared { (format!("{name}-shared"), shared_n) } else { (name.into(), own_n) };
        let n = size.unwrap_or(if device == Device::Cpu { usual_n } else { GPU_N });
        let name = if n == usual_n { name } else { format!("{name}-n{n}") };
        Self { name, version, n, engine, kernel, device, threads: 1, is_shared }
    }

    /// The kernel's name, or `cuda` on GPUs.
    pub fn kernel_name(&self) -> &'static str {
        if self.device == Device::Cpu { self.kernel.name() } else { "cuda" }
    }

    /// How many counts run at once.
    pub(super) fn copies(&self) -> usize {
        if self.is_shared { 1 } else { self.threads }
    }

    pub(super) fn right_value(&self) -> u128 {
        Published::solutions(self.n).expect("workloads use published counts").count
    }

    pub(super) fn count(&self, cancel: &Cancel) -> Result<Counted, Error> {
        let counter = Counter::new(self.n).engine(self.engine).kernel(self.kernel);
        let counter = counter.cancel_with(cancel.clone());
        if self.device == Device::Cpu {
            let threads = self.threads / self.copies();
            let value = counter.threads(threads).memory(MEMORY * threads as u64).run()?.solutions;
            return Ok(Counted { value, setup: Duration::ZERO });
        }
        let (start, mut counting) = (Instant::now(), Duration::ZERO);
        let count = counter.device(self.device).run_with_progress(|now| counting = now.elapsed)?;
        Ok(Counted { value: count.solutions, setup: start.elapsed().saturating_sub(counting) })
    }

    /// `copy` is the one that gave the value, from 0.
    pub(super) fn check(&self, copy: usize, value: u128) -> Result<(), Error> {
        let (Self { name, n, kernel, threads, .. }, right) = (self, self.right_value());
        let place = match self.device {
            _ if value == right => return Ok(()),
            Device::Cpu if self.is_shared => format!("{kernel} kernel"),
            Device::Cpu => format!("{kernel} kernel, thread {} of {threads}", copy + 1),
            device => format!("device {device}"),
        };
        Err(Error::WrongCount(format!(
            "WRONG VALUE in the {name} workload ({place}): counted {value}, but Q({n}) is {right}. \
             The hardware or this program is at fault"
        )))
    }
}
