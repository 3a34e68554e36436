//! Chooses a count's engine, kernel, threads and memory, and makes its plan.

use bytesize::ByteSize;
use queens_board::{Position, Problem, Square};

use super::engine::Need;
use crate::dfs::{DfsPlan, allowed_squares, turn};
use crate::run::{Plan, Run, Unit};
use crate::simd::Supported;
use crate::split::{Budget, Cpu, Grid, SplitPlan};
use crate::variant::{self, Task};
use crate::{Cancel, Device, Engine, Error, Kernel, Machine, machine};

/// A request that has been checked, with every choice made.
pub(crate) struct Job {
    pub plan: Box<dyn Plan>,
    pub engine: Engine,
    pub device: Device,
    pub kernel: Kernel,
    pub threads: usize,
    pub cancel: Cancel,
    /// The number of queens, where the plan is to prove that no more fit.
    pub most: Option<u32>,
}

type PlanAndThreads = (Box<dyn Plan>, usize);

impl Job {
    /// The problem must have been checked. `known_to_fit` is a number of queens that a cube holds.
    pub(super) fn new(
        problem: &Problem,
        partials: Option<Partials>,
        resources: &Resources,
        known_to_fit: u32,
    ) -> Result<Self, Error> {
        let kernel = Supported::choose(resources.kernel)?;
        let (engine, device) = (choose_engine(problem, partials, resources)?, resources.device);
        let found = || {
            variant::most(&problem.geometry(), 0, || !resources.cancel.is_cancelled()).len() as u32
        };
        let most = problem.queens().is_none().then(|| found().max(known_to_fit));
        let (plan, threads) = match engine {
            Engine::Dfs if problem.is_variant() => variant_plan(problem, most, resources, kernel)?,
            Engine::Dfs => dfs_plan(problem, resources, kernel)?,
            Engine::Split => {
                split_plan(Grid::new(problem.n, problem.black_rows), resources, kernel)?
            }
            Engine::Sweep => split_plan(Grid::sweep(problem.n), resources, kernel)?,
        };
        let cancel = resources.cancel.clone();
        Ok(Self { plan, engine, device, kernel: kernel.kernel(), threads, cancel, most })
    }

    /// A run of some of the plan's units, after others that had this cost.
    pub fn run<'a>(&'a self, units: &'a [Unit], cost_done: f64) -> Run<'a> {
        let (plan, threads) = (self.plan.as_ref(), self.threads);
        Run { plan, units, cost_done, threads, cancel: &self.cancel }
    }
}

fn choose_engine(
    problem: &Problem,
    partials: Option<Partials>,
    resources: &Resources,
) -> Result<Engine, Error> {
    use Engine::{Dfs, Split, Sweep};
    let is_on_gpu = resources.device != Device::Cpu;
    let need = |applies: bool, what, engines| applies.then_some(Need { what, engines });
    let needs = [
        need(is_on_gpu, "a GPU", &[Split, Sweep]),
        need(problem.is_variant(), "a variant", &[Dfs]),
        need(has_position(problem), "a position", &[Dfs]),
        need(partials == Some(Partials::FirstRow), "counting by the first row", &[Dfs]),
        need(partials == Some(Partials::BlackQueens), "counting by black queens", &[Split, Sweep]),
        need(problem.black_rows.is_some(), "a row set", &[Dfs, Split]),
        need(problem.n % 2 == 1, "an odd n", &[Dfs, Split]),
    ];
    let source = if resources.is_engine_stored { "wrote the checkpoint" } else { "was asked for" };
    let (mut possible, mut why) = match resources.engine {
        Some(engine) => (vec![engine], format!("{engine} {source}")),
        None => (Engine::ALL.to_vec(), String::new()),
    };
    for need in needs.into_iter().flatten() {
        let before = possible.len();
        possible.retain(|engine| need.engines.contains(engine));
        match possible.len() {
            0 => return Err(Error::InvalidRequest(format!("{need}, but {why}"))),
            left if left < before => why = need.to_string(),
            _ => {}
        }
    }
    // A GPU gains nothing from the sweep. But all parts of a count must have one engine, wherever they run.
    let fastest = if is_on_gpu && !resources.is_part { Split } else { Engine::fastest(problem.n) };
    Ok([fastest, Split].into_iter().find(|engine| possible.contains(engine)).unwrap_or(possible[0]))
}

/// A position with the same count that is cheaper to search. It has other units and partials.
pub(super) fn turned(problem: &Problem) -> Option<Problem> {
    problem.position.as_ref().filter(|it| !it.is_empty() && !problem.is_variant())?;
    let allowed = turn::tightened(&allowed_squares(problem));
    let allowed =
        turn::turned(&allowed, turn::Turn::cheapest(std::slice::from_ref(&allowed)).symmetry);
    let is_shut = |square: &Square| allowed[square.row as usize] >> square.column & 1 == 0;
    let mut shut = Square::all(problem.n).filter(is_shut);
    Some(shut.try_fold(Position::empty(problem.n).ok()?, Position::with_forbidden).ok()?.into())
}

/// Whether a position takes away any square. One that does not is the whole board.
fn has_position(problem: &Problem) -> bool {
    let closes_a_square = |it: &Position| !Square::all(it.n()).all(|square| it.allows(square));
    problem.position.as_ref().is_some_and(closes_a_square)
}

fn dfs_plan(
    problem: &Problem,
    resources: &Resources,
    kernel: Supported,
) -> Result<PlanAndThreads, Error> {
    let plan = DfsPlan::new(allowed_squares(problem), kernel);
    let plan = if has_position(problem) { plan.with_shortcuts() } else { plan };
    let threads = Appetite::fixed(DfsPlan::BYTES_PER_THREAD, plan.units())
        .allowance(resources.threads, resources.memory)?
        .threads;
    Ok((Box::new(plan), threads))
}

fn variant_plan(
    problem: &Problem,
    most: Option<u32>,
    resources: &Resources,
    kernel: Supported,
) -> Result<PlanAndThreads, Error> {
    let queens = most.or(problem.queens());
    let task = queens.and_then(|queens| Task::of(problem, queens));
    let plan = variant::plan(task, most.is_some(), kernel, &resources.cancel)?;
    let threads = Appetite::fixed(plan.memory(1).max(1), plan.units())
        .allowance(resources.threads, resources.memory)?
        .threads;
    Ok((plan, threads))
}

fn split_plan(
    grid: Grid,
    resources: &Resources,
    kernel: Supported,
) -> Result<PlanAndThreads, Error> {
    if resources.device != Device::Cpu {
        return gpu_plan(grid, resources, kernel);
    }
    let appetite = Appetite {
        least: Budget::LEAST_PER_THREAD,
        ample: Some(&|threads| Budget::ample(grid.n, threads)),
        units: grid.units(),
        most_threads: Cpu::tiles(&grid, grid.units() as usize),
    };
    let Allowance { threads, workers, bytes } =
        appetite.allowance(resources.threads, resources.memory)?;
    let backend = Box::new(Cpu::new(kernel, Budget::new(bytes, workers)));
    Ok((Box::new(SplitPlan { grid, backend }), threads))
}

#[cfg(feature = "cuda")]
fn gpu_plan(grid: Grid, resources: &Resources, kernel: Supported) -> Result<PlanAndThreads, Error> {
    use crate::split::cuda::Cuda;

    let cuda = Cuda::open(resources.device, &grid, kernel, &resources.cancel)?;
    let threads = cuda.threads();
    Appetite::fixed(Cuda::BYTES_PER_THREAD, grid.units())
        .allowance(Some(threads), resources.memory)?;
    Ok((Box::new(SplitPlan { grid, backend: Box::new(cuda) }), threads))
}

#[cfg(not(feature = "cuda"))]
fn gpu_plan(_: Grid, _: &Resources, _: Supported) -> Result<PlanAndThreads, Error> {
    crate::Gpu::all().map(|_| unreachable!("this build has no GPUs"))
}

/// What a count may use. `None` leaves a choice to the job.
#[derive(Clone, Debug, Default)]
pub(crate) struct Resources {
    pub engine: Option<Engine>,
    /// Whether a checkpoint chose the engine, and not the caller.
    pub is_engine_stored: bool,
    /// Whether this is a part of a count, of which other machines may count the rest.
    pub is_part: bool,
    pub device: Device,
    pub kernel: Option<Kernel>,
    pub threads: Option<usize>,
    pub memory: Option<u64>,
    pub cancel: Cancel,
}

/// A way to divide a count into parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Partials {
    /// By the column of the first row's queen, from 0.
    FirstRow,
    /// By the number of queens on black squares, from 0 to n.
    BlackQueens,
}

queens_board::names!(Partials, "partials");

/// What a run needs whatever its engine: the program, and its accounts of the units.
pub(super) fn overhead(units: Unit) -> u64 {
    12_000_000 + 80 * u64::from(units)
}

/// What an engine's threads each need, in bytes, and how many it can use.
struct Appetite<'a> {
    pub least: u64,
    /// The size beyond which so many threads gain little, unless that is `least` for each.
    pub ample: Option<&'a dyn Fn(u64) -> u64>,
    pub units: Unit,
    /// As [`Plan::most_threads`](crate::run::Plan::most_threads) says for all the units.
    pub most_threads: usize,
}

/// The threads to use, and the bytes that they share.
struct Allowance {
    pub threads: usize,
    /// Fewer than `threads` if there is not enough work for them all.
    pub workers: usize,
    pub bytes: u64,
}

impl Appetite<'_> {
    /// For threads that gain nothing from more memory, and that each take units of their own.
    pub fn fixed(bytes: u64, units: Unit) -> Self {
        Self { least: bytes, ample: None, units, most_threads: units as usize }
    }

    /// Takes fewer threads if the memory does not hold them all, unless both were chosen.
    pub fn allowance(&self, threads: Option<usize>, cap: Option<u64>) -> Result<Allowance, Error> {
        let (wanted, units) = (machine::thread_count(threads)?, self.units);
        let workers = wanted.min(self.most_threads).max(1) as u64;
        let least_workers = if threads.is_some() && cap.is_some() { workers } else { 1 };
        let needed = overhead(units) + least_workers * self.least;
        let spare = |free: u64| (free / 4 * 3).max(needed);
        let bytes = match cap {
            Some(cap) if cap < needed => return Err(too_small(cap, needed, least_workers)),
            Some(cap) => cap.min(spare(Machine::reservable_memory())) - overhead(units),
            None => self.ample.map_or(workers * self.least, |ample| {
                (spare(machine::available_memory()) - overhead(units)).min(ample(workers))
            }),
        };
        let fitting = workers.min(bytes / self.least) as usize;
        let threads = if fitting < workers as usize { fitting } else { wanted };
        Ok(Allowance { threads, workers: fitting, bytes })
    }
}

fn too_small(cap: u64, needed: u64, threads: u64) -> Error {
    let (cap, megabytes) = (ByteSize(cap).display().si(), needed.div_ceil(1_000_000));
    let threads = if threads == 1 { String::new() } else { format!(" on {threads} threads") };
    Error::InvalidRequest(format!(
        "a memory cap of {cap} is too small: this count needs {megabytes} MB{threads}"
    ))
}
