//! Where the colour split's time goes on a CPU. `cargo bench --features stats --bench levels` shows it.

use super::budget::Budget;
use super::common::Cpu;
use super::timesheet::{Entries, Step};
use crate::run::{Total, lock};
use crate::simd::Supported;
use crate::split::cost::Grid;
use crate::split::plan::SplitPlan;
use crate::{Cancel, Error, Kernel, MAX_N};

/// The work of one level of a count. Pairs, matches and loads are those of both colours.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LevelStats {
    /// The queens on black squares.
    pub black_queens: u32,
    /// The cells that are counted, after symmetry.
    pub cells: u64,
    /// The pairs of a lane placement and a probe, before the filter.
    pub pairs: u128,
    /// The pairs that have no diagonal in common.
    pub matches: u128,
    /// The planes that the join's inner loop reads.
    pub loads: u128,
    /// All its time.
    pub seconds: f64,
    /// The part of that which goes into growing filters and listing probes.
    pub set_up_seconds: f64,
    /// Its longest chain of work that threads cannot share. Levels do not wait for each other.
    pub chain_seconds: f64,
}

impl LevelStats {
    /// Counts the board on one thread, with the best kernel unless one is given.
    ///
    /// # Errors
    ///
    /// Fails if `n` is above [`MAX_N`], or if this CPU lacks the kernel.
    pub fn measure(n: u32, kernel: Option<Kernel>) -> Result<Vec<Self>, Error> {
        if n > MAX_N {
            return Err(Error::BoardTooLarge(n));
        }
        let grid = Grid::new(n, None);
        let budget = Budget::new(Budget::ample_per_thread(n), 1);
        let cpu = Cpu::new(&grid, Supported::choose(kernel)?, budget);
        let timesheets = cpu.timesheets.clone();
        let plan = SplitPlan { grid, backend: Box::new(cpu) };
        Total::of(&plan, 1, &Cancel::new(), |_| {})?;
        let levels = plan.grid.levels.iter().zip(timesheets.iter());
        Ok(levels
            .map(|(level, timesheet)| Self::new(level.black_queens()[0], &lock(&timesheet.0)))
            .collect())
    }

    fn new(black_queens: u32, entries: &Entries) -> Self {
        let &Entries { seconds, longest, cells, pairs, matches, loads, .. } = entries;
        Self {
            black_queens,
            cells,
            pairs,
            matches,
            loads,
            seconds: seconds.iter().sum(),
            set_up_seconds: seconds[..Step::Tile as usize].iter().sum(),
            chain_seconds: longest.iter().sum(),
        }
    }
}
