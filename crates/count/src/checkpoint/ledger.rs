//! What one or more files say about each unit of a plan.

use std::collections::{BTreeMap, HashSet};
use std::fmt;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use bytemuck::Zeroable;

use super::{Entry, Provenance, Share};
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
    pub share: Share,
    /// The units that it has, each once.
    pub units: usize,
    damage: Option<Damage>,
}

/// A file's place among the sources, from 1.
type FileNumber = u32;

/// What is known of one unit. All zeros mean no record, so the pages of such units take no memory.
#[derive(Clone, Copy, Zeroable)]
struct Slot {
    value: u128,
    /// Where its first record is.
    file: FileNumber,
    line: u32,
    /// The last file that had it.
    last_file: FileNumber,
    has_provenance: bool,
    was_counted_twice: bool,
}

/// A run, and the files that tell of it.
struct KnownRun {
    latest: Provenance,
    files: Vec<FileNumber>,
}

/// Holds each unit's value once, however many records agree on it.
pub struct Ledger {
    slots: Vec<Slot>,
    units_done: usize,
    sources: Vec<Source>,
    /// By start and share, so that copies of a file count a run once.
    runs: BTreeMap<(SystemTime, Share), KnownRun>,
    /// The files that have a run in common with the one in hand, which is among them from its first
    /// note on. What they both have may be copies of one record.
    relatives: HashSet<FileNumber>,
}

impl Ledger {
    pub fn new(plan: &dyn Plan) -> Self {
        Self {
            slots: bytemuck::zeroed_vec(plan.units() as usize),
            units_done: 0,
            sources: Vec::new(),
            runs: BTreeMap::new(),
            relatives: HashSet::new(),
        }
    }

    /// Records, runs and damage belong to this file from now on.
    pub fn begin_file(&mut self, path: &Path, share: Share) {
        self.sources.push(Source { path: path.into(), share, units: 0, damage: None });
        self.relatives.clear();
    }

    pub fn enter(&mut self, unit: Unit, value: u128, line: u64) -> Result<(), Error> {
        let (file, line) = (self.sources.len() as FileNumber, line.try_into().unwrap_or(u32::MAX));
        // A record before the file's first note of a run is from a release that wrote none.
        let has_provenance = !self.relatives.is_empty();
        let new = Slot { value, file, line, ..Slot::zeroed() };
        let slot = &mut self.slots[unit as usize];
        if slot.file == 0 {
            *slot = new;
            self.units_done += 1;
        } else if slot.value != value {
            let entries = Box::new([*slot, new].map(|slot| self.describe(slot)));
            return Err(Error::Disagreement { unit, entries });
        } else if (has_provenance || slot.has_provenance) && !self.relatives.contains(&slot.file) {
            slot.was_counted_twice = true;
        }
        slot.has_provenance |= has_provenance;
        if std::mem::replace(&mut slot.last_file, file) != file {
            self.sources[file as usize - 1].units += 1;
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
    pub fn note_run(&mut self, run: Provenance) {
        let file = self.sources.len() as FileNumber;
        let known = (self.runs.entry((run.started, run.share)))
            .or_insert_with(|| KnownRun { latest: run.clone(), files: Vec::new() });
        if known.files.last() != Some(&file) {
            known.files.push(file);
            self.relatives.extend(&known.files);
        }
        let age = |run: &Provenance| (run.has_ended, run.elapsed);
        if age(&known.latest) <= age(&run) {
            known.latest = run;
        }
    }

    pub fn runs(&self) -> impl Iterator<Item = &Provenance> {
        self.runs.values().map(|run| &run.latest)
    }

    pub fn has_run(&self, run: &Provenance) -> bool {
        self.runs.contains_key(&(run.started, run.share))
    }

    pub fn units_done(&self) -> usize {
        self.units_done
    }

    pub fn units_counted_twice(&self) -> usize {
        self.slots.iter().filter(|slot| slot.was_counted_twice).count()
    }

    pub fn has_provenance(&self, unit: Unit) -> bool {
        self.slots[unit as usize].has_provenance
    }

    pub fn sources(&self) -> &[Source] {
        &self.sources
    }

    pub fn damage(&self) -> impl Iterator<Item = &Damage> {
        self.sources.iter().filter_map(|source| source.damage.as_ref())
    }

    pub fn has(&self, unit: Unit) -> bool {
        self.slots[unit as usize].file > 0
    }

    pub fn entry(&self, unit: Unit) -> Option<Entry> {
        self.has(unit).then(|| self.describe(self.slots[unit as usize]))
    }

    /// The units that have a value, in ascending order.
    pub fn recorded(&self) -> impl Iterator<Item = (Unit, u128)> {
        (0..)
            .zip(&self.slots)
            .filter_map(|(unit, slot)| (slot.file > 0).then_some((unit, slot.value)))
    }

    pub fn tally<'a>(&self, plan: &'a dyn Plan) -> Result<Tally<'a>, Error> {
        let mut tally = Tally::new(plan);
        self.recorded().try_for_each(|(unit, value)| tally.add(unit, value))?;
        Ok(tally)
    }

    fn describe(&self, Slot { value, file, line, .. }: Slot) -> Entry {
        Entry { value, path: self.sources[file as usize - 1].path.clone(), line: line.into() }
    }
}
