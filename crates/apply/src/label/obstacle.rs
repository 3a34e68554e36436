//! Reasons why a digraph has no queen labeling.

use std::fmt;

use super::diagonals;
use super::digraph::Digraph;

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
        let (taken, unlabeled) = (vec![false; diagonals::count(vertices)], vec![None; vertices]);
        diagonals::is_crowded(&taken, arcs.len(), &unlabeled, degrees.into_iter().rev())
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
