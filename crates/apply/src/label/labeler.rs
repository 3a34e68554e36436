//! From a digraph to its labeling, or to the reason why there is none.

use queens_count::random::Random;
use queens_count::{Cancel, Error};

use super::backtrack::{Backtrack, Turn};
use super::construct;
use super::digraph::Digraph;
use super::obstacle::Obstacle;
use super::repair::Repair;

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
