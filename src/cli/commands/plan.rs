//! `queens plan`

use std::io::{self, Write};
use std::ops::RangeInclusive;

use bytesize::ByteSize;
use queens::checkpoint::{Shard, ShardProjection};
use queens::{Counter, Problem, Projection};
use serde::Serialize;

use crate::cli::args::{self, EngineArg, ProgressArg, ResourceArgs, Size, VariantArgs};
use crate::cli::failure::Failure;
use crate::cli::output::{self, Column, Format, Report, Stream, Table};

/// Project the time and the memory of a count on this machine, from a sample of its work
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The side of the board, from 0 to 32, a range that includes both ends, or a rectangle's rows
    /// and columns
    #[arg(value_name = "N|A..B|RxC", allow_negative_numbers = true, value_parser = args::sizes)]
    sizes: Size<RangeInclusive<u32>>,

    #[command(flatten)]
    engine: EngineArg,
    #[command(flatten)]
    resources: ResourceArgs,

    /// Plan a count of the classes under rotation and reflection, as in `count`
    #[arg(long)]
    fundamental: bool,

    /// Plan only the solutions whose black-square queens stand on these rows, as in `count`
    #[arg(long, value_name = "MASK", allow_negative_numbers = true, value_parser = args::mask)]
    black_rows: Option<u32>,

    /// Also project the time of one of K shards, and the core-hours of all
    #[arg(long, value_name = "K", allow_negative_numbers = true, value_parser = shards)]
    shards: Option<u32>,

    /// Also cut the count into K ranges of equal work, for `count --units`
    #[arg(long, value_name = "K", allow_negative_numbers = true, value_parser = ranges)]
    #[arg(conflicts_with = "shards")]
    ranges: Option<u32>,

    /// The form of the output
    #[arg(long, value_enum, default_value_t = Format::Text, ignore_case = true)]
    format: Format,

    /// Print only the projected seconds, of a shard with --shards, or only the ranges of --ranges
    #[arg(short, long)]
    quiet: bool,

    #[command(flatten)]
    progress: ProgressArg,

    #[command(flatten)]
    variant: VariantArgs,
}

const EXAMPLES: &str = "\
Examples:
  queens plan 24
  queens plan 20..24
  queens plan 26 --shards 256
  queens plan 26 --ranges 64 --quiet
  queens plan 26 --memory 2GB --format json";

#[derive(Serialize)]
struct PlanReport<'a> {
    #[serde(flatten)]
    whole: Whole,
    #[serde(flatten)]
    shards: Option<Shards>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ranges: Option<Vec<String>>,
    /// There if the text is a row of a table of sizes.
    #[serde(skip)]
    table: Option<&'a Table>,
}

/// What a line of CSV has of the ranges.
#[derive(Serialize)]
struct RangeField<'a> {
    range: &'a str,
}

#[derive(Serialize)]
struct Whole {
    n: u32,
    engine: &'static str,
    kernel: &'static str,
    threads: usize,
    units: u32,
    memory_bytes: u64,
    projected_seconds: f64,
    projected_error_seconds: f64,
    samples: usize,
    device: String,
    longest_unit_seconds: f64,
}

#[derive(Serialize)]
struct Shards {
    shards: u32,
    shard_seconds: f64,
    longest_shard_seconds: f64,
    core_hours: f64,
    shards_timed: u32,
}

fn shards(text: &str) -> Result<u32, String> {
    args::whole_number(text, "the number of shards", 1..=Shard::MAX_SHARDS)
}

fn ranges(text: &str) -> Result<u32, String> {
    args::whole_number(text, "the number of ranges", 1..=Shard::MAX_SHARDS)
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let variant = args.variant.variant(args.sizes.shape)?;
    let counter = |n| {
        let problem = Problem::new(n).with_variant(variant).with_black_rows(args.black_rows);
        args.resources.counter(problem).engine(args.engine.engine.0).fundamental(args.fundamental)
    };
    let (first, last) = args.sizes.n.clone().into_inner();
    let for_one_n = args.ranges.map(|_| "--ranges").or(args.black_rows.map(|_| "--black-rows"));
    if let Some(option) = for_one_n.filter(|_| first < last) {
        return Err(Failure::Usage(format!("{option} needs one n, not a range")));
    }
    if args.format == Format::Text && args.quiet {
        return (first..=last).try_for_each(|n| print_bare(args, n, &counter(n)));
    }
    if first == last {
        return output::print(args.format, &project(args, first, &counter(first))?);
    }

    let mut columns = vec![
        Column::number("n", 2),
        Column::text("engine", 0),
        Column::number("units", 7),
        Column::number("memory", 7),
        Column::number("time", 10),
        Column::number("error", 10),
        Column::number("longest unit", 0),
    ];
    columns.extend(args.shards.map(|_| Column::number("time of a shard", 0)));
    let table = Table::new(columns);
    let mut stream = Stream::new(io::stdout(), args.format).under(&table);
    let outcome = (first..=last).try_for_each(|n| {
        Ok(stream.push(&PlanReport { table: Some(&table), ..project(args, n, &counter(n))? })?)
    });
    let closed = stream.finish();
    outcome.and(closed.map_err(Failure::from))
}

/// The ranges come from the units' estimated costs alone, so nothing is timed for them.
fn print_bare(args: &Args, n: u32, counter: &Counter) -> Result<(), Failure> {
    if let Some(ranges) = args.ranges {
        let lines = counter.ranges(ranges)?.into_iter().map(|range| format!("{range}\n"));
        return Ok(io::stdout().write_all(String::from_iter(lines).as_bytes())?);
    }
    let PlanReport { whole, shards, .. } = project(args, n, counter)?;
    let seconds = shards.map_or(whole.projected_seconds, |shards| shards.shard_seconds);
    Ok(writeln!(io::stdout(), "{seconds:?}")?)
}

fn project(args: &Args, n: u32, counter: &Counter) -> Result<PlanReport<'static>, Failure> {
    let mut display = args.progress.display(format!("sampling n = {n}"), args.quiet);
    let on_progress = |progress| display.update(progress);
    let (whole, shards) = match args.shards {
        Some(shards) => {
            let projection = counter.project_shards(shards, on_progress)?;
            (projection.whole.clone(), Some(projection.into()))
        }
        None => (counter.project(on_progress)?, None),
    };
    let ranges = args.ranges.map(|ranges| counter.ranges(ranges)).transpose()?;
    let ranges = ranges.map(|ranges| ranges.iter().map(ToString::to_string).collect());
    Ok(PlanReport { whole: whole.into(), shards, ranges, table: None })
}

impl From<ShardProjection> for Shards {
    fn from(projection: ShardProjection) -> Self {
        Self {
            shards: projection.shards,
            shard_seconds: projection.seconds,
            longest_shard_seconds: projection.longest_seconds,
            core_hours: projection.core_hours,
            shards_timed: projection.shards_timed,
        }
    }
}

impl From<Projection> for Whole {
    fn from(projection: Projection) -> Self {
        Self {
            n: projection.n,
            engine: projection.engine.name(),
            kernel: projection.kernel.name(),
            threads: projection.threads,
            units: projection.units,
            memory_bytes: projection.memory,
            projected_seconds: projection.seconds,
            projected_error_seconds: projection.error_seconds,
            samples: projection.samples,
            device: projection.device.to_string(),
            longest_unit_seconds: projection.longest_unit_seconds,
        }
    }
}

impl Report for PlanReport<'_> {
    fn write_text(&self, out: &mut impl Write) -> io::Result<()> {
        let whole = &self.whole;
        let [time, error, longest] =
            [whole.projected_seconds, whole.projected_error_seconds, whole.longest_unit_seconds]
                .map(output::duration);
        let memory = format!("{:.0}", ByteSize(whole.memory_bytes).display().si());
        if let Some(table) = self.table {
            let [n, units] = [whole.n, whole.units].map(|number| number.to_string());
            let mut cells = vec![n, whole.engine.into(), units, memory, time, error, longest];
            cells.extend(self.shards.iter().map(|shards| output::duration(shards.shard_seconds)));
            return table.write_row(out, &cells);
        }
        let mut fields = vec![
            ("n", whole.n.to_string()),
            ("engine", whole.engine.into()),
            ("device", whole.device.clone()),
            ("kernel", whole.kernel.into()),
            ("threads", whole.threads.to_string()),
            ("units", whole.units.to_string()),
            ("memory", format!("about {memory}")),
            ("projected time", format!("{time} ± {error}, from {} samples", whole.samples)),
            ("longest unit", format!("about {longest}")),
        ];
        fields.extend(self.shards.iter().flat_map(|shards| shards.fields(whole)));
        if let Some(ranges) = self.ranges.as_ref().filter(|ranges| !ranges.is_empty()) {
            let each = output::duration(whole.projected_seconds / ranges.len() as f64);
            fields.push(("ranges", format!("{}, of about {each} each, and set-up", ranges.len())));
            fields.extend(ranges.iter().map(|range| ("", range.clone())));
        }
        output::fields(out, &fields)
    }

    fn rows(&self) -> impl IntoIterator<Item: Serialize> {
        let row = |range: Vec<_>| (&self.whole, self.shards.as_slice(), range);
        match &self.ranges {
            Some(ranges) => ranges.iter().map(|range| row(vec![RangeField { range }])).collect(),
            None => vec![row(Vec::new())],
        }
    }
}

impl Shards {
    /// From this many, a shard has so few units that their estimated costs no longer average out.
    const UNEVEN_FROM: u32 = 1000;

    fn fields(&self, whole: &Whole) -> Vec<(&'static str, String)> {
        let [mean, longest] =
            [self.shard_seconds, self.longest_shard_seconds].map(output::duration);
        let source = match self.shards_timed {
            0 => "sampled".into(),
            timed => format!("from counting {timed} of them"),
        };
        let hours = output::figure(self.core_hours);
        let ratio = self.shard_seconds * f64::from(self.shards) / whole.projected_seconds;
        let ratio = ratio.is_finite().then(|| format!(", {ratio:.2} times one run"));
        let mut fields = vec![
            ("shards", self.shards.to_string()),
            ("time of a shard", format!("{mean} on average, set-up included, {source}")),
            ("core-hours", format!("{hours} in all{}", ratio.unwrap_or_default())),
        ];
        if self.shards > whole.units {
            fields.push((
                "note",
                format!("some shards have no unit, and the longest takes {longest}"),
            ));
        } else if self.shards >= Self::UNEVEN_FROM {
            fields.push(("note", "shards this small differ by up to 2.2 times".into()));
        }
        fields
    }
}
