//! Counts the solutions of the n-queens problem: the ways to put n queens on an n × n board
//! so that none attacks another.
//!
//! ```
//! assert_eq!(queens::count(8)?, 92);
//! # Ok::<(), queens::Error>(())
//! ```
//!
//! A [`Problem`] says what is asked: a size, and perhaps a position or the rules of a [`variant`].
//! A [`Counter`] counts its solutions, with options, progress and cancellation, and a [`Lister`](board::Lister) gives
//! the boards themselves. The library never prints.
//!
//! ```
//! use queens::board::{Position, Square};
//!
//! let nauck = Position::empty(8)?
//!     .with_queen(Square::from_chess("b4", 8)?)?
//!     .with_queen(Square::from_chess("d5", 8)?)?;
//! assert_eq!(queens::Counter::new(nauck).run()?.solutions, 2);
//! # Ok::<(), queens::Error>(())
//! ```
//!
//! # Features
//!
//! All are on by default. With `default-features = false`, only the model and the counter are compiled.
//!
//! | Feature | Gives |
//! |---|---|
//! | `apply` | Labelings of digraphs, and hiding a message in a picture |
//! | `cli` | The `queens` command |
//! | `cuda` | Counting on NVIDIA GPUs |
//! | `read` | Reading boards and positions from text |
//! | `serde` | `Serialize` for results, and `Deserialize` too for boards, problems and options |
//! | `solve` | The ways to find one solution |
//! | `study` | Estimates, row orders, the search tree's profile, and the benchmark |

#![forbid(unsafe_code)]

#[cfg(feature = "apply")]
#[doc(inline)]
pub use queens_apply as apply;
pub use queens_board::Problem;
#[cfg(feature = "stats")]
pub use queens_count::LevelStats;
pub use queens_count::{
    Cancel, Census, Confirmation, Count, Counter, Coverage, Device, Engine, Error, Gpu, Kernel,
    MAX_CUBE_N, MAX_N, MAX_THREADS, Machine, Partial, Partials, Progress, Projection, Published,
    Sequence, Solutions, Symmetric, Verdict, checkpoint, count, disk, solutions,
};
#[cfg(feature = "solve")]
#[doc(inline)]
pub use queens_solve as solve;
#[cfg(feature = "study")]
#[doc(inline)]
pub use queens_study::{self as study, bench};

/// Boards and positions: read, check, turn and write them, or list them all.
///
/// Rows and columns count from 0 at the top left.
///
/// ```
/// use queens::board::{Board, Symmetry};
///
/// let board = Board::new([1, 3, 0, 2])?;
/// assert!(board.is_solution());
/// assert_eq!(board.image(Symmetry::MIRROR_LEFT_RIGHT).unwrap().columns(), [2, 0, 3, 1]);
/// # Ok::<(), queens::Error>(())
/// ```
pub mod board {
    pub use queens_board::*;
    pub use queens_count::{Lister, fault};
}

/// The variants: tori, superqueens, k queens, rectangles, symmetric solutions and cubes.
///
/// ```
/// use queens::variant::Variant;
/// use queens::{Counter, Problem};
///
/// let torus = Problem::new(13).with_variant(Variant::default().toroidal(true));
/// assert_eq!(Counter::new(torus).run()?.solutions, 4524);
/// # Ok::<(), queens::Error>(())
/// ```
pub mod variant {
    pub use queens_board::{Piece, Shape, Turn, Variant};
}
