//! The fixed pieces of work that a benchmark and a stress test repeat, and the checks of their values.

use std::time::{Duration, Instant};

use queens_board::bits;
use queens_count::dfs::{Prefix, Walk};
use queens_count::run::{Outlet, Plan, Run, Unit, Worker};
use queens_count::simd::Supported;
use queens_count::{Cancel, Counter, Device, Engine, Error, Kernel, Published};

use super::core_list;

/// The version of `scalar` and `vector`. Their scores compare across releases because they visit
/// exactly the [`NODES`]. A change to those, or to the way that a run is timed, needs a new version.
const ROW_BY_ROW_VERSION: u32 = 1;

/// The version of `split`. Raise it in each release that changes the work of the colour split, on a
/// CPU or on a GPU.
const SPLIT_VERSION: u32 = 2;

/// The nodes that the row-by-row workloads visit on their usual boards.
pub(super) const NODES: [(u32, u128); 4] =
    [(14, 13_679_269), (15, 85_564_437), (16, 570_595_038), (17, 4_008_510_837)];

/// A cap for each thread that no usual board reaches. Without one, the engine would suit its
/// tiles to what is free.
const MEMORY: u64 = 256_000_000;
/// The CPU's board has too few tiles to fill a GPU.
const GPU_N: u32 = 21;

/// The part of a CPU that a count keeps busy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Workload {
    /// The row-by-row search on plain integers.
    Scalar,
    /// The row-by-row search on the vector units.
    Vector,
    /// The colour split, which also works the caches.
    Split,
}

queens_board::names!(Workload, "workload");

/// One whole count with a known value, and what it runs on.
///
/// Results are compared across machines and releases by `name` and `version`.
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
    /// The cores that the threads are pinned to. If it is empty, the system places them.
    pub cores: Vec<usize>,
    /// Whether the threads share one count. If not, each has its own.
    pub is_shared: bool,
}

#[derive(Default)]
pub(super) struct Counted {
    pub value: u128,
    /// Those that a row-by-row search visited.
    pub nodes: Option<u128>,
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
        let (version, [own_n, shared_n], engine, kernel) = match workload {
            Workload::Scalar => (ROW_BY_ROW_VERSION, [14, 16], Engine::Dfs, Kernel::Portable),
            Workload::Vector => (ROW_BY_ROW_VERSION, [15, 17], Engine::Dfs, kernel),
            Workload::Split => (SPLIT_VERSION, [17, 20], Engine::Split, kernel),
        };
        let (suffix, usual_n) = if is_shared { ("-shared", shared_n) } else { ("", own_n) };
        let n = size.unwrap_or(if device == Device::Cpu { usual_n } else { GPU_N });
        let board = if n == usual_n { String::new() } else { format!("-n{n}") };
        let name = format!("{workload}{suffix}{board}");
        Self { name, version, n, engine, kernel, device, threads: 1, cores: Vec::new(), is_shared }
    }

    /// The kernel's name, or `cuda` on GPUs.
    pub fn kernel_name(&self) -> &'static str {
        if self.device == Device::Cpu { self.kernel.name() } else { "cuda" }
    }

    /// The same work on this many threads, which take the first of its cores.
    pub(super) fn on_threads(&self, threads: usize) -> Self {
        Self { threads, cores: self.cores.iter().copied().take(threads).collect(), ..self.clone() }
    }

    /// How many counts run at once.
    pub(super) fn copies(&self) -> usize {
        if self.is_shared { 1 } else { self.threads }
    }

    /// The cores of one copy of the count, from 0: its own, or all if the count is shared.
    pub(super) fn cores_of(&self, copy: usize) -> &[usize] {
        if self.is_shared || self.cores.is_empty() {
            return &self.cores;
        }
        std::slice::from_ref(&self.cores[copy % self.cores.len()])
    }

    pub(super) fn right_value(&self) -> u128 {
        Published::solutions(self.n).expect("workloads use published counts").count
    }

    pub(super) fn count(&self, cancel: &Cancel) -> Result<Counted, Error> {
        let threads = self.threads / self.copies();
        if self.engine == Engine::Dfs {
            return FixedSearch::new(self.n, self.kernel)?.count(threads, cancel);
        }
        let counter = Counter::new(self.n).engine(self.engine).kernel(self.kernel);
        let counter = counter.cancel_with(cancel.clone());
        if self.device == Device::Cpu {
            let value = counter.threads(threads).memory(MEMORY * threads as u64).run()?.solutions;
            return Ok(Counted { value, ..Counted::default() });
        }
        let (start, mut counting) = (Instant::now(), Duration::ZERO);
        let count = counter.device(self.device).run_with_progress(|now| counting = now.elapsed)?;
        let setup = start.elapsed().saturating_sub(counting);
        Ok(Counted { value: count.solutions, nodes: None, setup })
    }

    /// Passes on what one copy counted if it is right, and otherwise says where it went wrong.
    pub(super) fn check(
        &self,
        copy: usize,
        counted: Result<Counted, Error>,
    ) -> Result<Counted, Error> {
        let (n, right) = (self.n, self.right_value());
        let right_nodes = NODES.iter().find(|(board, _)| *board == n).map(|&(_, nodes)| nodes);
        let fault = match (counted, right_nodes) {
            (Ok(Counted { value, .. }), _) if value != right => {
                format!("counted {value}, but Q({n}) is {right}")
            }
            // Most of the search is dead ends, in which a fault need not change the solutions.
            (Ok(Counted { nodes: Some(nodes), .. }), Some(right)) if nodes != right => {
                format!("visited {nodes} nodes, but the search has {right}")
            }
            (Err(Error::Inconsistent(fault)), _) => fault,
            (counted, _) => return counted,
        };
        Err(Error::WrongCount(format!(
            "WRONG VALUE in the {} workload ({}): {fault}. The hardware or this program is at fault",
            self.name,
            self.place_of(copy)
        )))
    }

    fn place_of(&self, copy: usize) -> String {
        if self.device != Device::Cpu {
            return format!("device {}", self.device);
        }
        let cores = match self.cores_of(copy) {
            [] => None,
            [core] => Some(format!("core {core}")),
            cores => Some(format!("cores {}", core_list(cores))),
        };
        let thread = (!self.is_shared).then(|| format!("thread {} of {}", copy + 1, self.threads));
        let kernel = Some(format!("{} kernel", self.kernel));
        Vec::from_iter([cores, thread, kernel].into_iter().flatten()).join(", ")
    }
}

/// The search of the row-by-row workloads: one half of the tree, by the mirror, and no other shortcut.
///
/// It has the engine's inner loop but not the engine's plan, so that `queens count` may learn to
/// skip work without changing what a score means.
struct FixedSearch {
    prefixes: Vec<Prefix>,
    /// The squares of each row below the prefixes.
    rows: Vec<u32>,
    kernel: Supported,
}

/// A subtree's solutions, those of its mirror image included, and the nodes visited.
type Subtree = [u128; 2];

impl FixedSearch {
    fn new(n: u32, kernel: Kernel) -> Result<Self, Error> {
        let board = vec![bits::first(n); n as usize];
        let rows = board[Prefix::rows(&board)..].to_vec();
        Ok(Self { prefixes: Prefix::all(&board), rows, kernel: Supported::choose(Some(kernel))? })
    }

    fn count(&self, threads: usize, cancel: &Cancel) -> Result<Counted, Error> {
        let (units, mut value, mut nodes) = (Vec::from_iter(0..self.units()), 0, 0);
        let run = Run { plan: self, units: &units, cost_done: 0.0, threads, cancel };
        run.execute(|finished, _| {
            for (_, [solutions, visited]) in finished {
                value += solutions;
                nodes += visited;
            }
            Ok(())
        })?;
        Ok(Counted { value, nodes: Some(nodes), setup: Duration::ZERO })
    }
}

impl Plan<Subtree> for FixedSearch {
    fn units(&self) -> Unit {
        self.prefixes.len() as Unit
    }

    fn worker(&self, _thread: usize) -> Result<Box<dyn Worker<Subtree> + '_>, Error> {
        Ok(Box::new(Walker { prefixes: &self.prefixes, walk: Walk::new(self.kernel, &self.rows) }))
    }
}

struct Walker<'a> {
    prefixes: &'a [Prefix],
    walk: Walk<'a>,
}

impl Worker<Subtree> for Walker<'_> {
    fn count(&mut self, batch: &[Unit], meter: &Outlet<Subtree>) -> Result<(), Error> {
        for &unit in batch {
            let Prefix { state, paired, .. } = self.prefixes[unit as usize];
            let nodes = self.walk.nodes_by_depth(state, 1.0, meter)?;
            meter.finish(unit, [nodes[nodes.len() - 1] << u32::from(paired), nodes.iter().sum()]);
        }
        Ok(())
    }
}
