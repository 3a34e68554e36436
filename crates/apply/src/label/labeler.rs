//! From a digraph to its labeling, or to the reason why there is none.

use std::fmt;

use queens_count::random::Random;
use queens_count::{Cancel, Error};

use super::construct;
use super::digraph::Digraph;
use super::search::{Backtrack, Repair, Turn, diagonal_count, is_crowded};

/// A search's turn, in looks at a diagonal: a fraction of a millisecond.
const EFFORT: usize = 1 << 15;

/// Finds queen labelings. The same digraph always gets the same one.
#[derive(Clone, Debug, Default)]
#[must_use = "a labeler does nothing until it is given a digraph"]
pub struct Labeler {
    cancel: Cancel,
}

/// The answer for one digraph.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// A labeling, which has been checked.
    Labeled(Labeling),
    /// There is none.
    Impossible(Obstacle),
}

/// A queen labeling.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Labeling {
    /// The number of each vertex, from 1, in the order of [`Digraph::names`].
    pub labels: Vec<usize>,
    /// What found it: `construction`, `backtracking` or `local search`.
    pub method: &'static str,
}

impl Labeler {
    /// A labeler that searches for as long as it takes.
    pub fn new() -> Self {
        Self::default()
    }

    /// Ends a search with [`Error::Cancelled`] soon after this flag is raised.
    pub fn cancel_with(mut self, cancel: Cancel) -> Self {
        self.cancel = cancel;
        self
    }

    /// Finds a labeling, or shows that there is none. That can take a time exponential in the number
    /// of vertices, if there are many more arcs than vertices.
    ///
    /// # Errors
    ///
    /// Fails if it is cancelled.
    pub fn label(&self, digraph: &Digraph) -> Result<Outcome, Error> {
        if let Some(obstacle) = Obstacle::find(digraph) {
            return Ok(Outcome::Impossible(obstacle));
        }
        match construct::labels(digraph) {
            Some(labels) => checked(digraph, labels, "construction"),
            None => self.search(digraph),
        }
    }

    /// The two searches take turns. Each attempt of the local one is twice as long as the last.
    fn search(&self, digraph: &Digraph) -> Result<Outcome, Error> {
        let mut backtrack = Backtrack::new(digraph);
        let mut repair = Repair::new(digraph, Random::new(1));
        // Past a few dozen vertices, backtracking succeeds at once or never.
        let backtracking = if digraph.names().len() <= 32 { EFFORT } else { EFFORT / 16 };
        let mut turns = digraph.arcs().len().isqrt() as u64;
        loop {
            for turn in 0..turns {
                match backtrack.advance(backtracking) {
                    Turn::Found(labels) => return checked(digraph, labels, "backtracking"),
                    Turn::Exhausted => return Ok(Outcome::Impossible(Obstacle::Exhausted)),
                    Turn::Unfinished => {}
                }
                if let Some(labels) = repair.advance(EFFORT, turn as f64 / turns as f64) {
                    return checked(digraph, labels, "local search");
                }
                if self.cancel.is_cancelled() {
                    return Err(Error::Cancelled);
                }
            }
            turns *= 2;
        }
    }
}

/// For labels from 0.
fn checked(digraph: &Digraph, labels: Vec<usize>, method: &'static str) -> Result<Outcome, Error> {
    let labels: Vec<usize> = labels.into_iter().map(|label| label + 1).collect();
    if !digraph.is_queen_labeling(&labels) {
        return Err(Error::Inconsistent(format!("the {method} gave a wrong labeling")));
    }
    Ok(Outcome::Labeled(Labeling { labels, method }))
}

/// Why a digraph has no queen labeling.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Obstacle {
    /// There are more than 2v − 2 arcs.
    TooManyArcs {
        /// The arcs.
        arcs: usize,
        /// The vertices, v.
        vertices: usize,
    },
    /// These two vertices have loops.
    TwoLoops(String, String),
    /// These two vertices are joined both ways.
    OppositeArcs(String, String),
    /// The arcs are many, and spread so evenly that their sums and differences cannot all differ.
    Crowded,
    /// A search went through every labeling.
    Exhausted,
}

impl Obstacle {
    /// An obstacle that shows without a search.
    pub(super) fn find(digraph: &Digraph) -> Option<Self> {
        let (arcs, vertices) = (digraph.arcs(), digraph.names().len());
        if arcs.len() < 2 {
            return None;
        }
        if arcs.len() > most_arcs(vertices) {
            return Some(Self::TooManyArcs { arcs: arcs.len(), vertices });
        }
        let name = |vertex: usize| digraph.names()[vertex].clone();
        let mut loops = arcs.iter().filter(|[tail, head]| tail == head);
        if let (Some(first), Some(second)) = (loops.next(), loops.next()) {
            return Some(Self::TwoLoops(name(first[0]), name(second[0])));
        }
        let has_opposite =
            |&&[tail, head]: &&[usize; 2]| tail != head && digraph.has_arc([head, tail]);
        if let Some(&[tail, head]) = arcs.iter().find(has_opposite) {
            return Some(Self::OppositeArcs(name(tail), name(head)));
        }
        let mut degrees = digraph.degrees();
        degrees.sort_unstable();
        let (taken, unlabeled) = (vec![false; diagonal_count(vertices)], vec![None; vertices]);
        is_crowded(&taken, arcs.len(), &unlabeled, degrees.into_iter().rev())
            .then_some(Self::Crowded)
    }
}

/// For v ≥ 2. There are 2v − 1 sums, and the least and the greatest both need a loop.
fn most_arcs(vertices: usize) -> usize {
    2 * vertices - 2
}

impl fmt::Display for Obstacle {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            &Self::TooManyArcs { arcs, vertices } => write!(
                out,
                "{arcs} arcs are too many: the bound for {vertices} vertices is 2v − 2 = {}",
                most_arcs(vertices)
            ),
            Self::TwoLoops(first, second) => {
                write!(out, "the loops at {first:?} and {second:?} both have the difference 0")
            }
            Self::OppositeArcs(first, second) => {
                write!(out, "the two arcs between {first:?} and {second:?} have the same sum")
            }
            Self::Crowded => out.write_str(
                "with these degrees, the sums and differences cannot spread far enough to differ",
            ),
            Self::Exhausted => out.write_str("a complete search found none"),
        }
    }
}
