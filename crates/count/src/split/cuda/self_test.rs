//! Holds a GPU to the CPU's unit values on a few small counts, before it is trusted with any other.

use std::sync::Arc;

use super::backend::{self, Cuda, Hardship, Share};
use super::card::Card;
use super::tiling::Tiling;
use crate::run::{Run, Unit};
use crate::simd::Supported;
use crate::split::{Backend, Budget, Cpu, Grid, Level, SplitPlan};
use crate::{Cancel, Error, MAX_N};

/// n, and the black rows.
const TRIALS: [(u32, Option<u32>, Hardship); 4] = [
    // The weights of an even board, and cells that outgrow first 8 bits and then 16.
    (12, None, Hardship { increment: 30_000, ..Hardship::NONE }),
    // The weights of an odd board, the load bound on each colour, and launches that do not fit.
    (13, None, Hardship { bytes: 250_000, ..Hardship::NONE }),
    // A single tile that does not fit.
    (16, Some(0xe364), Hardship { bytes: 50_000, ..Hardship::NONE }),
    // A full table, and a filter with many groups.
    (20, Some(0xd2b5e), Hardship::NONE),
];

/// The join has a loop for each number of queens on a lattice, and the trials reach only the first
/// few. These cells of the largest board reach the others up to 11. One with 12 would take too long.
const CELLS: [Cell; 4] = [
    Cell { queens: 8, rows: 0xce59_708b, bytes: 2_000_000 },
    Cell { queens: 9, rows: 0xcede_41cb, bytes: 8_000_000 },
    Cell { queens: 10, rows: 0xf36c_f18f, bytes: 40_000_000 },
    Cell { queens: 11, rows: 0xfda2_7d3f, bytes: 200_000_000 },
];

struct Cell {
    /// On each of black's lattices. White's have the rest of 16.
    queens: u32,
    /// Black's rows, which are its columns too.
    rows: u32,
    /// The memory that it is counted in.
    bytes: usize,
}

impl Cell {
    /// Those that matter for this board: no lattice holds more than 0.4 n queens.
    fn for_board(n: u32) -> impl Iterator<Item = Self> {
        CELLS.into_iter().filter(move |cell| 5 * cell.queens <= 2 * n)
    }

    fn grid(&self) -> Grid {
        let mut level = Level::of_black_rows(MAX_N, self.rows).expect("the cell has solutions");
        level.columns = level.rows.clone();
        Grid::of_level(level)
    }
}

/// The memory that the test needs on the GPU.
pub(super) fn least_bytes(n: u32) -> usize {
    Cell::for_board(n).map(|cell| cell.bytes).fold(CELLS[0].bytes, usize::max)
}

/// Tests the GPU, which has `free` bytes, for a count of an `n` × `n` board. The trials are the
/// same for every n, with more at the end for larger ones. So it leaves out as many as the GPU has
/// `passed`, and returns how many it has passed now.
pub(super) fn run(
    card: &Arc<Card>,
    free: usize,
    passed: usize,
    n: u32,
    kernel: Supported,
    cancel: &Cancel,
) -> Result<usize, Error> {
    let compare = |grid: &dyn Fn() -> Grid, hardship: Hardship| {
        let (on_cpu, on_gpu) = (grid(), grid());
        let n = on_cpu.n;
        let cpu = Cpu::new(kernel, Budget::new(Budget::LEAST_PER_THREAD, 1));
        let limits = backend::limits(card, free, &on_gpu);
        let share = Share { card: card.clone(), limits, tilings: Tiling::all(&on_gpu, limits) };
        let gpu = Cuda { shares: vec![share], hardship, paces: Default::default() };
        let expected = values(on_cpu, cpu, cancel)?;
        let scaled = expected.into_iter().map(|value| value * u128::from(hardship.increment));
        if !scaled.eq(values(on_gpu, gpu, cancel)?) {
            return Err(card.gpu.failure(format!(
                "in its self-test, it disagrees with the CPU at n = {n}. The GPU, its driver or \
                 this program is at fault"
            )));
        }
        Ok(())
    };
    for (n, black_rows, hardship) in TRIALS.into_iter().skip(passed) {
        compare(&|| Grid::new(n, black_rows), hardship)?;
    }
    for cell in Cell::for_board(n).skip(passed.saturating_sub(TRIALS.len())) {
        compare(&|| cell.grid(), Hardship { bytes: cell.bytes, ..Hardship::NONE })?;
    }
    card.settle().map_err(|error| card.gpu.driver_failure(error))?;
    Ok(passed.max(TRIALS.len() + Cell::for_board(n).count()))
}

fn values(
    grid: Grid,
    backend: impl Backend + 'static,
    cancel: &Cancel,
) -> Result<Vec<u128>, Error> {
    let units: Vec<Unit> = (0..grid.units()).collect();
    let plan = SplitPlan { grid, backend: Box::new(backend) };
    let mut values = vec![0; units.len()];
    Run { plan: &plan, units: &units, cost_done: 0.0, threads: 1, cancel }.execute(
        |finished, _| {
            finished.iter().for_each(|&(unit, value)| values[unit as usize] = value);
            Ok(())
        },
    )?;
    Ok(values)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A GPU that finds no match at all would pass a trial whose value is 0.
    #[test]
    fn each_cell_has_its_queens_and_some_solutions() {
        let kernel = Supported::choose(None).unwrap();
        for cell in CELLS {
            let grid = cell.grid();
            assert_eq!(grid.levels[0].black, [cell.queens; 2]);
            let cpu = Cpu::new(kernel, Budget::new(Budget::LEAST_PER_THREAD, 1));
            assert!(values(grid, cpu, &Cancel::new()).unwrap()[0] > 0, "{:#x}", cell.rows);
        }
    }
}
