//! The colour-split engine: counts pairs of half-boards without visiting the solutions.
//!
//! Queens on squares of different colours never share a diagonal. So, with B and W the numbers of
//! placements on black and on white squares that use given rows and columns,
//!
//! ```text
//! Q(n) = Σ over row sets R and column sets C of  B(R, C) · W(not R, not C)
//! ```
//!
//! `units` says what is summed, and `cost` about how long each unit takes. `colour` and `filter`
//! describe the two joins that give B and W. `cpu` or `cuda` does the work. `docs/colour-split.md`
//! explains it all.

// Some of what the two devices share has no other use than the GPU's.
#![cfg_attr(not(feature = "cuda"), allow(dead_code, unused_imports))]

mod colour;
mod cost;
mod cpu;
#[cfg(feature = "cuda")]
pub(crate) mod cuda;
mod device;
mod filter;
#[cfg(feature = "cuda")]
mod load;
#[cfg(not(feature = "cuda"))]
pub(crate) mod no_cuda;
mod plan;
#[cfg(test)]
mod tests;
mod units;

pub(crate) use colour::{Colour, Diagonals, Lattice};
pub(crate) use cost::Grid;
#[cfg(feature = "stats")]
pub use cpu::stats::LevelStats;
pub(crate) use cpu::{Budget, Cpu};
pub use device::{Device, Gpu};
pub(crate) use filter::{Filter, JoinCost, Sample};
#[cfg(feature = "cuda")]
pub(crate) use load::{Loads, Spread};
pub(crate) use plan::{Backend, SplitPlan};
pub(crate) use units::{Level, Ranked};
