//! A list whose every field has an array of its own, so that vectors can sift it without a branch.

use std::marker::PhantomData;
use std::ops::Range;

use crate::simd::{Bits, Line, MAX_LANES, Words};
use crate::split::Diagonals;

/// Placements on a lattice. The first two fields are the diagonals that each leaves *free*, in one
/// direction and in the other. The third is a tag that says where its matches are counted.
pub(super) type Placements = Arrays<3>;

pub(super) const TAG: usize = 2;

/// Every array goes on for at least a whole vector of zeros after `len`. So a vector can be read
/// from any item, and what it reads past the end leaves no diagonal free.
pub(super) struct Arrays<const FIELDS: usize> {
    fields: [Vec<Line>; FIELDS],
    len: usize,
}

impl<const FIELDS: usize> Default for Arrays<FIELDS> {
    fn default() -> Self {
        Self::with_room(0)
    }
}

impl<const FIELDS: usize> Arrays<FIELDS> {
    pub const BYTES_EACH: usize = FIELDS * size_of::<u32>();

    pub fn with_room(items: usize) -> Self {
        Self { fields: std::array::from_fn(|_| vec![Line::ZERO; lines_for(items)]), len: 0 }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn field(&self, field: usize) -> &[u32] {
        &bytemuck::cast_slice(&self.fields[field])[..self.len]
    }

    /// The field with the zeros that follow it, of which `pad_to` makes more.
    pub fn lines(&self, field: usize) -> &[Line] {
        &self.fields[field]
    }

    #[inline(always)]
    pub fn pad_to(&mut self, items: usize) {
        self.make_room(items);
        let padding = self.len..items;
        (0..FIELDS).for_each(|field| self.words(field)[padding.clone()].fill(0));
    }

    #[inline(always)]
    pub fn truncate(&mut self, len: usize) {
        self.end_at(len.min(self.len));
    }

    /// Appends the first fields of some items of another list.
    #[inline(always)]
    pub fn extend<W: Words, const MORE: usize>(
        &mut self,
        simd: W,
        other: &Arrays<MORE>,
        items: Range<usize>,
    ) {
        let (from, mut to) = (other.reader(), self.writer(items.len()));
        for at in items.step_by(W::LANES) {
            to.write(simd, from.read(simd, at), W::LANES);
        }
    }

    #[inline(always)]
    pub fn reader(&self) -> Reader<'_, FIELDS> {
        let fields = self.fields.each_ref().map(|field| field.as_ptr().cast());
        Reader { fields, len: self.len, list: PhantomData }
    }

    /// For appending up to `most` items.
    #[inline(always)]
    pub fn writer(&mut self, most: usize) -> Writer<'_, FIELDS> {
        self.make_room(self.len + most);
        let fields = self.fields.each_mut().map(|field| field.as_mut_ptr().cast());
        Writer { fields, len: self.len, limit: self.len + most, list: self }
    }

    /// Gives the list this many items, which hold anything, and hands out their fields.
    pub fn resize(&mut self, len: usize) -> [&mut [u32]; FIELDS] {
        self.make_room(len);
        self.end_at(len);
        self.fields.each_mut().map(|field| &mut bytemuck::cast_slice_mut(field)[..len])
    }

    #[inline(always)]
    fn words(&mut self, field: usize) -> &mut [u32] {
        bytemuck::cast_slice_mut(&mut self.fields[field])
    }

    #[inline(always)]
    pub fn make_room(&mut self, items: usize) {
        if self.fields[0].len() < lines_for(items) {
            self.grow(items);
        }
    }

    #[cold]
    fn grow(&mut self, items: usize) {
        for field in &mut self.fields {
            // Doubling could take twice the memory that was budgeted.
            if field.capacity() < lines_for(items) {
                field.reserve_exact(lines_for(items + items / 4) - field.len());
            }
            field.resize(lines_for(items), Line::ZERO);
        }
    }

    #[inline(always)]
    fn end_at(&mut self, len: usize) {
        for field in 0..FIELDS {
            self.words(field)[len..][..MAX_LANES].fill(0);
        }
        self.len = len;
    }
}

fn lines_for(items: usize) -> usize {
    items / MAX_LANES + 2
}

/// For lists whose first two fields are those of [`Placements`].
impl<const FIELDS: usize> Arrays<FIELDS> {
    /// Those that each placement uses.
    #[inline(always)]
    pub fn diagonals(&self) -> impl Iterator<Item = Diagonals> {
        let free = self.field(0).iter().zip(self.field(1));
        free.map(|(&one, &other)| !(u64::from(other) << 32 | u64::from(one)))
    }

    /// Replaces these placements by those of `all` that leave a diagonal free. For each vector of
    /// `all`, `note` hears how many were kept before it, and which of it are.
    #[inline(always)]
    pub fn sift<B: Bits>(
        &mut self,
        simd: B,
        all: &Self,
        diagonal: u32,
        mut note: impl FnMut([u32; 2]),
    ) {
        self.len = 0;
        let (from, mut to) = (all.reader(), self.writer(all.len));
        let (bit, tested) = (simd.splat(1 << (diagonal % 32)), from.only(diagonal as usize / 32));
        let mut at = 0;
        while at < from.len {
            let keep = simd.and(tested.read(simd, at)[0], bit);
            note([to.len as u32, simd.nonzero_lanes(keep)]);
            to.write_if(simd, from.read(simd, at), keep);
            at += B::LANES;
        }
    }

    /// Replaces these placements by those of `all` that use a diagonal, and leaves it the others.
    #[inline(always)]
    pub fn take_from<W: Words>(&mut self, simd: W, all: &mut Self, diagonal: u32) {
        self.len = 0;
        let len = all.len;
        let (mut taken, mut left) = (self.writer(len + MAX_LANES), all.writer(0));
        // The writer never overtakes the reader, so it only writes over what has been read.
        let fields = left.fields.map(<*mut u32>::cast_const);
        let from = Reader { fields, len, list: PhantomData };
        left.len = 0;
        let (bit, tested) = (simd.splat(1 << (diagonal % 32)), from.only(diagonal as usize / 32));
        for at in (0..len).step_by(W::LANES) {
            let ([free], placements) = (tested.read(simd, at), from.read(simd, at));
            left.write_if(simd, placements, simd.and(free, bit));
            taken.write_if(simd, placements, simd.without(bit, free));
        }
        // The zeros after the end seem to use the diagonal.
        taken.len = len - left.len;
    }
}

/// Holds the arrays' addresses, so that a loop need not fetch them again after each write.
pub(super) struct Reader<'a, const FIELDS: usize> {
    fields: [*const u32; FIELDS],
    len: usize,
    list: PhantomData<&'a [u32]>,
}

impl<'a, const FIELDS: usize> Reader<'a, FIELDS> {
    #[inline(always)]
    fn only(&self, field: usize) -> Reader<'a, 1> {
        Reader { fields: [self.fields[field]], len: self.len, list: PhantomData }
    }

    /// A vector of each field, from the item `at` on.
    #[inline(always)]
    pub fn read<W: Words>(&self, simd: W, at: usize) -> [W::Vector; FIELDS] {
        assert!(at < self.len);
        let mut vectors = [simd.splat(0); FIELDS];
        for (vector, field) in vectors.iter_mut().zip(self.fields) {
            // SAFETY: each array goes on for a whole vector after `len`.
            *vector = unsafe { simd.load(field.add(at)) };
        }
        vectors
    }
}

/// Appends to a list, which has its new length once this is dropped.
pub(super) struct Writer<'a, const FIELDS: usize> {
    fields: [*mut u32; FIELDS],
    len: usize,
    limit: usize,
    list: &'a mut Arrays<FIELDS>,
}

impl<const FIELDS: usize> Writer<'_, FIELDS> {
    /// Appends the first fields of the items whose word in `keep` is not zero.
    #[inline(always)]
    pub fn write_if<W: Words, const MORE: usize>(
        &mut self,
        simd: W,
        items: [W::Vector; MORE],
        keep: W::Vector,
    ) {
        let ((keep, kept), mut items) = (simd.nonzero(keep), items);
        for vector in &mut items[..FIELDS] {
            *vector = simd.compress(*vector, keep);
        }
        self.write(simd, items, kept);
    }

    /// Appends the first fields of the first `count` items. Any beyond the limit are dropped.
    #[inline(always)]
    pub fn write<W: Words, const MORE: usize>(
        &mut self,
        simd: W,
        items: [W::Vector; MORE],
        count: usize,
    ) {
        assert!(self.len <= self.limit);
        for (field, vector) in self.fields.into_iter().zip(items) {
            // SAFETY: each array goes on for a whole vector after `limit`.
            unsafe { simd.store(field.add(self.len), vector) };
        }
        self.len += count;
    }
}

impl<const FIELDS: usize> Drop for Writer<'_, FIELDS> {
    #[inline(always)]
    fn drop(&mut self) {
        self.list.end_at(self.len.min(self.limit));
    }
}
