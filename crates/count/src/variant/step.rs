//! The variants' steps in the vector search.

use crate::dfs::search::{States, Step};
use crate::simd::Words;

/// A shift that leaves nothing.
const AWAY: u32 = 32;

/// The way from one row to a later one. Rows between them are empty, or their queens are known.
///
/// - `WRAPS`: the board is a square torus.
/// - `TURNS`: each queen has an image under a half turn. The rows are below the middle.
/// - A path word, if there is one, holds the last queen, for the knight's moves.
#[derive(Clone, Copy)]
pub(super) struct Stride<const WRAPS: bool, const TURNS: bool> {
    width: u32,
    /// The allowed squares of the later row.
    allowed: u32,
    /// The rows from the queen, and from its image, down to the later row.
    gap: u32,
    image_gap: u32,
    /// How far sideways the queen, and the one before it, reach the later row as knights.
    leaps: [u32; 2],
}

impl<const WRAPS: bool, const TURNS: bool> Stride<WRAPS, TURNS> {
    /// The step to the last of `rows`, which are the search's rows so far.
    pub fn new([height, width]: [u32; 2], rows: &[u32], allowed: u32) -> Self {
        let [.., from, to] = *rows else { unreachable!("a step joins two rows") };
        let leap_from = |row: u32| if to - row <= 2 { 3 - (to - row) } else { AWAY };
        let before = rows.len().checked_sub(3).map_or(AWAY, |at| leap_from(rows[at]));
        let image_gap = if TURNS { to - (height - 1 - from) } else { 0 };
        Self { width, allowed, gap: to - from, image_gap, leaps: [leap_from(from), before] }
    }

    /// The squares `by` columns to the right. Bits past the board's edge are of no account.
    #[inline(always)]
    fn right<W: Words>(self, simd: W, squares: W::Vector, by: u32) -> W::Vector {
        let moved = simd.shift_each_up(squares, simd.splat(by));
        if !WRAPS {
            return moved;
        }
        let round = simd.shift_each_down(squares, simd.splat(self.way_back(by)));
        simd.and(simd.or(moved, round), simd.splat(queens_board::bits::first(self.width)))
    }

    #[inline(always)]
    fn left<W: Words>(self, simd: W, squares: W::Vector, by: u32) -> W::Vector {
        match WRAPS {
            true => self.right(simd, squares, self.way_back(by)),
            false => simd.shift_each_down(squares, simd.splat(by)),
        }
    }

    #[inline(always)]
    fn way_back(self, by: u32) -> u32 {
        if by == AWAY { AWAY } else { self.width - by }
    }
}

impl<const WRAPS: bool, const TURNS: bool, const PATH: usize> Step<PATH> for Stride<WRAPS, TURNS> {
    const KEEPS_PATHS: bool = false;

    #[inline(always)]
    fn child<W: Words>(
        self,
        simd: W,
        parent: States<W, PATH>,
        queen: W::Vector,
    ) -> States<W, PATH> {
        let mut columns = simd.or(parent.columns, queen);
        let mut rising = self.right(simd, simd.or(parent.rising, queen), self.gap);
        let mut falling = self.left(simd, simd.or(parent.falling, queen), self.gap);
        if TURNS {
            // The image is above the middle, so its diagonals spread as any earlier queen's do.
            let last_column = simd.splat(1 << (self.width - 1));
            let image = simd.shift_each_down(last_column, simd.bit_index(queen, 0));
            columns = simd.or(columns, image);
            rising = simd.or(rising, self.right(simd, image, self.image_gap));
            falling = simd.or(falling, self.left(simd, image, self.image_gap));
        }
        let mut attacked = simd.or(columns, simd.or(rising, falling));
        if let Some(&before) = parent.path.first() {
            for (knight, by) in [(queen, self.leaps[0]), (before, self.leaps[1])] {
                let reached = simd.or(self.right(simd, knight, by), self.left(simd, knight, by));
                attacked = simd.or(attacked, reached);
            }
        }
        let open = simd.without(simd.splat(self.allowed), attacked);
        States { columns, rising, falling, open, path: [queen; PATH] }
    }

    #[inline(always)]
    fn solutions(open: &[u32]) -> usize {
        open.iter().map(|squares| squares.count_ones() as usize).sum()
    }
}

/// A step on the torus that notes the columns of the search's first few queens.
#[derive(Clone, Copy)]
pub(super) struct Noting {
    pub stride: Stride<true, false>,
    /// The step's place in the search, from 0.
    pub index: usize,
}

impl Noting {
    /// The columns that a path word holds.
    pub const COLUMNS: usize = 6;

    pub fn column(path: u32, index: usize) -> u8 {
        (path >> (5 * index) & 31) as u8
    }
}

impl Step<1> for Noting {
    const KEEPS_PATHS: bool = true;

    #[inline(always)]
    fn child<W: Words>(self, simd: W, parent: States<W, 1>, queen: W::Vector) -> States<W, 1> {
        let States { columns, rising, falling, open, path: [path] } = parent;
        let States { columns, rising, falling, open, path: [] } =
            self.stride.child(simd, States { columns, rising, falling, open, path: [] }, queen);
        let shift = if self.index < Self::COLUMNS { 5 * self.index as u32 } else { AWAY };
        let path = simd.or(path, simd.bit_index(queen, shift));
        States { columns, rising, falling, open, path: [path] }
    }

    #[inline(always)]
    fn solutions(open: &[u32]) -> usize {
        open.len()
    }
}
