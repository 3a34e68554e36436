//! Telling a comment from a `#` that is a square, a serial number or a spreadsheet's error.

use super::cells::{has_word, is_error_value, words};
use super::numbers::{self, is_permutation};

/// Where the line's comment begins: at `#`, `%` or `//`, if words or numbers follow.
pub(super) fn start(line: &str) -> Option<usize> {
    let is_drawn_with_hashes = line.matches('#').count() > 1;
    let begins_comment = |&(at, sign): &(usize, &str)| {
        let (before, after) = (&line[..at], &line[at + 1..]);
        let stands_apart = before.chars().next_back().is_none_or(char::is_whitespace);
        let after = match sign {
            "#" => after,
            // `%*` begins a comment of ASP that has an end of its own.
            "%" if stands_apart && !after.starts_with('*') => after,
            "/" if stands_apart && after.starts_with('/') => after.trim_start_matches('/'),
            _ => return false,
        };
        let said = after.split(sign).next().unwrap_or_default();
        let marks = if sign == "#" && is_drawn_with_hashes { "QqXxOo01" } else { "QqXxOo" };
        let says_something = said.contains(|c: char| c.is_alphanumeric() && !marks.contains(c));
        says_something && !(sign == "#" && is_data(before, &line[at..][..=said.len()]))
    };
    let (at, _) = line.match_indices(['#', '%', '/']).find(begins_comment)?;
    Some(line[..at].trim_end_matches(['#', '%']).len())
}

/// Whether `text`, which begins with `#`, is a cell, a serial number or a vector of Scheme.
fn is_data(before: &str, text: &str) -> bool {
    let said = &text[1..];
    if !said.starts_with(|c: char| c.is_ascii_digit()) {
        let is_cell_or_vector = said.starts_with([',', ';', '(']) && !has_word(said);
        return is_cell_or_vector || words(text).next().is_some_and(is_error_value);
    }
    match words(before).next_back() {
        Some(word) => has_word(word),
        // `#2 4 1 3` is a board that was put aside, and `#1 2 4 1 3` is the first one.
        None => !numbers::parse(said)
            .is_some_and(|all| is_permutation(&all) && !is_permutation(&all[1..])),
    }
}
