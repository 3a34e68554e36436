//! The cells that are counted together.

use std::ops::Range;

use crate::split::units::{Level, Ranked};

/// The ranges are the same for every r0, so that tiles can share their probes. The tile's cells are
/// those in the ranges whose keys are not above r0's.
pub(super) struct Tile<'a> {
    pub level: &'a Level,
    pub r0: Ranked,
    pub r1: Range<usize>,
    /// c0 and c1.
    pub columns: [Range<usize>; 2],
}

impl<'a> Tile<'a> {
    pub fn r1s(&self) -> &'a [Ranked] {
        Level::within(&self.level.rows[1][self.r1.clone()], self.r0)
    }

    /// The tile's c0 or c1, which are the lane classes of black or white.
    pub fn classes(&self, parity: usize) -> &'a [Ranked] {
        Level::within(&self.level.columns[parity][self.columns[parity].clone()], self.r0)
    }

    pub fn cells(&self) -> usize {
        self.r1s().len() * self.classes(0).len() * self.classes(1).len()
    }
}

/// The range in pieces of `size`, and a shorter last one.
pub(super) fn blocks(range: Range<usize>, size: usize) -> impl Iterator<Item = Range<usize>> {
    range.clone().step_by(size).map(move |start| start..range.end.min(start + size))
}
