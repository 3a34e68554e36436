//! The methods of finding one solution.
//!
//! A new method is one function from a `Trial` to a board, and one row in `METHODS`. That gives it
//! `--method`, the help and `compare`. Tests then ask for its row in the docs, and for its seeded board.

use queens_board::{MAX_POSITION_SIDE, MAX_SIDE};
use queens_count::{Error, MAX_N};

use crate::constraint;
use crate::construction::{Group, formula};
use crate::local::{Annealing, Orbits, PSystem, min_conflicts};
use crate::neural::{InverseDelayed, Squids};
use crate::population::{Cuckoos, Evolution, Genetic, Leaf, Swarm};
use crate::tree::{DfsBfs, Filter, backtrack, wirth, wirth_lists, wirth_mirror};
use crate::trial::{Found, Stop, Trial};

/// A way to find one solution of the plain problem. [`Method::all`] lists them.
#[derive(Clone, Copy, Debug)]
pub struct Method {
    name: &'static str,
    summary: &'static str,
    max_n: u32,
    uses_seed: bool,
    takes_positions: bool,
    /// Whether it needs a time limit by default, because it may never end.
    pub(crate) has_time_limit: bool,
    /// Whether it builds its board without a search, and so ignores every limit.
    is_construction: bool,
    search: fn(&mut Trial) -> Found,
}

// The largest n of a search, by what it keeps in memory.
/// A frame of the stack for each row.
const TREE: u32 = 1000;
/// Something for each square.
const SQUARES: u32 = 1000;
/// Many boards.
const BOARDS: u32 = 10_000;
/// One board.
const BOARD: u32 = 1_000_000;

#[rustfmt::skip]
static METHODS: &[Method] = &[
    method("formula", formula, MAX_SIDE, "The explicit construction").construction().unlimited(),
    method("backtrack", backtrack, MAX_N, "The first solution in lexicographic order")
        .with_positions()
        .unlimited(),
    method("min-conflicts", min_conflicts, MAX_SIDE, "Moves attacked queens to safety")
        .seeded()
        .unlimited(),
    method("constraint", constraint::search, MAX_POSITION_SIDE, "Propagation and search, with proof")
        .with_positions()
        .seeded(),
    method("wirth", wirth, TREE, "Wirth's backtracking on three arrays").with_positions(),
    method("wirth-mirror", wirth_mirror, TREE, "wirth, on half of the first row").with_positions(),
    method("wirth-lists", wirth_lists, TREE, "wirth-mirror, with a list of the free columns").with_positions(),
    method("wirth-filter", |t| Filter::TUNED.search(t), TREE, "wirth-mirror, with filtering ahead").with_positions(),
    method("dfs-bfs", |t| DfsBfs::TUNED.search(t), TREE, "A pattern, then breadth and depth").seeded(),
    method("orbit", |t| Orbits::TUNED.search(t), SQUARES, "Tabu search over orbits of boards").seeded(),
    method("group", |t| Group::TUNED.search(t), MAX_SIDE, "Modular maps and products of boards").construction().seeded(),
    heuristic("genetic", |t| Genetic::TUNED.search(t), BOARDS, "Crossover and mutation"),
    heuristic("cuckoo", |t| Cuckoos::TUNED.search(t), BOARDS, "Cuckoo search with Lévy flights"),
    heuristic("annealing", |t| Annealing::TUNED.search(t), BOARD, "Simulated annealing"),
    heuristic("swarm", |t| Swarm::TUNED.search(t), BOARDS, "A particle swarm that anneals"),
    heuristic("evolution", |t| Evolution::TUNED.search(t), BOARDS, "Differential evolution"),
    heuristic("photosynthetic", |t| Leaf::TUNED.search(t), BOARDS, "Crossover or mutation, as the light decides"),
    heuristic("membrane", |t| PSystem::TUNED.search(t), BOARD, "Local search as a P system"),
    heuristic("squid", |t| Squids::TUNED.search(t), SQUARES, "A network of coupled SQUIDs"),
    heuristic("inverse-delayed", |t| InverseDelayed::TUNED.search(t), SQUARES, "A network with negative resistance"),
];

/// A search that can start anywhere, and so also from a position.
const fn heuristic(
    name: &'static str,
    search: fn(&mut Trial) -> Found,
    max_n: u32,
    summary: &'static str,
) -> Method {
    method(name, search, max_n, summary).seeded().with_positions()
}

const fn method(
    name: &'static str,
    search: fn(&mut Trial) -> Found,
    max_n: u32,
    summary: &'static str,
) -> Method {
    Method {
        name,
        summary,
        max_n,
        uses_seed: false,
        takes_positions: false,
        has_time_limit: true,
        is_construction: false,
        search,
    }
}

impl Method {
    /// Every method, in the order of the docs.
    pub fn all() -> &'static [Self] {
        METHODS
    }

    /// The method that has this name, in either case.
    ///
    /// # Errors
    ///
    /// Fails if there is none, with the names that there are.
    pub fn named(name: &str) -> Result<&'static Self, Error> {
        METHODS.iter().find(|method| method.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
            let names = METHODS.iter().map(Self::name).collect::<Vec<_>>().join(", ");
            Error::InvalidRequest(format!("there is no method {name:?}: choose from {names}"))
        })
    }

    /// The name that the command line and its output use.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// What it is, in a line.
    pub fn summary(&self) -> &'static str {
        self.summary
    }

    /// The largest board that it takes.
    pub fn max_n(&self) -> u32 {
        self.max_n
    }

    /// Whether the seed decides its board.
    pub fn uses_seed(&self) -> bool {
        self.uses_seed
    }

    /// Whether it can complete a [`Position`](queens_board::Position).
    pub fn takes_positions(&self) -> bool {
        self.takes_positions
    }

    /// Runs the search. Some take many steps at once, and so come to an answer after the step limit.
    /// That does not count, or the limit would not be the same for all.
    pub(crate) fn search(&self, trial: &mut Trial) -> Found {
        let found = (self.search)(trial)?;
        if trial.is_out_of_steps() && !self.is_construction { Err(Stop::Spent) } else { Ok(found) }
    }

    const fn construction(self) -> Self {
        Self { is_construction: true, ..self }
    }

    const fn seeded(self) -> Self {
        Self { uses_seed: true, ..self }
    }

    const fn with_positions(self) -> Self {
        Self { takes_positions: true, ..self }
    }

    const fn unlimited(self) -> Self {
        Self { has_time_limit: false, ..self }
    }
}
