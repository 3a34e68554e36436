//! `queens solve` and `queens compare`

use queens::board::Board;
use queens::solve::{Ending, Method, Solver};
use serde_json::{Value, json};

use crate::common::{Ran, finish, queens, run, table};

const METHODS: [&str; 3] = ["formula", "backtrack", "min-conflicts"];

/// The two solutions for n = 4 weigh 0.1 + 0.2 + 1 + 2 and 3 + 4 + 5 + 6.
const WEIGHTS: &str = "9 0.1 3 9\n4 9 9 0.2\n1 9 9 5\n9 6 2 9\n";

fn solve(weights: &str, arguments: &str) -> Ran {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("weights"), weights).unwrap();
    std::fs::write(folder.path().join("board"), ".x..\n....\n....\n....\n").unwrap();
    finish(queens(&format!("solve {arguments} --weights weights")).current_dir(&folder))
}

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

#[test]
fn it_gives_the_least_or_the_greatest_and_keeps_to_a_position() {
    for (options, columns, weight) in [
        ("", json!([2, 4, 1, 3]), json!(3.3)),
        ("--maximize", json!([3, 1, 4, 2]), json!(18)),
        ("--board board", json!([3, 1, 4, 2]), json!(18)),
    ] {
        let found = &solve(WEIGHTS, &format!("4 {options} --format json")).json()[0];
        assert_eq!(
            [&found["columns"], &found["weight"], &found["optimal"]],
            [&columns, &weight, &json!(true)]
        );
    }
    let ran = solve(WEIGHTS, "4");
    assert_eq!(ran.stderr, "weight: 3.3, proved to be the least\n");
    assert_eq!(ran.success(), "2 4 1 3\n");
    assert_eq!(solve(WEIGHTS, "4 --queen a1").status, Some(1));
}

#[test]
fn a_huge_weight_hides_no_better_board() {
    let zeros = "0 0 0 0\n".repeat(3);
    for (weights, options) in [
        (format!("-1e13 9 1 0\n{zeros}"), ""),
        (format!("1e9 0.1234567891 0.2 0\n{zeros}"), "--maximize"),
        (format!("1e13 50 0 0\n{}", "1e13 0 0 0\n".repeat(3)), ""),
        (format!("1e100 2e-300 1e-300 0\n{}", "1e100 0 0 0\n".repeat(3)), ""),
    ] {
        let ran = solve(&weights, &format!("4 {options}"));
        assert!(ran.stderr.contains(", proved to be"), "{ran:?}");
        assert_eq!(ran.success(), "3 1 4 2\n", "{weights}");
    }
}

#[test]
fn at_its_limit_it_gives_a_solution_that_is_not_proved() {
    let row = |row: u32| (0..60).map(|column| format!("{} ", row * column * column % 97)).collect();
    let weights = (0..60).map(row).collect::<Vec<String>>().join("\n");
    assert_eq!(solve(&weights, "60 --step-limit 500000 --format json").json()[0]["optimal"], false);
    assert_eq!(solve(&weights, "60 --step-limit 1").status, Some(4));
}

#[test]
fn a_wrong_grid_or_call_is_refused() {
    solve(&WEIGHTS.replace("5", "five"), "4").refused("weights: line 3: row 3, column 4");
    solve(&WEIGHTS.replace("5", "1e200"), "4").refused("row 3, column 4: a weight is from");
    solve(WEIGHTS, "5").refused("the grid is 4 × 4, but n = 5");
    solve(WEIGHTS, "1001").refused("ends at n = 1000");
    solve(WEIGHTS, "4 --method genetic").refused("cannot be used with");
    finish(&mut queens("solve 4 --maximize")).refused("--weights");
}

#[test]
fn every_method_takes_part_at_every_size() {
    let rows = run("compare 3..4 --runs 2 --step-limit 10000000 --format json").json();
    let expected = [(3, 0), (4, 2)].into_iter().flat_map(|(n, solved)| {
        Method::all().iter().map(move |solver| json!([solver.name(), n, 2, solved, 0]))
    });
    let fields =
        |row: &Value| json!(["method", "n", "runs", "solved", "gave_up"].map(|name| &row[name]));
    assert!(rows.as_array().unwrap().iter().map(fields).eq(expected), "{rows}");
}

#[test]
fn the_quartiles_are_of_the_runs_of_solve_and_those_that_gave_up_rank_last() {
    let steps = |seed| {
        let found = run(&format!("solve 20 --method annealing --seed {seed} --format json")).json();
        found[0]["steps"].as_f64().unwrap()
    };
    let mut steps = [7, 8, 9, 10, 11].map(steps);
    steps.sort_by(f64::total_cmp);
    for (solved, threads) in [(5, 1), (3, 2), (2, 3)] {
        let limit = steps[solved - 1];
        let call =
            format!("compare 20 --methods annealing --seed 7 --step-limit {limit} -t {threads}");
        let row = &run(&format!("{call} --format json")).json()[0];
        assert_eq!([&row["solved"], &row["gave_up"]], [solved, 5 - solved]);
        let quartiles = ["q1_steps", "median_steps", "q3_steps"].map(|name| row[name].as_f64());
        assert_eq!(quartiles, [1, 2, 3].map(|place| (place < solved).then_some(steps[place])));
        assert_eq!(row["median_seconds"].is_null(), solved < 3);
    }
}

#[test]
fn text_csv_and_the_plot_show_what_was_out_of_reach() {
    let call = "compare 8,40 --methods backtrack,wirth,group --runs 1 --step-limit 5000";
    let folder = tempfile::tempdir().unwrap();
    let text = finish(queens(&format!("{call} --plot race.svg")).current_dir(&folder)).success();
    let lines: Vec<&str> = text.lines().skip_while(|line| !line.contains("backtrack")).collect();
    assert!(lines[1].contains("876 to 876") && lines[3].contains("n too large"), "{text}");
    assert!(lines[4].contains("gave up"), "{text}");
    let plot = std::fs::read_to_string(folder.path().join("race.svg")).unwrap();
    assert!(plot.contains("wirth") && plot.contains("5000 steps"));

    let csv = run(&format!("{call} --format csv")).success();
    assert!(csv.starts_with("method,n,runs,solved,gave_up,median_seconds,"));
    assert!(csv.contains("\nbacktrack,40,0,0,0,,,,,,\nwirth,40,1,0,1,,,,,,\n"), "{csv}");
}

#[test]
fn a_wrong_call_is_refused_at_once() {
    run("compare 12..8").refused("write 8..12");
    run("compare 8 --methods wirth,bees").refused("possible values: formula");
    run("compare 8 --runs 0").refused("from 1 to");
    run("compare 1..10000000").refused("must be from 1 to 1000000");
    run("compare 8 --plot race.png").refused("only SVG");
}

#[test]
fn the_docs_list_every_solver_as_the_registry_has_it() {
    let page = include_str!("../../docs/solvers.md");
    let row = |method: &Method| {
        let [seed, position] = [method.uses_seed(), method.takes_positions()]
            .map(|has| if has { "yes" } else { "no" });
        format!(
            "| `{}` | {} | {} | {seed} | {position} |\n",
            method.name(),
            method.summary(),
            method.max_n()
        )
    };
    let table: String = Method::all().iter().map(row).collect();
    assert!(page.replace('\r', "").contains(&table), "\n{table}");
}
