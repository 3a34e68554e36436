//! The load bound on a GPU: the levels that use it, and what it leaves of a tile.

use std::env;

use crate::random::Random;
use crate::split::{Colour, Level, Loads, Ranked, Spread};

/// Weighing a placement takes time too. So a level uses the bound only if that rules out this share
/// of its cells outright. With fewer, it saves about 1% of the join's loads, or none.
const LEAST_HOPELESS: f64 = 0.1;
const SAMPLED_CELLS: usize = 500;

/// Turns the bound off, so that a run without it can be compared.
const SWITCH: &str = "QUEENS_NO_LOAD_BOUND";

/// The bound for the colour with more queens. The other has diagonals to spare.
pub(super) struct Pruning {
    pub loads: Loads,
    colour: Colour,
}

/// The greatest spreads among some lane classes, and among some probe classes.
pub(super) type Widest = [Spread; 2];

impl Pruning {
    pub fn where_it_pays(level: &Level) -> Option<Self> {
        let colours = Colour::both(level);
        let heavy = Colour::heavy(&colours);
        let colour = colours.into_iter().nth(heavy)?;
        let pruning = Self { loads: Loads::of_level(level, heavy), colour };
        let is_off = env::var_os(SWITCH).is_some_and(|value| !value.is_empty());
        (!is_off && pruning.hopeless_share(level) >= LEAST_HOPELESS).then_some(pruning)
    }

    fn hopeless_share(&self, level: &Level) -> f64 {
        let mut random = Random::new(0);
        let is_hopeless = |_: &usize| {
            let lists = [&level.rows[0], &level.rows[1], &level.columns[0], &level.columns[1]];
            let [r0, r1, c0, c1] = lists.map(|sets| sets[random.below(sets.len())]);
            self.heaviest([r0, r1], self.widest([&[c0], &[c1]])).is_none()
        };
        (0..SAMPLED_CELLS).filter(is_hopeless).count() as f64 / SAMPLED_CELLS as f64
    }

    /// For a block of c0 and a block of c1.
    pub fn widest(&self, columns: [&[Ranked]; 2]) -> Widest {
        [&self.colour.lanes, &self.colour.probes].map(|lattice| {
            let classes = columns[lattice.column_parity].iter();
            let spreads = classes.map(|class| self.loads.column_spread(lattice, class.set));
            spreads.max().unwrap_or_default()
        })
    }

    /// The greatest loads of a lane placement and of a probe that can match in the tile of this r0
    /// and r1. `None` if the tile has no match.
    pub fn heaviest(&self, rows: [Ranked; 2], widest: Widest) -> Option<[u32; 2]> {
        let lattices = [&self.colour.lanes, &self.colour.probes];
        self.loads.heaviest([0, 1].map(|side| {
            let spread = self.loads.row_spread(lattices[side], rows[side].set);
            self.loads.lightest(lattices[side], spread, widest[side])
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_lopsided_levels_use_the_bound() {
        let with_the_bound = |n| {
            let levels = Level::all(n).into_iter();
            let pruned = levels.filter(|level| Pruning::where_it_pays(level).is_some());
            let black = pruned.map(|level| level.black[0] + level.black[1]);
            let mut heavy: Vec<_> = black.map(|queens| queens.max(n - queens)).collect();
            heavy.sort_unstable();
            heavy
        };
        assert_eq!(with_the_bound(22), [16]);
        assert_eq!(with_the_bound(27), [18, 19, 20, 21]);
    }
}
