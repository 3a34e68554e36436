//! `queens status`

use std::io::{self, Write};
use std::path::PathBuf;

use queens::checkpoint::{Share, ShareStatus, State, Status};
use serde::Serialize;

use super::merge;
use crate::cli::failure::Failure;
use crate::cli::output::sheet::{Align, Sheet};
use crate::cli::output::{self, Report, Text, TextOrJson};

/// Show how far a count has come, the state of each shard or range, and the time left
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Checkpoints of one count, or folders of them. Their runs may still be going
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// The form of the output
    #[arg(long, value_enum, default_value_t = TextOrJson::Text, ignore_case = true)]
    format: TextOrJson,
}

const EXAMPLES: &str = "\
Examples:
  queens status q24.ckpt
  queens status q26 --format json";

/// The most rows that the text has.
const MOST_ROWS: usize = 30;

#[derive(Serialize)]
struct StatusReport<'a> {
    n: u32,
    problem: String,
    engine: &'static str,
    complete: bool,
    fraction: f64,
    units: usize,
    units_done: usize,
    seconds_left: Option<f64>,
    core_hours: Option<f64>,
    core_hours_left: Option<f64>,
    shards: Vec<ShareFields>,
    #[serde(skip)]
    rows: &'a [ShareStatus],
}

#[derive(Serialize)]
struct ShareFields {
    shard: Option<String>,
    range: Option<String>,
    state: &'static str,
    fraction: f64,
    units: usize,
    units_done: usize,
    seconds_left: Option<f64>,
    file: Option<String>,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let status = Status::read(&args.files)?;
    let merge = &status.merge;
    merge::warn(merge);
    let report = StatusReport {
        n: merge.problem().n,
        problem: merge.problem().to_string(),
        engine: merge.engine().name(),
        complete: merge.units_done() == merge.units(),
        fraction: status.fraction,
        units: merge.units(),
        units_done: merge.units_done(),
        seconds_left: status.seconds_left,
        core_hours: merge.core_hours(),
        core_hours_left: status.core_hours_left,
        shards: status.shares.iter().map(ShareFields::from).collect(),
        rows: &status.shares,
    };
    output::print(args.format, &report)
}

impl From<&ShareStatus> for ShareFields {
    fn from(status: &ShareStatus) -> Self {
        Self {
            shard: status.share.shard().map(|shard| shard.to_string()),
            range: status.share.range().map(|range| range.to_string()),
            state: status.state.name(),
            fraction: status.fraction,
            units: status.units,
            units_done: status.units_done,
            seconds_left: status.seconds_left,
            file: status.path.as_ref().map(|path| path.display().to_string()),
        }
    }
}

impl Report for StatusReport<'_> {
    fn write_text(&self, out: &mut impl Write) -> io::Result<()> {
        let (done, units) = (self.units_done, self.units);
        let mut fields = vec![
            ("problem", format!("{}, {} engine", self.problem, self.engine)),
            ("done", format!("{} of the work, {done} of {units} units", percent(self.fraction))),
            ("time left", self.time_left()),
        ];
        if let (Some(spent), Some(left)) = (self.core_hours, self.core_hours_left) {
            let [spent, left] = [spent, left].map(|hours| output::duration(3600.0 * hours));
            let left = if self.complete { String::new() } else { format!(", about {left} to go") };
            fields.push(("CPU time", format!("{spent} spent{left}")));
        }
        output::fields(out, &fields)?;
        writeln!(out)?;

        let has_ranges = self.rows.iter().any(|row| row.share.range().is_some());
        let columns = [
            (if has_ranges { "share" } else { "shard" }, Align::Right),
            ("state", Align::Left),
            ("done", Align::Right),
            ("units", Align::Right),
            ("time left", Align::Right),
            ("file", Align::Left),
        ];
        let follows = |a: &ShareStatus, b: &ShareStatus| {
            let [a, b] = [a, b].map(|it| it.share.shard().filter(|_| it.state == State::Missing));
            a.zip(b).is_some_and(|(a, b)| a.index() + 1 == b.index())
        };
        let stretches: Vec<_> = self.rows.chunk_by(follows).collect();
        if stretches.len() <= MOST_ROWS {
            let rows = stretches.into_iter().map(|shares| row(stretch_name(shares), shares));
            return Sheet { columns, rows: rows.collect() }.write_text(out);
        }
        let rows = State::ALL.iter().flat_map(|&state| self.rows_in(state)).collect();
        Sheet { columns, rows }.write_text(out)?;
        writeln!(out, "\n--format json lists each one.")
    }
}

impl StatusReport<'_> {
    /// A row for each share in this state if they are few, and otherwise one for them all.
    fn rows_in(&self, state: State) -> Vec<[String; 6]> {
        let shares: Vec<_> = self.rows.iter().filter(|row| row.state == state).cloned().collect();
        if shares.len() > MOST_ROWS / State::ALL.len() {
            return vec![row(format!("{} of them", shares.len()), &shares)];
        }
        shares.chunks(1).map(|share| row(stretch_name(share), share)).collect()
    }

    fn time_left(&self) -> String {
        let running = self.rows.iter().filter(|row| row.state == State::Running).count();
        match (self.seconds_left.map(output::duration), running) {
            _ if self.complete => "none: `queens merge` gives the count".into(),
            (None, _) => "unknown until a run has noted its pace".into(),
            (Some(time), 0) => format!("about {time} on one machine, but nothing is running"),
            (Some(time), _) => {
                format!("about {time}, with {} going", output::plural(running, "run"))
            }
        }
    }
}

/// The name of one share, or of a stretch of shards.
fn stretch_name(shares: &[ShareStatus]) -> String {
    match (shares[0].share, shares[shares.len() - 1].share) {
        (Share::Shard(first), Share::Shard(last)) if first != last => {
            format!("{}-{last}", first.index())
        }
        (Share::Shard(shard), _) => shard.to_string(),
        (Share::Range(range), _) => range.to_string(),
        (Share::Whole, _) => "whole".into(),
    }
}

/// The sum of shares that are in one state.
fn row(name: String, shares: &[ShareStatus]) -> [String; 6] {
    let first = &shares[0];
    let file = first.path.as_ref().filter(|_| shares.len() == 1);
    let sum = |of: fn(&ShareStatus) -> f64| shares.iter().map(of).sum::<f64>();
    let left = shares.iter().map(|share| share.seconds_left).sum::<Option<f64>>();
    [
        name,
        first.state.name().into(),
        percent(sum(|share| share.fraction) / shares.len() as f64),
        format!("{}/{}", sum(|share| share.units_done as f64), sum(|share| share.units as f64)),
        left.filter(|_| first.state != State::Done).map_or("-".into(), output::duration),
        file.iter().map(|path| Text::from(path.display().to_string()).to_string()).collect(),
    ]
}

/// Rounded down, so that 100% means done.
fn percent(fraction: f64) -> String {
    output::percent((1000.0 * fraction).floor() / 1000.0)
}
