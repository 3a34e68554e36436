//! `queens bench`
//!
//! A `result::Benchmark` is measured or read from a file. `score` and `warnings` say what it comes
//! to, `report` prints it, `compare` puts several side by side, and `chart` draws either.

mod chart;
mod compare;
mod computer;
mod report;
mod result;
mod score;
mod warnings;

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use crate::cli::args::{self, PlotArg, ProgressArg, WorkloadArgs};
use crate::cli::failure::Failure;
use crate::cli::output::plot::PlotFile;
use crate::cli::output::{self, FileKind, OutputFile, Report, Text};
use chart::ChartArgs;
use compare::Comparison;
use report::Summary;
use result::Benchmark;

const MOST_RUNS: usize = 1000;

/// Measure this computer's speed on fixed, checked workloads
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    workloads: WorkloadArgs,

    /// Time one count across all the threads: the vector workload at n = 17, unless others are named
    #[arg(long, conflicts_with = "each_core")]
    shared: bool,

    /// Also run on 2, 4, 8... threads
    #[arg(long, conflicts_with = "each_core")]
    scaling: bool,

    /// Timed runs of each workload, after one to warm up [default: 5, or 3 with --quick]
    #[arg(long, value_name = "R", allow_negative_numbers = true, value_parser = runs)]
    runs: Option<usize>,

    /// Make fewer and shorter runs of the same work
    #[arg(long)]
    quick: bool,

    /// A name for this result, which comparisons show
    #[arg(long, value_name = "NAME", value_parser = args::short_text)]
    label: Option<Text>,

    /// The form of the output
    #[arg(long, value_enum, default_value_t = Format::Text, ignore_case = true)]
    format: Format,

    /// Also save the result, as --format json prints it
    #[arg(long, value_name = "FILE.json")]
    save: Option<PathBuf>,

    #[command(flatten)]
    plot: PlotArg,
    #[command(flatten)]
    chart: ChartArgs,

    /// Show a saved result, and measure nothing
    #[arg(long, value_name = "FILE.json", conflicts_with_all = MEASURING, conflicts_with = "compare")]
    show: Option<PathBuf>,

    /// Rank any number of saved results, and measure nothing
    #[arg(long, num_args = 1.., value_name = "FILE.json", conflicts_with_all = MEASURING)]
    compare: Vec<PathBuf>,

    /// Show no progress
    #[arg(short, long)]
    quiet: bool,

    #[command(flatten)]
    progress: ProgressArg,
}

/// The usual three, and Markdown.
#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Csv,
    Markdown,
}

trait Markdown: Report {
    fn write_markdown(&self, out: &mut impl Write) -> io::Result<()>;
}

const MEASURING: [&str; 13] = [
    "workload",
    "size",
    "device",
    "kernel",
    "threads",
    "cores",
    "each_core",
    "shared",
    "scaling",
    "runs",
    "quick",
    "label",
    "save",
];

const EXAMPLES: &str = "\
Examples:
  queens bench
  queens bench --each-core --plot cores.svg
  queens bench --scaling --plot scaling.svg
  queens bench --device cuda
  queens bench --label 'Eco mode' --save eco.json
  queens bench --compare stock.json eco.json --plot ranking.svg --title 'Power limits'";

fn runs(text: &str) -> Result<usize, String> {
    args::whole_number(text, "the number of runs", 1..=MOST_RUNS)
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let plot = args.plot.check()?;
    let mut others = args.save.iter().chain(&args.show).chain(&args.compare);
    if let Some(path) =
        others.find(|path| plot.as_ref().is_some_and(|file| file.0.is_same_as(path)))
    {
        let name = Text::from(path.display().to_string());
        return Err(Failure::Usage(format!("the plot and the result {name} are the same file")));
    }
    if let Some(path) = &args.show {
        return show(args, &Benchmark::read(path)?, plot);
    }
    if !args.compare.is_empty() {
        let comparison = Comparison::read(&args.compare)?;
        let drawn = plot.map_or(Ok(()), |file| file.write(&args.chart.ranking(&comparison)));
        return drawn.and(print(args.format, &comparison, &comparison.warnings()));
    }
    let check = |path| OutputFile::check_for(path, FileKind::Benchmark);
    let file = args.save.as_deref().map(check).transpose()?;
    let benchmark = measure(args)?;
    // Neither a full disk nor a closed pipe may keep the result from the other places.
    let written = file.map_or(Ok(()), |file| {
        let mut json = Vec::new();
        output::write(&mut json, output::Format::Json, &Summary::from(&benchmark))?;
        file.write(json)
    });
    written.and(show(args, &benchmark, plot))
}

fn measure(args: &Args) -> Result<Benchmark, Failure> {
    if args.scaling && args.workloads.is_on_gpu() {
        return Err(Failure::Usage(
            "--scaling varies the CPU's threads, so it needs --device cpu".into(),
        ));
    }
    let (runs, milliseconds) = if args.quick { (3, 150) } else { (5, 1000) };
    let (runs, length) = (args.runs.unwrap_or(runs), Duration::from_millis(milliseconds));
    let mut bench = args.workloads.bench();
    bench.is_shared = args.shared;
    let mut display = args.progress.display("bench", args.quiet);
    let timings = bench.measure(runs, length, args.scaling, |progress| display.update(progress))?;
    Ok(Benchmark {
        label: args.label.clone(),
        scaling: args.scaling,
        each_core: bench.each_core,
        ..Benchmark::new(timings, length)
    })
}

fn show(args: &Args, benchmark: &Benchmark, plot: Option<PlotFile>) -> Result<(), Failure> {
    let drawn = plot.map_or(Ok(()), |file| match benchmark.scaling && !args.chart.panels {
        true => file.write(&args.chart.scaling(benchmark)),
        false => file.write(&args.chart.bars(benchmark)),
    });
    let summary = Summary::from(benchmark);
    drawn.and(print(args.format, &summary, &summary.warnings))
}

fn print(format: Format, report: &impl Markdown, warnings: &[String]) -> Result<(), Failure> {
    let printed = match format {
        Format::Text => output::print(output::Format::Text, report),
        Format::Json => output::print(output::Format::Json, report),
        Format::Csv => output::print(output::Format::Csv, report),
        Format::Markdown => report.write_markdown(&mut output::stdout()).map_err(Failure::from),
    };
    warnings.iter().for_each(|warning| output::message("warning", warning));
    printed
}
