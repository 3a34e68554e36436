//! The reader: each board's first row shows its form.

use std::io::Read;
use std::str::FromStr;

use super::columns::{self, Lists};
use super::entry::Entry;
use super::grid::{self, Grid};
use super::lone::{self, LoneNumbers};
use super::numbers::is_permutation;
use super::row::{Gap, Kind, Row};
use super::rows::Rows;
use super::{chess, pairs, parameters, position, shaped};
use crate::Error;
use crate::{Board, MAX_GRID_SIDE, Position, Shape, Square};

/// Reads boards one by one, in time linear in the text and with one board in memory.
///
/// It takes lists of columns, grids, (row, column) pairs, chess squares and FEN, with the labels,
/// frames and prose that programs print around them. Text that has two readings is an error, and
/// the first error ends it.
///
/// ```
/// use queens_board::Reader;
///
/// let text = "My boards\nq = [1, 3, 0, 2];\nA1 B2  # no good\n";
/// let mut reader = Reader::new(text.as_bytes());
/// assert!(reader.next().unwrap()?.board.fault().is_none());
/// assert!(reader.next().unwrap()?.board.fault().is_some());
/// assert_eq!(reader.title(), Some((1, "My boards")));
/// # Ok::<(), queens_board::Error>(())
/// ```
pub struct Reader<R> {
    rows: Rows<R>,
    lists: Lists,
    lone_numbers: LoneNumbers,
    boards: u64,
    last: Form,
    /// The letters of the last board's label.
    last_label: String,
    /// The grid after the last one given, if it had to be read to make sure of that one.
    ahead: Option<Grid>,
    failed: bool,
}

/// The forms of a board that bear on how the next is read.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    Digits(usize),
    Flat,
    Other,
}

impl<R: Read> Reader<R> {
    /// A reader of UTF-8, or of UTF-16 with a byte-order mark. It has its own buffer.
    pub fn new(input: R) -> Self {
        Self {
            rows: Rows::new(input),
            lists: Lists::default(),
            lone_numbers: LoneNumbers::default(),
            boards: 0,
            last: Form::Other,
            last_label: String::new(),
            ahead: None,
            failed: false,
        }
    }

    /// The number and the text of the first line, if reading has skipped it as a title.
    pub fn title(&self) -> Option<(u64, &str)> {
        self.rows.title()
    }

    /// How many lines of prose, comments and headings have been skipped so far. Empty lines, rules
    /// and frames do not count.
    pub fn skipped_lines(&self) -> u64 {
        self.rows.skipped_lines()
    }

    /// Reads the text as one position of the n × n board: a grid in which `Q` is a fixed queen, `x`
    /// a forbidden square and `.` a free one, or ASP facts, or a parameter file of CSPLib.
    ///
    /// # Errors
    ///
    /// Fails if the text is anything else, or is for another size.
    pub fn position(&mut self, n: impl Into<Option<u32>>) -> Result<Position, Error> {
        self.position_of(n.into())
    }

    /// The next board of any number of queens. A cube is its layers, one after another. Without `n`,
    /// the first row of a list or a grid gives the side.
    ///
    /// # Errors
    ///
    /// Fails if the text is no board of this shape, or ends inside a cube.
    pub fn next_of_shape(&mut self, n: Option<u32>, shape: Shape) -> Result<Option<Entry>, Error> {
        let Some(n) = n.map_or_else(|| self.next_side(), |n| Ok(Some(n)))? else { return Ok(None) };
        let [layers, rows, columns] = shape.sides(n);
        let (mut first_line, mut queens) = (None, Vec::new());
        let stacked = layers.checked_mul(rows).filter(|_| layers > 1);
        if let Some((line, squares)) = stacked.and_then(|all| self.next_in_one_row(all, columns)) {
            let unstacked = |at: Square| Square { layer: at.row / n, row: at.row % n, ..at };
            (first_line, queens) = (Some(line), squares.into_iter().map(unstacked).collect());
        }
        let layers_to_come = if first_line.is_some() { 0 } else { layers };
        for layer in 0..layers_to_come {
            let Some((line, squares)) = self.next_on(rows, columns)? else {
                let cause = format!("the cube that begins here ends after {layer} of {n} layers");
                return first_line.map_or(Ok(None), |line| Err(Error::malformed(line, cause)));
            };
            first_line.get_or_insert(line);
            queens.extend(squares.iter().map(|&at| Square { layer, ..at }));
        }
        let placed = |line| match Board::with_queens(n, shape, queens) {
            Ok(board) => Ok(Entry { line, board }),
            Err(error) => Err(Error::malformed(line, error.to_string())),
        };
        first_line.map(placed).transpose()
    }

    /// The line and the queens of the next board, which has this shape and any number of queens.
    pub(crate) fn next_on(
        &mut self,
        rows: u32,
        columns: u32,
    ) -> Result<Option<(u64, Vec<Square>)>, Error> {
        shaped::read(&mut self.rows, rows, columns)
    }

    /// The same, if the board stands on one line or in one bracket. Its queens may be off the board.
    fn next_in_one_row(&mut self, rows: u32, columns: u32) -> Option<(u64, Vec<Square>)> {
        shaped::in_one_row(&mut self.rows, rows, columns)
    }

    /// The side of the next board, if that is square, with any number of queens.
    fn next_side(&mut self) -> Result<Option<u32>, Error> {
        shaped::side(&mut self.rows)
    }

    fn position_of(&mut self, n: Option<u32>) -> Result<Position, Error> {
        let text = self.rows.pieces.text.rest()?;
        if let Some(position) = parameters::read(&text, n) {
            return position;
        }
        let mut rows = Rows::new(text.as_bytes());
        let position = position::read(&text, &mut rows, n);
        rows.title().into_iter().for_each(|(line, _)| self.rows.skip(line));
        position
    }

    fn entry(&mut self) -> Result<Option<Entry>, Error> {
        if let Some(grid) = self.ahead.take() {
            return self.made_sure(grid).map(Some);
        }
        loop {
            let above = self.fillers();
            let width = above.first().and_then(Row::cells).map_or(0, |cells| cells.len());
            if width > 3
                && above.len() == width
                && above[0].text.contains(|c| !super::cells::is_separator(c))
            {
                return Ok(Some(Entry::from_queens(above[0].line, width as u32, Vec::new())));
            }
            let Some(row) = self.rows.pop() else { return Ok(None) };
            let (line, is_list) = (row.line, matches!(row.kind, Kind::Numbers(_)));
            let label: String = row.label.matches(char::is_alphabetic).collect();
            match self.board(row, &above)? {
                Some(entry) => {
                    self.last_label = label;
                    return Ok(Some(entry));
                }
                None if is_list && !label.is_empty() && label == self.last_label => {
                    let cause = "this has the label of a board, but too few columns";
                    return Err(Error::malformed(line, cause));
                }
                None => self.rows.skip(line),
            }
        }
    }

    /// Takes the fillers up to the next row, and returns the last that are alike and lie together.
    fn fillers(&mut self) -> Vec<Row> {
        let mut fillers: Vec<Row> = Vec::new();
        while let Some(next) = self.rows.front() {
            let is_filler = next.filler().is_some();
            let is_whole = fillers
                .last()
                .and_then(Row::cells)
                .is_some_and(|cells| cells.len() == fillers.len() && cells.len() > 3);
            let differs = is_filler
                && fillers.last().is_some_and(|last| last.text.trim() != next.text.trim());
            if next.gap > Gap::Rule || differs || fillers.len() > MAX_GRID_SIDE as usize {
                if is_whole && fillers[0].text.contains(|c| !super::cells::is_separator(c)) {
                    break;
                }
                fillers.clear();
            }
            if !is_filler {
                break;
            }
            fillers.extend(self.rows.pop());
        }
        fillers
    }

    /// The board that begins with this row, or `None` if the row turns out to be no part of one.
    fn board(&mut self, row: Row, above: &[Row]) -> Result<Option<Entry>, Error> {
        let rows = &mut self.rows;
        let digits = if let Kind::Lone(digits, _) = &row.kind {
            Form::Digits(digits.len())
        } else {
            Form::Other
        };
        if let Some(columns) = lone::column(&row, rows) {
            let cause =
                "these numbers, one on each line, are no board: put a board's columns on one line";
            return if is_permutation(&columns) {
                columns::entry(&row, columns).map(Some)
            } else {
                Err(row.error(cause))
            };
        } else if self.lone_numbers.is_note(&row, rows, self.boards, self.last == digits) {
            return Ok(None);
        }
        let follows_flat = std::mem::replace(&mut self.last, digits) == Form::Flat;
        if let Some(entry) = grid::flat(&row, rows, follows_flat) {
            self.last = Form::Flat;
            return entry.map(Some);
        } else if let Some(entry) = grid::spaced(&row, rows) {
            return Ok(Some(entry));
        } else if grid::begins(&row, rows) {
            let grid = grid::read(&row, above, rows, false)?;
            return grid.map(|grid| self.made_sure(grid)).transpose();
        } else if pairs::begins(&row) {
            return pairs::read(&row, rows);
        }
        match row.kind {
            Kind::Unreadable(error) => Err(error),
            Kind::Fen(n, queens) => Ok(Some(Entry::from_queens(row.line, n, queens))),
            Kind::Squares(names) => chess::squares(&names, row.line).map(Some),
            Kind::Heading(table) => {
                self.lists.table = Some(table);
                // `a1 a2 a3 a4` names columns only if a table follows.
                let names: Vec<String> = super::cells::words(&row.text).map(String::from).collect();
                let heads_table = rows.peek(Gap::Rule).is_some_and(|next| {
                    next.cells().is_some() && !row.text.starts_with(['a', 'A'])
                });
                Ok(chess::squares(&names, row.line).ok().filter(|_| !heads_table))
            }
            _ => self.lists.read(&row, rows),
        }
    }

    /// The grid's board, once it is known that the rows straight below it make another grid.
    fn made_sure(&mut self, grid: Grid) -> Result<Entry, Error> {
        if grid.goes_on
            && let Some(first) = self.rows.next()
        {
            self.ahead = grid::read(&first, &[], &mut self.rows, true)?;
        }
        Ok(grid.entry)
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Entry, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.failed {
            return None;
        }
        let entry = self.entry();
        self.failed = entry.is_err();
        self.boards += 1;
        entry.transpose()
    }
}

/// Reads exactly one board, in any form that [`Reader`] takes.
impl FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let mut reader = Reader::new(text.as_bytes());
        let Some(entry) = reader.next().transpose()? else {
            return Err(Error::InvalidRequest(format!("there is no board in {text:?}")));
        };
        if let Some(second) = reader.next().transpose()? {
            return Err(Error::malformed(second.line, "a second board, where one is wanted"));
        }
        match entry.board.fault().filter(|_| !entry.board.fills_square()) {
            Some(fault) => Err(Error::malformed(entry.line, fault.reason)),
            None => Ok(entry.board),
        }
    }
}
