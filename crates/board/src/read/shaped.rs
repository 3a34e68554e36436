//! Boards of a given shape, with any number of queens.

use std::io::Read;

use super::cells::{is_separator, words};
use super::grid::{self, Drawing};
use super::labels::Margins;
use super::row::{Gap, Kind, Row};
use super::rows::Rows;
use super::{numbers, pairs};
use crate::Error;
use crate::Square;
use crate::square::file_and_rank;

/// The line and the queens of the next board.
pub(super) fn read<R: Read>(
    rows: &mut Rows<R>,
    height: u32,
    width: u32,
) -> Result<Option<(u64, Vec<Square>)>, Error> {
    while let Some(row) = rows.pop() {
        let line = row.line;
        let Some(queens) = queens(row, rows, height as usize, width as usize)? else {
            rows.skip(line);
            continue;
        };
        return match queens.iter().find(|queen| queen.row >= height || queen.column >= width) {
            Some(_) => {
                Err(Error::malformed(line, format!("a queen is off the {height} × {width} board")))
            }
            None => Ok(Some((line, queens))),
        };
    }
    Ok(None)
}

/// The line and the queens of the next board, if that is all in one row of the text, with its
/// columns from 1 or with every square.
pub(super) fn in_one_row<R: Read>(
    rows: &mut Rows<R>,
    height: u32,
    width: u32,
) -> Option<(u64, Vec<Square>)> {
    let (row, height) = (rows.front()?, height as usize);
    let listed = || columns(&row.text, height).filter(|_| words(&row.text).all(|word| word != "0"));
    let found = (row.line, flat(&row.text, height, width as usize).or_else(listed)?);
    rows.pop().map(|_| found)
}

/// The length of the next list of columns, or of the next grid's first row. That row stays.
pub(super) fn side<R: Read>(rows: &mut Rows<R>) -> Result<Option<u32>, Error> {
    while let Some(row) = rows.front() {
        let length = words(&row.text).count();
        let is_list = columns(&row.text, length).is_some() && !matches!(row.kind, Kind::Lone(..));
        let is_skipped = row.filler().is_some() || matches!(row.kind, Kind::Heading(_));
        match row.cells() {
            _ if is_list && length > 0 => return Ok(Some(length as u32)),
            _ if is_skipped => drop(rows.pop()),
            Some(cells) => return Ok(Some(cells.len() as u32)),
            None => return Err(row.error("this does not show how large the board is")),
        }
    }
    Ok(None)
}

fn queens<R: Read>(
    row: Row,
    rows: &mut Rows<R>,
    height: usize,
    width: usize,
) -> Result<Option<Vec<Square>>, Error> {
    let has_zero = row.numbers().is_some_and(|numbers| numbers.contains(&0));
    if let Some(queens) = flat(&row.text, height, width) {
        return Ok(Some(queens));
    } else if !(has_zero && grid::begins(&row, rows))
        && let Some(queens) = columns(&row.text, height)
    {
        return Ok(Some(queens));
    } else if row.filler().is_some() && row.cells().is_some_and(|cells| cells.len() != width) {
        return Ok(None);
    } else if grid::begins(&row, rows) {
        return drawn(&row, rows, height, width).map(Some);
    } else if pairs::begins(&row) {
        return Ok(Some(pairs::squares(&pairs::gather(&row, rows)?)));
    }
    let square = |name: &String| {
        let (column, rank) = file_and_rank(name).unwrap_or_default();
        Square::new((height as u32).wrapping_sub(rank), column)
    };
    match row.kind {
        Kind::Unreadable(error) => Err(error),
        Kind::Squares(names) => Ok(Some(names.iter().map(square).collect())),
        Kind::Heading(_) => Ok(None),
        _ => Err(row.error(format!("this is no board of {height} rows and {width} columns"))),
    }
}

/// Every square, row by row, as 1 and 0 or as `Q` and `.`.
fn flat(text: &str, height: usize, width: usize) -> Option<Vec<Square>> {
    let marks = text.chars().filter(|&mark| !is_separator(mark));
    let is_drawn_with = |usual: &str| marks.clone().all(|mark| usual.contains(mark));
    let is_whole = height * width > 1 && marks.clone().count() == height * width;
    let queens = marks.clone().enumerate().filter(|&(_, mark)| "1Q".contains(mark));
    let square = |(at, _)| Square::new((at / width) as u32, (at % width) as u32);
    (is_whole && (is_drawn_with("01") || is_drawn_with(".Q"))).then(|| queens.map(square).collect())
}

/// Each row's column, with `-` or `null` for a row without a queen.
fn columns(text: &str, height: usize) -> Option<Vec<Square>> {
    let column = |word| {
        if matches!(word, "-" | "null") { Some(None) } else { numbers::value(word).map(Some) }
    };
    let columns: Vec<Option<u32>> = words(text).map(column).collect::<Option<_>>()?;
    let first = numbers::first(columns.iter().flatten().copied());
    let queens =
        (0..).zip(&columns).filter_map(|(row, column)| Some(Square::new(row, (*column)? - first)));
    (columns.len() == height).then(|| queens.collect())
}

fn drawn<R: Read>(
    first: &Row,
    rows: &mut Rows<R>,
    height: usize,
    width: usize,
) -> Result<Vec<Square>, Error> {
    let mut all = Vec::from_iter(first.cells().map(|cells| cells.to_vec()));
    while all.len() < height
        && let Some(cells) = rows.front().filter(|next| next.gap < Gap::Break).and_then(Row::cells)
    {
        all.push(cells.to_vec());
        rows.pop();
    }
    let (margins, mut drawing) = (Margins::of(&all), Drawing::new(width, usize::MAX));
    if all.len() != height || all.iter().any(|cells| margins.strip(cells).len() != width) {
        return Err(first.error(format!("the grid that begins here is not {height} × {width}")));
    }
    all.iter().for_each(|cells| drawing.add(margins.strip(cells)));
    drawing.queens().map_err(|cause| first.error(cause))
}
