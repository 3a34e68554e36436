//! A search over the orbits of permutations under the eight symmetries of the square.
//!
//! The boards of an orbit have the same conflicts, so to visit one is to visit all. An orbit's
//! signature is its least board. Two operations lead to other orbits: the exchange of two rows, and
//! a cyclic shift of the rows or of the columns. The search goes to the neighbour with the fewest
//! conflicts whose signature it has not seen, even where that is uphill.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use queens_board::Board;

use crate::arrangement::{Arrangement, End, Patience, Space, with_restarts};
use crate::trial::{Found, Trial};

#[derive(Clone, Copy)]
pub struct Orbits {
    /// Whether it keeps the signatures of the orbits that it has been in.
    pub remembers: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Move {
    Exchange(usize, usize),
    ShiftRows(usize),
    ShiftColumns(usize),
}

impl Orbits {
    pub const TUNED: Self = Self { remembers: true };
    /// The moves without a new best before a new start, which also bounds the memory.
    const PATIENCE: usize = 1000;

    pub fn search(self, trial: &mut Trial) -> Found {
        with_restarts(trial, |space, trial| {
            let mut board = space.random_board(trial)?;
            let mut seen = BTreeSet::from([signature(&board)]);
            let mut patience = Patience::new(Self::PATIENCE);
            while patience.lasts(board.conflicts()) {
                let mut moves = moves(space, &mut board, trial)?;
                let unseen = std::iter::from_fn(|| moves.pop())
                    .map(|Reverse((_, step))| step.apply(space, &board))
                    .find(|next| !self.remembers || seen.insert(signature(next)));
                let Some(next) = unseen else { break };
                board = next;
                board.report(trial, space.size())?;
            }
            Ok(())
        })
    }
}

fn signature(board: &Arrangement) -> Board {
    Board::new(board.order()).expect("a permutation").orbit().swap_remove(0)
}

/// Every move, with the conflicts that it leaves, the fewest on top.
fn moves(
    space: &Space,
    board: &mut Arrangement,
    trial: &mut Trial,
) -> Result<BinaryHeap<Reverse<(u64, Move)>>, End> {
    let mut moves = Vec::new();
    for a in 1..space.size() {
        moves.extend((0..a).map(|b| Reverse((board.conflicts_after(a, b), Move::Exchange(a, b)))));
        for shift in [Move::ShiftRows(a), Move::ShiftColumns(a)] {
            moves.push(Reverse((shift.apply(space, board).conflicts(), shift)));
        }
        trial.spend(2 * (a + space.size()) as u64)?;
    }
    Ok(moves.into())
}

impl Move {
    fn apply<'a>(self, space: &'a Space, board: &Arrangement) -> Arrangement<'a> {
        let (mut order, n) = (board.order().to_vec(), space.size() as u32);
        match self {
            Self::Exchange(a, b) => order.swap(a, b),
            Self::ShiftRows(by) => order.rotate_left(by),
            Self::ShiftColumns(by) => order.iter_mut().for_each(|c| *c = (*c + by as u32) % n),
        }
        Arrangement::new(space, order)
    }
}
