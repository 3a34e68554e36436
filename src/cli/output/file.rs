//! A result file: checked before the work, and after it replaced whole or not at all.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;
use tempfile::NamedTempFile;

use crate::cli::failure::Failure;

/// A path that could be written when the work began.
pub struct OutputFile(PathBuf);

enum Target {
    /// A file, or a place for one. Links lead to it, and stay links.
    File {
        path: PathBuf,
        old: Option<Metadata>,
    },
    /// A device, a pipe or an open descriptor, which can only be written to.
    Stream,
    Stdout,
    Stderr,
}

impl OutputFile {
    /// Leaves the path as it was: an existing file keeps its contents, and no new one stays behind.
    pub fn check(path: &Path) -> Result<Self, Failure> {
        let file = Self(path.into());
        file.probe().map_err(|error| Failure::Usage(file.cannot_write(&error)))?;
        Ok(file)
    }

    /// Replaces the file. If that fails, what was there stays.
    pub fn write(&self, contents: impl AsRef<[u8]>) -> Result<(), Failure> {
        self.replace(contents.as_ref()).map_err(|error| Failure::Failed(self.cannot_write(&error)))
    }

    /// Whether writing this would write over `other`, by whatever name.
    pub fn is_same_as(&self, other: &Path) -> bool {
        let place = |path: &Path| match Target::of(path).ok()? {
            Target::File { path, .. } => {
                Some(folder(&path).canonicalize().ok()?.join(path.file_name()?))
            }
            _ => None,
        };
        place(&self.0).is_some_and(|own| Some(own) == place(other))
    }

    fn probe(&self) -> io::Result<()> {
        match Target::of(&self.0)? {
            Target::File { path, old: None } => {
                File::create_new(&path).map(drop).and_then(|()| fs::remove_file(&path))
            }
            Target::File { path, old } => {
                File::options().append(true).open(&path)?;
                draft(&path, old.as_ref()).map(drop)
            }
            // To open a pipe and close it again would end its reader's input.
            _ => Ok(()),
        }
    }

    fn replace(&self, contents: &[u8]) -> io::Result<()> {
        match Target::of(&self.0)? {
            Target::Stdout => io::stdout().write_all(contents).and_then(|()| io::stdout().flush()),
            Target::Stderr => io::stderr().write_all(contents),
            Target::Stream => File::options().append(true).open(&self.0)?.write_all(contents),
            Target::File { path, old } => {
                let mut draft = draft(&path, old.as_ref())?;
                draft.as_file_mut().write_all(contents)?;
                // A network file system may report a full disk only now.
                queens::disk::sync(draft.as_file())?;
                draft.persist(path).map(drop).map_err(|refusal| refusal.error)
            }
        }
    }

    fn cannot_write(&self, error: &io::Error) -> String {
        format!("cannot write {}: {error}", self.0.display())
    }
}

impl Target {
    fn of(path: &Path) -> io::Result<Self> {
        let old = match fs::metadata(path) {
            Ok(old) if old.is_dir() => return Err(ErrorKind::IsADirectory.into()),
            Ok(_) if path == Path::new("/dev/stdout") => return Ok(Self::Stdout),
            // Comparing would open it, which a pipe's other end would notice.
            Ok(old) if !old.is_file() => return Ok(Self::Stream),
            Ok(_) if is_open_as(path, Handle::stdout()) => return Ok(Self::Stdout),
            Ok(_) if is_open_as(path, Handle::stderr()) => return Ok(Self::Stderr),
            Ok(old) => Some(old),
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        // By hand, because the last link may lead to no file yet. A circle has failed above.
        let mut path = path.to_owned();
        loop {
            if path.starts_with("/dev/fd") || path.starts_with("/proc") {
                return old.map(|_| Self::Stream).ok_or(ErrorKind::NotFound.into());
            }
            match fs::read_link(&path) {
                Ok(next) => path = folder(&path).join(next),
                Err(_) => return Ok(Self::File { path, old }),
            }
        }
    }
}

fn folder(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// An empty file beside `path`, with the rights of the old one. Dropping it removes it.
fn draft(path: &Path, old: Option<&Metadata>) -> io::Result<NamedTempFile> {
    let draft = tempfile::Builder::new()
        .prefix(".queens-")
        .make_in(folder(path), |path| File::create_new(path))
        .map_err(|error| {
            io::Error::new(error.kind(), format!("its folder takes no new file: {error}"))
        })?;
    if let Some(old) = old {
        // Only root may give a file away, and some file systems keep no rights.
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            let _ = fchown(draft.as_file(), None, Some(old.gid()));
            let _ = fchown(draft.as_file(), Some(old.uid()), None);
        }
        let _ = draft.as_file().set_permissions(old.permissions());
    }
    Ok(draft)
}

/// Whether the path leads to the file that this handle has open.
fn is_open_as(path: &Path, handle: io::Result<Handle>) -> bool {
    handle.is_ok_and(|open| Handle::from_path(path).is_ok_and(|named| named == open))
}
