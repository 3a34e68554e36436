//! A position's completions in order, when a search in that order would be slow.
//!
//! The position is cut by the queens of its first rows until a part has few enough completions to
//! find the cheap way up, turn back and sort.

use std::ops::ControlFlow;

use queens_board::{Board, Square, Symmetry, bits};

use crate::Error;
use crate::dfs::{Listing, turn};
use crate::simd::Supported;

/// What choosing a turn and starting a search cost, in nodes.
const OVERHEAD: f64 = 1e6;
/// The most nodes and boards of a part that is sorted: about a tenth of a second, and 50 MB.
const MOST_NODES: f64 = 3e7;
const MOST_BOARDS: usize = 1 << 18;

pub(super) enum Part {
    /// To be searched in order, as it stands.
    Open(Vec<u32>),
    /// Found already, and in order.
    Sorted(Vec<Board>),
}

pub(super) struct Parts {
    /// The parts to come, the next one last.
    stack: Vec<Vec<u32>>,
    /// The whole board is as cheap to search one way up as another.
    may_turn: bool,
    kernel: Supported,
    threads: usize,
}

impl Parts {
    pub fn new(allowed: Vec<u32>, may_turn: bool, kernel: Supported, threads: usize) -> Self {
        Self { stack: vec![allowed], may_turn, kernel, threads }
    }

    pub fn next(&mut self) -> Result<Option<Part>, Error> {
        let Some(allowed) = self.stack.pop() else { return Ok(None) };
        if !self.may_turn {
            return Ok(Some(Part::Open(allowed)));
        }
        let allowed = turn::tightened(&allowed);
        let turn = turn::Turn::cheapest(std::slice::from_ref(&allowed));
        let first_choice = allowed.iter().position(|squares| squares.count_ones() > 1);
        let Some(row) = first_choice.filter(|_| turn.pays(OVERHEAD)) else {
            return Ok(Some(Part::Open(allowed)));
        };
        if turn.nodes <= MOST_NODES
            && let Some(boards) = self.sorted(&allowed, turn.symmetry)?
        {
            return Ok(Some(Part::Sorted(boards)));
        }
        let queens =
            Vec::from_iter(bits::ones(allowed[row]).map(|column| Square::new(row as u32, column)));
        self.stack.extend(
            queens.into_iter().rev().map(|queen| turn::with_queen(&allowed, queen).collect()),
        );
        Ok(Some(Part::Sorted(Vec::new())))
    }

    /// The completions, unless they or their search turn out to be too large.
    fn sorted(&self, allowed: &[u32], symmetry: Symmetry) -> Result<Option<Vec<Board>>, Error> {
        let (mut boards, mut nodes) = (Vec::new(), 0);
        let flow = Listing::new(turn::turned(allowed, symmetry), self.kernel).run(
            self.threads,
            |batch| {
                let mut found = Vec::new();
                batch.for_each(|columns| {
                    found.extend(
                        Board::new(columns).ok().and_then(|it| it.image(symmetry.inverse())),
                    );
                });
                (found, batch.placed)
            },
            |(found, placed)| {
                boards.extend(found);
                nodes += placed;
                let is_small = boards.len() <= MOST_BOARDS && nodes as f64 <= 10.0 * MOST_NODES;
                if is_small { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            },
        )?;
        boards.sort_unstable();
        Ok(flow.is_continue().then_some(boards))
    }
}
