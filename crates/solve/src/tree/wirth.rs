//! Wirth's search, row by row and from the left, and two refinements. A step is a square tested.

use super::partial::Partial;
use crate::trial::{Found, Stop, Trial};

/// Tests every square of a row against the three arrays.
pub fn plain(trial: &mut Trial) -> Found {
    let mut board = Partial::new(trial);
    Ok(by_arrays(&mut board, trial.n, trial)?.then(|| board.into_columns()))
}

/// Leaves out the right half of the first row.
pub fn mirror(trial: &mut Trial) -> Found {
    let mut board = Partial::new(trial);
    let width = board.columns_up_to_mirror();
    Ok(by_arrays(&mut board, width, trial)?.then(|| board.into_columns()))
}

/// Also keeps the free columns in a linked list, and so tests no other.
pub fn lists(trial: &mut Trial) -> Found {
    let mut board = Partial::new(trial);
    let width = board.columns_up_to_mirror();
    // The free column after each. The place n is the list's head, and the value n its end.
    let mut next: Vec<usize> = (1..=board.n).chain([0]).collect();
    Ok(by_list(&mut board, &mut next, width, trial)?.then(|| board.into_columns()))
}

/// Fills the board from its next row on, which tries its first `width` columns.
fn by_arrays(board: &mut Partial, width: usize, trial: &mut Trial) -> Result<bool, Stop> {
    let row = board.placed();
    if row == board.n {
        return Ok(true);
    }
    for column in 0..width {
        trial.spend(1)?;
        if board.is_safe(row, column) {
            board.place(row, column, trial);
            if by_arrays(board, board.n, trial)? {
                return Ok(true);
            }
            board.take_back();
        }
    }
    Ok(false)
}

fn by_list(
    board: &mut Partial,
    next: &mut [usize],
    width: usize,
    trial: &mut Trial,
) -> Result<bool, Stop> {
    let (row, mut previous) = (board.placed(), board.n);
    while next[previous] < width {
        let column = next[previous];
        trial.spend(1)?;
        if board.is_safe(row, column) {
            board.place(row, column, trial);
            next[previous] = next[column];
            if by_list(board, next, board.n, trial)? {
                return Ok(true);
            }
            next[previous] = column;
            board.take_back();
        }
        previous = column;
    }
    Ok(row == board.n)
}
