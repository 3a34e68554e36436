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
    /// `None` where no lock file can be had, so that the checkpoint itself is locked.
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
        let Some(file) = open_lock_file(&beside, checkpoint) else {
            let file = checkpoint.try_clone().map_err(TryLockError::Error)?;
            file.try_lock()?;
            let lock = Self { file, beside: None };
            return if is_taken(&beside) { Err(TryLockError::WouldBlock) } else { Ok(lock) };
        };
        file.try_lock()?;
        // Its last holder may have deleted it since it was opened.
        let is_current = is_at(&file, &beside);
        let lock = Self { file, beside: Some(beside) };
        if is_current && !is_locked(checkpoint) { Ok(lock) } else { Err(TryLockError::WouldBlock) }
    }

    /// Whether a run is writing this checkpoint.
    pub fn is_held(path: &Path) -> bool {
        path.is_file() && (beside(path).is_ok_and(|beside| is_taken(&beside)) || is_taken(path))
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // A lock file that stays, as it does after a kill, holds nobody up.
        if let Some(beside) = &self.beside
            && is_lock_file(beside)
            && is_at(&self.file, beside)
        {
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

/// Only an empty, regular file can be one. Anything else with that name is somebody's data.
fn is_lock_file(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|found| found.is_file() && found.len() == 0)
}

/// `None` if the folder takes no new file, or has one with that name that is not this user's to write.
/// NFS grants an exclusive lock only on a file that is open for writing.
fn open_lock_file(path: &Path, checkpoint: &File) -> Option<File> {
    let Ok(new) = File::create_new(path) else {
        return is_lock_file(path).then(|| File::options().write(true).open(path).ok())?;
    };
    // Whoever may write the checkpoint must be able to see this lock, whatever this user's umask.
    let _ = checkpoint.metadata().and_then(|its| new.set_permissions(its.permissions()));
    Some(new)
}

fn is_taken(path: &Path) -> bool {
    path.is_file() && File::open(path).is_ok_and(|file| is_locked(&file))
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
