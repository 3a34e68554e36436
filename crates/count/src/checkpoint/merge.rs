//! The sum of several checkpoints, or what it still lacks.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Instant;

use super::header::Header;
use super::ledger::Ledger;
use super::reader::{Reader, Start};
use super::{Damage, Problem, Provenance, Shard, refusal, shares};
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

/// A run that a count still needs.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Task {
    /// The shard to count, or `None` for the whole.
    pub shard: Option<Shard>,
    /// The file to resume, if one of those that were merged is for this share.
    pub path: Option<PathBuf>,
}

impl Merge {
    /// Reads the files. It changes none, and they may be of runs that are still going.
    ///
    /// # Errors
    ///
    /// Fails if a file cannot be read or is no checkpoint, if two are not of the same count and
    /// engine, or if two records give a unit different values.
    pub fn read(paths: &[impl AsRef<Path>]) -> Result<Self, Error> {
        Self::from_sources(paths.iter().map(AsRef::as_ref).map(|path| {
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
        let header = Header::new(&counter.problem, &job, None);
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
        self.ledger.recorded().count()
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
        self.ledger.units_without_provenance()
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

    /// Runs that would supply every missing unit. They are of one K: of those that the files have,
    /// the one that leaves the fewest units to count.
    pub fn tasks(&self) -> Vec<Task> {
        let unfinished =
            shares::unfinished(&shares::divisions(self.job.plan.as_ref(), &self.ledger));
        let task = |share: shares::Share| Task {
            shard: share.shard,
            path: share.fullest_file.map(|file| file.path.clone()),
        };
        unfinished.into_iter().map(task).collect()
    }
}
