//! How many units a GPU's worker takes together.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::time::Duration;

use crate::run::{Unit, lock};
use crate::split::Grid;
use crate::split::units_in_time;

/// Up to this n a full batch takes an H200 about half a minute, so the first needs no timing.
const LAST_QUICK_N: u32 = 26;

/// Enough r0 to pay for listing the probes. Large units have less to gain.
pub(super) fn most_units(grid: &Grid) -> usize {
    match grid.n {
        ..=LAST_QUICK_N => 32,
        31.. => 1,
        _ => 4,
    }
}

/// For each level, the seconds for a unit of cost in its last batch.
#[derive(Default)]
pub(super) struct Paces(Mutex<BTreeMap<usize, f64>>);

impl Paces {
    pub fn note(&self, grid: &Grid, batch: &[Unit], time: Duration) {
        let cost: f64 = batch.iter().map(|&unit| grid.cost(unit)).sum();
        lock(&self.0).insert(level(grid, batch[0]), time.as_secs_f64() / cost);
    }

    pub fn units_together(&self, grid: &Grid, first: Unit) -> usize {
        match lock(&self.0).get(&level(grid, first)) {
            Some(pace) => units_in_time(pace * grid.cost(first), most_units(grid)),
            None if grid.n <= LAST_QUICK_N => most_units(grid),
            None => 1,
        }
    }
}

pub(super) fn level(grid: &Grid, unit: Unit) -> usize {
    grid.strips[grid.block(unit).strip].level
}

#[test]
fn long_units_are_counted_alone() {
    let (grid, paces) = (Grid::new(27, None), Paces::default());
    assert_eq!(paces.units_together(&grid, 0), 1);
    let after = |seconds| {
        paces.note(&grid, &[0], Duration::from_secs(seconds));
        paces.units_together(&grid, 0)
    };
    assert_eq!([1, 100, 1000].map(after), [4, 2, 1]);
}
