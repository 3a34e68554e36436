//! `queens merge`

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use queens::Counter;
use queens::checkpoint::{Merge, Share, Subject, files_in};

use super::count::report::{CountReport, Layout, Unfinished};
use crate::cli::args::{ProgressArg, ReportArgs, ThreadsArg, variant_arguments};
use crate::cli::failure::Failure;
use crate::cli::output::{FileKind, Format, OutputFile};
use crate::cli::{output, signals};

/// More commands than this, or more files in one command, are too many for people to read.
const MOST_LISTED: usize = 10;

/// Sum the checkpoints of a count's shards or ranges, and compare the count with the published one
#[derive(clap::Args)]
#[command(after_help = EXAMPLE)]
pub struct Args {
    /// Checkpoints of one count, or folders of them. They may overlap
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// Also write all their units and runs into this one checkpoint, in a fixed order
    #[arg(short, long, value_name = "RECORD")]
    output: Option<PathBuf>,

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
  queens merge a.ckpt b.ckpt --output q14.ckpt";

pub fn run(args: &Args) -> Result<(), Failure> {
    let check = |path: &PathBuf| OutputFile::check_for(path, FileKind::Checkpoint);
    let output = args.output.as_ref().map(check).transpose()?;
    let merge = read(&args.files)?;
    if let Some((file, path)) = output.zip(args.output.as_ref()) {
        if path != Path::new("-") {
            merge.check_replaces(path)?;
        }
        file.write(merge.text())?;
        // Where no report follows, this is the only place for the hash.
        if merge.units_done() < merge.units() || args.report.quiet {
            let (name, units, hash) = (path.display(), merge.units_done(), merge.hash());
            output::message("saved", format!("{name} has {units} units, with the SHA-256 {hash}"));
        }
    }
    let count = if args.fundamental {
        let _display = args.progress.display("the symmetric solutions", args.report.quiet);
        let resources =
            Counter::new(0).threads(args.threads.threads).cancel_with(signals::cancel());
        merge.fundamental(resources)?
    } else {
        merge.count()?
    };
    let Some(count) = count else { return Err(incomplete(&merge, args)) };
    let layout = Layout::of(std::slice::from_ref(&count.problem));
    let mut report =
        CountReport::new(output::stdout(), &args.report, layout).with_effort((&merge).into());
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

/// Reports what is missing, with the shell commands that count it and then merge again.
fn incomplete(merge: &Merge, args: &Args) -> Failure {
    let tasks = merge.tasks();
    let separate = tasks.iter().flatten().map(|task| (task.share, task.path.clone()));
    let is_short = tasks.as_ref().is_some_and(|tasks| tasks.len() <= MOST_LISTED);
    let (listed, advice) = match &tasks {
        _ if is_short => (commands(merge, args, separate.clone(), false), String::new()),
        _ => {
            let rest = merge.missing_range().map(|range| (range.into(), None));
            let mut advice = "\nTo share the first among machines, give each a part of its range \
                              and a checkpoint of its own."
                .to_owned();
            advice.extend(tasks.as_ref().map(|tasks| {
                format!(" Or take the {} separate commands from --format json.", tasks.len())
            }));
            (commands(merge, args, rest, true), advice)
        }
    };
    if args.report.format != Format::Text {
        let all = tasks.is_some().then(|| commands(merge, args, separate, false));
        let (out, all) = (&mut output::stdout(), all.as_ref().unwrap_or(&listed));
        // A closed pipe must not turn status 3 into success.
        let _ = Unfinished::from(merge).write(out, args.report.format, all);
    }
    Failure::Incomplete(format!(
        "the files lack {} of {} units, so there is no total. These commands finish the job:\n  {}{advice}",
        merge.units() - merge.units_done(),
        merge.units(),
        listed.join("\n  ")
    ))
}

/// A count for each share, in its file if it has one, and then the merge.
fn commands(
    merge: &Merge,
    args: &Args,
    shares: impl IntoIterator<Item = (Share, Option<PathBuf>)>,
    skips: bool,
) -> Vec<String> {
    let mut inputs = as_few_paths(&args.files);
    let home = home(&inputs[0]).to_owned();
    let skip = inputs.iter().filter(|_| skips).map(|path| format!(" --skip {}", quoted(path)));
    let (count, skip, mut commands) = (count_command(merge), String::from_iter(skip), Vec::new());
    let given: HashSet<_> = inputs.iter().cloned().collect();
    for (share, path) in shares {
        let option = match share {
            Share::Whole => String::new(),
            Share::Shard(shard) => format!(" --shard {shard}"),
            Share::Range(range) => format!(" --units {range}"),
        };
        let path = path.unwrap_or_else(|| {
            let path = new_file(merge, share, &home);
            inputs.extend((!given.contains(&path) && !given.contains(&home)).then(|| path.clone()));
            path
        });
        commands.push(format!("{count}{option}{skip} --checkpoint {}", quoted(&path)));
    }
    let mut last = "queens merge".to_owned();
    last.extend(args.fundamental.then_some(" --fundamental"));
    last.extend(as_few_paths(&inputs).iter().map(|path| format!(" {}", quoted(path))));
    let output = args.output.as_ref().filter(|&path| path != Path::new("-"));
    last.extend(output.map(|path| format!(" --output {}", quoted(path))));
    commands.push(last);
    commands
}

/// The same files. If they are many, a folder stands for its files where they are all that it has.
fn as_few_paths(paths: &[PathBuf]) -> Vec<PathBuf> {
    if paths.len() <= MOST_LISTED {
        return paths.to_vec();
    }
    let mut by_folder = BTreeMap::<_, Vec<PathBuf>>::new();
    for path in paths {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
        by_folder.entry(folder.unwrap_or(Path::new("."))).or_default().push(path.clone());
    }
    let shorten = |(folder, files): (&Path, Vec<PathBuf>)| {
        let names: HashSet<_> = files.iter().map(|file| file.file_name()).collect();
        let is_all = files_in(&[folder]).is_ok_and(|found| {
            let found: HashSet<_> = found.iter().map(|file| file.file_name()).collect();
            // A file that is yet to be made will be found there too.
            let is_found = |file: &PathBuf| found.contains(&file.file_name()) || !file.exists();
            found.is_subset(&names) && files.iter().all(is_found)
        });
        if is_all { vec![folder.to_owned()] } else { files }
    };
    by_folder.into_iter().flat_map(shorten).collect()
}

/// The folder for new files: the first that was given, or that of the first file.
fn home(first: &Path) -> &Path {
    match first.parent() {
        _ if first.is_dir() => first,
        Some(folder) if first.is_file() => folder,
        _ => Path::new(""),
    }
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

/// A name in the folder that no file with anything else in it has. The first choice is the one
/// that `scripts/slurm-count.sh` uses, so a shard that was left out of the merge is not redone.
fn new_file(merge: &Merge, share: Share, folder: &Path) -> PathBuf {
    let n = merge.problem().n;
    let stem = match share {
        Share::Whole => format!("q{n}"),
        Share::Shard(shard) => format!("q{n}-{}-of-{}", shard.index(), shard.shards()),
        Share::Range(range) => format!("q{n}-{range}"),
    };
    let is_usable = |path: &Path| {
        !path.exists()
            || path.metadata().is_ok_and(|file| file.is_file() && file.len() == 0)
            || Subject::read(path).is_ok_and(|it| {
                (&it.problem, it.engine, it.share) == (merge.problem(), merge.engine(), share)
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
