use proptest::prelude::*;
use queens_board::testing::seeded;
use queens_board::{Position, Square};
use queens_count::random::Random;
use queens_count::{Cancel, Error, Lister};

use super::Weights;
use crate::arrangement::{Arrangement, Space};
use crate::trial::Trial;
use crate::{Attempt, Budget, Ending, Solver, formula};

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

/// The plain search anneals by swaps, with a fine for each conflict. Its temperatures and its fine
/// were tuned on such grids. Its steps are quicker, so it gets twice as many, which take it longer.
#[test]
fn on_a_large_board_it_beats_plain_local_search_with_half_the_steps() {
    const STEPS: u64 = 14_000_000;
    let (n, cells, cancel) = (200, percents(200, 1), Cancel::new());
    let problem = n.into();
    let mut trial = Trial::new(&problem, 0, Budget::default(), &cancel);
    let space = Space::new(&trial);
    let mut board = Arrangement::new(&space, formula::columns(n).unwrap());
    let weight = |board: &Arrangement, row| cells[row * 200 + board.order()[row] as usize];
    let mut total: f64 = (0..200).map(|row| weight(&board, row)).sum();
    let mut plain = total;
    // A swap is two steps.
    for swap in 0..STEPS {
        let done = swap as f64 / STEPS as f64;
        let (temperature, fine) = (12.0 - 10.5 * done, 25.0 + 75.0 * done.powi(6));
        let (a, b) = space.random_pair(&mut trial.random);
        let (before, conflicts) = (weight(&board, a) + weight(&board, b), board.conflicts());
        board.swap(a, b);
        let gain = weight(&board, a) + weight(&board, b) - before;
        let rise = gain + fine * (board.conflicts() as f64 - conflicts as f64);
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
fn a_grid_that_does_not_fit_is_refused() {
    for (n, cells) in [(2, vec![1.0; 3]), (1, vec![f64::NAN]), (1, vec![-1e101]), (1001, vec![])] {
        assert!(Weights::new(n, cells).unwrap_err().is_bad_request());
    }
    let weights = Weights::new(1, vec![1.0]).unwrap();
    assert!(Solver::new(4).minimize(weights).run().is_err());
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn the_least_and_the_greatest_are_those_of_a_list(n in 0..=10u32, kind in 0..6, seed: u64) {
        let mut random = Random::new(seed);
        let mut weight = |_| match kind {
            0 => random.below(2) as f64,
            1 => (random.below(2001) as f64 - 1000.0) / 100.0,
            2 => random.fraction() * 1e-20,
            3 => 1e12 + random.below(9) as f64,
            4 if random.below(4) == 0 => 1e18,
            _ => random.below(100) as f64,
        };
        let weights = Weights::new(n, (0..n * n).map(&mut weight).collect()).unwrap();
        let mut forbidden = Square::all(n).filter(|_| random.below(8) == 0);
        let mut position = forbidden.try_fold(Position::empty(n).unwrap(), Position::with_forbidden).unwrap();
        if n > 2 && seed.is_multiple_of(3) {
            position = position.with_queen(Square::new(2, 1)).unwrap();
        }
        let mut totals = Vec::new();
        let lister = Lister::new(position.clone());
        lister.threads(1).try_for_each(|board| {
            totals.push(weights.total(board.queens()));
            Ok::<_, Error>(())
        }).unwrap();
        totals.sort_by(f64::total_cmp);

        let solver = Solver::new(position).seed(seed).budget(Budget::default().steps(10_000_000));
        let least = solver.clone().minimize(weights.clone()).run().unwrap();
        let greatest = solver.maximize(weights).run().unwrap();
        for (optimum, listed) in [(least, totals.first()), (greatest, totals.last())] {
            let Some(listed) = listed else {
                prop_assert_eq!(optimum.ending, Ending::Impossible);
                continue;
            };
            let tolerance = if matches!(kind, 2 | 4) { 1e-9 * listed.abs() } else { 0.0 };
            prop_assert!(is_proved(&optimum) && (optimum.weight.unwrap() - listed).abs() <= tolerance);
        }
    }
}
