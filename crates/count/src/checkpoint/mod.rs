//! Long runs: counts that survive a crash, spread over machines, and can be checked afterwards.
//!
//! A [`Checkpoint`] records each finished unit of a count in a text file, and resumes from it. It
//! counts a [`Share`] of the units: all of them, a [`Shard`], or a [`UnitRange`]. A [`Merge`] sums
//! such files, writes them as one, and audits them. A [`Status`] says how far they have come. Where
//! the machines share no files, a [`Pool`] hands ranges to each [`PoolWorker`] and saves its answers.
//!
//! ```
//! use queens_count::Counter;
//! use queens_count::checkpoint::{Checkpoint, Merge, Sample};
//!
//! let folder = tempfile::tempdir()?;
//! for range in Counter::new(10).ranges(3)? {
//!     let file = folder.path().join(format!("{range}.ckpt"));
//!     Checkpoint::open(file, Counter::new(10), range)?.run_with_events(|_| {})?;
//! }
//!
//! let merge = Merge::read(&[folder.path()])?;
//! assert_eq!(merge.count()?.map(|count| count.solutions), Some(724));
//! let sample = Sample::Random { size: 5, seed: merge.hash().seed() };
//! assert!(merge.audit(Counter::new(10), sample, |_| {})?.wrong.is_empty());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod audit;
mod forecast;
mod header;
mod ledger;
mod lock;
mod merge;
mod pool;
mod provenance;
mod reader;
mod resume;
mod share;
mod status;
#[cfg(test)]
mod tests;
mod writer;

use std::path::Path;

pub use audit::{Audit, Sample, WrongUnit};
pub use forecast::ShardProjection;
pub use header::Subject;
pub use ledger::Damage;
pub use merge::{Merge, ValuesHash, files_in};
pub use pool::{Pool, PoolWorker};
pub use provenance::{Label, Provenance};
pub use resume::{Checkpoint, Event, Outcome, ShareRun};
pub use share::{Shard, Share, UnitRange};
pub use status::{ShareStatus, State, Status, Task};
pub use writer::Warning;

use crate::Error;
pub use crate::error::Entry;

/// The error for a file that cannot be used, and that has been left as it was.
fn refusal(path: &Path, reason: impl ToString) -> Error {
    Error::BadCheckpoint { path: path.into(), reason: reason.to_string() }
}
