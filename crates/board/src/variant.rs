//! The ways in which a problem can differ from n queens on the n × n board.

use crate::{Error, gcd};

/// The rules of a problem. The default is the plain one: n queens on the n × n board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[must_use]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
pub struct Variant {
    /// The board, whose first side is n.
    pub shape: Shape,
    /// Whether moves that leave the board come back at its far side.
    pub toroidal: bool,
    /// What is placed.
    pub piece: Piece,
    /// How many are placed. `None` is as many as a flat board's shorter side, or the most that fit
    /// a cube.
    pub queens: Option<u32>,
    /// The turn that must leave a solution as it is.
    pub symmetry: Option<Turn>,
}

impl Variant {
    /// Uses this board.
    pub fn shape(self, shape: Shape) -> Self {
        Self { shape, ..self }
    }

    /// Lets moves wrap around the board's edges.
    pub fn toroidal(self, toroidal: bool) -> Self {
        Self { toroidal, ..self }
    }

    /// Places this piece.
    pub fn piece(self, piece: Piece) -> Self {
        Self { piece, ..self }
    }

    /// Places this many.
    pub fn queens(self, queens: impl Into<Option<u32>>) -> Self {
        Self { queens: queens.into(), ..self }
    }

    /// Takes only the solutions that this turn leaves as they are.
    pub fn symmetry(self, turn: impl Into<Option<Turn>>) -> Self {
        Self { symmetry: turn.into(), ..self }
    }

    /// The number of queens in a solution. `None` for the most that fit a cube.
    pub fn queens_on(self, n: u32) -> Option<u32> {
        let [_, rows, columns] = self.shape.sides(n);
        self.queens.or((self.shape != Shape::Cube).then_some(rows.min(columns)))
    }

    /// The problem in words, such as "5 queens on the 8 × 10 torus".
    pub fn describe(self, n: u32) -> String {
        let piece = self.piece.name();
        let pieces = match self.queens_on(n) {
            None => format!("the most {piece}s"),
            Some(1) => format!("1 {piece}"),
            Some(queens) => format!("{queens} {piece}s"),
        };
        let board = self.shape.dimensions(n);
        let place = match (self.shape, self.toroidal) {
            (Shape::Cube, true) => format!("in the toroidal {board} cube"),
            (Shape::Cube, false) => format!("in the {board} cube"),
            (_, true) => format!("on the {board} torus"),
            (_, false) => format!("on the {board} board"),
        };
        let turn = self.symmetry.map(|turn| format!(" with {} symmetry", turn.name()));
        format!("{pieces} {place}{}", turn.unwrap_or_default())
    }

    /// The one way to write this problem: a square is no rectangle, and a default is left out.
    pub(crate) fn simplified(mut self, n: u32) -> Self {
        self.shape = self.shape.simplified(n);
        let usual = self.queens(None);
        if self.queens == usual.queens_on(n) { usual } else { self }
    }

    /// Whether a solution has one queen in each row of the n × n board.
    pub fn fills_square(self, n: u32) -> bool {
        matches!(self.simplified(n), Self { shape: Shape::Square, queens: None, .. })
    }

    /// Checks that the options have a meaning together.
    ///
    /// # Errors
    ///
    /// Fails for a turn of a cube, or a quarter turn of a rectangle.
    pub fn check(self, n: u32) -> Result<(), Error> {
        let cause = match (self.simplified(n).shape, self.symmetry) {
            (Shape::Cube, Some(turn)) => format!(
                "{} symmetry is for a flat board: a cube has many axes to turn about",
                turn.name()
            ),
            (shape @ Shape::Rectangle { .. }, Some(Turn::Quarter)) => {
                format!(
                    "a quarter turn does not carry the {} board onto itself",
                    shape.dimensions(n)
                )
            }
            _ => return Ok(()),
        };
        Err(Error::InvalidRequest(cause))
    }

    /// The theorem by which there is no solution, if one applies, in a few words.
    pub fn theorem(self, n: u32) -> Option<&'static str> {
        let queens = self.queens_on(n).filter(|&queens| queens > 0)?;
        let [layers, rows, columns] = self.shape.sides(n);
        let has_middle = rows % 2 == 1 && columns % 2 == 1;
        let is_torus = self.toroidal && self.shape != Shape::Cube;
        let is_left_over = |group: u32| queens % group > u32::from(has_middle);
        Some(match self.symmetry {
            _ if u64::from(queens) > u64::from(layers) * u64::from(rows.min(columns)) => {
                "pigeonholes: there are more queens than rows or columns"
            }
            _ if is_torus && queens > gcd(rows, columns) => {
                "pigeonholes: there are more queens than the torus has diagonals"
            }
            _ if is_torus && self.fills_square(n) && gcd(n, 6) > 1 => {
                "Pólya: a torus whose n has the factor 2 or 3 has no solution"
            }
            Some(Turn::Half) if is_left_over(2) => {
                "orbits: the queens come in pairs, but for one in the middle"
            }
            Some(Turn::Quarter) if is_left_over(4) => {
                "orbits: the queens come in fours, but for one in the middle"
            }
            _ => return None,
        })
    }
}

/// The form of a board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "kebab-case")
)]
pub enum Shape {
    /// n × n.
    #[default]
    Square,
    /// n rows.
    Rectangle {
        /// The number of columns.
        columns: u32,
    },
    /// n × n × n, in which a queen moves in 26 directions.
    Cube,
}

/// What is placed on a board.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, strum::IntoStaticStr, strum::VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "kebab-case")
)]
pub enum Piece {
    /// It moves any distance along rows, columns and diagonals.
    #[default]
    Queen,
    /// It also moves as a knight: two steps along one axis, and one along another.
    Superqueen,
}

/// A turn of a flat board about its middle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "kebab-case")
)]
pub enum Turn {
    /// By 180°.
    #[strum(serialize = "half-turn")]
    Half,
    /// By 90°.
    #[strum(serialize = "quarter-turn")]
    Quarter,
}

impl Shape {
    /// The numbers of layers, rows and columns.
    pub fn sides(self, n: u32) -> [u32; 3] {
        match self {
            Self::Square => [1, n, n],
            Self::Rectangle { columns } => [1, n, columns],
            Self::Cube => [n, n, n],
        }
    }

    /// The name that the command's output uses.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// A rectangle with equal sides is a square.
    pub(crate) fn simplified(self, n: u32) -> Self {
        if self == (Self::Rectangle { columns: n }) { Self::Square } else { self }
    }

    /// Such as "8 × 10".
    pub(crate) fn dimensions(self, n: u32) -> String {
        let sides = self.sides(n).map(|side| side.to_string());
        sides[usize::from(self != Self::Cube)..].join(" × ")
    }
}

crate::names!(Piece, "piece");
crate::names!(Turn, "symmetry");
