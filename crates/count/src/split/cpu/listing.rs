//! Lists the placements on a lattice that use given rows and columns, a vector of them at a time.

use super::arrays::{Arrays, Placements};
use crate::simd::{BitRoutine, Bits, Supported};
use crate::split::colour::Lattice;
use crate::split::units::Set;

/// The sets of a listing are taken this many at a time. Their placements come out mixed, but
/// before any of the next.
pub(super) const SETS_AT_ONCE: usize = 32;
/// The beginnings that get their next queen together.
const STEP: usize = 256;

/// Placements on the first rows of their set. The fourth field has the rows that are left in its
/// high half, and the columns in its low half.
type Beginnings = Arrays<4>;

/// On a large board a set has millions of placements, so a listing can be left and taken up again.
#[derive(Default)]
pub(super) struct Listing {
    /// By their number of queens.
    beginnings: Vec<Beginnings>,
    /// For each number of queens, how many beginnings have been extended, and how many that gave.
    counts: Vec<[usize; 2]>,
    sets: usize,
    /// The share that `advance` has given so far.
    reported: f64,
    /// The two diagonals of the lattice's first square.
    corner: [u32; 2],
}

impl Listing {
    /// Begins anew. Each of `sets` is black's rows and columns, and the tag for their placements.
    pub fn start(
        &mut self,
        lattice: &Lattice,
        sets: impl ExactSizeIterator<Item = (Set, Set, u32)>,
    ) {
        let queens = lattice.queens as usize;
        self.beginnings.resize_with(self.beginnings.len().max(queens + 1), Beginnings::default);
        self.beginnings.iter_mut().for_each(|beginnings| beginnings.truncate(0));
        let [ones, others, tags, lefts] = self.beginnings[0].resize(sets.len());
        ones.fill(u32::MAX);
        others.fill(u32::MAX);
        // They are taken from the end.
        for ((tag, left), set) in tags.iter_mut().zip(lefts).rev().zip(sets) {
            (*left, *tag) = (lattice.own_rows(set.0) << 16 | lattice.own_columns(set.1), set.2);
        }
        (self.counts, self.sets) = (vec![[0; 2]; queens], self.beginnings[0].len());
        self.reported = 0.0;
        let corner = lattice.diagonals[0][0];
        self.corner = [corner, corner >> 32].map(u64::trailing_zeros);
    }

    pub fn is_finished(&self) -> bool {
        self.beginnings.iter().all(Beginnings::is_empty)
    }

    /// How many placements there will be in all, judging by the listing so far.
    pub fn expected(&self) -> f64 {
        let growth = self.counts.iter().map(|&[from, to]| to as f64 / from.max(1) as f64);
        self.sets as f64 * growth.product::<f64>()
    }

    /// About what share of the listing has been made since the last call. The shares add up to 1.
    pub fn advance(&mut self) -> f64 {
        let done = match self.counts.last() {
            Some(&[_, listed]) if !self.is_finished() => listed as f64 / self.expected().max(1.0),
            _ => 1.0,
        };
        let share = (done.min(1.0) - self.reported).max(0.0);
        self.reported += share;
        share
    }

    /// Appends placements until there are no more, or `to` has at least `enough`.
    pub fn more(&mut self, kernel: Supported, to: &mut Placements, enough: usize) {
        kernel.run_bits(More { listing: self, to, enough });
    }

    /// The deepest beginnings that fill a step, which bounds the memory, or else the shallowest.
    #[inline(always)]
    fn next_depth(&self) -> Option<usize> {
        let len = |depth: usize| self.beginnings[depth].len();
        let begun = 1..self.counts.len();
        (begun.clone().rfind(|&depth| len(depth) >= STEP))
            .or_else(|| begun.chain([0]).find(|&depth| len(depth) > 0))
    }
}

struct More<'a> {
    listing: &'a mut Listing,
    to: &'a mut Placements,
    enough: usize,
}

impl BitRoutine for More<'_> {
    type Output = ();

    #[inline(always)]
    fn run<B: Bits>(self, simd: B) {
        let Self { listing, to, enough } = self;
        while let Some(depth) = listing.next_depth().filter(|_| to.len() < enough) {
            let (shorter, longer) = listing.beginnings.split_at_mut(depth + 1);
            let from = &mut shorter[depth];
            let count = from.len().min(if depth == 0 { SETS_AT_ONCE } else { STEP });
            let made = match listing.counts.len() - depth {
                0 => {
                    to.extend(simd, from, 0..from.len());
                    return from.truncate(0);
                }
                1 => extend(simd, listing.corner, from, count, 1, to),
                left => extend(simd, listing.corner, from, count, left, &mut longer[0]),
            };
            let [extended, given] = &mut listing.counts[depth];
            (*extended, *given) = (*extended + count, *given + made);
        }
    }
}

/// Takes the last `count` beginnings, which have `queens_left` to place, and gives each its next
/// queen in every safe way. Returns how many ways there were.
#[inline(always)]
fn extend<B: Bits, const FIELDS: usize>(
    simd: B,
    corner: [u32; 2],
    from: &mut Beginnings,
    count: usize,
    queens_left: usize,
    to: &mut Arrays<FIELDS>,
) -> usize {
    let (first, before) = (from.len() - count, to.len());
    let (reader, mut writer) = (from.reader(), to.writer(count * queens_left));
    let (ones, columns) = (simd.splat(u32::MAX), simd.splat(0xffff));
    for at in (first..from.len()).step_by(B::LANES) {
        let [one, other, tag, left] = reader.read(simd, at);
        let row = simd.lowest_bit(simd.without(left, columns));
        let (left, row) = (simd.xor(left, row), simd.bit_index(simd.shift_down(row, 16), 0));
        // The diagonals of the row's first square: one falls by 1 with each row, and the other rises.
        let falling = simd.add(simd.splat(corner[0] + 1), simd.xor(row, ones));
        let rising = simd.add(simd.splat(corner[1]), row);
        let free =
            simd.and(simd.shift_each_down(one, falling), simd.shift_each_down(other, rising));
        let mut safe = simd.and(simd.and(left, columns), free);
        for _ in 0..queens_left {
            let queen = simd.lowest_bit(safe);
            safe = simd.xor(safe, queen);
            let one = simd.xor(one, simd.shift_each_up(queen, falling));
            let other = simd.xor(other, simd.shift_each_up(queen, rising));
            writer.write_if(simd, [one, other, tag, simd.xor(left, queen)], queen);
        }
    }
    drop(writer);
    from.truncate(first);
    to.len() - before
}
