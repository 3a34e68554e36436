//! How a memory cap is divided, and the largest tiles that it has room for.

use super::CLASSES;
use super::arrays::Placements;
use super::layers::Packing;
use super::sweep::Living;
use super::table::{RowOrder, Table};
use super::tile::{Kind, Role};
use crate::split::{Colour, Grid, Lattice, Level};

const MB: u64 = 1_000_000;

/// Stack, planes and other scratch space whose size is fixed.
const FIXED_PER_THREAD: u64 = MB;

/// A chunk of lanes, its narrower copies and its slots take at most about this many times its size.
const LANE_COPIES: usize = 6;

/// Sets that spread more have more placements than the level's mean, by up to about this factor.
pub(super) const HEADROOM: f64 = 1.5;

/// Divides a memory cap among the things that the threads hold.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Budget {
    pub(super) threads: usize,
    /// The bytes of one thread's tables, if every row were carried.
    pub(super) tables: usize,
    /// The placements in one thread's chunk of lanes.
    pub(super) lanes: usize,
    /// The bytes of one thread's chunk of probes, where a tile's pieces do not fit.
    pub(super) chunk: usize,
    /// The bytes of all the threads' pieces.
    pub(super) shelf: usize,
}

impl Budget {
    pub const LEAST_PER_THREAD: u64 = 8 * MB + FIXED_PER_THREAD;

    /// The size beyond which so many threads gain little.
    pub fn ample(n: u32, threads: u64) -> u64 {
        match n {
            ..=24 => (1000 + 1000 * threads) * MB,
            _ => (4000 + 2000 * threads) * MB,
        }
    }

    /// `bytes` must hold `LEAST_PER_THREAD` for each thread.
    pub fn new(bytes: u64, threads: usize) -> Self {
        let each = bytes / threads as u64 - FIXED_PER_THREAD;
        let size = |bytes: u64| usize::try_from(bytes).unwrap_or(usize::MAX);
        // Many threads share their pieces, so each has more left for its own tables.
        let tables = if threads < 8 { each / 5 } else { each / 3 };
        // What a thread has no use for goes to the shelf.
        let (tables, lanes) = (tables.min(400 * MB), (each / 8).min(400 * MB));
        let shelf = each - tables - lanes - each / 10;
        Self {
            threads,
            tables: size(tables),
            lanes: size(lanes) / LANE_COPIES / Placements::BYTES_EACH,
            chunk: size((shelf / 3).min(400 * MB)),
            shelf: size(shelf * threads as u64),
        }
    }

    /// The bytes of one tile's pieces. Threads count neighbouring tiles, of which several share theirs.
    fn pieces(self) -> usize {
        self.shelf / ((self.threads + 6) / 4)
    }
}

/// How many r1, c0 and c1 a tile has at most. In the sweep, they are necklaces.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shape(pub [usize; 3]);

impl Shape {
    /// The shape for this packing of the heavy colour: the largest that pays and fits.
    pub fn new(level: &Level, strip: [usize; 3], packing: Packing, budget: Budget) -> Self {
        match level.necklaces() {
            None => Self::of_sets(level, strip, packing, budget),
            Some(_) => Self::of_necklaces(level, strip, packing, budget),
        }
    }

    fn of_sets(level: &Level, strip: [usize; 3], packing: Packing, budget: Budget) -> Self {
        let colours = Colour::both(level);
        let heavy = Colour::heavy(&colours);
        // For c0 and c1: how many classes a tile has at least, and up to how many more pay.
        let (mut classes, mut most) = ([CLASSES; 2], [CLASSES; 2]);
        // More probes pay for a finer filter, which then outweighs a table beyond the L2 cache.
        let has_many = |colour: usize| colours[colour].probes.placements_per_class() > 50.0;
        if packing == Packing::Sparse {
            // A sparse layer has no byte for each class, so it takes more classes to fill it. Still
            // more pay for a finer filter, and share the listing of the probes.
            let that_fit = budget.lanes as f64 / colours[heavy].lanes.placements_per_class();
            (classes[heavy], most[heavy]) = (4 * CLASSES, (16 * CLASSES).min(that_fit as usize));
            most[1 - heavy] = if has_many(heavy) { 4 * CLASSES } else { CLASSES };
        } else if has_many(heavy) {
            (classes[1 - heavy], most[1 - heavy]) = (2 * CLASSES, 4 * CLASSES);
            most[heavy] = if has_many(1 - heavy) { 4 * CLASSES } else { CLASSES };
        }
        if strip[0] == 1 {
            // With no other r1 to share the planes, it takes many classes to pay for them.
            classes = [8 * CLASSES, 32 * CLASSES];
        }
        let mut shape = Self([strip[0], classes[0].min(strip[1]), classes[1].min(strip[2])]);
        while shape.is_too_large(level, budget) {
            let Self([r1s, classes @ ..]) = &mut shape;
            let widest = classes.iter_mut().max().expect("there are two");
            match *r1s {
                1 if *widest <= CLASSES => break,
                1 => *widest = (*widest / 2).next_multiple_of(CLASSES),
                _ => *r1s = r1s.div_ceil(2),
            }
        }
        for axis in [2 - heavy, 1 + heavy] {
            for classes in (shape.0[axis] + CLASSES..=most[axis - 1]).step_by(CLASSES) {
                let mut wider = shape;
                wider.0[axis] = classes.min(strip[axis]);
                if !wider.is_too_large(level, budget) {
                    shape = wider;
                }
            }
        }
        shape
    }

    fn of_necklaces(level: &Level, strip: [usize; 3], packing: Packing, budget: Budget) -> Self {
        let (m, per_class) =
            (level.n as usize / 2, Colour::both(level)[0].lanes.placements_per_class());
        let lines_each = |&x: &usize| {
            let lines = [m, level.black[0] as usize].map(|sets| (x * sets).div_ceil(CLASSES));
            1000 * (lines[0] + lines[1]) / x
        };
        let x = match packing {
            Packing::Dense => (200 / m..=330 / m).min_by_key(lines_each).expect("there are some"),
            Packing::Sparse => (budget.lanes as f64 / per_class).clamp(256.0, 512.0) as usize / m,
        };
        let mut shape = Self([strip[0], strip[1].min(x), strip[2]]);
        while shape.is_too_large(level, budget) && shape.0 != [1; 3] {
            let [v, x, y] = shape.0;
            // Only v and y make the heavy pieces smaller.
            let has_room_for_lanes = Self([v, 1, y]).is_too_large(level, budget) && v * y > 1;
            let axis = if x > v.max(y) && !has_room_for_lanes || v * y == 1 {
                1
            } else if v > y {
                0
            } else {
                2
            };
            // The next size that cuts the strip evenly.
            shape.0[axis] = strip[axis].div_ceil(strip[axis].div_ceil(shape.0[axis] - 1));
        }
        shape
    }

    fn is_too_large(self, level: &Level, budget: Budget) -> bool {
        // Probes that are too many for pieces are listed again for each tile. That is the lesser
        // evil only once a tile has too few rows to pay for its planes.
        let most_rows =
            Kind::all(level).into_iter().map(|kind| self.rows(level, kind)).fold(0, usize::max);
        let heavy = Kind { colour: Colour::heavy(&Colour::both(level)), is_late: [false; 2] };
        let spills = self.rows(level, heavy) > 8 * CLASSES && !self.has_pieces(level, budget);
        self.table_bytes(level, Table::MOST_BYTES_PER_CELL) > budget.tables
            || most_rows > RowOrder::MOST_ROWS
            || spills
    }

    pub fn sets(self, level: &Level, kind: Kind, role: Role) -> usize {
        self.0[kind.axis(role)] * kind.sets_each(level, role)
    }

    /// The rows of a join's table.
    pub fn rows(self, level: &Level, kind: Kind) -> usize {
        self.sets(level, kind, Role::ProbeRows) * self.sets(level, kind, Role::ProbeColumns)
    }

    /// The split has two tables at a time. The sweep has one, and its living counts.
    pub fn table_bytes(self, level: &Level, per_cell: usize) -> usize {
        let cells = |kind| {
            self.rows(level, kind)
                * self.sets(level, kind, Role::LaneColumns).next_multiple_of(CLASSES)
        };
        let all = Kind::all(level).into_iter().map(cells);
        match level.necklaces() {
            None => per_cell * all.sum::<usize>(),
            Some(it) => {
                per_cell * all.fold(0, usize::max)
                    + Living::bytes(self.0.map(|side| side * it.circle.0 as usize))
            }
        }
    }

    /// About what the pieces of each of a tile's joins take.
    pub fn piece_bytes(self, level: &Level) -> impl Iterator<Item = (Kind, f64)> {
        Kind::all(level).into_iter().map(move |kind| {
            let lattice = kind.lattices(level).probes;
            (
                kind,
                lattice.placements_per_class()
                    * (self.rows(level, kind) * probe_bytes(&lattice)) as f64,
            )
        })
    }

    /// The same for them all, and for a second copy of the largest while it is listed.
    pub fn all_piece_bytes(self, level: &Level) -> f64 {
        let (sum, most) = self
            .piece_bytes(level)
            .fold((0.0, 0.0), |(sum, most), (_, own)| (sum + own, own.max(most)));
        sum + most
    }

    /// Whether a tile's probes fit the memory all at once.
    pub fn has_pieces(self, level: &Level, budget: Budget) -> bool {
        // A block of necklaces has sets of every spread.
        let headroom = if level.necklaces().is_some() { 1.0 } else { HEADROOM };
        headroom * self.all_piece_bytes(level) <= budget.pieces() as f64
    }

    /// About how many bytes this many threads hold while they count the level.
    pub fn memory(grid: &Grid, level: &Level, budget: Budget, threads: usize) -> f64 {
        let (strip, colours) = (grid.widest_strip(level), Colour::both(level));
        let heavy =
            Kind { colour: Colour::heavy(&colours), is_late: [false, level.necklaces().is_some()] };
        let of_thread = |packing| {
            let shape = Self::new(level, strip, packing, budget);
            let lanes = colours[heavy.colour].lanes.placements_per_class()
                * shape.sets(level, heavy, Role::LaneColumns) as f64;
            shape.table_bytes(level, 1) as f64
                + lanes.min(budget.lanes as f64) * (LANE_COPIES * Placements::BYTES_EACH) as f64
        };
        let pieces = Self(strip).all_piece_bytes(level).min(budget.shelf as f64);
        pieces + threads as f64 * of_thread(Packing::Dense).max(of_thread(Packing::Sparse))
    }
}

/// About what a probe takes, whether it is sorted or encoded.
pub(super) fn probe_bytes(lattice: &Lattice) -> usize {
    Placements::BYTES_EACH.max(4 + lattice.queens as usize)
}
