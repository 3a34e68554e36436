//! `queens stress`

use std::cell::RefCell;
use std::collections::{BTreeSet, HashSet};
use std::io::{self, IsTerminal, Write};
use std::time::Duration;

use queens::bench::{TooShort, Turn, core_list};
use queens::{Device, Machine};
use serde::Serialize;

use crate::cli::args::{self, PlotArg, ProgressArg, TitleArg, WorkloadArgs};
use crate::cli::failure::Failure;
use crate::cli::output::plot::{Axis, Mark, Plot, Series};
use crate::cli::output::{self, Column, Format, Report, Stream, Table};

/// Load every core with counts whose values are known, and stop at the first wrong one
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// How long the whole test runs, as in 90s, 10m or 1h30m
    #[arg(long, default_value = "10m", allow_hyphen_values = true, value_parser = args::duration)]
    duration: Duration,

    #[command(flatten)]
    workloads: WorkloadArgs,

    /// The form of the output
    #[arg(long, value_enum, default_value_t = Format::Text, ignore_case = true)]
    format: Format,

    #[command(flatten)]
    plot: PlotArg,
    #[command(flatten)]
    title: TitleArg,

    /// Show no progress bar
    #[arg(short, long)]
    quiet: bool,

    #[command(flatten)]
    progress: ProgressArg,
}

const EXAMPLES: &str = "\
Examples:
  queens stress --duration 10m --plot throttling.svg
  queens stress --each-core --cores 0,2,4-7 --duration 1h
  queens stress --duration 8h --workload split --format csv > night.csv
  queens stress --device cuda --size 23";

/// Neither a pass nor a fault.
impl From<TooShort> for Failure {
    fn from(error: TooShort) -> Self {
        Self::GaveUp(format!("{error}. Give a longer --duration, or a smaller --size"))
    }
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let plot = args.plot.check()?;
    let mut stream = Stream::new(output::stdout(), args.format).under(&table());
    let mut turns = Vec::new();
    let outcome = test(args, |turn| {
        let pushed = stream.push(&TurnReport::from(&turn));
        turns.push(turn);
        pushed
    });
    let verdict = verdict(args, &outcome, turns.last().map_or(0, |last| last.counts_checked));
    let remarked = if outcome.is_ok() { stream.remark(&verdict) } else { Ok(()) };
    let closed = remarked.and(stream.finish());
    // The rates up to a fault or a signal are worth as much as those of a whole test.
    let plot = plot.filter(|_| !turns.is_empty());
    let drawn = plot.map_or(Ok(()), |file| file.write(&chart(args, &turns, &verdict)));
    match outcome {
        // Status 0 would say that the machine passed.
        Err(Failure::PipeClosed) => {
            Err(Failure::Failed("the output was closed before the test ended".into()))
        }
        _ => outcome.and(drawn).and(closed.map_err(Failure::from)),
    }
}

/// Runs the test under a progress bar, which makes way for each turn's row.
fn test(args: &Args, mut write: impl FnMut(Turn) -> io::Result<()>) -> Result<(), Failure> {
    // A row of JSON gets its line end only with the next, so a bar would write over it.
    let quiet = args.quiet || args.format == Format::Json && io::stdout().is_terminal();
    let new_display = || args.progress.display("stress", quiet).from_the_start();
    let display = RefCell::new(Some(new_display()));
    let on_turn = |turn| {
        let mut display = display.borrow_mut();
        display.take_if(|_| !quiet && io::stderr().is_terminal());
        let written = write(turn);
        display.get_or_insert_with(new_display);
        Ok(written?)
    };
    args.workloads.bench().stress_with_progress(args.duration, on_turn, |progress| {
        display.borrow_mut().iter_mut().for_each(|display| display.update(progress));
    })
}

fn verdict(args: &Args, outcome: &Result<(), Failure>, counts: u64) -> String {
    let time = output::duration(args.duration.as_secs_f64());
    match outcome {
        Ok(()) if counts == 1 => format!("Passed: the one count was right, in {time}."),
        Ok(()) => format!("Passed: all {counts} counts were right, in {time}."),
        Err(Failure::Failed(cause)) => format!("Failed: {cause}."),
        Err(_) => "Not passed: the test was cut short. Every count until then was right.".into(),
    }
}

#[derive(Serialize)]
struct TurnReport {
    seconds: f64,
    workload: String,
    kernel: &'static str,
    threads: usize,
    rate: u64,
    of_best: f64,
    counts_checked: u64,
    /// Empty if the threads are not pinned.
    cores: String,
}

impl From<&Turn> for TurnReport {
    fn from(Turn { work, elapsed, rate, of_best, counts_checked, .. }: &Turn) -> Self {
        Self {
            seconds: elapsed.as_secs_f64(),
            workload: work.name.clone(),
            kernel: work.kernel_name(),
            threads: work.threads,
            rate: *rate as u64,
            of_best: *of_best,
            counts_checked: *counts_checked,
            cores: core_list(&work.cores),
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
        Column::text("cores", 0),
    ])
}

impl Report for TurnReport {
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
            self.cores.clone(),
        ];
        table().write_row(out, &cells)
    }
}

/// The workloads' rates lie a hundred times apart, so each is drawn as a share of its own best.
fn chart(args: &Args, turns: &[Turn], verdict: &str) -> Plot {
    let last = &turns[turns.len() - 1];
    let (unit, unit_seconds) = match last.elapsed.as_secs() {
        ..180 => ("seconds", 1.0),
        180..10_800 => ("minutes", 60.0),
        _ => ("hours", 3600.0),
    };
    // Each workload first comes up in its usual order.
    let mut seen = HashSet::new();
    let names = turns.iter().map(|turn| &turn.work.name).filter(|&name| seen.insert(name));
    let curve = |name: &String| {
        let own = turns.iter().filter(|turn| turn.work.name == *name);
        let best = own.clone().map(|turn| turn.rate).fold(0.0, f64::max);
        let point =
            |turn: &Turn| (turn.elapsed.as_secs_f64() / unit_seconds, 100.0 * turn.rate / best);
        Series::new(
            format!("{name}, best {} M/s", output::millions(best)),
            Mark::Line,
            own.map(point),
        )
    };

    let cores = BTreeSet::from_iter(turns.iter().flat_map(|turn| turn.work.cores.iter().copied()));
    let cores = Vec::from_iter(cores);
    let cpu = Machine::detect().cpu.unwrap_or("Unknown CPU".into());
    let threads = output::plural(last.work.threads, "thread");
    let ran_on = match last.work.device {
        Device::Cpu if args.workloads.each_core => {
            format!("{cpu}: cores {}, one after another for equal times", core_list(&cores))
        }
        Device::Cpu if cores.is_empty() => format!("{cpu}: {threads}"),
        Device::Cpu => format!("{cpu}: {threads}, pinned to {}", core_list(&cores)),
        device => format!("Device {device}"),
    };
    let cause =
        if args.workloads.each_core { "a slower core, or throttling" } else { "throttling" };
    Plot {
        title: args.title.or("n-queens stress test: rate against time"),
        caption: format!("{ran_on}. A rate that falls and stays down shows {cause}.\n{verdict}"),
        x: Axis::linear(unit),
        y: Axis::linear("solutions per second, in % of the best"),
        series: names.map(curve).collect(),
    }
}
