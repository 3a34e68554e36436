//! `queens order`: one order of the rows, all of them, or those that a solution gives.

mod all;
mod args;
mod from_solution;
mod list;
mod one;

use queens::study::RowOrder;

use crate::cli::failure::Failure;
use args::Args;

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
