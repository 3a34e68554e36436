//! How far a count has come, from its files alone, and which runs would finish it.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::ledger::Source;
use super::lock::Lock;
use super::share::whole_cost;
use super::{Merge, Provenance, Shard, Share, UnitRange, files_in};
use crate::Error;
use crate::run::Unit;

/// The state of a count, which may still be going.
#[non_exhaustive]
pub struct Status {
    /// What the files hold.
    pub merge: Merge,
    /// The estimated share of the work that is recorded, from 0 to 1.
    pub fraction: f64,
    /// The time left if as many shares run at once as do now, or one at a time if none does. `None`
    /// while no run has noted its pace.
    pub seconds_left: Option<f64>,
    /// The CPU time that is still needed, in hours.
    pub core_hours_left: Option<f64>,
    /// One for each file, and one for each shard or range that is needed and has no file.
    pub shares: Vec<ShareStatus>,
}

/// The state of one shard or range, or of an undivided count.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ShareStatus {
    /// Which units.
    pub share: Share,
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

/// What is happening to a share.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "kebab-case")]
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

queens_board::names!(State, "state");

/// A run that a count still needs.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Task {
    /// The units to count.
    pub share: Share,
    /// The file to resume, if one of those that were merged is for this share.
    pub path: Option<PathBuf>,
}

impl Status {
    /// Reads the files, and changes none.
    ///
    /// # Errors
    ///
    /// As for [`Merge::read`].
    pub fn read(paths: &[impl AsRef<Path>]) -> Result<Self, Error> {
        // Asked first, so that a run which finishes meanwhile is not taken for one that has stopped.
        let files = files_in(paths)?;
        let running: HashSet<_> = files.iter().filter(|path| Lock::is_held(path)).collect();
        let merge = Merge::read(&files)?;
        let pace = Pace::new(&merge);
        let describe = |portion: &Portion, path: Option<&PathBuf>| ShareStatus {
            share: portion.share,
            path: path.cloned(),
            state: match path {
                _ if portion.units_left == 0 => State::Done,
                Some(path) if running.contains(path) => State::Running,
                Some(_) => State::Stopped,
                None => State::Missing,
            },
            units: portion.units,
            units_done: portion.units - portion.units_left,
            fraction: fraction_done(portion.cost_left, portion.cost),
            seconds_left: pace.left(portion).map(|left| left.seconds),
        };

        let portions = Portions::new(&merge);
        let unfinished = portions.unfinished();
        let of_file = |file: &Source| describe(&portions.of(file.share), Some(&file.path));
        let missing = unfinished.iter().filter(|portion| portion.fullest_file.is_none());
        let mut shares: Vec<_> = (merge.ledger.sources().iter().map(of_file))
            .chain(missing.map(|portion| describe(portion, None)))
            .collect();
        shares.sort_by(|a, b| (a.share, &a.path).cmp(&(b.share, &b.path)));

        let at_once = shares.iter().filter(|share| share.state == State::Running).count().max(1);
        let left: Option<Vec<Time>> = unfinished.iter().map(|portion| pace.left(portion)).collect();
        let seconds_left = left.as_ref().map(|left| {
            let in_all = left.iter().fold(0.0, |sum, time| sum + time.seconds);
            left.iter().map(|time| time.seconds).fold(in_all / at_once as f64, f64::max)
        });
        let core_hours_left =
            left.map(|left| left.iter().fold(0.0, |sum, time| sum + time.cpu_seconds) / 3600.0);
        let fraction = fraction_done(unfinished.iter().map(|it| it.cost_left).sum(), pace.whole);
        Ok(Self { merge, fraction, seconds_left, core_hours_left, shares })
    }
}

impl Merge {
    /// Runs that are independent of each other, and that together count every missing unit and no
    /// other. `None` if the files overlap so that no shards or ranges of theirs do that. Then
    /// [`Checkpoint::open_skipping`](super::Checkpoint::open_skipping) can count what is
    /// [missing](Self::missing_range).
    pub fn tasks(&self) -> Option<Vec<Task>> {
        let unfinished = Portions::new(self).unfinished();
        let task = |portion: &Portion| Task {
            share: portion.share,
            path: portion.fullest_file.map(|file| file.path.clone()),
        };
        unfinished.iter().map(|portion| (portion.repeats() == 0).then(|| task(portion))).collect()
    }

    /// The range from the first missing unit to the last, unless none is missing.
    pub fn missing_range(&self) -> Option<UnitRange> {
        self.missing_among(0..self.header.units)
    }

    fn missing_among(&self, units: std::ops::Range<Unit>) -> Option<UnitRange> {
        let mut missing = units.filter(|&unit| !self.ledger.has(unit));
        let first = missing.next()?;
        Some(UnitRange { first, last: missing.next_back().unwrap_or(first) })
    }
}

/// How far the files have come with one share.
#[derive(Clone, Copy, Default)]
struct Portion<'a> {
    share: Share,
    units: usize,
    cost: f64,
    /// The units that no file has, and their cost.
    units_left: usize,
    cost_left: f64,
    /// Of the files that are for this share.
    fullest_file: Option<&'a Source>,
}

impl Portion<'_> {
    fn new(share: Share, merge: &Merge, units: impl IntoIterator<Item = Unit>) -> Self {
        let mut portion = Self { share, ..Self::default() };
        units.into_iter().for_each(|unit| portion.add(merge, unit));
        portion
    }

    fn add(&mut self, merge: &Merge, unit: Unit) {
        let cost = merge.job.plan.cost(unit);
        self.units += 1;
        self.cost += cost;
        if !merge.ledger.has(unit) {
            self.units_left += 1;
            self.cost_left += cost;
        }
    }

    /// The units that a run of this share would count although another file has them.
    fn repeats(&self) -> usize {
        (self.units - self.units_left)
            .saturating_sub(self.fullest_file.map_or(0, |file| file.units))
    }
}

/// The portion of each share that a file is for, and of the other shards of the same K.
struct Portions<'a> {
    merge: &'a Merge,
    by_share: BTreeMap<Share, Portion<'a>>,
}

impl<'a> Portions<'a> {
    fn new(merge: &'a Merge) -> Self {
        let (plan, sources) = (merge.job.plan.as_ref(), merge.ledger.sources());
        let mut by_share = BTreeMap::new();
        let shards = sources.iter().filter_map(|source| source.share.shard().map(Shard::shards));
        for shards in BTreeSet::from_iter(shards) {
            for (unit, holder) in (0..).zip(plan.shards(shards)) {
                let share =
                    Shard::new(holder + 1, shards).expect("a plan deals to its shards").into();
                by_share.entry(share).or_insert(Portion::new(share, merge, [])).add(merge, unit);
            }
        }
        for source @ &Source { share, .. } in sources {
            let portion = by_share.entry(share).or_insert_with(|| match share {
                // There are more shards than units.
                Share::Shard(_) => Portion::new(share, merge, []),
                _ => Portion::new(share, merge, share.units(plan)),
            });
            if portion.fullest_file.is_none_or(|fullest| fullest.units < source.units) {
                portion.fullest_file = Some(source);
            }
        }
        Self { merge, by_share }
    }

    fn of(&self, share: Share) -> Portion<'a> {
        self.by_share[&share]
    }

    /// Shares that do not overlap, and that have all the missing units. They are the whole count, the
    /// shards of one K, or ranges: whichever of the files' ways would repeat the fewest units.
    fn unfinished(&self) -> Vec<Portion<'a>> {
        let portions: Vec<_> = self.by_share.values().copied().collect();
        let way = |it: &Portion| (it.share.shard().map(Shard::shards), it.share.range().is_some());
        let choices = portions.chunk_by(|a, b| way(a) == way(b)).map(|portions| {
            let mut choice = match portions[0].share {
                Share::Range(_) => self.with_gaps(portions),
                _ => portions.to_vec(),
            };
            choice.retain(|portion| portion.units_left > 0);
            choice
        });
        let effort = |choice: &Vec<Portion>| {
            let is_undivided = choice.iter().any(|portion| portion.share == Share::Whole);
            (choice.iter().map(Portion::repeats).sum::<usize>(), is_undivided, choice.len())
        };
        choices.min_by_key(effort).unwrap_or_default()
    }

    /// The ranges, which are in order, and new ones for what is missing between them. Of unfinished
    /// ranges that overlap, only the first is taken.
    fn with_gaps(&self, ranges: &[Portion<'a>]) -> Vec<Portion<'a>> {
        let gap = |units| {
            let range = self.merge.missing_among(units)?;
            Some(Portion::new(range.into(), self.merge, range.units()))
        };
        let (mut covering, mut next) = (Vec::new(), 0);
        for portion in ranges {
            let Some(UnitRange { first, last }) = portion.share.range() else { continue };
            if first >= next || portion.units_left == 0 {
                covering.extend(gap(next..first).into_iter().chain([*portion]));
                next = next.max(last + 1);
            }
        }
        covering.extend(gap(next..self.merge.header.units));
        covering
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
    /// For each share, what its last runs did in one second.
    last_runs: HashMap<Share, Time>,
    all_runs: Time,
}

impl Pace {
    fn new(merge: &Merge) -> Self {
        let runs = || merge.runs().filter(|run| run.work > 0.0 && !run.elapsed.is_zero());
        let last_starts: HashMap<_, _> = runs().map(|run| (run.share, run.started)).collect();
        let mut last_runs = HashMap::new();
        // Several runs count one share at the same time if they are the workers of a pool.
        for run in runs() {
            let head_start =
                last_starts[&run.share].duration_since(run.started).unwrap_or_default();
            if head_start < run.elapsed {
                let second =
                    last_runs.entry(run.share).or_insert(Time { seconds: 1.0, ..Time::default() });
                second.work += run.work / run.elapsed.as_secs_f64();
                second.cpu_seconds += run.cpu_time.div_duration_f64(run.elapsed);
            }
        }
        let whole = whole_cost(merge.job.plan.as_ref());
        Self { whole, last_runs, all_runs: runs().fold(Time::default(), Time::with) }
    }

    fn left(&self, portion: &Portion) -> Option<Time> {
        if portion.units_left == 0 {
            return Some(Time::default());
        }
        let past = self.last_runs.get(&portion.share).unwrap_or(&self.all_runs);
        let work = portion.cost_left / self.whole;
        let [seconds, cpu_seconds] =
            [past.seconds, past.cpu_seconds].map(|it| it * work / past.work);
        seconds.is_finite().then_some(Time { work, seconds, cpu_seconds })
    }
}
