//! How the tiles of a level are counted on one GPU. These choices affect the time alone.

use std::sync::Arc;

use rayon::prelude::*;

use super::abi::{self, MAX_CLASSES};
use super::layout::{Table, staged_bytes};
use super::model::{Draft, Model};
use super::pruning::Pruning;
use crate::split::{Colour, Filter, Grid, Level};

/// The model's cycles that each multiprocessor spends on a launch, and the most for a single tile,
/// which gains by being larger. An H200 took about four times the model's time.
struct Lengths {
    launch: f64,
    tile: f64,
}

/// A run can stop only between launches, so each should take well under a second.
const USUAL: Lengths = Lengths { launch: 1e8, tile: 2e8 };
/// About a twentieth of a second on an H200, and a tenth on a GPU with half its speed.
const WITH_WATCHDOG: Lengths = Lengths { launch: 2e7, tile: 1e7 };
/// A tile of one cell cannot be cut, so it may be this long under a watchdog. That is enough up to
/// n = 30.
const LONGEST_WATCHED_CELL: f64 = 4e7;
/// Keeps the host's memory small, and a grid's second dimension within its 16 bits.
const MOST_TILES: usize = 8192;
/// Cells start at 8 bits up to this n, where few tiles have a larger one, and at 16 bits above.
const LAST_NARROW_N: u32 = 23;

/// What one worker has of its GPU.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Limits {
    pub bytes: usize,
    /// How many blocks run at once, and the dynamic shared memory of each.
    pub blocks: usize,
    pub shared: usize,
    pub has_watchdog: bool,
}

pub(super) struct Tiling {
    /// That of the levels that it is for.
    pub black: [u32; 2],
    pub colours: [Colour; 2],
    /// The colour with more queens, which fills the table.
    pub first: usize,
    pub cell_bits: u32,
    /// How many c0 and c1 a tile has at most.
    pub classes: [usize; 2],
    pub filters: [Filter; 2],
    /// For the first colour.
    pub pruning: Option<Pruning>,
    pub tiles_per_launch: usize,
    pub is_safe_from_watchdog: bool,
}

impl Tiling {
    /// For each level of plain sets. It needs to be called inside a thread pool.
    pub fn all(grid: &Grid, limits: Limits) -> Arc<[Self]> {
        grid.levels.par_iter().map(|level| Self::new(level, limits)).collect()
    }

    /// Takes the largest tile whose table fits, and halves it until it is quick and small enough.
    fn new(level: &Level, limits: Limits) -> Self {
        let colours = Colour::both(level);
        let first = Colour::heavy(&colours);
        let cell_bits = if level.n <= LAST_NARROW_N { 8 } else { 16 };
        let classes = largest_tile(level, &colours, first, cell_bits, limits.shared);
        let model = Model::new(level, &colours, classes);

        let lengths = if limits.has_watchdog { WITH_WATCHDOG } else { USUAL };
        let mut draft = model.draft(classes);
        while draft.cycles > lengths.tile || draft.bytes(model.r1s, 1.0) > limits.bytes as f64 {
            let halved = |parity: usize| {
                let mut classes = draft.classes;
                classes[parity] = classes[parity].div_ceil(2);
                (classes != draft.classes).then(|| model.draft(classes))
            };
            let per_cell =
                |draft: &Draft| draft.cycles / (draft.classes[0] * draft.classes[1]) as f64;
            match (0..2).filter_map(halved).min_by(|a, b| per_cell(a).total_cmp(&per_cell(b))) {
                Some(smaller) => draft = smaller,
                None => break,
            }
        }

        let rounds =
            (lengths.launch / abi::BLOCKS_PER_MULTIPROCESSOR as f64 / draft.cycles).max(1.0);
        let r0s = (limits.bytes as f64 - draft.bytes(model.r1s, 0.0)) / draft.bytes(0.0, 1.0);
        let tiles = (rounds.floor() * limits.blocks as f64).min(r0s.floor().max(1.0) * model.r1s);
        let Draft { classes, filters, cycles, .. } = draft;
        Self {
            black: level.black,
            colours,
            first,
            cell_bits,
            classes,
            filters,
            pruning: Pruning::where_it_pays(level),
            tiles_per_launch: MOST_TILES.min(tiles as usize),
            is_safe_from_watchdog: !limits.has_watchdog || cycles <= LONGEST_WATCHED_CELL,
        }
    }
}

/// Enough memory for a tile of one cell of the level, with its filter.
pub(super) fn least_bytes(level: &Level) -> usize {
    let placements = Colour::both(level).map(|colour| colour.lanes.placements_per_class());
    1_000_000 + (500.0 * placements[0].max(placements[1])) as usize
}

fn largest_tile(
    level: &Level,
    colours: &[Colour; 2],
    first: usize,
    cell_bits: u32,
    shared: usize,
) -> [usize; 2] {
    let stage =
        colours.iter().map(|colour| staged_bytes(&colour.probes)).fold(shared * 2 / 5, usize::max);
    // A tag has 16 bits.
    let room = (shared - stage).min(1 << 16);
    // The kernels number a set's placements in 32 bits.
    let queens = colours[first].lanes.queens.max(colours[first].probes.queens);
    assert!(queens <= abi::MAX_QUEENS, "the spread bound allows no more");
    let most = MAX_CLASSES.min((u32::MAX / (1..=queens).product::<u32>()) as usize);

    let all = level.columns.each_ref().map(Vec::len);
    let mut classes = all.map(|all| all.min(most));
    while Table::new(classes[first], classes[1 - first], cell_bits).bytes > room {
        classes[usize::from(classes[1] > classes[0])] -= 1;
    }
    [0, 1].map(|parity| all[parity].div_ceil(all[parity].div_ceil(classes[parity])))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::MAX_N;

    /// What Turing, with the least shared memory, gives a block.
    const LEAST_SHARED: usize = 30 * 1024;

    #[test]
    fn every_level_leaves_room_for_a_slab_beside_its_table_at_every_width() {
        for level in (0..=MAX_N).flat_map(Level::all) {
            let colours = Colour::both(&level);
            let first = Colour::heavy(&colours);
            let slab = staged_bytes(&colours[0].probes).max(staged_bytes(&colours[1].probes));
            for shared in [LEAST_SHARED, 47 * 1024, 111 * 1024] {
                let mut classes = largest_tile(&level, &colours, first, 8, shared);
                for cell_bits in [8, 16, 32] {
                    let table = Table::new(classes[first], classes[1 - first], cell_bits);
                    assert!(table.bytes + slab <= shared && table.bytes <= 1 << 16);
                    classes = classes.map(|classes| classes.div_ceil(2));
                }
            }
        }
    }

    #[test]
    fn a_watchdog_gets_smaller_tiles_and_one_round_of_them_in_a_launch() {
        let level = Level::all(27).into_iter().find(|level| level.black == [8, 7]).unwrap();
        let [usual, watched] = [false, true].map(|has_watchdog| {
            let limits = Limits { bytes: 1 << 32, blocks: 80, shared: 47 * 1024, has_watchdog };
            Tiling::new(&level, limits)
        });
        let cells =
            |tiling: &Tiling| tiling.tiles_per_launch * tiling.classes[0] * tiling.classes[1];
        assert!(watched.is_safe_from_watchdog && watched.tiles_per_launch == 80);
        assert!(4 * cells(&watched) <= cells(&usual), "{} {}", cells(&watched), cells(&usual));
    }

    #[test]
    fn one_cell_of_the_largest_level_fits_the_least_memory_and_that_a_card_of_8_gb() {
        let level = Level::all(MAX_N).pop().unwrap();
        assert_eq!(level.black, [abi::MAX_QUEENS; 2]);
        let colours = Colour::both(&level);
        let cell = Model::new(&level, &colours, [1, 1]).draft([1, 1]);
        assert!(cell.bytes(1.0, 1.0) <= least_bytes(&level) as f64);
        assert!(cell.cycles > LONGEST_WATCHED_CELL);
        assert!(least_bytes(&level) < 2_000_000_000);
    }
}
