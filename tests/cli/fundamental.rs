//! `queens count --fundamental`

use queens::Published;

use crate::common::{finish, queens, run, table};

#[test]
fn the_classes_and_the_symmetric_solutions_are_the_published_ones() {
    let counts = run("count 1..14 --fundamental --format json --threads 3").json();
    for (index, row) in table("counts.tsv")[1..=14].iter().enumerate() {
        let fields = ["all", "count", "half_turn", "quarter_turn"];
        assert_eq!(fields.map(|field| counts[index][field].as_str().unwrap()), row[1..]);
        assert_eq!(counts[index]["published"], "match");
    }
    assert!(run("count 8 --fundamental").success().contains("matches OEIS A002562"));
    assert_eq!(run("count 0 --fundamental --quiet").success(), "1\n");
}

#[test]
fn the_verdicts_use_the_published_table() {
    for row in &table("counts.tsv")[..=27] {
        let published = Published::fundamental(row[0].parse().unwrap());
        assert_eq!(published.map_or(String::new(), |figure| figure.count.to_string()), row[2]);
    }
}

#[test]
fn a_checkpoint_serves_the_plain_count_and_the_classes() {
    let folder = tempfile::tempdir().unwrap();
    let count = |options| {
        let arguments = format!("count 10 -q --checkpoint q.ckpt {options}");
        finish(queens(&arguments).current_dir(&folder))
    };
    assert_eq!(count("--fundamental").success(), "92\n");
    assert_eq!(count("").success(), "724\n");
    assert_eq!(count("--fundamental").success(), "92\n");
    count("--fundamental --shard 1/2").refused("not a shard");
}

#[test]
fn classes_need_the_whole_board() {
    for option in ["--black-rows 0x99", "--queen a1", "--partials first-row"] {
        run(&format!("count 8 --fundamental {option}")).refused("whole board");
    }
}
