//! Boards from rows. Each board's first row shows its form.

use std::io::Read;
use std::mem::take;
use std::str::FromStr;

use super::forms::{Form, NO_QUEEN, column, count_digits, is_among, is_digits};
use super::grid::{self, drawing, filler, is_drawn, width};
use super::lines::{Separator, excerpt};
use super::rows::{Gap, Row, Rows, Setting};
use crate::square::file_and_rank;
use crate::{
    Board, Error, MAX_CHESS_SIDE, MAX_CUBE_SIDE, MAX_SIDE, Position, Shape, Square, Variant,
};

/// One board of a text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entry {
    /// The line on which it begins, from 1.
    pub line: u64,
    /// What the text calls it, such as `Ann` or `Solution 1`.
    pub label: Option<String>,
    /// The board, which may be no solution.
    pub board: Board,
}

/// Reads boards one by one, in time linear in the text. It also reads a [`position`](Self::position)
/// or a grid of [`weights`](Self::weights).
///
/// It takes lists of columns, grids, (row, column) pairs, chess squares, FEN and JSON, with the labels,
/// frames and prose that programs print around them. A board that is wrongly written, or has two
/// readings, is an error, and reading goes on after it.
///
/// ```
/// use queens_board::Reader;
///
/// let text = "My boards\nAnn: [1, 3, 0, 2]\nBob: 2 4 1 9\nA1 B2  # no good\n";
/// let mut reader = Reader::new(text.as_bytes());
/// assert!(reader.next().unwrap()?.board.is_solution());
/// assert!(reader.next().unwrap().is_err());
/// assert_eq!(reader.label(), Some("Bob"));
/// assert!(!reader.next().unwrap()?.board.is_solution());
/// assert_eq!(reader.title(), Some((1, "My boards")));
/// # Ok::<(), queens_board::Error>(())
/// ```
pub struct Reader<R> {
    rows: Rows<R>,
    size: Option<u32>,
    variant: Variant,
    /// How many boards and errors have been given, and the label of the last.
    given: u64,
    label: String,
    /// How the last board was written.
    last: Option<Look>,
    /// The length of the lists in hand, and what their first number is.
    index: (usize, Index),
}

/// A form and a length, which tell what the boards look like in this part of the text.
#[derive(Clone, Copy, PartialEq)]
enum Look {
    Run(usize),
    List(usize),
    Other(usize),
}

#[derive(Clone, Copy, PartialEq)]
enum Index {
    Absent,
    Present,
    Unclear,
}

/// The rows and the columns of a flat board.
pub type Sides = [u32; 2];

impl<R: Read> Reader<R> {
    /// A reader of UTF-8, or of UTF-16 with a byte-order mark. It has its own buffer.
    pub fn new(input: R) -> Self {
        let (size, variant, given, label, last) = Default::default();
        Self {
            rows: Rows::new(input),
            size,
            variant,
            given,
            label,
            last,
            index: (0, Index::Absent),
        }
    }

    /// Reads the boards of this variant: rectangles, cubes layer by layer, or any number of queens.
    #[must_use]
    pub fn variant(self, variant: Variant) -> Self {
        Self { variant, ..self }
    }

    /// The boards' first side. It settles what a text leaves open, such as whether a first column is
    /// an index. A square with a queen in each row shows its own size, and is read with that.
    #[must_use]
    pub fn size(self, n: impl Into<Option<u32>>) -> Self {
        Self { size: n.into(), ..self }
    }

    /// The label of the last board, also if that was an error.
    pub fn label(&self) -> Option<&str> {
        Some(self.label.as_str()).filter(|label| !label.is_empty())
    }

    /// The number and the text of the first line, if reading has skipped it as a title.
    pub fn title(&self) -> Option<(u64, &str)> {
        let first =
            self.rows.scan.skipped.first.as_ref().filter(|_| self.rows.scan.skipped.is_title);
        first.map(|(line, text)| (*line, text.as_str()))
    }

    /// How many lines of prose, comments and headings have been skipped so far. Empty lines, rules
    /// and frames do not count.
    pub fn skipped_lines(&self) -> u64 {
        self.rows.scan.skipped.count
    }

    /// Reads the text as exactly one board.
    ///
    /// # Errors
    ///
    /// Fails if it has none, or more.
    pub fn only_board(&mut self) -> Result<Entry, Error> {
        let entry =
            self.next().ok_or_else(|| Error::InvalidRequest("there is no board".into()))??;
        match self.next().transpose()? {
            Some(second) => {
                Err(Error::malformed(second.line, "a second board, where one is wanted"))
            }
            None => Ok(entry),
        }
    }

    /// Reads the text as one position of the n × n board: a grid in which `Q` is a fixed queen, `x`
    /// a forbidden square and `.` a free one, or ASP facts, or a parameter file of CSPLib.
    ///
    /// # Errors
    ///
    /// Fails if the text is anything else, is for another size, or has more than 64 MiB.
    pub fn position(&mut self, n: impl Into<Option<u32>>) -> Result<Position, Error> {
        super::position::read(&self.rows.lines.rest(64)?, n.into(), &mut self.rows.scan.skipped)
    }

    /// Reads the text as n rows of n numbers: a table, or a list of lists.
    ///
    /// # Errors
    ///
    /// Fails if the text is anything else, or has more than 64 MiB.
    pub fn weights(&mut self, n: u32) -> Result<Vec<Vec<f64>>, Error> {
        super::weights::read(&self.rows.lines.rest(64)?, n, &mut self.rows.scan.skipped)
    }

    /// Whether each board is a square with a queen in each row, and so shows its own size.
    fn fills_square(&self) -> bool {
        self.variant.shape == Shape::Square && self.variant.queens.is_none()
    }

    /// The sides that the text states, or else the user.
    fn sides(&self, row: &Row) -> Option<Sides> {
        let n = row.size.or(self.size)?;
        Some([n, row.width.unwrap_or(self.variant.shape.sides(n)[2])])
    }

    /// The board that begins with this row, or `None` if the row turns out to be no part of one.
    fn board(&mut self, row: Row) -> Result<Option<Board>, Error> {
        // A board that shows its own size may differ from the user's, which is then its fault.
        let sides = self.sides(&row).filter(|_| row.size.is_some() || !self.fills_square());
        if self.variant.shape != Shape::Cube {
            return self.flat_board(row, sides);
        }
        let (line, cells) = (row.line, width(&row) as u32);
        let n = sides.map(|[n, _]| n).or(row.is_in_table.then(|| cells.isqrt()));
        let n = n.map(|n| n.min(MAX_CUBE_SIDE + 1));
        // A whole cube may be one list, which then has the rows of all its layers.
        let is_whole = n.is_some_and(|n| cells == n * n * n || cells == n * n && !is_drawn(&row));
        let sides = n.map(|n| [if is_whole { n * n } else { n }, n]);
        let Some(first) = self.flat_board(row, sides)? else { return Ok(None) };
        let n = n.unwrap_or(first.n());
        let stacked = |at: Square| Square { layer: at.row / n, row: at.row % n, ..at };
        let mut queens = Vec::from_iter(first.queens().map(stacked));
        let (mut layer, mut is_on_one_line) = (if is_whole { n } else { 1 }, false);
        while layer < n && n <= MAX_CUBE_SIDE {
            let Some(row) = self.rows.pop_if(|row| !is_on_one_line || row.gap == Gap::None) else {
                let cause = format!("the cube that begins here ends after {layer} of {n} layers");
                return Err(Error::malformed(line, cause));
            };
            is_on_one_line = row.gap == Gap::None;
            if let Some(board) = self.flat_board(row, Some([n, n]))? {
                queens.extend(board.queens().map(|at| Square { layer, ..at }));
                layer += 1;
            }
        }
        placed(line, n, Shape::Cube, queens).map(Some)
    }

    fn flat_board(&mut self, mut row: Row, sides: Option<Sides>) -> Result<Option<Board>, Error> {
        let length = width(&row);
        let drawn = match grid::in_one_row(&row, sides) {
            None if grid::begins(&row, &mut self.rows, sides) => {
                Some(grid::read(&row, &mut self.rows, sides))
            }
            drawn => drawn.map(Ok),
        };
        if let Some((sides, queens)) = drawn.transpose()? {
            self.last = Some(Look::Other(sides[0] as usize));
            return on(row.line, sides, queens).map(Some);
        } else if self.begins_pairs(&row, sides) {
            return self.pairs(row).map(Some);
        }
        // Where a row may have no queen, a board may be all `-` or `null`.
        let is_queenless = filler(&row)
            .is_some_and(|mark| mark == '-' || mark == ' ' && row.is_member)
            && (row.is_spaced || length == 1);
        match take(&mut row.form) {
            Form::List(numbers) => self.list(&row, numbers, sides),
            Form::Lone(text) => self.lone(&row, &text, sides),
            // `c1,c2,c3,c4` above columns names them.
            Form::Squares(names)
                if names.iter().all(|it| it.starts_with('c'))
                    && row.setting == Setting::Alone
                    && self
                        .rows
                        .peek(0)
                        .is_some_and(|it| look(it) == Some(Look::List(names.len())))
                    && row.separator.is_some() =>
            {
                Ok(None)
            }
            Form::Squares(names) => self.squares(&row, &names).map(Some),
            Form::Fen(n, queens) => on(row.line, [n, n], queens).map(Some),
            Form::Unreadable(cause) => Err(row.error(cause)),
            _ if is_queenless && !self.fills_square() => {
                columns(&row, vec![NO_QUEEN; length], sides).map(Some)
            }
            _ => Ok(None),
        }
    }

    fn list(
        &mut self,
        row: &Row,
        mut numbers: Vec<u32>,
        sides: Option<Sides>,
    ) -> Result<Option<Board>, Error> {
        let length = numbers.len();
        if is_counting(&numbers) && self.is_heading(row, &numbers)? {
            return Ok(None);
        }
        // Empty cells at the ends are a spreadsheet's padding, unless a neighbour fills them.
        let padded = length + 1..=length + row.padding[0] + row.padding[1];
        let fills_padding = |look| matches!(look, Some(Look::List(it)) if padded.contains(&it));
        if !padded.is_empty()
            && (fills_padding(self.last) || fills_padding(self.rows.peek(0).and_then(look)))
        {
            return Err(row.error("a cell is empty that the lines beside this one fill"));
        }
        self.last = Some(Look::List(length));
        if self.fills_square() && numbers.contains(&NO_QUEEN) {
            return Err(row.error("a row has no column, and no number of queens is given"));
        } else if length == 0 && self.sides(row) != Some([0, 0]) {
            return Err(row.error("a list is empty"));
        } else if row.bracket.is_none() && !row.is_in_table && self.has_index(row, &numbers)? {
            self.label = format!("{} {}", self.label, numbers.remove(0)).trim().into();
        }
        columns(row, numbers, sides).map(Some)
    }

    /// Whether `1 2 3 4` numbers the columns of a grid or a table, and is no board.
    fn is_heading(&mut self, row: &Row, numbers: &[u32]) -> Result<bool, Error> {
        let length = numbers.len();
        let is_unnamed =
            row.setting == Setting::Alone || is_among(&row.label, &["id", "name", "no"]);
        let is_bare = row.bracket.is_none() && is_unnamed && !row.is_in_table;
        let is_first = is_bare && (self.last != Some(Look::List(length)) || row.gap > Gap::LineEnd);
        let has_corner = row.is_indented || row.padding[0] > 0;
        if is_bare
            && has_corner
            && row.gap == Gap::LineEnd
            && self.last == Some(Look::Other(length))
        {
            return Ok(true);
        }
        let is_near = |next: &&Row| (length..length + 3).contains(&width(next));
        let Some(next) = self.rows.peek(0).filter(is_near) else { return Ok(false) };
        let below = match &next.form {
            Form::List(below) if !is_drawn(next) => below,
            Form::Lone(_) => return Ok(false),
            _ => return Ok(is_bare && next.gap == Gap::LineEnd),
        };
        let has_rule = row.separator == Some(Separator::Bar)
            && next.gap == Gap::LineEnd
            && next.line > row.line + 1;
        if is_first
            && has_corner
            && below.len() == length + 1
            && (!next.is_indented || next.padding[0] < row.padding[0] || below[0] < 2)
        {
            self.index = (length + 1, Index::Present);
            return Ok(true);
        } else if is_first
            && below.len() == length
            && (numbers[0] == 0 && !below.contains(&0) || has_rule)
        {
            return Ok(true);
        }
        // Columns from 1 with spaces between them are a board, as `Format::Columns` writes it.
        let is_listed = numbers[0] == 1 && row.separator.is_none() && !has_corner;
        let names_rows = is_among(&row.label, &["row", "rows", "index"]) && row.label != next.label
            || row.line == next.line && next.gap == Gap::Break && numbers[0] == 0;
        let cause = "this may be a heading or a board: put `#` before a heading, or a name and `:` before a board";
        if is_first && !is_listed || names_rows { Err(row.error(cause)) } else { Ok(false) }
    }

    /// Whether the first number counts the lines. The first list of each length decides for the rest.
    fn has_index(&mut self, row: &Row, numbers: &[u32]) -> Result<bool, Error> {
        let (length, (last_length, index)) = (numbers.len(), self.index);
        let is_below_lists = row.gap == Gap::LineEnd && last_length > 0;
        if length != last_length && index == Index::Present && is_below_lists {
            return Err(
                row.error(format!("the lines above have an index and {} columns", last_length - 1))
            );
        } else if length != last_length {
            let counts_on = |next: &Row| matches!(&next.form, Form::List(it) if it.len() == length && it[0] == numbers[0] + 1 && fit(&it[1..]));
            let index = match self.sides(row) {
                _ if length < 4 || numbers[0] > 1 || !self.fills_square() => Index::Absent,
                Some([n, _]) if length == n as usize + 1 && !is_below_lists => Index::Present,
                None if fit(&numbers[1..]) && self.rows.peek(0).is_some_and(counts_on) => {
                    Index::Unclear
                }
                _ => Index::Absent,
            };
            self.index = (length, index);
        }
        if self.index.1 == Index::Unclear {
            let cause =
                format!("the first number may be an index, so n may be {} or {length}", length - 1);
            return Err(Error::UnknownSize { line: row.line, cause });
        }
        Ok(self.index.1 == Index::Present)
    }

    /// A number that stands alone is a run of digits, one column of many, or a note about the boards.
    fn lone(
        &mut self,
        row: &Row,
        text: &str,
        sides: Option<Sides>,
    ) -> Result<Option<Board>, Error> {
        let (digits, is_alone) = (count_digits(text), row.setting == Setting::Alone);
        let is_below = |next: &Row| {
            next.gap == Gap::LineEnd
                && next.setting == Setting::Alone
                && matches!(next.form, Form::Lone(_))
        };
        let has_one_row = sides.is_some_and(|[rows, _]| rows == 1)
            && (is_alone || row.setting == Setting::Labelled);
        let is_column = !has_one_row
            && is_alone
            && digits < 4
            && self.rows.peek(0).is_some_and(|next| is_below(next) && width(next) < 4);
        if is_column || has_one_row || row.is_member && digits < 4 {
            let below = std::iter::from_fn(|| self.rows.pop_if(|next| is_column && is_below(next)));
            let below =
                below.take(MAX_SIDE as usize).map(|it| column(&drawing(&it).unwrap_or_default()));
            let numbers: Result<_, _> = [column(text)].into_iter().chain(below).collect();
            return columns(row, numbers.map_err(|cause| row.error(cause))?, sides).map(Some);
        }
        let next = (0..8).find_map(|ahead| self.rows.peek(ahead).and_then(look));
        let neighbours = [self.last, next];
        let is_like_run =
            neighbours.iter().any(|it| matches!(it, Some(Look::Run(n)) if *n <= digits + 1));
        let run = Vec::from_iter(text.chars().filter_map(|digit| digit.to_digit(10)).take(11));
        let is_distinct =
            is_digits(text) && fit(&run) && (1..run.len()).all(|at| !run[..at].contains(&run[at]));
        let is_in_turn = text.parse().is_ok_and(|it: u64| it == self.given || it == self.given + 1);
        let is_board = match row.setting {
            _ if !row.name.is_empty() && digits < 4 => false,
            // The board of one square looks like a serial number, which would touch its board.
            Setting::Alone if digits == 1 && is_distinct => {
                let touches = |row: &Row| row.gap == Gap::LineEnd;
                !(is_in_turn
                    && (touches(row) && self.given > 0 || self.rows.peek(0).is_some_and(touches)))
            }
            _ if is_in_turn && self.last != Some(Look::Run(digits)) => false,
            Setting::Statistic => neighbours.contains(&Some(Look::Run(digits))) && fit(&run),
            _ if is_like_run => true,
            Setting::AmongWords => digits > 3 && is_distinct,
            _ => {
                digits > 3 && !text.contains('.')
                    || is_distinct && is_alone && (digits == 3 || neighbours == [None; 2])
            }
        };
        let differs =
            |it: &Option<Look>| matches!(it, Some(Look::List(n) | Look::Other(n)) if *n != digits);
        if !is_board || is_counting(&run) && self.is_heading(row, &run)? {
            return Ok(None);
        } else if digits > 1 && !is_like_run && neighbours.iter().any(differs) {
            let advice = "put spaces between a board's columns, or `#` before a statistic";
            return Err(
                row.error(format!("{} may be a board or a statistic: {advice}", excerpt(text)))
            );
        }
        self.last = Some(Look::Run(digits));
        if !is_digits(text) || digits > 10 {
            return Err(
                row.error(format!("{} is no run of digits for up to 10 rows", excerpt(text)))
            );
        }
        columns(row, run, sides).map(Some)
    }

    fn begins_pairs(&mut self, row: &Row, sides: Option<Sides>) -> bool {
        let is_pair =
            |row: &Row| matches!(&row.form, Form::List(it) if it.len() == 2 && !row.is_in_table);
        let is_next = |next: &Row| {
            next.gap <= Gap::LineEnd
                && (next.bracket, &next.name) == (row.bracket, &row.name)
                && is_pair(next)
        };
        match row.form {
            Form::Pairs(_) => true,
            Form::Lone(_) => {
                row.setting == Setting::Alone
                    && self.fills_square()
                    && self.rows.peek(0).is_some_and(is_next)
            }
            _ if !is_pair(row) => false,
            _ if self.fills_square() => {
                !row.name.is_empty() || self.rows.peek(0).is_some_and(is_next)
            }
            _ => row.bracket == Some('(') || sides.is_some_and(|[rows, _]| rows != 2),
        }
    }

    /// Pairs go on to the end of their line or, if each has a line, of those.
    fn pairs(&mut self, first: Row) -> Result<Board, Error> {
        let (mut pairs, mut on_line, mut error) = (Vec::<[u32; 2]>::new(), 0, None);
        let mut next = Some(first.clone());
        while let Some(row) = next {
            let before = pairs.len();
            let cause = match &row.form {
                _ if row.name != first.name => Err(format!(
                    "it is not clear whether `{}` or `{}` gives the queens",
                    first.name, row.name
                )),
                _ if before > MAX_SIDE as usize => {
                    Err(format!("a board has at most {MAX_SIDE} rows"))
                }
                Form::Pairs(more) if !more.as_flattened().contains(&NO_QUEEN) => Ok(&more[..]),
                Form::List(pair) if pair.len() == 2 && !pair.contains(&NO_QUEEN) => {
                    Ok(pair.as_chunks().0)
                }
                Form::Unreadable(cause) => Err(cause.clone()),
                _ => Err("a pair needs a row and a column".into()),
            };
            match cause {
                Ok(more) => pairs.extend(more),
                Err(cause) => error = error.or(Some(row.error(cause))),
            }
            on_line = if row.gap == Gap::None { on_line } else { 0 } + pairs.len() - before;
            next = self.rows.pop_if(|next| {
                let is_part = matches!(next.form, Form::Pairs(_) | Form::Unreadable(_))
                    || width(next) < 3
                        && next.setting != Setting::Statistic
                        && filler(next).is_none();
                let is_below =
                    next.gap == Gap::LineEnd && on_line < 2 && next.bracket == first.bracket;
                next.gap == Gap::None && next.bracket.is_some()
                    || is_part && (is_below || next.gap == Gap::None)
            });
        }
        error.map_or(Ok(()), Err)?;
        let base = u32::from(!pairs.as_flattened().contains(&0));
        if pairs.len() > 7
            && self.sides(&first).is_none()
            && pairs.as_flattened().iter().all(|&it| 2 * it as usize <= pairs.len())
        {
            return Err(first.error("these may be several boards: put an empty line between them"));
        }
        let queens = pairs.iter().map(|&[row, column]| Square::new(row - base, column - base));
        on(first.line, self.sides_of_queens(&first, pairs.len())?, queens.collect())
    }

    /// Pairs and squares do not show a board's sides, unless there is a queen for each row.
    fn sides_of_queens(&mut self, row: &Row, queens: usize) -> Result<Sides, Error> {
        self.last = Some(Look::Other(queens));
        let cause = "this does not show how large the board is".into();
        let sides = self.sides(row).or(self.fills_square().then_some([queens as u32; 2]));
        sides.ok_or(Error::UnknownSize { line: row.line, cause })
    }

    fn squares(&mut self, row: &Row, names: &[String]) -> Result<Board, Error> {
        let sides @ [rows, columns] = self.sides_of_queens(row, names.len())?;
        let square = |name: &String| match file_and_rank(name.trim_end_matches('.')) {
            _ if rows.max(columns) > MAX_CHESS_SIDE => {
                Err(format!("chess notation ends at n = {MAX_CHESS_SIDE}"))
            }
            Some((file, rank @ 1..)) if file < columns && rank <= rows => {
                Ok(Square::new(rows - rank, file))
            }
            _ => Err(format!("{name} is off the {rows} × {columns} board")),
        };
        let queens: Result<_, _> = names.iter().map(square).collect();
        on(row.line, sides, queens.map_err(|cause| row.error(cause))?)
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Entry, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        while let Some(row) = self.rows.pop() {
            let (line, has_own_line) = (row.line, row.gap > Gap::None || self.given == 0);
            let is_text = has_own_line && !matches!(row.form, Form::Marks(_));
            self.label.clone_from(&row.label);
            if let Some(board) = self.board(row).transpose() {
                self.given += 1;
                return Some(board.map(|board| Entry {
                    line,
                    label: self.label().map(String::from),
                    board,
                }));
            } else if is_text && self.rows.peek(0).is_none_or(|next| next.line != line) {
                self.rows.scan.skipped.add(line);
            }
        }
        self.label.clear();
        self.rows.failure.take().map(Err)
    }
}

/// Reads exactly one board with a queen in each row, in any form that [`Reader`] takes.
impl FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let Entry { line, board, .. } = Reader::new(text.as_bytes()).only_board()?;
        match board.fault().filter(|_| !board.fills_square()) {
            Some(fault) => Err(Error::malformed(line, fault.reason)),
            None => Ok(board),
        }
    }
}

fn placed(line: u64, n: u32, shape: Shape, queens: Vec<Square>) -> Result<Board, Error> {
    Board::with_queens(n, shape, queens).map_err(|error| Error::malformed(line, error.to_string()))
}

fn on(line: u64, [rows, columns]: Sides, queens: Vec<Square>) -> Result<Board, Error> {
    placed(line, rows, Shape::Rectangle { columns }, queens)
}

/// Whether these are three numbers or more that count from 0 or from 1.
pub fn is_counting(numbers: &[u32]) -> bool {
    numbers.len() > 2 && numbers[0] < 2 && numbers.iter().zip(numbers[0]..).all(|(&a, b)| a == b)
}

/// Whether these can be a board's columns, from 0 or from 1.
fn fit(columns: &[u32]) -> bool {
    let end = columns.len() as u32 + u32::from(!columns.contains(&0));
    columns.iter().all(|&column| column < end)
}

/// The board of a list. Its columns count from 0 if it has a 0, and otherwise from 1.
fn columns(row: &Row, mut numbers: Vec<u32>, sides: Option<Sides>) -> Result<Board, Error> {
    let (length, base) = (numbers.len() as u32, u32::from(!numbers.contains(&0)));
    let sides @ [rows, columns] = sides.unwrap_or([length; 2]);
    if rows != length {
        return Err(row.error(format!("n is {rows}, but this list has {length} columns")));
    }
    match numbers.iter().find(|&&column| column != NO_QUEEN && column - base >= columns) {
        Some(&column) if column == columns => Err(row.error(format!(
            "the columns include 0 and {column}, so they count neither from 0 nor from 1"
        ))),
        Some(column) => {
            Err(row.error(format!("column {column} is off the {rows} × {columns} board")))
        }
        None if rows == columns && !numbers.contains(&NO_QUEEN) => {
            numbers.iter_mut().for_each(|column| *column -= base);
            Board::new(numbers).map_err(|error| row.error(error.to_string()))
        }
        None => {
            let queens = (0..).zip(numbers).filter(|&(_, column)| column != NO_QUEEN);
            on(
                row.line,
                sides,
                queens.map(|(row, column)| Square::new(row, column - base)).collect(),
            )
        }
    }
}

/// How a board that begins with this row would look. `None` if it is plainly none.
fn look(row: &Row) -> Option<Look> {
    match &row.form {
        Form::Lone(text) if is_digits(text) && row.setting != Setting::Statistic => {
            (text.len() > 3).then_some(Look::Run(text.len()))
        }
        Form::List(list) => Some(Look::List(list.len())),
        Form::Marks(_) if filler(row).is_none() => Some(Look::Other(width(row))),
        _ => None,
    }
}
