//! The colour split's options of `queens count`, and `queens plan`

use crate::checkpoint_folder::Folder;
use crate::common::{finish, queens, run, table};

#[test]
fn row_sets_have_their_known_values() {
    let rows = table("black_rows.tsv");
    for row in rows.iter().filter(|row| row[0].parse::<u32>().unwrap() <= 23) {
        let count = run(&format!("count {} --black-rows {} --engine split -q", row[0], row[1]));
        assert_eq!(count.success().trim(), row[2], "{row:?}");
    }
}

#[test]
#[ignore = "takes minutes: cargo test --release -- --ignored large_row_sets"]
fn large_row_sets_have_their_known_values() {
    for row in table("black_rows.tsv") {
        let count = run(&format!("count {} --black-rows {} --engine split -q", row[0], row[1]));
        assert_eq!(count.success().trim(), row[2], "{row:?}");
    }
}

#[test]
fn a_mask_is_hex_or_decimal_on_either_engine() {
    for engine in ["dfs", "split"] {
        for mask in ["0xB25", "2853"] {
            assert_eq!(
                run(&format!("count 12 --black-rows {mask} --engine {engine} -q")).success(),
                "46\n"
            );
        }
        run(&format!("count 12 --black-rows 0x1b25 --engine {engine}")).refused("bit 12");
    }
    for hopeless in ["0", "1", "0xffffffff", "0x55555555"] {
        assert_eq!(run(&format!("count 32 --black-rows {hopeless} -q")).success(), "0\n");
    }
}

#[test]
fn auto_takes_the_engine_that_is_faster_and_able() {
    let engine =
        |arguments| run(&format!("count {arguments} --format json")).json()[0]["engine"].clone();
    assert_eq!(engine("8"), "dfs");
    assert_eq!(engine("16"), "split");
    assert_eq!(engine("14 --partials first-row"), "dfs");
    assert_eq!(engine("16 --queen a1 --queen c2"), "dfs");
    assert_eq!(engine("8 --partials black-queens"), "split");
    assert_eq!(engine("22 --black-rows 0x3f003f"), "split");

    let folder = Folder::new();
    for (n, engine) in [(20, "split"), (22, "sweep"), (23, "split"), (24, "sweep")] {
        let empty_shard = format!("count {n} --shard 1/100000 --checkpoint {n} --format json");
        assert_eq!(folder.run(&empty_shard).json()[0]["engine"], engine);
    }
}

#[test]
fn the_sweep_has_all_that_a_long_run_needs() {
    let folder = Folder::new();
    let sweep = "count 16 --engine sweep -q";
    for option in ["", "--fundamental", "--partials black-queens", "--threads 3 --memory 40MB"] {
        let expected = run(&format!("count 16 --engine split -q {option}")).success();
        assert_eq!(run(&format!("{sweep} {option}")).success(), expected, "{option}");
    }
    for shard in 1..=3 {
        folder.run(&format!("{sweep} --shard {shard}/3 --checkpoint {shard}")).success();
    }
    assert_eq!(folder.run("merge 1 3").status, Some(3));
    assert!(folder.run("status 1 2 3").success().contains("sweep"));
    assert_eq!(folder.run("merge 1 2 3 -q").success(), "14772512\n");
    folder.run("audit 1 2 3 --all").success();
}

#[test]
fn an_engine_that_is_unable_is_refused() {
    run("count 8 --engine dfs --partials black-queens").refused("needs the split or sweep engine");
    run("count 8 --engine split --partials first-row").refused("needs the dfs engine");
    run("count 9 --engine sweep").refused("an odd n needs the dfs or split engine, but sweep was");
    run("count 8 --engine sweep --black-rows 0x33").refused("a row set needs the dfs or split");
    run("count 8 --engine split --queen a1").refused("needs the dfs engine");
    run("count 8 --partials black-queens --queen a1").refused("needs the dfs engine");
}

#[test]
fn parts_by_black_queens_go_from_0_to_n() {
    assert_eq!(run("count 8 --partials black-queens -q").success(), "0 0 0 0 92 0 0 0 0\n");
    let text = run("count 8 --partials black-queens").success();
    assert!(text.contains("black queens  4") && !text.contains("column"), "{text}");
    let parts = &run("count 8 --partials black-queens --format json").json()[0]["partials"];
    assert_eq!(parts[4], serde_json::json!({"part": 4, "part_count": "92"}));
}

#[test]
fn a_cap_that_is_too_small_is_refused_with_one_that_works() {
    let refusal = run("count 15 --threads 3 --memory 1MB");
    let needed =
        refusal.stderr.split("needs ").nth(1).unwrap().split(' ').next().unwrap().to_owned();
    refusal.refused("too small");
    assert_eq!(run(&format!("count 15 --threads 3 --memory {needed}mb -q")).success(), "2279184\n");
    for size in ["lots", "-5MB", "5 parsecs"] {
        let mut command = queens("count 8 --memory");
        finish(command.arg(size)).refused("such as 500MB");
    }
}

#[test]
fn a_small_cap_lowers_the_default_threads() {
    let mut command = queens("count 15 --memory 25MB --format json");
    let count = &finish(command.env("RAYON_NUM_THREADS", "64")).json()[0];
    assert_eq!((&count["threads"], &count["count"]), (&1.into(), &"2279184".into()));
}

#[test]
fn a_plan_describes_the_count_that_would_run() {
    let folder = tempfile::tempdir().unwrap();
    for engine in ["dfs", "split", "sweep"] {
        let plan =
            run(&format!("plan 12 --engine {engine} --threads 2 --memory 50MB --format json"))
                .json();
        assert_eq!(plan["engine"], engine);
        assert!(plan["projected_seconds"].as_f64().unwrap() > 0.0);
        assert!(plan["memory_bytes"].as_u64().unwrap() <= 50_000_000);

        let file = folder.path().join(engine);
        run(&format!("count 12 --engine {engine} --checkpoint {}", file.display())).success();
        assert!(
            std::fs::read_to_string(file)
                .unwrap()
                .contains(&format!("\nunits {}\n", plan["units"]))
        );
    }
}

#[test]
fn a_plan_without_units_takes_no_time() {
    assert_eq!(run("plan 20 --black-rows 1 -q").success(), "0.0\n");
    for n in 0..=3 {
        for engine in ["dfs", "split"] {
            assert!(
                run(&format!("plan {n} --engine {engine}")).success().contains("projected time")
            );
        }
    }
    run("plan 33").refused("from 0 to 32");
}

#[test]
fn a_range_is_refused_before_its_first_size_if_the_cap_is_too_small_for_its_last() {
    run("count 12..15 --memory 16MB").refused("needs 22 MB");
    assert_eq!(run("count 13..14 --memory 22MB -q").success(), "73712\n365596\n");
}

#[test]
fn a_checkpoint_decides_the_engine_before_the_options_are_checked() {
    let folder = Folder::new();
    folder.count("14 --engine dfs", "a");
    assert_eq!(folder.run("count 14 --memory 16MB --checkpoint a -q").success(), "365596\n");
    for call in ["count 14 --checkpoint a --partials black-queens", "audit a --device cuda"] {
        folder.run(call).refused("needs the split or sweep engine, but dfs wrote the checkpoint");
    }
}
