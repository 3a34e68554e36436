//! `queens merge`

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};

use queens::Counter;
use queens::checkpoint::{Merge, Task};

use super::count::report::{CountReport, Layout};
use super::count::unfinished::Unfinished;
use crate::cli::args::{ProgressArg, ReportArgs, ThreadsArg, variant_arguments};
use crate::cli::failure::Failure;
use crate::cli::{output, signals};

/// Sum the checkpoints of a count's shards, and compare the count with the published one
#[derive(clap::Args)]
#[command(after_help = EXAMPLE)]
pub struct Args {
    /// Checkpoints of one count. They may overlap
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// Give the classes of solutions under rotation and reflection. It counts the symmetric ones now
    #[arg(long)]
    fundamental: bool,

    #[command(flatten)]
    threads: ThreadsArg,
    #[command(flatten)]
    report: ReportArgs,
    #[command(flatten)]
    progress: ProgressArg,
}

const EXAMPLE: &str = "\
Example:
  queens count 14 --shard 1/2 --checkpoint a.ckpt
  queens count 14 --shard 2/2 --checkpoint b.ckpt
  queens merge a.ckpt b.ckpt";

pub fn run(args: &Args) -> Result<(), Failure> {
    let merge = read(&args.files)?;
    let count = if args.fundamental {
        let _display = args.progress.display("the symmetric solutions", args.report.quiet);
        let resources =
            Counter::new(0).threads(args.threads.threads).cancel_with(signals::cancel());
        merge.fundamental(resources)?
    } else {
        merge.count()?
    };
    let Some(count) = count else {
        let commands = commands_to_finish(&merge, args);
        // A closed pipe must not turn status 3 into success.
        let _ = Unfinished::from(&merge).write(&mut io::stdout(), args.report.format, &commands);
        return Err(Failure::Incomplete(format!(
            "the files lack {} of {} units, so there is no total. These commands finish the job:\n  {}",
            merge.units() - merge.units_done(),
            merge.units(),
            commands.join("\n  ")
        )));
    };
    let layout = Layout::of(std::slice::from_ref(&count.problem));
    let mut report =
        CountReport::new(io::stdout(), &args.report, layout).with_effort((&merge).into());
    let outcome = report.push(&count);
    report.finish(outcome)
}

/// Reads the files, and warns of what in them counts for nothing.
pub fn read(files: &[PathBuf]) -> Result<Merge, Failure> {
    Ok(Merge::read(files).inspect(warn)?)
}

pub fn warn(merge: &Merge) {
    for path in merge.files_without_header() {
        let name = path.display();
        output::message("warning", format!("{name} is empty, or ends inside its header"));
    }
    for damage in merge.damage() {
        output::message("warning", format!("{damage}; only its good records are used"));
    }
}

/// Shell commands: a count for each task, and then the merge.
fn commands_to_finish(merge: &Merge, args: &Args) -> Vec<String> {
    let given: HashSet<_> = args.files.iter().collect();
    let mut files = args.files.clone();
    let (count, mut commands) = (count_command(merge), Vec::new());
    for task in merge.tasks() {
        let path = task.path.clone().unwrap_or_else(|| new_file(merge, &task, &files[0]));
        let shard = task.shard.map_or(String::new(), |shard| format!(" --shard {shard}"));
        commands.push(format!("{count}{shard} --checkpoint {}", quoted(&path)));
        if task.path.is_none() && !given.contains(&path) {
            files.push(path);
        }
    }
    let files: Vec<String> = files.iter().map(|path| quoted(path)).collect();
    let option = if args.fundamental { " --fundamental" } else { "" };
    commands.push(format!("queens merge{option} {}", files.join(" ")));
    commands
}

/// The command for the files' problem and engine.
fn count_command(merge: &Merge) -> String {
    let problem = merge.problem();
    let board = variant_arguments(problem.n, problem.variant);
    let mut command = format!("queens count {board} --engine {}", merge.engine());
    command.extend(problem.black_rows.map(|mask| format!(" --black-rows {mask:#x}")));
    let Some(position) = &problem.position else { return command };
    format!("printf '%s\\n' {} | {command} --board -", position.to_string().replace('/', " "))
}

/// A name beside `sibling` that no file with anything else in it has. The first choice is the one
/// that `scripts/slurm-count.sh` uses, so a shard that was left out of the merge is not redone.
fn new_file(merge: &Merge, task: &Task, sibling: &Path) -> PathBuf {
    let share = task.shard.map(|shard| format!("-{}-of-{}", shard.index(), shard.shards()));
    let stem = format!("q{}{}", merge.problem().n, share.unwrap_or_default());
    let folder = sibling.parent().filter(|_| sibling.is_file()).unwrap_or(Path::new(""));
    let is_usable = |path: &Path| {
        !path.exists()
            || path.metadata().is_ok_and(|file| file.is_file() && file.len() == 0)
            || Merge::read(&[path]).is_ok_and(|other| {
                (other.problem(), other.engine()) == (merge.problem(), merge.engine())
            })
    };
    let mut path = folder.join(format!("{stem}.ckpt"));
    for attempt in 2.. {
        if is_usable(&path) {
            break;
        }
        path.set_file_name(format!("{stem}.{attempt}.ckpt"));
    }
    path
}

/// The path as one word of a shell command, and never as an option.
fn quoted(path: &Path) -> String {
    let name = path.to_string_lossy();
    let name = if name.starts_with('-') { format!("./{name}") } else { name.into() };
    shlex::try_quote(&name).expect("arguments have no NUL").into()
}
