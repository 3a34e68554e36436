//! `queens solve`

use std::io::{self, BufWriter, IsTerminal, Write};
use std::time::Duration;

use queens::board::{Board, Format, MAX_SIDE};
use queens::solve::{Attempt, Budget, Ending, Method, Solver};
use queens::variant::Shape;
use queens::{Cancel, Problem, Published};
use serde::{Serialize, Serializer};

use crate::cli::args::{
    self, KernelArg, PositionArgs, ProgressArg, Size, StepLimitArg, ThreadsArg, VariantArgs,
    WeightsArgs,
};
use crate::cli::failure::Failure;
use crate::cli::{output, signals};

/// Find one solution
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The side of the board, or a rectangle's rows and columns
    #[arg(value_name = "N|RxC", allow_negative_numbers = true, value_parser = size)]
    size: Size,

    /// The way to find it [default: formula, or constraint for a position]
    #[arg(long, ignore_case = true, value_parser = args::method())]
    method: Option<&'static Method>,

    /// Decides the board that a random search finds [default: 0]
    #[arg(long, allow_negative_numbers = true, value_parser = args::seed)]
    seed: Option<u64>,

    /// Give up after this long, as in 10 or 5m, with exit status 4 [default: 60s, but none for
    /// formula, backtrack and min-conflicts, or with --step-limit]
    #[arg(long, value_name = "TIME", allow_hyphen_values = true, value_parser = args::seconds)]
    time_limit: Option<Duration>,
    #[command(flatten)]
    steps: StepLimitArg,

    /// On giving up, still print the best board so far
    #[arg(long)]
    best: bool,

    /// The form of the board. algebraic ends at n = 26, svg at 1000, board and leetcode at 10000
    /// [default: columns, and on a terminal the board too; board for a cube]
    #[arg(long, ignore_case = true, value_parser = args::named::<Format>())]
    format: Option<Format>,

    #[command(flatten)]
    progress: ProgressArg,

    #[command(flatten, next_help_heading = "Positions and weights")]
    position: PositionArgs,
    #[command(flatten)]
    weights: WeightsArgs,

    #[command(flatten, next_help_heading = "Options of --method backtrack")]
    kernel: KernelArg,
    #[command(flatten)]
    threads: ThreadsArg,

    #[command(flatten)]
    variant: VariantArgs,
}

const EXAMPLES: &str = "\
Examples:
  queens solve 8 --format board
  queens solve 100 --method genetic --seed 7
  queens solve 8 --queen d5 --format svg > board.svg
  queens solve 11 --cube
  queens solve 20 --weights costs.csv --format json
  queens order 4 --trace    Walk through backtracking, one queen at a time";

/// The longest side of a board that is drawn unasked. It fills a terminal of 80 columns.
const MAX_DRAWN_SIDE: u32 = 40;

/// What JSON says of a board beyond its queens.
#[derive(Serialize)]
struct HowFound {
    /// Only where a cube's most queens were asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    proved: Option<bool>,
    method: &'static str,
    steps: u64,
    /// Only of a board that is no solution.
    #[serde(skip_serializing_if = "Option::is_none")]
    conflicts: Option<u64>,
    #[serde(flatten)]
    weighed: Option<Weighed>,
}

#[derive(Serialize)]
struct Weighed {
    #[serde(serialize_with = "whole_if_exact")]
    weight: f64,
    optimal: bool,
}

fn whole_if_exact<S: Serializer>(&weight: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    let is_whole = weight.fract() == 0.0 && weight.abs() < 2f64.powi(53);
    if is_whole {
        serializer.serialize_i64(weight as i64)
    } else {
        serializer.serialize_f64(weight)
    }
}

fn size(text: &str) -> Result<Size, String> {
    args::size_of(text, |side| args::whole_number(side, "n", 0..=MAX_SIDE))
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let problem = args.variant.problem(&args.size, &args.position)?;
    let (n, shape) = (problem.n, problem.variant.shape);
    let is_drawn = shape == Shape::Cube && Format::Board.check(n, shape).is_ok();
    let format = args.format.unwrap_or(if is_drawn { Format::Board } else { Format::Columns });
    format.check(n, shape)?;

    let budget = Budget::default().time(args.time_limit).steps(args.steps.step_limit);
    let budget = budget.kernel(args.kernel.kernel.0).threads(args.threads.threads);
    let solver = Solver::new(problem.clone()).method(args.method).seed(args.seed).budget(budget);
    // A signal ends a weighted search, but the best solution so far is still printed.
    let (solver, cancel) = match args.weights.read(n)? {
        None => (solver, Cancel::new()),
        Some(weights) if args.weights.maximize => (solver.maximize(weights), signals::cancel()),
        Some(weights) => (solver.minimize(weights), signals::cancel()),
    };
    let solver = solver.cancel_with(cancel.clone());

    let display = args.progress.display(problem.to_string(), true);
    let attempt = solver.run()?;
    drop(display);
    let limits = args::limits(solver.time_limit(), args.steps.step_limit);
    let reported = report(args, &problem, &attempt, format, &limits);
    if cancel.is_cancelled() { Err(Failure::Interrupted) } else { reported }
}

/// `limits` is the budget in words.
fn report(
    args: &Args,
    problem: &Problem,
    attempt: &Attempt,
    format: Format,
    limits: &str,
) -> Result<(), Failure> {
    let &Attempt { ref ending, method, steps, conflicts, weight, .. } = attempt;
    let is_proved = matches!(ending, Ending::Solved(_));
    let mut how = HowFound {
        proved: problem.queens().is_none().then_some(is_proved),
        method,
        steps,
        conflicts: None,
        weighed: weight.map(|weight| Weighed { weight, optimal: is_proved }),
    };
    let board = match ending {
        Ending::Solved(board) | Ending::Unproved(board) => board,
        Ending::Impossible => {
            let theorem =
                problem.variant.theorem(problem.n).map(|it| format!(", by theorem ({it})"));
            let cause = format!("no solution exists for {problem}{}", theorem.unwrap_or_default());
            return Err(Failure::Failed(cause));
        }
        Ending::GaveUp(None) => {
            return Err(Failure::GaveUp(format!(
                "the search for {problem} reached its limit of {limits}"
            )));
        }
        Ending::GaveUp(Some(board)) => {
            how.conflicts = Some(conflicts);
            if args.best {
                // The status must say that it gave up, whatever becomes of the board.
                _ = print(args, board, format, &how);
            }
            let conflicts = output::plural(conflicts as usize, "conflict");
            return Err(Failure::GaveUp(format!(
                "{method} reached its limit of {limits}; its best board has {conflicts}"
            )));
        }
    };
    print(args, board, format, &how)?;

    let proof = if is_proved { "proved" } else { "not proved" };
    if let Some(weight) = weight.filter(|_| format != Format::Json) {
        let extreme = if args.weights.maximize { "greatest" } else { "least" };
        output::message("weight", format!("{weight}, {proof} to be the {extreme}"));
    } else if how.proved.is_some() && format != Format::Json {
        let placed = output::plural(board.queens().len(), problem.variant.piece.name());
        let published = Published::of(problem).filter(|_| !is_proved);
        let published = published.map(|most| format!("; {} gives {}", most.source, most.count));
        let published = published.unwrap_or_default();
        output::message("note", format!("{placed}, {proof} to be the most that fit{published}"));
    }
    Ok(())
}

fn print(args: &Args, board: &Board, format: Format, how: &HowFound) -> io::Result<()> {
    let (mut out, object) = (BufWriter::new(io::stdout().lock()), serde_json::to_string(how)?);
    format.write_with(&mut out, board, &object[1..object.len() - 1])?;
    let fits = board.shape().sides(board.n()).iter().all(|&side| side <= MAX_DRAWN_SIDE);
    if args.format.is_none() && format != Format::Board && fits && io::stdout().is_terminal() {
        writeln!(out)?;
        Format::Board.write(&mut out, board)?;
    }
    out.flush()
}
