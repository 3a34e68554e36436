//! `queens status`

use std::io::{self, Write};
use std::path::PathBuf;

use queens::checkpoint::{ShardStatus, State, Status};
use serde::Serialize;

use super::merge;
use crate::cli::failure::Failure;
use crate::cli::output::sheet::{Align, Sheet};
use crate::cli::output::{self, Report, Text, TextOrJson};

/// Show how far a count has come, the state of each shard, and the time left
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Checkpoints of one count. Their runs may still be going
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// The form of the output
    #[arg(long, value_enum, default_value_t = TextOrJson::Text, ignore_case = true)]
    format: TextOrJson,
}

const EXAMPLES: &str = "\
Examples:
  queens status q24.ckpt
  queens status q26/*.ckpt --format json";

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
    shards: Vec<ShardRecord>,
    #[serde(skip)]
    rows: &'a [ShardStatus],
}

#[derive(Serialize)]
struct ShardRecord {
    shard: Option<String>,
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
    let record = StatusReport {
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
        shards: status.shards.iter().map(ShardRecord::from).collect(),
        rows: &status.shards,
    };
    output::print(args.format, &record)
}

impl From<&ShardStatus> for ShardRecord {
    fn from(status: &ShardStatus) -> Self {
        Self {
            shard: status.shard.map(|shard| shard.to_string()),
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

        let follows = |a: &ShardStatus, b: &ShardStatus| {
            let [a, b] = [a, b].map(|it| it.shard.filter(|_| it.state == State::Missing));
            a.zip(b).is_some_and(|(a, b)| a.index() + 1 == b.index())
        };
        let columns = [
            ("shard", Align::Right),
            ("state", Align::Left),
            ("done", Align::Right),
            ("units", Align::Right),
            ("time left", Align::Right),
            ("file", Align::Left),
        ];
        Sheet { columns, rows: self.rows.chunk_by(follows).map(row).collect() }.write_text(out)
    }
}

impl StatusReport<'_> {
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

/// One shard, or a stretch of missing ones.
fn row(shards: &[ShardStatus]) -> [String; 6] {
    let (first, last) = (&shards[0], &shards[shards.len() - 1]);
    let name = match first.shard.zip(last.shard) {
        Some((first, last)) if first != last => format!("{}-{last}", first.index()),
        Some((shard, _)) => shard.to_string(),
        None => "whole".into(),
    };
    let sum = |of: fn(&ShardStatus) -> f64| shards.iter().map(of).sum::<f64>();
    let left = shards.iter().map(|shard| shard.seconds_left).sum::<Option<f64>>();
    [
        name,
        first.state.name().into(),
        percent(sum(|shard| shard.fraction) / shards.len() as f64),
        format!("{}/{}", sum(|shard| shard.units_done as f64), sum(|shard| shard.units as f64)),
        left.filter(|_| first.state != State::Done).map_or("-".into(), output::duration),
        first.path.iter().map(|path| Text::from(path.display().to_string()).to_string()).collect(),
    ]
}

/// Rounded down, so that 100% means done.
fn percent(fraction: f64) -> String {
    output::percent((1000.0 * fraction).floor() / 1000.0)
}
