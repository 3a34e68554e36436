//! A number alone on its line: a run of digits, one column of many, or a note about the boards.

use std::io::Read;

use super::numbers::fit;
use super::row::{Gap, Kind, Row};
use super::rows::Rows;

#[derive(Default)]
pub(super) struct LoneNumbers {
    /// Whether the boards have had serial numbers.
    is_numbered: bool,
}

fn lone(row: &Row) -> Option<(&[u32], u64)> {
    match &row.kind {
        Kind::Lone(digits, value) => Some((digits, *value)),
        _ => None,
    }
}

/// Takes the columns of a board that has each on a line of its own, if `first` begins one.
pub(super) fn column<R: Read>(first: &Row, rows: &mut Rows<R>) -> Option<Vec<u32>> {
    let (digits, value) = lone(first).filter(|(digits, _)| digits.len() < 4)?;
    let below = rows.ahead(3, Gap::None);
    let below: Vec<&[u32]> = below.iter().map_while(|(_, row)| Some(lone(row)?.0)).collect();
    let is_short = |digits: &&[u32]| digits.len() < 4;
    if !below.first().is_some_and(is_short) || fit(digits) && below.iter().all(|digits| fit(digits))
    {
        return None;
    }
    let mut numbers = vec![value as u32];
    while let Some((_, value)) = rows.peek(Gap::None).and_then(lone) {
        numbers.push(value.try_into().unwrap_or(u32::MAX));
        rows.next();
    }
    Some(numbers)
}

impl LoneNumbers {
    /// Whether the row numbers the next board, counts the `boards` so far, or is too short to be a
    /// board like the rest. `follows_its_like` if the last board was a run of as many digits.
    pub fn is_note<R: Read>(
        &mut self,
        row: &Row,
        rows: &mut Rows<R>,
        boards: u64,
        follows_its_like: bool,
    ) -> bool {
        let Some((digits, value)) = lone(row) else { return false };
        let is_in_turn = value == boards || value == boards + 1;
        if follows_its_like && !self.is_numbered || digits.len() > 2 && !is_in_turn {
            return false;
        }
        let ahead = rows.ahead(2, Gap::Break);
        let next = ahead.first().map(|(_, row)| *row);
        if next
            .and_then(lone)
            .is_some_and(|(others, _)| others.len() == digits.len() && fit(others))
            && !self.is_numbered
        {
            return !fit(digits);
        }
        if digits.len() == 1 && value <= 1 {
            // The board of one square is written just so.
            let is_list = |row: &Row| {
                row.label.is_empty()
                    && row.numbers().is_some_and(|all| all.iter().any(|&number| number > 1))
                    || row.text.starts_with("row1,")
            };
            let is_counted = ahead
                .get(1)
                .and_then(|(_, row)| lone(row))
                .is_some_and(|(_, next)| next == value + 1);
            self.is_numbered |= is_in_turn && next.is_some_and(|next| is_counted || !is_list(next));
            return self.is_numbered;
        }
        self.is_numbered |= is_in_turn && next.is_some();
        is_in_turn || !fit(digits) || next.is_some_and(|next| lone(next).is_none())
    }
}
