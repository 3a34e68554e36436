//! About how long the units take. That steers the threads and the progress, and never a count.

use std::ops::Deref;

use super::colour::Colour;
use super::units::{Level, R1_BLOCK, Units};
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

    /// The most r1 in any of the level's strips.
    pub fn widest_strip(level: &Level) -> usize {
        let r1s = level.rows[1].len();
        r1s.div_ceil(r1s.div_ceil(R1_BLOCK))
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
