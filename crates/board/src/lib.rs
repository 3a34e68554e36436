//! The model of the n-queens problem, and its written forms.
//!
//! A [`Problem`] says what is asked: the size of the board, the rules of a [`Variant`], and perhaps
//! a [`Position`] of fixed queens and forbidden squares. A [`Board`] has queens on some [`Square`]s,
//! and the problem says whether that is a solution, or what its [`Fault`] is. A [`Format`] writes
//! boards, and a [`Reader`] reads them as people and other programs write them.
//!
//! Rows and columns count from 0 at the top left.
//!
//! ```
//! use queens_board::{Board, Problem, Variant};
//!
//! let board: Board = "2 4 1 3".parse()?;
//! assert!(board.is_solution());
//!
//! let torus = Problem::new(4).with_variant(Variant::default().toroidal(true));
//! let fault = torus.fault(&board).unwrap();
//! assert!(fault.reason.ends_with("along a diagonal, round the edge"));
//! # Ok::<(), queens_board::Error>(())
//! ```

#![forbid(unsafe_code)]

#[doc(hidden)]
pub mod bits;
mod board;
mod format;
mod geometry;
#[doc(hidden)]
pub mod names;
mod position;
mod problem;
#[cfg(feature = "read")]
mod read;
mod square;
mod svg;
mod symmetry;
#[cfg(any(test, feature = "testing"))]
pub mod testing;
#[cfg(test)]
mod tests;
mod variant;

pub use board::Board;
pub use format::{Format, Frame};
pub use geometry::{Geometry, gcd};
pub use position::Position;
pub use problem::{Fault, Problem};
#[cfg(feature = "read")]
#[doc(hidden)]
pub use read::lines;
#[cfg(feature = "read")]
pub use read::{Entry, Reader};
pub use square::Square;
pub use svg::Sheet;
pub use symmetry::Symmetry;
pub use variant::{Piece, Shape, Turn, Variant};

/// The longest side of a flat board that can be read, checked or solved.
pub const MAX_SIDE: u32 = 10_000_000;

/// The same for a cube.
pub const MAX_CUBE_SIDE: u32 = 1000;

/// The largest board that can be read or written square by square.
pub const MAX_GRID_SIDE: u32 = 10_000;

/// The largest board on which queens can be fixed and squares forbidden.
pub const MAX_POSITION_SIDE: u32 = 1000;

/// The largest board that chess notation has letters for.
pub const MAX_CHESS_SIDE: u32 = 26;

/// Why a value or a text makes no problem or board.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A value is out of range, or the options cannot work together. The text says why.
    #[error("{0}")]
    InvalidRequest(String),

    /// A text is ambiguous or wrongly written.
    #[error("line {line}: {cause}")]
    Malformed {
        /// The line, from 1.
        line: u64,
        /// What is wrong there.
        cause: String,
    },

    /// A text can be read only if the boards' size is given.
    #[error("line {line}: {cause}")]
    UnknownSize {
        /// The line, from 1.
        line: u64,
        /// What the text leaves open.
        cause: String,
    },
}

impl Error {
    /// The error for this line of a text, from 1.
    pub fn malformed(line: u64, cause: impl Into<String>) -> Self {
        Self::Malformed { line, cause: cause.into() }
    }
}
