//! `queens solve --weights`

use serde_json::json;

use crate::common::{Ran, finish, queens};

/// The two solutions for n = 4 weigh 0.1 + 0.2 + 1 + 2 and 3 + 4 + 5 + 6.
const WEIGHTS: &str = "9 0.1 3 9\n4 9 9 0.2\n1 9 9 5\n9 6 2 9\n";

fn solve(weights: &str, arguments: &str) -> Ran {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("weights"), weights).unwrap();
    std::fs::write(folder.path().join("board"), ".x..\n....\n....\n....\n").unwrap();
    finish(queens(&format!("solve {arguments} --weights weights")).current_dir(&folder))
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
