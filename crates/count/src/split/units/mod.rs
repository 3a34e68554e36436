//! What the colour split sums, on every device. Stored checkpoints depend on all of it, so it is
//! frozen, and it knows no estimate of time.
//!
//! `level` and `bound` choose the sets and their weights, and `grid` cuts them into units.

pub(super) mod bound;
mod grid;
mod level;

#[cfg(test)]
pub(crate) use grid::{Block, Strip};
pub(crate) use grid::{R1_BLOCK, Units};
#[cfg(test)]
pub(crate) use level::WEIGHT_SCALE;
pub(crate) use level::{Level, Ranked, Set, halves};
