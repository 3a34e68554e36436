//! The one way to force a file on to the disk, for checkpoints and for the command's results.

use std::fs::File;
use std::io::{self, ErrorKind};

/// Syncs an open file or folder. If its file system has no way to do that, it gives the refusal.
///
/// # Errors
///
/// Fails if the file system tried and failed, so that data may be lost.
pub fn sync(file: &File) -> io::Result<Option<io::Error>> {
    // A file needs only its contents and its length.
    match if file.metadata()?.is_dir() { file.sync_all() } else { file.sync_data() } {
        Err(refusal) if is_unsupported(&refusal) => Ok(Some(refusal)),
        outcome => outcome.map(|()| None),
    }
}

pub(crate) fn is_unsupported(error: &io::Error) -> bool {
    use ErrorKind::{InvalidInput, PermissionDenied, Unsupported};
    #[cfg(unix)]
    const CODES: &[i32] = &[libc::ENOTSUP, libc::ENOTTY];
    // ERROR_INVALID_FUNCTION and ERROR_NOT_SUPPORTED.
    #[cfg(not(unix))]
    const CODES: &[i32] = &[1, 50];
    matches!(error.kind(), Unsupported | InvalidInput | PermissionDenied)
        || error.raw_os_error().is_some_and(|code| CODES.contains(&code))
}
