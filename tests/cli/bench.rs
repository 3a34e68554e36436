//! `queens bench`, when it measures.

use std::fs;

use queens::Kernel;
use serde_json::json;

use crate::common::{finish, queens, run};

#[test]
fn every_workload_is_measured_saved_and_drawn() {
    let folder = tempfile::tempdir().unwrap();
    let bench = |options| finish(queens(&format!("bench {options}")).current_dir(&folder));
    let ran = bench("--quick --runs 1 --threads 1 --format json --save a.json --plot a.svg");
    assert!(ran.stderr.contains("1 run cannot show the noise"), "{ran:?}");
    assert_eq!(ran.stdout, fs::read_to_string(folder.path().join("a.json")).unwrap());
    let saved = ran.json();

    // A change here needs a new version of the workload, or old scores would seem comparable.
    let best = Kernel::best().name();
    let results = saved["results"].as_array().unwrap().iter();
    let fields = ["workload", "workload_version", "n", "engine", "kernel"];
    assert_eq!(
        json!(results.map(|result| fields.map(|field| &result[field])).collect::<Vec<_>>()),
        json!([
            ["scalar", 1, 14, "dfs", "portable"],
            ["vector", 1, 15, "dfs", best],
            ["split", 2, 17, "split", best],
        ])
    );
    assert_eq!(saved["machine"]["cpu"], run("info --format json").json()["cpu"]);
    assert!(saved["program"]["compiler"].as_str().unwrap().starts_with("rustc 1."));

    assert_eq!(bench("--show a.json --format json --plot b.svg").json(), saved);
    let [a, b] = ["a.svg", "b.svg"].map(|name| fs::read_to_string(folder.path().join(name)));
    assert_eq!(a.unwrap(), b.unwrap());
}

#[test]
fn scaling_sweeps_the_threads_and_names_no_host_or_user() {
    let mut command =
        queens("bench --quick --runs 1 --workload Vector --scaling -t 3 --format json");
    let ran = finish(command.env("USER", "ada-lovelace").env("HOSTNAME", "ada-laptop"));
    let host = sysinfo::System::host_name().unwrap();
    assert!(!ran.stdout.contains("ada-") && !ran.stdout.contains(&format!("\"{host}\"")));
    let results = ran.json()["results"].as_array().unwrap().clone();
    assert_eq!(results.iter().map(|result| &result["threads"]).collect::<Vec<_>>(), [1, 2, 3]);
    assert!(results.iter().all(|result| result["rates"].as_array().unwrap().len() == 1));
}

#[test]
fn a_shared_count_is_timed_on_all_the_threads() {
    let call = "bench --shared --quick --runs 1 --size 10 --threads 2";
    assert!(run(call).success().contains(" for Q(10) by the dfs engine, on 2 threads\n"));
    let saved = run(&format!("{call} --label Mine --format json")).json();
    let [result] = &saved["results"].as_array().unwrap()[..] else { panic!("{saved}") };
    let fields = ["workload", "shared", "threads"].map(|field| &result[field]);
    assert_eq!(json!([fields, saved["label"]]), json!([["vector-shared-n10", true, 2], "Mine"]));
    assert_eq!(result["seconds"], 724.0 / result["median"].as_f64().unwrap());
}

/// The cores that this process may use, as the benchmark finds them.
#[cfg(target_os = "linux")]
pub fn cores() -> Vec<u64> {
    let call = "bench --each-core --quick --runs 1 --size 8 --workload vector --format json";
    let results = run(call).json()["results"].as_array().unwrap().clone();
    results.iter().map(|result| result["cores"][0].as_u64().unwrap()).collect()
}

#[cfg(target_os = "linux")]
#[test]
fn it_runs_on_each_core_or_on_those_that_are_named() {
    let (cores, status) = (cores(), fs::read_to_string("/proc/self/status").unwrap());
    let list = queens::bench::core_list(&Vec::from_iter(cores.iter().map(|&core| core as usize)));
    assert!(status.contains(&format!("Cpus_allowed_list:\t{list}\n")), "{cores:?}");

    let (call, last) =
        ("bench --quick --runs 1 --size 8 --workload vector", cores[cores.len() - 1]);
    let saved = run(&format!("{call} --cores {last} --threads 2 --format json")).json();
    let results = saved["results"].as_array().unwrap().iter();
    let ran_on = Vec::from_iter(results.map(|result| [&result["threads"], &result["cores"]]));
    assert_eq!(json!(ran_on), json!([[1, [last]], [2, [last]]]));
    let has_one_core = saved["machine"]["logical_cores"] == 1;
    assert_eq!(saved["score"]["all_threads"].is_number(), has_one_core);
    assert!(saved["warnings"].to_string().contains("2 threads shared 1 logical core"));

    run(&format!("{call} --cores 5000"))
        .refused(&format!("core 5000: this process may use {list}"));
    run(&format!("{call} --each-core --threads 2")).refused("by one thread");
    if cores.len() > 1 {
        run(&format!("{call} --cores {list} --threads 1")).refused("at least as many threads");
    }
}

#[test]
fn info_gives_no_advice_about_a_gpu_that_nobody_asked_for() {
    let info = finish(queens("info").env("CUDA_VISIBLE_DEVICES", "")).success();
    let line = info.lines().last().unwrap();
    assert!(line.contains("none: ") && !line.contains("Install") && !line.contains("--"), "{line}");
}

#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
#[test]
fn the_cpu_is_named_as_linux_names_it() {
    let saved = run("bench --quick --runs 1 --size 8 --workload vector -t 1 --format json").json();
    let cpuinfo = fs::read_to_string("/proc/cpuinfo").unwrap();
    let told = |name| {
        let mut lines = cpuinfo.lines().filter_map(|line| line.split_once(':'));
        lines.find(|(key, _)| key.trim() == name).unwrap().1.trim()
    };
    let machine = &saved["machine"];
    assert_eq!(machine["cpu_family"].to_string(), told("cpu family"));
    assert_eq!(machine["cpu_model"].to_string(), told("model"));
    assert_eq!(machine["hypervisor"] != "none", told("flags").contains(" hypervisor"));
    if let Ok(size) = fs::read_to_string("/sys/devices/system/cpu/cpu0/cache/index0/size") {
        assert_eq!(format!("{}K\n", machine["caches"][0]["kibibytes"]), size);
    }
}

#[test]
fn a_bad_call_fails_before_the_work_and_leaves_files_alone() {
    let folder = tempfile::tempdir().unwrap();
    let old = r#"{"format": "queens bench"}"#;
    fs::write(folder.path().join("old.json"), old).unwrap();
    fs::write(folder.path().join("notes"), "kept").unwrap();
    let lacking = Kernel::ALL.iter().find(|&&one| Kernel::available().all(|other| other != one));
    let lacking = lacking.unwrap().name();
    for (options, cause) in [
        ("--save missing/a.json", "cannot write missing/a.json"),
        ("--save old.json --plot missing/a.svg", "cannot write missing/a.svg"),
        ("--save a.svg --plot ./a.svg", "the same file"),
        ("--save notes", "would be lost"),
        ("--plot notes", "would be lost"),
        ("--title Mine", "--plot"),
        ("--panels", "--plot"),
        ("--cores 0,,1", "as in 0,2,4-7"),
        ("--cores -1", "as in 0,2,4-7"),
        ("--cores 0-99999999999", "as in 0,2,4-7"),
        ("--cores 3-1", "write 1-3"),
        ("--cores 0 --device cuda", "cannot be pinned"),
        ("--each-core --scaling", "cannot be used with"),
        ("--plot a.png", "only SVG"),
        (&format!("--save old.json --kernel {lacking}"), lacking),
        ("--workload gpu", "scalar, vector, split"),
        ("--label=", "from 1 to 100"),
        ("--size 28", "from 8 to 27"),
        ("--device cuda --workload vector", "only the split workload"),
        ("--device cuda --scaling", "needs --device cpu"),
        ("--show old.json", "cannot be used with"),
    ] {
        finish(queens(&format!("bench --runs 1000 {options}")).current_dir(&folder)).refused(cause);
    }
    run("bench --runs 0").refused("from 1 to 1000");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
    assert_eq!(fs::read_to_string(folder.path().join("old.json")).unwrap(), old);
}
