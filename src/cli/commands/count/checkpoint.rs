//! `--checkpoint`, and the options that divide a count.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use queens::checkpoint::{
    Checkpoint, Event, Label, Merge, Outcome, Shard, Share, ShareRun, UnitRange,
};
use queens::{Count, Error, Problem};

use super::Args;
use super::report::Unfinished;
use crate::cli::args::ReportArgs;
use crate::cli::commands::merge;
use crate::cli::failure::Failure;
use crate::cli::output::{self, Format, Text};

#[derive(clap::Args)]
pub struct CheckpointArgs {
    /// Record each finished unit in this file, and resume from what it already has
    #[arg(long, value_name = "FILE")]
    pub checkpoint: Option<PathBuf>,

    /// Count only share I of K, with I from 1. Needs --checkpoint; `queens merge` sums the files
    #[arg(long, value_name = "I/K", allow_hyphen_values = true)]
    pub shard: Option<Shard>,

    /// Count only these units, from 0 and with both ends included. Needs --checkpoint;
    /// `queens plan --ranges` gives ranges of equal work
    #[arg(long, value_name = "A..B", allow_hyphen_values = true, conflicts_with = "shard")]
    pub units: Option<UnitRange>,

    /// Leave out of the shard or the range the units that this checkpoint, or this folder of them,
    /// already has. May be repeated
    #[arg(long, value_name = "PATH")]
    skip: Vec<PathBuf>,

    /// Note this name of the machine or the contributor in the checkpoint
    #[arg(long, value_name = "NAME")]
    label: Option<Label>,
}

impl CheckpointArgs {
    pub fn share(&self) -> Option<Share> {
        self.shard.map(Share::Shard).or(self.units.map(Share::Range))
    }

    /// `needs_whole` is an option in use that only a whole count can answer.
    pub fn check(&self, share: Share, needs_whole: Option<&str>) -> Result<(), Failure> {
        let (option, kind) =
            if share.shard().is_some() { ("--shard", "shard") } else { ("--units", "range") };
        let (is_whole, has_file) = (share == Share::Whole, self.checkpoint.is_some());
        let cause = match needs_whole.filter(|_| !is_whole) {
            Some("--fundamental") => format!(
                "--fundamental needs the whole count, not a {kind}: count the {kind}s without it, \
                 and give it to `queens merge`"
            ),
            Some(other) => format!("{other} needs the whole count, not a {kind}"),
            None if !is_whole && !has_file => {
                format!("{option} needs --checkpoint FILE, to keep its units in")
            }
            None if is_whole && !self.skip.is_empty() => "--skip needs --shard or --units".into(),
            None if self.label.is_some() && !has_file => {
                "--label needs --checkpoint FILE, to be noted in".into()
            }
            None => return Ok(()),
        };
        Err(Failure::Usage(cause))
    }

    /// The files of `--skip`.
    pub fn others(&self) -> Result<Option<Merge>, Failure> {
        (!self.skip.is_empty()).then(|| merge::read(&self.skip)).transpose()
    }
}

/// Counts with a checkpoint. A shard or a range has no count, and is reported here.
pub fn count(
    args: &Args,
    problem: Problem,
    share: Share,
    path: &Path,
    others: Option<&Merge>,
) -> Result<Option<Count>, Failure> {
    let of_share = if share == Share::Whole { String::new() } else { format!("{share} of ") };
    let mut display = args.progress.display(format!("{of_share}{problem}"), args.quiet);
    let checkpoint = match others {
        Some(others) => Checkpoint::open_skipping(path, args.counter(problem), share, others)?,
        None => Checkpoint::open(path, args.counter(problem), share)?,
    };
    let (done, units, name) = (checkpoint.units_done(), checkpoint.units(), path.display());
    if let Some(damage) = checkpoint.damage() {
        output::message(
            "warning",
            format!("{damage}; units with no good record are counted again"),
        );
    }
    if done > 0 && !args.quiet {
        let label = if done < units { "resuming" } else { "finished" };
        output::message(label, format!("{name} has {done} of {units} units"));
    }
    let checkpoint = checkpoint.label(args.checkpoint.label.clone());
    let outcome = checkpoint.run_with_events(|event| match event {
        Event::Progress(progress) => display.update(progress),
        Event::Warning(warning) => display.message("warning", &warning.to_string()),
        _ => {}
    });
    drop(display);
    match outcome {
        Ok(Outcome::Whole(count)) => return Ok(Some(count)),
        Ok(Outcome::Share(run)) => report_share(&run, path, &args.report())?,
        Err(Error::Cancelled) => {
            let advice =
                format!("every unit that was finished is in {name}; the same command resumes");
            output::message("saved", advice);
            return Err(Failure::Interrupted);
        }
        Err(error) => return Err(error.into()),
    }
    Ok(None)
}

fn report_share(run: &ShareRun, path: &Path, report: &ReportArgs) -> io::Result<()> {
    let out = &mut io::stdout();
    if report.format != Format::Text || report.quiet {
        return Unfinished::from(run).write(out, report.format, &[]);
    }
    let ShareRun { problem, share, units, .. } = run;
    let time = output::duration(run.elapsed.as_secs_f64());
    let name = Text::from(path.display().to_string());
    let (title, kind) = match share.shard() {
        Some(shard) => (format!("Shard {shard}"), "shard"),
        None => (share.to_string().replace("range", "Range"), "range"),
    };
    let units = if *units == 1 { "1 unit is".into() } else { format!("{units} units are") };
    writeln!(out, "{title} of {problem} is done after {time}. Its {units} in {name}.")?;
    writeln!(out, "A {kind} has no count: `queens merge` sums the files of all the {kind}s.")
}
