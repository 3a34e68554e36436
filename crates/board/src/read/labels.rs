//! What names or numbers a board, a row or a column, and is no part of it.

use super::cells::{Cell, QUEEN, fields, has_word, is_separator, words};
use super::row::Table;

/// The text cut at each `:` or `=` that ends a label.
pub(super) fn clauses(text: &str) -> impl Iterator<Item = &str> {
    let is_named = || {
        text.trim_start().split([':', '=']).next().is_some_and(|name| {
            name.trim().chars().count() == 1 && name.starts_with(char::is_alphabetic)
        })
    };
    let has_label = text.contains([':', '='])
        && (has_word(text) || text.contains(|c: char| c.is_ascii_digit()) || is_named());
    text.split(move |c| has_label && matches!(c, ':' | '='))
        .map(|clause| clause.strip_prefix("> ").unwrap_or(clause))
}

/// A serial number such as `1.`, `1)`, `[1]` or `[1,]` at the start, and the rest of the text.
pub(super) fn without_serial(text: &str) -> (Option<&str>, &str) {
    let Some((first, rest)) = text.trim_start().split_once([' ', '\t']) else {
        return (None, text);
    };
    let (digits, end) = (first.trim_start_matches(['[', '(', '#']), ['.', ')', ']', ',']);
    let is_serial =
        first.ends_with(['.', ')', ']']) && digits.trim_end_matches(end).parse::<u64>().is_ok();
    // NumPy writes every number as `1.`, and some programs every cell as `[1]`.
    let is_like_first = |word: &str| {
        word.ends_with(&first[first.len() - 1..]) && word.contains(|c: char| c.is_ascii_digit())
            || word.parse::<u64>().is_err() && word.parse::<f64>().is_ok()
    };
    let is_label = is_serial && words(rest).next().is_some_and(|second| !is_like_first(second));
    if is_label { (Some(first), rest) } else { (None, text) }
}

/// Whether a run of digits after this label is a board or one of its rows, and no statistic.
pub(super) fn names_a_board(label: &str, is_row: bool) -> bool {
    let label = label.to_lowercase();
    let last = label.rsplit(|c: char| !c.is_alphabetic()).find(|word| !word.is_empty());
    last.is_none_or(|word| {
        ["solution", "board", "queens", "q", "columns", "placement"].contains(&word) && !is_row
            || word == "row"
    })
}

/// The table below a line that names its columns in order: `a b c d`, or `id,q1,q2,q3,q4,time`.
pub(super) fn heading(text: &str) -> Option<Table> {
    let names = fields(text);
    let place = |name: &str| {
        let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
        match stem.as_bytes() {
            [letter] if stem == name && letter.is_ascii_alphabetic() => {
                Some((0, u32::from(*letter)))
            }
            _ if stem.contains(char::is_alphabetic) => {
                Some((stem.len(), name[stem.len()..].parse().ok()?))
            }
            _ => None,
        }
    };
    let follows = |first: &&str, second: &&str| {
        place(first).zip(place(second)).is_some_and(|((stem, number), next)| {
            (stem, number.wrapping_add(1)) == next && second.starts_with(&first[..stem])
        })
    };
    let (mut before, mut table) = (0, None);
    for run in names.chunk_by(follows) {
        let (columns, after) = (run.len(), names.len() - before - run.len());
        if columns > 2 && 2 * columns >= names.len() {
            table = Some(Table { before, columns, after });
        }
        before += columns;
    }
    table.filter(|_| text.contains(is_separator))
}

/// Which ends of a grid's rows are labels.
#[derive(Clone, Copy, Default)]
pub(super) struct Margins {
    left: bool,
    right: bool,
}

impl Margins {
    /// As [`of`](Self::of), or both ends where a mark that no square has makes a frame.
    pub fn with_frame(rows: &[impl AsRef<[Cell]>]) -> Self {
        let is_framed = |row: &[Cell]| match row {
            [frame @ Cell::Mark('#' | '*' | '+'), inside @ .., last] => {
                let is_empty = |cell: &Cell| !cell.is_plainly_a_queen();
                frame == last && !inside.contains(frame) && inside.iter().any(is_empty)
            }
            _ => false,
        };
        let has_frame = rows.len() > 2 && rows.iter().all(|row| is_framed(row.as_ref()));
        if has_frame { Self { left: true, right: true } } else { Self::of(rows) }
    }

    /// Labels count up or down, in numbers or letters. The first three rows show it.
    pub fn of(rows: &[impl AsRef<[Cell]>]) -> Self {
        let count = |end: fn(&[Cell]) -> Option<&Cell>| {
            let place = |row: &_| match *end(AsRef::<[Cell]>::as_ref(row))? {
                Cell::Number(number) => Some(i64::from(number)),
                Cell::Mark(letter) if letter.is_ascii_alphabetic() => Some(-(letter as i64)),
                Cell::Mark(_) => None,
            };
            let Some(places) = rows.iter().take(3).map(place).collect::<Option<Vec<i64>>>() else {
                return false;
            };
            let steps = |step| places.windows(2).all(|pair| pair[1] - pair[0] == step);
            places.len() > 1
                && (steps(1) || steps(-1))
                && places.iter().any(|place| !(0..=1).contains(place))
        };
        let left = count(<[Cell]>::first);
        // A last column that counts among numbers alone is more likely a list in order.
        let is_drawn = rows
            .iter()
            .any(|row| row.as_ref().contains(&QUEEN) || row.as_ref().contains(&Cell::Mark('.')));
        Self { left, right: (left || is_drawn) && count(<[Cell]>::last) }
    }

    pub fn strip(self, cells: &[Cell]) -> &[Cell] {
        let end = cells.len().saturating_sub(usize::from(self.right));
        cells.get(usize::from(self.left)..end).unwrap_or_default()
    }
}
