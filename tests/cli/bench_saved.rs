//! Saved results of `queens bench`: reading, showing and comparing them.
//!
//! The files in `tests/data/bench/v1` are as releases 0.1.0 and 0.1.1 wrote them, and must never change.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::common::{Ran, finish, queens};

const STORED: [&str; 3] = [
    include_str!("../data/bench/v1/default.json"),
    include_str!("../data/bench/v1/scaling.json"),
    include_str!("../data/bench/v1/release-0.1.1.json"),
];

struct Folder(TempDir);

impl Folder {
    /// With these as `a.json`, `b.json` and `c.json`.
    fn with(files: &[&[u8]]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (name, contents) in ["a.json", "b.json", "c.json"].iter().zip(files) {
            fs::write(folder.path().join(name), contents).unwrap();
        }
        Self(folder)
    }

    fn with_json(a: &Value, b: &Value) -> Self {
        Self::with(&[a.to_string().as_bytes(), b.to_string().as_bytes()])
    }

    fn bench(&self, options: &str) -> Ran {
        finish(queens(&format!("bench {options}")).current_dir(&self.0))
    }

    fn plot(&self, options: &str) -> String {
        self.bench(&format!("{options} --plot plot.svg")).success();
        fs::read_to_string(self.0.path().join("plot.svg")).unwrap()
    }
}

/// A result from a quiet machine, with these rates of the scalar workload on 1, 2... threads.
fn saved(rates: &[&[f64]]) -> Value {
    let mut saved: Value = serde_json::from_str(STORED[0]).unwrap();
    let result = |(threads, rates): (u32, &&[f64])| {
        let mut result = saved["results"][0].clone();
        (result["threads"], result["rates"]) = (json!(threads), json!(rates));
        result["cpu_share"] = json!(1.0);
        result
    };
    saved["results"] = (1..).zip(rates).map(result).collect();
    saved["background_load"] = json!(0.0);
    saved["machine"]["hypervisor"] = json!("none");
    saved
}

fn steady() -> Value {
    saved(&[&[1e6; 3]])
}

fn edited(pointer: &str, value: Value) -> Value {
    let mut saved = steady();
    *saved.pointer_mut(pointer).unwrap() = value;
    saved
}

#[test]
fn a_saved_rate_keeps_its_last_digit() {
    let rates: Vec<f64> = (101..141).map(|divisor| 1e9 / f64::from(divisor)).collect();
    let folder = Folder::with(&[saved(&[&rates]).to_string().as_bytes()]);
    let shown = folder.bench("--show a.json --format json").json();
    let shown = shown["results"][0]["rates"].as_array().unwrap();
    assert_eq!(shown.iter().map(|rate| rate.as_f64().unwrap()).collect::<Vec<_>>(), rates);
}

#[test]
fn results_of_format_version_1_keep_their_scores() {
    let titles = ["per second", "speed-up over one thread", "benchmark: Zen 5, two cores"];
    for (stored, title) in STORED.into_iter().zip(titles) {
        let folder = Folder::with(&[stored.as_bytes()]);
        let shown = folder.bench("--show a.json --format json").json();
        let stored: Value = serde_json::from_str(stored).unwrap();
        for part in ["machine", "program"] {
            for (field, value) in stored[part].as_object().unwrap() {
                assert_eq!(&shown[part][field], value, "{field}");
            }
        }
        let [shown, stored] = [&shown, &stored].map(|all| all["results"].as_array().unwrap());
        assert_eq!(shown.len(), stored.len());
        for (shown, stored) in shown.iter().zip(stored) {
            for (field, value) in stored.as_object().unwrap() {
                assert_eq!(&shown[field], value, "{field}");
            }
        }
        assert!(folder.plot("--show a.json").contains(title));
    }
}

#[test]
fn results_of_any_releases_compare_on_the_work_that_they_share() {
    let today = STORED[2].replace("0.1.1", "0.2.0").replace(
        "\"split\",\n      \"workload_version\": 1",
        "\"split\",\n      \"workload_version\": 2",
    );
    let folder = Folder::with(&[STORED[0], STORED[2], &today].map(str::as_bytes));
    for (files, workloads, left_out) in [
        ("a.json b.json", "scalar vector", "b.json: split v1 of queens 0.1.1 (n = 17) is left out"),
        ("b.json c.json", "scalar vector", "c.json: split v2 (n = 17) is left out"),
        ("b.json b.json", "scalar vector split", ""),
        ("c.json c.json", "scalar vector split", ""),
    ] {
        let ran = folder.bench(&format!("--compare {files} --format json"));
        assert!(ran.stderr.contains(left_out), "{ran:?}");
        assert_eq!(ran.stderr.contains("left out"), !left_out.is_empty(), "{ran:?}");
        let pairs = ran.json();
        let on_one_thread = pairs.as_array().unwrap().iter().step_by(2);
        let names = Vec::from_iter(on_one_thread.map(|pair| pair["workload"].as_str().unwrap()));
        assert_eq!(names.join(" "), workloads);
    }
    let pair = &folder.bench("--compare b.json c.json --format json").json()[0];
    assert!(pair["one_thread_score_a"].is_number());
    assert_eq!(pair["one_thread_score_a"], pair["one_thread_score_b"]);
}

#[test]
fn scores_come_from_the_rates_in_every_format() {
    let saved = saved(&[&[99e6, 101e6, 100e6], &[150e6, 147e6, 153e6]]);
    let folder = Folder::with_json(&saved, &saved);
    let last_line = |format| {
        let ran = folder.bench(&format!("--show a.json --format {format}"));
        assert_eq!(ran.stderr, "");
        ran.success().lines().last().unwrap().split_whitespace().collect::<Vec<_>>().join(" ")
    };
    assert_eq!(last_line("text"), "scalar v1 portable 2 150 ±2.0% 1.50 75.0%");
    assert_eq!(last_line("markdown"), "| scalar v1 | portable | 2 | 150 | ±2.0% | 1.50 | 75.0% |");
    let scores = "scalar,1,14,dfs,portable,2,3,150000000.0,147000000.0,153000000.0,0.02,1.5,0.75,";
    assert!(last_line("csv").starts_with(scores));
}

#[test]
fn each_doubt_gets_one_warning_with_advice() {
    for (saved, warning) in [
        (saved(&[&[90.0, 100.0, 110.0]]), "on 1 thread is uncertain by ±7.2%. --runs 35"),
        (saved(&[&[100.0, 100.0]]), "2 runs cannot show the noise. Use --runs 3"),
        (saved(&[&[100.0; 3], &[250.0; 3]]), "125.0% shows that the machine's speed changed"),
        (edited("/background_load", json!(1.5)), "busy: other programs used 1.5 cores"),
        (edited("/results/0/cpu_share", json!(0.5)), "only 50.0% of their cores' time"),
        (edited("/results/0/threads", json!(8)), "8 threads shared 2 logical cores"),
        (edited("/program/debug_build", json!(true)), "a debug build is slow"),
    ] {
        let folder = Folder::with_json(&saved, &saved);
        let ran = folder.bench("--show a.json --format markdown");
        assert!(ran.stderr.lines().count() == 1 && ran.stderr.contains(warning), "{ran:?}");
        assert!(ran.success().contains(warning));
        assert_eq!(folder.plot("--show a.json").matches("Warning: ").count(), 1);
    }
}

#[test]
fn a_difference_counts_only_beyond_the_noise() {
    let faster = |a: &[&[f64]], b: &[&[f64]]| {
        let folder = Folder::with_json(&saved(a), &saved(b));
        folder.bench("--compare a.json b.json --format json").json()[0]["faster"].clone()
    };
    let (slow, fast, noisy) = (&[100.0; 3], &[110.0; 3], &[100.0, 110.0, 120.0]);
    assert_eq!(faster(&[slow], &[fast]), "b");
    assert_eq!(faster(&[fast], &[slow]), "a");
    assert_eq!(faster(&[slow], &[noisy]), "neither");
    assert_eq!(faster(&[slow], &[&[104.0; 3]]), "neither");
    assert_eq!(faster(&[slow], &[fast, noisy, noisy]), "neither");
    assert_eq!(faster(&[slow], &[&[200.0; 2]]), "unknown");
}

#[test]
fn a_virtual_machine_needs_a_wider_lead_and_so_does_one_that_may_be() {
    for hypervisor in [json!("KVM"), json!(null)] {
        for (rate, verdict) in [(1.2e6, "neither"), (1.5e6, "b")] {
            let a = edited("/machine/hypervisor", hypervisor.clone());
            let folder = Folder::with_json(&a, &saved(&[&[rate; 3]]));
            let pairs = folder.bench("--compare a.json b.json --format json").json();
            assert_eq!(pairs[0]["faster"], verdict);
        }
    }
}

#[test]
fn the_noise_warning_judges_the_score_and_its_advice_settles_it() {
    let warnings = |saved: &Value| Folder::with_json(saved, saved).bench("--show a.json").stderr;
    let runs = |runs| Vec::from_iter([90.0, 100.0, 110.0].into_iter().cycle().take(runs));
    assert!(warnings(&saved(&[&runs(6)])).contains("--runs 30 should settle it"));
    assert_eq!(warnings(&saved(&[&runs(30)])), "");
    // An efficiency of 115% is within the noise of these runs.
    let fast = Vec::from_iter(runs(30).iter().map(|rate| 2.3 * rate));
    assert_eq!(warnings(&saved(&[&runs(30), &fast])), "");

    let mut noisy_split = labelled("mine", 2e6, 3e6);
    noisy_split["results"][4]["rates"] = json!([1e9, 2e9, 3e9]);
    assert_eq!(warnings(&noisy_split), "");
}

#[test]
fn a_result_with_a_warning_neither_wins_nor_loses() {
    for doubted in [
        edited("/background_load", json!(1.5)),
        edited("/results/0/cpu_share", json!(0.5)),
        edited("/program/debug_build", json!(true)),
        saved(&[&[0.95e6, 1e6, 1.05e6]]),
    ] {
        let folder = Folder::with_json(&doubted, &saved(&[&[3e6; 3]]));
        for call in ["--compare a.json b.json", "--compare b.json a.json"] {
            assert_eq!(
                folder.bench(&format!("{call} --format json")).json()[0]["faster"],
                "unknown"
            );
            assert!(!folder.bench(call).success().contains("faster"));
            assert!(folder.plot(call).contains("Warning: a.json: "));
        }
    }
}

/// With the vector workload, a hundred times as fast, and the colour split, ten thousand times.
fn labelled(label: &str, one_thread: f64, two_threads: f64) -> Value {
    let mut all = saved(&[&[one_thread; 3], &[two_threads; 3]]);
    for (workload, engine, times) in [("vector", "dfs", 1e2), ("split", "split", 1e4)] {
        let faster = saved(&[&[times * one_thread; 3], &[times * two_threads; 3]]);
        for mut result in faster["results"].as_array().unwrap().clone() {
            (result["workload"], result["engine"]) = (json!(workload), json!(engine));
            all["results"].as_array_mut().unwrap().push(result);
        }
    }
    all["label"] = json!(label);
    all
}

/// The lines of a text, with single spaces.
fn lines(text: &str) -> Vec<String> {
    text.lines().map(|line| Vec::from_iter(line.split_whitespace()).join(" ")).collect()
}

#[test]
fn the_scores_are_the_geometric_means_of_the_row_by_row_workloads_alone() {
    let folder = Folder::with(&[labelled("mine", 2e6, 3e6).to_string().as_bytes()]);
    let expected = [
        "one-thread score 20.0 M solutions/s ±0.0% on 1 thread (scalar v1, vector v1)",
        "all-threads score 30.0 M solutions/s ±0.0% on 2 threads (scalar v1, vector v1)",
        "colour split 20000 M solutions/s ±0.0% on 1 thread (split v1)",
        "colour split 30000 M solutions/s ±0.0% on 2 threads (split v1)",
        "",
    ];
    assert_eq!(lines(&folder.bench("--show a.json").success())[..5], expected);
    let shown = folder.bench("--show a.json --format json").json();
    let fields = ["one_thread", "all_threads", "workloads", "version"];
    assert_eq!(
        json!(["score", "colour_split"].map(|part| fields.map(|field| &shown[part][field]))),
        json!([
            [20e6, 30e6, ["scalar", "vector"], "scalar v1, vector v1"],
            [20e9, 30e9, ["split"], "split v1"]
        ])
    );
}

#[test]
fn a_run_on_fewer_than_all_threads_has_no_all_threads_score() {
    let whole = labelled("whole", 2e6, 3e6);
    let mut part = labelled("part", 2e6, 4e6);
    part["machine"]["logical_cores"] = json!(4);
    let folder = Folder::with_json(&part, &whole);
    assert!(folder.bench("--show a.json --format json").json()["score"]["all_threads"].is_null());
    let text = folder.bench("--show a.json").success();
    assert!(text.contains("\n2-thread score") && !text.contains("all-threads"), "{text}");
    assert!(!folder.plot("--show a.json").contains("all threads"));

    let ran = folder.bench("--compare a.json b.json");
    assert!(ran.stderr.contains("a.json: it did not run on all threads"), "{ran:?}");
    let ranked = [
        "score, several threads A: part 2 40.0 100.0%",
        "score, all threads B: whole 2 30.0 100.0%",
    ];
    assert_eq!(lines(&ran.success())[3..5], ranked);
}

#[test]
fn fast_and_slow_cores_stand_apart() {
    let mut cores = saved(&[&[2e6; 3], &[4e6; 3], &[1e6; 3], &[3.9e6; 3]]);
    for (core, result) in cores["results"].as_array_mut().unwrap().iter_mut().enumerate() {
        (result["threads"], result["cores"]) = (json!(1), json!([core]));
    }
    cores["each_core"] = json!(true);
    let folder = Folder::with_json(&cores, &steady());
    let text = lines(&folder.bench("--show a.json").success());
    assert_eq!(text[..2], ["one-thread score 4.00 M solutions/s ±0.0% on core 1 (scalar v1)", ""]);
    let rows = [
        "1 4.00 ±0.0% 100.0% -",
        "3 3.90 ±0.0% 97.5% -",
        "0 2.00 ±0.0% 50.0% -",
        "2 1.00 ±0.0% 25.0% -",
    ];
    assert_eq!(text[text.len() - 4..], rows);
    let svg = folder.plot("--show a.json");
    let bars = svg.lines().filter_map(|line| line.strip_prefix("core "));
    assert!(bars.eq(["1", "3", "0", "2"]), "{svg}");
    assert_eq!(folder.bench("--compare a.json b.json --format json").json()[0]["ratio"], 0.25);
}

#[test]
fn a_chart_has_one_panel_unless_more_are_asked_for_and_takes_a_title() {
    let folder = Folder::with_json(&labelled("a", 2e6, 3e6), &labelled("b", 1e6, 2e6));
    for call in ["--show a.json", "--compare a.json b.json"] {
        let panels = |svg: String| svg.matches("Millions of solutions per second").count();
        assert_eq!(panels(folder.plot(call)), 1);
        assert_eq!(panels(folder.plot(&format!("{call} --panels"))), 4);
        assert!(folder.plot(&format!("{call} --title <R&D>")).contains("\n&lt;R&amp;D&gt;\n"));
    }
}

#[test]
fn any_number_of_results_are_ranked_in_a_table_and_in_bars() {
    let files = [("slow", 1e6, 2e6), ("wide", 3e6, 6e6), ("quick", 4e6, 5.9e6)]
        .map(|(label, one, two)| labelled(label, one, two).to_string());
    let folder = Folder::with(&files.each_ref().map(|file| file.as_bytes()));
    let call = "--compare a.json b.json c.json";
    let text = folder.bench(call).success();
    let expected = [
        "score, one thread C: quick 1 40.0 100.0% 5.0% C is faster",
        "B: wide 1 30.0 75.0% 5.0% B is faster",
        "A: slow 1 10.0 25.0%",
        "score, all threads B: wide 2 60.0 100.0% 5.0% within the noise",
        "C: quick 2 59.0 98.3% 5.0% C is faster",
        "A: slow 2 20.0 33.3%",
    ];
    assert_eq!(lines(&text)[1..7], expected);

    let svg = folder.plot(call);
    let rows = svg.lines().filter(|line| ["slow", "wide", "quick"].contains(line));
    assert!(rows.eq(["wide", "quick", "slow"]), "{svg}");
    assert!(svg.contains("\n60.0 (2 threads)\n") && svg.contains("\n40.0\n"), "{svg}");

    let pairs = folder.bench(&format!("{call} --format json")).json();
    let firsts = pairs.as_array().unwrap().iter().step_by(6);
    let labels: Vec<_> = firsts.map(|pair| [&pair["label_a"], &pair["label_b"]]).collect();
    assert_eq!(json!(labels), json!([["slow", "wide"], ["slow", "quick"], ["wide", "quick"]]));
    assert!(folder.bench("--compare a.json").success().contains("A: slow"));
}

#[test]
fn machines_of_different_sizes_also_meet_on_all_their_threads() {
    let rates: &[f64] = &[1e6; 3];
    let folder = Folder::with_json(&saved(&[rates; 2]), &saved(&[rates; 3]));
    let pairs = folder.bench("--compare a.json b.json --format json").json();
    let threads = pairs.as_array().unwrap().iter().map(|p| [&p["threads_a"], &p["threads_b"]]);
    assert_eq!(json!(threads.collect::<Vec<_>>()), json!([[1, 1], [2, 2], [2, 3]]));
}

#[test]
fn different_work_is_not_compared() {
    for (pointer, value, cause) in [
        (
            "/results/0/workload_version",
            json!(2),
            "has scalar v2 (n = 14), but a.json has scalar v1",
        ),
        ("/results/0/n", json!(13), "has scalar v1 (n = 13), but a.json has scalar v1 (n = 14)"),
        ("/results/0/workload", json!("other"), "no workload in common"),
    ] {
        let folder = Folder::with_json(&steady(), &edited(pointer, value));
        folder.bench("--compare a.json b.json").refused(cause);
    }
}

#[test]
fn an_unreadable_result_gets_its_cause() {
    let refused = |contents: &[u8], cause| {
        let folder = Folder::with(&[STORED[0].as_bytes(), contents]);
        folder.bench("--show b.json").refused(cause);
        folder.bench("--compare a.json b.json").refused("cannot read b.json");
    };
    refused(b"", "it is empty");
    refused(b"workload,n\nscalar,15\n", "does not begin with {");
    refused(br#"{"version": "0.1.0"}"#, r#"lacks "format": "queens bench""#);
    refused(&STORED[0].as_bytes()[..500], "damaged: EOF");
    refused(&vec![b' '; 9 << 20], "less than 8 MiB");
    for (pointer, value, cause) in [
        ("/format_version", json!(2), "format version 2"),
        ("/format_version", json!(null), "no format_version"),
        ("/machine", json!({}), "missing field"),
        ("/results", json!([]), "0 results"),
        ("/results/0/threads", json!(0), "result 1 has no threads"),
        ("/results/0/rates", json!([]), "result 1 has no rates"),
        ("/results/0/rates", json!([0]), "a rate below 1"),
    ] {
        refused(edited(pointer, value).to_string().as_bytes(), cause);
    }
    let mut mixed = saved(&[&[1e6], &[2e6]]);
    mixed["results"][1]["workload_version"] = json!(2);
    refused(mixed.to_string().as_bytes(), "result 2 gives its workload another version");
    Folder::with(&[]).bench("--show a.json").refused("cannot read a.json");
}

#[test]
fn a_result_reads_the_same_however_it_was_saved() {
    let shown = |contents: &[u8]| Folder::with(&[contents]).bench("--show a.json").success();
    let windows = format!("\u{feff}{}", STORED[0].replace('\n', "\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let with_new_field = STORED[0].replace(r#""n":"#, r#""watts": 65, "n":"#);
    for contents in [windows.as_bytes(), &utf16, with_new_field.as_bytes()] {
        assert_eq!(shown(contents), shown(STORED[0].as_bytes()));
    }
}

#[test]
fn text_from_a_file_stays_text() {
    let mut saved = edited("/results/0/kernel", json!("=1+1|<b>\n\u{1b}[2J"));
    saved["machine"]["cpu"] = json!("@<script>&[a](b)");
    saved["label"] = json!("=2+2<b>");
    let folder = Folder::with_json(&saved, &saved);
    for call in ["--show a.json", "--compare a.json b.json", "--compare a.json b.json a.json"] {
        assert!(folder.bench(&format!("{call} --format csv")).success().contains(",'=2+2<b>,"));
        let output = |format| folder.bench(&format!("{call} --format {format}")).success();
        assert!(output("text").contains("=1+1|<b>  [2J"));
        assert!(output("csv").contains(",'=1+1|<b>  [2J,"));
        let markdown = output("markdown");
        assert!(markdown.contains(r"| =1+1\|\<b\>  \[2J |"), "{markdown}");
        assert!(markdown.contains(r"\@\<script\>\&\[a\](b)"), "{markdown}");
        let svg = folder.plot(call);
        assert!(svg.contains("&lt;script&gt;&amp;") && !svg.contains("<b>"), "{svg}");
    }
}
