//! The board of the constraint search, and the propagation of what follows from each queen.

use std::collections::VecDeque;
use std::ops::Range;

use queens_board::Square;

/// A square, by its place among the allowed ones.
pub(super) type SquareId = u32;

/// The squares that a position allows, and the lines through them. Nothing here changes in a search.
///
/// Lines are numbered as in [`Square::lines`]. A row or a column needs a queen, and a diagonal may
/// have one.
pub(super) struct Lines {
    pub n: usize,
    through: Vec<[u16; 4]>,
    squares_on: Vec<Vec<SquareId>>,
}

impl Lines {
    pub fn new(n: u32, allowed: impl Iterator<Item = Square>) -> Self {
        let (mut through, mut squares_on) = (Vec::new(), vec![Vec::new(); Square::line_count(n)]);
        for (id, square) in (0..).zip(allowed) {
            let lines = square.lines(n);
            lines.iter().for_each(|&line| squares_on[line].push(id));
            through.push(lines.map(|line| line as u16));
        }
        Self { n: n as usize, through, squares_on }
    }

    pub fn line_count(&self) -> usize {
        self.squares_on.len()
    }

    pub fn square_count(&self) -> usize {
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
    pub fn through(&self, id: SquareId) -> [usize; 4] {
        self.through[id as usize].map(usize::from)
    }

    pub fn square(&self, id: SquareId) -> Square {
        let [row, column, ..] = self.through(id);
        Square::new(row as u32, (column - self.n) as u32)
    }

    #[inline]
    pub fn squares_on(&self, line: usize) -> &[SquareId] {
        &self.squares_on[line]
    }
}

/// A moment to go back to.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    closed: usize,
    queens: usize,
}

/// A row or a column that has no queen and no open square.
pub(super) struct DeadLine(pub usize);

/// The count of a line that has its queen: too large to look like a line with few squares.
const FILLED: u32 = 1 << 30;

/// The queens so far and the squares that are still open, with what follows from them.
#[derive(Clone)]
pub(super) struct State<'a> {
    lines: &'a Lines,
    is_open: Vec<bool>,
    /// The first `closed` have been closed, in this order. One more place takes stray writes.
    trail: Vec<SquareId>,
    closed: usize,
    /// For each row and column its open squares, plus [`FILLED`] if it has its queen.
    counts: Vec<u32>,
    queens: Vec<SquareId>,
    /// Rows and columns that may be down to one square or none.
    pending: VecDeque<usize>,
    /// All the queens that were ever placed.
    pub placed: u64,
    /// All the squares that were ever closed: a clock that is the same on every machine.
    pub work: u64,
}

impl<'a> State<'a> {
    pub fn new(lines: &'a Lines) -> Self {
        Self {
            lines,
            is_open: vec![true; lines.square_count()],
            trail: vec![0; lines.square_count() + 1],
            closed: 0,
            counts: lines
                .needing_a_queen()
                .map(|line| lines.squares_on(line).len() as u32)
                .collect(),
            queens: Vec::new(),
            pending: lines.needing_a_queen().collect(),
            placed: 0,
            work: 0,
        }
    }

    pub fn queens(&self) -> &[SquareId] {
        &self.queens
    }

    /// The queens, from the first row down.
    pub fn squares(&self) -> Vec<Square> {
        let mut squares = Vec::from_iter(self.queens.iter().map(|&queen| self.lines.square(queen)));
        squares.sort_unstable();
        squares
    }

    pub fn open_count(&self) -> usize {
        self.is_open.len() - self.closed
    }

    pub fn open_on(&self, line: usize) -> impl Iterator<Item = SquareId> + Clone {
        self.lines.squares_on(line).iter().copied().filter(|&id| self.is_open[id as usize])
    }

    /// The rows and columns without a queen, each with its number of open squares.
    pub fn unfilled(&self) -> impl Iterator<Item = (usize, u32)> {
        self.counts.iter().copied().enumerate().filter(|&(_, count)| count < FILLED)
    }

    /// Puts a queen on an open square, and closes its four lines.
    pub fn place(&mut self, queen: SquareId) {
        let (lines, first) = (self.lines.through(queen), self.closed);
        self.queens.push(queen);
        self.placed += 1;
        lines[..2].iter().for_each(|&line| self.counts[line] += FILLED);
        // Whether a square is still open is a toss-up, so no branch may depend on it.
        let mut closed = first;
        for line in lines {
            for &id in self.lines.squares_on(line) {
                self.trail[closed] = id;
                closed += usize::from(std::mem::take(&mut self.is_open[id as usize]));
            }
        }
        self.closed = closed;
        self.count_down(first);
    }

    /// Closes an open square.
    pub fn exclude(&mut self, id: SquareId) {
        self.is_open[id as usize] = false;
        self.trail[self.closed] = id;
        self.closed += 1;
        self.count_down(self.closed - 1);
    }

    fn count_down(&mut self, first: usize) {
        self.work += (self.closed - first) as u64;
        for &id in &self.trail[first..self.closed] {
            for &line in &self.lines.through(id)[..2] {
                self.counts[line] -= 1;
                match self.counts[line] {
                    0 => self.pending.push_front(line),
                    1 => self.pending.push_back(line),
                    _ => {}
                }
            }
        }
    }

    /// Places the queen of each row or column that has one square left, until there is no such line.
    pub fn propagate(&mut self) -> Result<(), DeadLine> {
        while let Some(line) = self.pending.pop_front() {
            if self.counts[line] <= 1 {
                let queen = self.open_on(line).next().ok_or(DeadLine(line))?;
                self.place(queen);
            }
        }
        Ok(())
    }

    /// This moment, at which nothing may be left to propagate.
    pub fn mark(&self) -> Mark {
        Mark { closed: self.closed, queens: self.queens.len() }
    }

    pub fn go_back(&mut self, mark: Mark) {
        self.pending.clear();
        for &id in &self.trail[mark.closed..self.closed] {
            self.is_open[id as usize] = true;
            self.lines.through(id)[..2].iter().for_each(|&line| self.counts[line] += 1);
        }
        self.closed = mark.closed;
        for queen in self.queens.drain(mark.queens..) {
            self.lines.through(queen)[..2].iter().for_each(|&line| self.counts[line] -= FILLED);
        }
    }
}
