//! A count that records its units in a file, and takes up what the file already has.

use std::path::Path;
use std::time::{Duration, Instant};

use cpu_time::ProcessTime;
use queens_board::Problem;

use super::header::{Header, as_stored};
use super::ledger::Ledger;
use super::provenance::Logbook;
use super::reader::{End, Reader, Start};
use super::share::whole_cost;
use super::writer::{Saver, Writer};
use super::{Damage, Label, Merge, Provenance, Share, Subject, Warning, refusal};
use crate::count::Job;
use crate::run::{Tally, Unit};
use crate::{Count, Counter, Device, Engine, Error, Kernel, Progress};

/// A count and its file, ready to run. No other process can write the file while this lives.
pub struct Checkpoint {
    counter: Counter,
    pub(super) job: Job,
    pub(super) header: Header,
    ledger: Ledger,
    pub(super) writer: Writer,
    label: Option<Label>,
    done: Vec<Unit>,
    pub(super) pending: Vec<Unit>,
    opened: Instant,
}

/// News from [`Checkpoint::run_with_events`].
#[derive(Debug)]
#[non_exhaustive]
pub enum Event {
    /// How far the run has come.
    Progress(Progress),
    /// Trouble with the file that does not stop the run.
    Warning(Warning),
}

/// What a run to the end gives.
#[derive(Clone, Debug)]
pub enum Outcome {
    /// The count. Its time is that of the last run alone.
    Whole(Count),
    /// A finished shard or range, which has no count until it is merged with the others.
    Share(ShareRun),
}

/// A finished shard or range, and how its last run was made.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ShareRun {
    /// The count that it is a share of.
    pub problem: Problem,
    /// Which share.
    pub share: Share,
    /// The units of it that the file has.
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
    /// Reads the file, or creates it, for the whole of the counter's count or for one share. Unless
    /// the counter names an engine, the file decides it.
    ///
    /// # Errors
    ///
    /// Fails, and leaves the file as it was, if the counter cannot run, or if the file is for
    /// another count or share, is no checkpoint, contradicts itself, is being written by another
    /// process, or cannot be written.
    pub fn open(
        path: impl AsRef<Path>,
        counter: Counter,
        share: impl Into<Share>,
    ) -> Result<Self, Error> {
        Self::open_with(path.as_ref(), counter, share.into(), None)
    }

    /// As [`open`](Self::open), but leaves out of the shard or the range the units that other files
    /// already have. Those files decide the engine.
    ///
    /// # Errors
    ///
    /// As for [`open`](Self::open), and if the files are of another count or the share is the whole.
    pub fn open_skipping(
        path: impl AsRef<Path>,
        counter: Counter,
        share: impl Into<Share>,
        others: &Merge,
    ) -> Result<Self, Error> {
        match share.into() {
            Share::Whole => {
                Err(Error::InvalidRequest("only a shard or a range can skip units".into()))
            }
            share => Self::open_with(path.as_ref(), counter, share, Some(others)),
        }
    }

    fn open_with(
        path: &Path,
        counter: Counter,
        share: Share,
        others: Option<&Merge>,
    ) -> Result<Self, Error> {
        let opened = Instant::now();
        counter.check_problem()?;
        let problem = as_stored(&counter.problem);
        // Any fault of the file is reported when it is read in full.
        let own = Subject::read(path).ok().filter(|found| found.problem == problem);
        let others_engine = others.filter(|it| *it.problem() == problem).map(Merge::engine);
        let counter = match (counter.resources.engine, others_engine.or(own.map(|it| it.engine))) {
            (None, Some(engine)) => counter.with_stored_engine(engine),
            _ if share == Share::Whole => counter,
            _ => counter.for_part(),
        };

        // A request that cannot work must not leave a file behind.
        let job = counter.job()?;
        let (plan, header) = (job.plan.as_ref(), Header::new(&problem, &job, share));
        share.range().map_or(Ok(()), |range| range.check_within(plan))?;
        if let Some(others) = others
            && let Some(reason) = others.header.difference(&header)
        {
            return Err(refusal(&others.ledger.sources()[0].path, reason));
        }

        let mut writer = Writer::open(path)?;
        let (mut reader, mut ledger) = (Reader::new(path, &writer.file), Ledger::new(plan));
        let end = match reader.start()? {
            Start::Header(found) => {
                let other_share = || format!("it is for {}, not {share}", found.share);
                match found.difference(&header).or((found.share != share).then(other_share)) {
                    Some(reason) => return Err(refusal(path, reason)),
                    None => reader.records(&header, &mut ledger)?,
                }
            }
            Start::Torn(text) if begins_a_header(&text, &counter, share) => End::Torn(0),
            Start::Torn(_) => {
                return Err(refusal(path, "it ends inside a header that is not this count's"));
            }
        };

        let (done, mut pending): (Vec<_>, Vec<_>) =
            share.units(plan).into_iter().partition(|&unit| ledger.has(unit));
        pending.retain(|&unit| others.is_none_or(|others| !others.ledger.has(unit)));
        if !pending.is_empty() || end == End::Torn(0) {
            writer.prepare(end, &header.text())?;
        }
        Ok(Self { counter, job, header, ledger, writer, label: None, done, pending, opened })
    }

    /// Notes this name in the provenance of the run.
    #[must_use]
    pub fn label(self, label: impl Into<Option<Label>>) -> Self {
        Self { label: label.into(), ..self }
    }

    /// The number of units in the count, or in the share.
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
        let Self { counter, job, header, ledger, writer, label, done, pending, opened } = self;
        let mut tally = ledger.tally(job.plan.as_ref())?;
        drop(ledger);
        if pending.is_empty() {
            on_event(Event::Progress(Progress::from_start(1.0, Duration::ZERO)));
        } else {
            let (mut saver, run) =
                (Saver::start(writer)?, Provenance::new(&job, header.share, label));
            let mut log = Logbook::new(run);
            let outcome = record(
                &job,
                &header,
                [&done, &pending],
                &mut saver,
                &mut log,
                &mut tally,
                &mut on_event,
            );
            log.run.has_ended = true;
            let closed = saver.save(header.seal().line(&log.note())).and(saver.close());
            saver.warnings.try_iter().map(Event::Warning).for_each(on_event);
            closed.and(outcome)?;
        }
        Ok(match header.share {
            Share::Whole => Outcome::Whole(counter.conclude(&job, tally.total()?, opened)?),
            share => Outcome::Share(ShareRun {
                problem: header.problem,
                share,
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
    saver: &mut Saver,
    log: &mut Logbook,
    tally: &mut Tally,
    on_event: &mut impl FnMut(Event),
) -> Result<(), Error> {
    let (plan, seal, cpu_at_start) = (job.plan.as_ref(), header.seal(), ProcessTime::now());
    let [cost_done, cost_left] =
        [done, pending].map(|units| units.iter().map(|&unit| plan.cost(unit)).sum::<f64>());
    let whole = whole_cost(plan);
    saver.save(seal.line(&log.note()))?;
    job.run(pending, cost_done).execute(|finished, progress| {
        let work = (progress.fraction * (cost_done + cost_left) - cost_done) / whole;
        (log.run.work, log.run.elapsed) = (work.clamp(0.0, 1.0), progress.elapsed);
        log.run.cpu_time = cpu_at_start.elapsed();
        log.run.units += finished.len();
        let mut lines: String =
            finished.iter().map(|&(unit, value)| seal.record(unit, value)).collect();
        lines.extend(log.is_due().then(|| seal.line(&log.note())));
        saver.save(lines)?;
        saver.warnings.try_iter().map(Event::Warning).for_each(&mut *on_event);
        on_event(Event::Progress(progress));
        finished.into_iter().try_for_each(|(unit, value)| tally.add(unit, value))
    })
}

/// Whether this text is what a run of this count, on any engine, leaves if it dies as it starts.
fn begins_a_header(text: &str, counter: &Counter, share: Share) -> bool {
    let jobs = Engine::ALL.iter().filter_map(|&engine| counter.clone().engine(engine).job().ok());
    let mut headers = jobs.map(|job| Header::new(&counter.problem, &job, share));
    text.is_empty() || headers.any(|header| header.text().starts_with(text))
}

impl Progress {
    /// Whether the work is so long that it should have a checkpoint: over ten minutes, by a rate that
    /// is no longer mostly start-up.
    pub fn calls_for_a_checkpoint(&self) -> bool {
        let seconds = self.elapsed.as_secs_f64();
        seconds >= 4.0 && self.seconds_left.is_some_and(|left| seconds + left > 600.0)
    }
}
