//! A result file: checked before the work, and after it replaced whole or not at all.
//!
//! Only an empty file, or one of the same kind, is ever replaced. The name `-` is standard output.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use same_file::Handle;
use tempfile::NamedTempFile;

use super::message::Text;
use crate::cli::failure::Failure;

/// A path that could be written when the work began.
pub struct OutputFile(PathBuf);

/// What a file holds, as its first bytes tell. Its name has no say.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub enum FileKind {
    #[strum(to_string = "a benchmark result")]
    Benchmark,
    #[strum(to_string = "a checkpoint")]
    Checkpoint,
    #[strum(to_string = "a man page")]
    ManPage,
    #[strum(to_string = "a picture")]
    Picture,
    #[strum(to_string = "an SVG drawing")]
    Svg,
    #[strum(to_string = "other data")]
    Other,
}

impl FileKind {
    const TELLING_BYTES: usize = 4096;

    fn of(contents: &[u8]) -> Self {
        let text = String::from_utf8_lossy(&contents[..contents.len().min(Self::TELLING_BYTES)]);
        let begins =
            |start: &str| text.trim_start_matches('\u{feff}').trim_start().starts_with(start);
        match contents {
            // BMP's signature is two letters, so its four reserved bytes must bear it out.
            [0x89, b'P', b'N', b'G', ..]
            | [b'B', b'M', _, _, _, _, 0, 0, 0, 0, ..]
            | [b'I', b'I', b'*', 0, ..]
            | [b'M', b'M', 0, b'*', ..] => Self::Picture,
            _ if begins("queens checkpoint") => Self::Checkpoint,
            _ if begins("{") && text.contains("\"queens bench\"") => Self::Benchmark,
            _ if begins("<svg") || begins("<?xml") && text.contains("<svg") => Self::Svg,
            _ if begins(".") && text.contains(".TH queens") => Self::ManPage,
            _ => Self::Other,
        }
    }

    /// Fails if the file at `path` holds something that `may_go` does not give up.
    fn check_old(path: &Path, may_go: impl Fn(Self) -> bool) -> io::Result<()> {
        let mut start = Vec::new();
        File::open(path)?.take(Self::TELLING_BYTES as u64).read_to_end(&mut start)?;
        match Self::of(&start) {
            kind if start.is_empty() || may_go(kind) => Ok(()),
            kind => Err(io::Error::other(format!(
                "it holds {kind}, which would be lost. Name another file, or remove this one"
            ))),
        }
    }
}

/// Whether a result file is `-`.
static STDOUT_IS_TAKEN: AtomicBool = AtomicBool::new(false);

/// Where a command's report goes: standard output, or standard error if a result file has taken that.
pub fn stdout() -> Box<dyn Write> {
    if STDOUT_IS_TAKEN.load(Ordering::Relaxed) {
        Box::new(io::stderr())
    } else {
        Box::new(io::stdout())
    }
}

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
    /// Checks that a file of this kind can be written. It leaves the path as it was: an existing file
    /// keeps its contents, and no new one stays behind.
    pub fn check_for(path: &Path, kind: FileKind) -> Result<Self, Failure> {
        let file = Self(path.into());
        if is_dash(path) && STDOUT_IS_TAKEN.swap(true, Ordering::Relaxed) {
            return Err(Failure::Usage("only one file can be standard output".into()));
        }
        file.probe(|old| old == kind).map_err(|error| Failure::Usage(file.cannot_write(&error)))?;
        Ok(file)
    }

    /// Replaces the file, unless it is of another kind. If that fails, what was there stays.
    pub fn write(&self, contents: impl AsRef<[u8]>) -> Result<(), Failure> {
        self.replace(contents.as_ref()).map_err(|error| match is_dash(&self.0) {
            true => error.into(),
            false => Failure::Failed(self.cannot_write(&error)),
        })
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

    fn probe(&self, may_go: impl Fn(FileKind) -> bool) -> io::Result<()> {
        match Target::of(&self.0)? {
            Target::File { path, old: None } => {
                File::create_new(&path).map(drop).and_then(|()| fs::remove_file(&path))
            }
            Target::File { path, old } => {
                File::options().append(true).open(&path)?;
                FileKind::check_old(&path, may_go)?;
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
                // Another program may have written there while the work ran.
                if old.is_some() {
                    let new = FileKind::of(contents);
                    FileKind::check_old(&path, |old| old == new && old != FileKind::Other)?;
                }
                let mut draft = draft(&path, old.as_ref())?;
                draft.as_file_mut().write_all(contents)?;
                // A network file system may report a full disk only now.
                queens::disk::sync(draft.as_file())?;
                draft.persist(path).map(drop).map_err(|refusal| refusal.error)
            }
        }
    }

    fn cannot_write(&self, error: &io::Error) -> String {
        Text::from(format!("cannot write {}: {error}", self.0.display())).to_string()
    }
}

impl Target {
    fn of(path: &Path) -> io::Result<Self> {
        let old = match fs::metadata(path) {
            _ if is_dash(path) => return Ok(Self::Stdout),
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

fn is_dash(path: &Path) -> bool {
    path.as_os_str() == "-"
}

fn folder(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// An empty file beside `path`, with the permissions of the old one. Dropping it removes it.
fn draft(path: &Path, old: Option<&Metadata>) -> io::Result<NamedTempFile> {
    let draft = tempfile::Builder::new()
        .prefix(".queens-")
        .make_in(folder(path), |path| File::create_new(path))
        .map_err(|error| {
            io::Error::new(error.kind(), format!("its folder takes no new file: {error}"))
        })?;
    if let Some(old) = old {
        // Only root may give a file away, and some file systems keep no permissions.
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
