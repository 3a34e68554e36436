//! `queens list`

use std::io::{self, Write};

use queens::board::{Format, Lister};

use crate::cli::args::{self, KernelArg, PositionArgs, ProgressArg, Size, ThreadsArg, VariantArgs};
use crate::cli::failure::Failure;

/// List every solution, in lexicographic order
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The side of the board, from 0 to 32, or a rectangle's rows and columns
    #[arg(value_name = "N|RxC", allow_negative_numbers = true, value_parser = args::size)]
    size: Size,

    /// The form of the boards. algebraic ends at n = 26, and svg draws a sheet of up to 20000
    #[arg(long, default_value = "columns", ignore_case = true, value_parser = args::named::<Format>())]
    format: Format,

    /// Stop after this many boards
    #[arg(long, value_name = "K", allow_negative_numbers = true, value_parser = limit)]
    limit: Option<u64>,

    /// List only the least board of each class under rotation and reflection
    #[arg(long)]
    fundamental: bool,

    #[command(flatten)]
    position: PositionArgs,
    #[command(flatten)]
    kernel: KernelArg,
    #[command(flatten)]
    threads: ThreadsArg,
    #[command(flatten)]
    progress: ProgressArg,

    #[command(flatten)]
    variant: VariantArgs,
}

const EXAMPLES: &str = "\
Examples:
  queens list 6
  queens list 8 --fundamental --format board
  queens list 8 --fundamental --format svg > sheet.svg
  queens list 30 --limit 1
  queens list 7 --toroidal
  queens list 8 --queen b4 --queen d5 --format algebraic";

fn limit(text: &str) -> Result<u64, String> {
    args::whole_number(text, "the limit", 0..=u64::MAX)
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let problem = args.variant.problem(&args.size, &args.position)?;
    let _display = args.progress.display(problem.to_string(), true);
    let mut out = io::stdout().lock();
    // On a large board the next piece may be long in coming, so none waits in a buffer.
    let write = |text: &[u8]| out.write_all(text).and_then(|()| out.flush()).map_err(Failure::from);
    let lister = Lister::new(problem).fundamental(args.fundamental).limit(args.limit);
    lister
        .kernel(args.kernel.kernel.0)
        .threads(args.threads.threads)
        .write(args.format, write)
        .map(drop)
}
