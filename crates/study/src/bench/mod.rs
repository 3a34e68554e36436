//! Measures a computer's speed, or tests it under load, with counts whose values are known.
//!
//! A [`Bench`] says what to run. [`Bench::measure`] times it, and [`Bench::stress`] repeats it.

mod load;
mod measure;
mod options;
mod stress;
#[cfg(test)]
mod tests;
mod usage;
mod work;

pub use measure::{Timing, Timings};
pub use options::Bench;
pub use stress::Turn;
pub use work::{Work, Workload};
