//! Cuts a graph's solutions into units, one for each class under the board's symmetries.
//!
//! **What follows is part of the checkpoint format.** A checkpoint stores a value for each unit's
//! number, so the list, its order and the values may never change. A test pins them. They serve every
//! variant but the full torus, whose units `torus.rs` defines.
//!
//! # Words
//!
//! - A *vertex* is a free square together with its images under the problem's turn, if it has one.
//!   Vertices are numbered in the order of their first squares. A rectangle with no turn is first laid
//!   so that its rows run along its longer side.
//! - On a torus with no position and no turn, one queen is *pinned* to the first square.
//! - The *group* has the rotations and reflections that carry vertices to vertices. They turn about
//!   the pinned queen if there is one.
//! - A *shell* is a set of free vertices that the group carries onto itself. For the row search, the
//!   next shell is the outermost ring of the board that has any. For the clique search, it is the images
//!   of the vertex nearest the centre that has at most 24 images. If none has so few, the group is dropped.
//!
//! # The list
//!
//! A solution belongs to the first shell in which it has queens, and to those queens. So:
//!
//! 1. Take the next shell.
//! 2. Go through the ways to put one or more queens on it, in lexicographic order. Keep a way only if it
//!    is the least of its images under the group, and multiply the weight by the number of those images.
//!    Drop it if it leaves too few vertices for the other queens, or on a flat board too few rows or columns.
//! 3. The way is a unit if it completes a solution, or if enough vertices have a queen by now. Otherwise
//!    go on below it from step 1, with those symmetries of the group that leave its queens as they are.
//! 4. Leave the shell empty, and go back to step 1.
//!
//! *Enough* is 1 for the row search, and for any graph of more than 1,000 vertices. It is 3 for a cube
//! with at most 343 vertices, and 2 otherwise.
//!
//! # The values
//!
//! A unit's value is its weight times the solutions that begin so. The count is the sum of the values,
//! divided by the divisor. With a pinned queen, the weight begins at the number of squares, and the
//! divisor is the number of queens. Otherwise both are 1.

use std::sync::Arc;

use queens_board::{Square, Symmetry};

use super::graph::Graph;
use super::graph::Set;
use crate::run::Unit;
use crate::{Cancel, Error};

/// The top of one unit's tree.
pub(super) struct Start {
    /// What was free before the last shell's queens were placed, less that shell.
    inside: Arc<Set>,
    queens: Box<[usize]>,
    /// The vertices that are still to place.
    pub wanted: u32,
    /// The number of solutions that each of the unit's own stands for.
    pub weight: u32,
    /// Whether it has all its queens, and yet its last shell has room for a later one.
    pub is_overfull: bool,
}

impl Start {
    fn free(&self, graph: &Graph) -> Set {
        let inside = Set::clone(&self.inside);
        self.queens.iter().fold(inside, |free, &queen| free.without(&graph.attacked[queen]))
    }
}

/// How the shells are chosen.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Shells {
    /// The rings of a flat board, from the edge inwards. A unit ends with its first ring.
    Rings,
    /// The images of one vertex, from the middle outwards, until a unit has a few queens.
    Orbits,
}

/// A larger orbit has too many sets of queens to list. It is taken vertex by vertex instead.
const LARGEST_ORBIT: usize = 24;

/// A graph and its units.
pub(super) struct Units {
    pub graph: Graph,
    starts: Vec<Start>,
    costs: Vec<f64>,
}

impl Units {
    /// `shifts` is there if the task has pinned a queen to the first square of a torus: the
    /// symmetries then turn about that square, and each solution stands for so many.
    pub fn cut(
        graph: Graph,
        shells: Shells,
        shifts: Option<u32>,
        cancel: &Cancel,
    ) -> Result<Self, Error> {
        let sides = graph.places.task.geometry.sides;
        // Twice the distance from the point that the symmetries keep, along each axis.
        let distances = |square: &Square| {
            [0, 1, 2].map(|axis| match (2 * square.axes()[axis], sides[axis]) {
                (at, side) if shifts.is_some() => at.min(2 * side - at),
                (at, side) => at.abs_diff(side - 1),
            })
        };
        let rank = |square| match (shells, distances(square)) {
            (Shells::Rings, [_, down, across]) => (sides[1] - down).min(sides[2] - across),
            (Shells::Orbits, apart) => apart.iter().map(|apart| apart * apart).sum(),
        };
        let depth = match (shells, graph.len()) {
            (Shells::Rings, _) | (_, 1001..) => 1,
            (_, ..=343) if graph.places.task.geometry.is_cube => 3,
            _ => 2,
        };
        let ranks = graph.places.squares.iter().map(rank).collect();
        let lines = |&square| {
            let orbit = graph.places.task.orbit(square);
            orbit.fold([0; 2], |[rows, columns], square| {
                [rows | 1 << square.row, columns | 1 << square.column]
            })
        };
        let lines = graph.places.squares.iter().map(lines).collect();
        let mut cutter =
            Cutter { graph: &graph, shells, ranks, lines, depth, cancel, units: Vec::new() };

        let inside = Arc::new(graph.set(0..graph.len()));
        let weight = shifts.unwrap_or(1);
        let (wanted, queens) = (graph.places.wanted, [].into());
        let whole = Start { inside, queens, wanted, weight, is_overfull: false };
        let symmetries = graph.symmetries(if shifts.is_some() {
            Symmetry::apply_about_origin
        } else {
            Symmetry::apply
        });
        cutter.add(whole, &symmetries.iter().map(Vec::as_slice).collect::<Vec<_>>());

        if cancel.is_cancelled() {
            return Err(Error::Cancelled);
        }
        let (starts, at_peace) = (cutter.units, graph.share_at_peace());
        let cost = |start: &Start| widest_level(start.free(&graph).len(), start.wanted, at_peace);
        Ok(Self { costs: starts.iter().map(cost).collect(), graph, starts })
    }

    pub fn len(&self) -> usize {
        self.starts.len()
    }

    /// About how many bytes they take.
    pub fn bytes(&self) -> u64 {
        (self.graph.len().pow(2) / 8 + 120 * self.len()) as u64
    }

    /// The unit's free vertices, and the rest of it.
    pub fn get(&self, unit: Unit) -> (Set, &Start) {
        let start = &self.starts[unit as usize];
        (start.free(&self.graph), start)
    }

    pub fn cost(&self, unit: Unit) -> f64 {
        self.costs[unit as usize]
    }
}

/// The most sets of any size below `wanted` that `free` vertices would have, if each two
/// were at peace with this probability, independently of the others.
fn widest_level(free: usize, wanted: u32, at_peace: f64) -> f64 {
    let (mut sets, mut most) = (1.0f64, 1.0f64);
    for size in 1..wanted {
        sets *= (free as f64 + 1.0 - f64::from(size)) / f64::from(size);
        sets *= at_peace.powi(size as i32 - 1);
        most = most.max(sets);
    }
    most
}

struct Cutter<'a> {
    graph: &'a Graph,
    shells: Shells,
    /// For each vertex, when its shell comes: the least first.
    ranks: Vec<u32>,
    /// For each vertex, the rows and the columns of its queens.
    lines: Vec<[u32; 2]>,
    /// The fewest vertices that a unit places, if the task has so many.
    depth: u32,
    cancel: &'a Cancel,
    units: Vec<Start>,
}

type Group<'a> = [&'a [usize]];

impl Cutter<'_> {
    /// Adds the units below `start`. `group` has the symmetries that leave its queens as they are.
    fn add(&mut self, start: Start, mut group: &Group) {
        let mut free = start.free(self.graph);
        if self.cancel.is_cancelled() || !self.has_room(&free, start.wanted) {
            return;
        }
        if start.wanted == 0 || self.graph.places.wanted - start.wanted >= self.depth {
            return self.units.push(start);
        }
        while self.has_room(&free, start.wanted) {
            let shell = self.next_shell(&free, group).unwrap_or_else(|| {
                group = &group[..1];
                self.next_shell(&free, group).expect("a free vertex is its own orbit")
            });
            shell.iter().for_each(|&vertex| free.remove(vertex));
            let base = Start { inside: Arc::new(free.clone()), queens: [].into(), ..start };
            self.fill(&base, group, &shell, &mut Vec::new());
        }
    }

    fn next_shell(&self, free: &Set, group: &Group) -> Option<Vec<usize>> {
        let mut vertices: Vec<usize> = free.iter().collect();
        vertices.sort_by_key(|&vertex| self.ranks[vertex]);
        if self.shells == Shells::Rings {
            let outermost = self.ranks[vertices[0]];
            vertices.retain(|&vertex| self.ranks[vertex] == outermost);
            return Some(vertices);
        }
        let orbit = |&vertex: &usize| self.graph.set(group.iter().map(|images| images[vertex]));
        let small = vertices.iter().map(orbit).find(|orbit| orbit.len() <= LARGEST_ORBIT)?;
        Some(small.iter().collect())
    }

    /// Adds each way to put more `queens` on `shell`, in lexicographic order, if it is the least of
    /// its class.
    fn fill(&mut self, base: &Start, group: &Group, shell: &[usize], queens: &mut Vec<usize>) {
        let mut image = Vec::new();
        for (index, &vertex) in shell.iter().enumerate() {
            queens.push(vertex);
            let mut keeping = Vec::new();
            let is_least = group.iter().all(|&images| {
                image.clear();
                image.extend(queens.iter().map(|&queen| images[queen]));
                image.sort_unstable();
                keeping.extend((image == *queens).then_some(images));
                image >= *queens
            });
            // The first queens of a least set are a least set too, so nothing is lost below here.
            if is_least {
                let wanted = base.wanted - queens.len() as u32;
                let weight = base.weight * (group.len() / keeping.len()) as u32;
                let mut later = shell[index + 1..].to_vec();
                later.retain(|&other| !self.graph.attacked[vertex].contains(other));
                let (inside, is_overfull) = (base.inside.clone(), wanted == 0 && !later.is_empty());
                let start =
                    Start { inside, queens: queens[..].into(), wanted, weight, is_overfull };
                self.add(start, &keeping);
                if wanted > 0 {
                    self.fill(base, group, &later, queens);
                }
            }
            queens.pop();
        }
    }

    /// Whether there are enough free vertices and, on a flat board, enough free rows and columns.
    fn has_room(&self, free: &Set, wanted: u32) -> bool {
        let task = &self.graph.places.task;
        let has_lines = || {
            let lines = free.iter().map(|vertex| self.lines[vertex]);
            let [rows, columns] = lines.fold([0; 2], |all, own| [all[0] | own[0], all[1] | own[1]]);
            rows.count_ones().min(columns.count_ones()) >= wanted * task.orbit_size()
        };
        wanted == 0 || free.len() >= wanted as usize && (task.geometry.is_cube || has_lines())
    }
}
