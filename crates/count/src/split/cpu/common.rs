//! What all the threads of a count share.

use std::sync::{Arc, Mutex, OnceLock, Weak};

use super::batch::Batch;
use super::budget::Budget;
use super::recipe::Recipe;
use super::shelf::Shelves;
use super::table::Carried;
use super::timesheet::{Step, Timesheet};
use super::{CLASSES, shape};
use crate::simd::Supported;
use crate::split::cost::Grid;
use crate::split::plan::units_in_time;
use crate::split::units::Level;

/// The most units that share one listing of the pieces that the shelf cannot keep.
const MOST_UNITS: usize = 16;

pub(crate) struct Cpu {
    pub(super) kernel: Supported,
    pub(super) budget: Budget,
    pub(super) carry_bits: u8,
    /// For each level, made when it is first needed.
    pub(super) recipes: Vec<OnceLock<Recipe>>,
    /// For each level, the seconds that a cell took in the last batch.
    pub(super) paces: Mutex<Vec<Option<f64>>>,
    pub(super) shelves: Shelves,
    /// The batches that may have tiles left.
    pub(super) begun: Mutex<Vec<Weak<Batch>>>,
    /// For each level.
    pub(super) timesheets: Arc<[Timesheet]>,
}

impl Cpu {
    pub fn new(grid: &Grid, kernel: Supported, budget: Budget) -> Self {
        Self {
            kernel,
            budget,
            carry_bits: Carried::BITS,
            recipes: grid.levels.iter().map(|_| OnceLock::new()).collect(),
            paces: vec![None; grid.levels.len()].into(),
            shelves: Shelves::new(budget.shelf),
            begun: Mutex::default(),
            timesheets: grid.levels.iter().map(|_| Timesheet::default()).collect(),
        }
    }

    /// About the most tiles that this many units have.
    pub fn tiles(grid: &Grid, units: usize) -> usize {
        let of_level = |level: &Level| {
            level.columns.iter().map(|sets| sets.len().div_ceil(CLASSES)).product::<usize>()
        };
        units.saturating_mul(grid.levels.iter().map(of_level).max().unwrap_or(1))
    }

    pub(super) fn recipe(&self, grid: &Grid, level: usize) -> &Recipe {
        let make = || Recipe::new(&grid.levels[level], self.kernel, self.budget);
        self.recipes[level].get_or_init(|| self.timesheets[level].time(Step::Recipe, make))
    }

    /// How many units that have this many cells are counted together.
    pub(super) fn units_together(&self, level: &Level, cells: u64, pace: Option<f64>) -> usize {
        match pace {
            Some(pace) if !shape::can_shelve(level, self.budget) => {
                units_in_time(pace * cells as f64, MOST_UNITS)
            }
            _ => 1,
        }
    }
}
