//! `queens stress`

use std::io::{self, Write};
use std::time::Duration;

use queens::bench::Turn;
use serde::Serialize;

use crate::cli::args::{self, ProgressArg, WorkloadArgs};
use crate::cli::failure::Failure;
use crate::cli::output::{self, Column, Format, Report, Stream, Table};

/// Load every core with counts whose values are known, and stop at the first wrong one
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// How long to run, as in 90s, 10m or 1h30m
    #[arg(long, default_value = "10m", allow_hyphen_values = true, value_parser = args::duration)]
    duration: Duration,

    #[command(flatten)]
    workloads: WorkloadArgs,

    /// The form of the output
    #[arg(long, value_enum, default_value_t = Format::Text, ignore_case = true)]
    format: Format,

    #[command(flatten)]
    progress: ProgressArg,
}

const EXAMPLES: &str = "\
Examples:
  queens stress --duration 10m
  queens stress --duration 8h --workload split --format csv > night.csv
  queens stress --device cuda --size 23";

pub fn run(args: &Args) -> Result<(), Failure> {
    let mut stream = Stream::new(io::stdout(), args.format).under(&table());
    // The rows stand in for a bar.
    let (mut display, mut passed) = (args.progress.display("the test", true), String::new());
    let outcome = args.workloads.bench().stress(args.duration, |turn| {
        let [done, all] = [turn.elapsed, args.duration].map(|time| time.as_millis() as usize);
        display.steps(done, all.max(done), turn.elapsed);
        let (counts, time) = (turn.counts_checked, output::duration(turn.elapsed.as_secs_f64()));
        passed = format!("Passed: all {counts} counts were right, in {time}.");
        stream.push(&StressReport::from(turn)).map_err(Failure::from)
    });
    let remarked = if outcome.is_ok() { stream.remark(&passed) } else { Ok(()) };
    let closed = remarked.and(stream.finish());
    match outcome {
        // Status 0 would say that the machine passed.
        Err(Failure::PipeClosed) => {
            Err(Failure::Failed("the output was closed before the test ended".into()))
        }
        _ => outcome.and(closed.map_err(Failure::from)),
    }
}

#[derive(Serialize)]
struct StressReport {
    seconds: f64,
    workload: String,
    kernel: &'static str,
    threads: usize,
    rate: u64,
    of_best: f64,
    counts_checked: u64,
}

impl From<Turn> for StressReport {
    fn from(Turn { work, elapsed, rate, of_best, counts_checked, .. }: Turn) -> Self {
        Self {
            seconds: elapsed.as_secs_f64(),
            kernel: work.kernel_name(),
            workload: work.name,
            threads: work.threads,
            rate: rate as u64,
            of_best,
            counts_checked,
        }
    }
}

fn table() -> Table {
    Table::new([
        Column::number("time", 8),
        Column::text("workload", 10),
        Column::text("kernel", 8),
        Column::number("threads", 0),
        Column::number("M solutions/s", 0),
        Column::number("of best", 0),
        Column::number("counts checked", 0),
    ])
}

impl Report for StressReport {
    fn write_text(&self, out: &mut impl Write) -> io::Result<()> {
        let second = self.seconds.round() as u64;
        let cells = [
            format!("{}:{:02}:{:02}", second / 3600, second / 60 % 60, second % 60),
            self.workload.clone(),
            self.kernel.into(),
            self.threads.to_string(),
            output::millions(self.rate as f64),
            output::percent(self.of_best),
            self.counts_checked.to_string(),
        ];
        table().write_row(out, &cells)
    }
}
