//! Some units of one strip, as a list of tiles that any thread may take from.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use super::recipe::Recipe;
use super::shelf::{Shelf, Shelves};
use super::tile::Tile;
use crate::run::{Unit, lock};
use crate::split::cost::Grid;
use crate::split::units::{Level, Ranked};

pub(super) struct Batch {
    pub strip: usize,
    pub units: Vec<Unit>,
    /// The whole strip's. Each batch takes it over from the one before, so it is filled only once.
    pub shelf: Arc<Shelf>,
    /// Each r0, and the place of its unit in `units`.
    r0s: Vec<(Ranked, usize)>,
    /// The r1, c0 and c1 that the units range over, and how many of each go with any of their r0.
    ranges: [(Range<usize>, usize); 3],
    next_tile: AtomicUsize,
    sums: Mutex<Sums>,
}

/// What the finished tiles add up to.
#[derive(Default)]
pub(super) struct Sums {
    /// For each unit.
    pub values: Vec<u128>,
    pub seconds: f64,
    tiles: usize,
}

impl Batch {
    pub fn new(grid: &Grid, units: &[Unit], shelves: &Shelves) -> Self {
        let first = grid.block(units[0]);
        let (strip, level) = (first.strip, grid.level(first.strip));
        let of_unit =
            |(place, &unit)| level.rows[0][grid.block(unit).r0].iter().map(move |&r0| (r0, place));
        let r0s: Vec<_> = units.iter().enumerate().flat_map(of_unit).collect();
        let greatest = r0s.iter().map(|&(r0, _)| r0).max().expect("a unit has an r0");
        let ranges = [
            (&level.rows[1], grid.strips[strip].r1.clone()),
            (&level.columns[0], first.c0),
            (&level.columns[1], 0..level.columns[1].len()),
        ]
        .map(|(sets, range)| (range.clone(), Level::within(&sets[range], greatest).len()));
        let sums = Sums { values: vec![0; units.len()], ..Sums::default() }.into();
        let shelf = shelves.of((strip, None));
        Self { strip, units: units.to_vec(), shelf, r0s, ranges, next_tile: 0.into(), sums }
    }

    /// How many blocks of r1, of c0 and of c1 there are.
    fn blocks(&self, recipe: &Recipe) -> [usize; 3] {
        std::array::from_fn(|axis| self.ranges[axis].1.div_ceil(recipe.shape.sides()[axis]))
    }

    fn tiles(&self, recipe: &Recipe) -> usize {
        self.blocks(recipe).iter().product::<usize>() * self.r0s.len()
    }

    fn tile<'a>(&self, level: &'a Level, recipe: &Recipe, r0: Ranked, at: [usize; 3]) -> Tile<'a> {
        let [r1, c0, c1] = std::array::from_fn(|axis| {
            let (all, size) = (&self.ranges[axis].0, recipe.shape.sides()[axis]);
            let start = all.start + at[axis] * size;
            start..all.end.min(start + size)
        });
        Tile { level, r0, r1, columns: [c0, c1] }
    }

    /// For each piece that the batch needs: a tile that has it, and its colour.
    pub fn pieces<'a>(
        &self,
        level: &'a Level,
        recipe: &Recipe,
    ) -> impl Iterator<Item = (Tile<'a>, usize)> {
        let [r1s, c0s, c1s] = self.blocks(recipe);
        let of_r1 = move |r1| {
            (0..c1s).map(move |c1| ([r1, 0, c1], 0)).chain((0..c0s).map(move |c0| ([r1, c0, 0], 1)))
        };
        let in_tile = move |(at, colour)| (self.tile(level, recipe, self.r0s[0].0, at), colour);
        (0..r1s).flat_map(of_r1).map(in_tile)
    }

    /// A tile that no thread has taken, and the place of its unit. It may have no cells.
    ///
    /// The r0 change most often, since they share both pieces, and then the classes of the light
    /// colour's probes, since the heavy colour's take longer to list.
    pub fn take<'a>(&self, level: &'a Level, recipe: &Recipe) -> Option<(Tile<'a>, usize)> {
        let index = self.next_tile.fetch_add(1, Relaxed);
        let ((r0, place), mut rest) = (self.r0s[index % self.r0s.len()], index / self.r0s.len());
        let (blocks, mut at) = (self.blocks(recipe), [0; 3]);
        for axis in [1 + recipe.heavy, 2 - recipe.heavy, 0] {
            (at[axis], rest) = (rest % blocks[axis], rest / blocks[axis]);
        }
        (rest == 0).then(|| (self.tile(level, recipe, r0, at), place))
    }

    /// Adds a tile's value to its unit. The thread that adds the last one gets the sums.
    pub fn add(&self, recipe: &Recipe, place: usize, value: u128, seconds: f64) -> Option<Sums> {
        let mut sums = lock(&self.sums);
        sums.values[place] += value;
        sums.seconds += seconds;
        sums.tiles += 1;
        (sums.tiles == self.tiles(recipe)).then(|| std::mem::take(&mut *sums))
    }
}
