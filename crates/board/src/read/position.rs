//! A position that is drawn square by square.

use std::io::Read;

use super::cells::{BLANK, Cell, QUEEN, has_bars, quoted};
use super::labels::Margins;
use super::numbers::is_counting;
use super::row::{Kind, Row};
use super::rows::Rows;
use crate::Error;
use crate::{MAX_POSITION_SIDE, Position, Square};

const FREE: &str = "._ ·";
const FORBIDDEN: &str = "xX*#×";

/// A row of the position, and the line that it is on.
type Drawn = (u64, Vec<Cell>);

/// The position of the text that `rows` reads, which must be for `n` if that is given.
pub(super) fn read<R: Read>(
    text: &str,
    rows: &mut Rows<R>,
    n: Option<u32>,
) -> Result<Position, Error> {
    let own = on_one_line(text);
    let mut rows = match own {
        Some((line, field)) => {
            field.split('/').map(|row| (line, row.chars().map(Cell::Mark).collect())).collect()
        }
        None => drawn_rows(rows, n)?,
    };
    let Some((_, first)) = rows.first() else {
        return Err(Error::InvalidRequest(
            "there is no grid, and no `blocks`, `init` or `diags`".into(),
        ));
    };
    let (height, width) = (rows.len(), first.len());
    let side = n.map_or(height, |n| n as usize);
    if height == width && height != side {
        return Err(Error::InvalidRequest(format!("the grid has {height} rows, but n = {side}")));
    }
    trim_padding(&mut rows, side);
    let mut position = Position::empty(side as u32)?;
    for (row, (line, cells)) in (0..).zip(&rows) {
        let error = |cause| Error::malformed(*line, cause);
        if row as usize == side {
            return Err(error(format!("the grid is {side} squares wide, so it has ended by here")));
        } else if cells.len() != side {
            return Err(error(format!(
                "row {} of the grid has {} squares, but n = {side}",
                row + 1,
                cells.len()
            )));
        }
        for (column, &cell) in (0..).zip(cells) {
            let mark = match cell {
                Cell::Mark(mark) => mark.to_string(),
                Cell::Number(number) => number.to_string(),
            };
            if cell == QUEEN {
                position = position.with_queen(Square::new(row, column))?;
            } else if FORBIDDEN.contains(&mark) {
                position = position.with_forbidden(Square::new(row, column))?;
            } else if !FREE.contains(&mark) {
                return Err(error(format!(
                    "{} has no place in a position: {LEGEND}",
                    quoted(&mark)
                )));
            }
        }
    }
    let cause = format!("the grid that begins here is {side} squares wide but {} high", rows.len());
    if rows.len() == side { Ok(position) } else { Err(Error::malformed(rows[0].0, cause)) }
}

const LEGEND: &str = "write Q for a queen, x for a forbidden square and . for a free one";

/// The field `position` of a count's JSON or CSV, which has `/` between the rows.
fn on_one_line(text: &str) -> Option<(u64, &str)> {
    let is_grid = |field: &&str| {
        let n = field.matches('/').count() + 1;
        n > 1 && field.split('/').all(|row| row.len() == n)
    };
    let fields = (1..).zip(text.lines()).filter(|(_, text)| text.contains('/'));
    let mut grids = fields.flat_map(|(line, text)| {
        text.split(|c| !"Qx./".contains(c)).filter(is_grid).map(move |field| (line, field))
    });
    grids.next().filter(|_| grids.next().is_none())
}

/// The rows without rules, headings and labels.
fn drawn_rows<R: Read>(rows: &mut Rows<R>, n: Option<u32>) -> Result<Vec<Drawn>, Error> {
    let mut drawn: Vec<Row> = Vec::new();
    while let Some(row) = rows.pop() {
        let is_rule = matches!(row.filler(), Some(Cell::Mark(mark)) if !FREE.contains(mark) && !FORBIDDEN.contains(mark));
        match row.kind {
            Kind::Marks(_) if is_rule => {}
            Kind::Marks(_) if drawn.len() <= 4 * MAX_POSITION_SIDE as usize => drawn.push(row),
            Kind::Marks(_) => {
                return Err(row.error(format!("a position ends at n = {MAX_POSITION_SIDE}")));
            }
            Kind::Fen(side, queens) if drawn.is_empty() && rows.front().is_none() => {
                let cell = |row, column| {
                    if queens.contains(&Square::new(row, column)) { QUEEN } else { BLANK }
                };
                Position::empty(side)?;
                return Ok((0..side)
                    .map(|at| (row.line, (0..side).map(|column| cell(at, column)).collect()))
                    .collect());
            }
            Kind::Unreadable(error) => return Err(error),
            Kind::Heading(_) => {}
            Kind::Lone(_, size) if drawn.is_empty() && n.is_some_and(|n| u64::from(n) == size) => {}
            _ if row.numbers().is_some_and(is_counting) => {}
            Kind::Pairs(ref pairs) if pairs.len() == 1 && drawn.is_empty() => rows.skip(row.line),
            _ => return Err(row.error(format!("this is no row of a position: {LEGEND}"))),
        }
    }
    // A row of one mark is a rule if it is unlike the others, and an empty one if they draw free squares.
    let marks =
        |row: &Row| if let Kind::Marks(cells) = &row.kind { cells.clone() } else { Vec::new() };
    let is_sure = |row: &&Row| row.filler().is_none() && !row.may_be_comment();
    let shape = |row: &Row| (row.cells().map_or(0, |cells| cells.len()), has_bars(&row.text));
    let usual = drawn.iter().find(is_sure).map(shape);
    let draws_free = drawn.iter().filter(is_sure).any(|row| row.text.contains('.'));
    let is_too_many = n.is_none_or(|n| drawn.len() > n as usize);
    drawn.retain(|row| {
        let is_unlike = usual.is_some_and(|usual| usual != shape(row))
            || draws_free && row.filler() == Some(BLANK);
        !is_too_many || is_sure(&row) || !is_unlike
    });
    let cells = |row: &Row| match row.cells() {
        Some(cells) if n.is_none_or(|n| cells.len() >= n as usize) => cells.to_vec(),
        _ => marks(row),
    };
    let all: Vec<Vec<Cell>> = drawn.iter().map(cells).collect();
    let margins = Margins::of(&all);
    Ok(drawn
        .iter()
        .zip(&all)
        .map(|(row, cells)| (row.line, margins.strip(cells).to_vec()))
        .collect())
}

/// A spreadsheet may add empty cells on the right, and empty rows below. Where the first row is
/// empty too, it is not clear which are the board's.
fn trim_padding(rows: &mut Vec<Drawn>, side: usize) {
    let is_empty = |(_, cells): &Drawn| cells.iter().all(|&cell| cell == BLANK);
    while rows.len() > side.max(1)
        && !is_empty(&rows[0])
        && rows.pop_if(|row| is_empty(row)).is_some()
    {}
    for (_, cells) in rows {
        while cells.len() > side && cells.pop_if(|cell| *cell == BLANK).is_some() {}
    }
}
