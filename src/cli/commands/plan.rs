//! `queens plan`

use std::io::{self, Write};

use bytesize::ByteSize;
use queens::checkpoint::{Shard, ShardProjection};
use queens::{Problem, Projection};
use serde::Serialize;

use crate::cli::args::{self, EngineArg, ProgressArg, ResourceArgs, Size, VariantArgs};
use crate::cli::failure::Failure;
use crate::cli::output::{self, Format, Report};

/// Project the time and the memory of a count on this machine, from a sample of its work
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The side of the board, from 0 to 32, or a rectangle's rows and columns
    #[arg(value_name = "N|RxC", allow_negative_numbers = true, value_parser = args::size)]
    size: Size,

    #[command(flatten)]
    engine: EngineArg,
    #[command(flatten)]
    resources: ResourceArgs,

    /// Plan only the solutions whose black-square queens stand on these rows, as in `count`
    #[arg(long, value_name = "MASK", allow_negative_numbers = true, value_parser = args::mask)]
    black_rows: Option<u32>,

    /// Also project the time of one of K shards, and the core-hours of all
    #[arg(long, value_name = "K", allow_negative_numbers = true, value_parser = shards)]
    shards: Option<u32>,

    /// The form of the output
    #[arg(long, value_enum, default_value_t = Format::Text, ignore_case = true)]
    format: Format,

    /// Print the bare projected seconds, of a shard if there are shards, and no progress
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
  queens plan 26 --shards 256
  queens plan 26 --memory 2GB --format json";

#[derive(Serialize)]
struct PlanReport {
    #[serde(flatten)]
    whole: Whole,
    #[serde(flatten)]
    shards: Option<Shards>,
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

pub fn run(args: &Args) -> Result<(), Failure> {
    let record = project(args)?;
    let seconds =
        record.shards.as_ref().map_or(record.whole.projected_seconds, |it| it.shard_seconds);
    match args.format {
        Format::Text if args.quiet => Ok(writeln!(io::stdout(), "{seconds:?}")?),
        format => output::print(format, &record),
    }
}

fn project(args: &Args) -> Result<PlanReport, Failure> {
    let problem = Problem::new(args.size.n).with_variant(args.variant.variant(args.size.shape)?);
    let counter = args
        .resources
        .counter(problem.with_black_rows(args.black_rows))
        .engine(args.engine.engine.0);
    let mut display = args.progress.display("sampling", args.quiet);
    let on_progress = |progress| display.update(progress);
    Ok(match args.shards {
        Some(shards) => counter.project_shards(shards, on_progress)?.into(),
        None => PlanReport { whole: counter.project(on_progress)?.into(), shards: None },
    })
}

impl From<ShardProjection> for PlanReport {
    fn from(projection: ShardProjection) -> Self {
        let shards = Shards {
            shards: projection.shards,
            shard_seconds: projection.seconds,
            longest_shard_seconds: projection.longest_seconds,
            core_hours: projection.core_hours,
            shards_timed: projection.shards_timed,
        };
        Self { whole: projection.whole.into(), shards: Some(shards) }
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
        }
    }
}

impl Report for PlanReport {
    fn write_text(&self, out: &mut impl Write) -> io::Result<()> {
        let whole = &self.whole;
        let [time, error] =
            [whole.projected_seconds, whole.projected_error_seconds].map(output::duration);
        let mut fields = vec![
            ("n", whole.n.to_string()),
            ("engine", whole.engine.into()),
            ("device", whole.device.clone()),
            ("kernel", whole.kernel.into()),
            ("threads", whole.threads.to_string()),
            ("units", whole.units.to_string()),
            ("memory", format!("about {:.0}", ByteSize(whole.memory_bytes).display().si())),
            ("projected time", format!("{time} ± {error}, from {} samples", whole.samples)),
        ];
        fields.extend(self.shards.iter().flat_map(|shards| shards.fields(whole)));
        output::fields(out, &fields)
    }

    fn rows(&self) -> impl IntoIterator<Item: Serialize> {
        [(&self.whole, self.shards.as_slice())]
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
