//! How far a count has come, from its files alone.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::lock::Lock;
use super::shares::{self, Share};
use super::{Merge, Provenance, Shard};
use crate::Error;

/// The state of a count, which may still be going.
#[non_exhaustive]
pub struct Status {
    /// What the files hold.
    pub merge: Merge,
    /// The estimated share of the work that is recorded, from 0 to 1.
    pub fraction: f64,
    /// The time left if as many shards run at once as do now, or one at a time if none does. `None`
    /// while no run has noted its pace.
    pub seconds_left: Option<f64>,
    /// The CPU time that is still needed, in hours.
    pub core_hours_left: Option<f64>,
    /// One for each file, and one for each shard that is needed and has no file.
    pub shards: Vec<ShardStatus>,
}

/// The state of one shard, or of a count without shards.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ShardStatus {
    /// Which shard, or `None` for the whole count.
    pub shard: Option<Shard>,
    /// Its file.
    pub path: Option<PathBuf>,
    /// Whether anything is left to do, and whether it is being done.
    pub state: State,
    /// The units in it.
    pub units: usize,
    /// How many of those any of the files has.
    pub units_done: usize,
    /// The estimated share of its work that those are.
    pub fraction: f64,
    /// The time that the rest takes at the pace of its last run, or else at that of all runs.
    pub seconds_left: Option<f64>,
}

/// What is happening to a shard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum State {
    /// Every unit is recorded.
    Done,
    /// A process is writing its file.
    Running,
    /// It has a file that lacks units, and that no process is writing.
    Stopped,
    /// None of the files is for it.
    Missing,
}

impl State {
    /// The name that the command's output uses.
    pub fn name(self) -> &'static str {
        match self {
            Self::Done => "done",
            Self::Running => "running",
            Self::Stopped => "stopped",
            Self::Missing => "missing",
        }
    }
}

impl Status {
    /// Reads the files, and changes none.
    ///
    /// # Errors
    ///
    /// As for [`Merge::read`].
    pub fn read(paths: &[impl AsRef<Path>]) -> Result<Self, Error> {
        // Asked first, so that a run which finishes meanwhile is not taken for one that has stopped.
        let running: HashSet<_> =
            paths.iter().map(AsRef::as_ref).filter(|path| Lock::is_held(path)).collect();
        let merge = Merge::read(paths)?;
        let plan = merge.job.plan.as_ref();
        let pace = Pace::new(&merge, (0..plan.units()).map(|unit| plan.cost(unit)).sum());
        let describe = |share: Share, path: Option<&PathBuf>| ShardStatus {
            shard: share.shard,
            path: path.cloned(),
            state: match path {
                _ if share.units_left == 0 => State::Done,
                Some(path) if running.contains(path.as_path()) => State::Running,
                Some(_) => State::Stopped,
                None => State::Missing,
            },
            units: share.units,
            units_done: share.units - share.units_left,
            fraction: fraction_done(share.cost_left, share.cost),
            seconds_left: pace.left(&share).map(|left| left.seconds),
        };

        let divisions = shares::divisions(plan, &merge.ledger);
        let unfinished = shares::unfinished(&divisions);
        let files = merge.ledger.sources().iter().map(|source| {
            let shard = source.shard;
            let share = divisions[&shard.map(Shard::shards)].get(&shard.map(Shard::index));
            describe(
                share.copied().unwrap_or(Share { shard, ..Share::default() }),
                Some(&source.path),
            )
        });
        let missing = unfinished.iter().filter(|share| share.fullest_file.is_none());
        let mut shards: Vec<_> = files.chain(missing.map(|&share| describe(share, None))).collect();
        shards.sort_by_key(|row| (row.shard.map(|it| (it.shards(), it.index())), row.path.clone()));
        shards.dedup_by(|a, b| (a.shard, &a.path) == (b.shard, &b.path));

        let at_once = shards.iter().filter(|shard| shard.state == State::Running).count().max(1);
        let left: Option<Vec<Time>> = unfinished.iter().map(|share| pace.left(share)).collect();
        let seconds_left = left.as_ref().map(|left| {
            let in_all = left.iter().fold(0.0, |sum, time| sum + time.seconds);
            left.iter().map(|time| time.seconds).fold(in_all / at_once as f64, f64::max)
        });
        let core_hours_left =
            left.map(|left| left.iter().fold(0.0, |sum, time| sum + time.cpu_seconds) / 3600.0);
        let fraction = fraction_done(unfinished.iter().map(|it| it.cost_left).sum(), pace.whole);
        Ok(Self { merge, fraction, seconds_left, core_hours_left, shards })
    }
}

fn fraction_done(cost_left: f64, cost: f64) -> f64 {
    if cost > 0.0 { (1.0 - cost_left / cost).clamp(0.0, 1.0) } else { 1.0 }
}

/// The time that a share of the whole count's work takes.
#[derive(Clone, Copy, Default)]
struct Time {
    work: f64,
    seconds: f64,
    cpu_seconds: f64,
}

impl Time {
    fn with(self, run: &Provenance) -> Self {
        Self {
            work: self.work + run.work,
            seconds: self.seconds + run.elapsed.as_secs_f64(),
            cpu_seconds: self.cpu_seconds + run.cpu_time.as_secs_f64(),
        }
    }
}

struct Pace {
    /// The cost of all units.
    whole: f64,
    last_runs: HashMap<Option<Shard>, Time>,
    all_runs: Time,
}

impl Pace {
    fn new(merge: &Merge, whole: f64) -> Self {
        let runs = || merge.runs().filter(|run| run.work > 0.0);
        let last_runs = runs().map(|run| (run.shard, Time::default().with(run))).collect();
        Self { whole, last_runs, all_runs: runs().fold(Time::default(), Time::with) }
    }

    fn left(&self, share: &Share) -> Option<Time> {
        if share.units_left == 0 {
            return Some(Time::default());
        }
        let past = self.last_runs.get(&share.shard).unwrap_or(&self.all_runs);
        let work = share.cost_left / self.whole;
        let [seconds, cpu_seconds] =
            [past.seconds, past.cpu_seconds].map(|it| it * work / past.work);
        seconds.is_finite().then_some(Time { work, seconds, cpu_seconds })
    }
}
