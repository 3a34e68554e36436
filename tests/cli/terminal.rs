//! Signals, pipes and terminals.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Stdio};

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use crate::common::{Ran, finish, queens, run, shell};

/// Sends the signal, and waits for the end.
pub fn signal(child: Child, signal: Signal) -> Ran {
    kill(Pid::from_raw(child.id() as i32), signal).unwrap();
    child.wait_with_output().unwrap().into()
}

#[test]
fn a_count_of_years_says_so_and_a_signal_leaves_no_result() {
    for (engine, stop, status) in [("dfs", Signal::SIGINT, 130), ("auto", Signal::SIGTERM, 143)] {
        let mut command = queens(&format!("count 32 --threads 1 --format json --engine {engine}"));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut warning = String::new();
        BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut warning).unwrap();
        let ran = signal(child, stop);
        assert!(warning.contains("years"), "{warning}");
        assert_eq!((ran.status, ran.stdout.as_str()), (Some(status), ""));
    }
}

/// Starts a command that writes a line at once and then many more, and waits for the first.
fn ticking(script: &str) -> (Child, String) {
    let mut command = shell(&format!("{script} --progress 20ms"));
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut line = String::new();
    BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut line).unwrap();
    (child, line)
}

#[test]
fn a_signal_that_was_ignored_at_the_start_stays_ignored() {
    for (ignored, other, status) in [("INT", Signal::SIGTERM, 143), ("TERM", Signal::SIGINT, 130)] {
        let (mut child, _) = ticking(&format!(r#"trap '' {ignored}; exec "$0" count 22 -t 1"#));
        kill(Pid::from_raw(child.id() as i32), format!("SIG{ignored}").parse().ok()).unwrap();
        let lines = BufReader::new(child.stderr.as_mut().unwrap()).lines().take(10);
        assert_eq!(lines.filter(|line| line.as_ref().unwrap().contains("n = 22")).count(), 10);
        assert_eq!(signal(child, other).status, Some(status));
    }
}

#[test]
fn every_long_command_writes_progress_to_a_log_if_asked() {
    for call in [
        "count 22 --quiet",
        "plan 27",
        "list 20",
        "profile 20",
        "order 13 --all",
        "estimate 1000",
        "bench",
        "stress",
    ] {
        let (child, line) = ticking(&format!(r#"exec "$0" {call} --threads 1"#));
        signal(child, Signal::SIGKILL);
        assert!(line.starts_with("progress: ") && !line.contains(['\r', '\x1b']), "{call}: {line}");
    }
    assert_eq!(run("count 8 --progress 60").stderr, "");
    run("count 8 --progress 0s").refused("above zero");
}

#[test]
fn a_line_of_progress_has_the_share_and_the_time_left() {
    let (mut child, _) = ticking(r#"exec "$0" count 20 --engine dfs --threads 1"#);
    let mut lines = BufReader::new(child.stderr.as_mut().unwrap()).lines().map(Result::unwrap);
    let line = lines.find(|line| line.ends_with(" left")).unwrap();
    signal(child, Signal::SIGKILL);
    assert!(line.starts_with("progress: n = 20: ") && line.contains("% done after "), "{line}");
}

#[cfg(target_os = "linux")]
#[test]
fn running_out_of_memory_gives_one_line_and_status_1() {
    for call in ["solve 10000000 --method min-conflicts", "estimate 100000 --threads 1000"] {
        let ran = finish(&mut shell(&format!(r#"ulimit -v 60000; "$0" {call}"#)));
        assert_eq!((ran.status, ran.stderr.lines().count()), (Some(1), 1), "{ran:?}");
    }
}

/// Starts the command with a terminal as its standard error, and gives that terminal's screen.
fn on_a_terminal(arguments: &str) -> (Child, File) {
    let size = nix::pty::Winsize { ws_row: 24, ws_col: 80, ws_xpixel: 0, ws_ypixel: 0 };
    let terminal = nix::pty::openpty(&size, None).unwrap();
    let mut command = queens(arguments);
    command.env("TERM", "xterm").stdout(Stdio::piped()).stderr(terminal.slave);
    (command.spawn().unwrap(), terminal.master.into())
}

#[test]
fn a_terminal_gets_no_bar_under_quiet_but_still_the_warning() {
    let (child, screen) = on_a_terminal("count 32 --engine dfs --threads 1 --quiet");
    let (mut screen, mut shown) = (BufReader::new(screen), String::new());
    screen.read_line(&mut shown).unwrap();
    assert_eq!(signal(child, Signal::SIGINT).status, Some(130));
    assert!(shown.starts_with("warning: at this rate"), "{shown}");
}

#[test]
fn a_terminal_gets_a_bar_with_the_time_left() {
    let (child, mut screen) = on_a_terminal("count 22 --engine dfs --threads 1");
    let mut shown = String::new();
    while !shown.contains(" left") {
        let mut bytes = [0; 256];
        let length = screen.read(&mut bytes).unwrap();
        assert_ne!(length, 0, "{shown}");
        shown += &String::from_utf8_lossy(&bytes[..length]);
    }
    assert_eq!(signal(child, Signal::SIGINT).status, Some(130));
    assert!(shown.contains("n = 22") && shown.contains('%'), "{shown}");
}

#[test]
fn no_color_takes_the_styles_out_of_a_terminal() {
    let first_screenful = |no_color: &str| {
        let terminal = nix::pty::openpty(None, None).unwrap();
        let mut command = queens("info --help");
        command.env_clear().env("TERM", "xterm").env("NO_COLOR", no_color);
        let mut child = command.stdout(terminal.slave).spawn().unwrap();
        let screen = std::fs::File::from(terminal.master);
        let lines = BufReader::new(&screen).lines().map(Result::unwrap);
        let shown: String = lines.take_while(|line| !line.contains("Example")).collect();
        assert!(child.wait().unwrap().success());
        shown
    };
    assert!(first_screenful("").contains('\x1b'));
    let plain = first_screenful("1");
    assert!(plain.contains("Usage:") && !plain.contains('\x1b'), "{plain:?}");
}

#[test]
fn a_terminal_gets_a_drawing_of_a_solution_that_fits() {
    let lines_shown = |call: &str| {
        let terminal = nix::pty::openpty(None, None).unwrap();
        let mut child = queens(call).stdout(terminal.slave).spawn().unwrap();
        let screen = BufReader::new(File::from(terminal.master));
        let lines: Vec<_> = screen.lines().map_while(Result::ok).collect();
        assert!(child.wait().unwrap().success());
        lines
    };
    assert_eq!(lines_shown("solve 4"), ["2 4 1 3", "", ". Q . .", ". . . Q", "Q . . .", ". . Q ."]);
    assert_eq!(lines_shown("solve 4 --format columns"), ["2 4 1 3"]);
    assert_eq!(lines_shown("solve 41").len(), 1);
    assert_eq!(run("solve 4").success(), "2 4 1 3\n");
}

#[test]
fn an_interrupted_comparison_prints_the_rows_that_it_finished() {
    let call = "compare 8,200,300 --methods backtrack,wirth --time-limit 1h -t 1 --format csv";
    let mut command = queens(&format!("{call} --progress 20ms"));
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stderr.as_mut().unwrap()).lines().map(Result::unwrap);
    assert!(lines.any(|line| line.contains("50.0%")));
    let ran = signal(child, Signal::SIGINT);
    let rows: Vec<_> = ran
        .stdout
        .lines()
        .skip(1)
        .map(|row| row.splitn(4, ',').take(3).collect::<Vec<_>>())
        .collect();
    assert_eq!(rows, [["backtrack", "8", "5"], ["wirth", "8", "5"]]);
    assert_eq!(ran.status, Some(130));
}

#[test]
fn one_signal_stops_a_command_that_waits_for_standard_input() {
    let cover = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/hidden/cover.png");
    for call in [
        "solve 8 --weights -",
        "solve 8 --board -",
        "list 8 --board -",
        "order --from-solution -",
        "hide - --message cover.png --key-file cover.png --output -",
        "reveal - --key-file cover.png",
    ] {
        let mut command = queens(call);
        command.current_dir(std::path::Path::new(cover).parent().unwrap());
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
        // More than a pipe holds, so that the command has begun to read when this returns.
        let mut input = child.stdin.take().unwrap();
        input.write_all(&vec![b' '; 200_000]).unwrap();
        assert_eq!(signal(child, Signal::SIGINT).status, Some(130), "{call}");
    }
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let counts = ["count 1..30", "count 1..30 --format json", "count 1..30 --format csv"];
    for arguments in counts.into_iter().chain(["info", "--help", "completions bash", "man"]) {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ran = finish(queens(arguments).stdout(writer));
        assert_eq!((ran.status, ran.stderr.as_str()), (Some(0), ""), "{arguments}");
    }
}
