//! The squares that a position allows, and the lines through them. Nothing here changes in a search.

use std::ops::Range;

use queens_board::Square;

/// A square, by its place among the allowed ones.
pub(super) type SquareId = u32;

/// Lines are numbered as in [`Square::lines`]. A row or a column needs a queen, and a diagonal may
/// have one.
pub(super) struct Lines {
    pub n: usize,
    through: Vec<[u16; 4]>,
    spots: Vec<Vec<SquareId>>,
}

impl Lines {
    pub fn new(n: u32, allowed: impl Iterator<Item = Square>) -> Self {
        let (mut through, mut spots) = (Vec::new(), vec![Vec::new(); Square::line_count(n)]);
        for (spot, square) in (0..).zip(allowed) {
            let lines = square.lines(n);
            lines.iter().for_each(|&line| spots[line].push(spot));
            through.push(lines.map(|line| line as u16));
        }
        Self { n: n as usize, through, spots }
    }

    pub fn line_count(&self) -> usize {
        self.spots.len()
    }

    pub fn spot_count(&self) -> usize {
        self.through.len()
    }

    /// The rows, the columns, and the diagonals of each direction.
    pub fn directions(&self) -> [Range<usize>; 4] {
        let n = self.n;
        [0..n, n..2 * n, 2 * n..4 * n, 4 * n..6 * n]
    }

    /// The rows and the columns.
    pub fn needing_a_queen(&self) -> Range<usize> {
        0..2 * self.n
    }

    /// Its line in each of the [`directions`](Self::directions).
    #[inline]
    pub fn through(&self, spot: SquareId) -> [usize; 4] {
        self.through[spot as usize].map(usize::from)
    }

    pub fn square(&self, spot: SquareId) -> Square {
        let [row, column, ..] = self.through(spot);
        Square::new(row as u32, (column - self.n) as u32)
    }

    #[inline]
    pub fn spots(&self, line: usize) -> &[SquareId] {
        &self.spots[line]
    }
}
