//! A complete search: it labels one vertex after another, and takes back what leads nowhere.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::diagonals::{self, outermost};
use super::digraph::Digraph;

/// Where the search stands after a turn.
#[derive(Debug, PartialEq, Eq)]
pub enum Turn {
    /// Labels from 0. The search can go on to the next labeling.
    Found(Vec<usize>),
    Exhausted,
    Unfinished,
}

/// A vertex, and the arcs that get their second label with it.
struct Level {
    vertex: usize,
    arcs: Vec<[usize; 2]>,
}

/// Reversing the labels turns a labeling into another. So the first vertex stays in the lower half.
pub struct Backtrack {
    levels: Vec<Level>,
    degrees: Vec<usize>,
    /// The degree and the level of each vertex, the greatest degree first.
    busiest: Vec<(usize, usize)>,
    /// For each labeled level, its label's rank among the outermost.
    ranks: Vec<usize>,
    /// The rank that the next level tries next.
    rank: usize,
    labels: Vec<usize>,
    degree_at: Vec<Option<usize>>,
    taken: Vec<bool>,
    /// The diagonals that are taken, in the order of the levels.
    trail: Vec<usize>,
    arcs: usize,
    /// Effort that the last turn took from the next: on a large digraph, one step is many turns.
    debt: usize,
}

impl Backtrack {
    /// For a digraph with a vertex.
    pub fn new(digraph: &Digraph) -> Self {
        let (v, degrees) = (digraph.names().len(), digraph.degrees());
        let levels = levels(digraph, &degrees);
        let mut busiest: Vec<_> =
            levels.iter().map(|level| degrees[level.vertex]).zip(0..).collect();
        busiest.sort_unstable_by_key(|&entry| Reverse(entry));
        Self {
            levels,
            degrees,
            busiest,
            ranks: Vec::new(),
            rank: 0,
            labels: vec![0; v],
            degree_at: vec![None; v],
            taken: vec![false; diagonals::count(v)],
            trail: Vec::new(),
            arcs: digraph.arcs().len(),
            debt: 0,
        }
    }

    /// Goes on for about this many looks at a label or a diagonal.
    pub fn advance(&mut self, effort: usize) -> Turn {
        let (v, mut spent) = (self.levels.len(), self.debt);
        while spent < effort {
            let depth = self.ranks.len();
            if self.rank >= v {
                if depth == 0 {
                    return Turn::Exhausted;
                }
                self.retreat();
                continue;
            }
            spent += 1 + self.levels[depth].arcs.len();
            if !self.try_label(outermost(v, self.rank)) {
                self.next_rank();
                continue;
            }
            self.ranks.push(std::mem::take(&mut self.rank));
            if depth + 1 == v {
                self.retreat();
                return Turn::Found(self.labels.clone());
            }
            spent += 3 * v;
            if self.is_crowded() {
                self.retreat();
            }
        }
        self.debt = spent - effort;
        Turn::Unfinished
    }

    /// Gives the next level this label, if it is free and the level's arcs find free diagonals.
    fn try_label(&mut self, label: usize) -> bool {
        if self.degree_at[label].is_some() {
            return false;
        }
        let (level, before) = (&self.levels[self.ranks.len()], self.trail.len());
        self.labels[level.vertex] = label;
        for arc in &level.arcs {
            let both = diagonals::through(self.labels.len(), arc.map(|end| self.labels[end]));
            if both.iter().any(|&diagonal| self.taken[diagonal]) {
                self.release(before);
                return false;
            }
            both.iter().for_each(|&diagonal| self.taken[diagonal] = true);
            self.trail.extend(both);
        }
        self.degree_at[label] = Some(self.degrees[level.vertex]);
        true
    }

    fn is_crowded(&self) -> bool {
        let unlabeled = self.busiest.iter().filter(|&&(_, level)| level >= self.ranks.len());
        let (arcs_left, degrees) = (self.arcs - self.trail.len() / 2, unlabeled.map(|left| left.0));
        diagonals::is_crowded(&self.taken, arcs_left, &self.degree_at, degrees)
    }

    /// Takes back the last label, so that its level tries the next.
    fn retreat(&mut self) {
        self.rank = self.ranks.pop().expect("a level is labeled");
        let level = &self.levels[self.ranks.len()];
        self.degree_at[self.labels[level.vertex]] = None;
        self.release(self.trail.len() - 2 * level.arcs.len());
        self.next_rank();
    }

    fn next_rank(&mut self) {
        // The even ranks are the lower half.
        self.rank += if self.ranks.is_empty() { 2 } else { 1 };
    }

    fn release(&mut self, keep: usize) {
        self.trail.drain(keep..).for_each(|diagonal| self.taken[diagonal] = false);
    }
}

/// Next comes the vertex with the most arcs to those before it, so that clashes show early.
fn levels(digraph: &Digraph, degrees: &[usize]) -> Vec<Level> {
    let (v, incidence) = (degrees.len(), digraph.incidence());
    let (mut links, mut is_placed) = (vec![0; v], vec![false; v]);
    let entry = |vertex: usize, links: usize| (links, degrees[vertex], Reverse(vertex));
    let mut waiting: BinaryHeap<_> = (0..v).map(|vertex| entry(vertex, 0)).collect();
    let mut levels = Vec::with_capacity(v);
    while let Some((_, _, Reverse(vertex))) = waiting.pop() {
        if std::mem::replace(&mut is_placed[vertex], true) {
            continue;
        }
        let mut arcs = Vec::new();
        for [tail, head] in incidence[vertex].iter().map(|&arc| digraph.arcs()[arc]) {
            let other = tail + head - vertex;
            if is_placed[other] {
                arcs.push([tail, head]);
            } else {
                links[other] += 1;
                waiting.push(entry(other, links[other]));
            }
        }
        levels.push(Level { vertex, arcs });
    }
    levels
}
