//! The search under one order of the rows, a queen at a time.

use queens_board::{Board, Square, bits};
use queens_count::Error;
use queens_count::run::{Meter, Stopped};

use super::RowOrder;
use super::attacks::Attacks;
use crate::{Study, check_size};

/// The work of a search up to its first solution or, if there is none, to its end.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Backtrack {
    /// The queens that it took back.
    pub steps: u64,
    /// The squares that it tried, attacked or not.
    pub squares_tried: u64,
    /// The first solution.
    pub solution: Option<Board>,
}

/// One change that a search makes to the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// It puts a queen here.
    Place(Square),
    /// It takes this queen back, which is one step.
    Remove(Square),
}

impl Study<'_> {
    /// Searches in this order, on one thread. Nothing shows how far off the first solution is, so
    /// the share of the work that is done stays 0.
    ///
    /// # Errors
    ///
    /// Fails if the study is cancelled.
    pub fn backtrack(&mut self, order: &RowOrder) -> Result<Backtrack, Error> {
        let work = |order: &&RowOrder, meter: &Meter| {
            let mut steps = 0;
            let solution = order.first_solution(|event| {
                steps += u64::from(matches!(event, Event::Remove(_)));
                if steps % (1 << 16) == 0 { meter.advance(0.0) } else { Ok(()) }
            })?;
            // The search tries all n squares of the row that follows a queen that it takes back. It
            // tries the rows of the solution up to their queens, or else all of the first row.
            let n = u64::from(order.n());
            let rest = if solution.is_some() { n * (n + 1) / 2 } else { n };
            Ok(Backtrack { steps, squares_tried: n * steps + rest, solution })
        };
        Ok(self.tasks().map(&[order], work)?.remove(0))
    }
}

impl RowOrder {
    /// The largest board whose search can be traced.
    pub const MAX_TRACE_N: u32 = 10;

    /// Every placement and removal, up to the first solution.
    ///
    /// # Errors
    ///
    /// Fails if there are more than [`MAX_TRACE_N`](Self::MAX_TRACE_N) rows.
    pub fn trace(&self) -> Result<Vec<Event>, Error> {
        check_size(self.n(), Self::MAX_TRACE_N, "a trace")?;
        let mut events = Vec::new();
        self.first_solution(|event| {
            events.push(event);
            Ok(())
        })?;
        Ok(events)
    }

    pub(super) fn first_solution(
        &self,
        mut observe: impl FnMut(Event) -> Result<(), Stopped>,
    ) -> Result<Option<Board>, Stopped> {
        let mut columns = vec![0; self.rows().len()];
        let solved = fill(self.rows(), Attacks::none(self.n()), &mut columns, &mut observe)?;
        Ok(solved.then(|| Board::new(columns).expect("the queens are on the board")))
    }
}

/// Says whether the rows can be filled, and if so leaves their queens in `columns`.
fn fill(
    rows: &[u32],
    attacks: Attacks,
    columns: &mut [u32],
    observe: &mut impl FnMut(Event) -> Result<(), Stopped>,
) -> Result<bool, Stopped> {
    let &[row, ref later @ ..] = rows else { return Ok(true) };
    for column in bits::ones(attacks.open(row)) {
        observe(Event::Place(Square::new(row, column)))?;
        if fill(later, attacks.with_queen(row, column), columns, observe)? {
            columns[row as usize] = column;
            return Ok(true);
        }
        observe(Event::Remove(Square::new(row, column)))?;
    }
    Ok(false)
}
