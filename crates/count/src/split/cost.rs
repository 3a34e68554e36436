//! About how long the units take. That steers the threads and the progress, and never a count.

use std::ops::Deref;

use super::colour::Colour;
use super::units::{Level, Necklaces, Units};
use crate::run::Unit;

/// The frozen units, with estimates of their time.
pub(crate) struct Grid {
    units: Units,
    /// For each level, the estimated time of one cell.
    cell_costs: Vec<f64>,
}

impl From<Units> for Grid {
    fn from(units: Units) -> Self {
        Self { cell_costs: units.levels.iter().map(cell_cost).collect(), units }
    }
}

impl Deref for Grid {
    type Target = Units;

    fn deref(&self) -> &Units {
        &self.units
    }
}

impl Grid {
    /// The whole board, or only the solutions whose black queens stand on `black_rows`.
    pub fn new(n: u32, black_rows: Option<u32>) -> Self {
        Units::new(n, black_rows).into()
    }

    /// The whole board by the sweep. n is even.
    pub fn sweep(n: u32) -> Self {
        Units::sweep(n).into()
    }

    /// All of a level's cells as one unit.
    pub fn of_level(level: Level) -> Self {
        Units::of_level(level).into()
    }

    /// The value of a unit of the sweep, from those that `count` gives for grids of its plain cells.
    pub fn by_plain_cells<E>(
        &self,
        unit: Unit,
        mut count: impl FnMut(Self) -> Result<u128, E>,
    ) -> Result<u128, E> {
        let levels = self.plain_levels(&self.block(unit)).expect("the unit is one of the sweep");
        let values = levels
            .into_iter()
            .map(|(level, factor)| Ok(count(Self::of_level(level))? * u128::from(factor)));
        Ok(values.sum::<Result<u128, E>>()? / u128::from(Necklaces::PLAIN_SCALE))
    }

    /// The most r1, c0 and c1 in any strip of the levels that have as many queens as this one.
    pub fn widest_strip(&self, level: &Level) -> [usize; 3] {
        let alike =
            self.strips.iter().filter(|strip| self.levels[strip.level].black == level.black);
        alike.fold([1; 3], |most, strip| {
            let own = [strip.r1.len(), self.levels[strip.level].columns[0].len(), strip.c1.len()];
            std::array::from_fn(|axis| most[axis].max(own[axis]))
        })
    }

    /// The level with the most cells of those that have as many queens as this one.
    pub fn fullest(&self, level: &Level) -> &Level {
        let alike = self.levels.iter().filter(|other| other.black == level.black);
        alike
            .max_by_key(|it| {
                it.rows[0].len() * it.lists().map(<[_]>::len).iter().product::<usize>()
            })
            .expect("it is a level of this grid")
    }

    /// The estimated time of one of the strip's cells.
    pub fn cell_cost(&self, strip: usize) -> f64 {
        self.cell_costs[self.strips[strip].level]
    }

    /// The estimated time of a unit.
    pub fn cost(&self, unit: Unit) -> f64 {
        let block = self.block(unit);
        self.cells(&block) as f64 * self.cell_cost(block.strip)
    }
}

/// A cell has m² pairs of placements on each colour, but vectors and the filter leave about m^0.8 of
/// that time. This fits the levels of one n to within a factor of two, on boards of 20 to 24.
fn cell_cost(level: &Level) -> f64 {
    let of_colour = |colour: Colour| 1.0 + colour.probes.placements_per_class().powf(0.8);
    Colour::both(level).into_iter().map(of_colour).sum()
}
