//! `--shard`, `--units` and `queens merge`

use std::fs;

use queens::checkpoint::{Checkpoint, Shard};
use queens::{Counter, Engine};
use serde_json::json;

use crate::checkpoint_folder::{File, Folder, engines_for};
use crate::common::run;

#[test]
fn shards_divide_the_units_and_merge_to_the_count() {
    for (n, shards, count) in
        [(12, 1, "14200\n"), (11, 5, "2680\n"), (10, 5, "724\n"), (4, 7, "2\n")]
    {
        for engine in engines_for(n) {
            let folder = Folder::new();
            let count_of = |options: String, name: &str| {
                folder.count(&format!("{n} --engine {engine} {options}"), name).records
            };
            let names: Vec<String> = (1..=shards).map(|index| index.to_string()).collect();
            let mut records: Vec<_> = (names.iter())
                .flat_map(|index| count_of(format!("--shard {index}/{shards}"), index))
                .collect();
            records.sort_unstable();
            assert_eq!(records, count_of(String::new(), "whole"));
            assert_eq!(folder.run(&format!("merge -q {}", names.join(" "))).success(), count);
        }
    }
}

#[test]
fn a_shard_prints_no_count_even_if_it_is_the_only_one() {
    let folder = Folder::new();
    let shard = |options| folder.run(&format!("count 12 --shard 1/1 --checkpoint a {options}"));
    assert_eq!(shard("--quiet").success(), "");
    let text = shard("").success();
    assert!(text.contains("Shard 1/1") && !text.contains("14200"), "{text}");
    let record = &shard("--format json").json()[0];
    for (field, value) in
        [("count", json!(null)), ("complete", json!(false)), ("shard", json!("1/1"))]
    {
        assert_eq!(record.get(field), Some(&value));
    }
    let csv = shard("--format csv").success();
    assert!(csv.starts_with("n,count,") && csv.contains("\n12,,") && csv.contains(",false,"));
}

#[test]
fn a_merge_reports_as_a_count_does() {
    let folder = Folder::new();
    folder.count("10", "a");
    assert!(folder.run("merge a").success().contains("matches OEIS A000170"));
    let mut expected = run("count 10 --format json").json();
    let mut merged = folder.run("merge a --format json").json();
    assert_eq!((&merged[0]["kernel"], &merged[0]["burnside"]), (&json!(null), &json!("pass")));
    for field in ["seconds", "device", "kernel", "threads"] {
        merged[0][field].take();
        expected[0][field].take();
    }
    let added = ",core_hours,hardware,units_without_provenance,units_counted_twice,sha256";
    for field in added.split(',').skip(1).chain(["runs"]) {
        merged[0].as_object_mut().unwrap().remove(field).unwrap();
    }
    assert_eq!(merged, expected);
    let header = |csv: String| csv.lines().next().unwrap().to_owned();
    let csv = folder.run("merge a --format csv").success();
    assert_eq!(header(csv), header(run("count 10 --format csv").success()) + added);
}

#[test]
fn every_set_of_files_gives_the_count_or_status_3() {
    for engine in Engine::ALL {
        let folder = Folder::new();
        let count =
            |options: &str, name| folder.count(&format!("12 --engine {engine} {options}"), name);
        let whole = count("", "part");
        let part = whole.keeping(|index| index % 5 != 1);
        folder.write("part", part.text());
        let mut files = vec![("part", part)];
        for (name, shard) in [("a", "1/2"), ("b", "2/2"), ("x", "1/3"), ("y", "2/3"), ("z", "3/3")]
        {
            files.push((name, count(&format!("--shard {shard}"), name)));
        }
        for set in 1..1 << files.len() {
            let chosen = || files.iter().enumerate().filter(|(index, _)| set >> index & 1 == 1);
            let names: Vec<&str> = chosen().map(|(_, file)| file.0).collect();
            let is_there = |record| chosen().any(|(_, file)| file.1.records.contains(record));
            let missing = whole.records.iter().filter(|record| !is_there(record)).count();
            let ran = folder.run(&format!("merge -q {} {}", names.join(" "), names[0]));
            let expected = if missing == 0 { (Some(0), "14200\n") } else { (Some(3), "") };
            assert_eq!((ran.status, ran.stdout.as_str()), expected, "{names:?}");
            assert!(missing == 0 || ran.stderr.contains(&format!("lack {missing} of")));
        }
    }
}

#[cfg(unix)]
#[test]
fn the_commands_of_an_incomplete_merge_finish_the_same_problem() {
    let mut problems = vec!["10 --queen c4".to_owned(), "8 --queen b4 --black-rows 0x99".into()];
    problems.push("14 --engine sweep".into());
    for engine in [Engine::Dfs, Engine::Split] {
        problems.extend(["11", "12 --black-rows 0xb25"].map(|n| format!("{n} --engine {engine}")));
    }
    for problem in problems {
        let folder = Folder::new();
        let shard = |shard, name| folder.count(&format!("{problem} --shard {shard}"), name);
        folder.write("-it's half", shard("1/3", "a").keeping(|index| index % 2 == 1).text());
        shard("5/7", "b");
        folder.write("empty", "");
        // The name that the commands would choose first is taken.
        let taken = format!("q{}-2-of-3.ckpt", problem.split(' ').next().unwrap());
        folder.write(&taken, "something else");

        let ran = folder.shell("queens merge --format json b empty -- -*");
        assert_eq!(ran.status, Some(3));
        let record = &serde_json::from_str::<serde_json::Value>(&ran.stdout).unwrap()[0];
        assert_eq!((&record["count"], &record["complete"]), (&json!(null), &json!(false)));
        let commands: Vec<&str> =
            ran.stderr.lines().filter_map(|line| line.strip_prefix("  ")).collect();
        assert_eq!(record["commands"], json!(commands));

        let script: String = commands.iter().map(|command| format!("{command} -q\n")).collect();
        assert_eq!(folder.shell(&script).success(), run(&format!("count {problem} -q")).success());
    }
}

#[test]
fn the_commands_resume_what_is_nearly_done() {
    let folder = Folder::new();
    let shard = |shard, name| folder.count(&format!("12 --engine dfs --shard {shard}"), name);
    shard("1/2", "a");
    shard("1/3", "c");
    folder.write("b", shard("2/2", "b").keeping(|index| index > 0).text());
    let commands =
        "\n  queens count 12 --engine dfs --shard 2/2 --checkpoint b\n  queens merge a b c\n";
    let ran = folder.run("merge a b c");
    assert!(ran.stderr.ends_with(&format!(":{commands}")), "{ran:?}");
}

#[test]
fn overlaps_that_disagree_name_the_unit_and_both_files() {
    for engine in Engine::ALL {
        let folder = Folder::new();
        let shard = folder.count(&format!("14 --engine {engine} --shard 2/3"), "first");
        folder.count(&format!("14 --engine {engine}"), "second");
        folder.write("first", shard.forged(1, 96).text());
        let ran = folder.run("merge first second");
        let ((unit, value), line) = (shard.records[1], shard.line_of(1));
        let start =
            format!("unit {unit} is {} in line {line} of first, but {value} in", value + 96);
        assert_eq!((ran.status, ran.stdout.as_str()), (Some(1), ""));
        assert!(ran.stderr.contains(&start) && ran.stderr.contains("of second"), "{ran:?}");
    }
}

#[test]
fn a_row_set_or_a_position_gets_no_verdict() {
    for problem in ["8 --black-rows 0x99", "8 --queen b4 --queen d5"] {
        let folder = Folder::new();
        folder.count(problem, "a");
        let merged = &folder.run("merge a --format json").json()[0];
        for record in [merged, &folder.run("audit a --format json").json()] {
            assert!(record["black_rows"].is_string() || record["position"].is_string());
            assert_eq!(
                (&record["published"], &record["burnside"]),
                (&json!("unknown"), &json!(null))
            );
        }
    }
}

#[test]
fn files_that_cannot_be_merged_are_named() {
    let folder = Folder::new();
    folder.count("8", "a");
    folder.count("9", "b");
    folder.write("empty", "");
    folder.run("merge a b").refused("b: it is for n = 9, not n = 8 (compare a)");
    folder.run("merge a missing").refused("missing");
    fs::create_dir(folder.path("d")).unwrap();
    folder.run("merge a d").refused("d: this folder has no checkpoint");
    folder.run("merge empty").refused("empty");
    folder.run("merge").refused("FILE");
}

#[test]
fn ranges_of_equal_work_merge_from_their_folder() {
    for engine in Engine::ALL {
        let folder = Folder::new();
        let ranges = run(&format!("plan 12 --engine {engine} --ranges 3 -q")).success();
        let count = |range| folder.count(&format!("12 --engine {engine} --units {range}"), range);
        let records: Vec<_> = ranges.lines().flat_map(|range| count(range).records).collect();
        folder.write("notes.txt", "neither a checkpoint nor named like one");
        folder.write(".hidden.ckpt", "an editor's copy");
        let ran = folder.run("merge . -q");
        assert_eq!((ran.stdout.as_str(), ran.stderr.as_str()), ("14200\n", ""));
        assert_eq!(records, folder.count(&format!("12 --engine {engine}"), "whole").records);
        folder.write("spoilt.ckpt", "no longer a checkpoint");
        folder.run("merge .").refused("spoilt.ckpt");
    }
}

#[test]
fn a_range_has_no_count_and_must_lie_within_the_units() {
    let folder = Folder::new();
    let count = |options: &str| folder.run(&format!("count 12 --engine dfs {options}"));
    for (options, cause) in [
        ("--units 0..55 --checkpoint a", "this count has the units 0..54"),
        ("--units 9..3 --checkpoint a", "backwards"),
        ("--units -1..3 --checkpoint a", "A..B"),
        ("--units 0..3", "needs --checkpoint"),
        ("--units 0..3 --shard 1/2 --checkpoint a", "--shard"),
        ("--units 0..3 --checkpoint a --fundamental", "not a range"),
        ("--checkpoint a --skip b", "--skip needs"),
        ("--label me", "needs --checkpoint"),
    ] {
        count(options).refused(cause);
    }
    assert!(!folder.path("a").exists());
    let range = &count("--units 0..54 --checkpoint a --format json").json()[0];
    assert_eq!((&range["count"], &range["range"]), (&json!(null), &json!("0..54")));
    count("--units 0..9 --checkpoint a").refused("it is for range 0..54, not range 0..9");
}

/// Runs the commands that a merge of the folder gives in its text, and checks that they are few, that
/// they get Q(12), and that no unit is counted again.
#[cfg(unix)]
fn finish_q12(folder: &Folder, files: &str) -> String {
    let counted = || {
        let files = fs::read_dir(folder.path("")).unwrap();
        let texts = files.map(|file| fs::read_to_string(file.unwrap().path()).unwrap());
        texts.map(|text| File::parse(&text).records.len()).sum::<usize>()
    };
    let (ran, before) = (folder.shell(&format!("queens merge {files}")), counted());
    assert!(ran.status == Some(3) && ran.stderr.len() < 1000, "{ran:?}");
    let commands = ran.stderr.lines().filter_map(|line| line.strip_prefix("  "));
    let script: String = commands.map(|command| format!("{command} -q\n")).collect();
    assert_eq!(folder.shell(&script).success(), "14200\n");
    assert!(ran.stderr.contains(&format!("lack {} of", counted() - before)), "{ran:?}");
    script
}

#[cfg(unix)]
#[test]
fn the_commands_count_only_what_is_missing() {
    for (shares, part_of_a_command) in [
        (&["--units 5..19", "--units 30..39"][..], "--units 20..29 --checkpoint"),
        (&["--units 0..29", "--units 20..54"], "--skip"),
        (&["--shard 1/2", "--shard 1/3"], "--skip"),
        (&["--units 0..9", "--shard 2/4"], "--skip"),
        (&["--units 50", ""], "--skip"),
    ] {
        let folder = Folder::new();
        for (name, share) in ["a", "b's"].into_iter().zip(shares) {
            let file = folder.count(&format!("12 --engine dfs {share}"), name);
            folder.write(name, file.keeping(|index| index % 3 != 2).text());
        }
        let script = finish_q12(&folder, "*");
        assert!(script.contains(part_of_a_command), "{script}");
    }
}

#[cfg(unix)]
#[test]
fn the_text_stays_short_for_many_shards() {
    let folder = Folder::new();
    for index in (1..300).step_by(2) {
        let (counter, shard) = (Counter::new(12).engine(Engine::Dfs), Shard::new(index, 10_000));
        let file = Checkpoint::open(folder.path(&index.to_string()), counter, shard.unwrap());
        file.unwrap().run_with_events(|_| {}).unwrap();
    }
    let status = folder.run("status .").success();
    assert!(status.lines().count() < 12 && status.contains("27 of them  missing"), "{status}");
    let merge: serde_json::Value =
        serde_json::from_str(&folder.run("merge . --format json").stdout).unwrap();
    assert_eq!(merge[0]["commands"].as_array().unwrap().len(), 27 + 1);
    assert!(finish_q12(&folder, "*").ends_with("queens merge . -q\n"));
}

#[test]
fn a_record_and_its_hash_do_not_depend_on_the_division() {
    for engine in Engine::ALL {
        let folder = Folder::new();
        let count =
            |options: &str, name| folder.count(&format!("12 --engine {engine} {options}"), name);
        let whole = count("", "whole");
        let first = count("--shard 1/2 --label Zoë", "a");
        count("--shard 2/2", "b");
        let merge =
            |files: &str| folder.run(&format!("merge {files} --format json")).json()[0].take();
        let (merged, undivided) = (merge("a b --output ab"), merge("whole"));
        assert_eq!(merged["sha256"], undivided["sha256"]);
        assert_eq!(
            (&merged["runs"][0]["label"], &merged["runs"][0]["shard"]),
            (&json!("Zoë"), &json!("1/2"))
        );
        assert_eq!(merge("ab")["runs"], merged["runs"]);
        assert_eq!(folder.run("merge b ab a --output -").success(), folder.read("ab"));
        let records = folder.read("ab");
        let records = records.split_inclusive('\n').filter(|line| !line.starts_with("run "));
        assert_eq!(String::from_iter(records), whole.text());

        // A copy of a record is no second count.
        folder.write("copy", folder.read("a"));
        for (files, twice) in
            [("a b", 0), ("a a copy ab", 0), ("whole a copy", first.records.len())]
        {
            assert_eq!(merge(files)["units_counted_twice"], twice, "{files}");
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_hash_is_of_the_documented_text() {
    let folder = Folder::new();
    let file = folder.count("8 --queen b4", "a");
    let values = file.records.iter().map(|(unit, value)| format!("{unit} {value}\n"));
    folder.write("text", file.fields.clone() + &String::from_iter(values));
    assert!(
        folder.run("merge a").success().contains(&folder.shell("sha256sum text").success()[..64])
    );
}

#[test]
fn a_record_keeps_apart_the_units_that_have_no_provenance() {
    let folder = Folder::new();
    folder.write("old", folder.count("12 --engine dfs --shard 2/3", "old").text());
    folder.count("12 --engine dfs --units 0..29", "new");
    assert_eq!(folder.run("merge old new --output record").status, Some(3));
    folder.run("count --checkpoint record").success();
    assert_eq!(folder.run("merge record --format json").json()[0]["units_without_provenance"], 8);
}

#[test]
fn a_record_replaces_nothing_that_would_be_lost() {
    let folder = Folder::new();
    folder.count("8 --shard 1/2", "a");
    folder.count("8 --shard 2/2", "b");
    folder.count("8 --shard 1/2", "again");
    folder.count("9", "other");
    folder.write("diary", "Dear diary,\n");
    for (name, cause) in [
        ("b", "records or runs"),
        ("again", "records or runs"),
        ("other", "n = 9"),
        ("diary", "lost"),
    ] {
        let before = folder.read(name);
        folder.run(&format!("merge a --output {name}")).refused(cause);
        assert_eq!(folder.read(name), before);
    }
    let running = Checkpoint::open(folder.path("running"), Counter::new(8), None).unwrap();
    folder.run("merge a b --output running").refused("another process");
    drop(running);
    for name in ["running", "running", "b"] {
        assert_eq!(folder.run(&format!("merge a b --output {name} -q")).success(), "92\n");
    }
    assert_eq!(folder.run("count --checkpoint b -q").success(), "92\n");
}

#[test]
fn a_label_stays_text() {
    let folder = Folder::new();
    let count = |label: &str| {
        crate::common::finish(folder.command("count 8 --checkpoint a --label").arg(label))
    };
    for label in ["", "two\nlines", &"x".repeat(101)] {
        assert_eq!(count(label).status, Some(2));
    }
    let label = "Ann's PC, 100%20 hardware=x";
    count(label).success();
    assert!(folder.read("a").is_ascii());
    assert_eq!(folder.run("merge a --format json").json()[0]["runs"][0]["label"], label);
    assert!(folder.run("merge a").success().contains(&format!("  {label} on ")));
}
