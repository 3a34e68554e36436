//! The first rows of a solution on the torus that could be the least of its class.
//!
//! Modulo n, these carry solutions to solutions: the n² shifts, multiplying both axes by a number
//! prime to n, and 8 maps that permute the four directions, such as (x, y) → (x + y, x − y). Each
//! image is fixed by the two queens that it brings to rows 0 and 1, so a few queens are enough to
//! compare many images with the board itself.
//!
//! Each new queen begins a few such comparisons, and carries on those that are still tied. An image
//! that turns out less ends the branch. One that waits for a row closes the squares that would make it less.

use queens_board::bits;

use crate::MAX_N;

const MOST: usize = MAX_N as usize;
/// An image's rows are one of four kinds of line: rows, columns, or the diagonals of one direction.
const FRAMES: usize = 4;

/// Arithmetic modulo a number that is prime to 6, and at least 5.
pub(super) struct Modulus {
    pub n: u8,
    /// For each number its inverse, or 0.
    inverses: [u8; MOST],
    products: [[u8; MOST]; MOST],
}

impl Modulus {
    pub fn new(n: u32) -> Self {
        let products = std::array::from_fn(|a| std::array::from_fn(|b| (a * b % n as usize) as u8));
        let inverse = |a| (1..n).find(|b| a as u32 * b % n == 1).unwrap_or(0) as u8;
        Self { n: n as u8, inverses: std::array::from_fn(inverse), products }
    }

    fn sum(&self, a: u8, b: u8) -> u8 {
        (a + b).min((a + b).wrapping_sub(self.n))
    }

    fn minus(&self, a: u8, b: u8) -> u8 {
        self.sum(a, self.n - b)
    }

    fn times(&self, a: u8, b: u8) -> u8 {
        self.products[usize::from(a) % MOST][usize::from(b) % MOST]
    }

    fn inverse(&self, a: u8) -> u8 {
        self.inverses[usize::from(a) % MOST]
    }

    /// A square's line in each frame, and its place along that line.
    fn in_frames(&self, row: u8, column: u8) -> [(u8, u8); FRAMES] {
        let (sum, difference) = (self.sum(row, column), self.minus(row, column));
        [(row, column), (column, row), (sum, difference), (difference, sum)]
    }

    fn square(&self, frame: u8, line: u8, at: u8) -> (u8, u8) {
        let (a, b) = if frame & 1 == 0 { (line, at) } else { (at, line) };
        let half = |twice| self.times(twice, self.inverse(2));
        if frame < 2 { (a, b) } else { (half(self.sum(a, b)), half(self.minus(a, b))) }
    }
}

/// An image that agrees with the board in its rows above `row`.
#[derive(Clone, Copy)]
struct Tie {
    frame: u8,
    row: u8,
    /// The line that becomes that row, and the step to the next one's.
    line: u8,
    down: u8,
    /// The place along a line that becomes column 0, and the step to the next column's.
    origin: u8,
    right: u8,
    /// Whether the squares of `line` that would make the image less are closed.
    is_guarded: bool,
}

#[derive(Clone)]
pub(super) struct Prefix {
    pub rows: u8,
    columns: [u8; MOST],
    /// The squares of each later row that a least solution could have.
    pub open: [u32; MOST],
    /// For each frame and line, the place of its queen.
    queens: [[Option<u8>; MOST]; FRAMES],
    ties: Vec<Tie>,
}

impl Prefix {
    /// A queen in the first corner, as every least solution has.
    pub fn first(modulus: &Modulus) -> Self {
        let open = [bits::first(modulus.n.into()); _];
        let empty =
            Self { rows: 0, columns: [0; _], open, queens: [[None; _]; _], ties: Vec::new() };
        empty.with(0, modulus).expect("one queen has no image to compare")
    }

    pub fn children(&self, modulus: &Modulus) -> impl Iterator<Item = Self> {
        let open = bits::ones(self.open[usize::from(self.rows)]);
        open.filter_map(|column| self.clone().with(column as u8, modulus))
    }

    /// The number of solutions in the class of a whole one.
    pub fn class_size(&self, modulus: &Modulus) -> usize {
        let multipliers = (1..modulus.n).filter(|&a| modulus.inverse(a) != 0).count();
        8 * multipliers * usize::from(modulus.n).pow(2) / self.ties.len()
    }

    /// With a queen in this column of the next row, unless an image is then less.
    pub fn with(mut self, column: u8, modulus: &Modulus) -> Option<Self> {
        let row = self.rows;
        self.columns[usize::from(row)] = column;
        self.rows += 1;
        for (open, down) in self.open[self.rows.into()..modulus.n.into()].iter_mut().zip(1..) {
            *open &=
                !(1 << column | 1 << modulus.sum(column, down) | 1 << modulus.minus(column, down));
        }
        let new = modulus.in_frames(row, column);
        for (queens, (line, at)) in self.queens.iter_mut().zip(new) {
            queens[usize::from(line)] = Some(at);
        }
        for earlier in 0..row {
            let old = modulus.in_frames(earlier, self.columns[usize::from(earlier)]);
            for frame in 0..FRAMES {
                self.begin_ties(frame as u8, [old[frame], new[frame]], modulus)?;
            }
        }
        let mut at = 0;
        while let Some(&tie) = self.ties.get(at) {
            match self.follow(tie, modulus)? {
                Some(tie) => (self.ties[at], at) = (tie, at + 1),
                None => drop(self.ties.swap_remove(at)),
            }
        }
        Some(self)
    }

    /// Compares row 1 of the images that bring these two queens to rows 0 and 1, in either order.
    fn begin_ties(&mut self, frame: u8, pair: [(u8, u8); 2], modulus: &Modulus) -> Option<()> {
        let down = modulus.minus(pair[1].0, pair[0].0);
        let slope = modulus.times(modulus.minus(pair[1].1, pair[0].1), modulus.inverse(down));
        // Of an image and its mirror image, only the one with the lesser slope can be the least.
        let least = slope.min(modulus.n - slope);
        if slope == 0 || least > self.columns[1] {
            return Some(());
        }
        for [(first, origin), (second, _)] in [pair, [pair[1], pair[0]]] {
            let down = modulus.minus(second, first);
            let right = if least == slope { down } else { modulus.n - down };
            let line = modulus.sum(second, down);
            self.ties.push(Tie { frame, row: 2, line, down, origin, right, is_guarded: false });
        }
        (least == self.columns[1]).then_some(())
    }

    /// Compares an image's further rows, as far as both are known. `None` if the image is less, and
    /// `Some(None)` if it is greater.
    fn follow(&mut self, mut tie: Tie, modulus: &Modulus) -> Option<Option<Tie>> {
        while tie.row < self.rows {
            let own = self.columns[usize::from(tie.row)];
            let Some(at) = self.queens[usize::from(tie.frame)][usize::from(tie.line)] else {
                for less in 0..if tie.is_guarded { 0 } else { own } {
                    let at = modulus.sum(tie.origin, modulus.times(less, tie.right));
                    let (row, column) = modulus.square(tie.frame, tie.line, at);
                    self.open[usize::from(row)] &= !(1 << column);
                }
                return Some(Some(Tie { is_guarded: true, ..tie }));
            };
            let column = modulus.times(modulus.minus(at, tie.origin), modulus.inverse(tie.right));
            if column != own {
                return (column > own).then_some(None);
            }
            let line = modulus.sum(tie.line, tie.down);
            tie = Tie { row: tie.row + 1, line, is_guarded: false, ..tie };
        }
        Some(Some(tie))
    }
}
