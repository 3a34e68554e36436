//! The colour-split engine: counts pairs of half-boards without visiting the solutions.
//!
//! Queens on squares of different colours never share a diagonal. So, with B and W the numbers of
//! placements on black and on white squares that use given rows and columns,
//!
//! ```text
//! Q(n) = Σ over row sets R and column sets C of  B(R, C) · W(not R, not C)
//! ```
//!
//! `units` says what is summed, and `cost` about how long each unit takes. `colour`, `filter` and `load`
//! describe the joins that give B and W. `cpu` or `cuda` does the work. The engines `split` and `sweep`
//! differ in their units, and in which joins they make. `docs/colour-split.md` explains it all.

// Some of what the two devices share has no other use than the GPU's.
#![cfg_attr(not(feature = "cuda"), allow(dead_code, unused_imports))]

mod colour;
mod cost;
mod cpu;
#[cfg(feature = "cuda")]
pub(crate) mod cuda;
mod device;
mod filter;
mod load;
#[cfg(test)]
mod tests;
mod units;

pub(crate) use colour::{Colour, Diagonals, Lattice};
pub(crate) use cost::Grid;
#[cfg(feature = "stats")]
pub use cpu::LevelStats;
pub(crate) use cpu::{Budget, Cpu};
pub use device::{Device, Gpu};
pub(crate) use filter::{Filter, JoinCost, Sample};
pub(crate) use load::{Loads, Spread};
pub(crate) use units::{Level, Ranked};

use crate::Error;
use crate::run::{Plan, Unit, Worker};

/// How many units that each take this long may be counted together, up to `most`.
///
/// A batch ends all at once, so a kill loses all of it. That must not be more than ten minutes, and
/// the strips of a level differ in speed.
fn units_in_time(seconds_each: f64, most: usize) -> usize {
    const BATCH_SECONDS: f64 = 240.0;
    ((BATCH_SECONDS / seconds_each) as usize).clamp(1, most)
}

/// What counts the units of a grid.
pub(crate) trait Backend: Send + Sync {
    /// The most units of one strip, from `first` on, that a worker should take together.
    fn batch(&self, grid: &Grid, first: Unit) -> usize;

    /// The most threads that this many units can keep busy.
    fn most_threads(&self, _grid: &Grid, units: usize) -> usize {
        units
    }

    /// About how many bytes of the host's memory this many workers take.
    fn memory(&self, grid: &Grid, threads: usize) -> u64;

    /// A worker whose batches each lie in one strip, and have the same range of c0.
    fn worker<'a>(&'a self, grid: &'a Grid, thread: usize) -> Result<Box<dyn Worker + 'a>, Error>;
}

/// The parts of the total are the numbers of queens on black squares, from 0 to n.
pub(crate) struct SplitPlan {
    pub grid: Grid,
    pub backend: Box<dyn Backend>,
}

impl Plan for SplitPlan {
    fn units(&self) -> Unit {
        self.grid.units()
    }

    fn divisor(&self) -> u128 {
        self.grid.divisor().into()
    }

    fn cost(&self, unit: Unit) -> f64 {
        self.grid.cost(unit)
    }

    fn shards(&self, shards: u32) -> Vec<u32> {
        self.grid.shards(shards)
    }

    fn batch(&self, pending: &[Unit], budget: f64) -> usize {
        let first = self.grid.block(pending[0]);
        let mut cost = 0.0;
        let fits = |&&unit: &&Unit| {
            let block = self.grid.block(unit);
            cost += self.cost(unit);
            cost <= budget && block.strip == first.strip && block.c0 == first.c0
        };
        let most = self.backend.batch(&self.grid, pending[0]);
        pending.iter().take(most).take_while(fits).count().max(1)
    }

    fn most_threads(&self, units: usize) -> usize {
        self.backend.most_threads(&self.grid, units)
    }

    fn parts(&self) -> usize {
        self.grid.n as usize + 1
    }

    fn credit(&self, unit: Unit, value: u128, parts: &mut [u128]) {
        let [one, other] = self.grid.level(self.grid.block(unit).strip).black_queens();
        parts[one as usize] += value / 2;
        parts[other as usize] += value - value / 2;
    }

    fn memory(&self, threads: usize) -> u64 {
        self.backend.memory(&self.grid, threads)
    }

    fn worker(&self, thread: usize) -> Result<Box<dyn Worker + '_>, Error> {
        self.backend.worker(&self.grid, thread)
    }
}
