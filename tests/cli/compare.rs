//! `queens compare`

use queens::solve::Method;
use serde_json::{Value, json};

use crate::common::{finish, queens, run};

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
