//! Whole numbers as programs print them, and what a list of them can be.

use super::cells::{BRACKETS, words};
use crate::Board;

/// The value of `2`, `2.0`, `2.00e+00`, `-0.0`, `[2]`, `np.int64(2)`, `True` or `false`.
#[inline]
pub(super) fn value(word: &str) -> Option<u32> {
    word.parse().ok().or_else(|| {
        let word = if word.starts_with("np.") { &word[word.find('(')?..] } else { word };
        let word = word.trim_matches(BRACKETS);
        if word.starts_with(|first: char| first.is_ascii_digit()) || word.starts_with("-0") {
            let number: f64 = word.parse().ok()?;
            return (number == f64::from(number as u32)).then_some(number as u32);
        }
        (0..)
            .zip(["false", "true"])
            .find(|(_, name)| word.eq_ignore_ascii_case(name))
            .map(|(bit, _)| bit)
    })
}

/// The numbers of a text that has nothing else.
pub(super) fn parse(text: &str) -> Option<Vec<u32>> {
    words(text).map(value).collect::<Option<Vec<u32>>>().filter(|numbers| !numbers.is_empty())
}

/// The side of the smallest board that has these columns. A solution has a queen in its first
/// column, which shows whether they count from 0 or from 1.
pub(super) fn extent(numbers: impl Iterator<Item = u32> + Clone) -> usize {
    numbers.clone().max().unwrap_or(0) as usize + usize::from(first(numbers) == 0)
}

/// The number that the first row or column has.
pub(super) fn first(mut numbers: impl Iterator<Item = u32>) -> u32 {
    u32::from(numbers.all(|number| number != 0))
}

/// Whether they can be the columns of a board.
pub(super) fn fit(numbers: &[u32]) -> bool {
    extent(numbers.iter().copied()) <= numbers.len()
}

/// The board of numbers that [`fit`].
pub(super) fn board(mut columns: Vec<u32>) -> Board {
    let first = first(columns.iter().copied());
    columns.iter_mut().for_each(|column| *column -= first);
    Board::new(columns).expect("the numbers fit")
}

pub(super) fn is_permutation(numbers: &[u32]) -> bool {
    let mut seen = vec![false; numbers.len() + 1];
    fit(numbers)
        && !numbers.iter().any(|&number| std::mem::replace(&mut seen[number as usize], true))
}

pub(super) fn is_solution(numbers: &[u32]) -> bool {
    numbers.len() > 1 && fit(numbers) && board(numbers.to_vec()).is_solution()
}

/// Whether they count the columns, from either side.
pub(super) fn is_counting(numbers: &[u32]) -> bool {
    let steps =
        |step| numbers.windows(2).all(|pair| i64::from(pair[1]) - i64::from(pair[0]) == step);
    numbers.len() > 2 && (steps(1) || steps(-1)) && fit(numbers)
}
