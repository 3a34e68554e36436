//! Local search: it swaps the labels of two vertices, one of them on an arc that clashes. It labels
//! large digraphs, and can never show that there is no labeling.

use std::cmp::Reverse;

use queens_count::random::Random;

use super::diagonals;
use super::digraph::Digraph;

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
        (0..).zip(order).for_each(|(rank, vertex)| labels[vertex] = diagonals::outermost(v, rank));
        let mut repair = Self {
            arcs,
            incidence: digraph.incidence(),
            labels,
            diagonals: vec![Diagonal::default(); diagonals::count(v)],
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
        // A swap is kept with a chance of one in `rarity` for each clash that it adds. Small digraphs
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
        diagonals::through(self.labels.len(), self.arcs[arc].map(|end| self.labels[end]))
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
            let after = diagonals::through(self.labels.len(), moved);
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
