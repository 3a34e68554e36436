//! Boards that are drawn square by square: one mark is a queen, and any others are empty squares.

use std::borrow::Cow;
use std::io::Read;

use super::cells::{Cell, QUEEN, has_bars, is_queen, words};
use super::entry::Entry;
use super::labels::Margins;
use super::numbers::is_counting;
use super::row::{Gap, Kind, Row};
use super::rows::Rows;
use crate::Error;
use crate::{MAX_GRID_SIDE, Square};

/// More different marks than this make no grid.
const MOST_MARKS: usize = 16;

/// The marks of the rows so far.
pub(super) struct Drawing {
    pub width: usize,
    pub height: usize,
    /// Each mark, with the first `keep` of its squares.
    marks: Vec<(Cell, Vec<Square>)>,
    keep: usize,
}

impl Drawing {
    pub fn new(width: usize, keep: usize) -> Self {
        Self { width, height: 0, marks: Vec::new(), keep }
    }

    pub fn add(&mut self, cells: &[Cell]) {
        for (column, &cell) in (0..).zip(cells) {
            // Queens may be numbered.
            let cell = if let Cell::Number(1..) = cell { Cell::Number(1) } else { cell };
            if !self.has(cell) && (self.marks.len() <= MOST_MARKS || cell.is_plainly_a_queen()) {
                self.marks.push((cell, Vec::new()));
            }
            let squares = self.marks.iter_mut().find(|(mark, _)| *mark == cell);
            if let Some((_, squares)) = squares.filter(|(_, squares)| squares.len() < self.keep) {
                squares.push(Square::new(self.height as u32, column));
            }
        }
        self.height += 1;
    }

    fn has(&self, cell: Cell) -> bool {
        self.marks.iter().any(|(mark, _)| *mark == cell)
    }

    /// The queen is `Q` or 1, or else the one mark that is once in each row, or else the only mark
    /// that is no usual sign of an empty square.
    pub fn queens(&self) -> Result<Vec<Square>, &'static str> {
        let is_once_a_row = |squares: &[Square]| {
            squares.iter().map(|square| square.row as usize).eq(0..self.height)
        };
        let is_empty = |mark| {
            matches!(mark, Cell::Number(0) | Cell::Mark('.' | '_' | '-' | ' ' | '·' | '□' | '⬜'))
        };
        type Test<'a> = &'a dyn Fn(Cell, &[Square]) -> bool;
        let tests: [Test; 3] = [
            &|mark, _| mark.is_plainly_a_queen(),
            &|mark, squares| !is_empty(mark) && is_once_a_row(squares),
            &|mark, _| !is_empty(mark),
        ];
        for test in tests {
            let mut found = self.marks.iter().filter(|(mark, squares)| test(*mark, squares));
            match (found.next(), found.next()) {
                (Some((_, queens)), None)
                    if self.marks.len() > 1 || self.has(QUEEN) || self.has(Cell::Number(1)) =>
                {
                    return Ok(queens.clone());
                }
                (Some(_), Some(_)) => {
                    return Err("it is not clear which mark of this grid is the queen: write Q");
                }
                _ => {}
            }
        }
        Ok(Vec::new())
    }

    fn entry(&self, first: &Row, rows_above: u32) -> Result<Entry, Error> {
        let mut queens = self.queens().map_err(|cause| first.error(cause))?;
        queens.iter_mut().for_each(|queen| queen.row += rows_above);
        Ok(Entry::from_queens(first.line, self.width as u32, queens))
    }
}

/// Whether they are ones and zeros, or one number among zeros.
fn is_binary(cells: &[Cell]) -> bool {
    let from =
        |least| cells.iter().filter(|cell| matches!(cell, Cell::Number(n) if *n >= least)).count();
    cells.len() > 1 && (from(2) == 0 || from(1) == 1 && cells.len() > 3)
}

fn margins<R: Read>(first: &Row, rows: &mut Rows<R>) -> Margins {
    let ahead = rows.ahead(2, Gap::EmptyLine);
    let top = std::iter::once(first).chain(ahead.iter().map(|(_, row)| *row));
    Margins::with_frame(&top.map_while(Row::cells).collect::<Vec<_>>())
}

/// The squares of a row, if it can be one of a grid.
fn squares(row: &Row, margins: Margins) -> Option<Vec<Cell>> {
    let cells = margins.strip(&row.cells()?).to_vec();
    (matches!(row.kind, Kind::Marks(_)) || is_binary(&cells)).then_some(cells)
}

/// Whether a row of numbers begins a grid. One such line alone is columns, and two begin a grid.
pub(super) fn begins<R: Read>(row: &Row, rows: &mut Rows<R>) -> bool {
    let Some(numbers) = row.numbers() else { return matches!(row.kind, Kind::Marks(_)) };
    let count = |most| numbers.iter().filter(|&&number| number <= most).count();
    if count(1) < numbers.len() && 2 * count(0) < numbers.len() {
        return false;
    }
    let margins = margins(row, rows);
    let ahead = rows.ahead(3, Gap::Break);
    let is_pair = |row: &Row| matches!(&row.kind, Kind::Numbers(pair) if pair.len() == 2);
    let are_pairs = is_pair(row)
        && ahead.iter().any(|(_, row)| is_pair(row) && squares(row, margins).is_none())
        && ahead.len() > 1
        && ahead[..2].iter().all(|(gap, row)| is_pair(row) && *gap == Gap::None);
    let goes_on = |&(gap, next): &(Gap, &Row)| {
        let is_like = next.numbers().map_or(gap == Gap::None, |next| {
            gap < Gap::Break || next.len() == numbers.len() && count(0) > 1
        });
        is_like && squares(next, margins).is_some()
    };
    !are_pairs && squares(row, margins).is_some() && ahead.first().is_some_and(goes_on)
}

/// The board of a row that has all n · n squares, perhaps after a serial number. It takes three
/// queens to tell it from one row of a large grid, unless it `follows_flat`.
pub(super) fn flat<R: Read>(
    row: &Row,
    rows: &mut Rows<R>,
    follows_flat: bool,
) -> Option<Result<Entry, Error>> {
    let length =
        row.numbers().map_or_else(|| row.cells().map_or(0, |cells| cells.len()), <[u32]>::len);
    let n = length.isqrt();
    if n < 3
        || length > n * n + usize::from(n > 3)
        || row.numbers().is_some_and(|all| all[1..].iter().any(|&number| number > 1))
    {
        return None;
    }
    let queens = |cells: Cow<[Cell]>| {
        cells.iter().skip(length - n * n).filter(|cell| cell.is_plainly_a_queen()).count()
    };
    let is_grid_row =
        |next: &Row| next.cells().is_some_and(|cells| cells.len() == length && queens(cells) < 2);
    let own = queens(row.cells()?);
    if own >= 2 * n
        || !follows_flat && (own < 3 || rows.peek(Gap::Rule).is_some_and(is_grid_row) && own != n)
    {
        return None;
    }
    let mut drawing = Drawing::new(n, Entry::queens_that_decide(n));
    row.cells()?[length - n * n..].chunks(n).for_each(|cells| drawing.add(cells));
    Some(drawing.entry(row, 0))
}

/// The board of a grid in which spaces are squares, so that only a queen's place in its line counts.
pub(super) fn spaced<R: Read>(first: &Row, rows: &mut Rows<R>) -> Option<Entry> {
    const MOST_ROWS: usize = 64;
    let column = |row: &Row| {
        let is_plain = matches!(row.kind, Kind::Marks(_))
            && row.text.matches(is_queen).count() == 1
            && !has_bars(&row.text)
            && !row.text.contains(super::cells::BRACKETS);
        row.text
            .chars()
            .position(is_queen)
            .filter(|_| is_plain && !row.text.contains([',', ';', '\t']))
    };
    column(first)?;
    let mut below = Vec::new();
    for most in 1..MOST_ROWS {
        below = rows
            .ahead(most, Gap::None)
            .iter()
            .map_while(|(_, row)| Some((column(row)?, row.text.clone(), row.cells()?.len())))
            .collect();
        if below.len() < most
            || most == 7 && below.iter().all(|row| row.2 > 1 && row.2 == below[0].2)
        {
            break;
        }
    }
    below.insert(0, (column(first)?, first.text.clone(), first.cells()?.len()));
    let n = below.len();
    let is_uneven = below.iter().any(|row| row.2 != below[0].2)
        || below.iter().any(|row| row.2 == 1 && row.0 > 0);
    let has_spaces = |(_, text, cells): &(usize, String, usize)| {
        text.trim_end().chars().count() <= n && (*cells == 1 || text.contains(' '))
    };
    if n < 4 || !is_uneven || !below.iter().all(has_spaces) {
        return None;
    }
    (1..n).for_each(|_| drop(rows.next()));
    let queens = (0..).zip(below).map(|(row, (column, ..))| Square::new(row, column as u32));
    Some(Entry::from_queens(first.line, n as u32, queens.collect()))
}

/// A grid that has been read.
pub(super) struct Grid {
    pub entry: Entry,
    /// Whether more rows follow no further off than its own. They are another grid, or show that
    /// this one is not square.
    pub goes_on: bool,
}

/// Reads as many rows as the first is wide. `above` are the fillers straight before it, which are
/// rules unless it needs them as rows. `None` if a few marks turn out to be decoration, which they
/// may not if they are `stacked` on a grid.
pub(super) fn read<R: Read>(
    first: &Row,
    above: &[Row],
    rows: &mut Rows<R>,
    stacked: bool,
) -> Result<Option<Grid>, Error> {
    if first.may_be_comment() && !first.text.contains(is_queen) {
        return Ok(None);
    }
    let margins = margins(first, rows);
    let top = squares(first, margins).unwrap_or_default();
    let n = top.len();
    if n > MAX_GRID_SIDE as usize {
        return Err(first.error(format!("a grid may be at most {MAX_GRID_SIDE} squares wide")));
    }
    let mut drawing = Drawing::new(n, Entry::queens_that_decide(n));
    drawing.add(&top);
    let is_empty_row = |row: &Row, drawing: &Drawing| {
        row.filler().is_some_and(|mark| drawing.has(mark))
            && row.cells().is_some_and(|cells| cells.len() == n)
            && has_bars(&row.text) == has_bars(&first.text)
    };
    let (mut gaps, mut gap, mut ragged) = (Vec::new(), Gap::None, None);
    let (mut all_may_be_comments, mut has_fillers) = (first.may_be_comment(), false);
    while drawing.height < n {
        let Some(next) = rows.front().filter(|next| next.gap < Gap::Break) else { break };
        gap = gap.max(next.gap);
        let is_short_by_above =
            drawing.height + above.len() == n && gap == Gap::EmptyLine && !gaps.contains(&gap);
        let Some(cells) = squares(next, margins).filter(|_| !is_short_by_above) else { break };
        if next.filler().is_some() && !is_empty_row(next, &drawing)
            || cells.len() != n && next.may_be_comment() && !all_may_be_comments
        {
            gap = gap.max(Gap::Rule);
        } else if cells.len() != n
            || all_may_be_comments
                && !next.may_be_comment()
                && !next.text.contains('#')
                && gap > Gap::None
        {
            let (row, width) = (drawing.height + 1, cells.len());
            let cause = format!("row {row} of the grid has {width} squares, but the first has {n}");
            ragged =
                Some(next.error(cause)).filter(|_| gap < Gap::EmptyLine || gaps.contains(&gap));
            break;
        } else {
            all_may_be_comments &= next.may_be_comment();
            has_fillers |= next.filler().is_some();
            drawing.add(&cells);
            gaps.push(std::mem::replace(&mut gap, Gap::None));
        }
        rows.pop();
    }

    let missing = n.saturating_sub(drawing.height);
    let is_decoration =
        !drawing.has(QUEEN) && first.numbers().is_none() && (drawing.height == 1 || n < 3);
    // `- 2 - 4` lists the columns of too few queens, while `- 2 -` numbers a page.
    let is_list = top.iter().all(|cell| matches!(cell, Cell::Mark('-') | Cell::Number(_)))
        && top.iter().filter(|cell| cell.is_plainly_a_queen()).count() > 1
        && words(&first.text).count() == n;
    if !stacked && (is_decoration && !is_list || all_may_be_comments && missing > 0) {
        return Ok(None);
    } else if missing > 0
        && (ragged.is_some()
            || above.len() != missing
            || !above.iter().all(|row| is_empty_row(row, &drawing)))
    {
        let cause =
            format!("the grid that begins here is {n} squares wide but {} high", drawing.height);
        return Err(ragged.unwrap_or_else(|| first.error(cause)));
    }
    let mut entry = drawing.entry(first, missing as u32)?;
    entry.line = above.first().filter(|_| missing > 0).map_or(entry.line, |row| row.line);

    if rows
        .peek(Gap::Rule)
        .filter(|next| !next.is_in_brackets && next.text.starts_with(super::cells::is_separator))
        .and_then(Row::numbers)
        .is_some_and(|labels| labels.len() == n && is_counting(labels))
    {
        rows.next();
    }
    let widest = gaps.iter().copied().max().unwrap_or(Gap::None);
    let below = rows
        .ahead(1, widest)
        .pop()
        .and_then(|(gap, next)| Some((gap, next, squares(next, margins)?.len())));
    let indent = |row: &Row| row.text.find(|c: char| !c.is_whitespace());
    if n == 1 && below.is_some_and(|(_, next, _)| indent(next) != indent(first)) {
        return Err(first.error("the empty squares of this grid are not drawn: give each a mark"));
    }
    let goes_on = below.is_some_and(|(_, _, width)| width == n);
    let is_uneven = widest == Gap::EmptyLine && gaps.iter().any(|&gap| gap < widest);
    let runs_over =
        below.is_some_and(|(gap, ..)| gap < widest) && goes_on || !entry.board.fills_square();
    if entry.board.fault().is_some() && (is_uneven && runs_over || has_fillers && goes_on) {
        return Err(first.error("it is not clear where the grid that begins here ends: put empty lines between grids alone"));
    }
    Ok(Some(Grid { entry, goes_on }))
}
