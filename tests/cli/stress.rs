//! `queens stress`. The tests with a faulty machine are in the library, and in `gpu.rs`.

use crate::common::{finish, queens, run};

#[test]
fn each_workload_gets_a_turn_and_a_curve() {
    let ran = run("stress --duration 2s --size 8 --threads 2 --format json --plot - --title Mine");
    let turns: Vec<serde_json::Value> = serde_json::from_str(&ran.stderr).unwrap();
    let workloads: Vec<_> = turns.iter().take(3).map(|turn| &turn["workload"]).collect();
    assert_eq!(workloads, ["scalar-n8", "vector-n8", "split-n8"]);
    for (place, turn) in (1..).zip(turns) {
        assert!(turn["counts_checked"].as_u64().unwrap() >= 2 * place, "{turn}");
        assert!(turn["rate"].as_u64().unwrap() > 0, "{turn}");
    }
    let svg = ran.success();
    assert!(
        ["\nMine\n", "split-n8, best ", "Passed: "].iter().all(|part| svg.contains(part)),
        "{svg}"
    );
}

/// These counts would take years, so the test ends only if they are given up.
#[test]
fn a_test_that_finishes_no_count_ends_and_has_not_passed() {
    for workload in ["scalar", "split"] {
        let ran = run(&format!("stress --duration 100ms --workload {workload} --size 27 -t 2"));
        assert_eq!((ran.status, &*ran.stdout), (Some(4), ""), "{ran:?}");
        assert!(ran.stderr.contains("has not passed"), "{ran:?}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn each_core_is_tested_alone_in_its_turn() {
    let cores = Vec::from_iter(crate::bench::cores().iter().take(2).map(u64::to_string));
    let call = format!("stress --each-core --cores {} --workload vector", cores.join(","));
    let turns = run(&format!("{call} --duration 2s --size 8 --format json")).json();
    let turns = turns.as_array().unwrap();
    let mut tested = Vec::from_iter(turns.iter().map(|turn| turn["cores"].as_str().unwrap()));
    tested.dedup();
    assert_eq!(tested, cores);
    assert!(turns.iter().all(|turn| turn["threads"] == 1));
    let ran = run(&format!("{call} --duration 10ms --size 27"));
    assert!(ran.stderr.contains(&format!("before core {} had", cores[0])), "{ran:?}");
}

#[cfg(unix)]
#[test]
fn a_terminal_gets_a_bar_before_the_first_count_ends() {
    use std::io::Read;

    let size = nix::pty::Winsize { ws_row: 24, ws_col: 80, ws_xpixel: 0, ws_ypixel: 0 };
    let terminal = nix::pty::openpty(&size, None).unwrap();
    let mut command = queens("stress --duration 100ms --size 27 -t 1");
    finish(command.env("TERM", "xterm").stderr(terminal.slave));
    let mut shown = [0; 4096];
    let length = std::fs::File::from(terminal.master).read(&mut shown).unwrap();
    let shown = String::from_utf8_lossy(&shown[..length]);
    assert!(shown.contains("stress ") && shown.contains("0%"), "{shown}");
}

#[test]
fn a_duration_needs_a_unit_and_a_length() {
    for duration in ["10", "0s", "-5m", "soon"] {
        run(&format!("stress --duration {duration}")).refused("as in 90s, 10m");
    }
}

#[test]
fn a_test_whose_output_is_closed_has_not_passed() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let ran = finish(queens("stress --duration 10s --size 8 -t 1").stdout(writer));
    assert!(ran.status == Some(1) && ran.stderr.contains("closed before"), "{ran:?}");
}

#[cfg(unix)]
#[test]
fn a_test_that_is_interrupted_has_not_passed() {
    use std::io::{BufRead, BufReader};
    use std::process::Stdio;

    let mut command = queens("stress --duration 30s --size 10 --threads 1");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert!(lines.nth(1).unwrap().contains("100.0%"));
    let ran = crate::terminal::signal(child, nix::sys::signal::Signal::SIGINT);
    assert_eq!(ran.status, Some(130));
    assert!(!lines.any(|line| line.contains("Passed")));
}
