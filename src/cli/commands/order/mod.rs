//! `queens order`: one order of the rows, all of them, or those that a solution gives.

mod all;
mod from_solution;
mod one;

use queens::study::RowOrder;
use serde::{Serialize, Serializer};

use crate::cli::args::{self, PlotArg, StudyArgs};
use crate::cli::failure::Failure;
use crate::cli::output::Format;

pub fn run(args: &Args) -> Result<(), Failure> {
    if args.plot.plot.is_some() && !args.all {
        return Err(Failure::Usage("--plot draws the steps of all orders, and needs --all".into()));
    }
    match (&args.from_solution, &args.rows, args.n) {
        (Some(board), ..) => from_solution::run(args, board),
        (_, Some(order), _) => one::run(args, order),
        (.., Some(n)) if args.all => all::run(args, n),
        (.., Some(n)) => one::run(args, &RowOrder::natural(n)?),
        (None, None, None) => unreachable!("the parser asks for one of the three"),
    }
}

/// Show how the order of the rows changes the work of backtracking
///
/// Rows are filled in the given order, and columns are tried from left to right. A step is one
/// queen taken back before the first solution is reached.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The side of the board, from 0 to 32. --rows and --from-solution imply it
    #[arg(allow_negative_numbers = true, value_parser = args::board_size)]
    #[arg(required_unless_present_any = ["rows", "from_solution"])]
    pub n: Option<u32>,

    /// The order of the rows, from 1 at the top [default: from the top down]
    #[arg(long, value_name = "R,R,...", allow_hyphen_values = true, value_parser = row_order)]
    pub rows: Option<RowOrder>,

    /// Show each placement and removal, for n up to 10
    #[arg(long)]
    pub trace: bool,

    /// Go through all n! orders, for n up to 13
    #[arg(long, conflicts_with_all = ["rows", "trace"])]
    pub all: bool,

    /// Derive the orders that find this solution and its images with no step: a board such as 2,4,1,3, a file, or -
    #[arg(long, value_name = "BOARD", conflicts_with_all = ["rows", "trace", "all"])]
    pub from_solution: Option<String>,

    #[command(flatten)]
    pub plot: PlotArg,
    #[command(flatten)]
    pub study: StudyArgs,
}

const EXAMPLES: &str = "\
Examples:
  queens order 7 --rows 1,7,5,2,6,3,4
  queens order 4 --trace
  queens order 9 --all --plot orders.svg
  queens order --from-solution 2,4,1,3";

impl Args {
    /// Checks N, if it was given, against the rows that an option brought.
    pub fn check_n(&self, option: &str, rows: u32) -> Result<(), Failure> {
        match self.n {
            Some(n) if n != rows => {
                Err(Failure::Usage(format!("{option} has {rows} rows, but n = {n}")))
            }
            _ => Ok(()),
        }
    }
}

fn row_order(text: &str) -> Result<RowOrder, String> {
    let words = text.split(|sign: char| sign.is_whitespace() || ",;()[]".contains(sign));
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    let n = words.len() as u32;
    if !(1..=queens::MAX_N).contains(&n) {
        return Err(format!("give from 1 to {} rows, with commas between them", queens::MAX_N));
    }
    let mut rows = Vec::new();
    for word in words {
        let what = format!("in a list of {n}, the row {word}");
        let row = args::whole_number(word, &what, 1..=n)? - 1;
        if rows.contains(&row) {
            return Err(format!("row {word} comes twice"));
        }
        rows.push(row);
    }
    RowOrder::new(rows).map_err(|error| error.to_string())
}

/// Rows or columns as people count them, from 1: an array in JSON, and elsewhere one word.
#[derive(Clone, Copy)]
pub struct List<'a>(pub &'a [u32], pub Format);

impl List<'_> {
    fn numbers(&self) -> impl Iterator<Item = u32> {
        self.0.iter().map(|index| index + 1)
    }
}

impl std::fmt::Display for List<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        // A spreadsheet would take 1,2 for a number.
        let separator = if self.1 == Format::Csv { " " } else { "," };
        let words: Vec<String> = self.numbers().map(|number| number.to_string()).collect();
        formatter.pad(&words.join(separator))
    }
}

impl Serialize for List<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.1 {
            Format::Json => serializer.collect_seq(self.numbers()),
            _ => serializer.collect_str(self),
        }
    }
}
