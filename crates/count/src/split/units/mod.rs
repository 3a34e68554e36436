//! What the colour split sums, on every device: each level's cells, cut into blocks that n alone fixes.
//!
//! Stored checkpoints depend on all of this folder, so it is frozen, and it knows no cost model. `level`
//! and `bound` choose the sets and their weights, and `necklace` does so for the sweep.

pub(super) mod bound;
mod level;
mod necklace;

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

pub(crate) use self::level::{Level, Ranked, Set, WEIGHT_SCALE, halves};
pub(crate) use self::necklace::{Circle, Necklaces};
use crate::run::Unit;

/// The units that share a level and blocks of r1 and c1, and so can share their probes.
pub(crate) struct Strip {
    pub level: usize,
    pub r1: Range<usize>,
    pub c1: Range<usize>,
    first_unit: Unit,
}

/// The cells of one unit: those in its strip with r0 and c0 in these ranges.
#[derive(Clone, Debug)]
pub(crate) struct Block {
    pub strip: usize,
    pub r0: Range<usize>,
    pub c0: Range<usize>,
}

pub(crate) struct Units {
    pub n: u32,
    pub levels: Vec<Level>,
    pub strips: Vec<Strip>,
    units: Unit,
    cut: Cut,
}

/// How a strip is cut into units.
#[derive(Clone, Copy)]
enum Cut {
    /// The whole board: into blocks of this many r0.
    Rows(usize),
    /// One row set: into blocks of `C0_BLOCK` c0.
    Columns,
    /// The whole board by necklaces: into single r0.
    Sweep,
}

/// The most r1 in a strip.
pub(crate) const R1_BLOCK: usize = 128;
const C0_BLOCK: usize = 512;

impl Units {
    /// The whole board, or only the solutions whose black queens stand on `black_rows`.
    pub fn new(n: u32, black_rows: Option<u32>) -> Self {
        let (levels, cut) = match black_rows {
            None => (Level::all(n), Cut::Rows(if n <= 30 { 1 } else { 4 })),
            Some(mask) => (Level::of_black_rows(n, mask).into_iter().collect(), Cut::Columns),
        };
        // The levels take turns, so that the rate so far is a fair guide to the time left.
        let mut cuts = Vec::new();
        for (index, level) in levels.iter().enumerate() {
            let blocks = Vec::from_iter(evenly(level.rows[1].len(), R1_BLOCK));
            let turn = |block| (2 * block + 1) * 1000 / blocks.len();
            cuts.extend(
                blocks.iter().enumerate().map(|(block, r1)| (turn(block), index, r1.clone())),
            );
        }
        cuts.sort_by_key(|&(turn, index, _)| Reverse((turn, index)));
        let strips =
            cuts.into_iter().map(|(_, index, r1)| (index, r1, 0..levels[index].columns[1].len()));
        Self::of_strips(n, strips.collect(), levels, cut)
    }

    /// The whole board by the sweep. n is even.
    pub fn sweep(n: u32) -> Self {
        if n == 0 {
            return Self::new(n, None);
        }
        let (levels, mut strips) = (Necklaces::levels(n), Vec::new());
        for (index, level) in levels.iter().enumerate() {
            let [r1s, c1s] = Necklaces::in_block(level);
            for r1 in evenly(level.rows[1].len(), r1s) {
                strips
                    .extend(evenly(level.columns[1].len(), c1s).map(|c1| (index, r1.clone(), c1)));
            }
        }
        Self::of_strips(n, strips, levels, Cut::Sweep)
    }

    /// All of a level's cells as one unit.
    pub fn of_level(level: Level) -> Self {
        let strip = (0, 0..level.rows[1].len(), 0..level.columns[1].len());
        let cut = Cut::Rows(level.rows[0].len());
        Self::of_strips(level.n, vec![strip], vec![level], cut)
    }

    fn of_strips(
        n: u32,
        cuts: Vec<(usize, Range<usize>, Range<usize>)>,
        levels: Vec<Level>,
        cut: Cut,
    ) -> Self {
        let (mut strips, mut units) = (Vec::new(), 0);
        for (index, r1, c1) in cuts {
            let Level { rows: [r0s, r1s], columns: [c0s, c1s], .. } = &levels[index];
            let least_key = r1s[r1.start].key.max(c0s[0].key).max(c1s[c1.start].key);
            let partners = r0s.len() - r0s.partition_point(|r0| r0.key < least_key);
            strips.push(Strip { level: index, r1, c1, first_unit: units });
            units += match cut {
                Cut::Rows(size) => partners.div_ceil(size),
                Cut::Sweep => partners,
                Cut::Columns => c0s.len().div_ceil(C0_BLOCK),
            } as Unit;
        }
        Self { n, levels, strips, units, cut }
    }

    pub fn units(&self) -> Unit {
        self.units
    }

    pub fn divisor(&self) -> u32 {
        match self.cut {
            Cut::Rows(_) | Cut::Sweep => WEIGHT_SCALE,
            Cut::Columns => 1,
        }
    }

    pub fn block(&self, unit: Unit) -> Block {
        let strip = self.strips.partition_point(|strip| strip.first_unit <= unit) - 1;
        let place = (unit - self.strips[strip].first_unit) as usize;
        let level = self.level(strip);
        let (r0s, c0s) = (level.rows[0].len(), level.columns[0].len());
        // From the greatest key down: those have the most work, and a run should end on small units.
        let from_top =
            |all: usize, size: usize| all.saturating_sub((place + 1) * size)..all - place * size;
        match self.cut {
            Cut::Rows(size) => Block { strip, r0: from_top(r0s, size), c0: 0..c0s },
            Cut::Sweep => Block { strip, r0: from_top(r0s, 1), c0: 0..c0s },
            Cut::Columns => {
                Block { strip, r0: 0..r0s, c0: place * C0_BLOCK..c0s.min((place + 1) * C0_BLOCK) }
            }
        }
    }

    pub fn level(&self, strip: usize) -> &Level {
        &self.levels[self.strips[strip].level]
    }

    /// The block's r1, c0 and c1, whatever their keys.
    pub fn ranges(&self, block: &Block) -> [Range<usize>; 3] {
        let Strip { r1, c1, .. } = &self.strips[block.strip];
        [r1.clone(), block.c0.clone(), c1.clone()]
    }

    pub fn cells(&self, block: &Block) -> u64 {
        let (level, ranges) = (self.level(block.strip), self.ranges(block));
        level.rows[0][block.r0.clone()].iter().map(|&r0| level.cells(r0, &ranges)).sum()
    }

    /// For a unit of the sweep: levels of plain sets that together have its cells. The unit's value is
    /// the sum of theirs, each times its factor, divided by `Necklaces::PLAIN_SCALE`.
    pub fn plain_levels(&self, block: &Block) -> Option<Vec<(Level, u32)>> {
        let level = self.level(block.strip);
        Some(level.necklaces()?.plain_levels(
            level,
            level.rows[0][block.r0.start],
            &self.ranges(block),
        ))
    }

    /// The share of each unit, from 0.
    pub fn shards(&self, shards: u32) -> Vec<u32> {
        if matches!(self.cut, Cut::Sweep) {
            self.runs_of_neighbours(shards)
        } else {
            self.dealt_runs(shards)
        }
    }

    /// Each share is one run of units, and a unit goes to the share in which the middle of its work lies.
    /// On large boards it is one run for each number of queens, since their speeds differ in ways that no
    /// frozen rule could follow.
    fn runs_of_neighbours(&self, shards: u32) -> Vec<u32> {
        let work = |unit| {
            let block = self.block(unit);
            let queens = self.level(block.strip).black[0];
            (queens, u128::from(self.cells(&block)) << queens)
        };
        let (units, mut dealt) = (Vec::from_iter((0..self.units).map(work)), Vec::new());
        for alike in units.chunk_by(|one, other| self.n < 26 || one.0 == other.0) {
            let (all, mut before) = (alike.iter().map(|&(_, work)| work).sum::<u128>(), 0);
            for &(_, own) in alike {
                dealt.push(((2 * before + own) * u128::from(shards) / (2 * all)) as u32);
                before += own;
            }
        }
        dealt
    }

    /// Neighbours share their probes, so they stay together in runs:
    /// of up to 16 units, as long as that leaves each share 64 runs. Each level in turn is dealt out,
    /// largest run first, to the share with the fewest cells. So no estimate of time is in the format.
    fn dealt_runs(&self, shards: u32) -> Vec<u32> {
        let length = (self.units / shards / 64).clamp(1, 16);
        let ends = self.strips.iter().skip(1).map(|next| next.first_unit).chain([self.units]);
        let mut runs = Vec::new();
        for (strip, end) in self.strips.iter().zip(ends) {
            for start in (strip.first_unit..end).step_by(length as usize) {
                let stop = end.min(start + length);
                let cells: u64 = (start..stop).map(|unit| self.cells(&self.block(unit))).sum();
                // Ties in a fixed order would give some shares fewer strips to list than others.
                let scrambled = start.wrapping_mul(0x9e37_79b1);
                runs.push((strip.level, cells, scrambled, start, stop));
            }
        }
        runs.sort_unstable();
        let mut dealt = vec![0; self.units as usize];
        let in_use = shards.min(runs.len() as u32);
        let mut loads: BinaryHeap<_> = (0..in_use).map(|shard| Reverse((0, shard))).collect();
        for (_, cells, _, start, stop) in runs.into_iter().rev() {
            let Reverse((load, shard)) = &mut *loads.peek_mut().expect("there is a shard");
            dealt[start as usize..stop as usize].fill(*shard);
            *load += cells;
        }
        dealt
    }
}

/// 0..`len` in the fewest blocks of at most `most`, which differ in size by one at most.
fn evenly(len: usize, most: usize) -> impl Iterator<Item = Range<usize>> {
    let blocks = len.div_ceil(most);
    (0..blocks).map(move |block| block * len / blocks..(block + 1) * len / blocks)
}
