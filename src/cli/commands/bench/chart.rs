//! The charts of one benchmark, and of a comparison.

use super::compare::{Comparison, Side};
use super::report::in_words;
use super::result::{Benchmark, Measurement};
use super::score::{Score, Statistics, Threads, by_engine, leading, titles};
use crate::cli::args::TitleArg;
use crate::cli::output::millions;
use crate::cli::output::plot::{Axis, Bar, BarChart, BarRow, Mark, Panel, Plot, Series};

const TITLE: &str = "n-queens benchmark";
const KEY: &str = "Higher is better. Whiskers show the standard error.";

#[derive(clap::Args)]
pub struct ChartArgs {
    #[command(flatten)]
    title: TitleArg,

    /// Add a panel for each workload to the plot of the scores
    #[arg(long, requires = "plot")]
    pub panels: bool,
}

impl ChartArgs {
    /// A bar for each score or, if the cores ran one after another, for each core.
    pub fn bars(&self, benchmark: &Benchmark) -> BarChart {
        let rows = |workloads: &[&Measurement]| {
            let row = |label: String, note: String, threads, score: &Score| BarRow {
                label,
                note,
                bars: vec![bar(threads, score, String::new())],
            };
            if benchmark.each_core {
                let core =
                    |score: &Score| row(score.first().ran_on(), String::new(), Threads::One, score);
                return benchmark.scores(workloads).iter().map(core).collect();
            }
            let kind = |(threads, score): &(Threads, Score)| {
                row(threads.name().into(), remark(score).unwrap_or_default(), *threads, score)
            };
            benchmark.kinds(workloads).iter().map(kind).collect()
        };
        let workloads = benchmark.workloads();
        let [row_by_row, split] = by_engine(&workloads);
        let rates =
            Vec::from_iter(benchmark.kinds(&split).iter().map(|(_, score)| in_words(score)));
        let beside = match row_by_row.is_empty() || rates.is_empty() {
            true => String::new(),
            false => format!("Colour split ({}): {}.\n", titles(&split), rates.join("; ")),
        };
        BarChart {
            title: self.title_of(benchmark, TITLE),
            caption: format!(
                "{KEY} Each rate is the {}.\n{beside}{}",
                benchmark.method(),
                setting(benchmark)
            ),
            legend: Vec::new(),
            panels: self.panels_of(&workloads, rows),
        }
    }

    /// A row for each result, with a bar for each of its scores.
    pub fn ranking(&self, comparison: &Comparison) -> BarChart {
        let rows = |workloads: &[&Measurement]| {
            let row = |Side { benchmark, file, .. }: &Side| {
                let processor = benchmark.machine.processor();
                let (label, note) = match &benchmark.label {
                    Some(label) => (label.to_string(), processor),
                    None => (processor, file.to_string()),
                };
                let bar = |(threads, score): &(Threads, Score)| {
                    bar(
                        *threads,
                        score,
                        remark(score).map(|on| format!(" ({on})")).unwrap_or_default(),
                    )
                };
                BarRow {
                    label,
                    note,
                    bars: benchmark.kinds(workloads).iter().rev().map(bar).collect(),
                }
            };
            comparison.sides.iter().map(row).collect()
        };
        let panels = self.panels_of(&comparison.workloads(), rows);
        let bars = || panels.iter().flat_map(|panel| &panel.rows).flat_map(|row| &row.bars);
        let mut legend = Vec::from_iter(Threads::EACH.map(|kind| (colour(kind), kind.name())));
        legend.retain(|&(colour, _)| bars().any(|bar| bar.colour == colour));
        legend.reverse();

        let mut releases =
            Vec::from_iter(comparison.sides.iter().map(|side| side.benchmark.release()));
        releases.sort();
        releases.dedup();
        let mut caption = format!("{KEY} Measured with {}.", releases.join("; "));
        for side in &comparison.sides {
            let doubts = side.warnings.iter().map(|warning| &warning.doubt);
            caption.extend(doubts.map(|doubt| format!("\nWarning: {}: {doubt}.", side.name())));
        }
        BarChart { title: self.title.or(TITLE), caption, legend, panels }
    }

    pub fn scaling(&self, benchmark: &Benchmark) -> Plot {
        let results = benchmark.statistics();
        let curve = |workload: &Measurement| {
            let own = results.iter().filter(|result| result.of.workload == workload.workload);
            let point = |result: &Statistics| Some((result.of.threads as f64, result.speedup?));
            let name = format!("{} ({})", workload.title(), workload.kernel);
            Series::new(name, Mark::Line, own.filter_map(point))
        };
        let most = benchmark.results.iter().map(|result| result.threads).max().unwrap_or(1) as f64;
        let ideal = Series::new("ideal", Mark::Guide, [(1.0, 1.0), (most, most)]);
        let work = match benchmark.results[0].shared {
            true => "The threads share one count",
            false => "Each thread counts its own board",
        };
        Plot {
            title: self.title_of(benchmark, "n-queens benchmark, speed-up over one thread"),
            caption: format!(
                "{work}. Each point is the {}.\n{}",
                benchmark.method(),
                setting(benchmark)
            ),
            x: Axis::whole("threads"),
            y: Axis::linear("speed-up"),
            series: benchmark.workloads().into_iter().map(curve).chain([ideal]).collect(),
        }
    }

    fn title_of(&self, benchmark: &Benchmark, subject: &str) -> String {
        let name = benchmark.label.as_ref().or(benchmark.machine.gpu.as_ref());
        let name = name.map_or_else(|| benchmark.machine.cpu_name(), ToString::to_string);
        self.title.or(format!("{subject}: {name}"))
    }

    /// The panel of the scores and, if they are asked for, one for each workload.
    fn panels_of(
        &self,
        workloads: &[&Measurement],
        rows: impl Fn(&[&Measurement]) -> Vec<BarRow>,
    ) -> Vec<Panel> {
        let scored = leading(workloads);
        let single =
            workloads.chunks(1).filter(|one| self.panels && titles(one) != titles(&scored));
        let panel = |workloads: &[&Measurement]| Panel {
            title: format!("Millions of solutions per second ({})", titles(workloads)),
            rows: rows(workloads),
        };
        [&scored[..]].into_iter().chain(single).map(panel).collect()
    }
}

fn colour(threads: Threads) -> usize {
    match threads {
        Threads::All => 0,
        Threads::One => 1,
        Threads::Several => 2,
    }
}

fn bar(threads: Threads, score: &Score, after: String) -> Bar {
    let value = score.rate() / 1e6;
    let text = millions(score.rate()) + &after;
    Bar { colour: colour(threads), value, error: score.error().map(|error| error * value), text }
}

/// What a score ran on, unless "one thread" says it all.
fn remark(score: &Score) -> Option<String> {
    let of = score.first();
    (!of.is_on_one_thread() || !of.cores.is_empty()).then(|| of.ran_on())
}

/// The machine and the warnings, because a chart travels without the report.
fn setting(benchmark: &Benchmark) -> String {
    let Benchmark { machine, program, .. } = benchmark;
    let cores =
        if machine.gpu.is_some() { String::new() } else { format!(". Cores: {}", machine.cores()) };
    let (processor, system, release) = (machine.processor(), machine.system(), benchmark.release());
    let mut lines = format!("{processor}{cores}.\n{system}; {release}; {}.", program.compiler);
    lines.extend(
        benchmark.warnings().iter().map(|warning| format!("\nWarning: {}.", warning.doubt)),
    );
    lines
}
