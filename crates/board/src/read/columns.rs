//! Boards that give each row's column, and the tables that they stand in.

use std::io::Read;

use super::cells::{has_bars, quoted};
use super::entry::Entry;
use super::numbers::{self, extent, fit, is_counting, is_permutation, is_solution};
use super::row::{Gap, Kind, Row, Table};
use super::rows::Rows;
use crate::Error;
use crate::MAX_SIDE;

/// What the lists so far say about the next one.
#[derive(Default)]
pub(super) struct Lists {
    pub table: Option<Table>,
    /// A line of column numbers that was skipped, and may come again.
    heading: Option<String>,
    /// How many numbers the last list had, and the first of them.
    last: Option<(usize, u32)>,
}

impl Lists {
    /// The board of a row of numbers, or `None` if it is a heading.
    pub fn read<R: Read>(&mut self, row: &Row, rows: &mut Rows<R>) -> Result<Option<Entry>, Error> {
        let numbers = row.numbers().unwrap_or_default();
        if matches!(row.kind, Kind::Lone(..)) && numbers.len() > 10 {
            return Err(row.error("a run of digits ends at 10 rows: put spaces between them"));
        }
        let is_like_last = self.last.is_some_and(|(length, _)| length == numbers.len());
        if self.heading.as_ref() == Some(&row.text) && row.gap > Gap::None
            || is_counting(numbers) && self.is_heading(row, rows, is_like_last)?
        {
            self.heading = Some(row.text.clone());
            return Ok(None);
        }
        let is_next =
            self.last.is_some_and(|(_, serial)| serial.checked_add(1) == Some(numbers[0]));
        let has_ended = is_like_last
            && row.gap > Gap::Rule
            && !is_next
            && fit(numbers)
            && !is_permutation(&numbers[1..]);
        self.table =
            self.table.filter(|_| !has_ended).and_then(|table| fitted(table, numbers.len()));
        if self.table.is_none() && !is_like_last && has_index(row, rows)? {
            self.table = Some(Table { before: 1, columns: numbers.len() - 1, after: 0 });
        }
        self.last = Some((numbers.len(), numbers[0]));

        let columns = match self.table {
            Some(Table { before, columns, .. }) => numbers[before..][..columns].to_vec(),
            None => unwrapped(numbers, rows).unwrap_or_else(|| numbers.to_vec()),
        };
        if let Kind::NumbersInProse(_, word) = &row.kind
            && !is_permutation(&columns)
        {
            let word = quoted(word);
            return Err(
                row.error(format!("{word} is no column number: if it is a label, end it with `:`"))
            );
        }
        entry(row, columns).map(Some)
    }

    /// Whether `1 2 3 4` stands above a grid or a table, and is no board.
    fn is_heading<R: Read>(
        &mut self,
        row: &Row,
        rows: &mut Rows<R>,
        is_like_last: bool,
    ) -> Result<bool, Error> {
        let numbers = row.numbers().unwrap_or_default();
        let (width, ahead) = (numbers.len(), rows.ahead(2, Gap::EmptyLine));
        let Some(&(gap, next)) = ahead.first() else { return Ok(false) };
        let names_columns =
            ["row", "col", "index"].iter().any(|name| row.label.to_lowercase().contains(name));
        // NumPy's `nonzero` gives an array of rows, and one of columns.
        let is_numpy = numbers[0] == 0 && row.label.contains("array") && next.line == row.line;
        if (names_columns && row.label.trim() != next.label.trim() || is_numpy)
            && next.numbers().is_some_and(|next| next.len() == width)
        {
            return Err(ambiguous_heading(row));
        } else if row.is_in_brackets {
            return Ok(false);
        }
        let below = next.numbers().unwrap_or_default();
        if below.is_empty() || below.iter().filter(|&&number| number == 0).count() * 2 > below.len()
        {
            let cells = next.cells().map_or(0, |cells| cells.len());
            let is_indented = row.text.starts_with(super::cells::is_separator);
            return Ok((width..=width + 2).contains(&cells)
                && (is_indented || cells == width && gap <= Gap::Rule));
        }
        let has_corner = row.text.starts_with(super::cells::is_separator)
            || matches!(row.kind, Kind::NumbersInProse(..));
        if is_like_last || numbers[0] > 1 {
            return Ok(false);
        } else if below.len() == width + 1 && has_corner && fit(&below[1..]) {
            self.table = Some(Table { before: 1, columns: width, after: 0 });
            return Ok(true);
        } else if below.len() != width {
            return Ok(false);
        }
        // Written as `list` writes boards, it is one.
        let is_typed = !has_corner
            && !row.text.replace(", ", " ").trim_end().contains([',', ';', '\t', '|'])
            && !row.text.contains("  ");
        let has_other_base = numbers[0] == 0 && below.contains(&(width as u32));
        let has_solution = ahead.iter().any(|(_, row)| row.numbers().is_some_and(is_solution));
        match (is_typed, has_other_base || has_bars(&row.text) && gap == Gap::Rule) {
            (false, true) => Ok(true),
            (true, false) => Ok(false),
            _ if has_solution => Err(ambiguous_heading(row)),
            _ => Ok(false),
        }
    }
}

fn ambiguous_heading(row: &Row) -> Error {
    row.error("this may be a heading of column numbers or a board: delete it, or put it alone in brackets")
}

/// The table, if it has rows of this length. An index need have no name in the heading.
fn fitted(table: Table, length: usize) -> Option<Table> {
    let unnamed = length.checked_sub(table.before + table.columns + table.after)?;
    (unnamed + table.before <= table.before.max(1))
        .then_some(Table { before: table.before + unnamed, ..table })
}

/// Whether the first of a run of lists begins with a serial number.
fn has_index<R: Read>(row: &Row, rows: &mut Rows<R>) -> Result<bool, Error> {
    let all = row.numbers().unwrap_or_default();
    let (serial, rest) = (all[0], &all[1..]);
    if matches!(row.kind, Kind::Lone(..)) || is_permutation(all) && !fit(rest) {
        return Ok(false);
    }
    let ahead = rows.ahead(3, Gap::Break);
    let below: Vec<&[u32]> = ahead
        .iter()
        .map_while(|(_, row)| row.numbers().filter(|next| next.len() == all.len()))
        .collect();
    let lists = || std::iter::once(all).chain(below.iter().copied());
    let is_counted = rest.len() > 2
        && !below.is_empty()
        && (u64::from(serial)..)
            .zip(lists())
            .take(2)
            .all(|(serial, list)| u64::from(list[0]) == serial && fit(&list[1..]));
    if is_counted
        && serial <= 1
        && lists().any(|list| is_permutation(&list[1..]))
        && !is_permutation(all)
        || is_counted
            && (lists().take(2).all(|list| is_permutation(&list[1..])) || !lists().all(fit))
        || matches!(row.kind, Kind::NumbersInProse(..))
            && is_permutation(rest)
            && !is_permutation(all)
    {
        return Ok(true);
    }
    let all_hold = |part: fn(&[u32]) -> &[u32]| {
        lists().all(|list| is_solution(part(list)) && !is_permutation(list))
    };
    let could_be_serial = serial <= 1 || serial as usize == rest.len() || !below.is_empty();
    if is_counted && serial <= 1 && is_permutation(all)
        || could_be_serial && all_hold(|list| &list[1..])
    {
        return Err(row.error(
            "the first number may be a serial number or a column: end a serial number with `:`",
        ));
    } else if !below.is_empty() && all_hold(|list| &list[..list.len() - 1]) {
        return Err(row.error(
            "the last number may be a column or a note: name the columns in a heading, as q1,q2,…",
        ));
    }
    // A table of something else may begin with a row that could be a board.
    let adjacent = ahead.iter().take(below.len()).take_while(|(gap, _)| *gap == Gap::None);
    for (_, next) in adjacent.filter(|_| fit(all) && !is_permutation(all)) {
        entry(next, next.numbers().unwrap_or_default().to_vec())?;
    }
    Ok(false)
}

/// The whole of a list that is too short for its columns, if the lines below make it a permutation.
fn unwrapped<R: Read>(start: &[u32], rows: &mut Rows<R>) -> Option<Vec<u32>> {
    if fit(start) {
        return None;
    }
    let (mut numbers, mut largest) = (start.to_vec(), *start.iter().max()?);
    while largest <= MAX_SIDE {
        let more = match rows.peek(Gap::None).map(|row| &row.kind) {
            Some(Kind::Lone(_, value)) => vec![u32::try_from(*value).ok()?],
            Some(Kind::Numbers(more)) => more.clone(),
            _ => break,
        };
        if numbers.len() >= largest as usize && fit(&numbers) && more != [0] {
            break;
        }
        largest = more.iter().copied().fold(largest, u32::max);
        numbers.extend(more);
        rows.next();
    }
    is_permutation(&numbers).then_some(numbers)
}

pub(super) fn entry(row: &Row, numbers: Vec<u32>) -> Result<Entry, Error> {
    let (n, last) = (numbers.len(), numbers.iter().max().map_or(0, |&last| last as usize));
    let cause = if n > MAX_SIDE as usize {
        format!("a board may have at most {MAX_SIDE} rows")
    } else if last > n {
        format!(
            "column {last} is off the board: the list gives {n} rows, so it has no more columns"
        )
    } else if extent(numbers.iter().copied()) > n {
        format!("both 0 and {n} are among the {n} columns, so they count neither from 0 nor from 1")
    } else {
        return Ok(Entry { line: row.line, board: numbers::board(numbers) });
    };
    Err(row.error(cause))
}
