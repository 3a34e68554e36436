//! The geometry of one colour: two lattices of squares, and the diagonals that they share.

use std::array::from_fn;
use std::sync::OnceLock;

use queens_board::bits;

use super::units::{Level, Set, halves};

/// Diagonals of one colour: the low 32 bits for one direction, the high 32 for the other.
pub(crate) type Diagonals = u64;

/// The most rows or columns that a lattice has.
pub(crate) const MAX_SIDE: usize = 16;

type Squares = [[Diagonals; MAX_SIDE]; MAX_SIDE];

/// The squares whose rows have one parity and whose columns have one parity.
pub(crate) struct Lattice {
    pub rows: u32,
    pub columns: u32,
    /// The queens that stand on it in this level.
    pub queens: u32,
    /// The two diagonals through each square.
    pub diagonals: &'static Squares,
    /// 0 if its rows are the board's even ones, and 1 if they are the odd ones.
    pub row_parity: usize,
    pub column_parity: usize,
    /// The level's sets are black's. White takes their complements.
    is_white: bool,
}

impl Lattice {
    /// One of a level's black or white.
    fn of_level(level: &Level, row_parity: usize, column_parity: usize) -> Self {
        let (is_white, black) = (row_parity != column_parity, level.black[row_parity]);
        let queens = if is_white { halves(level.n)[row_parity] - black } else { black };
        Self { is_white, ..Self::new(level.n, queens, row_parity, column_parity) }
    }

    /// One that is given its own sets, whatever its colour.
    pub fn new(n: u32, queens: u32, row_parity: usize, column_parity: usize) -> Self {
        let (rows, columns) = (halves(n)[row_parity], halves(n)[column_parity]);
        let through = |i: usize, j: usize| {
            let (row, column) = (2 * i + row_parity, 2 * j + column_parity);
            1 << ((n as usize - 1 + column - row) / 2) | 1 << (32 + (row + column) / 2)
        };
        let is_on_board = |i, j| i < rows as usize && j < columns as usize;
        let of_square = |i, j| if is_on_board(i, j) { through(i, j) } else { 0 };
        // Choosing the tiles makes so many lattices that their tables would slow a small count.
        static MADE: [[[OnceLock<Box<Squares>>; 2]; 2]; 2 * MAX_SIDE + 1] =
            [const { [const { [const { OnceLock::new() }; 2] }; 2] }; _];
        let diagonals = MADE[n as usize][row_parity][column_parity]
            .get_or_init(|| Box::new(from_fn(|i| from_fn(|j| of_square(i, j)))));
        Self { rows, columns, queens, diagonals, row_parity, column_parity, is_white: false }
    }

    /// The rows that this lattice's queens take when black's take `set`.
    pub fn own_rows(&self, set: Set) -> Set {
        if self.is_white { set ^ bits::first(self.rows) } else { set }
    }

    /// The columns that this lattice's queens take when black's take `set`.
    pub fn own_columns(&self, set: Set) -> Set {
        if self.is_white { set ^ bits::first(self.columns) } else { set }
    }

    /// About how many placements use one row set and one column set: all orders of the columns,
    /// times the probability that no pair shares a diagonal.
    pub fn placements_per_class(&self) -> f64 {
        let queens = f64::from(self.queens);
        let orders: f64 = (1..=self.queens).map(f64::from).product();
        orders * (-queens * (queens - 1.0) * 2.0 / 3.0 / f64::from(self.columns.max(1))).exp()
    }
}

/// The squares of one colour. A placement on them is a *lane* placement on one lattice and a
/// *probe* placement on the other, with no diagonal in common.
pub(crate) struct Colour {
    pub lanes: Lattice,
    pub probes: Lattice,
}

impl Colour {
    /// Black, then white.
    pub fn both(level: &Level) -> [Self; 2] {
        [0, 1].map(|white| Self {
            lanes: Lattice::of_level(level, 0, white),
            probes: Lattice::of_level(level, 1, 1 - white),
        })
    }

    /// Which of the two has more queens. Black, if neither has.
    pub fn heavy(both: &[Self; 2]) -> usize {
        usize::from(both[1].queens() > both[0].queens())
    }

    pub fn queens(&self) -> u32 {
        self.lanes.queens + self.probes.queens
    }
}
