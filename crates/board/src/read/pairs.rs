//! Boards that give each queen's row and column.

use std::io::Read;

use super::entry::Entry;
use super::numbers::{self, extent};
use super::row::{Gap, Kind, Row};
use super::rows::Rows;
use crate::Error;
use crate::{MAX_SIDE, Square};

fn of(row: &Row) -> Option<&[[u32; 2]]> {
    match &row.kind {
        Kind::Pairs(pairs) => Some(pairs),
        Kind::Numbers(numbers) if numbers.len() == 2 => Some(numbers.as_chunks().0),
        _ => None,
    }
}

pub(super) fn begins(row: &Row) -> bool {
    of(row).is_some()
}

/// `queen` for `queen(1,2)`.
fn name(row: &Row) -> String {
    let name = row.label.rsplit(|c: char| !c.is_alphabetic() && c != '_').next();
    name.filter(|_| row.is_in_brackets).unwrap_or_default().to_lowercase()
}

/// Takes the pairs of one board. Among facts with several names, the queens are those with a q.
pub(super) fn gather<R: Read>(first: &Row, rows: &mut Rows<R>) -> Result<Vec<[u32; 2]>, Error> {
    let (mut pairs, mut kept_name) = (of(first).unwrap_or_default().to_vec(), name(first));
    let (mut line, mut on_line) = (first.line, pairs.len());
    let mut largest = pairs.iter().flatten().copied().max().unwrap_or(0);
    while let Some((gap, next)) =
        rows.ahead(1, Gap::EmptyLine).pop().filter(|(_, next)| begins(next))
    {
        // A board may end with a line or a bracket of several pairs, or at a rule or an empty line.
        let may_end = gap > Gap::None
            || next.line > line && on_line > 1
            || of(next).is_some_and(|more| more.len() > 2);
        if may_end
            && pairs.len() > 2
            && pairs.len() >= largest as usize
            && side(&pairs) <= pairs.len()
        {
            break;
        }
        let next = rows.next().expect("it was seen");
        let (name, more) = (name(&next), of(&next).unwrap_or_default());
        on_line = more.len() + if next.line == line { on_line } else { 0 };
        line = next.line;
        match (name.starts_with('q'), kept_name.starts_with('q')) {
            _ if name == kept_name || name.is_empty() => {}
            (true, false) => (pairs, kept_name, largest) = (Vec::new(), name, 0),
            (false, true) => continue,
            _ => {
                return Err(
                    next.error(format!("the queens may be `{kept_name}` or `{name}`: keep one"))
                );
            }
        }
        pairs.extend(more);
        largest = more.iter().flatten().copied().fold(largest, u32::max);
        if pairs.len() > MAX_SIDE as usize {
            return Err(next.error(format!("a board may have at most {MAX_SIDE} rows")));
        }
    }
    Ok(pairs)
}

/// The side of the smallest board that has these squares.
fn side(pairs: &[[u32; 2]]) -> usize {
    [0, 1].map(|part| extent(pairs.iter().map(|pair| pair[part]))).into_iter().max().unwrap_or(0)
}

/// Rows and columns each count from 0 if one of them is 0.
pub(super) fn squares(pairs: &[[u32; 2]]) -> Vec<Square> {
    let [top, left] = [0, 1].map(|part| numbers::first(pairs.iter().map(|pair| pair[part])));
    pairs.iter().map(|[row, column]| Square::new(row - top, column - left)).collect()
}

/// The board that begins with this row. It has as many rows as there are queens.
pub(super) fn read<R: Read>(first: &Row, rows: &mut Rows<R>) -> Result<Option<Entry>, Error> {
    // So small a pair of numbers is the columns of a 2 × 2 board, unless more pairs show otherwise.
    let is_fact = name(first).starts_with('q');
    let as_columns = |row: &Row| row.numbers().is_some_and(numbers::fit);
    let others = rows.ahead(3, Gap::EmptyLine);
    let mut others = others.iter().map(|(_, row)| *row).take_while(|row| begins(row));
    let has = |row: &Row, number| row.numbers().is_some_and(|numbers| numbers.contains(&number));
    let is_diagonal = has(first, 0) && others.clone().any(|row| has(row, 2));
    if !is_fact && as_columns(first) && !is_diagonal && others.all(as_columns) {
        let board = numbers::board(first.numbers().unwrap_or_default().to_vec());
        return Ok(Some(Entry { line: first.line, board }));
    }

    let pairs = gather(first, rows)?;
    let (n, side) = (pairs.len(), side(&pairs));
    let is_in_prose = !first.label.is_empty() || first.numbers().is_none();
    if n < 3 && is_in_prose && !is_fact {
        return Ok(None);
    }
    let mut queens = squares(&pairs);
    queens.sort_unstable();
    if side != n {
        return Err(first.error(format!(
            "the (row, column) pairs that begin here give {n} queens, but reach over {side} rows or columns"
        )));
    } else if let Some(twice) = queens.windows(2).find(|pair| pair[0] == pair[1]) {
        return Err(first.error(format!("{} is there twice", twice[0].name(n as u32))));
    }
    Ok(Some(Entry::from_queens(first.line, n as u32, queens)))
}
