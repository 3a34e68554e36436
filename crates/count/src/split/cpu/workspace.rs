//! Takes one tile from its sets to its value.

use std::sync::Arc;
use std::time::Instant;

use super::join::{self, Groups, Join};
use super::layers::Packing;
use super::listing::Listing;
use super::piece::{self, Others, Piece, Source};
use super::product::Product;
use super::recipe::{Joining, Recipe};
use super::records::Segment;
use super::shape::{Budget, probe_bytes};
use super::shelf::{Key, Shelf, Wanted};
use super::sweep::Sweeper;
use super::table::{RowOrder, Table, Widths};
use super::tile::{Role, Tile};
use super::timesheet::{Step, Timesheet};
use super::{CLASSES, blocks};
use crate::Error;
use crate::run::{Meter, Stopped};
use crate::simd::Supported;
use crate::split::Ranked;

/// One thread's memory.
pub(super) struct Workspace {
    joiner: Joiner,
    /// The split has a table for each colour. The sweep uses the first for all its joins.
    tables: [Table; 2],
    sweeper: Sweeper,
}

/// A tile, and all that counting it needs from the other threads.
#[derive(Clone, Copy)]
pub(super) struct Order<'a> {
    pub tile: &'a Tile<'a>,
    pub recipe: &'a Recipe,
    pub shelf: &'a Shelf,
    pub timesheet: &'a Timesheet,
    pub meter: &'a Meter,
}

/// How much of a tile is counted.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Extent {
    /// All of it, while the meter advances by this much.
    Whole(f64),
    /// Enough to tell its time. This random number chooses what.
    Trial(u64),
}

impl Extent {
    pub fn is_trial(self) -> bool {
        matches!(self, Self::Trial(_))
    }

    fn cost(self) -> f64 {
        if let Self::Whole(cost) = self { cost } else { 0.0 }
    }

    pub fn part(self, share: f64) -> Self {
        if let Self::Whole(cost) = self { Self::Whole(cost * share) } else { self }
    }
}

/// The time that a tile takes, or would take.
#[derive(Default)]
pub(super) struct Seconds {
    /// To list each colour's pieces, which other tiles share.
    pub pieces: [f64; 2],
    pub own: f64,
}

impl Workspace {
    pub fn new(kernel: Supported, budget: Budget, widths: Widths) -> Self {
        let (probes, lanes, scratch) = Default::default();
        Self {
            joiner: Joiner { kernel, budget, probes, lanes, scratch },
            tables: [(); 2].map(|()| Table::new(widths.carry_bits)),
            sweeper: Sweeper::new(widths.digit_bits),
        }
    }

    /// The weighted sum of the tile's cells, and the time that it took. In a trial, only the time
    /// means anything.
    pub fn count(&mut self, order: Order, extent: Extent) -> Result<(u128, Seconds), Error> {
        let Self { joiner, tables, sweeper } = self;
        let (value, seconds) = match order.tile.level.necklaces() {
            Some(necklaces) => sweeper.count(necklaces, order, extent, joiner, &mut tables[0])?,
            None => Self::count_plainly(order, extent, joiner, tables)?,
        };
        order.timesheet.note(Step::Tile, seconds.own);
        order.timesheet.count_cells(order.tile.cells());
        Ok((value, seconds))
    }

    fn count_plainly(
        order: Order,
        extent: Extent,
        joiner: &mut Joiner,
        tables: &mut [Table; 2],
    ) -> Result<(u128, Seconds), Error> {
        let (tile, mut seconds) = (order.tile, Seconds::default());
        let stocks = joiner.stocks(order, order.recipe.joins.iter(), Others::Wait, &mut seconds)?;
        for (colour, (stock, table)) in stocks.iter().zip(&mut *tables).enumerate() {
            seconds.own += joiner.fill(
                table,
                order,
                stock,
                (tile.r0, tile.sets(1 + colour)),
                extent.part(0.5),
            )?;
        }
        let start = Instant::now();
        let value = joiner.kernel.run_bits(Product { tile, tables });
        seconds.own += start.elapsed().as_secs_f64();
        Ok((value, seconds))
    }

    /// Does what no other thread is doing of the listing of the tile's pieces.
    pub fn list_ahead(&mut self, order: Order) -> Result<(), Stopped> {
        self.joiner
            .stocks(order, order.recipe.joins.iter(), Others::Leave, &mut Seconds::default())
            .map(drop)
    }
}

/// The probes of one of a tile's joins.
pub(super) struct Stock<'a> {
    pub source: Source<'a>,
    /// `None` if they do not fit the memory all at once.
    piece: Option<Arc<Piece>>,
}

/// The lanes of a join: their rows, which have the key of the tile's r0, and their classes.
type LaneSets<'a> = (Ranked, &'a [Ranked]);

/// Lists placements and joins them, for the split and the sweep alike.
pub(super) struct Joiner {
    pub kernel: Supported,
    budget: Budget,
    probes: piece::Scratch,
    lanes: Listing,
    scratch: join::Scratch,
}

impl Joiner {
    /// Takes the pieces of these joins in hand, and does what is left of their listing.
    pub fn stocks<'a>(
        &mut self,
        Order { tile, recipe, shelf, timesheet, meter }: Order<'a>,
        joins: impl Iterator<Item = &'a Joining>,
        others: Others,
        seconds: &mut Seconds,
    ) -> Result<Vec<Stock<'a>>, Stopped> {
        let source = |joining: &'a Joining| {
            let sets =
                |role| joining.kind.sets(tile.level, role, tile.range(joining.kind.axis(role)));
            let (r1s, classes) = (sets(Role::ProbeRows), sets(Role::ProbeColumns));
            Stock {
                source: Source { kernel: self.kernel, joining, r1s, classes, timesheet },
                piece: None,
            }
        };
        let mut stocks = Vec::from_iter(joins.map(source));
        if !recipe.has_pieces {
            return Ok(stocks);
        }
        let wanted = |Stock { source: Source { joining, r1s, classes, .. }, .. }: &Stock| {
            let (kind, each) = (joining.kind, probe_bytes(&joining.lattices.probes));
            let [first_r1, first_class] = [0, 2 - kind.colour].map(|axis| tile.ranges[axis].start);
            Wanted {
                key: Key { level: tile.level_index, kind, first_r1, first_class },
                is_heavy: kind.colour == recipe.heavy,
                bytes: (joining.probes_per_row * (r1s.len() * classes.len() * each) as f64)
                    as usize,
            }
        };
        let wanted = Vec::from_iter(stocks.iter().map(wanted));
        let pieces =
            shelf.take(&wanted, |at| Piece::new(&stocks[at].source, wanted[at].bytes), meter)?;
        for (stock, piece) in stocks.iter_mut().zip(pieces) {
            let start = Instant::now();
            piece.list(&stock.source, others, &mut self.probes, meter)?;
            seconds.pieces[stock.source.joining.kind.colour] += start.elapsed().as_secs_f64();
            stock.piece = Some(piece);
        }
        Ok(stocks)
    }

    /// Fills a table. Gives the seconds that this took, or after a trial would take.
    pub fn fill(
        &mut self,
        table: &mut Table,
        order: Order,
        stock: &Stock,
        lanes: LaneSets,
        extent: Extent,
    ) -> Result<f64, Error> {
        let (start, source) = (Instant::now(), &stock.source);
        // Under the load bound the probes are not in the order of their rows, so all rows are joined.
        let most_key = if source.joining.bound.is_some() { u64::MAX } else { lanes.0.key };
        let seconds = match &stock.piece {
            Some(piece) => {
                table.clear(&piece.order, most_key, lanes.1.len());
                let cleared = start.elapsed();
                let share = self.join(table, order, source, &piece.segments()?, lanes, extent)?;
                cleared.as_secs_f64() + (start.elapsed() - cleared).as_secs_f64() / share
            }
            None => {
                let rows = Arc::new(RowOrder::new(&source.r1s, &source.classes));
                table.clear(&rows, lanes.0.key, lanes.1.len());
                source.start(&rows, 0..table.rows, &mut self.probes);
                self.join_by_chunks(table, order, source, lanes, extent)?
            }
        };
        order.timesheet.count_matches(table);
        Ok(seconds)
    }

    fn join_by_chunks(
        &mut self,
        table: &mut Table,
        order: Order,
        source: &Source,
        lanes: LaneSets,
        extent: Extent,
    ) -> Result<f64, Error> {
        let (start, most) =
            (Instant::now(), self.budget.chunk / probe_bytes(&source.joining.lattices.probes));
        // Sorting a lot takes a few copies of it.
        let lot_size = source.lot_size().min(most / 4);
        while !self.probes.listing.is_finished() {
            let (mut lots, mut probes) = (Vec::new(), 0);
            while !self.probes.listing.is_finished() && probes + lot_size <= most {
                order.meter.advance(0.0)?;
                lots.push(source.sort(lot_size, &mut self.probes));
                probes += lots[lots.len() - 1].probes.len();
            }
            let segment = source.encode(&Vec::from_iter(&lots), 0..source.joining.groups.len());
            drop(lots);
            let segment = segment.map_err(Error::OutOfMemory)?;
            let (share, listing) = (self.probes.listing.advance(), start.elapsed());
            let joined = self.join(table, order, source, &[&segment], lanes, extent.part(share))?;
            if extent.is_trial() {
                let joining = (start.elapsed() - listing).as_secs_f64() / joined;
                return Ok((listing.as_secs_f64() + joining) / share);
            }
        }
        Ok(start.elapsed().as_secs_f64())
    }

    /// Joins the probes with the lanes, and returns the share of those that it took.
    fn join(
        &mut self,
        table: &mut Table,
        Order { tile, timesheet, meter, .. }: Order,
        &Source { joining, .. }: &Source,
        segments: &[&Segment],
        (rows, classes): LaneSets,
        extent: Extent,
    ) -> Result<f64, Stopped> {
        // Dense layers are for one line of the table.
        let at_once = if joining.packing == Packing::Dense { CLASSES } else { classes.len() };
        for block in blocks(0..classes.len(), at_once) {
            let sets =
                block.clone().map(|class| (rows.set, classes[class].set, table.first_cell(class)));
            self.lanes.start(&joining.lattices.lanes, sets);
            while !self.lanes.is_finished() {
                self.scratch.all().truncate(0);
                self.lanes.more(self.kernel, self.scratch.all(), self.budget.lanes);
                let share = self.lanes.advance() * block.len() as f64 / classes.len() as f64;
                let (n, cost) = (tile.level.n, extent.cost() * share);
                let groups = Groups { n, joining, segments, timesheet, meter, cost };
                self.kernel.run_bits(Join { groups, table, scratch: &mut self.scratch })?;
                if extent.is_trial() && !self.lanes.is_finished() {
                    return Ok(share);
                }
            }
        }
        Ok(1.0)
    }
}
