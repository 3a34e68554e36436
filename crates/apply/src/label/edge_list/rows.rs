//! An edge list's text as rows of cells.
//!
//! This is more than CSV: networkx writes tuples and dictionaries with no quotes around them.

use std::borrow::Cow;

/// Any run of white space.
pub const SPACES: &str = " ";

/// Where two of them part as many rows, the first is the separator: the second is then in the names.
const SEPARATORS: [&str; 6] = ["\t", ";", ",", "|", "->", SPACES];

/// The rows that decide the separator.
const SAMPLE: usize = 200;

/// How far a tuple's closing bracket may be from its opening one.
const LONGEST_TUPLE: usize = 200;

pub struct Row<'a> {
    pub line: u64,
    pub text: &'a str,
    /// Without quotes, the spaces around them, and networkx's attributes.
    pub cells: Vec<Cow<'a, str>>,
    pub has_attributes: bool,
    /// The one that parted it, which in a file with tabs may be spaces.
    pub separator: &'static str,
    /// Whether the separator fell between two quotes that may belong together.
    cuts_quotes: bool,
}

impl Row<'_> {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell)
    }

    pub fn filled(&self) -> impl Iterator<Item = (usize, &str)> {
        self.cells.iter().map(|cell| &**cell).enumerate().filter(|(_, cell)| !cell.is_empty())
    }

    pub fn is_comment(&self) -> bool {
        self.text.starts_with('#')
    }
}

/// What stands before networkx's attributes, or else the mark that parts the most rows outside their
/// quotes, if that is half of them. Spaces come last, since names may have them.
pub fn separator(text: &str) -> &'static str {
    let share = |separator, counts: fn(&Row) -> bool| {
        let sample = rows(text, separator).filter(|row| !row.is_comment()).take(SAMPLE);
        let (all, counted) = sample.fold((0, 0), |(all, n), row| {
            (all + 1, n + u32::from(row.separator == separator && counts(&row)))
        });
        f64::from(counted) / f64::from(all.max(1))
    };
    let best = |separators: &[&'static str], counts| {
        let shares =
            separators.iter().rev().map(|&separator| (share(separator, counts), separator));
        shares.filter(|&(share, _)| share >= 0.5).max_by(|a, b| a.0.total_cmp(&b.0))
    };
    let marks = &SEPARATORS[..SEPARATORS.len() - 1];
    best(&SEPARATORS, |row| row.has_attributes && row.cells.len() > 1)
        .or_else(|| best(marks, |row| row.filled().count() > 1 && !row.cuts_quotes))
        .map_or(SPACES, |(_, separator)| separator)
}

/// The rows that are not empty, of a text whose lines end with `\n`.
pub fn rows<'a>(mut text: &'a str, separator: &'static str) -> impl Iterator<Item = Row<'a>> {
    let mut next_line = 1;
    let all = std::iter::from_fn(move || {
        let first_line = text.split_inclusive('\n').next()?;
        // People mix tabs and spaces.
        let has_lost_its_tab = separator == "\t" && !first_line.contains(['\t', '"']);
        let (row, rest) = row(text, if has_lost_its_tab { SPACES } else { separator }, next_line);
        next_line += text[..text.len() - rest.len()].matches('\n').count() as u64;
        text = rest;
        Some(row)
    });
    all.filter(|row| row.filled().next().is_some())
}

/// The first row, and the text after it.
fn row<'a>(text: &'a str, separator: &'static str, line: u64) -> (Row<'a>, &'a str) {
    let first_line = text.lines().next().unwrap_or("").trim();
    let (cells, has_attributes, cuts_quotes) = (Vec::new(), false, false);
    let mut row = Row { line, text: first_line, cells, has_attributes, separator, cuts_quotes };
    let has_odd_quotes = |text: &str| text.matches('"').count() % 2 == 1;
    let quotes_are_paired = !has_odd_quotes(first_line);
    let mut rest = text;
    loop {
        rest = skip_padding(rest, separator);
        let is_after_names = row.cells.len() > 1;
        row.has_attributes = !row.cells.is_empty() && is_attributes(rest);
        if row.has_attributes || is_after_names && separator == SPACES && rest.starts_with('#') {
            break;
        }
        let (cell, after) = (quoted(rest, separator).filter(|_| !row.is_comment()))
            .unwrap_or_else(|| bare(rest, separator));
        row.cells.push(cell);
        row.cuts_quotes |= quotes_are_paired && has_odd_quotes(&rest[..rest.len() - after.len()]);
        rest = after;
        if rest.is_empty() || rest.starts_with('\n') {
            break;
        }
        rest = rest.strip_prefix(separator).unwrap_or(rest);
    }
    (row, rest.split_once('\n').map_or("", |(_, rest)| rest))
}

fn skip_padding<'a>(text: &'a str, separator: &str) -> &'a str {
    text.trim_start_matches(|sign: char| {
        sign.is_whitespace() && sign != '\n' && (sign != '\t' || separator != "\t")
    })
}

fn is_attributes(text: &str) -> bool {
    text.starts_with("{'") || text.starts_with("{}")
}

fn ends_a_cell(text: &str, separator: &str) -> bool {
    text.is_empty()
        || text.starts_with('\n')
        || text.starts_with(separator)
        || separator == SPACES && text.starts_with(char::is_whitespace)
}

/// A cell in double quotes, with its own doubled, and the text after it. A quote that does not
/// enclose a whole cell is part of a name.
fn quoted<'a>(text: &'a str, separator: &str) -> Option<(Cow<'a, str>, &'a str)> {
    let inside = text.strip_prefix('"')?;
    let mut end = inside.find('"')?;
    while inside[end + 1..].starts_with('"') {
        end += 2 + inside[end + 2..].find('"')?;
    }
    let (cell, mut after) = (&inside[..end], &inside[end + 1..]);
    if separator != SPACES {
        after = skip_padding(after, separator);
    }
    // Only a spreadsheet's cell has several lines.
    (ends_a_cell(after, separator) && (separator != SPACES || !cell.contains('\n')))
        .then(|| (cell.trim().replace("\"\"", "\"").into(), after))
}

fn bare<'a>(text: &'a str, separator: &str) -> (Cow<'a, str>, &'a str) {
    let mut rest = text;
    while !ends_a_cell(rest, separator) {
        rest = &rest[tuple_length(rest).unwrap_or_else(|| rest.ceil_char_boundary(1))..];
    }
    (text[..text.len() - rest.len()].trim_end().into(), rest)
}

/// The length of `(0, 1)` or the like, if the text begins with one.
fn tuple_length(text: &str) -> Option<usize> {
    let mut depth = 0;
    let line =
        text.strip_prefix('(')?.bytes().take(LONGEST_TUPLE).take_while(|&byte| byte != b'\n');
    let closes = |byte| {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        depth < 0
    };
    let length = line.map(closes).position(|is_closed| is_closed)? + 2;
    text[..length].contains(", ").then_some(length)
}
