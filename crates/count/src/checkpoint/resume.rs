//! A count that records its units in a file, and takes up what the file already has.

use std::fs::File;
use std::path::Path;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use super::header::{Header, as_stored};
use super::ledger::Ledger;
use super::provenance::Logbook;
use super::reader::{End, Reader, Start};
use super::saver::Saver;
use super::writer::Writer;
use super::{Damage, Event, Problem, Shard, refusal};
use crate::count::Job;
use crate::run::{Tally, Unit};
use crate::{Count, Counter, Device, Engine, Error, Kernel, Progress};

/// A count and its file, ready to run. No other process can write the file while this lives.
pub struct Checkpoint {
    counter: Counter,
    job: Job,
    header: Header,
    ledger: Ledger,
    writer: Writer,
    done: Vec<Unit>,
    pending: Vec<Unit>,
    opened: Instant,
}

/// What a run to the end gives.
#[derive(Clone, Debug)]
pub enum Outcome {
    /// The count. Its time is that of the last run alone.
    Whole(Count),
    /// A finished shard, which has no count until it is merged with the others.
    Shard(ShardRun),
}

/// A finished shard, and how its last run was made.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ShardRun {
    /// The count that it is a share of.
    pub problem: Problem,
    /// Which share.
    pub shard: Shard,
    /// The units in it.
    pub units: usize,
    /// The time that the run took.
    pub elapsed: Duration,
    /// The engine that counted.
    pub engine: Engine,
    /// The device that it ran on.
    pub device: Device,
    /// The kernel that it ran on, or that a GPU was tested against.
    pub kernel: Kernel,
    /// The threads that it was given.
    pub threads: usize,
}

impl Checkpoint {
    /// Reads the file, or creates it, for the whole of the counter's count or for one shard. Unless
    /// the counter names an engine, the file decides it.
    ///
    /// # Errors
    ///
    /// Fails, and leaves the file as it was, if the counter cannot run, or if the file is for
    /// another count or shard, is no checkpoint, contradicts itself, is being written by another
    /// process, or cannot be written.
    pub fn open(
        path: impl AsRef<Path>,
        counter: Counter,
        shard: Option<Shard>,
    ) -> Result<Self, Error> {
        let (path, opened) = (path.as_ref(), Instant::now());
        counter.check_problem()?;
        let problem = as_stored(&counter.problem);
        let counter = match (counter.resources.engine, stored_engine(path, &problem)) {
            (None, Some(engine)) => counter.with_stored_engine(engine),
            _ => counter,
        };
        // A request that cannot work must not leave a file behind.
        let job = counter.job()?;
        let mut writer = Writer::open(path)?;
        let mut reader = Reader::new(path, &writer.file);
        let start = reader.start()?;

        let header = Header::new(&problem, &job, shard);
        let plan = job.plan.as_ref();
        let mut ledger = Ledger::new(plan);
        let end = match start {
            Start::Header(found) => {
                match found.difference(&header).or(other_share(&found, shard)) {
                    Some(reason) => return Err(refusal(path, reason)),
                    None => reader.records(&header, &mut ledger)?,
                }
            }
            Start::Torn(text) if begins_a_header(&text, &counter, shard) => End::Torn(0),
            Start::Torn(_) => {
                return Err(refusal(path, "it ends inside a header that is not this count's"));
            }
        };

        let (done, pending): (Vec<_>, Vec<_>) = Shard::of_units(plan, shard.map(Shard::shards))
            .filter_map(|(unit, holder)| (holder == shard).then_some(unit))
            .partition(|&unit| ledger.value(unit).is_some());
        if !pending.is_empty() || end == End::Torn(0) {
            writer.prepare(end, &header.text())?;
        }
        Ok(Self { counter, job, header, ledger, writer, done, pending, opened })
    }

    /// The number of units in the count, or in the shard.
    pub fn units(&self) -> usize {
        self.done.len() + self.pending.len()
    }

    /// How many of those the file already has.
    pub fn units_done(&self) -> usize {
        self.done.len()
    }

    /// The file's damaged lines. The units that they held are counted again.
    pub fn damage(&self) -> Option<&Damage> {
        self.ledger.damage().next()
    }

    /// Counts and records the units that the file lacks. `on_event` hears of the progress, as often as
    /// with [`Counter::run_with_progress`], and of trouble with the file.
    ///
    /// # Errors
    ///
    /// Fails if the run is cancelled, or if the file cannot be written. What it has is kept. A file
    /// that is deleted or replaced meanwhile is written again, or else the run fails.
    pub fn run_with_events(self, mut on_event: impl FnMut(Event)) -> Result<Outcome, Error> {
        let units = self.units();
        let Self { counter, job, header, ledger, mut writer, done, pending, opened } = self;
        let mut tally = ledger.tally(job.plan.as_ref())?;
        drop(ledger);
        if pending.is_empty() {
            on_event(Event::Progress(Progress::from_start(1.0, Duration::ZERO)));
        } else {
            let (sender, warnings) = mpsc::channel();
            let outcome = Saver::run(&mut writer, sender, |saver| {
                record(&job, &header, [&done, &pending], saver, &mut tally, |progress| {
                    warnings.try_iter().map(Event::Warning).for_each(&mut on_event);
                    on_event(Event::Progress(progress));
                })
            });
            warnings.try_iter().map(Event::Warning).for_each(on_event);
            outcome?;
        }
        Ok(match header.shard {
            None => Outcome::Whole(counter.conclude(&job, tally.total()?, opened)?),
            Some(shard) => Outcome::Shard(ShardRun {
                problem: header.problem,
                shard,
                units,
                elapsed: opened.elapsed(),
                engine: job.engine,
                device: job.device,
                kernel: job.kernel,
                threads: job.threads,
            }),
        })
    }
}

/// Counts the pending units, and saves their records between notes of the run's provenance.
fn record(
    job: &Job,
    header: &Header,
    [done, pending]: [&[Unit]; 2],
    saver: &Saver,
    tally: &mut Tally,
    mut on_progress: impl FnMut(Progress),
) -> Result<(), Error> {
    let (plan, seal) = (job.plan.as_ref(), header.seal());
    let [cost_done, cost_left] =
        [done, pending].map(|units| units.iter().map(|&unit| plan.cost(unit)).sum::<f64>());
    let whole = (0..plan.units()).map(|unit| plan.cost(unit)).sum::<f64>().max(f64::MIN_POSITIVE);
    let mut log = Logbook::new(job, header.shard);
    saver.save(seal.line(&log.note()))?;
    let outcome = job.run(pending, cost_done).execute(|finished, progress| {
        let work = (progress.fraction * (cost_done + cost_left) - cost_done) / whole;
        (log.run.work, log.run.elapsed) = (work.clamp(0.0, 1.0), progress.elapsed);
        log.run.units += finished.len();
        let mut lines: String =
            finished.iter().map(|&(unit, value)| seal.record(unit, value)).collect();
        lines.extend(log.is_due().then(|| seal.line(&log.note())));
        saver.save(lines)?;
        on_progress(progress);
        finished.into_iter().try_for_each(|(unit, value)| tally.add(unit, value))
    });
    log.run.has_ended = true;
    outcome.and(saver.save(seal.line(&log.note())))
}

/// The engine of a file for this problem. Any fault of the file is reported when it is read in full.
fn stored_engine(path: &Path, problem: &Problem) -> Option<Engine> {
    let file = path.is_file().then(|| File::open(path))?.ok()?;
    match Reader::new(path, file).start() {
        Ok(Start::Header(found)) if found.problem == *problem => Some(found.engine),
        _ => None,
    }
}

fn other_share(found: &Header, wanted: Option<Shard>) -> Option<String> {
    let name = |shard: Option<Shard>| {
        shard.map_or("the whole count".into(), |shard| format!("shard {shard}"))
    };
    (found.shard != wanted)
        .then(|| format!("it is for {}, not {}", name(found.shard), name(wanted)))
}

/// Whether this text is what a run of this count, on any engine, leaves if it dies as it starts.
fn begins_a_header(text: &str, counter: &Counter, shard: Option<Shard>) -> bool {
    let jobs = Engine::ALL.iter().filter_map(|&engine| counter.clone().engine(engine).job().ok());
    let mut headers = jobs.map(|job| Header::new(&counter.problem, &job, shard));
    text.is_empty() || headers.any(|header| header.text().starts_with(text))
}
