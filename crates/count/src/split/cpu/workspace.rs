//! Takes one tile from its sets to its value.

use std::sync::Arc;
use std::time::Instant;

use super::CLASSES;
use super::budget::Budget;
use super::join::{self, Groups, Join};
use super::layers::Packing;
use super::listing::Listing;
use super::piece::{self, Piece, Source};
use super::probes::Segment;
use super::product::Product;
use super::recipe::Recipe;
use super::shape::probe_bytes;
use super::shared::Others;
use super::shelf::{Key, Shelf};
use super::table::{RowOrder, Table};
use super::tile::{Tile, blocks};
use super::timesheet::{Step, Timesheet};
use crate::Error;
use crate::run::{Meter, Stopped};
use crate::simd::Supported;

/// One thread's memory.
pub(super) struct Workspace {
    kernel: Supported,
    budget: Budget,
    tables: [Table; 2],
    /// Each colour's last piece, whether or not the shelf had room for it.
    in_hand: [Option<Arc<Piece>>; 2],
    probes: piece::Scratch,
    lanes: Listing,
    scratch: join::Scratch,
}

/// One colour of one tile.
#[derive(Clone, Copy)]
pub(super) struct Half<'a> {
    pub tile: &'a Tile<'a>,
    pub colour: usize,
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
    /// As far as the first chunks of lanes and of probes go.
    Trial,
}

/// The time that a tile takes, or would take.
pub(super) struct Seconds {
    /// To list each colour's piece, which other tiles share.
    pub pieces: [f64; 2],
    pub own: f64,
}

impl Workspace {
    pub fn new(kernel: Supported, budget: Budget, carry_bits: u8) -> Self {
        let tables = [Table::new(carry_bits), Table::new(carry_bits)];
        let (in_hand, probes, lanes, scratch) = Default::default();
        Self { kernel, budget, tables, in_hand, probes, lanes, scratch }
    }

    /// The weighted sum of the cells of the tile that this is a half of, and the time that it took.
    /// With `Extent::Trial`, only the time means anything.
    pub fn count(&mut self, half: Half, extent: Extent) -> Result<(u128, Seconds), Error> {
        let Half { tile, timesheet, .. } = half;
        let mut fill = |colour| self.fill(Half { colour, ..half }, extent.part(0.5));
        let [black, white] = [fill(0)?, fill(1)?];
        let start = Instant::now();
        let value = self.kernel.run_bits(Product { tile, tables: &self.tables });
        let own = black.1 + white.1 + start.elapsed().as_secs_f64();
        timesheet.note(Step::Tile, own);
        timesheet.count_tile(tile, &self.tables);
        Ok((value, Seconds { pieces: [black.0, white.0], own }))
    }

    /// Fills the colour's table. Gives the seconds for its piece, and for the rest.
    fn fill(&mut self, half: Half, extent: Extent) -> Result<(f64, f64), Error> {
        let Half { tile, colour, recipe, .. } = half;
        if !recipe.shape.has_pieces(&recipe.colours, colour, self.budget) {
            return self.fill_by_chunks(half, extent);
        }
        let start = Instant::now();
        let piece = self.piece(half, Others::Wait)?;
        let listing = start.elapsed();
        self.tables[colour].clear(&piece.order, tile.r0, tile.classes(colour).len());
        let share = self.join(half, &piece.segments()?, extent)?;
        let rest = (start.elapsed() - listing).as_secs_f64() / share;
        Ok((listing.as_secs_f64(), rest))
    }

    /// Takes the colour's piece in hand, and does what is left of its listing.
    pub fn piece(&mut self, half: Half, others: Others) -> Result<Arc<Piece>, Stopped> {
        let Half { tile, colour, recipe, shelf, meter, .. } = half;
        let key =
            Key { colour, first_r1: tile.r1.start, first_class: tile.columns[1 - colour].start };
        let source = self.source(half);
        let piece = self.in_hand[colour].insert(shelf.piece(key, &source));
        if piece.list(&source, others, &mut self.probes, meter)? {
            // A batch needs each heavy piece for one stretch, and the light ones again and again.
            shelf.settle(key, piece.bytes(), recipe.is_shelved || colour != recipe.heavy);
        }
        Ok(piece.clone())
    }

    /// For probes that do not fit the memory all at once.
    fn fill_by_chunks(&mut self, half: Half, extent: Extent) -> Result<(f64, f64), Error> {
        let (Half { tile, colour, meter, .. }, source) = (half, self.source(half));
        let start = Instant::now();
        self.in_hand[colour] = None;
        let order = Arc::new(RowOrder::new(source.r1s, source.classes));
        self.tables[colour].clear(&order, tile.r0, tile.classes(colour).len());
        source.start(&order, 0..self.tables[colour].rows, &mut self.probes);
        let most = self.budget.piece / probe_bytes(source.lattice);
        // Sorting a lot takes a few copies of it.
        let lot_size = source.lot_size().min(most / 4);
        while !self.probes.listing.is_finished() {
            let (mut lots, mut probes) = (Vec::new(), 0);
            while !self.probes.listing.is_finished() && probes + lot_size <= most {
                meter.advance(0.0)?;
                lots.push(source.sort(lot_size, &mut self.probes));
                probes += lots[lots.len() - 1].probes.len();
            }
            let segment = source.encode(&Vec::from_iter(&lots), 0..source.groups.len());
            drop(lots);
            let segment = segment.map_err(Error::OutOfMemory)?;
            let share = self.probes.listing.advance();
            let listing = start.elapsed();
            let joined = self.join(half, &[&segment], extent.part(share))?;
            if extent == Extent::Trial {
                let joining = (start.elapsed() - listing).as_secs_f64() / joined;
                return Ok((0.0, (listing.as_secs_f64() + joining) / share));
            }
        }
        Ok((0.0, start.elapsed().as_secs_f64()))
    }

    fn source<'a>(&self, Half { tile, colour, recipe, timesheet, .. }: Half<'a>) -> Source<'a> {
        Source {
            kernel: self.kernel,
            lattice: &recipe.colours[colour].probes,
            groups: &recipe.joins[colour].groups,
            r1s: &tile.level.rows[1][tile.r1.clone()],
            classes: &tile.level.columns[1 - colour][tile.columns[1 - colour].clone()],
            per_row: recipe.joins[colour].probes_per_row,
            timesheet,
        }
    }

    /// Joins the probes with the tile's lanes, and returns the share of those that it took.
    fn join(&mut self, half: Half, segments: &[&Segment], extent: Extent) -> Result<f64, Stopped> {
        let Half { tile, colour, recipe, timesheet, meter, .. } = half;
        let (joining, table, classes) =
            (&recipe.joins[colour], &mut self.tables[colour], tile.classes(colour));
        // Dense layers are for one line of the table.
        let at_once = if joining.packing == Packing::Dense { CLASSES } else { classes.len() };
        for block in blocks(0..classes.len(), at_once) {
            let sets = block
                .clone()
                .map(|class| (tile.r0.set, classes[class].set, table.first_cell(class)));
            self.lanes.start(&recipe.colours[colour].lanes, sets);
            while !self.lanes.is_finished() {
                self.scratch.all().truncate(0);
                self.lanes.more(self.kernel, self.scratch.all(), self.budget.lanes);
                let share = self.lanes.advance() * block.len() as f64 / classes.len() as f64;
                let (n, cost) = (tile.level.n, extent.cost() * share);
                let groups =
                    Groups { n, groups: &joining.groups, segments, timesheet, meter, cost };
                let (packing, scratch) = (joining.packing, &mut self.scratch);
                self.kernel.run_bits(Join { packing, groups, table, scratch })?;
                if extent == Extent::Trial && !self.lanes.is_finished() {
                    return Ok(share);
                }
            }
        }
        Ok(1.0)
    }
}

impl Extent {
    fn cost(self) -> f64 {
        if let Self::Whole(cost) = self { cost } else { 0.0 }
    }

    fn part(self, share: f64) -> Self {
        if let Self::Whole(cost) = self { Self::Whole(cost * share) } else { self }
    }
}
