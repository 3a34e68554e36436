//! Long runs: counts that survive a crash, spread over machines, and can be checked afterwards.
//!
//! A [`Checkpoint`] records each finished unit of a count in a text file, and resumes from it. With
//! a [`Shard`] it counts a fixed share of the units. A [`Merge`] sums such files, and audits them.
//! A [`Status`] says how far they have come.
//!
//! ```
//! use queens_count::Counter;
//! use queens_count::checkpoint::{Checkpoint, Merge, Sample, Shard};
//!
//! let folder = tempfile::tempdir()?;
//! let files = [folder.path().join("1.ckpt"), folder.path().join("2.ckpt")];
//! for (index, file) in (1..).zip(&files) {
//!     Checkpoint::open(file, Counter::new(10), Some(Shard::new(index, 2)?))?.run_with_events(|_| {})?;
//! }
//!
//! let merge = Merge::read(&files)?;
//! assert_eq!(merge.count()?.map(|count| count.solutions), Some(724));
//! let audit = merge.audit(Counter::new(10), Sample::Random { size: 5, seed: 1 }, |_| {})?;
//! assert!(audit.wrong.is_empty());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod audit;
mod event;
mod forecast;
mod header;
mod ledger;
mod lines;
mod lock;
mod merge;
mod provenance;
mod reader;
mod resume;
mod saver;
mod shard;
mod shares;
mod status;
#[cfg(test)]
mod tests;
mod writer;

pub use audit::{Audit, Sample, WrongUnit};
pub use event::{Event, Warning};
pub use forecast::ShardProjection;
pub use ledger::Damage;
pub use merge::{Merge, Task};
pub use provenance::Provenance;
pub use resume::{Checkpoint, Outcome, ShardRun};
pub use shard::Shard;
pub use status::{ShardStatus, State, Status};

pub use crate::error::Entry;

use std::path::Path;

use queens_board::Problem;

use crate::Error;

/// The error for a file that cannot be used, and that has been left as it was.
fn refusal(path: &Path, reason: impl ToString) -> Error {
    Error::BadCheckpoint { path: path.into(), reason: reason.to_string() }
}
