//! What holds for every method.

mod mechanisms;

use std::time::Duration;

use proptest::prelude::*;
use queens_board::testing::variant_reference::problems;
use queens_board::testing::{reference, seeded};
use queens_board::{Board, Position, Problem, Square};
use queens_count::Cancel;
use queens_count::Lister;
use queens_count::random::Random;

use crate::arrangement::{Arrangement, Space};
use crate::trial::{Trial, conflicts};
use crate::{Attempt, Budget, Ending, Method, Solver};

fn run(method: &'static Method, problem: impl Into<Problem>, seed: u64, steps: u64) -> Attempt {
    Solver::new(problem)
        .method(method)
        .seed(seed)
        .budget(Budget::default().steps(steps).threads(1))
        .run()
        .unwrap()
}

#[track_caller]
fn solution(method: &'static Method, problem: impl Into<Problem>, seed: u64) -> (Board, u64) {
    match run(method, problem, seed, 20_000_000) {
        Attempt { ending: Ending::Solved(board), steps, .. } => (board, steps),
        attempt => panic!("{} with the seed {seed}: {attempt:?}", method.name()),
    }
}

fn named(name: &str) -> &'static Method {
    Method::named(name).unwrap()
}

/// These were recorded once. A change here takes away the meaning of users' seeds.
#[test]
fn a_seed_gives_the_same_board_and_steps_everywhere() {
    let line = |method: &'static Method| {
        let (board, steps) = solution(method, 16, 1850);
        format!("{}\t{steps}\t{:?}\n", method.name(), board.columns())
    };
    let found: String = Method::all().iter().map(line).collect();
    let recorded = include_str!("../../tests/data/seeded_boards.tsv").lines().skip(2);
    assert!(found.lines().eq(recorded), "\n{found}");
}

#[test]
fn small_boards_are_solved_or_known_to_have_no_solution() {
    for method in Method::all() {
        for n in [0, 1, 4, 5, 6, 7, 9] {
            assert_eq!(solution(method, n, 3).0.n(), n);
        }
        for n in [2, 3] {
            assert_eq!(run(method, n, 0, 1000).ending, Ending::Impossible);
        }
    }
}

#[test]
fn the_formula_and_local_search_solve_every_size() {
    for (n, name) in (4..=100).flat_map(|n| [(n, "formula"), (n, "min-conflicts")]) {
        assert_eq!(solution(named(name), n, n.into()).0.n(), n);
    }
}

#[test]
fn a_method_cannot_give_a_wrong_board() {
    let (problem, cancel) = (Problem::new(4), Cancel::new());
    let trial = Trial::new(&problem, 0, Budget::default(), &cancel);
    let attempt = crate::solver::attempt(&problem, "", trial, |_| Ok(Some(vec![0, 1, 2, 3])));
    assert!(matches!(attempt, Err(queens_count::Error::Inconsistent(_))));
}

#[test]
fn backtrack_finds_the_first_board_of_a_list() {
    for (n, column) in (4..10).flat_map(|n| (0..n).map(move |column| (n, column))) {
        let position = Position::empty(n).unwrap().with_queen(Square::new(n - 2, column)).unwrap();
        let first = Lister::new(position.clone()).limit(1).boards().unwrap().pop();
        let ending = run(named("backtrack"), position, 0, u64::MAX).ending;
        assert_eq!(ending, first.map_or(Ending::Impossible, Ending::Solved));
    }
}

#[test]
fn each_method_reaches_the_size_that_it_is_meant_for() {
    let sizes: [(u32, &[&str]); 8] = [
        (8, &["squid"]),
        (20, &["inverse-delayed"]),
        (24, &["wirth", "wirth-mirror", "wirth-lists", "wirth-filter"]),
        (30, &["photosynthetic"]),
        (50, &["orbit", "evolution"]),
        (100, &["dfs-bfs", "genetic", "cuckoo", "membrane"]),
        (200, &["swarm"]),
        (1000, &["group", "annealing"]),
    ];
    for (n, names) in sizes {
        for method in names.iter().map(|name| named(name)) {
            let (board, _) = solution(method, n, 0);
            assert!(board.n() == n && board.is_solution());
            assert!(!method.uses_seed() || solution(method, n, 1).0 != board, "{}", method.name());
        }
    }
}

#[test]
fn steps_time_and_the_flag_each_make_a_search_give_up_with_a_board() {
    let (calm, raised, free) = (Cancel::new(), Cancel::new(), Budget::default().threads(1));
    raised.cancel();
    let stops = [(free.steps(10), &calm), (free.time(Duration::ZERO), &calm), (free, &raised)];
    // The two constructions have no search to stop.
    for method in Method::all().iter().filter(|s| !["formula", "group"].contains(&s.name())) {
        for (budget, cancel) in stops {
            let attempt = Solver::new(30)
                .method(method)
                .budget(budget)
                .cancel_with(cancel.clone())
                .run()
                .unwrap();
            let Ending::GaveUp(Some(board)) = &attempt.ending else { panic!("{}", method.name()) };
            assert!(board.n() == 30 && !board.is_solution());
            assert_eq!(attempt.conflicts, conflicts(board.columns()));
        }
    }
}

#[test]
fn a_search_has_its_answer_just_if_the_step_limit_allows_for_its_steps() {
    for method in Method::all().iter().filter(|it| !["formula", "group"].contains(&it.name())) {
        for n in [4, 8, 10] {
            let (board, steps) = solution(method, n, 0);
            assert_eq!(run(method, n, 0, steps).ending, Ending::Solved(board));
            for limit in [1, steps - 1] {
                let ending = run(method, n, 0, limit).ending;
                assert!(matches!(ending, Ending::GaveUp(_)), "{}, n = {n}", method.name());
            }
        }
    }
}

#[test]
fn the_best_board_gets_better_with_the_budget() {
    for name in ["annealing", "genetic", "swarm", "wirth-filter", "min-conflicts"] {
        let [soon, later] = [100, 30_000].map(|steps| run(named(name), 200, 0, steps).conflicts);
        assert!(later < soon, "{name}: {soon}, {later}");
    }
}

#[test]
fn a_position_is_completed_or_refused() {
    let square = |name| Square::from_chess(name, 8).unwrap();
    let nauck = ["b4", "d5"]
        .map(square)
        .into_iter()
        .try_fold(Position::empty(8).unwrap(), Position::with_queen)
        .unwrap();
    // It has two completions, which differ in the last row. This leaves the second.
    let first = solution(named("backtrack"), nauck.clone(), 0).0;
    let position = nauck.with_forbidden(first.queens().last().unwrap()).unwrap();
    let only = solution(named("backtrack"), position.clone(), 0).0;
    for method in Method::all() {
        if method.takes_positions() {
            assert_eq!(solution(method, position.clone(), 0).0, only, "{}", method.name());
        } else {
            let refusal = Solver::new(position.clone()).method(method).run().unwrap_err();
            assert!(refusal.is_bad_request());
        }
    }
}

#[test]
fn the_wirth_searches_find_the_first_solution_after_the_published_number_of_tests() {
    for (n, tests) in [(8, 876), (12, 3066), (16, 160_712)] {
        let first = solution(named("backtrack"), n, 0).0;
        assert_eq!(solution(named("wirth"), n, 0), (first.clone(), tests));
        for name in ["wirth-mirror", "wirth-lists", "wirth-filter"] {
            assert_eq!(solution(named(name), n, 0).0, first);
        }
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn a_verdict_on_a_position_is_that_of_the_reference(n in 4..=7u32, seed: u64) {
        let mut random = Random::new(seed);
        let mut square = || Square::new(random.below(n as usize) as u32, random.below(n as usize) as u32);
        let mut position = Position::empty(n).unwrap().with_forbidden(square()).unwrap();
        for _ in 0..seed % 3 {
            position = position.with_queen(square()).unwrap();
        }
        let allows = |row, column| position.allows(Square::new(row as u32, column as u32));
        let is_solvable = reference::count(n as usize, allows) > 0;
        for method in Method::all().iter().filter(|method| method.takes_positions()) {
            match run(method, position.clone(), seed, 3000).ending {
                Ending::Solved(board) | Ending::Unproved(board) => prop_assert!(board.queens().all(|queen| position.allows(queen))),
                Ending::Impossible => prop_assert!(!is_solvable, "{}", method.name()),
                Ending::GaveUp(_) => prop_assert!(!method.name().starts_with("wirth")),
            }
        }
    }

    #[test]
    fn a_variant_is_solved_just_if_it_has_a_solution(problem in problems()) {
        let listed = Lister::new(problem.clone()).threads(1).boards().unwrap();
        let solver = Solver::new(problem).budget(Budget::default().threads(1));
        match solver.run().unwrap().ending {
            Ending::Solved(board) => prop_assert!(listed.contains(&board)),
            ending => prop_assert_eq!((ending, listed.len()), (Ending::Impossible, 0)),
        }
    }

    #[test]
    fn the_shared_board_keeps_count_through_any_swaps(n in 2..40u32, seed: u64) {
        let cancel = Cancel::new();
        let problem = n.into();
        let mut trial = Trial::new(&problem, seed, Budget::default(), &cancel);
        let space = Space::new(&trial);
        let mut board = Arrangement::new(&space, (0..n).collect());
        for _ in 0..50 {
            let (a, b) = space.random_pair(&mut trial.random);
            board.swap(a, b);
            prop_assert_eq!(board.conflicts(), conflicts(board.order()));
            prop_assert_eq!(board.row_of(board.order()[a]), a);
        }
    }
}
