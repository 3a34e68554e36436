//! What a checkpoint's run tells its caller on the way.

use std::path::PathBuf;
use std::{fmt, io};

use crate::Progress;

/// News from [`Checkpoint::run_with_events`](super::Checkpoint::run_with_events).
#[derive(Debug)]
#[non_exhaustive]
pub enum Event {
    /// How far the run has come.
    Progress(Progress),
    /// Trouble with the file that does not stop the run.
    Warning(Warning),
}

/// Trouble with a checkpoint's file that does not stop the run.
#[derive(Debug)]
#[non_exhaustive]
pub enum Warning {
    /// The file was deleted, replaced or cut short, and has been written again in full.
    Rewritten(PathBuf),
    /// The file system cannot force this file or folder on to the disk.
    NotSynced(PathBuf, io::Error),
}

impl fmt::Display for Warning {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Rewritten(path) => write!(
                formatter,
                "{} was deleted, replaced or cut short during the run, and has been written again",
                path.display()
            ),
            Self::NotSynced(path, error) => write!(
                formatter,
                "cannot sync {}: {error}. The count goes on, but a power failure may lose records",
                path.display()
            ),
        }
    }
}
