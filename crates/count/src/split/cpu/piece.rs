//! A *piece* is the probes of one kind of join, for a block of r1 and a block of classes.
//!
//! All the threads that need a piece list it together, in two steps. First each *lot*, which is
//! some rows of the table, is listed and sorted. Then each *segment*, which is some groups of the
//! filter, gathers its probes from all the lots.

use std::io;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};

use super::arrays::Placements;
use super::listing::{Listing, SETS_AT_ONCE};
use super::recipe::Joining;
use super::records::{Encode, Segment};
use super::table::RowOrder;
use super::timesheet::{Step, Timesheet};
use crate::Error;
use crate::run::{Meter, Stopped, lock};
use crate::simd::{BitRoutine, Bits, MAX_LANES, Supported};
use crate::split::filter::Group;
use crate::split::units::Ranked;

/// What a piece is made from.
pub(super) struct Source<'a> {
    pub kernel: Supported,
    pub joining: &'a Joining,
    pub r1s: Vec<Ranked>,
    pub classes: Vec<Ranked>,
    pub timesheet: &'a Timesheet,
}

/// Room for a thread to list probes in.
#[derive(Default)]
pub(super) struct Scratch {
    pub listing: Listing,
    by_depth: Vec<Placements>,
}

impl Source<'_> {
    /// Begins to list the probes of these rows.
    pub fn start(&self, order: &RowOrder, rows: Range<usize>, scratch: &mut Scratch) {
        let sets = rows.map(|row| {
            let (r1, class) = order.places(row);
            (self.r1s[r1].set, self.classes[class].set, row as u32)
        });
        scratch.listing.start(&self.joining.lattices.probes, sets);
    }

    /// The listing's next probes, up to about `most`.
    pub fn sort(&self, most: usize, Scratch { listing, by_depth }: &mut Scratch) -> Sorted {
        by_depth.resize_with(by_depth.len().max(1), Placements::default);
        self.timesheet.time(Step::Lot, || {
            listing.more(self.kernel, &mut by_depth[0], most);
            self.kernel.run_bits(Sort { groups: &self.joining.groups, by_depth })
        })
    }

    pub fn encode(&self, lots: &[&Sorted], some: Range<usize>) -> io::Result<Segment> {
        let (groups, queens) = (&self.joining.groups, self.joining.lattices.probes.queens);
        let bound = self.joining.bound.as_deref();
        self.timesheet.time(Step::Segment, || {
            self.kernel.run_bits(Encode { lots, groups, some, queens, bound })
        })
    }

    /// The probes that are best sorted together: few enough for the L2 cache, but a vector or so
    /// for each group.
    pub fn lot_size(&self) -> usize {
        24_000.max(MAX_LANES * self.joining.groups.len())
    }
}

pub(super) struct Piece {
    pub order: Arc<RowOrder>,
    rows_per_lot: usize,
    /// What it is expected to take until it has been listed, and then what it does.
    bytes: AtomicUsize,
    /// Dropped once the segments are made.
    lots: Mutex<Option<Arc<Shared<Sorted>>>>,
    segments: Shared<io::Result<Segment>>,
}

impl Piece {
    pub fn new(source: &Source, expected_bytes: usize) -> Self {
        let order = Arc::new(RowOrder::new(&source.r1s, &source.classes));
        let rows = (source.lot_size() as f64 / source.joining.probes_per_row.max(1.0)) as usize;
        let rows_per_lot = rows.max(1).next_multiple_of(SETS_AT_ONCE);
        let lots = order.len().div_ceil(rows_per_lot);
        let segments = Shared::new(lots.min(source.joining.groups.len()));
        Self {
            order,
            rows_per_lot,
            bytes: expected_bytes.into(),
            lots: Some(Shared::new(lots).into()).into(),
            segments,
        }
    }

    /// Does what is left of the listing.
    pub fn list(
        &self,
        source: &Source,
        others: Others,
        scratch: &mut Scratch,
        meter: &Meter,
    ) -> Result<(), Stopped> {
        let Some(lots) = lock(&self.lots).clone() else { return Ok(()) };
        let sort = |lot: usize| {
            let first = lot * self.rows_per_lot;
            let rows = first..self.order.len().min(first + self.rows_per_lot);
            source.start(&self.order, rows, scratch);
            source.sort(usize::MAX, scratch)
        };
        let Some(lots) = lots.work(others, meter, sort)? else { return Ok(()) };
        let first_group =
            |segment: usize| segment * source.joining.groups.len() / self.segments.len();
        let encode = |segment| source.encode(&lots, first_group(segment)..first_group(segment + 1));
        if let Some(segments) = self.segments.work(others, meter, encode)? {
            let bytes = segments.into_iter().flatten().map(Segment::bytes).sum::<usize>();
            self.bytes.store(self.order.bytes() + bytes, Relaxed);
            lock(&self.lots).take();
        }
        Ok(())
    }

    /// Only for a piece that has been listed.
    pub fn segments(&self) -> Result<Vec<&Segment>, Error> {
        let results = self.segments.results().expect("the piece has been listed").into_iter();
        results.map(|made| made.as_ref().map_err(|e| Error::OutOfMemory(e.kind().into()))).collect()
    }

    pub fn bytes(&self) -> usize {
        self.bytes.load(Relaxed)
    }
}

/// Probes by group. Within a group they keep their order.
pub(super) struct Sorted {
    pub probes: Placements,
    pub groups: Vec<Range<u32>>,
}

/// Each group takes its probes from its parent, so the probes go down the tree a vector at a time.
struct Sort<'a> {
    pub groups: &'a [Group],
    /// The first has the probes, and the others are scratch space. All are left empty.
    pub by_depth: &'a mut Vec<Placements>,
}

impl BitRoutine for Sort<'_> {
    type Output = Sorted;

    #[inline(always)]
    fn run<B: Bits>(self, simd: B) -> Sorted {
        let Self { groups, by_depth } = self;
        let probes = Placements::with_room(by_depth[0].len());
        let mut sorted = Sorted { probes, groups: vec![0..0; groups.len()] };
        // The group at each depth that may still lose probes to a child.
        let mut open = vec![0];
        for index in 1..=groups.len() {
            let depth = groups.get(index).map_or(0, |group| group.depth);
            for (closed, own) in open.drain(depth..).zip(&mut by_depth[depth..]) {
                let start = sorted.probes.len() as u32;
                sorted.probes.extend(simd, own, 0..own.len());
                sorted.groups[closed] = start..sorted.probes.len() as u32;
                own.truncate(0);
            }
            if let Some(group) = groups.get(index) {
                by_depth.resize_with(by_depth.len().max(depth + 1), Placements::default);
                let (ancestors, own) = by_depth.split_at_mut(depth);
                own[0].take_from(simd, &mut ancestors[depth - 1], group.diagonal);
                open.push(index);
            }
        }
        sorted
    }
}

struct Shared<T> {
    next: AtomicUsize,
    results: Vec<OnceLock<T>>,
}

/// What a thread does about the tasks that others have in hand.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Others {
    Wait,
    Leave,
}

impl<T> Shared<T> {
    pub fn new(tasks: usize) -> Self {
        Self { next: 0.into(), results: (0..tasks).map(|_| OnceLock::new()).collect() }
    }

    pub fn len(&self) -> usize {
        self.results.len()
    }

    /// Does the tasks that no thread has taken, and gives all the results if they are there.
    pub fn work(
        &self,
        others: Others,
        meter: &Meter,
        mut task: impl FnMut(usize) -> T,
    ) -> Result<Option<Vec<&T>>, Stopped> {
        let untaken = std::iter::repeat_with(|| self.next.fetch_add(1, Relaxed));
        let awaited = if others == Others::Wait { 0..self.len() } else { 0..0 };
        for index in untaken.take_while(|&index| index < self.len()).chain(awaited) {
            meter.advance(0.0)?;
            // If another thread is at it, this sleeps until it is done.
            self.results[index].get_or_init(|| task(index));
        }
        Ok(self.results())
    }

    pub fn results(&self) -> Option<Vec<&T>> {
        self.results.iter().map(OnceLock::get).collect()
    }
}
