//! The cells' weights, in the form that `join` reads.
//!
//! The lane classes of a tile fall into at most four *kinds* whose cells weigh alike. A lane
//! carries its kind in its tag, and a probe class has a word with the weight for each kind.

use super::abi::MAX_CLASSES;
use super::tile::Tile;
use crate::split::{Level, Ranked};

pub(super) struct Kinds {
    /// Which of c0 and c1 the lane classes are.
    parity: usize,
    /// One class of each kind.
    examples: Vec<Ranked>,
    pub of_class: Vec<usize>,
}

impl Kinds {
    pub fn new(level: &Level, tile: &Tile, parity: usize) -> Self {
        let effect = |set| match parity {
            0 => [0, 1, 2].map(|ties| level.weight(tile.r0, set, ties)),
            _ => [level.tie(tile.r0, set) as u32; 3],
        };
        let mut examples = Vec::new();
        let kind = |&set| {
            examples.iter().position(|&example| effect(example) == effect(set)).unwrap_or_else(
                || {
                    examples.push(set);
                    examples.len() - 1
                },
            )
        };
        let of_class = tile.classes(level, parity).iter().map(kind).collect();
        Self { parity, examples, of_class }
    }

    /// The words of the tile's probe classes.
    pub fn weights(&self, level: &Level, tile: &Tile) -> [[u8; 4]; MAX_CLASSES] {
        let mut words = [[0; 4]; MAX_CLASSES];
        for (word, &probe) in words.iter_mut().zip(tile.classes(level, 1 - self.parity)) {
            for (kind, &lane) in self.examples.iter().enumerate() {
                let (c0, c1) = if self.parity == 0 { (lane, probe) } else { (probe, lane) };
                let ties = level.tie(tile.r0, tile.r1) + level.tie(tile.r0, c1);
                word[kind] = level.weight(tile.r0, c0, ties).try_into().expect("none is above 96");
            }
        }
        words
    }
}
