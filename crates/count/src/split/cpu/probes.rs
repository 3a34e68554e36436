//! Probes in the form that the join reads.

use std::io;
use std::marker::PhantomData;
use std::ops::Range;

use memmap2::{MmapMut, MmapOptions};

use super::arrays::{Arrays, Placements};
use super::pairs::{Names, Pair, Write, loads};
use super::sorted::Sorted;
use crate::simd::{BitRoutine, Bits};
use crate::split::filter::Group;

/// Ends the records of a group. No table has such a row.
const END: u16 = u16::MAX;
/// A line of the table is asked for this many probes before it is needed.
const AHEAD: usize = 16;

/// The probes that are encoded together.
const AT_ONCE: usize = 256;

/// The probes of some neighbouring groups.
pub(super) struct Segment {
    /// Mapped, because a heap may keep what is freed, and the memory cap would then not hold.
    records: MmapMut,
    pairs: Vec<Pair>,
    groups: Vec<Extent>,
}

struct Extent {
    first_record: usize,
    pairs: Range<usize>,
    loads: usize,
}

impl Segment {
    pub fn groups(&self) -> impl Iterator<Item = Probes<'_>> {
        let records: &[u16] = bytemuck::cast_slice(&self.records);
        self.groups.iter().map(move |Extent { first_record, pairs, loads }| Probes {
            records: &records[*first_record..],
            pairs: &self.pairs[pairs.clone()],
            loads: *loads,
        })
    }

    pub fn bytes(&self) -> usize {
        self.records.len() + size_of_val(&self.pairs[..]) + size_of_val(&self.groups[..])
    }
}

/// The probes of one group, in blocks of rising rows.
#[derive(Clone, Copy)]
pub(super) struct Probes<'a> {
    /// For each probe its row of the table and then `loads` planes; after the last probe, `END`.
    records: &'a [u16],
    pairs: &'a [Pair],
    loads: usize,
}

impl<'a> Probes<'a> {
    /// One for each plane that a record can name.
    pub fn pairs(&self) -> &'a [Pair] {
        self.pairs
    }

    /// The planes that each probe names.
    pub fn loads(&self) -> usize {
        self.loads
    }

    /// Asks for the first records, to have them by the time that the planes are made.
    #[inline(always)]
    pub fn prefetch<B: Bits>(&self, simd: B) {
        for line in 0..8 {
            simd.prefetch(self.records.as_ptr().wrapping_add(32 * line));
            simd.prefetch(self.pairs.as_ptr().wrapping_add(32 * line));
        }
    }

    /// The probes of a table's first rows. `LOADS` is their number of planes, or 0 for any.
    #[inline(always)]
    pub fn up_to<const LOADS: usize>(&self, rows: usize) -> Records<'a> {
        assert!((LOADS == 0 || LOADS == self.loads) && rows <= END.into());
        let loads = if LOADS == 0 { self.loads } else { LOADS };
        Records { next: self.records.as_ptr(), loads, rows, probes: PhantomData }
    }
}

/// Gives each probe's row and planes.
pub(super) struct Records<'a> {
    next: *const u16,
    loads: usize,
    rows: usize,
    probes: PhantomData<Probes<'a>>,
}

impl Records<'_> {
    #[inline(always)]
    pub fn row_ahead(&self) -> usize {
        // SAFETY: `Encode` leaves this much room after the last `END`.
        unsafe { self.next.add(AHEAD * (1 + self.loads)).read().into() }
    }
}

impl<'a> Iterator for Records<'a> {
    type Item = (usize, &'a [u16]);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        // SAFETY: `next` is at a whole record or at `END`, and stays there since `rows` ≤ `END`.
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
}

impl BitRoutine for Encode<'_> {
    type Output = io::Result<Segment>;

    #[inline(always)]
    fn run<B: Bits>(self, simd: B) -> Self::Output {
        let Self { lots, groups, some, queens } = self;
        let words = |index: usize| {
            let probes: usize = lots.iter().map(|lot| lot.groups[index].len()).sum();
            probes * (1 + loads(queens, groups[index].depth)) + 1
        };
        let words = some.clone().map(words).sum::<usize>() + AHEAD * (1 + loads(queens, 0));
        let records = MmapOptions::new().len(words * size_of::<u16>()).populate().map_anon()?;
        let mut segment = Segment { records, pairs: Vec::new(), groups: Vec::new() };
        let records: &mut [u16] = bytemuck::cast_slice_mut(&mut segment.records);

        let mut names = Names::new(&mut segment.pairs);
        let (mut probes, mut keys, mut end) = (Placements::default(), Arrays::default(), 0);
        for index in some {
            let (first_record, loads) = (end, loads(queens, groups[index].depth));
            for (place, lot) in lots.iter().enumerate() {
                let Range { start, end: stop } = lot.groups[index];
                probes.extend(simd, &lot.probes, start as usize..stop as usize);
                if probes.len() >= AT_ONCE || place + 1 == lots.len() {
                    let records = &mut records[end..][..probes.len() * (1 + loads)];
                    let (group, probes, keys, names) =
                        (groups[index], &mut probes, &mut keys, &mut names);
                    end += records.len();
                    simd.run(Write { group, queens, probes, keys, names, records });
                }
            }
            records[end] = END;
            end += 1;
            segment.groups.push(Extent { first_record, pairs: names.end_group(), loads });
        }
        Ok(segment)
    }
}
