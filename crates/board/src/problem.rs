//! What is asked, and whether a board answers it.

use std::fmt;

use crate::{Board, Error, Geometry, Position, Shape, Square, Symmetry, Variant};

/// The solutions that are wanted, whether they are to be counted, listed, found or checked.
///
/// A number converts into the plain problem of that size.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[must_use]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Problem {
    /// The board's first side.
    pub n: u32,
    /// The board's shape and the rules.
    pub variant: Variant,
    /// The queens that a solution must have, and the squares that it must not use.
    pub position: Option<Position>,
    /// The rows whose queens stand on black squares, with bit r for row r. The queens of the other
    /// rows stand on white ones. A square is black when its row and column have an even sum.
    pub black_rows: Option<u32>,
}

/// What keeps a board from being a solution.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault {
    /// The fault in words.
    pub reason: String,
    /// Two queens that attack each other, if that is the fault.
    pub attack: Option<[Square; 2]>,
}

impl From<String> for Fault {
    fn from(reason: String) -> Self {
        Self { reason, attack: None }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&self.reason)
    }
}

impl From<u32> for Problem {
    fn from(n: u32) -> Self {
        Self::new(n)
    }
}

/// The completions of a position, by the plain rules.
impl From<Position> for Problem {
    fn from(position: Position) -> Self {
        Self::new(position.n()).with_position(position)
    }
}

impl Problem {
    /// The plain problem: n queens on the n × n board.
    pub fn new(n: u32) -> Self {
        Self { n, variant: Variant::default(), position: None, black_rows: None }
    }

    /// The problem with these rules.
    pub fn with_variant(self, variant: Variant) -> Self {
        Self { variant: variant.simplified(self.n), ..self }
    }

    /// Only the completions of this position, which must be of the same size.
    pub fn with_position(self, position: impl Into<Option<Position>>) -> Self {
        Self { position: position.into(), ..self }
    }

    /// Only the solutions that have these [`black_rows`](Self::black_rows).
    pub fn with_black_rows(self, mask: impl Into<Option<u32>>) -> Self {
        Self { black_rows: mask.into(), ..self }
    }

    /// Whether the rules are other than n queens on the n × n board.
    pub fn is_variant(&self) -> bool {
        self.variant.simplified(self.n) != Variant::default()
    }

    /// Whether a row set, a fixed queen or a forbidden square may leave some solutions out.
    pub fn is_restricted(&self) -> bool {
        self.black_rows.is_some() || self.position.as_ref().is_some_and(|it| !it.is_empty())
    }

    /// Whether this is the plain problem on the whole board, whose count is Q(n).
    pub fn is_whole(&self) -> bool {
        !self.is_variant() && !self.is_restricted()
    }

    /// The number of queens in a solution. `None` for the most that fit a cube.
    pub fn queens(&self) -> Option<u32> {
        self.variant.queens_on(self.n)
    }

    /// The board, with its rules of attack.
    pub fn geometry(&self) -> Geometry {
        Geometry::new(self.n, self.variant)
    }

    /// Checks that the problem has a meaning. Each job has its own limit on the size.
    ///
    /// # Errors
    ///
    /// Fails if a turn, a position or a row set does not suit the board.
    pub fn check(&self) -> Result<(), Error> {
        let (n, shape) = (self.n, self.variant.shape.simplified(self.n));
        self.variant.check(n)?;
        let cause = match (&self.position, self.black_rows) {
            (Some(_), _) if shape != Shape::Square => {
                format!("a position is a square grid, not {}", shape.dimensions(n))
            }
            (Some(position), _) if position.n() != n => {
                format!("the position has {} rows, but n = {n}", position.n())
            }
            (_, Some(_)) if !self.variant.fills_square(n) => {
                "a row set needs one queen in each row of a square board".into()
            }
            (_, Some(mask)) if mask.unbounded_shr(n) != 0 => format!(
                "the mask {mask:#x} has bit {} set, but a board of {n} rows has only bits below {n}",
                mask.ilog2()
            ),
            _ => return Ok(()),
        };
        Err(Error::InvalidRequest(cause))
    }

    /// Whether the position or the row set keeps queens off the square. What the fixed queens attack
    /// is not included.
    pub fn forbids(&self, square: Square) -> bool {
        let is_black = (square.row + square.column).is_multiple_of(2);
        self.black_rows.is_some_and(|mask| is_black != (mask.unbounded_shr(square.row) & 1 == 1))
            || self.position.as_ref().is_some_and(|position| position.is_forbidden(square))
    }

    /// The first rule that the board breaks, or `None` if it is a solution. The time is linear in
    /// the queens and the sides.
    ///
    /// Where the most queens in a cube are wanted, this cannot tell whether more would fit.
    pub fn fault(&self, board: &Board) -> Option<Fault> {
        let (n, shape) = (self.n, self.variant.shape.simplified(self.n));
        if (board.n(), board.shape()) != (n, shape) {
            let (own, wanted) = (board.shape().dimensions(board.n()), shape.dimensions(n));
            return Some(format!("the board is {own}, not {wanted}").into());
        }
        self.attack(board).or_else(|| {
            let reason = (self.wrong_number(board))
                .or_else(|| self.asymmetry(board))
                .or_else(|| self.misplacement(board));
            reason.map(Fault::from)
        })
    }

    /// The first two queens of a board of this problem's shape that attack each other.
    pub fn attack(&self, board: &Board) -> Option<Fault> {
        let (pair, how) = self.geometry().first_attack(board)?;
        let flat = Geometry::new(self.n, self.variant.toroidal(false));
        let way = if flat.attacks(pair[0], pair[1]) { "" } else { ", round the edge" };
        let ([one, other], piece) = (pair.map(|queen| self.name(queen)), self.variant.piece);
        let reason = format!("the {piece}s on {one} and {other} attack each other {how}{way}");
        Some(Fault { reason, attack: Some(pair) })
    }

    /// For a board on which no two queens share a row.
    fn wrong_number(&self, board: &Board) -> Option<String> {
        let placed = board.queens().len();
        let wanted = self.queens().filter(|&wanted| wanted as usize != placed)?;
        Some(if self.variant.fills_square(self.n) {
            let filled = board.queens().zip(0..).take_while(|(queen, row)| queen.row == *row);
            format!("row {} has no queen", filled.count() + 1)
        } else {
            format!("the number of {}s is {placed}, not {wanted}", self.variant.piece)
        })
    }

    fn asymmetry(&self, board: &Board) -> Option<String> {
        let (turn, sides) = (self.variant.symmetry?, self.variant.shape.sides(self.n));
        let turned = |queen| [queen, Symmetry::from(Some(turn)).apply(queen, sides)];
        let pair = board.queens().map(turned).find(|&[_, image]| !board.has(image))?;
        let [queen, image] = pair.map(|square| self.name(square));
        Some(format!("a {turn} takes {queen} to {image}, which is empty"))
    }

    fn misplacement(&self, board: &Board) -> Option<String> {
        if !self.is_restricted() {
            return None;
        }
        if let Some(queen) = board.queens().find(|&queen| self.forbids(queen)) {
            return Some(format!("the queen on {} is on a forbidden square", self.name(queen)));
        }
        let missing = self.position.as_ref()?.queens().iter().find(|&&queen| !board.has(queen))?;
        Some(format!("the fixed queen on {} is missing", self.name(*missing)))
    }

    fn name(&self, square: Square) -> String {
        square.name_on(self.n, self.variant.shape.simplified(self.n))
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.is_variant() {
            true => formatter.write_str(&self.variant.describe(self.n))?,
            false => write!(formatter, "n = {}", self.n)?,
        }
        if let Some(mask) = self.black_rows {
            write!(formatter, " with black rows {mask:#x}")?;
        }
        if self.position.is_some() {
            write!(formatter, " from a position")?;
        }
        Ok(())
    }
}
