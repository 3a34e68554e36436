//! The variants' searches, and the choice among them. `docs/variants.md` has the methods.
//!
//! A `task` is a problem as the searches take it. `graph` turns it into vertices and attacks, and
//! `units` cuts that up by the board's symmetries. `rows` counts a unit of a flat board on the vector
//! search, and `cliques` a unit of any graph. The full `torus` has far more symmetries, and so a plan
//! of its own. `linear` and `packing` are quick ways to one solution, which cannot show that there is none.

mod cliques;
mod graph;
mod least;
mod linear;
mod packing;
mod rows;
mod step;
mod task;
#[cfg(test)]
mod tests;
mod torus;
mod tree;
mod units;

use queens_board::{Square, Symmetry, gcd};

use self::cliques::Cliques;
use self::graph::Graph;
pub(crate) use self::graph::Listing;
pub use self::linear::{constructions, cuts};
pub use self::packing::{Packing, most};
use self::rows::{Layout, Rows};
pub use self::task::{Places, Task};
use self::torus::TorusPlan;
use self::tree::Walker;
use self::units::{Shells, Units};
use crate::dfs::DfsPlan;
use crate::run::{Outlet, Plan, Unit, Worker};
use crate::simd::Supported;
use crate::{Cancel, Error};

/// The plan of a task, or one without units if there is no task. With `claims_most`, a cube's count
/// fails with [`Error::MoreQueensFit`] if they do.
pub fn plan(
    task: Option<Task>,
    claims_most: bool,
    kernel: Supported,
    cancel: &Cancel,
) -> Result<Box<dyn Plan>, Error> {
    let Some(mut task) = task else { return Ok(Box::new(Nothing)) };
    let [_, height, width] = task.geometry.sides;
    let (is_flat, wraps, leaps) =
        (!task.geometry.is_cube, task.geometry.wraps, task.geometry.has_leaps());
    let is_full_torus = wraps && is_flat && height == width && task.queens == width;
    if is_full_torus && task.is_free() && !leaps && width > 1 && gcd(width, 6) == 1 {
        return Ok(Box::new(TorusPlan::new(width, kernel)));
    }
    // Rows along the longer side leave fewest of them empty.
    if height > width && task.is_free() {
        task.geometry = task.geometry.transposed();
    }
    let turns = task.symmetry == Symmetry::HALF_TURN;
    let has_rows = is_flat
        && (turns || task.symmetry == Symmetry::IDENTITY)
        && !(wraps && (height != width || turns && leaps));
    graph_plan(task, has_rows, claims_most, kernel, cancel)
}

fn graph_plan(
    mut task: Task,
    has_rows: bool,
    claims_most: bool,
    kernel: Supported,
    cancel: &Cancel,
) -> Result<Box<dyn Plan>, Error> {
    // A shift carries any queen of a torus to the first square. So count the solutions that have one
    // there, for each square, and each solution is counted once for each of its queens.
    let is_pinned =
        task.geometry.wraps && task.is_free() && task.queens > 0 && task.geometry.size() > 0;
    let (shifts, divisor) =
        if is_pinned { (task.geometry.size() as u32, task.queens) } else { (1, 1) };
    task.pinned.extend(is_pinned.then(Square::default));

    let shells = if has_rows { Shells::Rings } else { Shells::Orbits };
    let Some(graph) = Graph::new(task) else { return Ok(Box::new(Nothing)) };
    let units = Units::cut(graph, shells, is_pinned.then_some(shifts), cancel)?;
    let layout = has_rows.then(|| Layout::new(&units.graph));
    Ok(Box::new(GraphPlan { units, layout, divisor, claims_most, kernel }))
}

struct GraphPlan {
    units: Units,
    /// There if the search goes row by row.
    layout: Option<Layout>,
    divisor: u32,
    claims_most: bool,
    kernel: Supported,
}

impl Plan for GraphPlan {
    fn units(&self) -> Unit {
        self.units.len() as Unit
    }

    fn divisor(&self) -> u128 {
        self.divisor.into()
    }

    fn cost(&self, unit: Unit) -> f64 {
        self.units.cost(unit)
    }

    fn memory(&self, threads: usize) -> u64 {
        self.units.bytes() + threads as u64 * DfsPlan::BYTES_PER_THREAD
    }

    fn worker(&self, _thread: usize) -> Result<Box<dyn Worker + '_>, Error> {
        let &Self { ref units, kernel, claims_most, .. } = self;
        let Some(layout) = &self.layout else {
            return Ok(Box::new(Walker(Cliques { units, kernel, claims_most })));
        };
        let Task { geometry, symmetry, .. } = &units.graph.places.task;
        let worker = match (geometry.wraps, *symmetry != Symmetry::IDENTITY, geometry.has_leaps()) {
            (false, false, false) => rows::<false, false, 0>,
            (false, false, true) => rows::<false, false, 1>,
            (false, true, false) => rows::<false, true, 0>,
            (false, true, true) => rows::<false, true, 1>,
            (true, false, false) => rows::<true, false, 0>,
            (true, false, true) => rows::<true, false, 1>,
            (true, true, _) => rows::<true, true, 0>,
        };
        Ok(worker(units, layout, kernel))
    }
}

fn rows<'a, const WRAPS: bool, const TURNS: bool, const LEAPS: usize>(
    units: &'a Units,
    layout: &'a Layout,
    kernel: Supported,
) -> Box<dyn Worker + 'a> {
    Box::new(Walker(Rows::<WRAPS, TURNS, LEAPS>::new(units, layout, kernel)))
}

struct Nothing;

impl Plan for Nothing {
    fn units(&self) -> Unit {
        0
    }

    fn worker(&self, _thread: usize) -> Result<Box<dyn Worker + '_>, Error> {
        Ok(Box::new(Self))
    }
}

impl Worker for Nothing {
    fn count(&mut self, _batch: &[Unit], _meter: &Outlet) -> Result<(), Error> {
        Ok(())
    }
}
