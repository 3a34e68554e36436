//! A digraph with named vertices, and the check of a labeling.

use std::collections::{HashMap, HashSet};

use queens_count::Error;

/// A digraph whose vertices have names. It may have loops, and has no arc twice.
#[derive(Clone, Debug, Default)]
pub struct Digraph {
    names: Vec<String>,
    arcs: Vec<[usize; 2]>,
    by_name: HashMap<String, usize>,
    arc_set: HashSet<[usize; 2]>,
}

impl Digraph {
    /// The largest K that the families take.
    pub const MAX_K: u32 = 10_000;

    /// A digraph with no vertex.
    pub fn new() -> Self {
        Self::default()
    }

    /// Arcs from `centre` to each of `leaf1` to `leafK`.
    ///
    /// # Errors
    ///
    /// Fails unless `k` is from 1 to [`MAX_K`](Self::MAX_K), as the other families do.
    pub fn star(k: u32) -> Result<Self, Error> {
        Self::family(k, |digraph, i| {
            digraph.add_arc("centre", &format!("leaf{i}"));
        })
    }

    /// K arcs that share no vertex: `a1` → `b1`, and so on.
    pub fn matching(k: u32) -> Result<Self, Error> {
        Self::family(k, |digraph, i| {
            digraph.add_arc(&format!("a{i}"), &format!("b{i}"));
        })
    }

    /// K directed 3-cycles that share no vertex: `a1` → `b1` → `c1` → `a1`, and so on.
    pub fn triangles(k: u32) -> Result<Self, Error> {
        Self::family(k, |digraph, i| {
            for (tail, head) in [('a', 'b'), ('b', 'c'), ('c', 'a')] {
                digraph.add_arc(&format!("{tail}{i}"), &format!("{head}{i}"));
            }
        })
    }

    fn family(k: u32, add_part: impl Fn(&mut Self, u32)) -> Result<Self, Error> {
        if !(1..=Self::MAX_K).contains(&k) {
            let cause = format!("K = {k} is out of range: choose from 1 to {}", Self::MAX_K);
            return Err(Error::InvalidRequest(cause));
        }
        let mut digraph = Self::new();
        (1..=k).for_each(|i| add_part(&mut digraph, i));
        Ok(digraph)
    }

    /// Adds a vertex unless it is there, and returns its place in [`names`](Self::names).
    pub fn add_vertex(&mut self, name: &str) -> usize {
        self.by_name.get(name).copied().unwrap_or_else(|| {
            self.by_name.insert(name.into(), self.names.len());
            self.names.push(name.into());
            self.names.len() - 1
        })
    }

    /// Adds an arc, and its ends. Returns whether the arc is new.
    pub fn add_arc(&mut self, tail: &str, head: &str) -> bool {
        let arc = [self.add_vertex(tail), self.add_vertex(head)];
        let is_new = self.arc_set.insert(arc);
        if is_new {
            self.arcs.push(arc);
        }
        is_new
    }

    /// The vertices, in the order in which they came.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The tail and the head of each arc, as places in [`names`](Self::names).
    pub fn arcs(&self) -> &[[usize; 2]] {
        &self.arcs
    }

    /// Whether these labels, one for each vertex, are 1 to v in some order, and give no two arcs the
    /// same sum or the same difference.
    pub fn is_queen_labeling(&self, labels: &[usize]) -> bool {
        let mut sorted = labels.to_vec();
        sorted.sort_unstable();
        let (mut sums, mut differences) = (HashSet::new(), HashSet::new());
        sorted.into_iter().eq(1..=self.names.len())
            && self.arcs.iter().all(|&[tail, head]| {
                sums.insert(labels[tail] + labels[head])
                    && differences.insert(labels[head].wrapping_sub(labels[tail]))
            })
    }

    pub(super) fn has_arc(&self, arc: [usize; 2]) -> bool {
        self.arc_set.contains(&arc)
    }

    /// The arcs at each vertex, as places in [`arcs`](Self::arcs). A loop is there once.
    pub(super) fn incidence(&self) -> Vec<Vec<usize>> {
        let mut incidence = vec![Vec::new(); self.names.len()];
        for (arc, &[tail, head]) in self.arcs.iter().enumerate() {
            incidence[tail].push(arc);
            if head != tail {
                incidence[head].push(arc);
            }
        }
        incidence
    }

    /// The ends of arcs at each vertex. A loop has two.
    pub(super) fn degrees(&self) -> Vec<usize> {
        let mut degrees = vec![0; self.names.len()];
        self.arcs.iter().flatten().for_each(|&end| degrees[end] += 1);
        degrees
    }
}
