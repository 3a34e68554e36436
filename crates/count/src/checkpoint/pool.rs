//! A count on machines that share no files: one side hands out ranges, and the others send records back.
//!
//! All that travels is text, and carrying it is the caller's job. A worker is made from the header of
//! the pool's checkpoint. Its answer is a small checkpoint: its own header, one note of its run, and
//! records. It counts only as much of its ranges as fits in the time that it is given, so the pool
//! need not know how fast each machine is.

use std::collections::HashMap;
use std::path::Path;
use std::time::{Duration, Instant};

use cpu_time::ProcessTime;

use super::header::Header;
use super::provenance::{Logbook, now};
use super::reader::record;
use super::share::whole_cost;
use super::writer::Saver;
use super::{Checkpoint, Label, Provenance, Share, UnitRange, Warning};
use crate::count::Job;
use crate::run::Unit;
use crate::{Cancel, Counter, Device, Error, Progress};

/// These bound a request and its answer, however large the count and however scattered its gaps.
const MOST_UNITS: usize = 1 << 16;
const MOST_RANGES: usize = 1000;
/// The most units in a request before any worker has shown that it can use more.
const FIRST_UNITS: usize = 1 << 10;

#[derive(Clone, Copy, PartialEq)]
enum UnitState {
    Waiting,
    Sent,
    Saved,
}

/// The side of a pool that knows which units are left, and that writes the checkpoint.
///
/// ```
/// use std::time::Duration;
/// use queens_count::checkpoint::{Merge, Pool, PoolWorker};
/// use queens_count::{Cancel, Counter};
///
/// let file = tempfile::NamedTempFile::new()?;
/// let mut pool = Pool::open(file.path(), Counter::new(10), None)?;
/// let mut worker = PoolWorker::new(&pool.header(), Counter::new(0).threads(2))?;
/// while !pool.is_done() {
///     let ranges = pool.take(4, Duration::ZERO);
///     let answer = worker.count(&ranges, Duration::from_secs(60), &Cancel::new())?;
///     pool.accept("here", &ranges, &answer)?;
///     pool.put_back(&ranges);
/// }
/// pool.close()?;
/// assert_eq!(Merge::read(&[file.path()])?.count()?.unwrap().solutions, 724);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Pool {
    job: Job,
    header: Header,
    label: Option<Label>,
    /// `None` if the file was already finished.
    saver: Option<Saver>,
    states: Vec<UnitState>,
    /// No unit before this one is waiting.
    first_waiting: Unit,
    units_left: usize,
    /// A few times what the fastest worker has answered. More would only have to be put back.
    most_units: usize,
    whole_cost: f64,
    cost_waiting: f64,
    cost_at_start: f64,
    /// The cost that the workers have added since, and the seconds that it took them.
    cost_added: f64,
    seconds: f64,
    /// All ranges of one worker make one run, or a month would take millions of notes.
    runs: HashMap<String, Logbook>,
    opened: Instant,
}

impl Pool {
    /// Opens a checkpoint of the whole count. The counter gives the problem and the engine: the other
    /// resources are each worker's own. The label goes into the provenance of all of them.
    ///
    /// # Errors
    ///
    /// As for [`Checkpoint::open`].
    pub fn open(
        path: impl AsRef<Path>,
        counter: Counter,
        label: Option<Label>,
    ) -> Result<Self, Error> {
        let counter = counter.device(Device::Cpu).kernel(None).memory(None);
        let Checkpoint { job, header, writer, pending, .. } =
            Checkpoint::open(path, counter, Share::Whole)?;
        let mut states = vec![UnitState::Saved; header.units as usize];
        pending.iter().for_each(|&unit| states[unit as usize] = UnitState::Waiting);
        let whole_cost = whole_cost(job.plan.as_ref());
        let cost_waiting = pending.iter().map(|&unit| job.plan.cost(unit)).sum();
        Ok(Self {
            saver: (!pending.is_empty()).then(|| Saver::start(writer)).transpose()?,
            job,
            header,
            label,
            states,
            first_waiting: 0,
            units_left: pending.len(),
            most_units: FIRST_UNITS,
            whole_cost,
            cost_waiting,
            cost_at_start: whole_cost - cost_waiting,
            cost_added: 0.0,
            seconds: 0.0,
            runs: HashMap::new(),
            opened: Instant::now(),
        })
    }

    /// What a [`PoolWorker`] is made from.
    pub fn header(&self) -> String {
        self.header.text()
    }

    /// Whether every unit has been saved.
    pub fn is_done(&self) -> bool {
        self.units_left == 0
    }

    /// How far the count has come.
    pub fn progress(&self) -> Progress {
        let at_start = self.cost_at_start / self.whole_cost;
        let fraction = at_start + self.cost_added / self.whole_cost;
        Progress::new((Duration::ZERO, at_start), fraction, self.opened.elapsed())
    }

    /// The ranges of one request, or none if no unit is waiting to be sent. They have one in `parts` of
    /// the work that is waiting, so that requests shrink towards the end and the workers finish
    /// together. But each has set-up to pay for, so it takes an average worker at least `shortest`.
    pub fn take(&mut self, parts: usize, shortest: Duration) -> Vec<UnitRange> {
        let pace = if self.seconds > 0.0 { self.cost_added / self.seconds } else { 0.0 };
        let wanted = (self.cost_waiting / parts as f64).max(pace * shortest.as_secs_f64());
        let (mut ranges, mut units, mut cost) = (Vec::<UnitRange>::new(), 0, 0.0);
        for unit in self.first_waiting..self.header.units {
            self.first_waiting = unit;
            if self.states[unit as usize] != UnitState::Waiting {
                continue;
            }
            if units > 0 && cost >= wanted
                || units == self.most_units
                || ranges.len() == MOST_RANGES
            {
                break;
            }
            match ranges.last_mut().filter(|range| range.last + 1 == unit) {
                Some(range) => range.last = unit,
                None => ranges.push(UnitRange { first: unit, last: unit }),
            }
            self.states[unit as usize] = UnitState::Sent;
            (units, cost) = (units + 1, cost + self.job.plan.cost(unit));
        }
        self.cost_waiting -= cost;
        ranges
    }

    /// Ends a request, whether it was answered or lost: its units that are not saved wait again.
    pub fn put_back(&mut self, ranges: &[UnitRange]) {
        for unit in ranges.iter().flat_map(|range| range.units()) {
            if let Some(state @ UnitState::Sent) = self.states.get_mut(unit as usize) {
                *state = UnitState::Waiting;
                self.cost_waiting += self.job.plan.cost(unit);
                self.first_waiting = self.first_waiting.min(unit);
            }
        }
    }

    /// Checks a worker's answer to a request for these ranges, and saves its records. `worker` is any
    /// name that only this worker has. It does not go into the file.
    ///
    /// # Errors
    ///
    /// Gives [`Error::WorkerRefused`], and saves nothing, if any part of the answer is damaged or of
    /// other units. Any other error means that the file cannot be written.
    pub fn accept(
        &mut self,
        worker: &str,
        ranges: &[UnitRange],
        answer: &str,
    ) -> Result<(), Error> {
        let (run, records) = self.read_answer(ranges, answer).ok_or_else(|| {
            Error::WorkerRefused("it returned records that are damaged, or of other units".into())
        })?;
        for &(unit, _) in &records {
            let cost = self.job.plan.cost(unit);
            match std::mem::replace(&mut self.states[unit as usize], UnitState::Saved) {
                // It is written all the same, so that whoever sums the file compares the two values.
                UnitState::Saved => continue,
                UnitState::Waiting => self.cost_waiting -= cost,
                UnitState::Sent => {}
            }
            self.units_left -= 1;
            self.cost_added += cost;
        }
        self.seconds += run.elapsed.as_secs_f64();
        self.most_units = (4 * records.len()).clamp(self.most_units, MOST_UNITS);

        let seal = self.header.seal();
        let mut lines = self.note(worker, run).map(|note| seal.line(&note)).unwrap_or_default();
        lines.extend(records.into_iter().map(|(unit, value)| seal.record(unit, value)));
        self.saver.as_mut().map_or(Ok(()), |saver| saver.save(lines))
    }

    fn read_answer(
        &self,
        ranges: &[UnitRange],
        answer: &str,
    ) -> Option<(Provenance, Vec<(Unit, u128)>)> {
        let seal = self.header.seal();
        let mut lines = answer.strip_prefix(&self.header())?.lines().map(|line| seal.verify(line));
        let run = Provenance::parse(lines.next()??, Share::Whole)?;
        let records: Vec<_> = lines.map(|line| record(line?)).collect::<Option<_>>()?;
        // A worker counts a beginning of its ranges, and sorts the records.
        let asked = ranges.iter().flat_map(|range| range.units());
        let asked = asked.filter(|&unit| unit < self.header.units).take(run.units.max(1));
        records.iter().map(|&(unit, _)| unit).eq(asked).then_some((run, records))
    }

    /// Adds one answer to the run of its worker, and gives a note of that run if one is due.
    fn note(&mut self, worker: &str, answer: Provenance) -> Option<String> {
        let Some(log) = self.runs.get_mut(worker) else {
            let run = Provenance { label: self.label.clone(), has_ended: false, ..answer };
            return Some(self.runs.entry(worker.into()).or_insert(Logbook::new(run)).note());
        };
        log.run.units += answer.units;
        log.run.work = (log.run.work + answer.work).min(1.0);
        log.run.elapsed += answer.elapsed;
        log.run.cpu_time += answer.cpu_time;
        log.is_due().then(|| log.note())
    }

    /// The trouble with the file since the last call.
    pub fn warnings(&self) -> Vec<Warning> {
        self.saver.iter().flat_map(|saver| saver.warnings.try_iter()).collect()
    }

    /// Ends the workers' runs, and returns when the file is on the disk and free for others.
    ///
    /// # Errors
    ///
    /// Fails if the file cannot be written.
    pub fn close(&mut self) -> Result<(), Error> {
        let (seal, Some(saver)) = (self.header.seal(), &mut self.saver) else { return Ok(()) };
        let end = |(_, mut log): (_, Logbook)| {
            log.run.has_ended = true;
            seal.line(&log.note())
        };
        saver.save(self.runs.drain().map(end).collect()).and(saver.close())
    }
}

/// The side of a pool that counts. Keep it between requests: it holds the engine's set-up, and knows
/// this machine's pace.
pub struct PoolWorker {
    job: Job,
    header: Header,
    whole_cost: f64,
    blank_run: Provenance,
    /// The cost that its last pass counted in a second.
    pace: f64,
    /// The cost of its largest pass.
    largest_pass: f64,
}

impl PoolWorker {
    /// The [header](Pool::header) gives the problem and the engine, and `resources` the rest.
    ///
    /// # Errors
    ///
    /// Gives [`Error::WorkerRefused`] if this release does not have the units of the header, and fails
    /// as [`Counter::check`] does if the resources cannot work here.
    pub fn new(header: &str, resources: Counter) -> Result<Self, Error> {
        let refuse = |reason: String| {
            let version = env!("CARGO_PKG_VERSION");
            Error::WorkerRefused(format!("its queens {version} has other units: {reason}"))
        };
        let wanted =
            Header::parse(header).ok_or_else(|| refuse("it cannot read the header".into()))?;
        let job =
            resources.with_problem(&wanted.problem).with_stored_engine(wanted.engine).job()?;
        let header = Header::new(&wanted.problem, &job, Share::Whole);
        if let Some(reason) = header.difference(&wanted) {
            return Err(refuse(reason));
        }
        let (whole_cost, blank_run) =
            (whole_cost(job.plan.as_ref()), Provenance::new(&job, Share::Whole, None));
        Ok(Self { job, header, whole_cost, blank_run, pace: 0.0, largest_pass: 0.0 })
    }

    /// Counts the ranges from their beginning, for about this time or until they end, and gives the
    /// answer for [`Pool::accept`]. It finishes every unit that it begins, so long units take longer.
    ///
    /// # Errors
    ///
    /// Fails if a range is outside the count, if the run is cancelled, or if a device fails.
    pub fn count(
        &mut self,
        ranges: &[UnitRange],
        time: Duration,
        cancel: &Cancel,
    ) -> Result<String, Error> {
        ranges.iter().try_for_each(|range| range.check_within(self.job.plan.as_ref()))?;
        self.job.cancel = cancel.clone();
        let mut run = Provenance { started: now(), has_ended: true, ..self.blank_run.clone() };
        let (start, cpu_at_start) = (Instant::now(), ProcessTime::now());
        let units: Vec<Unit> = ranges.iter().flat_map(|range| range.units()).collect();
        let (mut rest, mut records) = (&units[..], Vec::new());
        while !rest.is_empty() && (records.is_empty() || start.elapsed() < time / 2) {
            let (length, cost) = self.next_pass(rest, time.saturating_sub(start.elapsed()));
            let pass_start = Instant::now();
            self.job.run(&rest[..length], 0.0).execute(|finished, _| {
                records.extend(finished);
                Ok(())
            })?;
            rest = &rest[length..];
            self.pace = cost / pass_start.elapsed().as_secs_f64();
            self.largest_pass = self.largest_pass.max(cost);
            run.work = (run.work + cost / self.whole_cost).min(1.0);
        }
        (run.units, run.elapsed, run.cpu_time) =
            (records.len(), start.elapsed(), cpu_at_start.elapsed());

        records.sort_unstable();
        let seal = self.header.seal();
        let mut answer = self.header.text() + &seal.line(&run.text());
        answer.extend(records.into_iter().map(|(unit, value)| seal.record(unit, value)));
        Ok(answer)
    }

    /// How many of the units to give the threads at once, and their cost: as many as fit in the time,
    /// and at least enough for all threads.
    fn next_pass(&self, units: &[Unit], time: Duration) -> (usize, f64) {
        /// The pace of a small pass says little about a large one, so they grow by steps.
        const GROWTH: f64 = 8.0;
        let budget = (self.pace * time.as_secs_f64()).min(GROWTH * self.largest_pass);
        let (plan, mut length, mut cost) = (self.job.plan.as_ref(), 0, 0.0);
        while length < units.len()
            && (cost < budget || plan.most_threads(length) < self.job.threads || length == 0)
        {
            cost += plan.cost(units[length]);
            length += 1;
        }
        (length, cost)
    }
}
