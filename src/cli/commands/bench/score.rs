//! What the runs of a benchmark come to: each result's statistics, and the scores.

use std::collections::{BTreeMap, HashMap};
use std::f64::consts::FRAC_PI_2;

use queens::Published;
use serde::Serialize;

use super::result::{Benchmark, Measurement};
use crate::cli::output::{self, Text};

/// One result, with the figures that are worked out from its runs.
#[derive(Serialize)]
pub struct Statistics<'a> {
    #[serde(flatten)]
    pub of: &'a Measurement,
    pub median: f64,
    pub lowest: f64,
    pub highest: f64,
    /// The standard deviation of the rates, over their median. One run has none.
    pub spread: Option<f64>,
    /// The median, over that of the same workload on one thread, on the fastest core.
    pub speedup: Option<f64>,
    /// The speed-up for each thread.
    pub efficiency: Option<f64>,
    /// The time of one count that the threads share, at the median rate.
    pub seconds: Option<f64>,
}

/// The rate of one or more workloads on the same threads: the geometric mean of their medians. Their
/// rates lie far apart, and only that mean gives each the same weight.
#[derive(Clone)]
pub struct Score<'a> {
    pub parts: Vec<&'a Measurement>,
}

/// The kinds of score that a benchmark can have.
#[derive(Clone, Copy, PartialEq)]
pub enum Threads {
    One,
    /// More than one, in a benchmark that never had all.
    Several,
    All,
}

impl Threads {
    pub const EACH: [Self; 3] = [Self::One, Self::Several, Self::All];

    pub fn name(self) -> &'static str {
        match self {
            Self::One => "one thread",
            Self::Several => "several threads",
            Self::All => "all threads",
        }
    }
}

/// The row-by-row workloads, and the others: those of the colour split.
pub fn by_engine<'a>(workloads: &[&'a Measurement]) -> [Vec<&'a Measurement>; 2] {
    workloads.iter().partition(|workload| workload.is_row_by_row()).into()
}

/// Those that a chart, a ranking or a warning goes by: the row-by-row ones, if there are any.
pub fn leading<'a>(workloads: &[&'a Measurement]) -> Vec<&'a Measurement> {
    let [row_by_row, others] = by_engine(workloads);
    if row_by_row.is_empty() { others } else { row_by_row }
}

/// As in "scalar v1, vector v1".
pub fn titles(workloads: &[&Measurement]) -> String {
    Vec::from_iter(workloads.iter().map(|workload| workload.title())).join(", ")
}

impl Benchmark {
    pub fn statistics(&self) -> Vec<Statistics<'_>> {
        let mut on_one_thread: HashMap<&Text, f64> = HashMap::new();
        for result in self.results.iter().filter(|result| result.is_on_one_thread()) {
            let best = on_one_thread.entry(&result.workload).or_default();
            *best = best.max(median(&result.rates));
        }
        let statistics = |of| Statistics::new(of, &on_one_thread);
        self.results.iter().map(statistics).collect()
    }

    /// The score on each set of threads that ran all these workloads, from the fewest threads to
    /// the most, and from the first core to the last.
    pub fn scores(&self, workloads: &[&Measurement]) -> Vec<Score<'_>> {
        let mut by_threads: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for result in &self.results {
            if workloads.iter().any(|named| named.workload == result.workload) {
                by_threads.entry((result.threads, &result.cores)).or_default().push(result);
            }
        }
        let whole = by_threads.into_values().filter(|parts| parts.len() == workloads.len());
        whole.map(|parts| Score { parts }).collect()
    }

    /// Of several scores of one kind, it takes that of the most threads, and then the best.
    pub fn score(&self, workloads: &[&Measurement], threads: Threads) -> Option<Score<'_>> {
        let is_on_all =
            |of: &Measurement| of.device.is_some() || of.cores_used() >= self.machine.logical_cores;
        let has_all = self.results.iter().any(is_on_all);
        let mut scores = self.scores(workloads);
        scores.retain(|score| match threads {
            Threads::One => score.first().is_on_one_thread(),
            Threads::Several => score.first().threads > 1 && !has_all,
            Threads::All => is_on_all(score.first()),
        });
        scores.into_iter().max_by(|a, b| {
            a.first().threads.cmp(&b.first().threads).then(a.rate().total_cmp(&b.rate()))
        })
    }

    /// Each kind of score that it has for these workloads.
    pub fn kinds(&self, workloads: &[&Measurement]) -> Vec<(Threads, Score<'_>)> {
        let kind = |threads| Some((threads, self.score(workloads, threads)?));
        Threads::EACH.into_iter().filter_map(kind).collect()
    }
}

impl<'a> Statistics<'a> {
    fn new(of: &'a Measurement, on_one_thread: &HashMap<&Text, f64>) -> Self {
        let middle = median(&of.rates);
        let speedup = on_one_thread.get(&of.workload).map(|base| middle / base);
        Self {
            of,
            median: middle,
            lowest: of.rates.iter().copied().fold(f64::INFINITY, f64::min),
            highest: of.rates.iter().copied().fold(0.0, f64::max),
            spread: spread(&of.rates),
            speedup,
            efficiency: speedup.map(|speedup| speedup / of.threads as f64),
            seconds: Published::solutions(of.n)
                .filter(|_| of.shared)
                .map(|published| published.count as f64 / middle),
        }
    }
}

impl<'a> Score<'a> {
    /// It tells the threads and the cores, which are the same for all the parts.
    pub fn first(&self) -> &'a Measurement {
        self.parts[0]
    }

    /// In solutions per second.
    pub fn rate(&self) -> f64 {
        match self.parts[..] {
            [only] => median(&only.rates),
            _ => self.mean_of(|part| median(&part.rates)).round(),
        }
    }

    pub fn runs(&self) -> usize {
        self.parts.iter().map(|part| part.rates.len()).min().unwrap_or(0)
    }

    /// The standard error, as a share of the score. It falls with the square root of the runs.
    ///
    /// A disturbance slows the workloads together, so the spread is that of whole rounds, in each of
    /// which every workload ran once. A median is √(π/2) times as uncertain as a mean.
    pub fn error(&self) -> Option<f64> {
        let rounds = (0..self.runs()).map(|round| self.mean_of(|part| part.rates[round]));
        Some(spread(&Vec::from_iter(rounds))? * (FRAC_PI_2 / self.runs() as f64).sqrt())
    }

    fn mean_of(&self, rate: impl Fn(&Measurement) -> f64) -> f64 {
        let logarithms: f64 = self.parts.iter().map(|part| rate(part).ln()).sum();
        (logarithms / self.parts.len() as f64).exp()
    }
}

/// A spread or an error, as in "±2.0%".
pub fn plus_minus(share: Option<f64>) -> String {
    share.map_or("-".into(), |share| format!("±{}", output::percent(share)))
}

pub fn median(values: &[f64]) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[(sorted.len() - 1) / 2].midpoint(sorted[sorted.len() / 2])
}

/// The standard deviation, over the median. One value has none.
pub fn spread(values: &[f64]) -> Option<f64> {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
    (values.len() > 1).then(|| (squares / (count - 1.0)).sqrt() / median(values))
}

#[test]
fn median_and_spread_are_the_textbook_ones() {
    assert_eq!(median(&[9.0, 1.0, 2.0]), 2.0);
    assert_eq!(median(&[9.0, 1.0, 2.0, 4.0]), 3.0);
    assert_eq!(spread(&[2.0, 4.0, 6.0]), Some(0.5));
    assert_eq!(spread(&[1.0]), None);
}
