//! A solution without a search.

use crate::trial::{Found, Trial};

pub(crate) fn search(trial: &mut Trial) -> Found {
    trial.count(trial.n as u64);
    Ok(columns(trial.n as u32))
}

/// The explicit construction: the even columns and then the odd ones, counted from 1, so that each
/// queen is a knight's move from the last. Where n modulo 6 is 2 or 3, a few columns change places.
pub(crate) fn columns(n: u32) -> Option<Vec<u32>> {
    if matches!(n, 2 | 3) {
        return None;
    }
    let mut columns: Vec<u32> = (1..n).step_by(2).chain((0..n).step_by(2)).collect();
    let (even, odd) = columns.split_at_mut(n as usize / 2);
    match n % 6 {
        // 3 1 7 9 … 5
        2 => {
            odd.swap(0, 1);
            odd[2..].rotate_left(1);
        }
        // 4 6 … 2, then 5 7 … 1 3
        3 => {
            even.rotate_left(1);
            odd.rotate_left(2);
        }
        _ => {}
    }
    Some(columns)
}
