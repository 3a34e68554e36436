use std::collections::BTreeSet;

use num_bigint::BigInt;
use proptest::prelude::*;
use queens_board::testing::seeded;
use queens_board::{Board, Position, Square};
use queens_count::random::Random;
use queens_count::{Cancel, Lister};

use super::Weights;
use crate::arrangement::{Arrangement, Space};
use crate::construction::formula_columns;
use crate::trial::Trial;
use crate::{Attempt, Budget, Ending, Solver};

fn percents(n: u32, seed: u64) -> Vec<f64> {
    let mut random = Random::new(seed);
    (0..n * n).map(|_| random.within(1..101) as f64).collect()
}

fn least(n: u32, cells: &[f64], steps: u64) -> Attempt {
    let weights = Weights::new(n, cells.to_vec()).unwrap();
    Solver::new(n).minimize(weights).budget(Budget::default().steps(steps)).run().unwrap()
}

fn is_proved(attempt: &Attempt) -> bool {
    matches!(attempt.ending, Ending::Solved(_))
}

#[test]
fn the_best_of_twenty_rows_is_proved() {
    let optimum = least(20, &percents(20, 1), 20_000_000);
    assert_eq!((optimum.weight, is_proved(&optimum)), (Some(310.0), true));
}

#[test]
fn equal_totals_need_no_search_and_short_decimals_add_up_exactly() {
    let optimum = least(30, &[0.1; 900], 100_000);
    assert_eq!((optimum.weight, is_proved(&optimum)), (Some(3.0), true));
    assert!(is_proved(&least(30, &[1.0 / 3.0; 900], 100_000)));
}

/// The plain search anneals by swaps, with a penalty for each conflict. Its temperatures and its penalty
/// were tuned on such grids. Its steps are quicker, so it gets twice as many, which take it longer.
#[test]
fn on_a_large_board_it_beats_plain_local_search_with_half_the_steps() {
    const STEPS: u64 = 14_000_000;
    let (n, cells, cancel) = (200, percents(200, 1), Cancel::new());
    let problem = n.into();
    let mut trial = Trial::new(&problem, 0, Budget::default(), &cancel);
    let space = Space::new(&trial);
    let mut board = Arrangement::new(&space, formula_columns(n).unwrap());
    let weight = |board: &Arrangement, row| cells[row * 200 + board.order()[row] as usize];
    let mut total: f64 = (0..200).map(|row| weight(&board, row)).sum();
    let mut plain = total;
    // A swap is two steps.
    for swap in 0..STEPS {
        let done = swap as f64 / STEPS as f64;
        let (temperature, penalty) = (12.0 - 10.5 * done, 25.0 + 75.0 * done.powi(6));
        let (a, b) = space.random_pair(&mut trial.random);
        let (before, conflicts) = (weight(&board, a) + weight(&board, b), board.conflicts());
        board.swap(a, b);
        let gain = weight(&board, a) + weight(&board, b) - before;
        let rise = gain + penalty * (board.conflicts() as f64 - conflicts as f64);
        if rise > 10.0 * temperature || trial.random.fraction() > (-rise / temperature).exp() {
            board.swap(a, b);
            continue;
        }
        total += gain;
        plain = if board.conflicts() == 0 { plain.min(total) } else { plain };
    }
    let optimum = least(n, &cells, STEPS);
    assert!(!is_proved(&optimum) && optimum.weight.unwrap() < 0.9 * plain && plain < 2000.0);
}

#[test]
fn a_huge_weight_hides_no_small_one_and_does_not_prevent_a_proof() {
    let cells = percents(20, 1);
    let Ending::Solved(best) = least(20, &cells, 20_000_000).ending else { panic!("no proof") };
    let queen = best.queens().next().unwrap();
    // None of these changes which board is the best.
    let changes: [&dyn Fn(Square) -> f64; 3] = [
        &|square| if square == queen { -1e100 } else { 0.0 },
        &|square| if square.column == 7 { 1e15 } else { 0.0 },
        &|square| if square.index(20) % 7 == 0 && !best.has(square) { 1e18 } else { 0.0 },
    ];
    for change in changes {
        let changed = Vec::from_iter(Square::all(20).map(|at| cells[at.index(20)] + change(at)));
        assert_eq!(least(20, &changed, 40_000_000).ending, Ending::Solved(best.clone()));
    }
}

#[test]
fn a_grid_that_does_not_fit_is_refused() {
    for (n, cells) in [(2, vec![1.0; 3]), (1, vec![f64::NAN]), (1, vec![-1e101]), (1001, vec![])] {
        assert!(Weights::new(n, cells).unwrap_err().is_bad_request());
    }
    let weights = Weights::new(1, vec![1.0]).unwrap();
    assert!(Solver::new(4).minimize(weights).run().is_err());
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn the_least_and_the_greatest_are_exactly_those_of_a_list(n in 0..=10u32, kind in 0..10, seed: u64) {
        let mut random = Random::new(seed);
        // Each weight is written as digits and an exponent of ten.
        let mut weight = |square: u32| {
            let (digit, is_outlier) = (random.below(19) as i64 - 9, random.below(4) == 0);
            match kind {
                0 => (digit & 1, 0),
                1 => (random.below(2001) as i64 - 1000, -2),
                2 => ((random.next_u64() >> 15) as i64, -35),
                3 => (10_i64.pow(14) + digit, 0),
                4 if is_outlier => (1, 18),
                5 if is_outlier => (digit, 13),
                6 if square % n == 1 => (1, 100),
                7 => (digit, [-300, -20, 0, 99][random.below(4)]),
                8 if is_outlier => ((1 << 60) + (digit << 8), 0),
                _ => (random.below(100) as i64, 0),
            }
        };
        let written: Vec<(i64, i32)> = (0..n * n).map(&mut weight).collect();
        let cells = written.iter().map(|(digits, exponent)| format!("{digits}e{exponent}").parse().unwrap());
        let weights = Weights::new(n, cells.collect()).unwrap();
        let exact = |&(digits, exponent): &(i64, i32)| digits * BigInt::from(10).pow((exponent + 300) as u32);
        let exact: Vec<BigInt> = written.iter().map(exact).collect();
        let total = |board: &Board| board.queens().map(|queen| &exact[queen.index(n)]).sum::<BigInt>();

        let mut forbidden = Square::all(n).filter(|_| random.below(8) == 0);
        let mut position = forbidden.try_fold(Position::empty(n).unwrap(), Position::with_forbidden).unwrap();
        if n > 2 && seed.is_multiple_of(3) {
            position = position.with_queen(Square::new(2, 1)).unwrap();
        }
        let boards = Lister::new(position.clone()).threads(1).boards().unwrap();
        let totals = BTreeSet::from_iter(boards.iter().map(total));

        let solver = Solver::new(position).seed(seed).budget(Budget::default().steps(10_000_000));
        let least = solver.clone().minimize(weights.clone()).run().unwrap();
        let greatest = solver.maximize(weights).run().unwrap();
        for (optimum, listed) in [(least, totals.first()), (greatest, totals.last())] {
            let Some(listed) = listed else {
                prop_assert_eq!(optimum.ending, Ending::Impossible);
                continue;
            };
            let Ending::Solved(board) = &optimum.ending else { panic!("{optimum:?}") };
            prop_assert_eq!(&total(board), listed);
            prop_assert_eq!(optimum.weight, format!("{listed}e-300").parse().ok());
        }
    }
}
