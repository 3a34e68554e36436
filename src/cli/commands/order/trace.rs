//! `queens order --trace`: each placement and removal, as records or as a strip of small boards.

use std::io::{self, Write};

use queens::board::Square;
use queens::study::Event;
use serde::Serialize;

const LINE_WIDTH: usize = 80;
const GAP: &str = "   ";

/// Rows and columns count from 1.
#[derive(Serialize)]
pub struct TraceStep {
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
pub fn draw(out: &mut impl Write, n: u32, events: &[Event]) -> io::Result<()> {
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
