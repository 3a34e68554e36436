//! The cluster move, which changes many rows at once.
//!
//! Take two columns, and let each row either keep or swap its two symbols there. Two rows that have a
//! symbol in opposite columns gain a clash if just one of them swaps. That is an Ising model, and the
//! move is Swendsen and Wang's: bind each such pair with probability 1 − e^−β, and let a coin decide
//! whether each cluster of bound rows swaps. No move is refused, and even the coldest chain goes from
//! one Latin square to another.

use queens_count::random::Random;

/// Sets of rows, each a tree.
pub struct Clusters {
    parent: [u8; 256],
    /// The last row that has each symbol in the left column.
    last_with: [Option<u8>; 256],
    /// For each row, the one before it that has the same symbol there.
    before: [Option<u8>; 256],
}

impl Clusters {
    pub fn new() -> Self {
        Self { parent: [0; 256], last_with: [None; 256], before: [None; 256] }
    }

    /// Moves two columns. A pair of rows stays unbound with a chance of `unbound` in 2^64.
    pub fn flip(&mut self, [left, right]: &mut [Vec<u8>; 2], unbound: u64, random: &mut Random) {
        self.bind(left, right, || random.next_u64() > unbound);
        let coins: [u64; 4] = std::array::from_fn(|_| random.next_u64());
        for (row, (left, right)) in (0..=u8::MAX).zip(left.iter_mut().zip(right)) {
            let root = self.root(row);
            // With no branch, which would be mispredicted half the time.
            let change =
                (*left ^ *right) * (coins[usize::from(root / 64)] >> (root % 64) & 1) as u8;
            (*left, *right) = (*left ^ change, *right ^ change);
        }
    }

    /// Starts afresh, and joins the rows that have a symbol in opposite columns, where `binds`.
    fn bind(&mut self, left: &[u8], right: &[u8], mut binds: impl FnMut() -> bool) {
        self.last_with[..left.len()].fill(None);
        for (row, &symbol) in (0..=u8::MAX).zip(left) {
            self.parent[usize::from(row)] = row;
            self.before[usize::from(row)] = self.last_with[usize::from(symbol)].replace(row);
        }
        for (row, &symbol) in (0..=u8::MAX).zip(right) {
            let mut next = self.last_with[usize::from(symbol)];
            while let Some(other) = next {
                if binds() {
                    let roots = [self.root(row), self.root(other)];
                    self.parent[usize::from(roots[0].max(roots[1]))] = roots[0].min(roots[1]);
                }
                next = self.before[usize::from(other)];
            }
        }
    }

    fn root(&mut self, mut row: u8) -> u8 {
        loop {
            let parent = self.parent[usize::from(row)];
            let grandparent = self.parent[usize::from(parent)];
            if parent == grandparent {
                return parent;
            }
            self.parent[usize::from(row)] = grandparent;
            row = grandparent;
        }
    }
}
