//! `queens check`

mod report;
mod score;
mod source;

use std::io::{self, Write};
use std::path::PathBuf;

use queens::board::MAX_SIDE;
use queens::variant::Shape;
use queens::{Cancel, Census, Problem};

use self::report::Checked;
use self::score::{Judged, Options, check_all, is_open};
use crate::cli::args::{self, Size, VariantArgs};
use crate::cli::failure::Failure;
use crate::cli::output::{self, TextOrJson, plural};

/// Check whether boards are solutions
///
/// Reads columns from 0 or 1, grids, (row, column) pairs, chess squares and FEN, with the labels,
/// frames and prose that other programs print around them. A board may have 10000000 rows, a grid
/// 10000, and a line 128 MiB.
///
/// The exit status is 0 if every board was read and is a solution, 1 if one is not, and 2 if the
/// text is malformed or ambiguous.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A file of one board or many, - for standard input, or a board itself
    #[arg(value_name = "FILE|-|BOARD", required = true)]
    boards: Vec<PathBuf>,

    /// Also require every solution of the boards' size, each once, and say how many there are
    #[arg(long, conflicts_with = "orbit")]
    complete: bool,

    /// Also print each board's images under the eight symmetries, and the least of them
    #[arg(long, conflicts_with = "quiet")]
    orbit: bool,

    /// The form of the output
    #[arg(long, value_enum, default_value_t = TextOrJson::Text, ignore_case = true)]
    format: TextOrJson,

    /// Report only the boards that are not solutions
    #[arg(short, long)]
    quiet: bool,

    #[command(flatten)]
    variant: VariantArgs,

    /// The boards' size, which a rectangle needs [default: as the boards show it]
    #[arg(long, value_name = "N|RxC", allow_negative_numbers = true, value_parser = size)]
    size: Option<Size>,
}

fn size(text: &str) -> Result<Size, String> {
    args::size_of(text, |side| args::whole_number(side, "a side", 1..=MAX_SIDE))
}

const EXAMPLES: &str = "\
Examples:
  queens check 2,4,1,3
  echo 15863724 | queens check - --orbit
  queens list 8 | queens check - --complete
  queens list 8x10 | queens check - --size 8x10";

pub fn run(args: &Args) -> Result<(), Failure> {
    // `check 8x10 FILE` has the size where the other commands have it.
    let (size, boards) = match (&args.size, &args.boards[..]) {
        (None, [first, rest @ ..]) if !rest.is_empty() => {
            let size =
                first.to_str().and_then(|word| size(word).ok().filter(|_| word.contains('x')));
            (size.clone(), if size.is_some() { rest } else { &args.boards })
        }
        (size, boards) => (size.clone(), boards),
    };
    let variant = args.variant.variant(size.as_ref().map_or(Shape::Square, |size| size.shape))?;
    let n = size.map(|size| size.n);
    let fills_square = variant.shape == Shape::Square && variant.queens.is_none();
    if args.orbit && !fills_square {
        return Err(Failure::Usage("--orbit is for square boards with a queen in each row".into()));
    }
    variant.check(n.unwrap_or_default())?;
    let mut input = source::open(boards, fills_square)?;
    let mut census = Census::new(variant);
    let is_brief = args.quiet || args.complete && args.format == TextOrJson::Text;
    let options = Options { format: args.format, is_brief, has_end: boards[0].is_file() };
    let score = check_all(options, &mut input, |input| {
        // With a queen in each row a board shows its own size, and so may be in any form.
        let entry = match fills_square {
            true => input.reader.next().transpose(),
            false => input.reader.next_of_shape(n, variant.shape),
        };
        let advice =
            if fills_square || n.is_some() { "" } else { ". --size gives the board's size" };
        let Some(entry) = entry.map_err(|error| input.failure(format!("{error}{advice}")))? else {
            return Ok(None);
        };
        let problem = Problem::new(n.unwrap_or(entry.board.n())).with_variant(variant);
        let fault = queens::board::fault(&problem, &entry.board);
        let is_counted = args.complete && problem.n == entry.board.n();
        let duplicate_of = if is_counted { census.add(&entry.board, entry.line)? } else { None };
        let (is_faulty, is_duplicate) = (fault.is_some(), duplicate_of.is_some());
        let report = Checked { entry, problem, fault, duplicate_of, with_orbit: args.orbit };
        Ok(Some(Judged { report, is_faulty, is_duplicate }))
    })?;

    let coverage = census.coverage(&Cancel::new())?;
    let coverage =
        Vec::from_iter(coverage.iter().map(|it| (it.n, it.to_string(), it.is_complete())));
    for (n, text, _) in &coverage {
        match args.format {
            TextOrJson::Text => _ = is_open(writeln!(io::stdout(), "n = {n}: {text}"))?,
            TextOrJson::Json => output::message(&format!("n = {n}"), text),
        }
    }
    let skipped = input.reader.skipped_lines() as usize;
    if !args.quiet || skipped > 0 {
        let (boards, lines) = (plural(score.boards, "board"), plural(skipped, "line"));
        output::message("note", format!("read {boards}, skipped {lines}"));
    }
    score.faults()?;
    match coverage.iter().find(|&&(_, _, is_complete)| !is_complete) {
        Some((n, ..)) => {
            Err(Failure::Failed(format!("these are not the solutions for n = {n}, each once")))
        }
        None => Ok(()),
    }
}
