//! `queens label`

mod report;

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::time::Instant;

use clap::ArgGroup;
use queens::apply::label::{Digraph, EdgeList, Header, Labeler, Outcome};

use crate::cli::args::{self, ProgressArg, TimeLimitArg};
use crate::cli::failure::Failure;
use crate::cli::output;
use report::{Answer, LabelReport};

/// Find a queen labeling of a digraph
///
/// A queen labeling numbers the vertices 1 to v so that no two arcs have the same sum of their ends,
/// and no two the same difference. The exit status is 1 if there is none, and 4 if the time limit
/// comes first.
#[derive(clap::Args)]
#[command(group = ArgGroup::new("digraph").required(true))]
#[command(mut_arg("time_limit", |limit| limit.default_value("60s")))]
#[command(after_help = "Examples:
  queens label arcs.csv --format json
  queens label --triangles 10 --format dot | dot -Tsvg > triangles.svg")]
pub struct Args {
    /// An edge list, with one arc on each line, or - for standard input
    #[arg(group = "digraph")]
    file: Option<PathBuf>,

    /// Label a centre with arcs to K leaves
    #[arg(long, value_name = "K", group = "digraph", allow_negative_numbers = true, value_parser = k)]
    star: Option<u32>,

    /// Label K arcs that share no vertex
    #[arg(long, value_name = "K", group = "digraph", allow_negative_numbers = true, value_parser = k)]
    matching: Option<u32>,

    /// Label K directed 3-cycles that share no vertex
    #[arg(long, value_name = "K", group = "digraph", allow_negative_numbers = true, value_parser = k)]
    triangles: Option<u32>,

    /// The file's first row names its columns. Usual names, such as source and target, need no option
    #[arg(long, conflicts_with_all = ["no_header", "star", "matching", "triangles"])]
    header: bool,

    /// The file's first row is an arc, even if it looks like a header
    #[arg(long, conflicts_with_all = ["star", "matching", "triangles"])]
    no_header: bool,

    /// The form of the output
    #[arg(long, value_enum, default_value_t = Format::Text, ignore_case = true)]
    format: Format,

    #[command(flatten)]
    limit: TimeLimitArg,

    /// Show no progress
    #[arg(short, long)]
    quiet: bool,

    #[command(flatten)]
    progress: ProgressArg,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Dot,
}

fn k(text: &str) -> Result<u32, String> {
    args::whole_number(text, "K", 1..=Digraph::MAX_K)
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let digraph = digraph(args)?;
    let start = Instant::now();
    let outcome = {
        let _progress = args.progress.display("labeling", args.quiet);
        args.limit.run(|cancel| Labeler::new().cancel_with(cancel).label(&digraph))
    };
    let answer = match &outcome {
        Ok(Outcome::Labeled(labeling)) => Answer::Labeled(labeling),
        Ok(Outcome::Impossible(obstacle)) => Answer::Impossible(obstacle.to_string()),
        Err(Failure::GaveUp(limit)) => Answer::GaveUp(limit.clone()),
        Err(_) => return outcome.map(drop),
    };
    let printed = print(args.format, &LabelReport::new(&digraph, answer, start.elapsed()));
    // A closed pipe must not turn these into a success.
    match outcome? {
        Outcome::Labeled(_) => printed,
        Outcome::Impossible(obstacle) => {
            Err(Failure::Failed(format!("no queen labeling exists: {obstacle}")))
        }
    }
}

fn digraph(args: &Args) -> Result<Digraph, Failure> {
    let Some(path) = &args.file else {
        let family = (args.star.map(Digraph::star).or(args.matching.map(Digraph::matching)))
            .or(args.triangles.map(Digraph::triangles));
        return Ok(family.expect("the parser requires a file or a family")?);
    };
    let header = match (args.header, args.no_header) {
        (true, _) => Header::Present,
        (_, true) => Header::Absent,
        _ => Header::Detect,
    };
    let (name, text) = args::read_text(path, EdgeList::MAX_MEBIBYTES as u64)?;
    let list = EdgeList::parse(&text, header)
        .map_err(|error| Failure::Usage(format!("{name}: {error}")))?;
    list.notes.iter().for_each(|note| output::message("note", note));
    Ok(list.digraph)
}

fn print(format: Format, record: &LabelReport) -> Result<(), Failure> {
    match format {
        Format::Text => output::print(output::Format::Text, record),
        Format::Json => output::print(output::Format::Json, record),
        Format::Dot => {
            let mut out = BufWriter::new(io::stdout().lock());
            record.write_dot(&mut out)?;
            Ok(out.flush()?)
        }
    }
}
