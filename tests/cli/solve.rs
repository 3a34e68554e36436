//! `queens solve`

use queens::board::Board;
use queens::solve::{Ending, Method, Solver};

use crate::common::{run, table};

const METHODS: [&str; 3] = ["formula", "backtrack", "min-conflicts"];

#[test]
fn every_method_writes_a_solution_in_every_format() {
    for method in METHODS {
        let solve =
            |format| run(&format!("solve 14 --method {method} --format {format}")).success();
        let board: Board = solve("columns").parse().unwrap();
        assert!(board.n() == 14 && board.is_solution());
        for format in ["board", "json", "algebraic", "leetcode"] {
            assert_eq!(solve(format).parse::<Board>().unwrap(), board);
        }
        let picture = solve("svg");
        assert!(picture.starts_with("<svg xmlns=") && picture.ends_with("</svg>\n"));
        assert_eq!(picture.matches("translate(").count(), 14);
        for queen in board.queens() {
            assert!(picture.contains(&format!("translate({} {})", queen.column, queen.row)));
        }
    }
}

#[test]
fn where_none_exists_the_status_is_1() {
    let calls = METHODS.iter().flat_map(|method| [2, 3].map(|n| format!("{n} --method {method}")));
    for call in calls.chain(["4 --method backtrack --queen a1".into()]) {
        let ran = run(&format!("solve {call}"));
        assert_eq!((ran.status, ran.stdout.as_str()), (Some(1), ""));
        assert!(ran.stderr.contains("no solution exists"), "{ran:?}");
    }
}

/// The textbook search tries n squares in each row that it leaves again, and in the rows of the
/// solution those up to the queen. So its steps follow from the published number of squares.
#[test]
fn backtrack_takes_the_steps_of_the_textbook_search() {
    for row in table("placements_to_first.tsv").iter().filter(|row| row[1].len() < 9).skip(3) {
        let (n, tried): (u64, u64) = (row[0].parse().unwrap(), row[1].parse().unwrap());
        let found = &run(&format!("solve {n} --method backtrack --format json")).json()[0];
        assert_eq!(found["steps"], n + (tried - n * (n + 1) / 2) / n, "n = {n}");
    }
    assert_eq!(run("solve 8 --method backtrack").success(), "1 5 8 6 3 7 2 4\n");
}

#[test]
fn a_seed_keeps_its_board() {
    let solve = |seed| run(&format!("solve 12 --method min-conflicts --seed {seed}")).success();
    assert_eq!(solve(7), "3 10 6 9 5 1 4 12 8 11 7 2\n");
    assert_ne!(solve(7), solve(8));
}

#[test]
fn large_boards_are_solved() {
    for method in ["formula", "min-conflicts"] {
        let board: Board =
            run(&format!("solve 100002 --method {method}")).success().parse().unwrap();
        assert!(board.n() == 100_002 && board.is_solution());
    }
}

#[test]
fn each_limit_is_stated_in_its_refusal() {
    run("solve 10000001").refused("from 0 to 10000000");
    run("solve 33 --method backtrack").refused("ends at n = 32");
    run("solve 27 --format algebraic").refused("ends at n = 26");
    run("solve 1001 --format svg").refused("ends at n = 1000,");
    run("solve 10001 --format board").refused("ends at n = 10000,");
    run("solve 10001 --format leetcode").refused("ends at n = 10000,");
    run("solve 8 --method formula --queen a1").refused("try backtrack or constraint");
    run("solve 1001 --method squid").refused("ends at n = 1000,");
    run("solve 8 --seed 1").refused("such as min-conflicts");
}

#[test]
fn every_solver_is_in_the_help_and_gives_the_library_s_board() {
    let help = run("solve --help").success();
    for solver in Method::all() {
        let name = solver.name();
        assert!(help.contains(&format!("- {name}:")), "{name}");
        let seed = if solver.uses_seed() { "--seed 5" } else { "" };
        let found = run(&format!("solve 9 --method {} {seed}", name.to_uppercase())).success();
        let attempt = Solver::new(9).method(solver).seed(5).run().unwrap();
        assert_eq!(attempt.ending, Ending::Solved(found.parse().unwrap()));
    }
}

#[test]
fn giving_up_is_status_4_and_never_no_solution() {
    for call in [
        "200 --method wirth --time-limit 0.02",
        "8 --method backtrack --step-limit 112",
        "32 --method backtrack --step-limit 1000",
        "100 --method genetic --step-limit 1000",
        "6 --method annealing --queen a1 --step-limit 1000",
    ] {
        let ran = run(&format!("solve {call}"));
        assert_eq!((ran.status, ran.stdout.as_str()), (Some(4), ""), "{ran:?}");
        assert!(
            ran.stderr.starts_with("gave up") && !ran.stderr.contains("no solution"),
            "{ran:?}"
        );
    }
    let ran = run("solve 100 --method cuckoo --step-limit 1000 --best --format json");
    let best = &serde_json::from_str::<serde_json::Value>(&ran.stdout).unwrap()[0];
    assert!(ran.status == Some(4) && best["columns"].as_array().unwrap().len() == 100);
    assert!(ran.stderr.contains(&format!("has {} conflicts", best["conflicts"])), "{ran:?}");
}
