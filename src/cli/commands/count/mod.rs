//! `queens count`

mod checkpoint;
pub mod effort;
mod range;
pub mod report;
pub mod verdict;

use std::ops::RangeInclusive;

use queens::checkpoint::{Share, Subject};
use queens::variant::{Shape, Variant};
use queens::{Count, Counter, Partials, Problem};

use crate::cli::args::{
    self, EngineArg, PlotArg, PositionArgs, ProgressArg, ReportArgs, ResourceArgs, SequenceFormat,
    Size, TimeLimitArg, VariantArgs,
};
use crate::cli::failure::Failure;
use crate::cli::{output, signals};
use checkpoint::CheckpointArgs;
use report::{CountReport, Layout};

/// Count the solutions, and compare the count with the published one
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The side of the board, from 0 to 32, a range that includes both ends, or a rectangle's rows
    /// and columns. It may be left out to resume a checkpoint
    #[arg(value_name = "N|A..B|RxC", allow_negative_numbers = true, value_parser = args::sizes)]
    #[arg(required_unless_present = "checkpoint")]
    sizes: Option<Size<RangeInclusive<u32>>>,

    #[command(flatten)]
    engine: EngineArg,
    #[command(flatten)]
    resources: ResourceArgs,

    /// Count the classes of solutions under rotation and reflection
    #[arg(long)]
    fundamental: bool,

    /// Also list the count in parts: by the column of the first row's queen, or by the number of
    /// queens on black squares
    #[arg(long, value_name = "BY", ignore_case = true, value_parser = args::named::<Partials>())]
    partials: Option<Partials>,

    /// Count only solutions whose black-square queens stand on these rows: bit r for row r, hex (0x..) or decimal
    #[arg(long, value_name = "MASK", allow_negative_numbers = true, value_parser = args::mask)]
    black_rows: Option<u32>,

    #[command(flatten)]
    position: PositionArgs,

    #[command(flatten)]
    checkpoint: CheckpointArgs,

    #[command(flatten)]
    time_limit: TimeLimitArg,

    /// The form of the output
    #[arg(long, value_enum, default_value_t = SequenceFormat::Text, ignore_case = true)]
    format: SequenceFormat,

    /// Print the bare count, and no progress
    #[arg(short, long)]
    quiet: bool,

    #[command(flatten)]
    progress: ProgressArg,

    #[command(flatten)]
    plot: PlotArg,

    #[command(flatten)]
    variant: VariantArgs,
}

const EXAMPLES: &str = "\
Examples:
  queens count 14
  queens count 1..12 --format csv
  queens count 1..18 --plot times.svg
  queens count 22 --checkpoint q22.ckpt
  queens count --checkpoint q22.ckpt --time-limit 8h
  queens count 8 --partials first-row
  queens count 1..19 --toroidal --format bfile
  queens count 8x10 --queens 5";

impl Args {
    /// What is to be counted, and which share of it. Without a size, the checkpoint says.
    fn problems(&self) -> Result<(Vec<Problem>, Share), Failure> {
        let share = self.checkpoint.share();
        let Some(Size { n: sizes, shape }) = self.sizes.clone() else {
            let stored = self.stored()?;
            return Ok((vec![stored.problem], share.unwrap_or(stored.share)));
        };
        let problem = |n| {
            let problem = self.variant.problem(&Size { n, shape }, &self.position)?;
            Ok(problem.with_black_rows(self.black_rows))
        };
        Ok((sizes.map(problem).collect::<Result<_, Failure>>()?, share.unwrap_or_default()))
    }

    fn stored(&self) -> Result<Subject, Failure> {
        let is_plain = self.variant.variant(Shape::Square)? == Variant::default();
        if !is_plain || self.position.is_given() || self.black_rows.is_some() {
            let cause =
                "give the whole problem, with its size, or let the checkpoint say all of it";
            return Err(Failure::Usage(cause.into()));
        }
        let path =
            self.checkpoint.checkpoint.as_ref().expect("the parser asks for one or the other");
        Subject::read(path).map_err(|error| {
            Failure::Usage(format!("{error}. To begin a new count, give the board's size"))
        })
    }

    fn is_range(&self) -> bool {
        self.sizes.as_ref().is_some_and(|sizes| sizes.n.start() != sizes.n.end())
    }

    fn counter(&self, problem: Problem) -> Counter {
        let counter = self.resources.counter(problem).engine(self.engine.engine.0);
        counter.fundamental(self.fundamental).partials(self.partials)
    }

    fn report(&self) -> ReportArgs {
        ReportArgs { format: self.format.into(), quiet: self.quiet }
    }

    /// An option in use that makes no sense for a range of sizes.
    fn option_for_one_n(&self) -> Option<&'static str> {
        let options = [
            ("--checkpoint", self.checkpoint.checkpoint.is_some()),
            ("--shard", self.checkpoint.shard.is_some()),
            ("--units", self.checkpoint.units.is_some()),
            ("--black-rows", self.black_rows.is_some()),
            ("--queen", !self.position.queens.is_empty()),
            ("--board", self.position.board.is_some()),
        ];
        options.into_iter().find_map(|(name, given)| given.then_some(name))
    }
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let (is_range, is_bfile) = (args.is_range(), args.format == SequenceFormat::Bfile);
    if let Some(option) = args.option_for_one_n().filter(|_| is_range) {
        return Err(Failure::Usage(format!("{option} needs one n, not a range")));
    }
    if args.plot.plot.is_some() && !is_range {
        return Err(Failure::Usage(
            "--plot draws time against n: give a range, as in 1..16".into(),
        ));
    }
    let plot_file = args.plot.check()?;
    if is_bfile && args.partials.is_some() {
        return Err(Failure::Usage("a b-file has one value for each n, and no --partials".into()));
    }
    let needs_whole = (args.partials.map(|_| "--partials"))
        .or(args.fundamental.then_some("--fundamental"))
        .or(is_bfile.then_some("--format bfile"));
    let (problems, share) = args.problems()?;
    args.checkpoint.check(share, needs_whole)?;
    let mut layout = Layout::of(&problems);
    (layout.partials, layout.is_bfile) = (args.partials, is_bfile);
    // What any size would refuse is refused before the first is counted.
    if is_range && (layout.is_variant || args.resources.has_memory_cap()) {
        problems.iter().rev().try_for_each(|problem| args.counter(problem.clone()).check())?;
    }
    let mut report = CountReport::new(output::stdout(), &args.report(), layout);
    let others = args.checkpoint.others()?;
    let outcome = args.time_limit.enforce(signals::cancel(), || {
        problems.into_iter().try_for_each(|problem| {
            let count = match &args.checkpoint.checkpoint {
                Some(path) => checkpoint::count(args, problem, share, path, others.as_ref())?,
                None => Some(count_unsaved(args, problem)?),
            };
            count.map_or(Ok(()), |count| report.push(&count))
        })
    });
    // A range that was cut short still shows the sizes that it finished.
    let summarised = if is_range { report.summarise() } else { Ok(()) };
    let drawn = plot_file.and_then(|file| Some(file.write(&range::plot(report.counts())?)));
    report.finish(drawn.unwrap_or(Ok(())).and(outcome).and(summarised))
}

/// Counts without a checkpoint, and says so if the work is too long to risk.
fn count_unsaved(args: &Args, problem: Problem) -> Result<Count, Failure> {
    let name = problem.to_string();
    let (mut display, mut has_advised) = (args.progress.display(&name, args.quiet), false);
    Ok(args.counter(problem).run_with_progress(|progress| {
        display.update(progress);
        if progress.calls_for_a_checkpoint() && !std::mem::replace(&mut has_advised, true) {
            let alone = if args.is_range() { " alone" } else { "" };
            let advice = format!(
                "{name} may take over ten minutes, and a stop would lose all of it. \
                 To keep its work, start it again{alone} with --checkpoint FILE"
            );
            display.message("note", &advice);
        }
    })?)
}
