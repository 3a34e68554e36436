//! Everything that can go wrong in the library.

use std::fmt;
use std::path::PathBuf;

use crate::simd::Unsupported;
use crate::{Kernel, MAX_N, MAX_THREADS};

/// Why a request gave no result.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The board is larger than [`MAX_N`].
    #[error("n = {0} is too large: counting takes n from 0 to {MAX_N}")]
    BoardTooLarge(u32),

    /// The thread count is 0, or above [`MAX_THREADS`].
    #[error("cannot use {0} threads: choose from 1 to {MAX_THREADS}")]
    ThreadsOutOfRange(usize),

    /// This CPU lacks the instructions that the kernel needs.
    #[error(
        "this CPU cannot run the {0} kernel; it can run {names}",
        names = Kernel::available().map(Kernel::name).collect::<Vec<_>>().join(", ")
    )]
    KernelUnavailable(Kernel),

    /// The device cannot be used here. The text says why, and what to do.
    #[error("{0}")]
    DeviceUnavailable(String),

    /// A GPU reported an error, or gave a wrong value.
    #[error("{device} failed: {cause}")]
    DeviceFailed {
        /// Which GPU.
        device: String,
        /// What happened, and what to do.
        cause: String,
    },

    /// A value is out of range, a text is malformed, or the options cannot work together. The text says why.
    #[error("{0}")]
    InvalidRequest(String),

    /// A file cannot serve as a checkpoint. It has been left as it was.
    #[error("cannot use {}: {reason}", path.display())]
    BadCheckpoint {
        /// The file.
        path: PathBuf,
        /// Why not.
        reason: String,
    },

    /// Writing a checkpoint failed, as on a full disk.
    #[error("cannot save to {}: {source}. What it already has is kept", path.display())]
    CheckpointWrite {
        /// The file.
        path: PathBuf,
        /// What the system said.
        source: std::io::Error,
    },

    /// Two good records give one unit different values.
    #[error(
        "unit {unit} is {}, but {}. Delete both lines to have it counted again",
        entries[0], entries[1]
    )]
    Disagreement {
        /// The unit's number in the plan.
        unit: u32,
        /// The two records.
        entries: Box<[Entry; 2]>,
    },

    /// A pool's worker cannot count the pool's units, or its answer is not to be trusted. The text says why.
    #[error("{0}")]
    WorkerRefused(String),

    /// The operating system refused to start the threads.
    #[error("cannot start the threads: {0}")]
    ThreadStart(String),

    /// The operating system refused memory.
    #[error("cannot get more memory: {0}")]
    OutOfMemory(std::io::Error),

    /// The result failed a check of its own arithmetic.
    #[error("the count failed a self-check: {0}. The hardware or this program is at fault")]
    Inconsistent(String),

    /// A count differs from the published figure, or from what is proved of it. The text says how.
    #[error("{0}")]
    WrongCount(String),

    /// A stored count of the most queens in a cube took this for their number, and it is not.
    #[error("more than {0} queens fit, which a quick search missed: give their number")]
    MoreQueensFit(u32),

    /// The run was stopped through its [`Cancel`](crate::Cancel).
    #[error("stopped before the end, so there is no result")]
    Cancelled,

    /// A checkpoint was deleted or changed during its run, and could not be written again.
    #[error(
        "{} was deleted or changed during the run, and cannot be written again: {source}. {}",
        path.display(),
        rescued.as_ref().map_or("Its records are lost".into(), |copy| format!("Its records are in {}", copy.display()))
    )]
    CheckpointLost {
        /// The file.
        path: PathBuf,
        /// What stands in the way.
        source: std::io::Error,
        /// A new checkpoint with all that the file should have held, if one could be written.
        rescued: Option<PathBuf>,
    },
}

impl Error {
    /// Whether the request or its input was at fault, rather than the machine or the run.
    pub fn is_bad_request(&self) -> bool {
        match self {
            Self::BoardTooLarge(_)
            | Self::ThreadsOutOfRange(_)
            | Self::KernelUnavailable(_)
            | Self::DeviceUnavailable(_)
            | Self::BadCheckpoint { .. }
            | Self::InvalidRequest(_) => true,
            Self::CheckpointWrite { .. }
            | Self::CheckpointLost { .. }
            | Self::WorkerRefused(_)
            | Self::Disagreement { .. } => false,
            Self::ThreadStart(_)
            | Self::OutOfMemory(_)
            | Self::Inconsistent(_)
            | Self::WrongCount(_)
            | Self::MoreQueensFit(_)
            | Self::DeviceFailed { .. }
            | Self::Cancelled => false,
        }
    }
}

impl From<queens_board::Error> for Error {
    fn from(error: queens_board::Error) -> Self {
        Self::InvalidRequest(error.to_string())
    }
}

impl From<Unsupported> for Error {
    fn from(Unsupported(kernel): Unsupported) -> Self {
        Self::KernelUnavailable(kernel)
    }
}

/// A unit's value, and the place where it is recorded.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entry {
    /// The value.
    pub value: u128,
    /// The file.
    pub path: PathBuf,
    /// The line, from 1.
    pub line: u64,
}

impl fmt::Display for Entry {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} in line {} of {}", self.value, self.line, self.path.display())
    }
}
