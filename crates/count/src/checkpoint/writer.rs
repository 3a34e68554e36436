//! The file on disk: it is opened, appended to, synced, and written again if it is lost.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::lock::{Lock, is_at};
use super::reader::End;
use super::{Warning, refusal};
use crate::{Error, disk};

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
    pub warnings: Vec<Warning>,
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
        self.copy = self.contents(u64::MAX)?;
        if self.copy.is_empty() {
            self.write(header)?;
            self.sync_folder(&self.folder()?)?;
        } else if end == End::Open {
            self.write("\n")?;
        }
        Ok(())
    }

    /// Also writes the whole file again if it is no longer at its path, or has another length.
    pub fn append(&mut self, text: &str) -> Result<(), Error> {
        if self.is_in_place() {
            return self.write(text).map_err(|error| self.failure(error));
        }
        self.copy.extend(text.as_bytes());
        self.restore()
    }

    pub fn sync(&mut self) -> Result<(), Error> {
        self.sync_file().map_err(|error| self.failure(error))
    }

    /// Reads the file back, to be sure that it has all that was written.
    pub fn verify(&mut self) -> Result<(), Error> {
        let is_same = self.contents(self.copy.len() as u64).is_ok_and(|found| found == self.copy);
        if is_same && self.is_in_place() { Ok(()) } else { self.restore() }
    }

    fn is_in_place(&self) -> bool {
        let fits = |file: fs::Metadata| file.is_file() && file.len() == self.copy.len() as u64;
        fs::metadata(&self.path).is_ok_and(fits) && is_at(&self.file, &self.path)
    }

    fn write(&mut self, text: &str) -> io::Result<()> {
        self.file.seek(SeekFrom::Start(self.copy.len() as u64))?;
        self.copy.extend(text.as_bytes());
        self.file.write_all(text.as_bytes())
    }

    fn restore(&mut self) -> Result<(), Error> {
        if let Err(source) = self.rewrite() {
            let (path, rescued) = (self.name.clone(), self.rescue().ok());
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
        let found = self.contents(self.copy.len() as u64 + 1)?;
        self.file.write_all(self.copy.strip_prefix(&found[..]).ok_or_else(foreign)?)?;
        self.sync_file()?;
        self.sync_folder(&self.folder()?)?;
        lost.iter()
            .filter_map(|folder| folder.parent())
            .try_for_each(|above| self.sync_folder(above))
    }

    /// Saves the copy under another name: beside the file or, failing that, in the temporary folder.
    fn rescue(&self) -> io::Result<PathBuf> {
        let mut name = self.path.file_name().unwrap_or_default().to_owned();
        name.push(format!(".rescued-{}", std::process::id()));
        let save = |spare: PathBuf| File::create_new(&spare)?.write_all(&self.copy).map(|()| spare);
        save(self.path.with_file_name(&name)).or_else(|_| save(std::env::temp_dir().join(&name)))
    }

    fn failure(&self, source: io::Error) -> Error {
        Error::CheckpointWrite { path: self.name.clone(), source }
    }

    fn contents(&mut self, most: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.file.rewind()?;
        (&self.file).take(most).read_to_end(&mut bytes)?;
        Ok(bytes)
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
