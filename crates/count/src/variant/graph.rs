//! A task as a graph, whose independent sets are the solutions.

use queens_board::{Square, Symmetry, bits};

use super::{Places, Task};

/// A *vertex* is a place for a queen and its images. Two are joined if their queens attack.
pub(super) struct Graph {
    pub places: Places,
    /// For each vertex, itself and those that it attacks.
    pub attacked: Vec<Set>,
}

impl Graph {
    /// `None` if the fixed queens rule out every solution.
    pub fn new(task: Task) -> Option<Self> {
        let places = Places::new(task)?;
        let attacked_by = |vertex| {
            let mut set = Set::of(places.count(), [vertex]);
            places.for_each_attacked(vertex, |other| set.insert(other));
            set
        };
        Some(Self { attacked: (0..places.count()).map(attacked_by).collect(), places })
    }

    pub fn len(&self) -> usize {
        self.places.count()
    }

    pub fn set(&self, vertices: impl IntoIterator<Item = usize>) -> Set {
        Set::of(self.len(), vertices)
    }

    /// The share of all pairs of vertices that do not attack each other.
    pub fn share_at_peace(&self) -> f64 {
        let attacks: usize = self.attacked.iter().map(Set::len).sum();
        1.0 - attacks as f64 / self.len().pow(2).max(1) as f64
    }

    /// Where each vertex goes, under each different symmetry that carries vertices to vertices.
    pub fn symmetries(&self, apply: fn(Symmetry, Square, [u32; 3]) -> Square) -> Vec<Vec<usize>> {
        let Places { task, squares, .. } = &self.places;
        let images = |symmetry| {
            let vertex_of = |square| self.places.at(apply(symmetry, square, task.geometry.sides));
            let image = |&square: &Square| {
                let vertex = vertex_of(square);
                vertex.filter(|_| task.orbit(square).all(|other| vertex_of(other) == vertex))
            };
            squares.iter().map(image).collect::<Option<Vec<usize>>>()
        };
        let mut symmetries: Vec<_> = task.geometry.symmetries().filter_map(images).collect();
        symmetries.sort_unstable();
        symmetries.dedup();
        symmetries
    }

    /// The free vertices that are left when so many cliques are taken out, greedily from the last.
    /// A clique holds one queen, so a solution with more has one of those vertices.
    pub fn uncovered(&self, free: &Set, cliques: u32) -> Set {
        let (mut rest, mut joinable) = (free.clone(), free.clone());
        for _ in 0..cliques {
            joinable.copy_from(&rest);
            while let Some(vertex) = joinable.last() {
                joinable.keep(&self.attacked[vertex]);
                joinable.remove(vertex);
                rest.remove(vertex);
            }
        }
        rest
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Set(Vec<u64>);

impl Set {
    /// These members, of the numbers below `bound`.
    pub fn of(bound: usize, members: impl IntoIterator<Item = usize>) -> Self {
        let mut set = Self(vec![0; bound.div_ceil(64)]);
        members.into_iter().for_each(|member| set.insert(member));
        set
    }

    pub fn insert(&mut self, member: usize) {
        self.0[member / 64] |= 1 << (member % 64);
    }

    pub fn remove(&mut self, member: usize) {
        self.0[member / 64] &= !(1 << (member % 64));
    }

    pub fn contains(&self, member: usize) -> bool {
        self.0[member / 64] >> (member % 64) & 1 == 1
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// The number of members that `other` has too.
    pub fn shared(&self, other: &Self) -> usize {
        self.0.iter().zip(&other.0).map(|(a, b)| (a & b).count_ones() as usize).sum()
    }

    pub fn first(&self) -> Option<usize> {
        let at = self.0.iter().position(|&word| word != 0)?;
        Some(64 * at + self.0[at].trailing_zeros() as usize)
    }

    pub fn last(&self) -> Option<usize> {
        let at = self.0.iter().rposition(|&word| word != 0)?;
        Some(64 * at + self.0[at].ilog2() as usize)
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> {
        let members = |(at, &word)| bits::ones(word).map(move |bit| 64 * at + bit as usize);
        self.0.iter().enumerate().flat_map(members)
    }

    /// Becomes a copy of a set with the same bound.
    pub fn copy_from(&mut self, other: &Self) {
        self.0.copy_from_slice(&other.0);
    }

    pub fn keep(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(word, other)| *word &= other);
    }

    pub fn without(mut self, other: &Self) -> Self {
        self.0.iter_mut().zip(&other.0).for_each(|(word, other)| *word &= !other);
        self
    }
}

/// A search that places one more queen each time it is asked, and gives the queens of a solution if
/// that made one. So its caller can stop it at any time.
pub(crate) struct Listing {
    graph: Graph,
    /// For each vertex on the way down, the free vertices and the last that is worth trying.
    stack: Vec<(Set, usize)>,
    filled: Vec<usize>,
    has_begun: bool,
}

impl Listing {
    /// `None` if the fixed queens rule out every solution.
    pub fn new(task: Task) -> Option<Self> {
        let graph = Graph::new(task)?;
        Some(Self { graph, stack: Vec::new(), filled: Vec::new(), has_begun: false })
    }

    fn enter(&mut self, free: Set) -> Option<Vec<Square>> {
        let Some(after_one) = (self.graph.places.wanted - self.filled.len() as u32).checked_sub(1)
        else {
            return Some(self.graph.places.queens(&self.filled));
        };
        // A solution has an uncovered vertex, so it cannot begin after the last of them.
        let latest = self.graph.uncovered(&free, after_one).last()?;
        self.stack.push((free, latest));
        None
    }
}

impl Iterator for Listing {
    type Item = Option<Vec<Square>>;

    fn next(&mut self) -> Option<Self::Item> {
        if !std::mem::replace(&mut self.has_begun, true) {
            return Some(self.enter(self.graph.set(0..self.graph.len())));
        }
        let (free, latest) = self.stack.last_mut()?;
        let Some(vertex) = free.first().filter(|vertex| vertex <= latest) else {
            self.stack.pop();
            return Some(None);
        };
        free.remove(vertex);
        let free = free.clone().without(&self.graph.attacked[vertex]);
        self.filled.truncate(self.stack.len() - 1);
        self.filled.push(vertex);
        Some(self.enter(free))
    }
}
