//! The engine's units: each level's cells, cut into blocks on a grid that n alone fixes.
//!
//! The grid and its order decide what each unit is worth, so stored checkpoints depend on them.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use super::level::{Level, WEIGHT_SCALE};
use crate::run::Unit;

/// The units that share a level and a block of r1, and so can share their probes.
pub(crate) struct Strip {
    pub level: usize,
    pub r1: Range<usize>,
    first_unit: Unit,
}

/// The cells of one unit: those in its strip with r0 and c0 in these ranges, and with any c1.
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
            let r1s = level.rows[1].len();
            let blocks = r1s.div_ceil(R1_BLOCK);
            for block in 0..blocks {
                let turn = (2 * block + 1) * 1000 / blocks;
                cuts.push((turn, index, block * r1s / blocks..(block + 1) * r1s / blocks));
            }
        }
        cuts.sort_by_key(|&(turn, index, _)| Reverse((turn, index)));

        let (mut strips, mut units) = (Vec::new(), 0);
        for (_, index, r1) in cuts {
            let Level { rows: [r0s, r1s], columns: [c0s, _], .. } = &levels[index];
            let partners = r0s.len() - r0s.partition_point(|r0| r0.key < r1s[r1.start].key);
            strips.push(Strip { level: index, r1, first_unit: units });
            units += match cut {
                Cut::Rows(size) => partners.div_ceil(size),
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
            Cut::Rows(_) => WEIGHT_SCALE,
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
            Cut::Columns => {
                Block { strip, r0: 0..r0s, c0: place * C0_BLOCK..c0s.min((place + 1) * C0_BLOCK) }
            }
        }
    }

    pub fn level(&self, strip: usize) -> &Level {
        &self.levels[self.strips[strip].level]
    }

    pub fn cells(&self, Block { strip, r0, c0 }: &Block) -> u64 {
        let level = self.level(*strip);
        let r1 = self.strips[*strip].r1.clone();
        let lists = [&level.rows[1][r1], &level.columns[0][c0.clone()], &level.columns[1]];
        let of_r0 =
            |&r0| lists.iter().map(|sets| Level::within(sets, r0).len() as u64).product::<u64>();
        level.rows[0][r0.clone()].iter().map(of_r0).sum()
    }

    /// The share of each unit, from 0. Neighbours share their probes, so they stay together in runs:
    /// of up to 16 units, as long as that leaves each share 64 runs. Each level in turn is dealt out,
    /// largest run first, to the share with the fewest cells. So no estimate of time is in the format.
    pub fn shards(&self, shards: u32) -> Vec<u32> {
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
