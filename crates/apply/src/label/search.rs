//! The two searches for a labeling.
//!
//! Both see it as a board. With labels from 0, an arc is a piece on the square (tail, head) of a
//! v × v board, and its sum and its difference are the two diagonals through that square.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use queens_count::random::Random;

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

/// A complete search: it labels one vertex after another, and takes back what leads nowhere.
///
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
            taken: vec![false; diagonal_count(v)],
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
            let both = diagonals_through(self.labels.len(), arc.map(|end| self.labels[end]));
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
        is_crowded(&self.taken, arcs_left, &self.degree_at, degrees)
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

/// Local search: it swaps the labels of two vertices, one of them on an arc that clashes. It labels
/// large digraphs, and can never show that there is no labeling.
pub struct Repair<'a> {
    arcs: &'a [[usize; 2]],
    incidence: Vec<Vec<usize>>,
    labels: Vec<usize>,
    diagonals: Vec<Diagonal>,
    /// Has all but one, at least, of the arcs on each diagonal. Others leave when they are drawn.
    suspects: Vec<usize>,
    is_suspect: Vec<bool>,
    random: Random,
}

#[derive(Clone, Copy, Default)]
struct Diagonal {
    arcs: u32,
    /// The XOR of its arcs' numbers: of two arcs, each can find the other.
    mixed: u32,
}

impl<'a> Repair<'a> {
    pub fn new(digraph: &'a Digraph, mut random: Random) -> Self {
        let (v, arcs) = (digraph.names().len(), digraph.arcs());
        // Busy vertices are the hardest to move, and their arcs have most room at the board's edge.
        let (mut order, mut labels, degrees) =
            (Vec::from_iter(0..v), vec![0; v], digraph.degrees());
        random.shuffle(&mut order);
        order.sort_by_key(|&vertex| Reverse(degrees[vertex]));
        (0..).zip(order).for_each(|(rank, vertex)| labels[vertex] = outermost(v, rank));
        let mut repair = Self {
            arcs,
            incidence: digraph.incidence(),
            labels,
            diagonals: vec![Diagonal::default(); diagonal_count(v)],
            suspects: (0..arcs.len()).collect(),
            is_suspect: vec![true; arcs.len()],
            random,
        };
        for arc in 0..arcs.len() {
            for diagonal in repair.through(arc) {
                repair.diagonals[diagonal].arcs += 1;
                repair.diagonals[diagonal].mixed ^= arc as u32;
            }
        }
        repair
    }

    /// Goes on for about this many looks at a diagonal. Returns labels from 0, once they are right.
    /// `cooled` goes from 0 to 1 in the course of an attempt.
    pub fn advance(&mut self, effort: usize, cooled: f64) -> Option<Vec<usize>> {
        // A swap is kept with a probability of one in `rarity` for each clash that it adds. Small digraphs
        // need the warmth to get out of dead ends, and in large ones it makes clashes too fast.
        let warmest = (3 * self.labels.len().isqrt()).clamp(20, 500);
        let rarity = (warmest as f64 / (1.0 - cooled)) as usize;
        let mut spent = 0;
        while spent < effort {
            let Some(arc) = self.clashing_arc() else { return Some(self.labels.clone()) };
            let vertex = self.arcs[arc][self.random.below(2)];
            let other = self.random.below(self.labels.len());
            spent += 8 * (self.incidence[vertex].len() + self.incidence[other].len());
            let rise = self.swap(vertex, other);
            if (0..rise).any(|_| self.random.below(rarity) > 0) {
                self.swap(vertex, other);
            } else {
                self.note_clashes(vertex);
                self.note_clashes(other);
            }
        }
        None
    }

    fn through(&self, arc: usize) -> [usize; 2] {
        diagonals_through(self.labels.len(), self.arcs[arc].map(|end| self.labels[end]))
    }

    fn clashing_arc(&mut self) -> Option<usize> {
        while !self.suspects.is_empty() {
            let place = self.random.below(self.suspects.len());
            let arc = self.suspects[place];
            if self.through(arc).iter().any(|&diagonal| self.diagonals[diagonal].arcs > 1) {
                return Some(arc);
            }
            self.is_suspect[self.suspects.swap_remove(place)] = false;
        }
        None
    }

    /// Returns the rise in the number of clashes.
    fn swap(&mut self, vertex: usize, other: usize) -> i32 {
        let (label, others_label) = (self.labels[vertex], self.labels[other]);
        self.relabel(vertex, others_label) + self.relabel(other, label)
    }

    fn relabel(&mut self, vertex: usize, label: usize) -> i32 {
        let mut rise = 0;
        for &arc in &self.incidence[vertex] {
            let moved =
                self.arcs[arc].map(|end| if end == vertex { label } else { self.labels[end] });
            let after = diagonals_through(self.labels.len(), moved);
            for (from, to) in self.through(arc).into_iter().zip(after) {
                let from = &mut self.diagonals[from];
                (from.arcs, from.mixed) = (from.arcs - 1, from.mixed ^ arc as u32);
                rise -= i32::from(from.arcs > 0);
                let to = &mut self.diagonals[to];
                rise += i32::from(to.arcs > 0);
                (to.arcs, to.mixed) = (to.arcs + 1, to.mixed ^ arc as u32);
            }
        }
        self.labels[vertex] = label;
        rise
    }

    fn note_clashes(&mut self, vertex: usize) {
        for &arc in &self.incidence[vertex] {
            for Diagonal { arcs, mixed } in self.through(arc).map(|at| self.diagonals[at]) {
                let pair = [(arcs > 1).then_some(arc), (arcs == 2).then_some(mixed as usize ^ arc)];
                for suspect in pair.into_iter().flatten() {
                    if !std::mem::replace(&mut self.is_suspect[suspect], true) {
                        self.suspects.push(suspect);
                    }
                }
            }
        }
    }
}

/// The diagonals of both directions, in one table.
pub fn diagonal_count(v: usize) -> usize {
    4 * v
}

/// Where the table has the sum and the difference of an arc whose ends have these labels.
fn diagonals_through(v: usize, [tail, head]: [usize; 2]) -> [usize; 2] {
    [tail + head, 3 * v - 1 + head - tail]
}

/// 0, v − 1, 1, v − 2, …: the labels from the farthest from the middle to the nearest.
fn outermost(v: usize, rank: usize) -> usize {
    if rank.is_multiple_of(2) { rank / 2 } else { v - 1 - rank / 2 }
}

/// Whether the arcs cannot reach far enough from the board's centre to find diagonals of their own.
///
/// Let x be twice a label's distance from the middle label, and s and d the distances of an arc's
/// diagonals from the two long ones. Then 2(s² + d²) = x(tail)² + x(head)². The left side, over all
/// arcs, is least if the arcs that remain take the innermost diagonals that are free. The right is
/// greatest if the busiest vertices that remain take the outermost labels that are free.
///
/// `degree_at` has the degree of the vertex with each label, where that is settled. `degrees_left`
/// has those of the rest, the greatest first.
pub fn is_crowded(
    taken: &[bool],
    arcs_left: usize,
    degree_at: &[Option<usize>],
    mut degrees_left: impl Iterator<Item = usize>,
) -> bool {
    let v = degree_at.len();
    let square = |distance: usize| (distance as u128).pow(2);
    let reach: u128 = (0..v)
        .map(|rank| {
            let label = outermost(v, rank);
            let degree = degree_at[label].or_else(|| degrees_left.next()).unwrap_or(0);
            degree as u128 * square((2 * label).abs_diff(v - 1))
        })
        .sum();
    let mut needed = 0;
    for taken in taken.chunks(2 * v) {
        let mut left = arcs_left;
        for diagonal in (0..2 * v - 1).rev().map(|rank| outermost(2 * v - 1, rank)) {
            if taken[diagonal] || left > 0 {
                left -= usize::from(!taken[diagonal]);
                needed += 2 * square(diagonal.abs_diff(v - 1));
            }
        }
    }
    needed > reach
}
