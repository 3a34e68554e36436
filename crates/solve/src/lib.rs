//! Ways to find one solution.
//!
//! A [`Solver`] takes a [`Problem`](queens_board::Problem) of any kind, and its [`Attempt`] says how the
//! search ended. It may be given one of twenty [`Method`]s, a seed, a [`Budget`], or [`Weights`] by which
//! to find the best solution. A [`Comparison`] races the methods.
//!
//! ```
//! use queens_solve::{Budget, Ending, Method, Solver};
//!
//! let solver = Solver::new(50).method(Method::named("min-conflicts")?).seed(7);
//! let attempt = solver.budget(Budget::default().steps(1_000_000)).run()?;
//! assert!(matches!(attempt.ending, Ending::Solved(board) if board.is_solution()));
//! # Ok::<(), queens_count::Error>(())
//! ```

#![forbid(unsafe_code)]

mod arrangement;
mod compare;
mod constraint;
mod construction;
mod local;
mod method;
mod neural;
mod population;
mod solver;
#[cfg(test)]
mod tests;
mod tree;
mod trial;
mod variant;
mod weighted;

pub use compare::{Comparison, Standing};
pub use method::Method;
pub use solver::{Attempt, Budget, Ending, Solver};
pub use weighted::Weights;
