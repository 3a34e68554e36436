//! `queens count` and `queens info`

use std::fs;

use queens::{Kernel, Published};

use crate::common::{finish, queens, run, table};

#[test]
fn every_kernel_reproduces_the_published_counts() {
    let published: String =
        table("counts.tsv")[..=14].iter().map(|row| format!("{}\n", row[1])).collect();
    for kernel in Kernel::available() {
        assert_eq!(run(&format!("count 0..14 --quiet --kernel {kernel}")).success(), published);
    }
}

#[test]
fn the_verdicts_use_the_published_table() {
    for row in table("counts.tsv").iter().filter(|row| !row[1].is_empty()) {
        let published = queens::Published::solutions(row[0].parse().unwrap()).unwrap();
        assert_eq!(published.count.to_string(), row[1]);
    }
}

#[test]
fn the_subcommand_may_be_left_out() {
    assert_eq!(run("8 -q").success(), "92\n");
    assert_eq!(run("--quiet 4..=5").success(), "2\n10\n");
}

#[test]
fn text_is_a_table_and_standard_error_stays_empty() {
    let ran = run("count 8");
    assert_eq!(ran.stderr, "");
    let text = ran.success();
    let lines: Vec<Vec<&str>> =
        text.lines().map(|line| line.split_whitespace().collect()).collect();
    assert_eq!(lines[0], ["n", "count", "time", "verdict"]);
    assert_eq!(lines[1][..2], ["8", "92"]);
    assert!(text.contains("matches OEIS A000170"));
}

#[test]
fn json_has_the_documented_fields() {
    let counts = run("count 7..8 --format json --threads 3 --engine dfs --kernel Portable").json();
    assert_eq!(counts.as_array().unwrap().len(), 2);
    let mut count = counts[1].clone();
    assert!(count["seconds"].take().is_f64());
    let expected = serde_json::json!({
        "n": 8, "count": "92", "seconds": null, "engine": "dfs", "kernel": "portable", "threads": 3,
        "complete": true, "published": "match", "confirmation": "in the OEIS",
    });
    for (field, value) in expected.as_object().unwrap() {
        assert_eq!(&count[field], value, "{field}");
    }
}

#[test]
fn csv_has_one_header_and_a_row_for_each_n_or_part() {
    let text = run("count 5..6 --format csv").success();
    let lines: Vec<&str> = text.lines().collect();
    assert!(lines[0].starts_with("n,count,seconds,engine,kernel,threads,complete,published"));
    assert!(lines.len() == 3 && lines[1].starts_with("5,10,") && lines[2].starts_with("6,4,"));

    let text = run("count 4 --format csv --partials first-row").success();
    let ends = [",part,part_count", ",1,0", ",2,1", ",3,1", ",4,0"];
    assert!(
        text.lines().count() == 5 && text.lines().zip(ends).all(|(line, end)| line.ends_with(end)),
        "{text}"
    );
}

#[test]
fn first_row_partials_are_the_published_ones() {
    let published: String =
        table("first_row.tsv").iter().map(|row| row[1].replace(',', " ") + "\n").collect();
    assert_eq!(run("count 1..12 --partials first-row --quiet").success(), published);
    let parts = &run("count 8 --partials first-row --format json").json()[0]["partials"];
    assert_eq!(parts[2], serde_json::json!({"part": 3, "part_count": "16"}));
}

#[test]
fn more_threads_than_units_change_nothing() {
    assert_eq!(run("count 0..7 -q --threads 4096").success(), "1\n1\n0\n0\n2\n10\n4\n40\n");
}

#[test]
fn rayon_num_threads_is_the_default() {
    let with = |value, arguments| finish(queens(arguments).env("RAYON_NUM_THREADS", value));
    assert_eq!(with("7", "count 8 --format json").json()[0]["threads"], 7);
    assert_eq!(with("7", "count 8 --format json --threads 2").json()[0]["threads"], 2);
    with("5000", "count 8").refused("RAYON_NUM_THREADS");
}

#[test]
fn a_wrong_call_gets_one_line_and_status_2() {
    for n in ["33", "-1", "eight", "8.5", "1..33", "..8", "99999999999999999999"] {
        run(&format!("count {n}")).refused("from 0 to 32");
    }
    run("-1").refused("from 0 to 32");
    run("eight").refused("board size");
    run("count 9..4").refused("backwards");
    run("count").refused("N|A..B");
    run("count 8 --kernel sse").refused("avx512");
    run("count --thread 2 8").refused("--thread");
    for threads in ["0", "4097", "-2", "many"] {
        run(&format!("count 8 --threads {threads}")).refused("from 1 to 4096");
    }
}

#[test]
fn a_kernel_that_the_cpu_lacks_is_refused() {
    let lacking: Vec<_> = Kernel::ALL
        .iter()
        .filter(|&&kernel| Kernel::available().all(|has| has != kernel))
        .collect();
    assert!(!lacking.is_empty());
    for kernel in lacking {
        run(&format!("count 8 --format json --kernel {kernel}")).refused("this CPU cannot run");
    }
}

#[test]
fn info_names_the_kernel_that_a_count_uses() {
    let info = run("info --format json").json();
    assert_eq!(info["kernel"], run("count 8 --format json").json()[0]["kernel"]);
    assert!(info["logical_cores"].as_u64().unwrap() >= 1);
    assert!(run("info").success().contains("portable"));
}

#[test]
fn only_a_table_of_a_range_ends_with_a_summary() {
    let table = run("count 1..9").success();
    assert!(table.lines().last().unwrap().starts_with("9 of 9 counts matched"), "{table}");
    for call in ["9", "9..9", "1..9 --quiet", "1..9 --format csv", "1..9 --format json"] {
        assert!(!run(call).success().contains("matched"), "{call}");
    }
}

#[test]
fn a_plot_has_a_dot_for_each_size() {
    let folder = tempfile::tempdir().unwrap();
    let count = |call: &str| finish(queens(call).current_dir(&folder));
    assert_eq!(count("count 4..8 --quiet --plot t.svg").success(), "2\n10\n4\n40\n92\n");
    let svg = fs::read_to_string(folder.path().join("t.svg")).unwrap();
    assert_eq!(svg.matches("<circle").count(), 5);
    assert!(svg.contains("n = 8: 92 in") && svg.contains("5 of 5 counts matched"), "{svg}");

    count("count 31..32 --plot missing/t.svg").refused("cannot write missing/t.svg");
    count("count 32 --plot t.svg").refused("give a range");
}

#[cfg(unix)]
#[test]
fn an_interrupted_range_keeps_what_it_finished() {
    use std::io::{BufRead, BufReader};
    use std::process::Stdio;

    let folder = tempfile::tempdir().unwrap();
    let mut command = queens("count 1..32 --threads 1 --plot t.svg");
    command.current_dir(&folder).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert!(lines.any(|line| line.contains(" 92 ")));
    let ran = crate::terminal::signal(child, nix::sys::signal::Signal::SIGINT);
    assert_eq!(ran.status, Some(130));
    let summary = lines.last().unwrap();
    assert!(summary.contains("counts matched"), "{summary}");
    assert!(fs::read_to_string(folder.path().join("t.svg")).unwrap().contains(&summary));
}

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
fn the_verdicts_on_classes_use_the_published_table() {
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
