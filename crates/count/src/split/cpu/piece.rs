//! A *piece* is one colour's probes for a block of r1 and a block of classes.
//!
//! All the threads that need a piece list it together, in two steps. First each *lot*, which is
//! some rows of the table, is listed and sorted. Then each *segment*, which is some groups of the
//! filter, gathers its probes from all the lots.

use std::io;
use std::ops::Range;
use std::sync::{Arc, Mutex};

use super::arrays::Placements;
use super::listing::{Listing, SETS_AT_ONCE};
use super::probes::{Encode, Segment};
use super::shared::{Others, Shared};
use super::sorted::{Sort, Sorted};
use super::table::RowOrder;
use super::timesheet::{Step, Timesheet};
use crate::Error;
use crate::run::{Meter, Stopped, lock};
use crate::simd::{MAX_LANES, Supported};
use crate::split::colour::Lattice;
use crate::split::filter::Group;
use crate::split::units::Ranked;

/// What a piece is made from.
#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub kernel: Supported,
    pub lattice: &'a Lattice,
    pub groups: &'a [Group],
    pub r1s: &'a [Ranked],
    pub classes: &'a [Ranked],
    /// About how many probes a row has.
    pub per_row: f64,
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
        scratch.listing.start(self.lattice, sets);
    }

    /// The listing's next probes, up to about `most`.
    pub fn sort(&self, most: usize, Scratch { listing, by_depth }: &mut Scratch) -> Sorted {
        by_depth.resize_with(by_depth.len().max(1), Placements::default);
        self.timesheet.time(Step::Lot, || {
            listing.more(self.kernel, &mut by_depth[0], most);
            self.kernel.run_bits(Sort { groups: self.groups, by_depth })
        })
    }

    pub fn encode(&self, lots: &[&Sorted], some: Range<usize>) -> io::Result<Segment> {
        let (groups, queens) = (self.groups, self.lattice.queens);
        self.timesheet
            .time(Step::Segment, || self.kernel.run_bits(Encode { lots, groups, some, queens }))
    }

    /// The probes that are best sorted together: few enough for the L2 cache, but a vector or so
    /// for each group.
    pub fn lot_size(&self) -> usize {
        24_000.max(MAX_LANES * self.groups.len())
    }
}

pub(super) struct Piece {
    pub order: Arc<RowOrder>,
    rows_per_lot: usize,
    /// Dropped once the segments are made.
    lots: Mutex<Option<Arc<Shared<Sorted>>>>,
    segments: Shared<io::Result<Segment>>,
}

impl Piece {
    pub fn new(source: &Source) -> Self {
        let order = Arc::new(RowOrder::new(source.r1s, source.classes));
        let rows = (source.lot_size() as f64 / source.per_row.max(1.0)) as usize;
        let rows_per_lot = rows.max(1).next_multiple_of(SETS_AT_ONCE);
        let lots = order.len().div_ceil(rows_per_lot);
        let segments = Shared::new(lots.min(source.groups.len()));
        Self { order, rows_per_lot, lots: Some(Shared::new(lots).into()).into(), segments }
    }

    /// Does what is left of the listing. Of all the threads that do, one learns that it has ended.
    pub fn list(
        &self,
        source: &Source,
        others: Others,
        scratch: &mut Scratch,
        meter: &Meter,
    ) -> Result<bool, Stopped> {
        let Some(lots) = lock(&self.lots).clone() else { return Ok(false) };
        let sort = |lot: usize| {
            let first = lot * self.rows_per_lot;
            let rows = first..self.order.len().min(first + self.rows_per_lot);
            source.start(&self.order, rows, scratch);
            source.sort(usize::MAX, scratch)
        };
        let Some(lots) = lots.work(others, meter, sort)? else { return Ok(false) };
        let first_group = |segment: usize| segment * source.groups.len() / self.segments.len();
        let encode = |segment| source.encode(&lots, first_group(segment)..first_group(segment + 1));
        let is_listed = self.segments.work(others, meter, encode)?.is_some();
        Ok(is_listed && lock(&self.lots).take().is_some())
    }

    /// Only for a piece that has been listed.
    pub fn segments(&self) -> Result<Vec<&Segment>, Error> {
        let results = self.segments.results().expect("the piece has been listed").into_iter();
        results.map(|made| made.as_ref().map_err(|e| Error::OutOfMemory(e.kind().into()))).collect()
    }

    pub fn bytes(&self) -> usize {
        self.order.bytes()
            + self.segments().into_iter().flatten().map(Segment::bytes).sum::<usize>()
    }
}
