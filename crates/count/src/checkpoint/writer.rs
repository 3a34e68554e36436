//! The file on disk: it is opened, appended to, synced, and written again if it is lost.
//!
//! A `Saver` does that on a thread of its own, so that a slow disk holds up neither work nor progress.

use std::fmt;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::lock::{Lock, is_at};
use super::reader::End;
use super::refusal;
use crate::{Error, disk};

/// Lines go to the system at once, which is enough to outlive the process. This is how often they
/// are forced on to the disk, to outlive the machine, and how often an idle file is looked for.
const SYNC_EVERY: Duration = Duration::from_secs(2);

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

type SavingThread = JoinHandle<Result<(), Error>>;

/// The way to the thread that appends to a file. When it is dropped, the file is synced and closed.
pub struct Saver {
    /// `None` once it is closed.
    thread: Option<(Sender<String>, SavingThread)>,
    pub warnings: Receiver<Warning>,
}

impl Saver {
    pub fn start(writer: Writer) -> Result<Self, Error> {
        let ((lines, waiting), (warn, warnings)) = (mpsc::channel(), mpsc::channel());
        let thread = (thread::Builder::new())
            .spawn(move || writer.save_all(&waiting, &warn))
            .map_err(|error| Error::ThreadStart(error.to_string()))?;
        Ok(Self { thread: Some((lines, thread)), warnings })
    }

    /// The thread ends early only if it has failed, and then this gives its error.
    pub fn save(&mut self, lines: String) -> Result<(), Error> {
        let is_taken =
            self.thread.as_ref().is_some_and(|(sender, thread)| match lines.is_empty() {
                true => !thread.is_finished(),
                false => sender.send(lines).is_ok(),
            });
        if is_taken { Ok(()) } else { self.close() }
    }

    /// Returns when all that was saved is on the disk.
    pub fn close(&mut self) -> Result<(), Error> {
        let Some((sender, thread)) = self.thread.take() else { return Ok(()) };
        drop(sender);
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

impl Drop for Saver {
    fn drop(&mut self) {
        let _ = self.close();
    }
}

/// A checkpoint file that no other process is writing, for as long as this lives.
pub struct Writer {
    /// The path as it was given, for messages.
    name: PathBuf,
    path: PathBuf,
    pub file: File,
    /// An error says why the file cannot be written. A finished one need not be.
    lock: io::Result<Lock>,
    /// All that the file should hold.
    copy: Vec<u8>,
    has_warned_of_sync: bool,
    warnings: Vec<Warning>,
}

impl Writer {
    /// Opens or creates the file, and changes nothing in it.
    pub fn open(name: &Path) -> Result<Self, Error> {
        let path = std::path::absolute(name).map_err(|error| unwritable(name, &error))?;
        if is_irregular(&path) {
            return Err(refusal(name, "it is not a regular file, so it cannot keep a count"));
        }
        let (file, lock) = match open_or_create(&path) {
            Ok(file) => {
                let lock = Lock::take(&path, &file).map_err(|error| refusal(name, error))?;
                (file, Ok(lock))
            }
            Err(error) => (File::open(&path).map_err(|_| unwritable(name, &error))?, Err(error)),
        };
        let (name, copy, warnings) = (name.into(), Vec::new(), Vec::new());
        Ok(Self { name, path, file, lock, copy, has_warned_of_sync: false, warnings })
    }

    /// Makes the file ready for records: drops a torn line, and gives an empty file its header.
    pub fn prepare(&mut self, end: End, header: &str) -> Result<(), Error> {
        if let Err(error) = &self.lock {
            return Err(unwritable(&self.name, error));
        }
        self.repair(end, header).map_err(|error| self.failure(error))
    }

    fn repair(&mut self, end: End, header: &str) -> io::Result<()> {
        if let End::Torn(start) = end {
            self.file.set_len(start)?;
        }
        self.file.rewind()?;
        self.file.read_to_end(&mut self.copy)?;
        if self.copy.is_empty() {
            self.write(header)?;
            self.sync_folder(&self.folder()?)?;
        } else if end == End::Open {
            self.write("\n")?;
        }
        Ok(())
    }

    fn save_all(mut self, waiting: &Receiver<String>, warn: &Sender<Warning>) -> Result<(), Error> {
        let (mut synced, mut has_unsynced) = (Instant::now(), false);
        loop {
            let received = waiting.recv_timeout(SYNC_EVERY.saturating_sub(synced.elapsed()));
            let is_over = received == Err(RecvTimeoutError::Disconnected);
            let text: String = received.into_iter().chain(waiting.try_iter()).collect();
            has_unsynced |= !text.is_empty();
            self.append(&text)?;
            if is_over || synced.elapsed() >= SYNC_EVERY {
                if std::mem::take(&mut has_unsynced) {
                    self.sync_file().or_else(|error| self.recover(error))?;
                }
                synced = Instant::now();
            }
            if is_over {
                self.verify()?;
            }
            // The saver listens until this thread has ended.
            self.warnings.drain(..).for_each(|warning| drop(warn.send(warning)));
            if is_over {
                return Ok(());
            }
        }
    }

    /// Also writes the whole file again if it is no longer at its path, or has another length.
    fn append(&mut self, text: &str) -> Result<(), Error> {
        if self.is_in_place() {
            return self.write(text).or_else(|error| self.recover(error));
        }
        self.copy.extend(text.as_bytes());
        self.restore()
    }

    /// When another host deletes a file on NFS, its name stays in this host's cache for a while, and
    /// the first sign of the loss is a stale handle.
    fn recover(&mut self, error: io::Error) -> Result<(), Error> {
        if error.kind() == io::ErrorKind::StaleNetworkFileHandle || !is_at(&self.file, &self.path) {
            return self.restore();
        }
        Err(self.failure(error))
    }

    /// Reads the file back, to be sure that it has all that was written.
    fn verify(&mut self) -> Result<(), Error> {
        if self.bytes_of_copy().is_ok_and(|bytes| bytes == Some(self.copy.len()))
            && self.is_in_place()
        {
            Ok(())
        } else {
            self.restore()
        }
    }

    fn is_in_place(&self) -> bool {
        let fits = |file: fs::Metadata| file.is_file() && file.len() == self.copy.len() as u64;
        fs::metadata(&self.path).is_ok_and(fits) && is_at(&self.file, &self.path)
    }

    fn write(&mut self, text: &str) -> io::Result<()> {
        let end = self.copy.len() as u64;
        self.copy.extend(text.as_bytes());
        self.file.seek(SeekFrom::Start(end))?;
        self.file.write_all(text.as_bytes())
    }

    fn restore(&mut self) -> Result<(), Error> {
        if let Err(source) = self.rewrite() {
            let (path, rescued) = (self.name.clone(), self.rescue());
            return Err(Error::CheckpointLost { path, source, rescued });
        }
        self.warnings.push(Warning::Rewritten(self.name.clone()));
        Ok(())
    }

    /// Only a beginning of this run's own file is completed. Anything else is somebody's data.
    fn rewrite(&mut self) -> io::Result<()> {
        let folders = self.path.ancestors().skip(1);
        let lost: Vec<_> =
            folders.take_while(|folder| !folder.exists()).map(Path::to_owned).collect();
        lost.iter().rev().try_for_each(fs::create_dir_all)?;
        let foreign = || io::Error::other("something else is now in its place");
        if is_irregular(&self.path) {
            return Err(foreign());
        }
        self.file = open_or_create(&self.path)?;
        // The old lock may be the very one that is needed now.
        self.lock = Err(io::ErrorKind::NotFound.into());
        self.lock = Ok(Lock::take(&self.path, &self.file)?);
        let found = self.bytes_of_copy()?.ok_or_else(foreign)?;
        self.file.write_all(&self.copy[found..])?;
        self.sync_file()?;
        self.sync_folder(&self.folder()?)?;
        lost.iter()
            .filter_map(|folder| folder.parent())
            .try_for_each(|above| self.sync_folder(above))
    }

    /// Saves the copy under another name: beside the file or, failing that, in the temporary folder.
    /// A copy that could not be synced is the last resort.
    fn rescue(&mut self) -> Option<PathBuf> {
        let mut name = self.path.file_name().unwrap_or_default().to_owned();
        name.push(format!(".rescued-{}", std::process::id()));
        let mut unsynced = None;
        for spare in [self.path.with_file_name(&name), std::env::temp_dir().join(&name)] {
            let Ok(mut file) = File::create_new(&spare) else { continue };
            if file.write_all(&self.copy).is_ok() {
                if disk::sync(&file)
                    .and_then(|_| self.sync_folder(&spare.with_file_name("")))
                    .is_ok()
                {
                    return Some(spare);
                }
                unsynced.get_or_insert(spare);
            }
        }
        unsynced
    }

    fn failure(&self, source: io::Error) -> Error {
        Error::CheckpointWrite { path: self.name.clone(), source }
    }

    /// The length of the file, if all of it is a beginning of the copy. It is left at its end.
    fn bytes_of_copy(&mut self) -> io::Result<Option<usize>> {
        self.file.rewind()?;
        let (mut rest, mut block) = (&self.copy[..], vec![0; 64 << 10]);
        loop {
            let length = self.file.read(&mut block)?;
            match rest.strip_prefix(&block[..length]) {
                Some(after) if length > 0 => rest = after,
                found => return Ok(found.map(|_| self.copy.len() - rest.len())),
            }
        }
    }

    fn folder(&self) -> io::Result<PathBuf> {
        Ok(self.path.canonicalize()?.with_file_name(""))
    }

    fn sync_file(&mut self) -> io::Result<()> {
        let refusal = disk::sync(&self.file)?;
        self.warn_once(refusal, self.name.clone());
        Ok(())
    }

    /// A new file's name is on the disk only when its folder is. Windows needs no call for that.
    fn sync_folder(&mut self, folder: &Path) -> io::Result<()> {
        if cfg!(windows) {
            return Ok(());
        }
        let refusal = match File::open(folder) {
            Err(refusal) if disk::is_unsupported(&refusal) => Some(refusal),
            opened => disk::sync(&opened?)?,
        };
        self.warn_once(refusal, folder.into());
        Ok(())
    }

    /// A file system that has no way to sync gets one warning.
    fn warn_once(&mut self, refusal: Option<io::Error>, path: PathBuf) {
        if let Some(error) = refusal
            && !std::mem::replace(&mut self.has_warned_of_sync, true)
        {
            self.warnings.push(Warning::NotSynced(path, error));
        }
    }
}

fn is_irregular(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|metadata| !metadata.is_file())
}

fn open_or_create(path: &Path) -> io::Result<File> {
    File::options().read(true).write(true).create(true).truncate(false).open(path)
}

fn unwritable(path: &Path, error: &io::Error) -> Error {
    refusal(path, format!("it cannot be written: {error}"))
}
