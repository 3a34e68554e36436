//! The top of a subtree, walked one state at a time.
//!
//! On a large board one unit can take years. Walking its upper rows by plain recursion gives places
//! to report progress and to stop, and keeps both out of the hot loop.

use std::time::Instant;

use queens_board::bits;

use super::search::Search;
use super::search::State;
use crate::random::Random;
use crate::run::{Meter, Stopped};
use crate::simd::Supported;

/// The rows left to the vector search: a batch of such subtrees takes well under a second.
const SEARCH_ROWS: usize = 14;

/// The number of rows above the last `choices` rows that offer a choice. A row with a fixed queen
/// does not widen the tree, so the vector search takes it for free.
pub(super) fn rows_above(allowed: &[u32], choices: usize) -> usize {
    let mut with_choice = (0..allowed.len()).rev().filter(|&row| allowed[row].count_ones() > 1);
    with_choice.nth(choices).map_or(0, |row| row + 1)
}

/// Explores the subtrees below states of one row.
pub struct Walk<'a> {
    /// The allowed squares of that row and all below it.
    allowed: &'a [u32],
    search: Search,
    /// The queens put on each row above the search.
    placed: Vec<u128>,
}

impl<'a> Walk<'a> {
    pub fn new(kernel: Supported, allowed: &'a [u32]) -> Self {
        let walked_rows = rows_above(allowed, SEARCH_ROWS);
        Self {
            allowed,
            search: Search::new(kernel, &allowed[walked_rows..]),
            placed: vec![0; walked_rows],
        }
    }

    /// The nodes at each depth of the subtree below `root`, from the root itself to the solutions.
    /// The meter advances by `cost` in all. A walk that was stopped must not be used again.
    pub fn nodes_by_depth(
        &mut self,
        root: State,
        cost: f64,
        meter: &Meter,
    ) -> Result<Vec<u128>, Stopped> {
        let mut nodes = vec![1];
        if self.allowed.is_empty() {
            meter.advance(cost)?;
        } else {
            self.placed.fill(0);
            self.descend(0, root, cost, meter)?;
            nodes.extend(&self.placed);
            nodes.extend(self.search.finish());
        }
        Ok(nodes)
    }

    /// An estimate of the seconds that `nodes_by_depth` takes, from random paths down to the vector
    /// search. A path stands for as many others as the product of its choices (Knuth, 1975).
    pub fn seconds(
        &mut self,
        root: State,
        random: &mut Random,
        meter: &Meter,
    ) -> Result<f64, Stopped> {
        if self.allowed.is_empty() {
            return Ok(0.0);
        }
        let paths = if self.placed.is_empty() { 1 } else { 100 };
        let mut seconds = 0.0;
        for _ in 0..paths {
            meter.advance(0.0)?;
            let step = |(state, weight): (State, f64), &allowed| {
                let open = state.open(allowed);
                Some((
                    state.place(bits::ones(open).nth(random.below(open.count_ones() as usize))?),
                    weight * f64::from(open.count_ones()),
                ))
            };
            if let Some((state, weight)) =
                self.allowed[..self.placed.len()].iter().try_fold((root, 1.0), step)
            {
                let start = Instant::now();
                self.search.add(state);
                self.search.finish();
                seconds += weight * start.elapsed().as_secs_f64();
            }
        }
        Ok(seconds / f64::from(paths))
    }

    fn descend(
        &mut self,
        depth: usize,
        state: State,
        cost: f64,
        meter: &Meter,
    ) -> Result<(), Stopped> {
        if depth == self.placed.len() {
            self.search.add(state);
            return meter.advance(cost);
        }
        let open = state.open(self.allowed[depth]);
        if open == 0 {
            return meter.advance(cost);
        }
        self.placed[depth] += u128::from(open.count_ones());
        let cost_of_each = cost / f64::from(open.count_ones());
        bits::ones(open).try_for_each(|column| {
            self.descend(depth + 1, state.place(column), cost_of_each, meter)
        })
    }
}
