//! The join: counts the pairs of a lane placement and a probe that have no diagonal in common.
//!
//! ```text
//! for each group of probes:
//!     lanes ← those that leave the group's diagonals free
//!     for each few layers of those lanes:
//!         build the layers' planes
//!         for each probe of the group:
//!             matches ← the AND of its planes
//!             add the matches to its row of the table
//! ```

use super::CLASSES;
use super::arrays::{Placements, TAG};
use super::blocks;
use super::bound::ByteSort;
use super::layers::{ByClass, Free, LAYER, Lanes, Packing};
use super::recipe::Joining;
use super::records::{InnerLoop, MOST_LAYERS, Pass, Planes};
use super::records::{Probes, Segment};
use super::sparse::{Collect, Sieve};
use super::table::Table;
use super::timesheet::Timesheet;
use crate::run::{Meter, Stopped};
use crate::simd::{BitRoutine, Bits, Line};

pub(super) struct Scratch {
    /// For each packing, the lanes of the group in hand and of each of its ancestors.
    sparse: Vec<Placements>,
    dense: Vec<ByClass>,
    layers: Vec<Free>,
    planes: Vec<Line>,
    sieve: Sieve,
    sorter: ByteSort,
}

impl Default for Scratch {
    fn default() -> Self {
        let (all, by_class, planes, sieve, sorter) = Default::default();
        let layers = vec![[Line::ZERO; _]; MOST_LAYERS];
        Self { sparse: vec![all], dense: vec![by_class], layers, planes, sieve, sorter }
    }
}

impl Scratch {
    /// The lanes of the next join. Their tags are their cells in the table's first row.
    pub fn all(&mut self) -> &mut Placements {
        &mut self.sparse[0]
    }
}

pub(super) struct Join<'a> {
    pub groups: Groups<'a>,
    pub table: &'a mut Table,
    pub scratch: &'a mut Scratch,
}

/// The probes of a join, in their groups.
pub(super) struct Groups<'a> {
    pub n: u32,
    pub joining: &'a Joining,
    pub segments: &'a [&'a Segment],
    pub timesheet: &'a Timesheet,
    pub meter: &'a Meter,
    /// What the meter advances by in all.
    pub cost: f64,
}

impl BitRoutine for Join<'_> {
    type Output = Result<(), Stopped>;

    #[inline(always)]
    fn run<B: Bits>(self, simd: B) -> Self::Output {
        let Self { groups, table, scratch } = self;
        let Scratch { sparse, dense, layers, planes: scratch, sieve, sorter } = scratch;
        if let Some(bound) = &groups.joining.bound {
            // Lanes that leave no room for the lightest probe are dropped.
            let lightest = groups.segments.iter().filter_map(|segment| segment.lightest()).min();
            let counts = sorter.sort(&mut sparse[0], |used| !bound.of_lane(used));
            sparse[0].truncate(
                counts[..=usize::from(!lightest.unwrap_or(0))].iter().sum::<u32>() as usize
            );
        }
        let size = (table.rows, sparse[0].len());
        if groups.joining.packing == Packing::Sparse {
            return groups.walk(simd, sparse, size, layers, |lanes, first, probes, layers| {
                let cells = &lanes.field(TAG)[first * LAYER..];
                Pass { probes, layers, scratch, inner: Collect { table, cells, sieve } }.run(simd);
            });
        }
        let first_line = sparse[0].field(TAG).first().map_or(0, |&cell| cell as usize / CLASSES);
        dense[0].sort(&sparse[0]);
        groups.walk(simd, dense, size, layers, |_, _, probes, layers| {
            Pass { probes, layers, scratch, inner: Count { table, first_line } }.run(simd);
        })
    }
}

impl Groups<'_> {
    /// Calls `pass` with each group's lanes, the number of a layer, the group's probes, and a few
    /// layers from that one on.
    #[inline(always)]
    fn walk<B: Bits, L: Lanes>(
        self,
        simd: B,
        by_depth: &mut Vec<L>,
        (rows, lanes_in_all): (usize, usize),
        layers: &mut [Free],
        mut pass: impl FnMut(&L, usize, Probes, &[Free]),
    ) -> Result<(), Stopped> {
        let bytes = self.n.max(16).div_ceil(8) as usize;
        let cost_of_group = self.cost / self.joining.groups.len() as f64;
        let all_probes = self.segments.iter().flat_map(|segment| segment.groups());
        for (group, probes) in self.joining.groups.iter().zip(all_probes) {
            self.meter.advance(cost_of_group)?;
            probes.prefetch(simd);
            by_depth.resize_with(by_depth.len().max(group.depth + 1), L::default);
            let (ancestors, own) = by_depth.split_at_mut(group.depth);
            let lanes = &mut own[0];
            if let Some(parent) = ancestors.last_mut() {
                lanes.narrow(simd, parent, group.diagonal);
            }
            if probes.up_to::<0>(rows).next().is_none() {
                continue;
            }

            let all = lanes.pack();
            self.timesheet.count_pairs(probes, rows, lanes_in_all);
            let passes = all.div_ceil(MOST_LAYERS).max(1);
            for some in blocks(0..all, all.div_ceil(passes).max(1)) {
                let probes = match (&self.joining.bound, lanes.first_of(some.start)) {
                    (Some(bound), Some(roomiest)) => probes.up_to_mark(bound.of_lane(roomiest)),
                    _ => probes,
                };
                if probes.up_to::<0>(rows).next().is_none() {
                    break;
                }
                self.timesheet.count_loads(probes, rows, some.len());
                for (layer, free) in some.clone().zip(&mut *layers) {
                    lanes.transpose(simd, layer, bytes, free);
                }
                pass(lanes, some.start, probes, &layers[..some.len()]);
                self.meter.advance(0.0)?;
            }
        }
        Ok(())
    }
}

/// The inner loop for many matches: each class has a byte, and one instruction counts them all.
struct Count<'a> {
    pub table: &'a mut Table,
    /// Where the lanes' block of classes begins in the table.
    pub first_line: usize,
}

impl InnerLoop for Count<'_> {
    #[inline(always)]
    fn run<B: Bits, const LOADS: usize, const LAYERS: usize>(self, simd: B, planes: Planes) {
        let Table { lines, carried, rows, .. } = self.table;
        let lines = &mut lines[self.first_line..][..*rows];
        let carry_bits = simd.splat(u32::from_ne_bytes([carried.bits; 4]));
        let mut probes = planes.matches::<LOADS, LAYERS>(lines.len());
        while let Some((row, matches)) = probes.next(simd) {
            // The rows are far apart, and without this the loop would wait for each.
            simd.prefetch(lines.as_ptr().wrapping_add(probes.row_ahead()));
            let (line, mut any) = (&mut lines[row], simd.splat(0));
            for part in 0..B::PARTS {
                let mut sum = simd.read(&line.0, part);
                for layer in &matches {
                    // No byte overflows, so adding words is adding bytes.
                    sum = simd.add(sum, simd.count_in_bytes(layer[part]));
                }
                simd.write(&mut line.0, part, sum);
                any = simd.or(any, sum);
            }
            if simd.overlap(any, carry_bits) {
                carried.take_from(self.first_line + row, line);
            }
        }
    }
}
