//! `queens order` for one order of the rows, with the trace of each placement and removal.

use std::io::{self, Write};
use std::time::Duration;

use queens::board::Square;
use queens::study::{Backtrack, Event, RowOrder};
use serde::Serialize;

use super::{Args, List};
use crate::cli::failure::Failure;
use crate::cli::output::{self, Report};

const NOTE_AFTER: Duration = Duration::from_secs(2);

#[derive(Serialize)]
struct SearchReport<'a> {
    n: u32,
    rows: List<'a>,
    steps: u64,
    squares_tried: u64,
    solution: Option<List<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    trace: Option<Vec<TraceStep>>,
    #[serde(skip)]
    events: &'a [Event],
}

/// A line of CSV.
#[derive(Serialize)]
#[serde(untagged)]
enum Row<'a> {
    Search(&'a SearchReport<'a>),
    Event(&'a TraceStep),
}

pub fn run(args: &Args, order: &RowOrder) -> Result<(), Failure> {
    args.check_n("--rows", order.n())?;
    let events = args.trace.then(|| order.trace()).transpose()?;
    let found = search(args, order)?;
    let format = args.study.format;
    let report = SearchReport {
        n: order.n(),
        rows: List(order.rows(), format),
        steps: found.steps,
        squares_tried: found.squares_tried,
        solution: found.solution.as_ref().map(|board| List(board.columns(), format)),
        trace: events.as_ref().map(|events| events.iter().map(TraceStep::from).collect()),
        events: events.as_deref().unwrap_or_default(),
    };
    output::print(format, &report)
}

/// Nobody knows how far off the first solution is, so notes at doubling times stand in for a bar.
fn search(args: &Args, order: &RowOrder) -> Result<Backtrack, queens::Error> {
    let _display = args.study.progress.display(format!("n = {}", order.n()), true);
    let mut next_note = NOTE_AFTER;
    let mut study = args.study.without_bar().on_progress(|progress| {
        if progress.elapsed >= next_note && !args.study.quiet {
            let time = output::duration(progress.elapsed.as_secs_f64());
            output::message(
                "note",
                format!("no solution yet after {time}; Ctrl-C stops the search"),
            );
            next_note *= 2;
        }
    });
    study.backtrack(order)
}

impl Report for SearchReport<'_> {
    fn write_text(&self, out: &mut impl Write) -> io::Result<()> {
        draw(out, self.n, self.events)?;
        let solution = self.solution.map(|columns| columns.to_string());
        let fields = [
            ("row order", self.rows.to_string()),
            ("steps", self.steps.to_string()),
            ("squares tried", self.squares_tried.to_string()),
            ("solution", solution.unwrap_or("none: the figures are for the whole search".into())),
        ];
        output::fields(out, &fields)
    }

    fn rows(&self) -> impl IntoIterator<Item: Serialize> {
        match &self.trace {
            Some(trace) => trace.iter().map(Row::Event).collect(),
            None => vec![Row::Search(self)],
        }
    }
}

const LINE_WIDTH: usize = 80;
const GAP: &str = "   ";

/// Rows and columns count from 1.
#[derive(Serialize)]
struct TraceStep {
    action: &'static str,
    row: u32,
    column: u32,
}

impl From<&Event> for TraceStep {
    fn from(event: &Event) -> Self {
        let (action, Square { row, column, .. }) = match *event {
            Event::Place(square) => ("place", square),
            Event::Remove(square) => ("remove", square),
        };
        Self { action, row: row + 1, column: column + 1 }
    }
}

/// Draws the board after each event, with an x where a queen has just been taken back.
fn draw(out: &mut impl Write, n: u32, events: &[Event]) -> io::Result<()> {
    let width = (2 * n as usize).max("remove 9,9 ".len()) - 1;
    let mut queens = Vec::new();
    for strip in events.chunks((LINE_WIDTH + GAP.len()) / (width + GAP.len())) {
        let frames: Vec<_> = strip.iter().map(|event| frame(n, event, &mut queens)).collect();
        for line in 0..=n as usize {
            let parts: Vec<_> =
                frames.iter().map(|frame| format!("{:width$}", frame[line])).collect();
            writeln!(out, "{}", parts.join(GAP).trim_end())?;
        }
        writeln!(out)?;
    }
    Ok(())
}

/// Applies the event to `queens`, and gives its title and then the board's rows.
fn frame(n: u32, event: &Event, queens: &mut Vec<Square>) -> Vec<String> {
    match *event {
        Event::Place(square) => queens.push(square),
        Event::Remove(square) => queens.retain(|&queen| queen != square),
    }
    let sign = |square| match *event {
        _ if queens.contains(&square) => "Q",
        Event::Remove(emptied) if emptied == square => "x",
        _ => ".",
    };
    let line =
        |row| (0..n).map(|column| sign(Square::new(row, column))).collect::<Vec<_>>().join(" ");
    let TraceStep { action, row, column } = event.into();
    std::iter::once(format!("{action} {row},{column}")).chain((0..n).map(line)).collect()
}
