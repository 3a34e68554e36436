//! Studies of the search: what the order of the rows costs, the shape of the tree, and estimates
//! for boards that are too large to count. A [`Study`] runs each of them, and gives a [`Profile`], an
//! [`Estimate`] or an [`OrderSurvey`]. The module [`bench`](mod@bench) measures the computer.
//!
//! ```
//! use queens_study::Study;
//!
//! let profile = Study::new().profile(4)?;
//! assert_eq!(profile.nodes, [1, 4, 6, 4, 2]);
//! # Ok::<(), queens_count::Error>(())
//! ```

#![forbid(unsafe_code)]

pub mod bench;
mod estimate;
mod order;
mod profile;
mod study;

pub use estimate::Estimate;
pub use order::{Backtrack, Event, OrderSurvey, RowOrder, StepCount};
pub use profile::Profile;
pub use study::Study;

use queens_count::Error;

fn check_size(n: u32, limit: u32, what: &str) -> Result<(), Error> {
    if n > limit {
        let cause = format!("n = {n} is too large: {what} takes n up to {limit}");
        return Err(Error::InvalidRequest(cause));
    }
    Ok(())
}
