//! The row-by-row engine: a depth-first search over bit masks that visits every solution.
//!
//! It knows a problem as each row's *allowed* squares, with bit c for column c. `prefix` cuts the tree
//! into units, `walk` goes down from a prefix one state at a time, and `search` finishes the subtrees,
//! many states at once. `list` gets the solutions themselves from the same search, and `turn` finds the
//! cheapest way up for a position. `docs/row-by-row.md` has the method.

mod list;
mod prefix;
pub(crate) mod search;
#[cfg(test)]
mod tests;
pub(crate) mod turn;
mod walk;

use queens_board::{Position, Problem, Square, Symmetry, bits};

pub(crate) use self::list::Cursor;
pub use self::list::{Batch, Listing};
pub use self::prefix::Prefix;
pub use self::search::State;
use self::turn::Turn;
pub use self::turn::tightened;
pub use self::walk::Walk;
use crate::Error;
use crate::random::Random;
use crate::run::{Outlet, Plan, Unit, Worker};
use crate::simd::Supported;

/// Each row's squares that the position and the row set leave, by the plain rules. n is at most `MAX_N`.
pub fn allowed_squares(problem: &Problem) -> Vec<u32> {
    let by_position = problem.position.as_ref().map(allowed_by);
    let open = rows_where(problem.n, |square| !problem.forbids(square));
    (0..open.len()).map(|row| open[row] & by_position.as_ref().map_or(!0, |it| it[row])).collect()
}

/// The search would meet a queen in a low row late, so the fixed queens' attacks are taken out now.
/// Stored checkpoints depend on the result.
pub(crate) fn allowed_by(position: &Position) -> Vec<u32> {
    let allowed = rows_where(position.n(), |square| position.allows(square));
    // A row or a column without a square leaves no solution, but on a large board the search could
    // take years to find that out.
    let columns = allowed.iter().fold(0, |columns, row| columns | row);
    let is_hopeless = allowed.contains(&0) || columns != bits::first(position.n());
    if is_hopeless { vec![0; allowed.len()] } else { allowed }
}

/// A mask for each row of the n × n board, of the squares that pass.
pub(crate) fn rows_where(n: u32, passes: impl Fn(Square) -> bool) -> Vec<u32> {
    let mask =
        |row| (0..n).map(|column| u32::from(passes(Square::new(row, column))) << column).sum();
    (0..n).map(mask).collect()
}

/// A unit is a prefix. Its value is the solutions that begin with it or, if it is paired, with its
/// mirror image. The parts of the total are the columns of the first row.
pub(crate) struct DfsPlan {
    /// The squares that define the units.
    given: Vec<u32>,
    prefixes: Vec<Prefix>,
    /// The squares to search, which may be fewer.
    allowed: Vec<u32>,
    /// If each unit is cheaper to search another way up, that way.
    symmetry: Option<Symmetry>,
    kernel: Supported,
}

impl DfsPlan {
    /// A thread's stack and buffers.
    pub const BYTES_PER_THREAD: u64 = 250_000;

    pub fn new(given: Vec<u32>, kernel: Supported) -> Self {
        let (prefixes, allowed) = (Prefix::all(&given), given.clone());
        Self { given, prefixes, allowed, symmetry: None, kernel }
    }

    /// Looks for the cheapest way to the same units' values.
    pub fn with_shortcuts(mut self) -> Self {
        const SAMPLED_UNITS: usize = 12;
        /// What it costs to set up a search for one unit, in nodes.
        const OVERHEAD: f64 = 2e4;
        self.allowed = turn::tightened(&self.allowed);
        let sample =
            self.prefixes.iter().step_by(self.prefixes.len().div_ceil(SAMPLED_UNITS).max(1));
        let sample: Vec<Vec<u32>> = sample.map(|&prefix| self.squares_of(prefix)).collect();
        let turn = Turn::cheapest(&sample);
        self.symmetry = turn.pays(OVERHEAD * sample.len() as f64).then_some(turn.symmetry);
        self
    }

    /// The whole board with the prefix's queens fixed.
    fn squares_of(&self, prefix: Prefix) -> Vec<u32> {
        let with_queen = |allowed: Vec<u32>, queen| turn::with_queen(&allowed, queen).collect();
        prefix.queens(&self.given).fold(self.allowed.clone(), with_queen)
    }
}

impl Plan for DfsPlan {
    fn units(&self) -> Unit {
        self.prefixes.len() as Unit
    }

    fn parts(&self) -> usize {
        self.given.len()
    }

    fn credit(&self, unit: Unit, value: u128, parts: &mut [u128]) {
        let prefix = &self.prefixes[unit as usize];
        if let Some(column) = prefix.first_column {
            let mirrored = if prefix.paired { value / 2 } else { 0 };
            parts[usize::from(column)] += value - mirrored;
            parts[parts.len() - 1 - usize::from(column)] += mirrored;
        }
    }

    fn memory(&self, threads: usize) -> u64 {
        threads as u64 * Self::BYTES_PER_THREAD
    }

    fn worker(&self, _thread: usize) -> Result<Box<dyn Worker + '_>, Error> {
        let walk = Walk::new(self.kernel, &self.allowed[Prefix::rows(&self.given)..]);
        Ok(Box::new(DfsWorker { plan: self, walk }))
    }
}

struct DfsWorker<'a> {
    plan: &'a DfsPlan,
    walk: Walk<'a>,
}

impl DfsWorker<'_> {
    /// Calls `work` with a walk, and the state below which it finds the unit's solutions.
    fn on_unit<T>(&mut self, unit: Unit, work: impl FnOnce(&mut Walk, State) -> T) -> T {
        let prefix = self.plan.prefixes[unit as usize];
        let Some(symmetry) = self.plan.symmetry else { return work(&mut self.walk, prefix.state) };
        let allowed = turn::turned(&self.plan.squares_of(prefix), symmetry);
        work(&mut Walk::new(self.plan.kernel, &allowed), State::default())
    }
}

impl Worker for DfsWorker<'_> {
    fn count(&mut self, batch: &[Unit], meter: &Outlet) -> Result<(), Error> {
        for &unit in batch {
            let (prefix, cost) = (self.plan.prefixes[unit as usize], self.plan.cost(unit));
            let nodes = self.on_unit(unit, |walk, root| walk.nodes_by_depth(root, cost, meter))?;
            let solutions = nodes[nodes.len() - 1];
            meter.finish(unit, solutions << u32::from(prefix.paired));
        }
        Ok(())
    }

    fn seconds(&mut self, unit: Unit, random: &mut Random, meter: &Outlet) -> Result<f64, Error> {
        Ok(self.on_unit(unit, |walk, root| walk.seconds(root, random, meter))?)
    }
}
