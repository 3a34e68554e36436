//! How the command ends when it does not succeed: one line, and an exit status.

use std::io::{self, Write};

use super::output::{self, Text};
use super::{allocator, signals};

#[derive(Debug)]
pub enum Failure {
    /// A wrong count, an invalid board, or a run that could not go on. Status 1.
    Failed(String),
    /// A wrong call or unreadable input. Status 2.
    Usage(String),
    /// A merge that still lacks units. Status 3.
    Incomplete(String),
    /// A search that reached its limit with no answer either way. Status 4.
    GaveUp(String),
    /// A signal stopped the work. Status 128 plus its number.
    Interrupted,
    /// Whoever read the output has what they wanted. Status 0.
    PipeClosed,
}

impl Failure {
    pub fn status(&self) -> u8 {
        match self {
            Self::Failed(_) => 1,
            Self::Usage(_) => 2,
            Self::Incomplete(_) => 3,
            Self::GaveUp(_) => 4,
            Self::Interrupted => signals::exit_status(),
            Self::PipeClosed => 0,
        }
    }

    /// Writes the last message on standard error.
    pub fn report(&self) {
        let (label, lines): (_, Vec<&str>) = match self {
            // These two may have a line for each fault, or for each command that is left to run.
            Self::Failed(faults) => ("error", faults.lines().collect()),
            Self::Incomplete(advice) => ("incomplete", advice.lines().collect()),
            Self::Usage(cause) => ("error", vec![cause]),
            Self::GaveUp(limit) => ("gave up", vec![limit]),
            Self::Interrupted => ("interrupted", vec!["the work in hand has no result"]),
            Self::PipeClosed => return,
        };
        let message = output::lines(label, lines);
        allocator::claim_the_last_line();
        let _ = io::stderr().write_all(message.as_bytes());
    }
}

impl From<queens::Error> for Failure {
    fn from(error: queens::Error) -> Self {
        match error {
            queens::Error::Cancelled => Self::Interrupted,
            _ if error.is_bad_request() => Self::Usage(with_advice(&error)),
            _ => Self::Failed(with_advice(&error)),
        }
    }
}

impl From<queens::board::Error> for Failure {
    fn from(error: queens::board::Error) -> Self {
        Self::Usage(error.to_string())
    }
}

/// The library names the cause, and knows nothing of the flags that may help.
pub fn with_advice(error: &queens::Error) -> String {
    use queens::Error::{DeviceFailed, DeviceUnavailable, OutOfMemory, ThreadStart};
    let advice = match error {
        DeviceUnavailable(_) | DeviceFailed { .. } => {
            ". Count with --device cpu, or choose another GPU with --device"
        }
        OutOfMemory(_) => ". Set a lower memory cap with --memory",
        ThreadStart(_) => ". Ask for fewer with --threads",
        _ => "",
    };
    Text::from(format!("{error}{advice}")).to_string()
}

/// For errors in writing standard output. Errors on files need a message that names the file.
impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::PipeClosed,
            _ => Self::Failed(format!("cannot write the output: {error}")),
        }
    }
}
