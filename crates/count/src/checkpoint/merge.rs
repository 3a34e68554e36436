//! Several checkpoints as one: their sum, their hash, and a single file that has them all.

use std::collections::HashSet;
use std::fmt;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Instant;

use queens_board::Problem;
use sha2::{Digest, Sha256};

use super::header::Header;
use super::ledger::Ledger;
use super::lock::Lock;
use super::reader::{Reader, Start, has_signature};
use super::{Damage, Provenance, Share, refusal};
use crate::count::Job;
use crate::{Count, Counter, Engine, Error};

/// The records of one or more checkpoints of the same count, with each unit once.
pub struct Merge {
    pub(super) header: Header,
    pub(super) ledger: Ledger,
    counter: Counter,
    pub(super) job: Job,
    without_header: Vec<PathBuf>,
    started: Instant,
}

/// The SHA-256 of a problem and its units' values. It is the same however the work was divided.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ValuesHash([u8; 32]);

impl ValuesHash {
    /// Its first 16 hexadecimal digits as a number: a seed for an audit that nobody has picked.
    pub fn seed(self) -> u64 {
        u64::from_be_bytes(*self.0.first_chunk().expect("a hash has 32 bytes"))
    }
}

impl fmt::Display for ValuesHash {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|byte| write!(formatter, "{byte:02x}"))
    }
}

/// The files that these paths stand for, each once. A folder stands for the checkpoints directly in
/// it: the files that are not hidden, and that begin as a checkpoint does or have the extension `ckpt`.
///
/// # Errors
///
/// Fails if a folder or a file in it cannot be read, or if a folder has no checkpoint.
pub fn files_in(paths: &[impl AsRef<Path>]) -> Result<Vec<PathBuf>, Error> {
    let mut files = Vec::new();
    for path in paths.iter().map(AsRef::as_ref) {
        files.extend(if path.is_dir() { checkpoints_in(path)? } else { vec![path.into()] });
    }
    let mut seen = HashSet::new();
    files.retain(|file| file.canonicalize().map_or(true, |real| seen.insert(real)));
    Ok(files)
}

fn checkpoints_in(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).map_err(|error| refusal(folder, error))? {
        let entry = entry.map_err(|error| refusal(folder, error))?;
        let path = entry.path();
        if entry.file_name().as_encoded_bytes().starts_with(b".") || !path.is_file() {
            continue;
        }
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ckpt"))
            || has_signature(&path, File::open(&path).map_err(|error| refusal(&path, error))?)
        {
            files.push(path);
        }
    }
    files.sort_unstable();
    if files.is_empty() { Err(refusal(folder, "this folder has no checkpoint")) } else { Ok(files) }
}

impl Merge {
    /// Reads the files, and those [in](files_in) any folders. It changes none, and they may be
    /// of runs that are still going.
    ///
    /// # Errors
    ///
    /// Fails if a file cannot be read or is no checkpoint, if two are not of the same count and
    /// engine, or if two records give a unit different values.
    pub fn read(paths: &[impl AsRef<Path>]) -> Result<Self, Error> {
        Self::from_sources(files_in(paths)?.iter().map(PathBuf::as_path).map(|path| {
            File::open(path).map(|file| (path, file)).map_err(|error| refusal(path, error))
        }))
    }

    pub(super) fn from_sources<'a>(
        sources: impl IntoIterator<Item = Result<(&'a Path, impl Read), Error>>,
    ) -> Result<Self, Error> {
        let mut merge: Option<Self> = None;
        let mut without_header = Vec::new();
        for source in sources {
            let (path, source) = source?;
            let mut reader = Reader::new(path, source);
            let Start::Header(header) = reader.start()? else {
                without_header.push(path.to_owned());
                continue;
            };
            let merge = match &mut merge {
                Some(merge) => merge,
                None => merge.insert(Self::new(&header).map_err(|error| refusal(path, error))?),
            };
            if let Some(mut reason) = header.difference(&merge.header) {
                let first = merge.ledger.sources().first();
                reason.extend(first.map(|first| format!(" (compare {})", first.path.display())));
                return Err(refusal(path, reason));
            }
            reader.records(&header, &mut merge.ledger)?;
        }
        match (merge, without_header.first()) {
            (Some(merge), _) => Ok(Self { without_header, ..merge }),
            (None, Some(path)) => Err(refusal(path, "it is empty, or ends inside its header")),
            (None, None) => Err(Error::InvalidRequest("there are no files to merge".into())),
        }
    }

    fn new(found: &Header) -> Result<Self, Error> {
        let started = Instant::now();
        let counter = Counter::new(found.problem.clone()).engine(found.engine).threads(1);
        let job = counter.job()?;
        let header = Header::new(&counter.problem, &job, Share::Whole);
        let ledger = Ledger::new(job.plan.as_ref());
        Ok(Self { header, ledger, counter, job, without_header: Vec::new(), started })
    }

    /// What the files count.
    pub fn problem(&self) -> &Problem {
        &self.header.problem
    }

    /// The engine whose units they record.
    pub fn engine(&self) -> Engine {
        self.header.engine
    }

    /// The number of units in the whole count.
    pub fn units(&self) -> usize {
        self.header.units as usize
    }

    /// How many of those the files have.
    pub fn units_done(&self) -> usize {
        self.ledger.units_done()
    }

    /// How many units were counted twice or more, with the same value each time. Only files that have
    /// no run in common can show that: others may hold copies of one record.
    pub fn units_counted_twice(&self) -> usize {
        self.ledger.units_counted_twice()
    }

    /// The damaged lines of each file that has any.
    pub fn damage(&self) -> impl Iterator<Item = &Damage> {
        self.ledger.damage()
    }

    /// The files that are empty or end inside their header, as after a crash at the very start.
    pub fn files_without_header(&self) -> impl Iterator<Item = &Path> {
        self.without_header.iter().map(PathBuf::as_path)
    }

    /// The runs that wrote the files, the earliest first.
    pub fn runs(&self) -> impl Iterator<Item = &Provenance> {
        self.ledger.runs()
    }

    /// The CPU time of those runs, in hours, unless there are none.
    pub fn core_hours(&self) -> Option<f64> {
        self.runs().map(|run| run.cpu_time.as_secs_f64() / 3600.0).reduce(|sum, run| sum + run)
    }

    /// The recorded units that none of those runs accounts for, because the release that counted
    /// them kept no provenance.
    pub fn units_without_provenance(&self) -> usize {
        self.ledger.recorded().filter(|&(unit, _)| !self.ledger.has_provenance(unit)).count()
    }

    /// The count, or `None` while units are missing. Nothing is counted, so it has 0 threads, and
    /// its time is that of the merge.
    ///
    /// # Errors
    ///
    /// Fails if the values cannot be right, because their sum is no multiple of the divisor.
    pub fn count(&self) -> Result<Option<Count>, Error> {
        self.conclude(&self.counter, &self.job)
    }

    /// The number of solutions up to rotation and reflection, or `None` while units are missing. The
    /// files give Q(n), and the symmetric solutions are counted now, with the threads and the
    /// cancellation of `resources`.
    ///
    /// # Errors
    ///
    /// As for [`count`](Self::count), and if the files are not of the whole board, or the search is
    /// cancelled.
    pub fn fundamental(&self, resources: Counter) -> Result<Option<Count>, Error> {
        let counter = resources.with_problem(self.problem()).fundamental(true);
        let counter = counter.with_stored_engine(self.engine());
        self.conclude(&counter, &counter.job()?)
    }

    fn conclude(&self, counter: &Counter, job: &Job) -> Result<Option<Count>, Error> {
        if self.units_done() < self.units() {
            return Ok(None);
        }
        let total = self.ledger.tally(self.job.plan.as_ref())?.total()?;
        Ok(Some(Count { threads: 0, ..counter.conclude(job, total, self.started)? }))
    }

    /// The hash of the problem and of the values that the files have.
    pub fn hash(&self) -> ValuesHash {
        let mut hasher = Sha256::new_with_prefix(self.header.fields());
        self.ledger.recorded().for_each(|(unit, value)| hasher.update(format!("{unit} {value}\n")));
        ValuesHash(hasher.finalize().into())
    }

    /// The text of one checkpoint of the whole count, with every unit and every run of the files. It
    /// does not depend on their order.
    pub fn text(&self) -> String {
        let (ledger, seal) = (&self.ledger, self.header.seal());
        let records = |has_provenance: bool| {
            let chosen =
                ledger.recorded().filter(move |it| ledger.has_provenance(it.0) == has_provenance);
            chosen.map(move |(unit, value)| seal.record(unit, value))
        };
        // A reader knows a record without provenance by its place before the first run.
        let runs = self.runs().map(|run| seal.line(&run.text()));
        let mut text = self.header.text();
        text.extend(records(false).chain(runs).chain(records(true)));
        text
    }

    /// Checks that nothing is lost if [`text`](Self::text) replaces the file at this path.
    ///
    /// # Errors
    ///
    /// Fails if the file is being written, is no checkpoint of this count, or has a record or a run
    /// that this merge lacks.
    pub fn check_replaces(&self, path: &Path) -> Result<(), Error> {
        if Lock::is_held(path) {
            return Err(refusal(path, "another process is writing it"));
        }
        if !path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0) {
            return Ok(());
        }
        let old = Self::read(&[path])?;
        if let Some(reason) = old.header.difference(&self.header) {
            return Err(refusal(path, reason));
        }
        let is_kept = |(unit, value)| self.ledger.entry(unit).is_some_and(|it| it.value == value);
        if old.ledger.recorded().all(is_kept) && old.runs().all(|run| self.ledger.has_run(run)) {
            return Ok(());
        }
        let reason =
            "it has records or runs that the other files lack. Merge it too, or name a new file";
        Err(refusal(path, reason))
    }
}
