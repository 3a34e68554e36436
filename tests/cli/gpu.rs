//! `--device cuda`. The program loads `tests/cuda` as its driver, which runs the kernels' source on
//! the host. The tests that need a real GPU are ignored: `scripts/check-gpu.sh` runs them.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::thread::sleep;
use std::time::Duration;

use nix::sys::signal::Signal;
use serde_json::{Value, json};

use crate::checkpoint_folder::{File, Folder};
use crate::common::{Ran, finish, queens, run, table};
use crate::terminal::signal;

/// The folder of the stand-in, built on first use.
static STAND_IN: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("cuda");
    fs::create_dir_all(&folder).unwrap();
    // Another test process may have the library loaded.
    let library = tempfile::NamedTempFile::new_in(&folder).unwrap().into_temp_path();
    let mut cc = Command::new("cc");
    // These faults pass unseen on the host, and act otherwise on a GPU.
    cc.args(["-fsanitize=alignment,bounds,shift", "-fsanitize-undefined-trap-on-error"]);
    cc.args("-O2 -Wall -Werror -fno-strict-aliasing -shared -fPIC -pthread -o".split(' '));
    finish(cc.arg(&library).arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cuda/driver.c")))
        .success();
    library.persist(folder.join("libcuda.so.1")).unwrap();
    folder
});

/// The driver that a command finds.
#[derive(Clone, Copy)]
enum Driver<'a> {
    Real,
    /// With settings such as `GPUS=2`, which `tests/cuda/driver.c` lists.
    StandIn(&'a str),
}

use Driver::{Real, StandIn};

impl Driver<'_> {
    fn on(self, mut command: Command) -> Command {
        if let StandIn(settings) = self {
            let settings =
                settings.split_whitespace().map(|setting| setting.split_once('=').unwrap());
            command.envs(settings.map(|(name, value)| (format!("STAND_IN_{name}"), value)));
            command.env("LD_LIBRARY_PATH", &*STAND_IN);
        }
        command
    }

    fn run(self, arguments: &str) -> Ran {
        finish(&mut self.on(queens(arguments)))
    }

    fn run_in(self, folder: &Folder, arguments: &str) -> Ran {
        finish(&mut self.on(folder.command(arguments)))
    }

    #[track_caller]
    fn has_the_units_of_the_cpu(self, problem: &str) {
        let folder = Folder::new();
        self.run_in(&folder, &format!("count {problem} --device cuda --checkpoint gpu")).success();
        let engine = if problem.contains("--engine") { "" } else { "--engine split" };
        folder.run(&format!("count {problem} {engine} --checkpoint cpu")).success();
        let [gpu, cpu] = ["gpu", "cpu"].map(|name| File::parse(&folder.read(name)).records);
        assert!(!cpu.is_empty() && gpu == cpu, "{problem}");
    }

    fn has_the_right_row_sets(self, largest_n: u32) {
        let rows = table("black_rows.tsv");
        for row in rows.iter().filter(|row| row[0].parse::<u32>().unwrap() <= largest_n) {
            let arguments = format!("count {} --black-rows {} --device cuda -q", row[0], row[1]);
            assert_eq!(self.run(&arguments).success().trim(), row[2], "{arguments}");
        }
    }

    fn stops_on_a_signal_and_keeps_its_units(self, n: u32) {
        let folder = Folder::new();
        let mut count = self.on(folder.command(&format!("count {n} --device cuda --checkpoint a")));
        let mut child = count.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let lines = || fs::read_to_string(folder.path("a")).map_or(0, |text| text.lines().count());
        while lines() < 10 && child.try_wait().unwrap().is_none() {
            sleep(Duration::from_millis(5));
        }
        let ran = signal(child, Signal::SIGINT);
        assert_eq!((ran.status, ran.stdout.as_str()), (Some(130), ""), "{ran:?}");
        folder.run("audit a --sample 4").success();
    }
}

/// Checks for status 1, no output, and a message that contains `cause`.
#[track_caller]
fn assert_failed(ran: &Ran, cause: &str) {
    assert_eq!((ran.status, ran.stdout.as_str()), (Some(1), ""), "{ran:?}");
    assert!(ran.stderr.contains(cause), "{ran:?}");
}

/// One of the tallies that each GPU reports under `REPORT=1`.
fn tallies(ran: &Ran, name: &str) -> Vec<u64> {
    let reports = ran.stderr.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    reports.map(|report| report[name].as_u64().unwrap()).collect()
}

fn launches_of_the_self_test() -> u64 {
    // This board has no units.
    tallies(&StandIn("REPORT=1").run("count 2 --device cuda"), "launches")[0]
}

/// Some of its cells are above 255, and cells start at 8 bits for this n.
const WIDE_CELLS: &str = "22 --black-rows 0x3f003f";

#[test]
fn small_boards_and_their_parts_have_the_counts_of_the_cpu() {
    let arguments = "count 0..11 --partials black-queens -q";
    let on_gpu = StandIn("").run(&format!("{arguments} --device cuda")).success();
    assert_eq!(on_gpu, run(arguments).success());
}

#[test]
fn units_have_the_values_of_the_cpu() {
    for n in ["14", "15", "16", "12 --engine sweep", "14 --engine sweep"] {
        StandIn("").has_the_units_of_the_cpu(n);
    }
}

#[test]
fn units_have_the_same_values_with_little_memory_and_several_threads_in_a_block() {
    StandIn("MEGABYTES=5 SHARED=64").has_the_units_of_the_cpu("16");
    StandIn("MEGABYTES=5 SHARED=64").has_the_units_of_the_cpu("21 --black-rows 0xfb49d");
    StandIn("THREADS=3 POOLS=0").has_the_units_of_the_cpu("11");
}

#[test]
fn cells_never_wrap() {
    StandIn("").has_the_units_of_the_cpu(WIDE_CELLS);
}

#[test]
fn row_sets_have_the_right_counts() {
    StandIn("").has_the_right_row_sets(21);
    // From this n, cells start at 16 bits.
    let large = StandIn("").run("count 24 --black-rows 0x2fd333 --device cuda -q");
    assert_eq!(large.success(), "56185521\n");
}

#[test]
fn cuda_uses_every_gpu_and_an_index_uses_one() {
    let driver = StandIn("GPUS=3 REPORT=1");
    let one = driver.run("count 8 --device cuda:2 --format json");
    assert_eq!(tallies(&one, "gpu"), [2], "{one:?}");
    assert_eq!(one.json()[0]["device"], "cuda:2");

    let all = driver.run("count 16 --device cuda --format json");
    let idle = launches_of_the_self_test();
    assert_eq!(tallies(&all, "launches").iter().filter(|&&count| count > idle).count(), 3);
    let record = &all.json()[0];
    assert_eq!([&record["device"], &record["published"]], ["cuda", "match"]);
}

#[test]
fn each_device_goes_on_with_the_other_s_work_and_audits_it() {
    let (driver, folder) = (StandIn(""), Folder::new());
    let shard =
        driver.run_in(&folder, "count 15 --device cuda --shard 1/2 --checkpoint a --format json");
    assert_eq!(shard.json()[0]["device"], "cuda");
    folder.run("count 15 --engine split --shard 2/2 --checkpoint b").success();
    for device in ["cpu", "cuda:0"] {
        let audit =
            driver.run_in(&folder, &format!("audit a b --all --device {device} --format json"));
        let audit = audit.json();
        assert_eq!([&audit["device"], &audit["count"]], [device, "2279184"]);
    }
}

#[test]
fn an_audit_takes_a_gpu_by_itself_only_if_the_count_used_none() {
    let (driver, folder) = (StandIn(""), Folder::new());
    folder.run("count 12 --engine split --checkpoint cpu").success();
    driver.run_in(&folder, "count 12 --device cuda --checkpoint cuda").success();
    for (counted, audits) in [("cpu", "cuda"), ("cuda", "cpu")] {
        let audit = driver.run_in(&folder, &format!("audit {counted} --format json")).json();
        assert_eq!([&audit["device"], &audit["count"]], [audits, "14200"]);
    }
}

#[test]
fn auto_gives_a_part_of_a_count_the_engine_that_a_cpu_would() {
    let (driver, folder) = (StandIn(""), Folder::new());
    // This shard has no units.
    let shard = "count 22 --shard 1/100000 --format json --checkpoint";
    let on_gpu = driver.run_in(&folder, &format!("{shard} a --device cuda")).json();
    let on_cpu = folder.run(&format!("{shard} b")).json();
    assert_eq!([&on_gpu[0]["engine"], &on_cpu[0]["engine"]], ["sweep"; 2]);
    assert_eq!(driver.run("plan 22 --device cuda --format json").json()["engine"], "split");
}

#[test]
fn a_count_gives_all_its_memory_back() {
    for settings in ["REPORT=1 GPUS=2", "REPORT=1 GPUS=2 POOLS=0"] {
        let ran = StandIn(settings).run("count 13 --device cuda -q");
        assert_eq!(tallies(&ran, "bytes_kept"), [0, 0], "{ran:?}");
    }
}

#[test]
fn the_load_bound_saves_loads_and_tiles_and_changes_no_unit() {
    let [with, without] = ["", "1"].map(|is_off| {
        let folder = Folder::new();
        let count = |n: u32| {
            let call = format!("count {n} --device cuda --checkpoint {n}");
            let mut command = StandIn("REPORT=1").on(folder.command(&call));
            let ran = finish(command.env("QUEENS_NO_LOAD_BOUND", is_off));
            ["loads", "tiles"].map(|name| tallies(&ran, name)[0])
        };
        let self_test = count(2);
        // On the odd board, each colour is the heavier in some levels.
        [15, 16].map(|n| {
            let [loads, tiles] = count(n);
            let records = File::parse(&folder.read(&n.to_string())).records;
            (records, loads - self_test[0], tiles - self_test[1])
        })
    });
    for ((records, loads, tiles), all) in with.into_iter().zip(without) {
        assert!(!records.is_empty() && records == all.0);
        assert!(100 * loads < 95 * all.1, "{loads} loads of {}", all.1);
        assert!(tiles < all.2, "{tiles} tiles of {}", all.2);
    }
}

#[test]
fn a_load_bound_that_drops_too_much_fails_the_self_test() {
    assert_failed(&StandIn("OVERWEIGHT=1").run("count 2 --device cuda"), "in its self-test");
}

#[test]
fn a_process_opens_a_gpu_once_and_gives_it_each_trial_once() {
    let report = |arguments: &str| {
        let ran = StandIn("REPORT=1").run(&format!("{arguments} --device cuda"));
        assert_eq!((ran.status, tallies(&ran, "contexts")), (Some(0), vec![1]), "{ran:?}");
        tallies(&ran, "launches")[0]
    };
    // n = 2 has no units, so it would add only another self-test.
    assert_eq!(report("count 2..3"), report("count 3"));
    report("bench --size 8 --quick --runs 2");
}

#[test]
fn the_driver_is_taken_before_the_toolkit_s_stub() {
    let folder = Folder::new();
    let stub = "int cuInit(void) { return 34; } int cuDriverGetVersion(void) { return 34; }";
    fs::write(folder.path("stub.c"), stub).unwrap();
    let mut cc = Command::new("cc");
    cc.args(["-shared", "-fPIC", "-Wl,-soname,libcuda.so.1", "-o"]).arg(folder.path("libcuda.so"));
    finish(cc.arg(folder.path("stub.c"))).success();
    let path = std::env::join_paths([&folder.path(""), &*STAND_IN]).unwrap();
    let ran = finish(queens("count 8 --device cuda -q").env("LD_LIBRARY_PATH", path));
    assert_eq!(ran.success(), "92\n");
}

#[test]
fn under_a_watchdog_a_slow_launch_makes_the_tiles_smaller() {
    let tiles = |settings: &str| {
        let ran = StandIn(&format!("REPORT=1 {settings}")).run("count 14 --device cuda -q");
        assert_eq!(ran.stdout, "365596\n", "{ran:?}");
        tallies(&ran, "tiles")[0]
    };
    let slow = format!("SLOW={}", launches_of_the_self_test() + 1);
    assert!(tiles(&format!("{slow} WATCHDOG=20000000")) > tiles(&slow));
    let ended = StandIn("WATCHDOG=1").run("count 8 --device cuda");
    assert_failed(&ended, "watchdog ended a launch. Restart this process");
}

#[test]
fn a_plan_is_for_the_gpu() {
    let plan = StandIn("GPUS=2").run("plan 13 --device cuda --format json").json();
    assert_eq!([&plan["device"], &plan["engine"]], ["cuda", "split"]);
    assert!(plan["projected_seconds"].as_f64().unwrap() > 0.0);
}

#[test]
fn a_signal_stops_the_run() {
    StandIn("").stops_on_a_signal_and_keeps_its_units(19);
}

#[test]
fn info_lists_the_gpus_or_says_why_there_are_none() {
    let two = StandIn("GPUS=2");
    let second = json!({"device": "cuda:1", "name": "Stand-in B", "memory_bytes": 64_000_000, "capability": "9.0"});
    assert_eq!(two.run("info --format json").json()["gpus"][1], second);
    assert!(
        two.run("info").success().contains("cuda:1, Stand-in B, 64.0 MB, compute capability 9.0")
    );
    assert!(StandIn("GPUS=0").run("info").success().contains("none: no GPU is visible"));
}

#[test]
fn what_stands_in_the_way_is_named() {
    for (settings, arguments, cause) in [
        ("GPUS=0", "8 --device cuda", "no GPU is visible. Check nvidia-smi"),
        ("START=34", "8 --device cuda", "no CUDA driver was found. Install"),
        (
            "START=803",
            "8 --device cuda",
            "does not start: an error of the stand-in (CUDA error 803)",
        ),
        ("DRIVER=11080", "8 --device cuda", "too old: it is for CUDA 11.8. Install"),
        ("CAPABILITY=70", "8 --device cuda", "compute capability is 7.0, and the kernels need 7.5"),
        ("GPUS=2", "8 --device cuda:2", "no cuda:2: choose cuda:0 (Stand-in A) or cuda:1"),
        ("CONTEXT=46", "8 --device cuda", "(CUDA error 46). It is busy: in exclusive mode"),
        ("GPUS=2 CONTEXT=2", "8 --device cuda", "cuda:1 (Stand-in B) cannot be opened: an error"),
        ("CONTEXT=2", "8 --device cuda", "no memory for the driver's context, which takes about"),
        ("MODULE=221", "8 --device cuda", "no compiler for PTX"),
        ("MODULE=223", "8 --device cuda", "compiler for PTX is turned off"),
        ("MODULE=218", "8 --device cuda", "cannot be opened: an error of the stand-in"),
        ("MEGABYTES=1", "8 --device cuda", "too little memory: 1.0 MB is free"),
        ("MEGABYTES=500", "32 --device cuda", "500.0 MB is free, and this count needs 2.2 GB"),
        ("", "8 --device cuda --memory 20MB", "a memory cap of 20.0 MB is too small"),
        ("", "8 --device cuda --engine dfs", "a GPU needs the split or sweep engine"),
        ("", "8 --device cuda --queen a1", "a GPU needs the split or sweep engine"),
        ("", "8 --device cuda:", "a device is cpu, cuda, or cuda:I"),
        ("", "8 --device gpu", "a device is cpu, cuda, or cuda:I"),
    ] {
        StandIn(settings).run(&format!("count {arguments}")).refused(cause);
    }
}

#[test]
fn without_a_driver_only_the_gpu_is_refused() {
    assert_eq!(run("count 8 --device CPU --format json").json()[0]["device"], "cpu");
    if Path::new("/proc/driver/nvidia").exists() || queens::Gpu::all().is_ok() {
        return eprintln!("skipped the rest: this machine has a driver");
    }
    run("count 8 --device cuda").refused("no CUDA driver was found. Install");
}

#[test]
fn a_gpu_that_miscounts_fails_its_self_test_and_records_nothing() {
    let (driver, folder) = (StandIn("GPUS=2 FAULTY=1"), Folder::new());
    let ran = driver.run_in(&folder, "count 14 --device cuda --checkpoint a");
    assert_failed(&ran, "cuda:1 (Stand-in B) failed: in its self-test, it disagrees with the CPU");
    assert!(!folder.path("a").exists());
    assert_eq!(driver.run("count 8 --device cuda:0 -q").success(), "92\n");
}

#[test]
fn the_self_test_reaches_the_loops_that_only_large_boards_use() {
    // No solution has all its queens on white, so only the self-test runs.
    let empty = |n| format!("count {n} --black-rows 0 --device cuda -q");
    assert_eq!(StandIn("MEGABYTES=450").run(&empty(32)).success(), "0\n");
    let faulty = StandIn("FAULTY=1 SPARES=8");
    assert_eq!(faulty.run(&empty(22)).success(), "0\n");
    assert_failed(&faulty.run(&empty(23)), "in its self-test, it disagrees with the CPU at n = 32");
}

#[test]
fn an_error_in_mid_run_gives_no_count_and_leaves_only_right_units() {
    let folder = Folder::new();
    let settings = format!("CRASH={}", launches_of_the_self_test() + 150);
    let ran = StandIn(&settings).run_in(&folder, "count 17 --device cuda --checkpoint a -q");
    assert_failed(&ran, "cuda:0 (Stand-in A) failed: an error of the stand-in (CUDA error 700)");
    assert_failed(&ran, "Restart this process");
    assert!(!File::parse(&folder.read("a")).records.is_empty());
    assert_eq!(folder.run("count 17 --checkpoint a -q").success(), "95815104\n");
}

#[test]
fn the_benchmark_names_its_gpus_and_stands_beside_a_cpu() {
    let (driver, folder) = (StandIn("GPUS=2"), Folder::new());
    let bench = "bench --size 10 --quick --runs 1 --format json";
    let all = driver.run_in(&folder, &format!("{bench} --device cuda")).json();
    assert_eq!(all["machine"]["gpu"], "Stand-in A, Stand-in B");

    let one = driver.run_in(&folder, &format!("{bench} --device cuda:1 --save gpu.json")).json();
    assert_eq!(one["machine"]["gpu"], "Stand-in B");
    let [result] = &one["results"].as_array().unwrap()[..] else { panic!("{one}") };
    let fields = ["workload", "n", "kernel", "device", "speedup", "cpu_share"];
    assert_eq!(
        json!(fields.map(|field| &result[field])),
        json!(["split-n10", 10, "cuda", "cuda:1", null, null])
    );

    folder.run(&format!("{bench} --workload split --threads 1 --save cpu.json")).success();
    let compared = folder.run("bench --compare cpu.json gpu.json --plot both.svg").success();
    assert!(compared.contains("Stand-in B") && compared.contains("split-n10 v2"), "{compared}");
    assert!(folder.read("both.svg").contains(" (cuda:1)"));
}

#[test]
fn a_gpu_that_goes_wrong_after_its_self_test_fails_the_stress_test_and_gets_no_score() {
    let stress = "stress --device cuda --size 10 --duration";
    assert!(StandIn("").run(&format!("{stress} 10s")).success().contains("Passed"));

    let settings = format!("FAULTY={}", launches_of_the_self_test() + 1);
    for call in [&format!("{stress} 1h"), "bench --device cuda --size 10"] {
        let ran = StandIn(&settings).run(call);
        assert_failed(&ran, "WRONG VALUE in the split-n10 workload (device cuda)");
        assert!(ran.stderr.contains("but Q(10) is 724"), "{ran:?}");
    }
}

#[test]
fn the_benchmark_of_a_gpu_that_is_not_there_is_refused() {
    StandIn("GPUS=0").run("bench --device cuda").refused("no GPU is visible");
    StandIn("").run("bench --device cuda:1").refused("there is no cuda:1");
}

#[test]
#[ignore = "needs a CUDA GPU"]
fn on_a_real_gpu_units_have_the_values_of_the_cpu() {
    for problem in ["1", "5", "8", "15", "16", "19", "20", "21", "20 --engine sweep", WIDE_CELLS] {
        Real.has_the_units_of_the_cpu(problem);
    }
}

#[test]
#[ignore = "needs a CUDA GPU"]
fn on_a_real_gpu_row_sets_have_the_right_counts_up_to_32() {
    Real.has_the_right_row_sets(32);
}

#[test]
#[ignore = "needs a CUDA GPU"]
fn on_a_real_gpu_a_signal_stops_the_run() {
    Real.stops_on_a_signal_and_keeps_its_units(25);
}
