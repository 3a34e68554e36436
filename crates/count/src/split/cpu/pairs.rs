//! Writes a probe as a *record*: its row of the table, and then the planes that it needs.
//!
//! The lanes of a group leave the group's diagonals free, so a probe need only name its others. It
//! names them two at a time, in order. A group has few such *pairs*, and the join makes a plane for each.

use std::ops::Range;

use super::arrays::{Arrays, Placements, TAG};
use crate::simd::{BitRoutine, Bits, MAX_LANES};
use crate::split::filter::Group;

/// A record names a plane by its number times this, which x86 can scale to its address for free.
/// Fewer than 2,048 pairs can be made of a colour's 63 diagonals, so it fits 16 bits.
pub(super) const PLANE_STEP: usize = 32;

const UNNAMED: u16 = u16::MAX;

/// Two diagonals, or one of them twice.
pub(super) type Pair = [u8; 2];

/// The planes that a probe names, in a group of this depth.
pub(super) fn loads(queens: u32, depth: usize) -> usize {
    (2 * queens as usize - depth).div_ceil(2).max(1)
}

/// The planes of the group in hand.
pub(super) struct Names<'a> {
    /// By *key*: a pair's first diagonal times 64, plus its second.
    planes: [u16; 64 * 64],
    pairs: &'a mut Vec<Pair>,
    first_pair: usize,
}

impl<'a> Names<'a> {
    pub fn new(pairs: &'a mut Vec<Pair>) -> Self {
        Self { planes: [UNNAMED; _], first_pair: pairs.len(), pairs }
    }

    #[inline(always)]
    fn of(&mut self, key: u32) -> u16 {
        let key = key as usize % self.planes.len();
        if self.planes[key] == UNNAMED { self.add(key) } else { self.planes[key] }
    }

    #[cold]
    fn add(&mut self, key: usize) -> u16 {
        self.planes[key] = ((self.pairs.len() - self.first_pair) * PLANE_STEP) as u16;
        self.pairs.push([key / 64, key % 64].map(|diagonal| diagonal as u8));
        self.planes[key]
    }

    /// Gives the places of the group's pairs in the list.
    pub fn end_group(&mut self) -> Range<usize> {
        let own = std::mem::replace(&mut self.first_pair, self.pairs.len())..self.pairs.len();
        for &[first, second] in &self.pairs[own.clone()] {
            self.planes[usize::from(first) * 64 + usize::from(second)] = UNNAMED;
        }
        own
    }
}

/// Turns some probes of a group into records, and empties their list.
pub(super) struct Write<'a, 'b> {
    pub group: Group,
    pub queens: u32,
    pub probes: &'a mut Placements,
    pub keys: &'a mut Arrays<1>,
    pub names: &'a mut Names<'b>,
    pub records: &'a mut [u16],
}

impl BitRoutine for Write<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<B: Bits>(self, simd: B) {
        let Self { group, queens, probes, keys, names, records } = self;
        let (loads, len) = (loads(queens, group.depth), probes.len());
        let known = [group.diagonals as u32, (group.diagonals >> 32) as u32];
        let in_first = (queens - known[0].count_ones()) as usize;
        let in_both = 2 * queens as usize - group.depth;

        // A row of keys for each load.
        let stride = len.next_multiple_of(MAX_LANES);
        let [keys] = keys.resize(loads * stride);
        // Only a plane tells a lane from an empty slot, so a probe with nothing left to name names a
        // diagonal that all lanes leave free: the group's, or one that so small a board lacks.
        keys.fill(if queens == 0 { 15 } else { group.diagonal } * 65);
        let (keys, from) = (keys.as_chunks_mut::<MAX_LANES>().0, probes.reader());
        for at in (0..len).step_by(B::LANES) {
            let [one, other, _] = from.read(simd, at);
            let mut rest = simd.without(simd.splat(!known[0]), one);
            let (mut key, mut direction) = (simd.splat(0), simd.splat(0));
            for named in 0..in_both {
                if named == in_first {
                    (rest, direction) =
                        (simd.without(simd.splat(!known[1]), other), simd.splat(32));
                }
                let lowest = simd.lowest_bit(rest);
                let diagonal = simd.or(simd.bit_index(lowest, 0), direction);
                rest = simd.xor(rest, lowest);
                let first = if named % 2 == 0 { diagonal } else { key };
                let pair = simd.or(simd.shift_up(first, 6), diagonal);
                simd.write(
                    &mut keys[(named / 2 * stride + at) / MAX_LANES],
                    at / B::LANES % B::PARTS,
                    pair,
                );
                key = diagonal;
            }
        }

        for (record, &row) in records.chunks_exact_mut(1 + loads).zip(probes.field(TAG)) {
            record[0] = row as u16;
        }
        for (load, keys) in keys.as_flattened().chunks(stride.max(1)).enumerate() {
            for (record, &key) in records.chunks_exact_mut(1 + loads).zip(keys) {
                record[1 + load] = names.of(key);
            }
        }
        probes.truncate(0);
    }
}
