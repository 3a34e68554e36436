//! The colour split on a CPU, and how threads share it.
//!
//! The work goes tile by tile. A `tile` is one r0, a block of r1, and a block each of c0 and c1, whose
//! sets are called *classes*. For each colour, `listing` finds the placements, and a `piece` has the
//! probes as `records`. The `join` fills a `table`: it packs the lanes into `layers`, and runs the dense
//! or the `sparse` loop over their planes. `product` multiplies the split's two tables, and `sweep` takes
//! a tile of necklaces through its many.
//!
//! A `workspace` is one thread's memory for all that. A level's `recipe` has the `shape` and the filters
//! of its tiles, and the `shelf` keeps the pieces that they share.
//!
//! At n = 22 the two inner loops take 60% of the time, and filtering and transposing the lanes 14%. The
//! loops are bound by their loads of planes, so a table that fitted the L1 cache would save only 13%, and
//! huge pages save next to nothing. `cargo bench --features stats --bench levels -- 20` times each level.

mod arrays;
mod bound;
mod cycles;
mod join;
mod layers;
mod listing;
mod piece;
mod product;
mod recipe;
mod records;
mod shape;
mod shelf;
mod sparse;
mod sweep;
mod table;
#[cfg(test)]
mod tests;
mod tile;
mod timesheet;
mod transpose;
mod workspace;

use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, Weak};

use self::piece::Piece;
use self::recipe::Recipe;
pub(crate) use self::shape::Budget;
use self::shape::Shape;
use self::shelf::{Key, Shelf};
use self::table::Widths;
use self::tile::Tile;
#[cfg(feature = "stats")]
pub use self::timesheet::LevelStats;
use self::timesheet::{Step, Timesheet};
use self::workspace::{Extent, Order, Workspace};
use super::colour::MAX_SIDE;
use super::{Backend, Grid, Level, Ranked, units_in_time};
use crate::Error;
use crate::random::Random;
use crate::run::{Meter, Outlet, Stopped, Unit, Worker, lock};
use crate::simd::Supported;

/// The classes in one line of a table: one for each byte.
const CLASSES: usize = 64;

/// The most units that share one listing of the pieces that the shelf cannot keep.
const MOST_UNITS: usize = 16;

/// Up to this size a count on many cores would spend much of its time waiting for recipes.
const LAST_QUICK_N: u32 = 20;

/// The range in blocks of `size`, and a shorter last one.
fn blocks(range: Range<usize>, size: usize) -> impl Iterator<Item = Range<usize>> {
    range.clone().step_by(size).map(move |start| start..range.end.min(start + size))
}

/// What all the threads of a count share.
pub(crate) struct Cpu {
    kernel: Supported,
    budget: Budget,
    widths: Widths,
    /// By the black queens on even rows. All levels that have as many are counted alike.
    tiers: Arc<[Tier; MAX_SIDE + 1]>,
    shelf: Shelf,
    /// The batches that are not finished, the oldest first.
    begun: Mutex<Vec<Weak<Batch>>>,
}

#[derive(Default)]
struct Tier {
    /// Made when it is first needed.
    recipe: OnceLock<Recipe>,
    making: Mutex<()>,
    /// The seconds that a cell took in the last batch.
    pace: Mutex<Option<f64>>,
    timesheet: Timesheet,
}

impl Cpu {
    pub fn new(kernel: Supported, budget: Budget) -> Self {
        let (widths, tiers, begun) = Default::default();
        Self { kernel, budget, widths, tiers, shelf: Shelf::new(budget.shelf), begun }
    }

    /// About the most tiles that this many units have.
    pub fn tiles(grid: &Grid, units: usize) -> usize {
        let of_level = |level: &Level| {
            let classes = if level.necklaces().is_some() { 8 } else { CLASSES };
            level.columns.iter().map(|sets| sets.len().div_ceil(classes)).product::<usize>()
        };
        units.saturating_mul(grid.levels.iter().map(of_level).max().unwrap_or(1))
    }

    fn tier(&self, level: &Level) -> &Tier {
        &self.tiers[level.black[0] as usize]
    }

    fn recipe(&self, grid: &Grid, level: &Level, meter: &Meter) -> Result<&Recipe, Stopped> {
        let Tier { recipe, making, timesheet, .. } = self.tier(level);
        let _alone = recipe.get().is_none().then(|| lock(making));
        if let Some(recipe) = recipe.get() {
            return Ok(recipe);
        }
        let make = || Recipe::new(grid, level, self.kernel, self.budget, meter);
        let made = timesheet.time(Step::Recipe, make)?;
        Ok(recipe.get_or_init(|| made))
    }

    /// How many units that each take one thread this long are counted together, by all the threads.
    fn units_together(&self, recipe: &Recipe, seconds: f64) -> usize {
        if recipe.is_shelved {
            1
        } else {
            units_in_time(seconds / self.budget.threads as f64, MOST_UNITS)
        }
    }

    fn unfinished(&self) -> Vec<Arc<Batch>> {
        lock(&self.begun).iter().filter_map(Weak::upgrade).collect()
    }
}

impl Backend for Cpu {
    fn batch(&self, grid: &Grid, first: Unit) -> usize {
        // The first unit of a strip has the most cells.
        let block = grid.block(first);
        let Tier { recipe, pace, .. } = self.tier(grid.level(block.strip));
        let known = recipe.get().zip(*lock(pace));
        known.map_or(1, |(recipe, pace)| {
            self.units_together(recipe, pace * grid.cells(&block) as f64)
        })
    }

    fn most_threads(&self, grid: &Grid, units: usize) -> usize {
        Self::tiles(grid, units)
    }

    fn memory(&self, grid: &Grid, threads: usize) -> u64 {
        let of_level = |level| Shape::memory(grid, level, self.budget, threads) as u64;
        grid.levels.iter().map(of_level).max().unwrap_or(0)
    }

    fn worker<'a>(&'a self, grid: &'a Grid, thread: usize) -> Result<Box<dyn Worker + 'a>, Error> {
        // All threads begin on one level. Some make the others' recipes rather than wait for its.
        if let Some(level) =
            grid.levels.get(thread.wrapping_sub(1)).filter(|_| grid.n <= LAST_QUICK_N)
        {
            self.recipe(grid, level, &Meter::idle())?;
        }
        let workspace = Workspace::new(self.kernel, self.budget, self.widths);
        Ok(Box::new(CpuWorker { cpu: self, grid, announced: None, expected: None, workspace }))
    }
}

/// Some units of one strip, as a list of tiles that any thread may take from.
struct Batch {
    strip: usize,
    level: usize,
    units: Vec<Unit>,
    /// Each r0, and the place of its unit in `units`.
    r0s: Vec<(Ranked, usize)>,
    /// The r1, c0 and c1 that the units range over, and how many of each go with any of their r0.
    ranges: [Range<usize>; 3],
    needed: [usize; 3],
    next_tile: AtomicUsize,
    has_tiles: AtomicBool,
    sums: Mutex<Sums>,
}

/// What the finished tiles add up to.
#[derive(Default)]
struct Sums {
    /// For each unit.
    values: Vec<u128>,
    seconds: f64,
    tiles: usize,
}

impl Batch {
    fn new(grid: &Grid, units: &[Unit]) -> Self {
        let first = grid.block(units[0]);
        let (strip, level, ranges) = (first.strip, grid.level(first.strip), grid.ranges(&first));
        let of_unit =
            |(place, &unit)| level.rows[0][grid.block(unit).r0].iter().map(move |&r0| (r0, place));
        let r0s: Vec<_> = units.iter().enumerate().flat_map(of_unit).collect();
        let greatest = r0s.iter().map(|&(r0, _)| r0).max().expect("a unit has an r0");
        Self {
            strip,
            level: grid.strips[strip].level,
            units: units.to_vec(),
            r0s,
            needed: [0, 1, 2].map(|axis| {
                Level::within(&level.lists()[axis][ranges[axis].clone()], greatest).len()
            }),
            ranges,
            next_tile: 0.into(),
            has_tiles: true.into(),
            sums: Sums { values: vec![0; units.len()], ..Sums::default() }.into(),
        }
    }

    /// How many blocks of r1, of c0 and of c1 there are.
    fn blocks(&self, recipe: &Recipe) -> [usize; 3] {
        std::array::from_fn(|axis| {
            self.needed[axis].div_ceil(recipe.side(axis, &self.ranges[axis]))
        })
    }

    fn tiles(&self, recipe: &Recipe) -> usize {
        self.blocks(recipe).iter().product::<usize>() * self.r0s.len()
    }

    fn tile<'a>(&self, grid: &'a Grid, recipe: &Recipe, r0: Ranked, at: [usize; 3]) -> Tile<'a> {
        recipe.tile(grid, self.level, r0, &self.ranges, at)
    }

    /// A tile that no thread has taken, and the place of its unit. It may have no cells.
    ///
    /// The r0 change most often, since they share all pieces, and then the classes of the light
    /// colour's probes, since the heavy colour's take longer to list.
    fn take<'a>(&self, grid: &'a Grid, recipe: &Recipe) -> Option<(Tile<'a>, usize)> {
        let index = self.next_tile.fetch_add(1, Relaxed);
        if index + 1 >= self.tiles(recipe) {
            self.has_tiles.store(false, Relaxed);
        }
        let ((r0, place), mut rest) = (self.r0s[index % self.r0s.len()], index / self.r0s.len());
        let (blocks, mut at) = (self.blocks(recipe), [0; 3]);
        for axis in [1 + recipe.heavy, 2 - recipe.heavy, 0] {
            (at[axis], rest) = (rest % blocks[axis], rest / blocks[axis]);
        }
        (rest == 0).then(|| (self.tile(grid, recipe, r0, at), place))
    }

    /// Adds a tile's value to its unit. The thread that adds the last one gets the sums.
    fn add(&self, recipe: &Recipe, place: usize, value: u128, seconds: f64) -> Option<Sums> {
        let mut sums = lock(&self.sums);
        sums.values[place] += value;
        sums.seconds += seconds;
        sums.tiles += 1;
        (sums.tiles == self.tiles(recipe)).then(|| std::mem::take(&mut *sums))
    }

    fn may_need(&self, piece: &Key) -> bool {
        piece.level == self.level
            && self.ranges[0].contains(&piece.first_r1)
            && self.ranges[2 - piece.kind.colour].contains(&piece.first_class)
    }
}

struct CpuWorker<'a> {
    cpu: &'a Cpu,
    grid: &'a Grid,
    /// The next batch, and the pieces that are to be freed before it.
    announced: Option<(Arc<Batch>, Vec<Arc<Piece>>)>,
    /// The units of the run whose time is asked for, in ascending order, unless it has them all.
    expected: Option<Vec<Unit>>,
    workspace: Workspace,
}

impl CpuWorker<'_> {
    /// Counts tiles of the batch until all are taken.
    fn work_on(&mut self, batch: &Batch, meter: &Outlet) -> Result<(), Error> {
        let (cpu, grid, level) = (self.cpu, self.grid, self.grid.level(batch.strip));
        let (recipe, Tier { pace, timesheet, .. }) =
            (cpu.recipe(grid, level, meter)?, cpu.tier(level));
        let shelf = &cpu.shelf;
        if recipe.is_shelved && cpu.budget.threads > 1 {
            // A thread that would wait for another's lot of a piece lists the next piece instead.
            let [r1s, c0s, c1s] = batch.blocks(recipe);
            for (r1, classes) in (0..r1s).flat_map(|r1| (0..c0s.max(c1s)).map(move |it| (r1, it))) {
                let at = [r1, classes.min(c0s - 1), classes.min(c1s - 1)];
                let tile = &batch.tile(grid, recipe, batch.r0s[0].0, at);
                self.workspace.list_ahead(Order { tile, recipe, shelf, timesheet, meter })?;
            }
        }
        while let Some((tile, place)) = batch.take(grid, recipe) {
            let (mut value, mut seconds) = (0, 0.0);
            if tile.cells() > 0 {
                let order = Order { tile: &tile, recipe, shelf, timesheet, meter };
                let extent = Extent::Whole(tile.cells() as f64 * grid.cell_cost(batch.strip));
                let (sum, time) = self.workspace.count(order, extent)?;
                (value, seconds) = (sum, time.own + time.pieces[0] + time.pieces[1]);
            }
            if let Some(sums) = batch.add(recipe, place, value, seconds) {
                let cells: u64 = batch.units.iter().map(|&it| grid.cells(&grid.block(it))).sum();
                *lock(pace) = Some(sums.seconds / cells as f64);
                batch
                    .units
                    .iter()
                    .zip(sums.values)
                    .for_each(|(&unit, sum)| meter.finish(unit, sum));
            }
        }
        Ok(())
    }

    /// How many r0 of the run need the tile's pieces of this colour.
    fn r0s_that_need(&self, strip: usize, tile: &Tile, colour: usize) -> usize {
        let first_key = tile.sets(0)[0].key.max(tile.sets(2 - colour)[0].key);
        let among = |r0s: Range<usize>| {
            tile.level.rows[0][r0s].iter().filter(|r0| r0.key >= first_key).count()
        };
        let Some(units) = &self.expected else { return among(0..tile.level.rows[0].len()) };
        let first = units.partition_point(|&unit| self.grid.block(unit).strip < strip);
        let blocks = units[first..].iter().map(|&unit| self.grid.block(unit));
        blocks.take_while(|block| block.strip == strip).map(|block| among(block.r0)).sum()
    }
}

impl Worker for CpuWorker<'_> {
    fn announce(&mut self, units: &[Unit]) {
        let batch = Arc::new(Batch::new(self.grid, units));
        let mut begun = lock(&self.cpu.begun);
        begun.retain(|batch| batch.strong_count() > 0);
        begun.push(Arc::downgrade(&batch));
        drop(begun);
        // Announcements come in order. Any later, a slow thread could drop what newer batches share.
        let unfinished = self.cpu.unfinished();
        let needless =
            self.cpu.shelf.retain(|piece| unfinished.iter().any(|it| it.may_need(piece)));
        self.announced = Some((batch, needless));
    }

    /// The units are all of one strip.
    fn count(&mut self, units: &[Unit], meter: &Outlet) -> Result<(), Error> {
        if self.announced.is_none() {
            self.announce(units);
        }
        let (batch, needless) = self.announced.take().expect("it is there");
        drop(needless);
        self.work_on(&batch, meter)
    }

    fn can_help(&self) -> bool {
        self.cpu.unfinished().iter().any(|batch| batch.has_tiles.load(Relaxed))
    }

    fn help(&mut self, meter: &Outlet) -> Result<(), Error> {
        let oldest = self.cpu.unfinished().into_iter().find(|batch| batch.has_tiles.load(Relaxed));
        oldest.map_or(Ok(()), |batch| self.work_on(&batch, meter))
    }

    fn expect(&mut self, units: &[Unit]) {
        self.expected = Some(units.to_vec());
    }

    /// Times the tile of a random cell.
    fn seconds(&mut self, unit: Unit, random: &mut Random, meter: &Outlet) -> Result<f64, Error> {
        let (cpu, grid, block) = (self.cpu, self.grid, self.grid.block(unit));
        let (level, ranges) = (grid.level(block.strip), grid.ranges(&block));
        let (recipe, timesheet) = (cpu.recipe(grid, level, meter)?, &cpu.tier(level).timesheet);
        // The least r0 of a block may have no cells.
        let r0s = &level.rows[0][block.r0.clone()];
        let r0s = &r0s[r0s.partition_point(|&r0| level.cells(r0, &ranges) == 0)..];
        let r0 = r0s[random.below(r0s.len())];
        let sides = [0, 1, 2].map(|axis| recipe.side(axis, &ranges[axis]));
        let needed = [0, 1, 2]
            .map(|axis| Level::within(&level.lists()[axis][ranges[axis].clone()], r0).len());
        let at = [0, 1, 2].map(|axis| random.below(needed[axis]) / sides[axis]);
        let tile = &recipe.tile(grid, grid.strips[block.strip].level, r0, &ranges, at);

        // What is timed must be listed now.
        cpu.shelf.retain(|_| false);
        let order = Order { tile, recipe, shelf: &cpu.shelf, timesheet, meter };
        let (_, time) = self.workspace.count(order, Extent::Trial(random.next_u64()))?;

        let tiles = grid.cells(&block) as f64 / tile.cells() as f64;
        let together = cpu.units_together(recipe, time.own * tiles) * block.r0.len();
        let listing = |colour: usize| {
            // A piece that is kept serves every block of lanes, and every r0 of the strip or of the batch.
            let is_kept = recipe.is_shelved
                || colour == recipe.heavy
                    && tile.ranges[0] == ranges[0]
                    && tile.ranges[2 - colour] == ranges[2 - colour];
            let r0s = self.r0s_that_need(block.strip, tile, colour);
            let r0s = r0s.clamp(1, if is_kept { usize::MAX } else { together });
            let kept =
                if is_kept || colour == recipe.heavy { 1.0 } else { recipe.light_share_kept };
            let lanes = needed[1 + colour].div_ceil(sides[1 + colour]) as f64;
            time.pieces[colour] / r0s as f64 * (kept / lanes + 1.0 - kept)
        };
        Ok((time.own + listing(0) + listing(1)) * tiles)
    }
}
