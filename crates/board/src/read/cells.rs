//! Words, and the cells of a row that is drawn square by square.

use crate::square::file_and_rank;

/// What is drawn on a square, or beside a grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cell {
    Number(u32),
    Mark(char),
}

/// Stands for every mark that can only be a queen.
pub(super) const QUEEN: Cell = Cell::Mark('Q');
pub(super) const BLANK: Cell = Cell::Mark(' ');

const QUEENS: [char; 8] = ['Q', 'q', '♛', '♕', '♚', '♔', '👑', '👸'];
const BARS: [char; 6] = ['|', '│', '┃', '║', '┆', '¦'];
const DELIMITERS: [char; 3] = [',', ';', '\t'];
pub(super) const BRACKETS: [char; 6] = ['[', ']', '(', ')', '{', '}'];

impl Cell {
    fn of_character(character: char) -> Self {
        match character.to_digit(10) {
            Some(digit) => Self::Number(digit),
            None if is_queen(character) => QUEEN,
            None => Self::Mark(character),
        }
    }

    /// A cell may be several characters wide, as `###` and `_Q_` are.
    fn of(text: &str) -> Self {
        match text.parse() {
            Ok(number) => Self::Number(number),
            Err(_) if text.contains(is_queen) => QUEEN,
            Err(_) => text.chars().nth(text.chars().count() / 2).map_or(BLANK, Self::of_character),
        }
    }

    /// Whether it is a queen in any grid that has it.
    pub fn is_plainly_a_queen(self) -> bool {
        matches!(self, QUEEN | Self::Number(1..))
    }
}

pub(super) fn is_queen(character: char) -> bool {
    QUEENS.contains(&character)
}

pub(super) fn has_bars(text: &str) -> bool {
    text.contains(BARS)
}

#[inline]
pub(super) fn is_separator(character: char) -> bool {
    character.is_whitespace() || DELIMITERS.contains(&character) || BARS.contains(&character)
}

/// What stands between separators.
pub(super) fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> + Clone {
    text.split(is_separator).filter(|word| !word.is_empty())
}

/// Whether two letters stand together that are not both of those that grids are drawn with.
pub(super) fn has_word(text: &str) -> bool {
    let mut runs = text.split(|character: char| !character.is_alphabetic());
    runs.any(|run| run.chars().count() > 1 && run.contains(|letter| !"QqXxOo".contains(letter)))
}

/// Whether a spreadsheet wrote this for a formula that failed: `#N/A`, `#REF!`, `#NAME?`.
pub(super) fn is_error_value(word: &str) -> bool {
    word.strip_prefix('#').is_some_and(|name| {
        name.starts_with(char::is_uppercase)
            && !name.contains(|c: char| c.is_lowercase() || is_queen(c))
            && (name.ends_with(['!', '?']) || name.contains('/') || name == "NV")
    })
}

/// Whether the line is drawn with the characters of rules and frames alone, and has a corner.
pub(super) fn is_frame(text: &str) -> bool {
    let is_corner = |c: char| "+:".contains(c) || ('─'..='╿').contains(&c) && !BARS.contains(&c);
    text.contains(is_corner)
        && text.chars().all(|c| is_corner(c) || is_separator(c) || "-=_~".contains(c))
}

/// The fields of a table's row, with the empty ones, or else its words.
pub(super) fn fields(text: &str) -> Vec<&str> {
    let delimiters: &[char] = if has_bars(text) { &BARS } else { &DELIMITERS };
    let mut fields: Vec<&str> = text.split(delimiters).collect();
    if has_bars(text) && (fields.first() == Some(&"") || fields.last() == Some(&"")) {
        // What lies outside a frame is no field.
        fields.pop_if(|last| last.trim().is_empty());
        fields.drain(..usize::from(fields.first().is_some_and(|first| first.trim().is_empty())));
    }
    fields.iter_mut().for_each(|field| *field = field.trim());
    let is_table = fields.len() > 1 && !fields.iter().any(|field| field.contains(is_separator));
    if is_table { fields } else { words(text).collect() }
}

/// The cells of a row that is drawn with marks, with the labels at its ends.
pub(super) fn marks(text: &str) -> Option<Vec<Cell>> {
    if has_word(text) {
        return None;
    }
    let boxes = text.trim().replace("[]", "[_]").replace("] [", "|").replace("][", "|");
    let text = if boxes.contains('|') && !has_bars(text) {
        boxes.replace(['[', ']'], "|")
    } else {
        text.replace(BRACKETS, " ")
    };
    let fields = fields(&text);
    let is_number = |field: &str| field.parse::<u32>().is_ok();
    let is_wide = |field: &str| field.chars().count() > 1 && !is_number(field);
    let has_digits = |field: &str| field.contains(|c: char| c.is_ascii_digit());
    if fields
        .iter()
        .any(|field| is_wide(field) && has_digits(field) && field.parse::<f64>().is_ok())
    {
        return None;
    }
    // Wide fields are squares if there are enough of one width. Otherwise each character is one.
    let drawn = || fields.iter().filter(|field| !is_number(field));
    let mut widths =
        drawn().filter(|field| !field.contains(is_queen)).map(|field| field.chars().count());
    let first_width = widths.next();
    let is_even = has_bars(&text) || widths.all(|width| Some(width) == first_width);
    let is_mixed =
        |field: &&str| is_wide(field) && field.chars().count() > 3 && field.contains(is_queen);
    let are_squares = is_even && drawn().count() > 2 && !drawn().any(is_mixed);
    let has_run = !are_squares && fields.iter().any(|field| is_wide(field));
    let numbers = fields.iter().filter(|field| field.parse::<u32>().is_ok_and(|n| n > 0)).count();
    let is_square = |field: &&str| file_and_rank(field).is_some_and(|(_, rank)| rank > 0);
    if numbers > 2 && numbers + 1 >= fields.len() || fields.iter().any(is_square) {
        return None;
    }
    let mut cells = Vec::new();
    for field in fields {
        if has_run && !is_number(field) {
            cells.extend(field.chars().map(Cell::of_character));
        } else if is_wide(field) && has_digits(field) {
            return None;
        } else {
            cells.push(Cell::of(field));
        }
    }
    // Numbers may be labels, ones and zeros, or one queen that has a number.
    let inner = cells.get(1..cells.len().saturating_sub(1)).unwrap_or_default();
    let count =
        |least| inner.iter().filter(|cell| matches!(cell, Cell::Number(n) if *n >= least)).count();
    let is_list = count(2) > 0 && (count(1) > 1 || inner.len() < 3 && count(0) > 1);
    (!is_list && !cells.is_empty()).then_some(cells)
}

/// A piece of the input for a message: short, and with control characters escaped.
pub(super) fn quoted(text: &str) -> String {
    match text.char_indices().nth(24) {
        Some((end, _)) => format!("{:?}…", &text[..end]),
        None => format!("{text:?}"),
    }
}
