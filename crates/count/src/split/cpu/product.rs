//! The weighted sum of the products of the two tables of one of the split's tiles.

use std::ops::Range;

use super::CLASSES;
use super::blocks;
use super::table::Table;
use super::tile::Tile;
use super::transpose::{gather_bytes, line_of_byte};
use crate::simd::{BitRoutine, Bits, Line};

/// Gives the sum of weight · B · W over the tile's cells.
pub(super) struct Product<'a> {
    pub tile: &'a Tile<'a>,
    /// Black's table, with a row for each c1, and white's, with a row for each c0.
    pub tables: &'a [Table; 2],
}

impl BitRoutine for Product<'_> {
    type Output = u128;

    #[inline(always)]
    fn run<B: Bits>(self, simd: B) -> u128 {
        let Self { tile, tables: [black, white] } = self;
        let (level, r0) = (tile.level, tile.r0);
        let [r1s, c0s, c1s] = [0, 1, 2].map(|axis| tile.sets(axis));
        let mut turned = [Line::ZERO; CLASSES];
        let has_carried = !(black.carried.is_empty() && white.carried.is_empty());
        // So the products of bytes, for all r1 and one block of c1, add up within 32 bits.
        assert!(r1s.len() * CLASSES <= 1 << 16);
        let mut value = 0;
        for c0 in blocks(0..c0s.len(), CLASSES) {
            // For each c0, by the number of ties among r1 and c1: those decide the weight.
            let mut sums = [[0; CLASSES]; 3];
            for c1 in blocks(0..c1s.len(), CLASSES) {
                let first_tie = c1s[c1.clone()].partition_point(|&set| level.tie(r0, set) == 0);
                let mut narrow = [[0; CLASSES]; 3];
                for (place, &r1) in r1s.iter().enumerate() {
                    let black = Patch::new(black, place, &c1, &c0);
                    let white = Patch::new(white, place, &c0, &c1);
                    black.prefetch(simd);
                    white.transpose(simd, c1.len(), &mut turned);
                    if place + 1 < r1s.len() {
                        Patch::new(white.table, place + 1, &c0, &c1).prefetch(simd);
                    }
                    let parts = [0..first_tie, first_tie..c1.len()];
                    for (c1s, ties) in parts.into_iter().zip(level.tie(r0, r1)..) {
                        if c1s.is_empty() {
                            continue;
                        }
                        add_products(black, &turned, c1s.clone(), &mut narrow[ties]);
                        if has_carried {
                            add_carried_products(black, white, &turned, c1s, &mut sums[ties]);
                        }
                    }
                }
                let both = sums.as_flattened_mut().iter_mut().zip(narrow.as_flattened());
                both.for_each(|(sum, &narrow)| *sum += u128::from(narrow));
            }
            for (ties, sums) in sums.iter().enumerate() {
                let weights = c0s[c0.clone()].iter().map(|&set| level.weight(r0, set, ties));
                value +=
                    weights.zip(sums).map(|(weight, sum)| u128::from(weight) * sum).sum::<u128>();
            }
        }
        value
    }
}

/// The counts of one r1, for up to 64 probe classes and 64 lane classes.
#[derive(Clone, Copy)]
struct Patch<'a> {
    table: &'a Table,
    /// The row of each probe class.
    rows: &'a [u16],
    first_line: usize,
}

type Bytes = [Line; CLASSES];

impl<'a> Patch<'a> {
    #[inline(always)]
    fn new(table: &'a Table, r1: usize, probes: &Range<usize>, lanes: &Range<usize>) -> Self {
        Self {
            table,
            rows: &table.rows_of(r1)[probes.clone()],
            first_line: lanes.start / CLASSES * table.rows,
        }
    }

    #[inline(always)]
    fn line(self, probe_class: usize) -> &'a Line {
        &self.table.lines[self.first_line + usize::from(self.rows[probe_class])]
    }

    fn carried(self, probe_class: usize) -> Option<&'a [u64; CLASSES]> {
        self.table.carried.of(self.first_line + usize::from(self.rows[probe_class]))
    }

    #[inline(always)]
    fn prefetch<B: Bits>(self, simd: B) {
        for &row in self.rows {
            simd.prefetch(
                self.table.lines.as_ptr().wrapping_add(self.first_line + usize::from(row)),
            );
        }
    }

    /// Gives each of the first lane classes a line, with a byte for each probe class.
    #[inline(always)]
    fn transpose<B: Bits>(self, simd: B, lane_classes: usize, to: &mut Bytes) {
        // A block that is short of classes has anything in their bytes.
        let lines: [_; CLASSES] =
            std::array::from_fn(|class| self.line(class.min(self.rows.len() - 1)));
        let halves = &mut to.as_chunks_mut::<32>().0[..lane_classes.div_ceil(32)];
        for (half, to) in halves.iter_mut().enumerate() {
            gather_bytes(simd, |class| &lines[class].0.as_chunks().0[half], to);
        }
    }
}

#[inline(always)]
fn bytes(line: &Line) -> &[u8; CLASSES] {
    bytemuck::cast_ref(line)
}

/// Adds the product of the two bytes to `sums[c0]`, for each of `c1s`. `turned` is white, transposed.
#[inline(always)]
fn add_products(black: Patch, turned: &Bytes, c1s: Range<usize>, sums: &mut [u32; CLASSES]) {
    // A copy, which can stay in registers.
    let mut own = *sums;
    for c1 in c1s {
        let (b, w) = (bytes(black.line(c1)), bytes(&turned[line_of_byte(c1)]));
        for c0 in 0..CLASSES {
            own[c0] += u32::from(u16::from(b[c0]) * u16::from(w[c0]));
        }
    }
    *sums = own;
}

/// With b and w the bytes and B and W the carried counts, (b + B)(w + W) = bw + Bw + (b + B)W.
/// This adds the last two terms.
fn add_carried_products(
    black: Patch,
    white: Patch,
    turned: &Bytes,
    c1s: Range<usize>,
    sums: &mut [u128; CLASSES],
) {
    let white_rows = (0..white.rows.len()).filter_map(|c0| Some((c0, white.carried(c0)?)));
    let white_rows: Vec<_> = white_rows.collect();
    for c1 in c1s {
        let (small, large) = (bytes(black.line(c1)), black.carried(c1));
        if let Some(large) = large {
            for ((sum, &b), &w) in sums.iter_mut().zip(large).zip(bytes(&turned[line_of_byte(c1)]))
            {
                *sum += u128::from(b) * u128::from(w);
            }
        }
        let large = large.unwrap_or(&[0; CLASSES]);
        for &(c0, w) in &white_rows {
            sums[c0] += u128::from(u64::from(small[c0]) + large[c0]) * u128::from(w[c1]);
        }
    }
}
