//! Gives a count its GPUs. A process opens each once, and puts it through each trial once.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use bytesize::ByteSize;
use rayon::prelude::*;

use super::backend::{self, Cuda, Hardship, Share};
use super::card::Card;
use super::self_test;
use super::tiling::{Limits, Tiling};
use crate::run::lock;
use crate::simd::Supported;
use crate::split::{Grid, Ranked};
use crate::{Cancel, Device, Error, Gpu, machine};

/// By each GPU's index.
static KEPT: Mutex<BTreeMap<u32, Kept>> = Mutex::new(BTreeMap::new());

/// What a GPU's last count leaves for the next.
#[derive(Clone)]
struct Kept {
    card: Arc<Card>,
    trials_passed: usize,
    /// They take tenths of a second to choose, and a benchmark repeats one count.
    tilings: Option<(Request, Arc<[Tiling]>)>,
}

/// All that a count's tilings depend on.
#[derive(Clone, PartialEq)]
struct Request {
    n: u32,
    rows: Vec<[Vec<Ranked>; 2]>,
    limits: Limits,
}

impl Cuda {
    /// Opens the GPUs, and tests each against the CPU's `kernel`, as far as that is not yet done.
    pub fn open(
        device: Device,
        grid: &Grid,
        kernel: Supported,
        cancel: &Cancel,
    ) -> Result<Self, Error> {
        let gpus = Gpu::of(device)?;
        // A GPU counts the sweep's units cell by cell, in the tiles of the plain split.
        let plain =
            grid.levels.iter().any(|it| it.necklaces().is_some()).then(|| Grid::new(grid.n, None));
        let grid = plain.as_ref().unwrap_or(grid);
        let threads = machine::thread_pool(gpus.len() + grid.levels.len())?;
        let shares: Result<_, Error> = threads
            .install(|| gpus.par_iter().map(|gpu| share(gpu, grid, kernel, cancel)).collect());
        Ok(Self { shares: shares?, hardship: Hardship::NONE, paces: Default::default() })
    }
}

fn share(gpu: &Gpu, grid: &Grid, kernel: Supported, cancel: &Cancel) -> Result<Share, Error> {
    let Kept { card, trials_passed, tilings } = kept(gpu)?;
    let free = card.free_bytes().map_err(|error| gpu.driver_failure(error))?;
    require_memory(gpu, free, grid)?;

    let limits = backend::limits(&card, free, grid);
    let rows = grid.levels.iter().map(|level| level.rows.clone()).collect();
    let request = Request { n: grid.n, rows, limits };
    let choose = || match tilings {
        Some((last, tilings)) if last == request => tilings,
        _ => Tiling::all(grid, limits),
    };
    // The GPU would be idle while the tilings are chosen.
    let test = || self_test::run(&card, free, trials_passed, grid.n, kernel, cancel);
    let (trials_passed, tilings) = rayon::join(test, choose);

    let kept = Kept {
        card: card.clone(),
        trials_passed: trials_passed?,
        tilings: Some((request, tilings.clone())),
    };
    lock(&KEPT).insert(gpu.index, kept);
    if !tilings.iter().all(|tiling| tiling.is_safe_from_watchdog) {
        return Err(Error::DeviceUnavailable(format!(
            "{gpu} has a display's watchdog, which could end even the smallest launch of this \
             count. Use a GPU without a display"
        )));
    }
    Ok(Share { card, limits, tilings })
}

fn kept(gpu: &Gpu) -> Result<Kept, Error> {
    let kept = lock(&KEPT).get(&gpu.index).cloned();
    if let Some(kept) = kept.filter(|kept| kept.card.settle().is_ok()) {
        return Ok(kept);
    }
    // A context in which a kernel has failed is of no more use, and must go before there is another.
    lock(&KEPT).remove(&gpu.index);
    let kept = Kept { card: Arc::new(Card::open(gpu)?), trials_passed: 0, tilings: None };
    lock(&KEPT).insert(gpu.index, kept.clone());
    Ok(kept)
}

fn require_memory(gpu: &Gpu, free: usize, grid: &Grid) -> Result<(), Error> {
    let needed = backend::least_free(grid, self_test::least_bytes(grid.n));
    if free >= needed {
        return Ok(());
    }
    let [free, needed] = [free, needed].map(|bytes| ByteSize(bytes as u64).display().si());
    Err(Error::DeviceUnavailable(format!(
        "{gpu} has too little memory: {free} is free, and this count needs {needed} beside the \
         driver's context. Stop the other programs that use it"
    )))
}
