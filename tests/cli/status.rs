//! `queens status`, `plan`, and the provenance that checkpoints keep.

use queens::Counter;
use queens::checkpoint::Checkpoint;
use serde_json::{Value, json};

use crate::checkpoint_folder::{File, Folder};
use crate::common::run;

/// A run's line as the documentation gives it: half of the whole count in an hour, on two cores.
fn run_line(file: &File, day: u32, kernel: &str) -> String {
    file.line(&format!(
        "run started=2026-03-0{day}T12:00:00.000000Z state=ended version=0.1.0 device=cpu \
         kernel={kernel} threads=2 units=5 work=0.5 seconds=3600 cpu-seconds=7200 hardware=Some CPU"
    ))
}

fn with_run(file: &File, day: u32, kernel: &str) -> String {
    let header = file.keeping(|_| false).text();
    file.text().replacen(&header, &(header.clone() + &run_line(file, day, kernel)), 1)
}

fn is_near(value: &Value, expected: f64) -> bool {
    (value.as_f64().unwrap() - expected).abs() < 1e-9 * expected
}

#[test]
fn status_gives_each_shards_state_and_the_time_left() {
    let folder = Folder::new();
    // Each of the five has 11 of the 55 units, which all cost the same.
    let shard = |index, name| folder.count(&format!("12 --engine dfs --shard {index}/5"), name);
    folder.write("a", with_run(&shard(1, "a"), 1, "avx2"));
    folder.write("b", shard(2, "b").keeping(|index| index < 6).text());
    folder.write("c", shard(3, "c").keeping(|_| false).text());
    let running = Checkpoint::open(folder.path("c"), Counter::new(12), "3/5".parse().ok()).unwrap();

    let status = folder.run("status c a b a --format json").json();
    let column = |field| {
        json!(
            status["shards"]
                .as_array()
                .unwrap()
                .iter()
                .map(|shard| &shard[field])
                .collect::<Vec<_>>()
        )
    };
    assert_eq!(column("state"), json!(["done", "stopped", "running", "missing", "missing"]));
    assert_eq!(column("units_done"), json!([11, 6, 0, 0, 0]));
    assert_eq!(column("file"), json!(["a", "b", "c", null, null]));
    assert!(is_near(&status["fraction"], 17.0 / 55.0), "{status}");
    assert!(is_near(&status["seconds_left"], 7200.0 * 38.0 / 55.0), "{status}");
    assert!(is_near(&status["core_hours_left"], 4.0 * 38.0 / 55.0), "{status}");
    assert!(is_near(&status["shards"][1]["seconds_left"], 7200.0 * 5.0 / 55.0), "{status}");
    assert!(folder.run("status a b c").success().contains("4-5/5  missing"));

    drop(running);
    let status = folder.run("status b c --format json").json();
    assert_eq!(
        (&status["shards"][2]["state"], &status["seconds_left"]),
        (&json!("stopped"), &json!(null))
    );
    folder.run("status a missing").refused("missing");
}

#[test]
fn a_run_notes_its_provenance_and_merge_counts_each_run_once() {
    let folder = Folder::new();
    let first = folder.count("12 --engine dfs --shard 1/3", "a");
    folder.write("a", with_run(&first, 1, "avx2") + &run_line(&first, 2, "neon"));
    folder.write("copy", folder.read("a").to_uppercase());
    folder.write("old", folder.count("12 --engine dfs --shard 2/3", "old").text());
    folder.count("12 --engine dfs --shard 3/3 --kernel portable --threads 1", "new");

    let merged = &folder.run("merge copy a old new --format json").json()[0];
    let [_, second, new] = &merged["runs"].as_array().unwrap()[..] else { panic!("{merged}") };
    assert_eq!(
        (&second["started"], &second["hardware"]),
        (&json!("2026-03-02T12:00:00Z"), &json!("Some CPU"))
    );
    let expected = json!({
        "version": env!("CARGO_PKG_VERSION"), "kernel": "portable", "threads": 1, "units": 18, "ended": true,
    });
    expected.as_object().unwrap().iter().for_each(|(field, value)| assert_eq!(&new[field], value));
    let cpu_seconds = new["cpu_seconds"].as_f64().unwrap();
    assert!(cpu_seconds > 0.0 && is_near(&merged["core_hours"], 4.0 + cpu_seconds / 3600.0));
    assert_eq!(merged["units_without_provenance"], 18);
    let text = folder.run("merge a old new").success();
    assert!(text.contains("4.00 core-hours") && text.contains("Some CPU, neon"), "{text}");

    for (file, is_same) in [("new", json!(true)), ("a", json!(false)), ("old", json!(null))] {
        let audit = folder.run(&format!("audit {file} --kernel portable --format json")).json();
        assert_eq!(audit["same_kernel"], is_same);
    }
    assert!(folder.run("audit new --kernel portable").success().contains("the same kernel"));
}

#[test]
fn shards_merge_to_the_fundamental_solutions() {
    let folder = Folder::new();
    folder.count("12 --shard 1/2", "a");
    let ran = folder.run("merge a --fundamental");
    assert!(ran.status == Some(3) && ran.stderr.contains("merge --fundamental a"), "{ran:?}");
    folder.count("12 --shard 2/2", "b");
    let text = folder.run("merge a b --fundamental").success();
    assert!(text.contains(" 1787 ") && text.contains("matches OEIS A002562"), "{text}");
    folder.count("8 --queen b4", "c");
    folder.run("merge c --fundamental").refused("whole board");
}

#[test]
fn a_plan_takes_a_range_of_sizes_and_gives_the_longest_unit() {
    let plans = run("plan 8..9 --fundamental --threads 1 --format json").json();
    assert_eq!([&plans[0]["n"], &plans[1]["n"]], [8, 9]);
    assert!(plans[1]["longest_unit_seconds"].as_f64().unwrap() > 0.0);
    for (format, lines) in [("--quiet", 3), ("--format csv", 4), ("--shards 2", 4)] {
        assert_eq!(run(&format!("plan 4..6 {format}")).success().lines().count(), lines);
    }
    assert!(run("plan 8").success().contains("longest unit"));
    run("plan 8 --fundamental --black-rows 0x99").refused("whole board");
    run("plan 8..9 --ranges 2").refused("one n");
}

#[test]
fn a_plan_gives_the_same_ranges_in_every_format() {
    let plan = |format| run(&format!("plan 9 --engine dfs --ranges 3 {format}"));
    assert_eq!(plan("--quiet").success(), "0..8\n9..18\n19..27\n");
    assert_eq!(plan("--format json").json()["ranges"], json!(["0..8", "9..18", "19..27"]));
    assert!(plan("--format csv").success().ends_with(",19..27\n"));
    assert!(plan("").success().ends_with(" 19..27\n"));
}

#[test]
fn status_shows_ranges_and_the_gaps_between_them() {
    let folder = Folder::new();
    let range = |units, name| folder.count(&format!("12 --engine dfs --units {units}"), name);
    range("5..19", "a");
    folder.write("b", range("30..39", "b").keeping(|index| index < 4).text());
    let status = folder.run("status . --format json").json();
    let rows = status["shards"].as_array().unwrap().iter();
    let rows: Vec<_> = rows.map(|row| format!("{} {}", row["range"], row["state"])).collect();
    assert_eq!(
        rows.join(", ").replace('"', ""),
        "0..4 missing, 5..19 done, 20..29 missing, 30..39 stopped, 40..54 missing"
    );
    assert!(is_near(&status["fraction"], 19.0 / 55.0), "{status}");
}

#[test]
fn the_workers_of_a_pool_add_their_paces() {
    let folder = Folder::new();
    let nothing = folder.count("12 --engine dfs", "a").keeping(|_| false);
    let first = run_line(&nothing, 1, "avx2");
    let second = nothing.line(&first[..first.len() - 10].replace("T12:00", "T12:30"));
    folder.write("a", nothing.text() + &first + &second);
    assert!(is_near(&folder.run("status a --format json").json()["seconds_left"], 3600.0));
}

#[test]
fn a_plan_of_shards_adds_up() {
    let plan = run("plan 9 --shards 4 --threads 2 --format json").json();
    let seconds = plan["shard_seconds"].as_f64().unwrap();
    assert!(seconds > 0.0 && is_near(&plan["core_hours"], seconds * 4.0 * 2.0 / 3600.0), "{plan}");
    assert_eq!(plan["shards_timed"], 4);
    assert!(run("plan 9 --shards 4 --format csv").success().contains(",shards,shard_seconds,"));
    assert!(run("plan 3 --shards 1000000").success().contains("no unit"));
    run("plan 9 --shards 0").refused("from 1");
}

#[cfg(target_os = "linux")]
#[test]
fn the_defaults_fit_under_a_limit_on_addresses_and_a_slurm_allocation() {
    let folder = Folder::new();
    for limit in ["ulimit -v 200000;", "SLURM_MEM_PER_NODE=50"] {
        let count = "queens count 17 --checkpoint a --threads 64 --format json";
        let shard = &folder.shell(&format!("rm -f a; {limit} {count}")).json()[0];
        assert!(shard["threads"].as_u64().unwrap() < 64, "{shard}");
    }
}
