//! The queens so far and the squares that are still open, with what follows from them.

use std::collections::VecDeque;

use queens_board::Square;

use super::lines::{Lines, SquareId};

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
            is_open: vec![true; lines.spot_count()],
            trail: vec![0; lines.spot_count() + 1],
            closed: 0,
            counts: lines.needing_a_queen().map(|line| lines.spots(line).len() as u32).collect(),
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
        self.lines.spots(line).iter().copied().filter(|&spot| self.is_open[spot as usize])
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
            for &spot in self.lines.spots(line) {
                self.trail[closed] = spot;
                closed += usize::from(std::mem::take(&mut self.is_open[spot as usize]));
            }
        }
        self.closed = closed;
        self.count_down(first);
    }

    /// Closes an open square.
    pub fn exclude(&mut self, spot: SquareId) {
        self.is_open[spot as usize] = false;
        self.trail[self.closed] = spot;
        self.closed += 1;
        self.count_down(self.closed - 1);
    }

    fn count_down(&mut self, first: usize) {
        self.work += (self.closed - first) as u64;
        for &spot in &self.trail[first..self.closed] {
            for &line in &self.lines.through(spot)[..2] {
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
        for &spot in &self.trail[mark.closed..self.closed] {
            self.is_open[spot as usize] = true;
            self.lines.through(spot)[..2].iter().for_each(|&line| self.counts[line] += 1);
        }
        self.closed = mark.closed;
        for queen in self.queens.drain(mark.queens..) {
            self.lines.through(queen)[..2].iter().for_each(|&line| self.counts[line] -= FILLED);
        }
    }
}
