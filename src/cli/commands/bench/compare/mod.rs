//! Several saved results: the work that they have in common, and whether one is faster than another.

mod report;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::result::{Benchmark, Measurement};
use super::score::{Score, Threads, leading, median, spread, titles};
use super::warnings::{ENOUGH_RUNS, Warning};
use crate::cli::failure::Failure;
use crate::cli::output::Text;

/// The runs of one benchmark share their machine's state, so their spread cannot show how far the
/// next benchmark would be from it. These stand for that. A virtual machine has neighbours that it
/// cannot see.
const DRIFT: f64 = 0.05;
const DRIFT_UNDER_A_HYPERVISOR: f64 = 0.25;

pub struct Comparison {
    pub sides: Vec<Side>,
    /// The work that every file has, as `Side::work` names it.
    common: HashSet<String>,
}

/// One of the files.
pub struct Side {
    /// From 0.
    place: usize,
    pub file: Text,
    pub benchmark: Benchmark,
    pub warnings: Vec<Warning>,
    /// The median of its results' spreads.
    usual_spread: f64,
}

impl Comparison {
    pub fn read(paths: &[PathBuf]) -> Result<Self, Failure> {
        let sides = paths.iter().enumerate().map(|(place, path)| Side::read(place, path));
        let sides: Vec<_> = sides.collect::<Result<_, _>>()?;
        let mut common = sides[0].all_work();
        for side in &sides[1..] {
            let own = side.all_work();
            if !common.iter().any(|work| own.contains(work)) {
                let others = match side.place {
                    1 => format!("{} has", sides[0].file),
                    _ => "the files before it share".into(),
                };
                return Err(Failure::Usage(format!(
                    "there is no workload in common: {} has {}, but {others} {}",
                    side.file,
                    own.join(", "),
                    common.join(", ")
                )));
            }
            common.retain(|work| own.contains(work));
        }
        Ok(Self { sides, common: common.into_iter().collect() })
    }

    /// Those that every file has.
    pub fn workloads(&self) -> Vec<&Measurement> {
        let first = &self.sides[0];
        let mut workloads = first.benchmark.workloads();
        workloads.retain(|workload| self.common.contains(&first.work(workload)));
        workloads
    }

    /// Each file's own warnings, and what of it is left out.
    pub fn warnings(&self) -> Vec<String> {
        let scored = leading(&self.workloads());
        let has_all = |side: &Side| side.benchmark.score(&scored, Threads::All).is_some();
        let some_have_all = self.sides.iter().any(has_all);
        let of_side = |side: &Side| {
            let mut lines = Vec::from_iter(side.warnings.iter().map(Warning::to_string));
            let left_out = side.all_work().into_iter().filter(|work| !self.common.contains(work));
            lines.extend(left_out.map(|work| format!("{work} is left out: another file lacks it")));
            if some_have_all && !has_all(side) {
                lines.push(
                    "it did not run on all threads, so it is left out of that ranking".into(),
                );
            }
            Vec::from_iter(lines.iter().map(|line| format!("{}: {line}", side.file)))
        };
        self.sides.iter().flat_map(of_side).collect()
    }

    /// For each workload, equal numbers of threads make a pair, and so do the two files' greatest.
    fn pairs<'a>(&self, sides: [&'a Side; 2]) -> Vec<Pair<'a>> {
        let mut pairs = Vec::new();
        for workload in self.workloads() {
            let [in_a, in_b] = sides.map(|side| side.by_threads(workload));
            let pair = |a: &Entry<'a>, b: &Entry<'a>| Pair { a: a.clone(), b: b.clone() };
            let like = |a: &Entry| in_b.iter().find(|b| b.threads() == a.threads());
            pairs.extend(in_a.iter().filter_map(|a| Some(pair(a, like(a)?))));
            let greatest = in_a.last().zip(in_b.last()).filter(|(a, b)| a.threads() != b.threads());
            pairs.extend(greatest.map(|(a, b)| pair(a, b)));
        }
        pairs
    }

    /// The files in order, the fastest first, by each kind of score of these workloads.
    fn rankings(&self, title: &str, workloads: &[&Measurement]) -> [(String, Vec<Entry<'_>>); 3] {
        Threads::EACH.map(|threads| {
            let mut entries = Vec::from_iter(self.sides.iter().filter_map(|side| {
                Some(Entry { side, score: side.benchmark.score(workloads, threads)? })
            }));
            entries.sort_by(|a, b| b.score.rate().total_cmp(&a.score.rate()));
            (format!("{title}, {}", threads.name()), entries)
        })
    }

    /// What the score of the rankings is made of, if that is more than one workload.
    fn basis(&self) -> Option<String> {
        let scored = leading(&self.workloads());
        (scored.len() > 1)
            .then(|| format!("The score is the geometric mean of {}.", titles(&scored)))
    }
}

impl Side {
    fn read(place: usize, path: &Path) -> Result<Self, Failure> {
        let benchmark = Benchmark::read(path)?;
        let spreads = Vec::from_iter(benchmark.results.iter().filter_map(|of| spread(&of.rates)));
        Ok(Self {
            place,
            file: path.display().to_string().into(),
            warnings: benchmark.warnings(),
            usual_spread: if spreads.is_empty() { 0.0 } else { median(&spreads) },
            benchmark,
        })
    }

    /// A name that is the same in two files only if the work is.
    fn work(&self, of: &Measurement) -> String {
        // Version 1 of the colour split is other work in each release that has it.
        let release = match !of.is_row_by_row() && of.workload_version == 1 {
            true => format!(" of queens {}", self.benchmark.program.version),
            false => String::new(),
        };
        format!("{}{release} (n = {})", of.title(), of.n)
    }

    fn all_work(&self) -> Vec<String> {
        self.benchmark.workloads().into_iter().map(|workload| self.work(workload)).collect()
    }

    /// One workload's entries, from the fewest threads to the most. The fastest core stands for all.
    fn by_threads(&self, workload: &Measurement) -> Vec<Entry<'_>> {
        let scores = self.benchmark.scores(&[workload]);
        let same_threads = scores.chunk_by(|a, b| a.first().threads == b.first().threads);
        let best =
            same_threads.flat_map(|all| all.iter().max_by(|a, b| a.rate().total_cmp(&b.rate())));
        best.map(|score| Entry { side: self, score: score.clone() }).collect()
    }

    /// A, B... Z, and then A2, B2...
    fn letter(&self) -> String {
        let (letter, round) = (char::from(b'A' + (self.place % 26) as u8), self.place / 26 + 1);
        if round == 1 { letter.into() } else { format!("{letter}{round}") }
    }

    pub fn name(&self) -> &Text {
        self.benchmark.label.as_ref().unwrap_or(&self.file)
    }
}

/// One file's score.
#[derive(Clone)]
struct Entry<'a> {
    side: &'a Side,
    score: Score<'a>,
}

impl Entry<'_> {
    fn threads(&self) -> usize {
        self.score.first().threads
    }

    /// The mean of its workloads' spreads, since a disturbance slows them all. Each is raised to the
    /// file's usual one, because a few runs can agree by luck.
    fn spread(&self) -> Option<f64> {
        let Self { side, score } = self;
        let spreads = score.parts.iter().map(|of| Some(spread(&of.rates)?.max(side.usual_spread)));
        let sum = spreads.sum::<Option<f64>>().filter(|_| score.runs() >= ENOUGH_RUNS)?;
        Some(sum / score.parts.len() as f64)
    }
}

/// Two files' scores for the same work.
struct Pair<'a> {
    a: Entry<'a>,
    b: Entry<'a>,
}

enum Verdict {
    A,
    B,
    WithinTheNoise,
    TooFewRuns,
    /// One is ahead by more than the noise, but a side has a warning.
    Doubtful,
}

impl Pair<'_> {
    fn ratio(&self) -> f64 {
        self.b.score.rate() / self.a.score.rate()
    }

    /// The drift between whole benchmarks, and two standard deviations of the ratio of one run to
    /// another. More runs shrink neither, because they are not independent.
    fn noise(&self) -> Option<f64> {
        let is_bare =
            [&self.a, &self.b].iter().all(|one| one.side.benchmark.machine.is_bare_metal());
        let drift = if is_bare { DRIFT } else { DRIFT_UNDER_A_HYPERVISOR };
        Some(drift + 2.0 * self.a.spread()?.hypot(self.b.spread()?))
    }

    fn verdict(&self) -> Verdict {
        let (Some(noise), ratio) = (self.noise(), self.ratio()) else { return Verdict::TooFewRuns };
        if ratio.max(1.0 / ratio) <= 1.0 + noise {
            Verdict::WithinTheNoise
        } else if !(self.a.side.warnings.is_empty() && self.b.side.warnings.is_empty()) {
            Verdict::Doubtful
        } else if ratio > 1.0 {
            Verdict::B
        } else {
            Verdict::A
        }
    }
}
