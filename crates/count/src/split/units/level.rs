//! A level: all the cells with the same number of black queens, and the weight of each.
//!
//! A *cell* is four sets: the black queens' even and odd rows (r0, r1) and even and odd columns
//! (c0, c1). The board's eight symmetries map cells to cells with the same product B · W, so only one
//! of each family is counted, with a weight. The keys and weights here decide the value of every
//! unit, so stored checkpoints depend on them.

use std::ops::Range;

use queens_board::bits;

use super::{Necklaces, bound};

/// A multiple of all weights' denominators, which are 1 to 4.
pub(crate) const WEIGHT_SCALE: u32 = 12;

/// Some of the even, or some of the odd, indices of a side: bit i stands for 2i or 2i + 1.
pub(crate) type Set = u32;

/// A set, and its place in the order that decides which cell of a family is counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Ranked {
    /// A cell is counted only if none of its sets has a greater key than r0.
    pub key: u64,
    pub set: Set,
}

#[derive(Clone, PartialEq, Eq)]
pub(super) enum Symmetry {
    /// One row set: every cell counts once.
    None,
    /// Even n. The symmetries permute r0, c0, and r1 and c1 reversed.
    Permuting,
    /// Odd n. The symmetries reverse the rows, reverse the columns, or swap the two.
    Reversing,
    /// Even n, by the sweep. Each set in the lists stands for its whole necklace.
    Sweeping(Necklaces),
}

/// The sets that the cells of a level are made of, each list in order of its keys.
#[derive(Clone)]
pub(crate) struct Level {
    pub n: u32,
    /// The black queens on even rows, and on odd rows.
    pub black: [u32; 2],
    /// The choices of r0, and of r1.
    pub rows: [Vec<Ranked>; 2],
    /// The choices of c0, and of c1.
    pub columns: [Vec<Ranked>; 2],
    pub(super) symmetry: Symmetry,
}

/// How many indices of a side are even, and how many odd.
pub(crate) fn halves(n: u32) -> [u32; 2] {
    [n.div_ceil(2), n / 2]
}

impl Level {
    /// The levels that together count the whole board.
    pub fn all(n: u32) -> Vec<Self> {
        let sizes = (0..=n / 2).map(|odd| [odd + n % 2, odd]);
        // For even n a mirror swaps the colours, so black can be the one with no fewer queens.
        let needed = |black: &[u32; 2]| n % 2 == 1 || 2 * (black[0] + black[1]) >= n;
        let level = if n.is_multiple_of(2) { Self::of_even_board } else { Self::of_odd_board };
        sizes
            .filter(needed)
            .filter(|&black| is_possible(n, black))
            .map(|black| level(n, black))
            .collect()
    }

    /// The cells whose black queens stand on the rows of `mask`, if there can be any.
    pub fn of_black_rows(n: u32, mask: u32) -> Option<Self> {
        let half = |parity| {
            bits::ones(mask).filter(|row| row % 2 == parity).map(|row| 1 << (row / 2)).sum()
        };
        let sets: [Set; 2] = [half(0), half(1)];
        let black = sets.map(Set::count_ones);
        let columns = |parity: usize| {
            let mut sets: Vec<_> = subsets(halves(n)[parity], black[parity]).collect();
            sets.sort_by_key(|&set| bound::spread(n, parity as u32, set));
            sets.into_iter().map(|set| Ranked { key: 0, set }).collect()
        };
        // White's queens on even rows stand on odd columns, which ties the two sizes together.
        (black[0] == black[1] + n % 2 && is_possible(n, black)).then(|| Self {
            n,
            black,
            rows: sets.map(|set| vec![Ranked { key: 0, set }]),
            columns: [columns(0), columns(1)],
            symmetry: Symmetry::None,
        })
    }

    fn of_even_board(n: u32, black: [u32; 2]) -> Self {
        let half = n / 2;
        // With as many queens on each colour, swapping the colours stays inside the level. Then a
        // set and its complement share a key, and the lesser of them stands for both as r0.
        let representative =
            |set: Set| if 2 * black[0] == half { set.min(set ^ bits::first(half)) } else { set };
        let even = ranked(subsets(half, black[0]), |set| key(n, representative(set)));
        let odd = ranked(subsets(half, black[1]), |set| {
            key(n, representative(bits::reversed(set, half)))
        });
        let leaders = even.iter().copied().filter(|r0| r0.set == representative(r0.set)).collect();
        Self {
            n,
            black,
            rows: [leaders, odd.clone()],
            columns: [even, odd],
            symmetry: Symmetry::Permuting,
        }
    }

    fn of_odd_board(n: u32, black: [u32; 2]) -> Self {
        let [evens, odds] = halves(n);
        let upright = subsets(evens, black[0]).filter(|&set| set <= bits::reversed(set, evens));
        let even = ranked(upright, |set| key(n, set));
        // Every odd set goes with every r0. Their order only brings like sizes together.
        let mut odd = ranked(subsets(odds, black[1]), |set| bound::spread(n, 1, set).into());
        odd.iter_mut().for_each(|set| set.key = 0);
        Self {
            n,
            black,
            rows: [even.clone(), odd.clone()],
            columns: [even, odd],
            symmetry: Symmetry::Reversing,
        }
    }

    /// Those of some neighbouring sets that go with this r0.
    pub fn within(sets: &[Ranked], r0: Ranked) -> &[Ranked] {
        &sets[..sets.partition_point(|set| set.key <= r0.key)]
    }

    /// The choices of r1, c0 and c1.
    pub fn lists(&self) -> [&[Ranked]; 3] {
        [&self.rows[1], &self.columns[0], &self.columns[1]]
    }

    /// What its lists stand for, if it is a level of the sweep.
    pub fn necklaces(&self) -> Option<&Necklaces> {
        match &self.symmetry {
            Symmetry::Sweeping(necklaces) => Some(necklaces),
            _ => None,
        }
    }

    /// The cells that this r0 has in these ranges of the `lists`.
    pub fn cells(&self, r0: Ranked, ranges: &[Range<usize>; 3]) -> u64 {
        let within = [0, 1, 2].map(|axis| {
            let range = ranges[axis].clone();
            range.start..range.start + Self::within(&self.lists()[axis][range], r0).len()
        });
        match self.necklaces() {
            Some(necklaces) => necklaces.cells(r0, within),
            None => within.iter().map(|range| range.len() as u64).product(),
        }
    }

    /// 1 if this r1 or c1 could take r0's place under a symmetry, and 0 if not.
    pub fn tie(&self, r0: Ranked, odd: Ranked) -> usize {
        usize::from(self.symmetry == Symmetry::Permuting && odd.key == r0.key)
    }

    /// How many cells this one stands for, times `WEIGHT_SCALE` on a whole board. `ties` is the sum of `tie` for r1 and c1.
    pub fn weight(&self, r0: Ranked, c0: Ranked, ties: usize) -> u32 {
        match self.symmetry {
            Symmetry::None => 1,
            Symmetry::Sweeping(_) => unreachable!("the sweep weighs whole necklaces"),
            Symmetry::Permuting if self.n == 0 => WEIGHT_SCALE,
            Symmetry::Permuting => {
                8 * WEIGHT_SCALE / (1 + ties as u32 + u32::from(c0.key == r0.key))
            }
            Symmetry::Reversing => {
                let lopsided = |set: Set| u32::from(set != bits::reversed(set, halves(self.n)[0]));
                WEIGHT_SCALE << (lopsided(r0.set) + lopsided(c0.set) + u32::from(r0 != c0))
            }
        }
    }

    /// The numbers of black queens that the level's cells stand for, each in half of its sum.
    pub fn black_queens(&self) -> [u32; 2] {
        let own = self.black[0] + self.black[1];
        [
            own,
            if matches!(self.symmetry, Symmetry::None | Symmetry::Reversing) {
                own
            } else {
                self.n - own
            },
        ]
    }
}

pub(super) fn is_possible(n: u32, black: [u32; 2]) -> bool {
    let queens = black[0] + black[1];
    bound::can_hold(n, queens) && bound::can_hold(n, n - queens)
}

/// Any key is right that differs from set to set. Spread comes first because sets that spread alike
/// have about as many placements, and so fill the lanes of a vector evenly.
fn key(n: u32, even_set: Set) -> u64 {
    u64::from(bound::spread(n, 0, even_set)) << 32 | u64::from(even_set)
}

pub(super) fn subsets(width: u32, size: u32) -> impl Iterator<Item = Set> {
    (0..1 << width).filter(move |set: &Set| set.count_ones() == size)
}

fn ranked(sets: impl Iterator<Item = Set>, key: impl Fn(Set) -> u64) -> Vec<Ranked> {
    let mut list: Vec<_> = sets.map(|set| Ranked { key: key(set), set }).collect();
    list.sort_unstable();
    list
}
