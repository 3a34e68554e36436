//! Fixed queens and forbidden squares.

use std::fmt;

use crate::{Board, Error, Fault, MAX_POSITION_SIDE, Problem, Shape, Square};

/// An n × n board with fixed queens and forbidden squares. Its *completions* are the solutions that
/// have all of those queens and use none of those squares.
///
/// ```
/// use queens_board::{Position, Square};
///
/// let position = Position::empty(500)?.with_queen(Square::new(0, 7))?;
/// assert!(position.allows(Square::new(499, 8)));
/// assert!(!position.allows(Square::new(499, 7)));
/// # Ok::<(), queens_board::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(into = "Stored", try_from = "Stored")
)]
pub struct Position {
    n: u32,
    /// In order.
    queens: Vec<Square>,
    /// How many of them stand on each of the lines of [`Square::lines`].
    queens_on_line: Vec<u32>,
    /// Row by row.
    forbidden: Vec<bool>,
}

impl Position {
    /// The board on which every square is free.
    ///
    /// # Errors
    ///
    /// Fails if `n` is above [`MAX_POSITION_SIDE`].
    pub fn empty(n: u32) -> Result<Self, Error> {
        if n > MAX_POSITION_SIDE {
            let cause = format!("a position ends at n = {MAX_POSITION_SIDE}, and here n = {n}");
            return Err(Error::InvalidRequest(cause));
        }
        let (queens_on_line, forbidden) =
            (vec![0; Square::line_count(n)], vec![false; (n * n) as _]);
        Ok(Self { n, queens: Vec::new(), queens_on_line, forbidden })
    }

    /// Fixes a queen on the square. If it attacks another, there is no completion.
    ///
    /// # Errors
    ///
    /// Fails if the square is off the board.
    pub fn with_queen(mut self, queen: Square) -> Result<Self, Error> {
        queen.check(self.n)?;
        if let Err(place) = self.queens.binary_search(&queen) {
            self.queens.insert(place, queen);
            queen.lines(self.n).into_iter().for_each(|line| self.queens_on_line[line] += 1);
        }
        Ok(self)
    }

    /// Forbids the square.
    ///
    /// # Errors
    ///
    /// Fails if the square is off the board.
    pub fn with_forbidden(mut self, square: Square) -> Result<Self, Error> {
        square.check(self.n)?;
        self.forbidden[square.index(self.n)] = true;
        Ok(self)
    }

    /// The side of the board.
    pub fn n(&self) -> u32 {
        self.n
    }

    /// The fixed queens, from the first row down.
    pub fn queens(&self) -> &[Square] {
        &self.queens
    }

    /// Whether every square is free.
    pub fn is_empty(&self) -> bool {
        self.queens.is_empty() && !self.forbidden.contains(&true)
    }

    /// Whether the square is on the board and was forbidden.
    #[inline]
    pub fn is_forbidden(&self, square: Square) -> bool {
        square.is_on_board(self.n) && self.forbidden[square.index(self.n)]
    }

    /// Whether the square is on the board, not forbidden, and attacked by no fixed queen. By
    /// the plain rules, the completions are the solutions that use such squares alone.
    pub fn allows(&self, square: Square) -> bool {
        if !square.is_on_board(self.n) || self.is_forbidden(square) {
            return false;
        }
        match square.lines(self.n).map(|line| self.queens_on_line[line]) {
            [0, 0, 0, 0] => true,
            [1, 1, 1, 1] => self.queens.binary_search(&square).is_ok(),
            _ => false,
        }
    }

    /// Two fixed queens that attack each other, if there are any.
    pub fn attack(&self) -> Option<Fault> {
        let fixed = Board::with_queens(self.n, Shape::Square, self.queens.clone()).ok()?;
        Problem::new(self.n).attack(&fixed)
    }
}

/// Writes the grid on one line, with `/` between its rows: `Q` is a fixed queen, `x` a forbidden
/// square and `.` a free one.
impl fmt::Display for Position {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mark = |square| match square {
            _ if self.queens.binary_search(&square).is_ok() => 'Q',
            _ if self.is_forbidden(square) => 'x',
            _ => '.',
        };
        let row = |row| String::from_iter((0..self.n).map(|column| mark(Square::new(row, column))));
        formatter.pad(&Vec::from_iter((0..self.n).map(row)).join("/"))
    }
}

/// A position for serde, which is checked as it is read.
#[cfg(feature = "serde")]
#[derive(serde::Serialize, serde::Deserialize)]
struct Stored {
    n: u32,
    queens: Vec<Square>,
    forbidden: Vec<Square>,
}

#[cfg(feature = "serde")]
impl From<Position> for Stored {
    fn from(position: Position) -> Self {
        let forbidden = Square::all(position.n).filter(|&square| position.is_forbidden(square));
        Self { n: position.n, forbidden: forbidden.collect(), queens: position.queens }
    }
}

#[cfg(feature = "serde")]
impl TryFrom<Stored> for Position {
    type Error = Error;

    fn try_from(Stored { n, queens, forbidden }: Stored) -> Result<Self, Error> {
        let position = queens.into_iter().try_fold(Self::empty(n)?, Self::with_queen)?;
        forbidden.into_iter().try_fold(position, Self::with_forbidden)
    }
}
