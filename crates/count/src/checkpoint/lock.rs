//! Keeps two runs from writing one file.
//!
//! On Windows and SMB a lock shuts out readers too. So the lock is on an empty file beside the
//! checkpoint, and the checkpoint itself can always be read.

use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use same_file::Handle;

/// Whoever asks `is_held` has the lock for a moment, and must not make a run fail.
const ATTEMPTS: u32 = 5;
const PAUSE: Duration = Duration::from_millis(20);

pub struct Lock {
    file: File,
    /// `None` where the folder takes no new file, so that the checkpoint itself is locked.
    beside: Option<PathBuf>,
}

impl Lock {
    pub fn take(path: &Path, checkpoint: &File) -> io::Result<Self> {
        for _ in 0..ATTEMPTS {
            match Self::attempt(path, checkpoint) {
                Ok(lock) => return Ok(lock),
                Err(TryLockError::WouldBlock) => std::thread::sleep(PAUSE),
                Err(TryLockError::Error(error)) => {
                    return Err(io::Error::other(format!("it cannot be locked: {error}")));
                }
            }
        }
        Err(io::Error::other("another process is writing it"))
    }

    fn attempt(path: &Path, checkpoint: &File) -> Result<Self, TryLockError> {
        let beside = beside(path).map_err(TryLockError::Error)?;
        // NFS grants an exclusive lock only on a file that is open for writing.
        let opened = File::options().write(true).create(true).truncate(false).open(&beside);
        let Ok(file) = opened.or_else(|_| File::open(&beside)) else {
            let file = checkpoint.try_clone().map_err(TryLockError::Error)?;
            return file.try_lock().map(|()| Self { file, beside: None });
        };
        file.try_lock()?;
        // Its last holder may have deleted it since it was opened.
        let is_current = is_at(&file, &beside);
        let lock = Self { file, beside: Some(beside) };
        if is_current && !is_locked(checkpoint) { Ok(lock) } else { Err(TryLockError::WouldBlock) }
    }

    /// Whether a run is writing this checkpoint.
    pub fn is_held(path: &Path) -> bool {
        let is_taken = |path: &Path| File::open(path).is_ok_and(|file| is_locked(&file));
        path.is_file() && (beside(path).is_ok_and(|beside| is_taken(&beside)) || is_taken(path))
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // A lock file that stays, as it does after a kill, holds nobody up.
        if let Some(beside) = self.beside.as_ref().filter(|beside| is_at(&self.file, beside)) {
            let _ = fs::remove_file(beside);
        }
        // Closing is not enough: a process that another thread is starting may share the lock.
        let _ = self.file.unlock();
    }
}

/// Hidden, so that a pattern which names a folder's checkpoints does not name it.
fn beside(path: &Path) -> io::Result<PathBuf> {
    let path = path.canonicalize()?;
    let mut name = OsString::from(".");
    name.extend([path.file_name().unwrap_or_default(), ".lock".as_ref()]);
    Ok(path.with_file_name(name))
}

fn is_locked(file: &File) -> bool {
    let attempt = file.try_lock_shared().map(|()| drop(file.unlock()));
    matches!(attempt, Err(TryLockError::WouldBlock))
}

/// Whether the path still leads to this open file.
pub fn is_at(file: &File, path: &Path) -> bool {
    let handles = (file.try_clone().and_then(Handle::from_file), Handle::from_path(path));
    matches!(handles, (Ok(open), Ok(named)) if open == named)
}
