//! The cells that one block of threads counts, and the order in which units yield them.

use std::ops::Range;

use super::tiling::Tiling;
use crate::random::Random;
use crate::run::Unit;
use crate::split::{Grid, Level, Ranked};

#[derive(Clone)]
pub(super) struct Tile {
    /// Its unit's place in the batch.
    pub slot: usize,
    pub r0: Ranked,
    pub r1: Ranked,
    /// c0 and c1, which are the lane classes of black and of white. All go with r0.
    pub columns: [Range<usize>; 2],
    /// The greatest loads that can match on the first colour: of a lane placement, and of a probe.
    /// `None` if the tile is hopeless.
    pub heaviest: Option<[u32; 2]>,
}

impl Tile {
    pub fn cells(&self) -> usize {
        self.columns[0].len() * self.columns[1].len()
    }

    pub fn classes<'a>(&self, level: &'a Level, parity: usize) -> &'a [Ranked] {
        &level.columns[parity][self.columns[parity].clone()]
    }

    /// The same cells, with both ranges halved.
    pub fn quarters(&self) -> impl Iterator<Item = Self> {
        let half = |parity: usize, which: usize| {
            let range = &self.columns[parity];
            piece(range, range.len().div_ceil(2), which)
        };
        let quarter = move |i: usize| Self { columns: [half(0, i / 2), half(1, i % 2)], ..*self };
        (0..4).map(quarter).filter(|quarter| quarter.cells() > 0)
    }
}

fn piece(range: &Range<usize>, size: usize, index: usize) -> Range<usize> {
    let at = |index: usize| range.end.min(range.start + index * size);
    at(index)..at(index + 1)
}

/// Units of one strip, with the same range of c0.
pub(super) struct Batch<'a> {
    pub level: &'a Level,
    pub tiling: &'a Tiling,
    pub cell_cost: f64,
    /// Each with its unit's place.
    r0s: Vec<(usize, Ranked)>,
    r1s: &'a [Ranked],
    columns: [Range<usize>; 2],
}

impl<'a> Batch<'a> {
    pub fn new(grid: &'a Grid, tiling: &'a Tiling, units: &[Unit]) -> Self {
        let block = grid.block(units[0]);
        let level = grid.level(block.strip);
        let r0s_of =
            |(slot, &unit)| level.rows[0][grid.block(unit).r0].iter().map(move |&r0| (slot, r0));
        Self {
            level,
            tiling,
            cell_cost: grid.cell_cost(block.strip),
            r0s: units.iter().enumerate().flat_map(r0s_of).collect(),
            r1s: &level.rows[1][grid.strips[block.strip].r1.clone()],
            columns: [block.c0, 0..level.columns[1].len()],
        }
    }

    /// How many blocks of c0 there are, and of c1. Their pairs are numbered row by row.
    fn blocks(&self) -> [usize; 2] {
        [0, 1].map(|parity| self.columns[parity].len().div_ceil(self.tiling.classes[parity]))
    }

    /// The pair of blocks that has a random cell of the first r0.
    pub fn random_start(&self, random: &mut Random) -> usize {
        let [c0, c1] = [0, 1].map(|parity| {
            let sets = self.within(parity, self.columns[parity].clone(), self.r0s[0].1);
            random.below(sets.len()) / self.tiling.classes[parity]
        });
        c0 * self.blocks()[1] + c1
    }

    /// Every tile, round from a pair of blocks. Neighbours share their lanes, and near neighbours
    /// their probes.
    pub fn tiles(&self, start: usize) -> impl Iterator<Item = Tile> {
        let [c0_blocks, c1_blocks] = self.blocks();
        (start..c0_blocks * c1_blocks).chain(0..start).flat_map(move |pair| {
            let blocks = [pair / c1_blocks, pair % c1_blocks];
            self.r0s.iter().flat_map(move |&(slot, r0)| self.tiles_of(slot, r0, blocks))
        })
    }

    fn tiles_of(&self, slot: usize, r0: Ranked, blocks: [usize; 2]) -> impl Iterator<Item = Tile> {
        let columns = [0, 1].map(|parity| {
            let block = piece(&self.columns[parity], self.tiling.classes[parity], blocks[parity]);
            self.within(parity, block, r0)
        });
        let is_empty = columns.iter().any(Range::is_empty);
        let r1s = if is_empty { &[] } else { Level::within(self.r1s, r0) };
        let bound = self.tiling.pruning.as_ref().map(|pruning| {
            let classes = [0, 1].map(|parity| &self.level.columns[parity][columns[parity].clone()]);
            (pruning, pruning.widest(classes))
        });
        r1s.iter().map(move |&r1| {
            let heaviest = match bound {
                Some((pruning, widest)) => pruning.heaviest([r0, r1], widest),
                None => Some([u32::MAX; 2]),
            };
            Tile { slot, r0, r1, columns: columns.clone(), heaviest }
        })
    }

    fn within(&self, parity: usize, range: Range<usize>, r0: Ranked) -> Range<usize> {
        range.start..range.start + Level::within(&self.level.columns[parity][range], r0).len()
    }
}
