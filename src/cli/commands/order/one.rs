//! `queens order N --rows ...`

use std::io::{self, Write};
use std::time::Duration;

use queens::study::{Backtrack, Event, RowOrder};
use serde::Serialize;

use super::args::Args;
use super::list::List;
use super::trace;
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
    trace: Option<Vec<trace::TraceStep>>,
    #[serde(skip)]
    events: &'a [Event],
}

/// A line of CSV.
#[derive(Serialize)]
#[serde(untagged)]
enum Row<'a> {
    Search(&'a SearchReport<'a>),
    Event(&'a trace::TraceStep),
}

pub fn run(args: &Args, order: &RowOrder) -> Result<(), Failure> {
    args.check_n("--rows", order.n())?;
    let events = args.trace.then(|| order.trace()).transpose()?;
    let found = search(args, order)?;
    let format = args.study.format;
    let record = SearchReport {
        n: order.n(),
        rows: List(order.rows(), format),
        steps: found.steps,
        squares_tried: found.squares_tried,
        solution: found.solution.as_ref().map(|board| List(board.columns(), format)),
        trace: events.as_ref().map(|events| events.iter().map(trace::TraceStep::from).collect()),
        events: events.as_deref().unwrap_or_default(),
    };
    output::print(format, &record)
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
        trace::draw(out, self.n, self.events)?;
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
