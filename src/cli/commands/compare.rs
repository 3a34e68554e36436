//! `queens compare`

use std::io::{self, Write};
use std::ops::RangeInclusive;
use std::time::Duration;

use queens::board::MAX_SIDE;
use queens::solve::{Budget, Comparison, Method, Standing};
use serde::Serialize;

use crate::cli::args::{self, PlotArg, ProgressArg, StepLimitArg, ThreadsArg};
use crate::cli::failure::Failure;
use crate::cli::output::plot::{Axis, Mark, Plot, Series};
use crate::cli::output::sheet::{Align, Sheet};
use crate::cli::output::{self, Format, Report};
use crate::cli::signals;

/// Race the ways to find one solution, with the same seeds and limits for each
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The sides of the boards: N, A..B with both ends, or a list such as 8..12,50,100
    #[arg(value_name = "A..B", required = true, value_delimiter = ',', allow_negative_numbers = true, value_parser = sizes)]
    sizes: Vec<RangeInclusive<u32>>,

    /// The methods to compare, with commas between them [default: all]
    #[arg(long, alias = "method", value_delimiter = ',', ignore_case = true, value_parser = args::method())]
    methods: Vec<&'static Method>,

    /// The runs of each method on each board
    #[arg(long, default_value_t = Comparison::DEFAULT_RUNS, allow_negative_numbers = true, value_parser = runs)]
    runs: u32,

    /// Each run gives up after this long, as in 0.5 or 2m [default: 1s, or none with --step-limit]
    #[arg(long, value_name = "TIME", allow_hyphen_values = true, value_parser = args::seconds)]
    time_limit: Option<Duration>,
    #[command(flatten)]
    steps: StepLimitArg,

    /// The seed of the first run. Each later run takes the next number
    #[arg(long, default_value_t = 0, allow_negative_numbers = true, value_parser = args::seed)]
    seed: u64,

    /// The form of the output
    #[arg(long, value_enum, default_value_t = Format::Text, ignore_case = true)]
    format: Format,

    /// Show no progress
    #[arg(short, long)]
    quiet: bool,

    #[command(flatten)]
    plot: PlotArg,
    #[command(flatten)]
    threads: ThreadsArg,
    #[command(flatten)]
    progress: ProgressArg,
}

const EXAMPLES: &str = "\
Examples:
  queens compare 8..16
  queens compare 20,50,100 --methods genetic,annealing --runs 21 --plot race.svg";

fn sizes(text: &str) -> Result<RangeInclusive<u32>, String> {
    args::sizes_up_to(text, MAX_SIDE)
}

fn runs(text: &str) -> Result<u32, String> {
    args::whole_number(text, "the number of runs", 1..=1_000_000)
}

#[derive(Serialize)]
struct Standings(Vec<Standing>);

pub fn run(args: &Args) -> Result<(), Failure> {
    let plot_file = args.plot.check()?;
    let step_limit = args.steps.step_limit;
    let mut methods: Vec<&Method> = Vec::new();
    for method in
        if args.methods.is_empty() { Method::all().iter().collect() } else { args.methods.clone() }
    {
        if methods.iter().all(|other| other.name() != method.name()) {
            methods.push(method);
        }
    }
    let comparison = Comparison::new(args.sizes.iter().cloned().flatten())
        .methods(methods.iter().copied())
        .runs(args.runs)
        .seed(args.seed)
        .budget(Budget::default().time(args.time_limit).steps(step_limit))
        .threads(args.threads.threads)
        .cancel_with(signals::cancel());
    let mut display = args.progress.display("comparing", args.quiet);
    let mut standings = Standings(Vec::new());
    let outcome = comparison.run_into(&mut standings.0, |progress| display.update(progress));
    drop(display);
    // A comparison that was cut short still shows the rows that it finished.
    if standings.0.is_empty() {
        return Ok(outcome?);
    }

    // The plot is drawn even if nobody reads the table to its end.
    let printed = output::print(args.format, &standings);
    if let Some(file) = plot_file {
        let limits = args::limits(comparison.time_limit(), step_limit);
        let caption = format!(
            "{} each, one thread a run, with a limit of {limits}.\n\
             A point is missing where half of the runs gave up, or where the board is too large for the method.",
            output::plural(args.runs as usize, "run"),
        );
        file.write(&standings.plot(&methods, caption))?;
    }
    outcome.map_err(Failure::from).and(printed)
}

/// A median and its spread, as two cells.
fn cells(runs: u32, [q1, median, q3]: [Option<f64>; 3], text: fn(f64) -> String) -> [String; 2] {
    let shown = |figure: Option<f64>| figure.map_or("gave up".into(), text);
    match q1 {
        _ if runs == 0 => ["n too large".into(), String::new()],
        Some(q1) => [shown(median), format!("{} to {}", text(q1), shown(q3))],
        None => [shown(median), String::new()],
    }
}

impl Standings {
    fn plot(&self, methods: &[&Method], caption: String) -> Plot {
        let line = |method: &&Method| {
            let own = self.0.iter().filter(|entry| entry.method == method.name());
            let points = own.filter_map(|entry| Some((entry.n.into(), entry.median_seconds?)));
            Series::new(method.name(), Mark::Line, points)
        };
        let sizes = || self.0.iter().map(|entry| entry.n);
        let is_wide =
            sizes().min().is_some_and(|least| least > 0 && sizes().any(|n| n >= 20 * least));
        Plot {
            title: "Median time to one solution".into(),
            caption,
            x: if is_wide { Axis::log("n") } else { Axis::whole("n") },
            y: Axis::time("time"),
            series: methods.iter().map(line).collect(),
        }
    }
}

impl Report for Standings {
    fn write_text(&self, out: &mut impl Write) -> io::Result<()> {
        let row = |entry: &Standing| {
            let seconds = [entry.q1_seconds, entry.median_seconds, entry.q3_seconds];
            let [time, time_spread] = cells(entry.runs, seconds, short_duration);
            let steps = [entry.q1_steps, entry.median_steps, entry.q3_steps];
            let [steps, steps_spread] = cells(entry.runs, steps, |steps| format!("{steps:.0}"));
            let [n, runs, solved] = [entry.n, entry.runs, entry.solved].map(|x| x.to_string());
            [entry.method.into(), n, runs, solved, time, time_spread, steps, steps_spread]
        };
        let titles = [
            "method",
            "n",
            "runs",
            "solved",
            "median time",
            "quartiles",
            "median steps",
            "quartiles",
        ];
        let columns =
            titles.map(|title| (title, if title == "method" { Align::Left } else { Align::Right }));
        Sheet { columns, rows: self.0.iter().map(row).collect() }.write_text(out)
    }

    fn rows(&self) -> impl IntoIterator<Item: Serialize> {
        &self.0
    }
}

/// Many runs take microseconds.
fn short_duration(seconds: f64) -> String {
    if seconds < 1e-4 { format!("{:.4} ms", 1e3 * seconds) } else { output::duration(seconds) }
}
