//! Gives each lane placement a bit of a line. The up to 512 that share a line are a *layer*.

use super::CLASSES;
use super::arrays::{Arrays, Placements, TAG};
use super::transpose::{Matrix, gather_bytes, swap_bits, swap_bytes};
use crate::simd::{Bits, Line};
use crate::split::Diagonals;

/// The placements in a layer.
pub(super) const LAYER: usize = 512;

/// Which placement gets which bit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Packing {
    /// For many matches. Each class has its own byte, so one instruction counts the matches of 64
    /// classes. But the fullest class decides the number of layers, and most bits stay empty.
    Dense,
    /// For few matches. Every bit is used, and each match is looked up on its own. Lane 16 b + w of a
    /// layer has bit b of word w.
    Sparse,
}

/// For each diagonal, the placements of a layer that leave it free. The spare line keeps two
/// layers from sharing their sets of the cache.
pub(super) type Free = [Line; 64 + 1];

/// Lane placements, in the form that one packing needs.
pub(super) trait Lanes: Default {
    /// Replaces these lanes by those of `all` that leave a diagonal free.
    fn narrow<B: Bits>(&mut self, simd: B, all: &mut Self, diagonal: u32);

    /// Gets ready for `transpose`, and gives the number of layers.
    fn pack(&mut self) -> usize;

    /// The diagonals of a layer's first lane, if the lanes keep the order in which they came.
    fn first_of(&self, _layer: usize) -> Option<Diagonals> {
        None
    }

    /// The diagonals of one direction take `bytes` bytes.
    fn transpose<B: Bits>(&self, simd: B, layer: usize, bytes: usize, to: &mut Free);
}

/// The sparse packing's lanes, whose tags are their cells in the table's first row.
impl Lanes for Placements {
    #[inline(always)]
    fn narrow<B: Bits>(&mut self, simd: B, all: &mut Self, diagonal: u32) {
        self.sift(simd, all, diagonal, |_| ());
    }

    #[inline(always)]
    fn pack(&mut self) -> usize {
        self.pad_to(self.len().next_multiple_of(LAYER));
        self.len().div_ceil(LAYER)
    }

    #[inline(always)]
    fn first_of(&self, layer: usize) -> Option<Diagonals> {
        Some(
            !(u64::from(self.field(1)[layer * LAYER]) << 32
                | u64::from(self.field(0)[layer * LAYER])),
        )
    }

    #[inline(always)]
    fn transpose<B: Bits>(&self, simd: B, layer: usize, bytes: usize, to: &mut Free) {
        for (direction, to) in to.as_chunks_mut().0.iter_mut().enumerate() {
            swap_bytes(simd, &self.lines(direction).as_chunks().0[layer], to);
            swap_bits(simd, to, bytes, &Line([u32::MAX; _]));
        }
    }
}

/// The dense packing's lanes, for one line of the table: class after class.
pub(super) struct ByClass {
    free: Arrays<2>,
    /// Where each class begins, and where the last one ends.
    starts: [u32; CLASSES + 1],
    /// Scratch space for narrowing these lanes.
    kept: Vec<[u32; 2]>,
}

impl Default for ByClass {
    fn default() -> Self {
        Self { free: Arrays::default(), starts: [0; _], kept: Vec::new() }
    }
}

impl ByClass {
    /// Replaces these lanes by some whose tags are cells of one line.
    pub fn sort(&mut self, lanes: &Placements) {
        let classes = lanes.field(TAG).iter().map(|&cell| cell as usize % CLASSES);
        self.starts.fill(0);
        classes.clone().for_each(|class| self.starts[class + 1] += 1);
        (0..CLASSES).for_each(|class| self.starts[class + 1] += self.starts[class]);
        let ([ones, others], mut ends) = (self.free.resize(lanes.len()), self.starts);
        for ((class, &one), &other) in classes.zip(lanes.field(0)).zip(lanes.field(1)) {
            (ones[ends[class] as usize], others[ends[class] as usize]) = (one, other);
            ends[class] += 1;
        }
    }

    #[inline(always)]
    fn count(&self, class: usize) -> u32 {
        self.starts[class + 1] - self.starts[class]
    }
}

impl Lanes for ByClass {
    #[inline(always)]
    fn narrow<B: Bits>(&mut self, simd: B, all: &mut Self, diagonal: u32) {
        let vectors = all.free.len().div_ceil(B::LANES);
        all.kept.resize(all.kept.len().max(vectors + 1), [0; 2]);
        let (kept, mut vector) = (&mut all.kept[..=vectors], 0);
        self.free.sift(simd, &all.free, diagonal, |note| {
            kept[vector] = note;
            vector += 1;
        });
        kept[vectors] = [self.free.len() as u32, 0];
        for (start, &old) in self.starts.iter_mut().zip(&all.starts) {
            let [before, lanes] = kept[old as usize / B::LANES];
            *start = before + (lanes & ((1 << (old as usize % B::LANES)) - 1)).count_ones();
        }
    }

    #[inline(always)]
    fn pack(&mut self) -> usize {
        let fullest = (0..CLASSES).map(|class| self.count(class)).fold(0, u32::max) as usize;
        self.free.make_room(self.free.len() + fullest);
        fullest.div_ceil(8)
    }

    /// Takes eight lanes at each class's place, and masks those that belong to later classes.
    #[inline(always)]
    fn transpose<B: Bits>(&self, simd: B, layer: usize, bytes: usize, to: &mut Free) {
        let mut own = Line::ZERO;
        for (class, bits) in bytemuck::bytes_of_mut(&mut own).iter_mut().enumerate() {
            *bits = !(u32::MAX << self.count(class).saturating_sub(8 * layer as u32).min(8)) as u8;
        }
        let matrices: &mut [Matrix] = to.as_chunks_mut().0;
        for (direction, to) in matrices.iter_mut().enumerate() {
            let free: &[u32] = &bytemuck::cast_slice(self.free.lines(direction))[8 * layer..];
            assert!(self.starts[CLASSES] as usize + 8 <= free.len());
            // SAFETY: no class starts after the last one ends, and there are eight words past that.
            let row =
                |class: usize| unsafe { &*free.as_ptr().add(self.starts[class] as usize).cast() };
            gather_bytes(simd, row, to);
            swap_bits(simd, to, bytes, &own);
        }
    }
}
