//! One benchmark, in each output format. Its JSON is the saved result.

use std::io::{self, Write};

use queens::bench::core_list;
use serde::Serialize;

use super::Markdown;
use super::result::{Benchmark, Measurement, Stamp};
use super::score::{Score, Statistics, Threads, by_engine, leading, plus_minus, titles};
use crate::cli::output::sheet::Align::{Left, Right};
use crate::cli::output::sheet::{self, Sheet};
use crate::cli::output::{self, Report, Text, markdown, millions};

/// A benchmark with all that is worked out from it. That is written for other readers: this program
/// works it out again.
#[derive(Serialize)]
pub struct Summary<'a> {
    #[serde(flatten)]
    stamp: Stamp,
    score: Headline<'a>,
    colour_split: Headline<'a>,
    #[serde(flatten)]
    benchmark: &'a Benchmark,
    results: Vec<Statistics<'a>>,
    pub warnings: Vec<String>,
}

/// Some workloads in two numbers.
#[derive(Serialize)]
struct Headline<'a> {
    one_thread: Option<f64>,
    all_threads: Option<f64>,
    one_thread_error: Option<f64>,
    all_threads_error: Option<f64>,
    unit: &'static str,
    workloads: Vec<&'a Text>,
    /// The workloads with their versions. Scores compare if this is the same.
    version: String,
}

impl<'a> Headline<'a> {
    fn new(benchmark: &Benchmark, workloads: &[&'a Measurement]) -> Self {
        let [one, all] = [Threads::One, Threads::All].map(|kind| benchmark.score(workloads, kind));
        Self {
            one_thread: one.as_ref().map(Score::rate),
            all_threads: all.as_ref().map(Score::rate),
            one_thread_error: one.and_then(|score| score.error()),
            all_threads_error: all.and_then(|score| score.error()),
            unit: "solutions/s",
            workloads: workloads.iter().map(|of| &of.workload).collect(),
            version: titles(workloads),
        }
    }
}

impl<'a> From<&'a Benchmark> for Summary<'a> {
    fn from(benchmark: &'a Benchmark) -> Self {
        let [score, colour_split] =
            by_engine(&benchmark.workloads()).map(|workloads| Headline::new(benchmark, &workloads));
        let warnings = benchmark.warnings().iter().map(ToString::to_string).collect();
        let (stamp, results) = (Stamp::current(), benchmark.statistics());
        Self { stamp, score, colour_split, benchmark, results, warnings }
    }
}

impl Report for Summary<'_> {
    fn write_text(&self, out: &mut impl Write) -> io::Result<()> {
        let headline = self.headline();
        let headline = headline.iter().map(|(label, score)| (&**label, score.clone())).collect();
        for fields in [headline, self.facts()] {
            output::fields(out, &fields)?;
            writeln!(out)?;
        }
        match self.benchmark.each_core {
            true => self.cores().write_text(out),
            false => self.workloads().write_text(out),
        }
    }

    fn rows(&self) -> impl IntoIterator<Item: Serialize> {
        self.results.iter().map(|result| CsvRow::new(result, self))
    }
}

impl Markdown for Summary<'_> {
    fn write_markdown(&self, out: &mut impl Write) -> io::Result<()> {
        for (label, score) in self.headline() {
            writeln!(out, "- **{label}: {}**", markdown(&score))?;
        }
        for (label, fact) in self.facts() {
            writeln!(out, "- {label}: {}", markdown(&fact))?;
        }
        writeln!(out)?;
        match self.benchmark.each_core {
            true => self.cores().write_markdown(out)?,
            false => self.workloads().write_markdown(out)?,
        }
        sheet::markdown_warnings(out, &self.warnings)
    }
}

/// A score with its unit, its error and its threads.
pub fn in_words(score: &Score) -> String {
    let error = score.error().map(|error| format!(" {}", plus_minus(Some(error))));
    let (rate, ran_on) = (millions(score.rate()), score.first().ran_on());
    format!("{rate} M solutions/s{} on {ran_on}", error.unwrap_or_default())
}

impl Summary<'_> {
    /// The scores, the colour split's rates, and the time of each count that the threads shared.
    fn headline(&self) -> Vec<(String, String)> {
        let kinds = by_engine(&self.benchmark.workloads()).map(|some| self.benchmark.kinds(&some));
        let score = |(threads, score): &(Threads, Score)| {
            let label = match threads {
                _ if score.first().device.is_some() => "GPU score".into(),
                _ if !score.first().is_row_by_row() => "colour split".into(),
                Threads::One => "one-thread score".into(),
                Threads::Several => format!("{}-thread score", score.first().threads),
                Threads::All => "all-threads score".into(),
            };
            (label, format!("{} ({})", in_words(score), titles(&score.parts)))
        };
        let most = self.results.iter().map(|result| result.of.threads).max();
        let time = |Statistics { of, seconds, .. }: &Statistics| {
            let (Measurement { n, engine, .. }, ran_on) = (of, of.ran_on());
            let time = output::duration(seconds.filter(|_| Some(of.threads) == most)?);
            let words = format!("{time} for Q({n}) by the {engine} engine, on {ran_on}");
            Some(("one count".into(), words))
        };
        let times = self.results.iter().filter_map(time);
        let mut lines: Vec<_> = kinds.iter().flatten().map(score).chain(times).collect();
        // On a machine with one core, one thread is all.
        lines.dedup();
        lines
    }

    fn facts(&self) -> Vec<(&'static str, String)> {
        self.benchmark.facts().into_iter().filter(|(_, fact)| !fact.is_empty()).collect()
    }

    fn workloads(&self) -> Sheet<7> {
        let row = |result: &Statistics| {
            [
                result.of.title(),
                result.of.kernel.to_string(),
                result.of.threads_text(),
                millions(result.median),
                plus_minus(result.spread),
                result.speedup.map_or("-".into(), |speedup| format!("{speedup:.2}")),
                result.efficiency.map_or("-".into(), output::percent),
            ]
        };
        let columns = [
            ("workload", Left),
            ("kernel", Left),
            ("threads", Right),
            ("M solutions/s", Right),
            ("spread", Right),
            ("speed-up", Right),
            ("efficiency", Right),
        ];
        Sheet { columns, rows: self.results.iter().map(row).collect() }
    }

    /// One row for each core, the fastest first, so that the kinds of core stand apart.
    fn cores(&self) -> Sheet<5> {
        let workloads = self.benchmark.workloads();
        let mut scores = self.benchmark.scores(&leading(&workloads));
        scores.sort_by(|a, b| b.rate().total_cmp(&a.rate()));
        let splits = self.benchmark.scores(&by_engine(&workloads)[1]);
        let row = |score: &Score| {
            let split = splits.iter().find(|split| split.first().cores == score.first().cores);
            [
                core_list(&score.first().cores),
                millions(score.rate()),
                plus_minus(score.error()),
                output::percent(score.rate() / scores[0].rate()),
                split.map_or("-".into(), |split| millions(split.rate())),
            ]
        };
        let columns = ["core", "M solutions/s", "error", "of best", "colour split"];
        Sheet {
            columns: columns.map(|title| (title, Right)),
            rows: scores.iter().map(row).collect(),
        }
    }
}

/// A line of CSV. Each names its machine, so that the files of several can be joined.
#[derive(Serialize)]
struct CsvRow<'a> {
    workload: &'a Text,
    workload_version: u32,
    n: u32,
    engine: &'a Text,
    kernel: &'a Text,
    threads: usize,
    runs: usize,
    median: f64,
    lowest: f64,
    highest: f64,
    spread: Option<f64>,
    speedup: Option<f64>,
    efficiency: Option<f64>,
    cpu: Option<&'a Text>,
    physical_cores: usize,
    logical_cores: usize,
    os: &'a Text,
    architecture: &'a Text,
    version: &'a Text,
    compiler: &'a Text,
    date: &'a Text,
    gpu: Option<&'a Text>,
    label: Option<&'a Text>,
    seconds: Option<f64>,
    one_thread_score: Option<f64>,
    all_threads_score: Option<f64>,
    cpu_vendor: Option<&'a Text>,
    cpu_family: Option<u32>,
    cpu_model: Option<u32>,
    cpu_stepping: Option<u32>,
    caches: Option<String>,
    clock_mhz: Option<u32>,
    hypervisor: Option<&'a Text>,
    cores: String,
    score_workloads: String,
    one_thread_error: Option<f64>,
    all_threads_error: Option<f64>,
}

impl<'a> CsvRow<'a> {
    fn new(result: &Statistics<'a>, summary: &Summary<'a>) -> Self {
        let Benchmark { label, machine, program, date, .. } = summary.benchmark;
        Self {
            workload: &result.of.workload,
            workload_version: result.of.workload_version,
            n: result.of.n,
            engine: &result.of.engine,
            kernel: &result.of.kernel,
            threads: result.of.threads,
            runs: result.of.rates.len(),
            median: result.median,
            lowest: result.lowest,
            highest: result.highest,
            spread: result.spread,
            speedup: result.speedup,
            efficiency: result.efficiency,
            cpu: machine.cpu.as_ref(),
            physical_cores: machine.physical_cores,
            logical_cores: machine.logical_cores,
            os: &machine.os,
            architecture: &machine.architecture,
            version: &program.version,
            compiler: &program.compiler,
            date,
            gpu: machine.gpu.as_ref(),
            label: label.as_ref(),
            seconds: result.seconds,
            one_thread_score: summary.score.one_thread,
            all_threads_score: summary.score.all_threads,
            cpu_vendor: machine.details.cpu_vendor.as_ref(),
            cpu_family: machine.details.cpu_family,
            cpu_model: machine.details.cpu_model,
            cpu_stepping: machine.details.cpu_stepping,
            caches: machine.caches(),
            clock_mhz: machine.details.clock_mhz,
            hypervisor: machine.details.hypervisor.as_ref(),
            cores: core_list(&result.of.cores),
            score_workloads: summary.score.version.clone(),
            one_thread_error: summary.score.one_thread_error,
            all_threads_error: summary.score.all_threads_error,
        }
    }
}
