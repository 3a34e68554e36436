//! Counts and lists the solutions of the n-queens problem.
//!
//! A [`Counter`] takes a [`Problem`](queens_board::Problem) and gives a [`Count`], whose [`Verdict`]
//! compares it with the [`Published`] figure. A [`Lister`] gives the solutions themselves. The module
//! [`checkpoint`] saves a count, divides it among machines, and audits it.
//!
//! ```
//! use queens_count::{Counter, Verdict};
//!
//! let count = Counter::new(12).threads(2).run()?;
//! assert_eq!((count.solutions, count.verdict()), (14_200, Verdict::Match));
//! # Ok::<(), queens_count::Error>(())
//! ```
//!
//! Every count takes the same way, whatever its [`Engine`]:
//!
//! ```text
//! Problem → plan: an ordered list of units → run → engine: unit → value → tally → Count → verdict
//!                                              ↘ progress, checkpoint
//! ```
//!
//! The hidden modules are for the other crates of `queens`, and change freely.

mod census;
pub mod checkpoint;
mod count;
#[doc(hidden)]
pub mod dfs;
pub mod disk;
mod error;
mod list;
#[doc(hidden)]
pub mod machine;
mod published;
#[doc(hidden)]
pub mod random;
#[doc(hidden)]
pub mod run;
#[doc(hidden)]
pub mod simd;
mod split;
#[doc(hidden)]
pub mod variant;

pub use census::{Census, Coverage, fault};
pub use count::{Count, Counter, Engine, Partial, Partials, Projection, Symmetric};
pub use error::Error;
pub use list::{Lister, Solutions, solutions};
pub use machine::Machine;
pub use published::{Confirmation, Published, Sequence, Verdict};
pub use run::{Cancel, Progress};
pub use simd::Kernel;
#[cfg(feature = "stats")]
pub use split::LevelStats;
pub use split::{Device, Gpu};

/// The largest board that can be counted or listed: a row's squares are the bits of a `u32`.
pub const MAX_N: u32 = 32;

/// The same for a cube, whose attacks are one table.
pub const MAX_CUBE_N: u32 = 16;

/// The most threads that one run may use.
pub const MAX_THREADS: usize = 4096;

/// Counts the solutions for an n × n board, on all cores, by the fastest engine, and compares the
/// count with the published figure.
///
/// # Errors
///
/// Fails if `n` is above [`MAX_N`], if the threads cannot be started, or with [`Error::WrongCount`]
/// if the count fails its [checks](Count::verify).
pub fn count(n: u32) -> Result<u128, Error> {
    let count = Counter::new(n).run()?;
    count.verify().map(|()| count.solutions)
}

/// Serialises a value as its text. Counts go this way, because many readers round numbers above 2^53.
#[cfg(feature = "serde")]
fn as_text<S: serde::Serializer>(value: &impl std::fmt::Display, to: S) -> Result<S::Ok, S::Error> {
    to.collect_str(value)
}
