//! What one or more files say about each unit of a plan.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::{Entry, Provenance, Shard};
use crate::Error;
use crate::run::{Plan, Tally, Unit};

/// The most runs of damaged lines that are named for one file.
const MAX_NAMED: usize = 100;

/// The lines of a file that are no good records. They count for nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Damage {
    /// The file.
    pub path: PathBuf,
    /// The first hundred runs of damaged lines, from 1.
    pub lines: Vec<RangeInclusive<u64>>,
    /// The number of damaged lines after those.
    pub more: u64,
}

impl fmt::Display for Damage {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} is damaged at ", self.path.display())?;
        for (index, run) in self.lines.iter().enumerate() {
            formatter.write_str(if index == 0 { "" } else { ", " })?;
            match (run.start(), run.end()) {
                (first, last) if first == last => write!(formatter, "line {first}")?,
                (first, last) => write!(formatter, "lines {first} to {last}")?,
            }
        }
        if self.more > 0 {
            write!(formatter, " and {} more", self.more)?;
        }
        Ok(())
    }
}

/// A file that has been read.
pub struct Source {
    pub path: PathBuf,
    pub shard: Option<Shard>,
    pub records: usize,
    damage: Option<Damage>,
    /// Records before this line have no provenance.
    first_run_line: u64,
}

#[derive(Clone, Copy)]
struct Slot {
    value: u128,
    line: u64,
    source: usize,
}

/// Holds each unit's value once, however many records agree on it.
pub struct Ledger {
    slots: Vec<Option<Slot>>,
    sources: Vec<Source>,
    /// By start and shard, so that copies of a file count a run once.
    runs: BTreeMap<(SystemTime, Option<u32>), Provenance>,
}

impl Ledger {
    pub fn new(plan: &dyn Plan) -> Self {
        Self {
            slots: vec![None; plan.units() as usize],
            sources: Vec::new(),
            runs: BTreeMap::new(),
        }
    }

    /// Records and damage belong to this file from now on.
    pub fn begin_file(&mut self, path: &Path, shard: Option<Shard>) {
        self.sources.push(Source {
            path: path.into(),
            shard,
            records: 0,
            damage: None,
            first_run_line: u64::MAX,
        });
    }

    pub fn enter(&mut self, unit: Unit, value: u128, line: u64) -> Result<(), Error> {
        let source = self.sources.len() - 1;
        self.sources[source].records += 1;
        let slot = Slot { value, line, source };
        let first = *self.slots[unit as usize].get_or_insert(slot);
        if first.value != value {
            let entries = Box::new([self.describe(first), self.describe(slot)]);
            return Err(Error::Disagreement { unit, entries });
        }
        Ok(())
    }

    pub fn note_damage(&mut self, line: u64) {
        let Some(Source { path, damage, .. }) = self.sources.last_mut() else { return };
        let damage =
            damage.get_or_insert_with(|| Damage { path: path.clone(), lines: Vec::new(), more: 0 });
        if let Some(run) = damage.lines.last_mut().filter(|run| run.end() + 1 == line) {
            *run = *run.start()..=line;
        } else if damage.lines.len() < MAX_NAMED {
            damage.lines.push(line..=line);
        } else {
            damage.more += 1;
        }
    }

    /// A run's later lines replace its earlier ones.
    pub fn note_run(&mut self, run: Provenance, line: u64) {
        if let Some(source) = self.sources.last_mut() {
            source.first_run_line = source.first_run_line.min(line);
        }
        let key = (run.started, run.shard.map(Shard::index));
        let age = |run: &Provenance| (run.has_ended, run.elapsed);
        if self.runs.get(&key).is_none_or(|known| age(known) <= age(&run)) {
            self.runs.insert(key, run);
        }
    }

    pub fn runs(&self) -> impl Iterator<Item = &Provenance> {
        self.runs.values()
    }

    pub fn units_without_provenance(&self) -> usize {
        let slots = self.slots.iter().flatten();
        slots.filter(|slot| slot.line < self.sources[slot.source].first_run_line).count()
    }

    pub fn sources(&self) -> &[Source] {
        &self.sources
    }

    pub fn damage(&self) -> impl Iterator<Item = &Damage> {
        self.sources.iter().filter_map(|source| source.damage.as_ref())
    }

    pub fn value(&self, unit: Unit) -> Option<u128> {
        self.slots[unit as usize].map(|slot| slot.value)
    }

    pub fn entry(&self, unit: Unit) -> Option<Entry> {
        self.slots[unit as usize].map(|slot| self.describe(slot))
    }

    /// The units that have a value, in ascending order.
    pub fn recorded(&self) -> impl Iterator<Item = (Unit, u128)> {
        (0..).zip(&self.slots).filter_map(|(unit, slot)| Some((unit, slot.as_ref()?.value)))
    }

    pub fn tally<'a>(&self, plan: &'a dyn Plan) -> Result<Tally<'a>, Error> {
        let mut tally = Tally::new(plan);
        self.recorded().try_for_each(|(unit, value)| tally.add(unit, value))?;
        Ok(tally)
    }

    fn describe(&self, Slot { value, line, source }: Slot) -> Entry {
        Entry { value, path: self.sources[source].path.clone(), line }
    }
}
