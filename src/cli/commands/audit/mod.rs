//! `queens audit`

mod report;

use std::path::PathBuf;

use queens::checkpoint::Sample;

use super::merge;
use crate::cli::args::{self, ProgressArg, ResourceArgs};
use crate::cli::failure::Failure;
use crate::cli::output::{self, TextOrJson};
use report::Findings;

/// Recount a random sample of a checkpoint's units, and say what that shows
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A checkpoint, or several of one count
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// How many units to recount
    #[arg(long, value_name = "UNITS", default_value_t = 300, allow_negative_numbers = true, value_parser = sample_size)]
    sample: u32,

    /// Picks the sample. For someone else's file, choose one that they could not know
    #[arg(long, default_value_t = 1, allow_negative_numbers = true, value_parser = args::seed)]
    seed: u64,

    /// Recount every unit
    #[arg(long, conflicts_with = "sample")]
    all: bool,

    #[command(flatten)]
    resources: ResourceArgs,

    /// The form of the output
    #[arg(long, value_enum, default_value_t = TextOrJson::Text, ignore_case = true)]
    format: TextOrJson,

    /// Print no report and no progress: the exit status is the answer
    #[arg(short, long)]
    quiet: bool,

    #[command(flatten)]
    progress: ProgressArg,
}

const EXAMPLES: &str = "\
Examples:
  queens audit q20.ckpt --kernel portable
  queens audit q26/*.ckpt --sample 3000 --seed 1850";

fn sample_size(text: &str) -> Result<u32, String> {
    args::whole_number(text, "the sample", 1..=u32::MAX)
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let findings = investigate(args)?;
    let faults = findings.faults();
    let written = match args.format {
        TextOrJson::Text if args.quiet => Ok(()),
        format => output::print(format, &findings),
    };
    if faults.is_empty() { written } else { Err(Failure::Failed(faults.join("\n"))) }
}

fn investigate(args: &Args) -> Result<Findings, Failure> {
    let merge = merge::read(&args.files)?;
    if merge.units_done() == 0 && merge.units() > 0 {
        return Err(Failure::Usage("there is no finished unit to audit".into()));
    }
    let means = args.resources.counter(merge.problem().n);
    let seed = Some(args.seed).filter(|_| !args.all && (args.sample as usize) < merge.units_done());
    let sample =
        seed.map_or(Sample::All, |seed| Sample::Random { size: args.sample as usize, seed });
    let mut display = args.progress.display("the audit", args.quiet);
    let audit = merge.audit(means, sample, |progress| display.update(progress))?;
    Ok(Findings { count: merge.count(), merge, audit, seed })
}
