//! Numbers that the text joins in pairs.

use super::cells::BRACKETS;
use super::numbers;

/// The words that may stand around a row and a column.
const WORDS: [&str; 16] = [
    "row", "col", "column", "queen", "queens", "at", "in", "is", "on", "placed", "q", "r", "c",
    "x", "y", "and",
];
const JOINERS: [&str; 9] = ["", ":", "=", "-", "/", "->", "=>", "→", "."];

/// The pairs of a text in which something other than a separator joins two numbers, as in
/// `row 1, column 2` and `x[0] = 1`, or in which two separators take turns, as in `{0: 1, 1: 3, …}`.
pub(super) fn pairs(text: &str) -> Option<Vec<[u32; 2]>> {
    let is_digit = |c: char| c.is_ascii_digit();
    let between = text.trim_matches(|c| !is_digit(c)).split(is_digit).filter(|gap| !gap.is_empty());
    let mut gaps = between.clone().map(|gap| {
        if gap.trim().is_empty() && !gap.contains('\n') { " " } else { gap.trim_matches(' ') }
    });
    let (inner, outer) = (gaps.next()?, gaps.next());
    if Some(inner) == outer || between.clone().next() == Some(".") || text.contains("np.") {
        return None;
    }
    let is_like = |(index, gap): (usize, &str)| {
        if index % 2 == 0 {
            gap == inner
        } else {
            Some(gap.trim()) == outer.map(str::trim) && gap != inner
        }
    };
    if !gaps.enumerate().all(is_like) {
        return None;
    }
    let digits = text.split(|c| !is_digit(c)).filter(|digits| !digits.is_empty());
    let numbers: Vec<u32> = digits.map(|digits| digits.parse().ok()).collect::<Option<_>>()?;
    let (pairs, []) = numbers.as_chunks::<2>() else { return None };
    let is_plain = numbers::parse(text).is_some();
    let is_meant = match pairs {
        [[_, second]] => !is_plain && *second < 1000 && is_one_pair(text, inner),
        _ => pairs.len() > 2 && !(is_plain && numbers::is_permutation(&numbers)),
    };
    let is_column_first = text.trim_start().to_lowercase().starts_with("col");
    let in_order = |&[first, second]: &[u32; 2]| {
        if is_column_first { [second, first] } else { [first, second] }
    };
    is_meant.then(|| pairs.iter().map(in_order).collect())
}

fn is_one_pair(text: &str, inner: &str) -> bool {
    let signs = |text: &str| {
        text.replace(
            |c: char| c.is_alphanumeric() || c.is_whitespace() || BRACKETS.contains(&c),
            "",
        )
    };
    let joiner = signs(inner).replacen(',', "", 1);
    let words =
        Vec::from_iter(text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()));
    // `row1,row2` is a heading.
    words.iter().all(|word| WORDS.contains(&&*word.to_lowercase()))
        && !matches!(words[..], [first, second] if first == second)
        && inner.split_whitespace().count() < 6
        && JOINERS.contains(&&*joiner)
        && signs(text).len() <= signs(inner).len() + 1
}
