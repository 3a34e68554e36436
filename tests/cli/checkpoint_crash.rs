//! Checkpoints under signals, a second writer, and a disk that fills.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::thread::sleep;
use std::time::Duration;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use queens::Engine;
use queens_count::random::Random;

use crate::checkpoint_folder::{File, Folder};
use crate::terminal::signal;

fn start(folder: &Folder, arguments: &str) -> Child {
    let mut command = folder.command(&format!("count {arguments} --threads 1 --checkpoint a"));
    command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

/// The whole lines of the header and the records.
fn lines(folder: &Folder) -> usize {
    let text = fs::read_to_string(folder.path("a")).unwrap_or_default();
    text.split_inclusive('\n')
        .filter(|line| line.ends_with('\n') && !line.starts_with("run "))
        .count()
}

/// Waits until the file has more lines than this, or the count has ended.
fn wait_for_more(folder: &Folder, child: &mut Child, than: usize) {
    while lines(folder) <= than && child.try_wait().unwrap().is_none() {
        sleep(Duration::from_millis(5));
    }
}

const HEADER_LINES: usize = 6;

#[test]
fn kills_at_random_moments_lose_no_record_and_the_total_is_right() {
    let mut random = Random::new(1850);
    for engine in Engine::ALL {
        let folder = Folder::new();
        let (mut saved, mut kills_in_mid_run) = (String::new(), 0);
        for round in 0..25 {
            let mut child = start(&folder, &format!("16 --engine {engine} --kernel portable"));
            // Most kills fall anywhere from the start on. Some must fall where it is saving.
            if round % 8 == 1 {
                wait_for_more(&folder, &mut child, lines(&folder).max(HEADER_LINES));
            } else {
                sleep(Duration::from_micros(random.below(80_000) as u64));
            }
            child.kill().unwrap();
            let was_killed = child.wait().unwrap().code().is_none();
            let text = fs::read_to_string(folder.path("a")).unwrap_or_default();
            assert!(text.starts_with(&saved));
            saved = text[..text.rfind('\n').map_or(0, |end| end + 1)].into();
            kills_in_mid_run += usize::from(was_killed && lines(&folder) > HEADER_LINES);
        }
        assert!(kills_in_mid_run > 0);
        assert_eq!(folder.run("count 16 --checkpoint a -q").success(), "14772512\n");
        let units = File::parse(&folder.read("a")).records.into_iter().map(|(unit, _)| unit);
        assert!(units.eq(0..(lines(&folder) - HEADER_LINES) as u32));
    }
}

#[test]
fn a_signal_saves_and_stops_and_a_second_writer_is_refused() {
    for engine in Engine::ALL {
        let folder = Folder::new();
        for (stop, status) in [(Signal::SIGINT, 130), (Signal::SIGTERM, 143)] {
            let before = lines(&folder).max(HEADER_LINES);
            let mut child = start(&folder, &format!("20 --engine {engine}"));
            wait_for_more(&folder, &mut child, before);
            let (second, look) = (folder.run("count 20 --checkpoint a"), folder.run("merge a"));
            let ran = signal(child, stop);
            second.refused("another process is writing");
            assert_eq!(look.status, Some(3));
            assert_eq!((ran.status, ran.stdout.as_str()), (Some(status), ""));
            assert!(ran.stderr.contains("the same command resumes"), "{ran:?}");
            assert!(File::parse(&folder.read("a")).records.len() + HEADER_LINES > before);
        }
        folder.run("audit a --sample 2").success();
    }
}

#[test]
fn two_signals_in_a_row_as_from_timeout_are_one_request() {
    for pause in [0, 50, 200, 1000] {
        let folder = Folder::new();
        let mut child = start(&folder, "24 --engine dfs");
        wait_for_more(&folder, &mut child, HEADER_LINES - 1);
        kill(Pid::from_raw(child.id() as i32), Signal::SIGTERM).unwrap();
        sleep(Duration::from_micros(pause));
        assert_eq!(signal(child, Signal::SIGTERM).status, Some(143));
        assert!(folder.read("a").contains("state=ended") && !folder.path(".a.lock").exists());
    }
}

#[test]
fn one_signal_stops_a_wait_for_standard_input() {
    for call in ["count 8 --board -", "count 8 --board - --checkpoint a", "audit /dev/stdin"] {
        let folder = Folder::new();
        let mut child = folder.command(call).stdin(Stdio::piped()).spawn().unwrap();
        let _still_open = child.stdin.take();
        sleep(Duration::from_millis(100));
        kill(Pid::from_raw(child.id() as i32), Signal::SIGINT).unwrap();
        let has_ended = (0..2000).any(|_| {
            sleep(Duration::from_millis(10));
            child.try_wait().unwrap().is_some()
        });
        assert!(has_ended, "{call}");
    }
}

#[test]
fn a_long_count_without_a_checkpoint_says_how_to_keep_its_work() {
    let mut command = crate::common::queens("count 22 --engine dfs --threads 1 --quiet");
    let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
    let mut line = String::new();
    BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut line).unwrap();
    signal(child, Signal::SIGKILL);
    assert!(line.starts_with("note: n = 22") && line.contains("--checkpoint FILE"), "{line}");
}

#[test]
fn a_count_of_30_starts_stops_and_resumes() {
    for engine in Engine::ALL {
        let folder = Folder::new();
        let mut child = start(&folder, &format!("30 --engine {engine}"));
        wait_for_more(&folder, &mut child, HEADER_LINES - 1);
        assert_eq!(signal(child, Signal::SIGINT).status, Some(130));
        let ran = folder.run("merge a");
        assert!(ran.stderr.contains(&format!("count 30 --engine {engine} --checkpoint a\n")));
    }
}

#[test]
fn a_file_that_cannot_grow_stops_the_count_and_keeps_what_it_has() {
    for engine in Engine::ALL {
        let folder = Folder::new();
        // With no room for the header, n = 30 must not begin. With some, n = 20 must not go on.
        for (blocks, n) in [(0, 30), (3, 20)] {
            let count = format!("queens count {n} --engine {engine} --checkpoint {n}");
            let ran = folder.shell(&format!("ulimit -f {blocks}; {count}"));
            assert_eq!((ran.status, ran.stdout.as_str()), (Some(1), ""), "{ran:?}");
            assert!(ran.stderr.contains(&format!("cannot save to {n}: File too large")), "{ran:?}");
        }
        let ran = folder.run("audit 20 --sample 1");
        assert_eq!((ran.status, ran.stderr.as_str()), (Some(0), ""));
    }
}
