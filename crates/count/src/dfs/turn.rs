//! The cheapest way up to search a position.
//!
//! The search goes down the rows, so it meets a narrow row at the bottom only after it has filled
//! all the others in every way. The same position upside down, or on its side, has as many
//! completions, and may take no time. A position here is each row's allowed squares.

use queens_board::{Square, Symmetry, bits};

use super::search::State;

/// Up to this size any search is over before a better one could be chosen.
const LARGEST_QUICK_N: usize = 11;

/// The states of each row from which a tree's size is estimated.
const SAMPLE: usize = 128;

/// The symmetry after which some positions have the smallest trees.
pub(crate) struct Turn {
    pub symmetry: Symmetry,
    /// The estimated nodes after it, and without it.
    pub nodes: f64,
    pub nodes_as_given: f64,
}

impl Turn {
    pub fn cheapest(positions: &[Vec<u32>]) -> Self {
        let mut best = Self { symmetry: Symmetry::IDENTITY, nodes: 0.0, nodes_as_given: 0.0 };
        if positions.iter().all(|allowed| allowed.len() <= LARGEST_QUICK_N) {
            return best;
        }
        for (_, symmetry) in Symmetry::OF_SQUARE {
            let nodes = positions.iter().map(|allowed| tree_size(&turned(allowed, symmetry))).sum();
            if symmetry == Symmetry::IDENTITY {
                (best.nodes, best.nodes_as_given) = (nodes, nodes);
            } else if nodes < best.nodes {
                (best.symmetry, best.nodes) = (symmetry, nodes);
            }
        }
        best
    }

    /// Whether it clearly saves more than `overhead` nodes, rough as the estimates are.
    pub fn pays(&self, overhead: f64) -> bool {
        4.0 * self.nodes + overhead < self.nodes_as_given
    }
}

pub(crate) fn turned(allowed: &[u32], symmetry: Symmetry) -> Vec<u32> {
    let (mut image, n) = (vec![0; allowed.len()], allowed.len() as u32);
    for (row, &squares) in (0..).zip(allowed) {
        for column in bits::ones(squares) {
            let square = symmetry.apply(Square::new(row, column), [1, n, n]);
            image[square.row as usize] |= 1 << square.column;
        }
    }
    image
}

/// The position without the squares on which a queen would leave some row or column no square, for
/// as long as there are any. It has the same completions.
pub fn tightened(allowed: &[u32]) -> Vec<u32> {
    let (mut allowed, n) = (allowed.to_vec(), allowed.len() as u32);
    let leaves_room = |allowed: &[u32], queen: Square| {
        let mut rows = with_queen(allowed, queen);
        rows.try_fold(0, |columns, row| (row != 0).then_some(columns | row)) == Some(bits::first(n))
    };
    loop {
        let kept = |(row, &squares): (u32, &u32)| -> u32 {
            let columns = bits::ones(squares)
                .filter(|&column| leaves_room(&allowed, Square::new(row, column)));
            columns.map(|column| 1 << column).sum()
        };
        let tighter: Vec<u32> = (0..).zip(&allowed).map(kept).collect();
        if tighter == allowed {
            return allowed;
        }
        allowed = tighter;
    }
}

/// What is left of each row with a queen on this square. Her own row has her square alone.
pub(crate) fn with_queen(allowed: &[u32], queen: Square) -> impl Iterator<Item = u32> {
    let bit = 1 << queen.column;
    (0u32..).zip(allowed).map(move |(row, squares)| match row.abs_diff(queen.row) {
        0 => squares & bit,
        steps => squares & !(bit | bit << steps | bit >> steps),
    })
}

/// Follows an even sample of each row's states down, each standing for as many as were dropped.
fn tree_size(allowed: &[u32]) -> f64 {
    let (mut states, mut weight, mut nodes) = (vec![State::default()], 1.0, 0.0);
    for &squares in allowed {
        let children =
            |&state: &State| bits::ones(state.open(squares)).map(move |column| state.place(column));
        let all: Vec<State> = states.iter().flat_map(children).collect();
        nodes += weight * all.len() as f64;
        let kept = all.len().min(SAMPLE);
        states = (0..kept).map(|index| all[(2 * index + 1) * all.len() / (2 * kept)]).collect();
        weight *= all.len() as f64 / kept.max(1) as f64;
    }
    nodes
}
