//! The n × n numbers of a table or of a list of lists, without its titles and labels.

use std::borrow::Cow;

use serde_json::value::RawValue;

use super::json::{self, Fields};
use super::lines::{self, Separator, excerpt};
use super::rows::Skipped;
use crate::{Error, MAX_POSITION_SIDE};

/// How many lines and cells a text may have besides the grid's own.
const SPARE: usize = 1000;

/// A line that has something in it.
struct TableRow<'a> {
    line: u64,
    /// Without the empty ones at its end.
    cells: Vec<Cow<'a, str>>,
}

impl TableRow<'_> {
    fn numbers(&self) -> impl Iterator<Item = f64> {
        self.cells.iter().filter_map(|cell| number(cell))
    }

    /// A title has at least as many words as numbers, and no stray number such as `1e3 *`.
    fn is_text(&self) -> bool {
        let is_word =
            |cell: &&Cow<str>| number(cell).is_none() && cell.contains(char::is_alphabetic);
        self.cells.iter().filter(is_word).count() >= self.numbers().count().max(1)
    }

    /// Whether it gives n, or numbers the columns.
    fn is_heading(&self, n: usize) -> bool {
        let numbers = Vec::from_iter(self.numbers());
        counts_up(&numbers, n)
            || n > 1 && (numbers == [n as f64] || n > 2 && numbers == [n as f64; 2])
    }
}

pub fn read(text: &str, n: u32, skipped: &mut Skipped) -> Result<Vec<Vec<f64>>, Error> {
    if n > MAX_POSITION_SIDE {
        return Err(Error::InvalidRequest(format!(
            "weights end at n = {MAX_POSITION_SIDE}, and here n = {n}"
        )));
    }
    let n = n as usize;
    if text.split([',', ';', '|', '\t', ' ', '\n']).filter(|cell| !cell.is_empty()).count()
        > 4 * (n + SPARE).pow(2)
    {
        return Err(Error::InvalidRequest(format!("there are far more than {n} × {n} numbers")));
    }
    let mut rows = from_json(text, n)?.map_or_else(|| table(text, n), Ok)?;
    strip_titles(&mut rows, n, skipped);
    drop_labels(&mut rows, n, skipped.count > 0);
    let side = rows.len();
    if side != n && side > 0 && rows.iter().all(|row| row.cells.len() == side) {
        return Err(Error::InvalidRequest(format!("the grid is {side} × {side}, but n = {n}")));
    }
    let all = || rows.iter().flat_map(|row| &row.cells);
    let has_decimal_commas = all().any(|cell| cell.contains(',') && !may_be_thousands(cell))
        && !all().any(|cell| cell.contains('.') && number(cell).is_some());
    let weights = (1..).zip(&rows).map(|(row, TableRow { line, cells })| {
        let weight = |(column, cell): (usize, &Cow<str>)| {
            let cause = match number(cell) {
                Some(number) if is_rounded(cell, number) => "has more digits than a double keeps",
                Some(number) if has_decimal_commas || !cell.contains(',') => return Ok(number),
                Some(_) => "is ambiguous: write it with no comma, and a point for decimals",
                None => "is not a number",
            };
            Err(Error::malformed(
                *line,
                format!("row {row}, column {column}: {} {cause}", excerpt(cell)),
            ))
        };
        let weights: Vec<f64> = (1..).zip(cells).map(weight).collect::<Result<_, _>>()?;
        match weights.len() {
            _ if row > n => {
                Err(Error::malformed(*line, format!("there are {side} rows, but n = {n}")))
            }
            length if length == n => Ok(weights),
            length => Err(Error::malformed(
                *line,
                format!("row {row} has the length {length}, but n = {n}"),
            )),
        }
    });
    let weights: Vec<_> = weights.collect::<Result<_, _>>()?;
    let cause = format!("the grid ends after {side} of its {n} rows of numbers");
    if side == n { Ok(weights) } else { Err(Error::InvalidRequest(cause)) }
}

/// The rows, if the text is JSON: a list of lists, or an object that has one.
fn from_json(text: &str, n: usize) -> Result<Option<Vec<TableRow<'_>>>, Error> {
    let mut grid = text;
    if let Ok(fields) = serde_json::from_str::<Fields>(text) {
        let mut lists = fields.0.iter().map(|&(_, value)| value).filter(|it| !json::is_scalar(it));
        let is_for_n = fields.get(&["n"]).is_none_or(|stated| number(stated) == Some(n as f64));
        let only =
            lists.next().filter(|it| it.starts_with('[') && lists.next().is_none() && is_for_n);
        let cause = format!("a JSON object needs one list of rows, and no other n than {n}");
        grid = only.ok_or(Error::InvalidRequest(cause))?;
    }
    let Ok(rows) = serde_json::from_str::<Vec<Vec<&RawValue>>>(grid) else { return Ok(None) };
    let (mut line, mut counted) = (1, 0);
    let row = |cells: Vec<&'_ RawValue>| {
        let at = cells
            .first()
            .map_or(counted, |first| first.get().as_ptr() as usize - text.as_ptr() as usize);
        line += text[std::mem::replace(&mut counted, at)..at].matches('\n').count() as u64;
        TableRow {
            line,
            cells: cells
                .into_iter()
                .map(|cell| json::cell(cell.get()).into_owned().into())
                .collect(),
        }
    };
    Ok(Some(rows.into_iter().take(n + SPARE).map(row).collect()))
}

/// The lines, or the innermost lists, as cells.
fn table(text: &str, n: usize) -> Result<Vec<TableRow<'static>>, Error> {
    // A spreadsheet's `#N/A` and `###` are cells.
    let is_cell = |_: &str, comment: &str| {
        let cell = comment.split([',', ';', '\t']).next().unwrap_or_default();
        comment.starts_with('#') && !cell.contains(' ') && !cell.contains(char::is_lowercase)
    };
    let all =
        lines::numbered(text).map(|(line, text)| (line, lines::without_comment(text, is_cell)));
    let is_nested =
        all.clone().any(|(_, text)| text.split('[').skip(1).any(|it| it.trim().is_empty()));
    let plain = all.clone().map(|(line, text)| (line, text.replace(['[', ']'], "")));
    let plain = plain.filter(|(_, text)| text.contains(char::is_alphanumeric)).take(n + SPARE);
    let lines = if is_nested { inner_lists(all, n)? } else { plain.collect() };
    if let Some((line, _)) = lines.get(n + SPARE - 1) {
        return Err(Error::malformed(*line, format!("there are far more than {n} rows")));
    }
    // The separator is the first that parts some line into n numbers, perhaps after a label.
    let parts_a_row = |separator: &Separator| {
        lines.iter().any(|(_, text)| {
            let mut cells = separator.cells(text).filter(|cell| !cell.is_empty()).peekable();
            cells.next_if(|label| number(label).is_none());
            cells.clone().take(n).count() == n
                && cells.take(n + 1).all(|cell| number(&cell).is_some())
        })
    };
    let last = lines.last().map_or(Separator::Spaces, |(_, text)| Separator::of(text));
    let separator = Separator::ORDER.into_iter().find(parts_a_row).unwrap_or(last);
    let row = |(line, text): &(u64, String)| {
        let cells = separator.cells(text.trim_end_matches([' ', '\t', ';', ',']));
        let mut cells = Vec::from_iter(
            cells.take(n + SPARE).map(|it| Cow::from(it.trim_matches('\'').to_owned())),
        );
        while cells.pop_if(|cell| cell.is_empty()).is_some() {}
        TableRow { line: *line, cells }
    };
    Ok(lines.iter().map(row).collect())
}

/// What each innermost pair of brackets holds, where Python or NumPy wrote the rows. A number around
/// them might scale them.
fn inner_lists<'a>(
    lines: impl Iterator<Item = (u64, &'a str)>,
    n: usize,
) -> Result<Vec<(u64, String)>, Error> {
    let (mut lists, mut list, mut is_innermost) = (Vec::new(), (1, String::new()), false);
    let parts =
        lines.flat_map(|(line, text)| text.split_inclusive(['[', ']']).map(move |it| (line, it)));
    for (line, part) in parts.chain([(0, "[")]) {
        list.1.extend([&part.trim_end_matches(['[', ']']).replace('\t', " "), " "]);
        if !part.ends_with(['[', ']']) {
            continue;
        }
        let before = std::mem::replace(&mut list, (line, String::new()));
        let is_row =
            std::mem::replace(&mut is_innermost, part.ends_with('[')) && part.ends_with(']');
        let is_title =
            lists.is_empty() && before.1.contains(char::is_alphabetic) && !before.1.contains('*');
        if is_row && lists.len() < n + SPARE {
            lists.push(before);
        } else if !is_row
            && !is_title
            && before.1.split([' ', ',', '*', '/', '(', ')']).any(|it| number(it).is_some())
        {
            return Err(Error::malformed(before.0, "a number stands outside the rows' brackets"));
        }
    }
    Ok(lists)
}

/// Text is a title above the grid, and a note below it. With as many cells as a row it may be a faulty
/// one, and goes only from above a whole grid. So does a row that gives n or numbers the columns.
fn strip_titles(rows: &mut Vec<TableRow>, n: usize, skipped: &mut Skipped) {
    let is_prose = |row: &TableRow| row.is_text() && !(n..=n + 1).contains(&row.cells.len());
    let end = rows.len() - rows.iter().rev().take_while(|row| is_prose(row)).count();
    let is_title = |(at, row): &(usize, &TableRow)| {
        is_prose(row) || at + n < end && (row.is_text() || row.is_heading(n))
    };
    let start = rows[..end].iter().enumerate().take_while(is_title).count();
    let notes = rows.split_off(end);
    for row in rows.drain(..start).chain(notes) {
        skipped.see(row.line, &row.cells.join(" "));
        skipped.add(row.line);
    }
}

/// Takes away empty columns on the left, and then a column too many that names the rows: with words
/// or, below a heading, with their numbers.
fn drop_labels(rows: &mut [TableRow], n: usize, has_heading: bool) {
    let margin = rows.iter().map(|row| row.cells.iter().take_while(|cell| cell.is_empty()).count());
    let margin = margin.min().unwrap_or(0);
    rows.iter_mut().for_each(|row| drop(row.cells.drain(..margin)));
    let firsts = Vec::from_iter(rows.iter().filter_map(|row| number(row.cells.first()?)));
    let has_labels = firsts.is_empty() || has_heading && counts_up(&firsts, n);
    if has_labels && rows.iter().any(|row| row.cells.len() == n + 1) {
        rows.iter_mut()
            .filter(|row| !row.cells.is_empty())
            .for_each(|row| drop(row.cells.remove(0)));
    }
}

/// Whether these are 0 to n − 1, or 1 to n.
fn counts_up(numbers: &[f64], n: usize) -> bool {
    [0, 1].into_iter().any(|first| numbers.iter().copied().eq((first..first + n).map(|i| i as f64)))
}

/// A finite number, with a decimal point or comma, and either minus sign.
fn number(cell: &str) -> Option<f64> {
    let has_loose_comma = cell.starts_with(',') || cell.ends_with(',');
    let number =
        cell.parse().ok().or_else(|| cell.replace(',', ".").replace('−', "-").parse().ok());
    number.filter(|number: &f64| number.is_finite() && !has_loose_comma)
}

/// Whether the cell is a whole number that a double can hold only as another.
fn is_rounded(cell: &str, number: f64) -> bool {
    cell.len() > 15
        && cell
            .parse::<i128>()
            .is_ok_and(|whole| whole.to_string() != number.to_string() && whole != number as i128)
}

/// Whether the comma in a number could as well stand between thousands.
fn may_be_thousands(cell: &str) -> bool {
    cell.trim_start_matches(['-', '−', '+']).split_once(',').is_some_and(|(before, after)| {
        (1..=3).contains(&before.len()) && !before.starts_with('0') && after.len() == 3
    })
}
