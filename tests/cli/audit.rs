//! `queens audit`

use queens::{Engine, Kernel};
use serde_json::{Value, json};

use crate::checkpoint_folder::Folder;

#[test]
fn a_good_file_passes_on_every_kernel() {
    for engine in Engine::ALL {
        let folder = Folder::new();
        let units = folder.count(&format!("12 --engine {engine}"), "a").records.len();
        for kernel in Kernel::available() {
            let audit =
                folder.run(&format!("audit a --all --kernel {kernel} --format json")).json();
            let expected = json!({
                "engine": engine.name(), "kernel": kernel.name(), "passed": true, "recounted": units,
                "wrong": [], "count": "14200", "published": "match", "burnside": "pass",
            });
            for (field, value) in expected.as_object().unwrap() {
                assert_eq!(&audit[field], value, "{field}");
            }
        }
    }
}

#[test]
fn the_report_says_what_a_sample_does_and_does_not_show() {
    let folder = Folder::new();
    folder.count("12 --engine dfs", "a");
    let text = folder.run("audit a --sample 11 --seed 7").success();
    for words in
        ["11 units, at random with seed 7", "95%", "20.00% of the time", "same engine", "weak"]
    {
        assert!(text.contains(words), "{text}");
    }
    let text = folder.run("audit a --all").success();
    assert!(text.contains("every recorded value") && text.contains("same engine"), "{text}");
    assert_eq!(folder.run("audit a --quiet").success(), "");
}

#[test]
fn a_wrong_value_under_a_good_checksum_is_found_when_the_sample_includes_it() {
    for engine in Engine::ALL {
        let folder = Folder::new();
        // A shard has no total that could give the error away.
        let shard = folder.count(&format!("12 --engine {engine} --shard 1/2"), "a");
        folder.write("a", shard.forged(2, 1).text());
        let ((unit, value), line) = (shard.records[2], shard.line_of(2));

        let ran = folder.run("audit a --all --format json");
        assert_eq!(ran.status, Some(1));
        assert!(ran.stderr.contains(&format!("unit {unit} is {} in line {line} of a", value + 1)));
        let wrong = json!([{
            "unit": unit, "file": "a", "line": line,
            "recorded": (value + 1).to_string(), "recounted": value.to_string(),
        }]);
        assert_eq!(serde_json::from_str::<Value>(&ran.stdout).unwrap()["wrong"], wrong);

        let half = shard.records.len() / 2;
        let statuses = || -> Vec<_> {
            let audit = |seed| folder.run(&format!("audit a --sample {half} --seed {seed}"));
            (0..10).map(|seed| audit(seed).status).collect()
        };
        let first = statuses();
        assert!(first.contains(&Some(0)) && first.contains(&Some(1)), "{first:?}");
        assert_eq!(first, statuses());
    }
}

#[test]
fn a_wrong_total_fails_even_if_the_sample_misses_the_unit() {
    let folder = Folder::new();
    let whole = folder.count("12 --engine dfs", "a");
    for (error, burnside) in [(2, "fail"), (8, "pass")] {
        folder.write("a", whole.forged(0, error).text());
        let ran = folder.run("audit a --sample 1 --format json");
        let audit: Value = serde_json::from_str(&ran.stdout).unwrap();
        assert_eq!((ran.status, &audit["wrong"]), (Some(1), &json!([])));
        assert_eq!(
            (&audit["published"], &audit["burnside"]),
            (&json!("mismatch"), &json!(burnside))
        );
    }
}

#[test]
fn by_default_the_hash_picks_the_sample_and_the_kernel_is_another() {
    let folder = Folder::new();
    let whole = folder.count("12 --engine dfs", "a");
    let audit = folder.run("audit a --sample 5 --device cpu --format json").json();
    let hash = folder.run("merge a --format json").json()[0]["sha256"].take();
    let seed = u64::from_str_radix(&hash.as_str().unwrap()[..16], 16).unwrap();
    assert_eq!((&audit["sha256"], &audit["seed"]), (&hash, &json!(seed.to_string())));
    let again = folder.run(&format!("audit a --sample 5 --seed {seed} --format json")).json();
    assert_eq!(again["sample"], audit["sample"]);
    assert_eq!(audit["sample"].as_array().unwrap().len(), 5);
    assert_eq!(audit["version"], env!("CARGO_PKG_VERSION"));
    assert!(audit["date"].as_str().unwrap().ends_with('Z') && audit["hardware"].is_string());

    let other = Kernel::available().nth(1);
    assert_eq!(audit["kernel"], other.unwrap_or(Kernel::Portable).name());
    assert_eq!(audit["same_kernel"], other.is_none());
    // A file with no provenance was most likely counted on the best kernel.
    folder.write("a", whole.text());
    assert_eq!(folder.run("audit a --device cpu --format json").json()["kernel"], audit["kernel"]);
}

#[test]
fn an_audit_of_nothing_is_refused() {
    let folder = Folder::new();
    folder.write("a", folder.count("8", "a").keeping(|_| false).text());
    folder.run("audit a").refused("no finished unit");
    folder.run("audit a --sample 0").refused("from 1");
    folder.run("audit a --sample 5 --all").refused("--all");
}
