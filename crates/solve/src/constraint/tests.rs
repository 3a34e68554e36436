use proptest::prelude::*;
use queens_board::testing::{reference, seeded};
use queens_board::{Position, Square};
use queens_count::random::Random;
use queens_count::{Cancel, Counter};

use crate::{Budget, Ending, Solver};

fn allowing(n: u32, mut allows: impl FnMut(u32, u32) -> bool) -> Position {
    let mut forbidden = Square::all(n).filter(|square| !allows(square.row, square.column));
    forbidden.try_fold(Position::empty(n).unwrap(), Position::with_forbidden).unwrap()
}

/// Each row keeps about this many of its squares.
fn thinned(n: u32, squares: usize, seed: u64) -> Position {
    let mut random = Random::new(seed);
    allowing(n, |_, _| random.below(n as usize) < squares)
}

/// The solver checks each solution against the position.
fn ending(position: &Position, steps: u64) -> Ending {
    Solver::new(position.clone()).budget(Budget::default().steps(steps)).run().unwrap().ending
}

fn is_solvable(position: &Position, steps: u64) -> bool {
    match ending(position, steps) {
        Ending::GaveUp(_) => panic!("no verdict in {steps} steps"),
        verdict => verdict != Ending::Impossible,
    }
}

#[test]
fn verdicts_near_the_threshold_are_those_of_a_count() {
    let mut solvable = 0;
    for seed in 0..30 {
        let position = thinned(22, 6 + seed as usize % 2, seed);
        let counter = Counter::new(position.clone());
        let expected = counter.threads(1).run().unwrap().solutions > 0;
        assert_eq!(is_solvable(&position, 1 << 20), expected, "seed {seed}");
        solvable += usize::from(expected);
    }
    assert!((5..25).contains(&solvable), "{solvable}");
}

#[test]
fn a_large_board_is_completed_with_little_turning_back() {
    let (mut position, mut random) = (Position::empty(1000).unwrap(), Random::new(3));
    while position.queens().len() < 800 {
        let [row, column] = [0; 2].map(|_| random.below(1000) as u32);
        if position.allows(Square::new(row, column)) {
            position = position.with_queen(Square::new(row, column)).unwrap();
        }
    }
    assert!(is_solvable(&position, 20_000));
    assert!(is_solvable(&thinned(300, 30, 4), 20_000));
}

#[test]
fn too_few_columns_or_diagonals_need_no_search() {
    assert!(!is_solvable(&allowing(60, |row, column| row >= 30 || column < 29), 0));
    assert!(!is_solvable(&allowing(60, |row, column| (row + column) % 2 == 0), 0));
}

/// Each direction alone has diagonals enough here, but no solution keeps so close to the middle.
#[test]
fn a_board_without_room_for_fractions_of_queens_is_ruled_out() {
    let in_diamond =
        |row: u32, column: u32| row.abs_diff(column).max((row + column).abs_diff(59)) <= 31;
    assert!(!is_solvable(&allowing(60, in_diamond), 100_000));
}

#[test]
fn a_hard_position_is_given_up_and_never_called_impossible() {
    let position = thinned(200, 10, 1);
    assert!(matches!(ending(&position, 5000), Ending::GaveUp(_)));
    let cancel = Cancel::new();
    cancel.cancel();
    let attempt = Solver::new(position).cancel_with(cancel).run();
    assert!(matches!(attempt.unwrap().ending, Ending::GaveUp(_)));
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn verdicts_agree_with_the_reference(n in 0..=9u32, squares in 3..8usize, seed: u64) {
        let position = thinned(n, squares, seed);
        let allows = |row, column| position.allows(Square::new(row as u32, column as u32));
        prop_assert_eq!(is_solvable(&position, 1 << 20), reference::count(n as usize, allows) > 0);
    }
}
