//! Boards in chess notation: lists of squares, and FEN.

use super::cells::{BRACKETS, quoted, words};
use super::entry::Entry;
use crate::Error;
use crate::square::file_and_rank;
use crate::{MAX_CHESS_SIDE, MAX_GRID_SIDE, Square};

/// A square's name without what may stand around it in a sentence.
pub(super) fn plain(word: &str) -> &str {
    word.trim_matches(BRACKETS).trim_start_matches(['♛', '♕']).trim_end_matches('.')
}

pub(super) fn is_square(word: &str) -> bool {
    file_and_rank(plain(word)).is_some()
}

/// The queens' squares in any order. The board has as many rows as there are queens.
pub(super) fn squares(names: &[String], line: u64) -> Result<Entry, Error> {
    let n = names.len() as u32;
    let error = |cause| Error::malformed(line, cause);
    if n > MAX_CHESS_SIDE {
        return Err(error(format!("{n} squares, but chess notation ends at n = {MAX_CHESS_SIDE}")));
    }
    let mut queens = Vec::new();
    for name in names {
        let queen = Square::from_chess(name, n)
            .map_err(|cause| error(format!("{cause}, which the number of queens sets")))?;
        if queens.contains(&queen) {
            return Err(error(format!("{name} is there twice")));
        }
        queens.push(queen);
    }
    Ok(Entry::from_queens(line, n, queens))
}

/// The side and the queens of a board in Forsyth–Edwards notation, if the text has one.
pub(super) fn fen(text: &str, line: u64) -> Option<Result<(u32, Vec<Square>), Error>> {
    let mut fields = words(text).skip_while(|word| !is_fen(word));
    let rows = fields.next()?;
    // The side to move, castling, en passant and two clocks may follow, and mean nothing here.
    let queens = match fields.next() {
        Some(side) if !matches!(side, "w" | "b" | "W" | "B") || fields.count() > 4 => {
            Err("after a FEN board only its fields may follow, as in `w - - 0 1`".into())
        }
        _ => fen_queens(rows),
    };
    Some(queens.map_err(|cause| Error::malformed(line, cause)))
}

/// A date or a path has slashes too.
pub(super) fn is_fen(word: &str) -> bool {
    let rows = word.split('/').count();
    let is_piece = |c: char| "QRBNKPqrbnkp".contains(c);
    let is_known = word.chars().all(|c| c == '/' || c.is_ascii_digit() || is_piece(c));
    rows > 1 && is_known && (word.contains(['Q', 'q']) || rows > 3)
        || rows > 3 && word.matches('Q').count() > 1 && word.contains(|c| ('2'..='9').contains(&c))
}

/// The rows go from the top, with a number for each run of empty squares.
fn fen_queens(rows: &str) -> Result<(u32, Vec<Square>), String> {
    let n = rows.split('/').count() as u32;
    if n > MAX_GRID_SIDE {
        return Err(format!("a FEN board may have at most {MAX_GRID_SIDE} rows"));
    }
    let mut queens = Vec::new();
    for (row, text) in (0..).zip(rows.split('/')) {
        let (mut column, mut empty) = (0u32, 0u32);
        for character in text.chars() {
            if let Some(digit) = character.to_digit(10) {
                empty = empty.saturating_mul(10).saturating_add(digit);
            } else if character.eq_ignore_ascii_case(&'q') {
                column = column.saturating_add(std::mem::take(&mut empty));
                if queens.len() < Entry::queens_that_decide(n as usize) {
                    queens.push(Square::new(row, column));
                }
                column = column.saturating_add(1);
            } else {
                let found = quoted(&character.to_string());
                return Err(format!("{found} has no place in a FEN board of queens"));
            }
        }
        let (row, width) = (row + 1, column.saturating_add(empty));
        if width != n {
            return Err(format!(
                "row {row} of the FEN board has {width} squares, but there are {n} rows"
            ));
        }
    }
    Ok((n, queens))
}
