//! Probes in the form that the join reads, and the planes that they name.
//!
//! A probe is a *record*: its row of the table, and then the planes that it needs. The lanes of a group
//! leave the group's diagonals free, so a probe need only name its others. It names them two at a time,
//! in order. A group has few such *pairs*. A layer's *plane* for a pair has the bits of the placements
//! that leave both free, and a probe matches those that are in all its planes.
//!
//! The inner loop reads records and planes unchecked, and all that makes that sound is in this file.

use std::io;
use std::marker::PhantomData;
use std::ops::Range;

use memmap2::{MmapMut, MmapOptions};

use super::arrays::{Arrays, Placements, TAG};
use super::bound::{Bound, ByteSort, Mark};
use super::layers::Free;
use super::piece::Sorted;
use crate::simd::{BitRoutine, Bits, Line, MAX_LANES, Words};
use crate::split::filter::Group;

/// A line of the table is asked for this many probes before it is needed.
const AHEAD: usize = 16;

/// The records that can be read after a group's own. The look ahead begins after the probe in hand.
const PADDING: usize = AHEAD + 1;

/// The probes that are encoded together.
const AT_ONCE: usize = 256;

/// The probes of some neighbouring groups.
pub(super) struct Segment {
    /// Mapped, because a heap may keep what is freed, and the memory cap would then not hold.
    records: MmapMut,
    pairs: Vec<Pair>,
    groups: Vec<Extent>,
    /// Under the load bound, that of each probe.
    marks: Vec<Mark>,
}

struct Extent {
    first_record: usize,
    probes: Range<usize>,
    pairs: Range<usize>,
    loads: usize,
}

impl Segment {
    pub fn groups(&self) -> impl Iterator<Item = Probes<'_>> {
        let records: &[u16] = bytemuck::cast_slice(&self.records);
        self.groups.iter().map(move |Extent { first_record, probes, pairs, loads }| {
            let padded = &records[*first_record..][..(probes.len() + PADDING) * (1 + loads)];
            Probes {
                padded,
                len: probes.len(),
                marks: self.marks.get(probes.clone()).unwrap_or_default(),
                pairs: &self.pairs[pairs.clone()],
                loads: *loads,
            }
        })
    }

    /// The least mark of any probe.
    pub fn lightest(&self) -> Option<Mark> {
        self.groups().filter_map(|probes| probes.marks.first().copied()).min()
    }

    pub fn bytes(&self) -> usize {
        self.records.len()
            + self.marks.len()
            + size_of_val(&self.pairs[..])
            + size_of_val(&self.groups[..])
    }
}

/// The probes of one group, in blocks of rising rows or, under the load bound, by rising marks.
#[derive(Clone, Copy)]
pub(super) struct Probes<'a> {
    /// For each probe its row of the table and then `loads` planes. Then come `PADDING` more records.
    padded: &'a [u16],
    len: usize,
    marks: &'a [Mark],
    pairs: &'a [Pair],
    loads: usize,
}

impl<'a> Probes<'a> {
    /// One for each plane that a record can name.
    fn pairs(&self) -> &'a [Pair] {
        self.pairs
    }

    /// The planes that each probe names.
    pub fn loads(&self) -> usize {
        self.loads
    }

    /// Under the load bound, those whose marks are at most this.
    #[inline(always)]
    pub fn up_to_mark(self, most: Mark) -> Self {
        Self { len: self.marks.partition_point(|&mark| mark <= most).min(self.len), ..self }
    }

    /// Asks for the first records, to have them by the time that the planes are made.
    #[inline(always)]
    pub fn prefetch<B: Bits>(&self, simd: B) {
        for line in 0..8 {
            simd.prefetch(self.padded.as_ptr().wrapping_add(32 * line));
            simd.prefetch(self.pairs.as_ptr().wrapping_add(32 * line));
        }
    }

    /// The probes of a table's first rows. `LOADS` is their number of planes, or 0 for any.
    #[inline(always)]
    pub fn up_to<const LOADS: usize>(&self, rows: usize) -> Records<'a> {
        assert!(LOADS == 0 || LOADS == self.loads);
        let loads = if LOADS == 0 { self.loads } else { LOADS };
        let next = self.padded.as_ptr();
        let end = next.wrapping_add(self.len * (1 + loads));
        Records { next, end, loads, rows, probes: PhantomData }
    }
}

/// Gives each probe's row and planes.
pub(super) struct Records<'a> {
    next: *const u16,
    end: *const u16,
    loads: usize,
    rows: usize,
    probes: PhantomData<Probes<'a>>,
}

impl Records<'_> {
    #[inline(always)]
    pub fn row_ahead(&self) -> usize {
        // SAFETY: `next` is at most `end`, after which the slice has over `AHEAD` more records.
        unsafe { self.next.add(AHEAD * (1 + self.loads)).read().into() }
    }
}

impl<'a> Iterator for Records<'a> {
    type Item = (usize, &'a [u16]);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        if self.next == self.end {
            return None;
        }
        // SAFETY: there are whole records from `next` to `end`.
        unsafe {
            let row = Some(usize::from(*self.next)).filter(|&row| row < self.rows)?;
            let planes = std::slice::from_raw_parts(self.next.add(1), self.loads);
            self.next = self.next.add(1 + self.loads);
            Some((row, planes))
        }
    }
}

/// Makes a segment of some groups, from the sorted lots of a list.
pub(super) struct Encode<'a> {
    pub lots: &'a [&'a Sorted],
    pub groups: &'a [Group],
    pub some: Range<usize>,
    pub queens: u32,
    pub bound: Option<&'a Bound>,
}

impl BitRoutine for Encode<'_> {
    type Output = io::Result<Segment>;

    #[inline(always)]
    fn run<B: Bits>(self, simd: B) -> Self::Output {
        let Self { lots, groups, some, queens, bound } = self;
        let words = |index: usize| {
            let probes: usize = lots.iter().map(|lot| lot.groups[index].len()).sum();
            probes * (1 + loads(queens, groups[index].depth))
        };
        let words = some.clone().map(words).sum::<usize>() + PADDING * (1 + loads(queens, 0));
        let records = MmapOptions::new().len(words * size_of::<u16>()).populate().map_anon()?;
        let mut segment =
            Segment { records, pairs: Vec::new(), groups: Vec::new(), marks: Vec::new() };
        let records: &mut [u16] = bytemuck::cast_slice_mut(&mut segment.records);

        let mut names = Names::new(&mut segment.pairs);
        let (mut probes, mut keys, mut end) = (Placements::default(), Arrays::default(), 0);
        let (mut sorter, mut before) = (ByteSort::default(), 0);
        for index in some {
            let (first_record, loads) = (end, loads(queens, groups[index].depth));
            for (place, lot) in lots.iter().enumerate() {
                let Range { start, end: stop } = lot.groups[index];
                probes.extend(simd, &lot.probes, start as usize..stop as usize);
                let is_last = place + 1 == lots.len();
                if let Some(bound) = bound.filter(|_| is_last) {
                    let counts = sorter.sort(&mut probes, |used| bound.of_probe(used));
                    let marks = (0..=Mark::MAX).zip(counts);
                    segment.marks.extend(
                        marks.flat_map(|(mark, count)| std::iter::repeat_n(mark, count as usize)),
                    );
                }
                if probes.len() >= AT_ONCE && bound.is_none() || is_last {
                    let records = &mut records[end..][..probes.len() * (1 + loads)];
                    let (group, probes, keys, names) =
                        (groups[index], &mut probes, &mut keys, &mut names);
                    end += records.len();
                    simd.run(Write { group, queens, probes, keys, names, records });
                }
            }
            let probes = before..before + (end - first_record) / (1 + loads);
            before = probes.end;
            segment.groups.push(Extent { first_record, probes, pairs: names.end_group(), loads });
        }
        Ok(segment)
    }
}

/// A record names a plane by its number times this, which x86 can scale to its address for free.
/// Fewer than 2,048 pairs can be made of a colour's 63 diagonals, so it fits 16 bits.
const PLANE_STEP: usize = 32;

const UNNAMED: u16 = u16::MAX;

/// Two diagonals, or one of them twice.
type Pair = [u8; 2];

/// The planes that a probe names, in a group of this depth.
fn loads(queens: u32, depth: usize) -> usize {
    (2 * queens as usize - depth).div_ceil(2).max(1)
}

/// The planes of the group in hand.
struct Names<'a> {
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
struct Write<'a, 'b> {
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

/// A probe is read once for up to this many layers.
pub(super) const MOST_LAYERS: usize = 3;

/// A group's probes, and a few layers' planes for them.
#[derive(Clone, Copy)]
pub(super) struct Planes<'a> {
    probes: Probes<'a>,
    /// For each of the probes' pairs, its plane in each layer.
    lines: &'a [Line],
    layers: usize,
}

/// What is done with the matches. It is compiled for each number of layers, and for the common
/// numbers of loads, so that it unrolls.
pub(super) trait InnerLoop {
    fn run<B: Bits, const LOADS: usize, const LAYERS: usize>(self, simd: B, planes: Planes);
}

/// One group's probes against a few layers.
pub(super) struct Pass<'a, L> {
    pub probes: Probes<'a>,
    pub layers: &'a [Free],
    pub scratch: &'a mut Vec<Line>,
    pub inner: L,
}

impl<L: InnerLoop> Pass<'_, L> {
    #[inline(always)]
    pub fn run<B: Bits>(self, simd: B) {
        match self.layers.len() {
            1 => self.with_layers::<B, 1>(simd),
            2 => self.with_layers::<B, 2>(simd),
            _ => self.with_layers::<B, MOST_LAYERS>(simd),
        }
    }

    #[inline(always)]
    fn with_layers<B: Bits, const LAYERS: usize>(self, simd: B) {
        let Self { probes, layers, scratch, inner } = self;
        let planes = simd.run(Build::<LAYERS> { probes, layers, scratch });
        // With a line of many parts, the loop over the loads costs nothing beside them.
        if B::PARTS > 4 {
            return simd.run(Unrolled::<L, 0, LAYERS>(inner, planes));
        }
        match probes.loads() {
            2 => simd.run(Unrolled::<L, 2, LAYERS>(inner, planes)),
            3 => simd.run(Unrolled::<L, 3, LAYERS>(inner, planes)),
            4 => simd.run(Unrolled::<L, 4, LAYERS>(inner, planes)),
            5 => simd.run(Unrolled::<L, 5, LAYERS>(inner, planes)),
            6 => simd.run(Unrolled::<L, 6, LAYERS>(inner, planes)),
            _ => simd.run(Unrolled::<L, 0, LAYERS>(inner, planes)),
        }
    }
}

struct Unrolled<'a, L, const LOADS: usize, const LAYERS: usize>(L, Planes<'a>);

impl<L: InnerLoop, const LOADS: usize, const LAYERS: usize> BitRoutine
    for Unrolled<'_, L, LOADS, LAYERS>
{
    type Output = ();

    #[inline(always)]
    fn run<B: Bits>(self, simd: B) {
        self.0.run::<B, LOADS, LAYERS>(simd, self.1);
    }
}

struct Build<'a, const LAYERS: usize> {
    probes: Probes<'a>,
    layers: &'a [Free],
    scratch: &'a mut Vec<Line>,
}

impl<'a, const LAYERS: usize> BitRoutine for Build<'a, LAYERS> {
    type Output = Planes<'a>;

    #[inline(always)]
    fn run<B: Bits>(self, simd: B) -> Planes<'a> {
        let Self { probes, layers, scratch } = self;
        let len = probes.pairs().len() * LAYERS;
        scratch.resize(scratch.len().max(len), Line::ZERO);
        let (lines, layers) = (&mut scratch[..len], &layers[..LAYERS]);
        for (planes, pair) in lines.as_chunks_mut::<LAYERS>().0.iter_mut().zip(probes.pairs()) {
            let [first, second] = pair.map(|diagonal| usize::from(diagonal) % 64);
            for (plane, free) in planes.iter_mut().zip(layers) {
                let mut line = Line::ZERO;
                for part in 0..B::PARTS {
                    let [one, other] = [&free[first].0, &free[second].0];
                    let both = simd.and(simd.read(one, part), simd.read(other, part));
                    simd.write(&mut line.0, part, both);
                }
                *plane = line;
            }
        }
        Planes { probes, lines, layers: LAYERS }
    }
}

impl<'a> Planes<'a> {
    /// Goes through the probes of a table's first rows.
    #[inline(always)]
    pub fn matches<const LOADS: usize, const LAYERS: usize>(
        self,
        rows: usize,
    ) -> Matches<'a, LAYERS> {
        assert!(LAYERS == self.layers);
        Matches { records: self.probes.up_to::<LOADS>(rows), lines: self.lines }
    }
}

pub(super) struct Matches<'a, const LAYERS: usize> {
    records: Records<'a>,
    lines: &'a [Line],
}

/// A line in registers. Only the first `PARTS` vectors mean anything.
type Parts<B> = [<B as Words>::Vector; MAX_LANES];

impl<const LAYERS: usize> Matches<'_, LAYERS> {
    /// The row of a probe that will soon come, or any number near the end.
    #[inline(always)]
    pub fn row_ahead(&self) -> usize {
        self.records.row_ahead()
    }

    /// The next probe's row, and the placements of each layer that it matches.
    #[inline(always)]
    pub fn next<B: Bits>(&mut self, simd: B) -> Option<(usize, [Parts<B>; LAYERS])> {
        let (row, planes) = self.records.next()?;
        // The hardware stops fetching ahead at the end of each page.
        simd.prefetch(planes.as_ptr().wrapping_add(256));
        let mut matches = [[simd.splat(u32::MAX); MAX_LANES]; LAYERS];
        for plane in planes {
            // SAFETY: a record names one of its group's pairs, and `Build` made `LAYERS` lines for
            // each. The read is volatile, or compilers fetch the names as a vector and pick it apart.
            let planes = unsafe {
                let plane = usize::from(std::ptr::read_volatile(plane));
                let offset = plane * (size_of::<[Line; LAYERS]>() / PLANE_STEP);
                &*self.lines.as_ptr().byte_add(offset).cast::<[Line; LAYERS]>()
            };
            for (matches, plane) in matches.iter_mut().zip(planes) {
                for (part, matches) in matches[..B::PARTS].iter_mut().enumerate() {
                    *matches = simd.and(*matches, simd.read(&plane.0, part));
                }
            }
        }
        Some((row, matches))
    }
}
