//! The GPUs of one count: their shares of memory, and their workers.

use std::sync::Arc;

use super::card::Card;
use super::pace::Paces;
use super::stream::Stream;
use super::tiling::{self, Limits, Tiling};
use super::worker::GpuWorker;
use crate::Error;
use crate::run::{Unit, Worker};
use crate::split::{Backend, Grid};

/// While one worker waits for a result, or its launch runs out of blocks, the other fills the GPU.
const WORKERS_PER_GPU: usize = 2;

pub(crate) struct Cuda {
    pub(super) shares: Vec<Share>,
    pub(super) hardship: Hardship,
    pub(super) paces: Paces,
}

/// One GPU's part in a count.
pub(super) struct Share {
    pub card: Arc<Card>,
    pub limits: Limits,
    /// For each level.
    pub tilings: Arc<[Tiling]>,
}

/// Lets the self-test reach, on a small board, what otherwise only large ones do.
#[derive(Clone, Copy)]
pub(super) struct Hardship {
    /// What a match adds to its cell. Each unit's value comes out this many times too large.
    pub increment: u32,
    /// The most memory that a worker really gets, whatever its tiling counts on.
    pub bytes: usize,
}

impl Hardship {
    pub const NONE: Self = Self { increment: 1, bytes: usize::MAX };
}

impl Cuda {
    /// The host's memory that a worker takes, apart from the driver's.
    pub const BYTES_PER_THREAD: u64 = 32_000_000;

    pub fn threads(&self) -> usize {
        self.shares.len() * WORKERS_PER_GPU
    }
}

/// What each worker gets of a GPU with this many `free` bytes. A tenth is left to the driver, and to
/// a display.
pub(super) fn limits(card: &Card, free: usize, grid: &Grid) -> Limits {
    // More would not help, and takes time to map.
    let ample = usize::try_from(1u64 << (grid.n + 9).min(33)).unwrap_or(usize::MAX);
    let bytes = (free / 10 * 9 / WORKERS_PER_GPU).min(ample.max(least_per_worker(grid)));
    Limits { bytes, blocks: card.blocks, shared: card.shared, has_watchdog: card.has_watchdog }
}

/// The free bytes that give each worker enough for the grid, and at least `per_worker`.
pub(super) fn least_free(grid: &Grid, per_worker: usize) -> usize {
    (least_per_worker(grid).max(per_worker) * WORKERS_PER_GPU).div_ceil(9) * 10
}

fn least_per_worker(grid: &Grid) -> usize {
    grid.levels.iter().map(tiling::least_bytes).fold(0, usize::max)
}

impl Backend for Cuda {
    fn batch(&self, grid: &Grid, first: Unit) -> usize {
        self.paces.units_together(grid, first)
    }

    fn memory(&self, _grid: &Grid, threads: usize) -> u64 {
        threads as u64 * Self::BYTES_PER_THREAD
    }

    fn worker<'a>(&'a self, grid: &'a Grid, thread: usize) -> Result<Box<dyn Worker + 'a>, Error> {
        let Share { card, limits, tilings } = &self.shares[thread % self.shares.len()];
        let stream = Stream::new(card, limits.bytes.min(self.hardship.bytes));
        let stream = stream.map_err(|error| card.gpu.driver_failure(error))?;
        Ok(Box::new(GpuWorker::new(grid, tilings, &self.paces, stream, self.hardship.increment)))
    }
}
