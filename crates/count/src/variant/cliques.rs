//! Any graph, by branch and bound: the search for cubes, quarter turns and oblong tori.
//!
//! A clique holds at most one queen. So if k more are wanted, cover what k − 1 cliques can, and
//! branch only on the vertices that are left. This is the colouring bound of maximum clique solvers.
//! It works on sets of 128 bits with the kernel's bit instructions, and not in vector lanes.

use super::graph::Set;
use super::tree::{Tree, Walker};
use super::units::Units;
use crate::Error;
use crate::run::{Meter, Stopped, Unit};
use crate::simd::{Supported, WordRoutine, Words};

/// A graph of up to this many vertices is numbered afresh, so that a set of them is one integer.
/// Tests lower it, so that their small boards reach the walk too.
const SMALL: usize = if cfg!(test) { 32 } else { u128::BITS as usize };
/// The nodes between two looks at the meter.
const NODES_AT_ONCE: u32 = 1 << 16;

pub(super) struct Node {
    free: Set,
    wanted: u32,
}

pub(super) struct Cliques<'a> {
    pub units: &'a Units,
    pub kernel: Supported,
    /// Whether the count is wrong if one more queen fits.
    pub claims_most: bool,
}

impl Tree for Cliques<'_> {
    type Node = Node;

    fn root(&self, unit: Unit) -> (Node, u32, f64) {
        let (free, start) = self.units.get(unit);
        (Node { free, wanted: start.wanted }, start.weight, self.units.cost(unit))
    }

    fn children(&mut self, node: &Node) -> Option<Vec<Node>> {
        if node.wanted <= 2 {
            return None;
        }
        let (graph, wanted) = (&self.units.graph, node.wanted - 1);
        let branches = graph.uncovered(&node.free, wanted);
        if branches.first().is_some() && node.free.len() <= SMALL {
            return None;
        }
        let mut rest = node.free.clone();
        let place = |vertex| {
            rest.remove(vertex);
            Node { free: rest.clone().without(&graph.attacked[vertex]), wanted }
        };
        Some(branches.iter().map(place).collect())
    }

    /// A larger solution begins with one of the wanted size, so it is in a unit that has those.
    fn vet(walker: &mut Walker<Self>, unit: Unit, meter: &Meter) -> Result<(), Error> {
        let Self { units, claims_most: true, .. } = walker.0 else { return Ok(()) };
        let (free, start) = units.get(unit);
        let one_more = Node { free, wanted: start.wanted + 1 };
        if start.is_overfull || walker.below(&one_more, 0.0, meter)? > 0 {
            return Err(Error::MoreQueensFit(units.graph.places.task.queens));
        }
        Ok(())
    }

    fn finish(&mut self, node: &Node, meter: &Meter) -> Result<u128, Stopped> {
        let (attacked, free) = (&self.units.graph.attacked, node.free.len());
        let attacks = |vertex: usize| attacked[vertex].shared(&node.free);
        match node.wanted {
            0 => return Ok(1),
            1 => return Ok(free as u128),
            2 => return Ok(node.free.iter().map(|v| (free - attacks(v)) as u128).sum::<u128>() / 2),
            _ => {}
        }
        // The cliques begin at the vertices that attack least, which are the hardest to cover.
        let mut vertices: Vec<usize> = node.free.iter().collect();
        vertices.sort_by_cached_key(|&vertex| attacks(vertex));
        let mut small = Small { attacked: [0; SMALL], wanted: node.wanted, meter };
        for (at, &vertex) in vertices.iter().enumerate() {
            let hits = vertices.iter().rev().map(|&other| attacked[vertex].contains(other));
            small.attacked[at] = hits.fold(0, |set, hit| set << 1 | u128::from(hit)) & !(1 << at);
        }
        self.kernel
            .run_words(Count { graph: &small, free: u128::MAX >> (u128::BITS as usize - free) })
    }
}

struct Small<'a> {
    /// For each vertex, the others that it attacks.
    attacked: [u128; SMALL],
    wanted: u32,
    meter: &'a Meter,
}

impl Small<'_> {
    #[inline(always)]
    fn uncovered(&self, mut rest: u128, cliques: u32) -> u128 {
        for _ in 0..cliques {
            let mut joinable = rest;
            if rest == 0 {
                break;
            }
            while joinable != 0 {
                rest ^= joinable & joinable.wrapping_neg();
                joinable &= self.attacked[joinable.trailing_zeros() as usize % SMALL];
            }
        }
        rest
    }
}

/// Counts the solutions among `free`. It is a routine for the sake of the kernel's bit instructions.
struct Count<'a> {
    graph: &'a Small<'a>,
    free: u128,
}

impl WordRoutine for Count<'_> {
    type Output = Result<u128, Stopped>;

    #[inline(always)]
    fn run<W: Words>(self, _simd: W) -> Self::Output {
        let graph = self.graph;
        // For each queen on the way down, the free vertices and those that are still to try.
        let mut stack = vec![(self.free, graph.uncovered(self.free, graph.wanted - 1))];
        let (mut solutions, mut nodes) = (0, 0u32);
        while let Some((free, untried)) = stack.last_mut() {
            let Some(vertex) = untried.checked_ilog2() else {
                stack.pop();
                continue;
            };
            *untried ^= 1 << vertex;
            *free ^= 1 << vertex;
            let free = *free & !graph.attacked[vertex as usize];
            match graph.wanted - stack.len() as u32 {
                1 => solutions += u128::from(free.count_ones()),
                wanted => stack.push((free, graph.uncovered(free, wanted - 1))),
            }
            nodes = (nodes + 1) % NODES_AT_ONCE;
            if nodes == 0 {
                graph.meter.advance(0.0)?;
            }
        }
        Ok(solutions)
    }
}
