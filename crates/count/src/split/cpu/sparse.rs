//! The inner loop for few matches: every bit is a placement, and each match is looked up.
//!
//! Matches come at random, so a branch on them would be mispredicted. They are sifted in three
//! steps without one: probes with any match, then words that are not zero, then single bits.

use super::CLASSES;
use super::arrays::Arrays;
use super::layers::LAYER;
use super::records::{InnerLoop, MOST_LAYERS, Planes};
use super::table::Table;
use crate::simd::{BitRoutine, Bits, Line, MAX_LANES};

/// How many probes, and how many words, are gathered before the next step.
const PROBES: usize = 16;
const WORDS: usize = 512;

/// A *place* says where a word or a bit came from: its row times this, plus its first lane.
const LANES: usize = (MOST_LAYERS * LAYER).next_power_of_two();

/// The matches that are on their way to the table.
pub(super) struct Sieve {
    /// The lines of each probe, and its row.
    lines: [Line; PROBES * MOST_LAYERS],
    rows: [u32; PROBES],
    /// Words and their places, for this round and the next.
    words: [Arrays<2>; 2],
    /// For single bits, the lane and the first cell of the row.
    bits: Arrays<2>,
}

impl Default for Sieve {
    fn default() -> Self {
        let (words, bits) = Default::default();
        Self { lines: [Line::ZERO; _], rows: [0; _], words, bits }
    }
}

pub(super) struct Collect<'a> {
    pub table: &'a mut Table,
    /// Each lane's cell in the table's first row.
    pub cells: &'a [u32],
    pub sieve: &'a mut Sieve,
}

impl InnerLoop for Collect<'_> {
    #[inline(always)]
    fn run<B: Bits, const LOADS: usize, const LAYERS: usize>(self, simd: B, planes: Planes) {
        let Self { table, cells, sieve } = self;
        let (mut probes, mut kept) = (planes.matches::<LOADS, LAYERS>(table.rows), 0);
        while let Some((row, matches)) = probes.next(simd) {
            let mut any = simd.splat(0);
            for (layer, matches) in matches.iter().enumerate() {
                for (part, &matches) in matches[..B::PARTS].iter().enumerate() {
                    simd.write(&mut sieve.lines[kept * LAYERS + layer].0, part, matches);
                    any = simd.or(any, matches);
                }
            }
            sieve.rows[kept] = row as u32;
            kept += usize::from(simd.overlap(any, any));
            if kept >= PROBES {
                simd.run(ToWords::<LAYERS> { sieve, probes: kept });
                kept = 0;
                if sieve.words[0].len() >= WORDS {
                    simd.run(ToTable(Collect { table, cells, sieve }));
                }
            }
        }
        simd.run(ToWords::<LAYERS> { sieve, probes: kept });
        simd.run(ToTable(Collect { table, cells, sieve }));
    }
}

struct ToWords<'a, const LAYERS: usize> {
    sieve: &'a mut Sieve,
    probes: usize,
}

impl<const LAYERS: usize> BitRoutine for ToWords<'_, LAYERS> {
    type Output = ();

    #[inline(always)]
    fn run<B: Bits>(self, simd: B) {
        let Sieve { lines, rows, words: [words, _], .. } = self.sieve;
        let first_lanes: [[u32; MAX_LANES]; LAYERS] =
            std::array::from_fn(|layer| std::array::from_fn(|word| (layer * LAYER + word) as u32));
        let mut words = words.writer(PROBES * LAYERS * MAX_LANES);
        for (lines, &row) in lines.as_chunks::<LAYERS>().0.iter().zip(&rows[..self.probes]) {
            let row = simd.shift_up(simd.splat(row), LANES.ilog2());
            for (line, first_lanes) in lines.iter().zip(&first_lanes) {
                for part in 0..B::PARTS {
                    let bits = simd.read(&line.0, part);
                    words.write_if(simd, [bits, simd.or(row, simd.read(first_lanes, part))], bits);
                }
            }
        }
    }
}

struct ToTable<'a>(Collect<'a>);

impl BitRoutine for ToTable<'_> {
    type Output = ();

    #[inline(always)]
    fn run<B: Bits>(self, simd: B) {
        let Collect { table, cells, sieve: Sieve { words: [words, rest], bits, .. } } = self.0;
        // Each round takes the lowest bit of every word.
        while !words.is_empty() {
            let (from, len) = (words.reader(), words.len());
            let (mut to_bits, mut to_rest) = (bits.writer(len), rest.writer(len));
            for at in (0..len).step_by(B::LANES) {
                let [word, place] = from.read(simd, at);
                let lowest = simd.lowest_bit(word);
                let lane = simd
                    .or(simd.and(place, simd.splat(LANES as u32 - 1)), simd.bit_index(lowest, 4));
                let row = simd.shift_up(simd.shift_down(place, LANES.ilog2()), CLASSES.ilog2());
                to_bits.write(simd, [lane, row], B::LANES);
                let word = simd.xor(word, lowest);
                to_rest.write_if(simd, [word, place], word);
            }
            drop((to_bits, to_rest));
            std::mem::swap(words, rest);
            rest.truncate(0);
        }

        simd.run(Count { bits, cells, table });
        bits.truncate(0);
    }
}

struct Count<'a> {
    bits: &'a mut Arrays<2>,
    cells: &'a [u32],
    table: &'a mut Table,
}

impl BitRoutine for Count<'_> {
    type Output = ();

    #[inline(always)]
    fn run<B: Bits>(self, simd: B) {
        let Table { lines, carried, .. } = self.table;
        let (counts, carry_bits): (&mut [u8], _) = (bytemuck::cast_slice_mut(lines), carried.bits);
        let [lanes, cells] = self.bits.resize(self.bits.len());
        // In two loops, so that the table's cache misses overlap.
        for (cell, &mut lane) in cells.iter_mut().zip(lanes) {
            *cell += self.cells[lane as usize];
            simd.prefetch(counts.as_ptr().wrapping_add(*cell as usize));
        }
        for &mut cell in cells {
            let cell = cell as usize;
            counts[cell] += 1;
            if counts[cell] & carry_bits != 0 {
                carried.take_from(
                    cell / CLASSES,
                    &mut bytemuck::cast_slice_mut(counts)[cell / CLASSES],
                );
            }
        }
    }
}
