//! `queens check`

use std::io::{BufRead, BufReader, Seek, Write};
use std::process::Stdio;

use crate::common::{Ran, finish, queens, run, table};

fn check(options: &str, text: impl AsRef<[u8]>) -> Ran {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(text.as_ref()).unwrap();
    file.rewind().unwrap();
    finish(queens(&format!("check - {options}")).stdin(file))
}

#[test]
fn all_that_list_writes_is_read() {
    for format in ["columns", "board", "json", "algebraic", "leetcode", "csv", "flat"] {
        for (arguments, boards) in [("1", 1), ("10", 724), ("8 --fundamental", 12)] {
            let ran = check("", run(&format!("list {arguments} --format {format}")).success());
            assert!(ran.stderr.contains(&format!("read {boards} board")), "{ran:?}");
            assert_eq!(ran.success().matches("a solution for").count(), boards);
        }
    }
}

#[test]
fn one_board_in_many_forms() {
    let utf16: Vec<u8> = "\u{feff}2 4 1 3\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        "2413",
        "1302",
        "2.0 4. 1.000e+00 3E+00",
        "```\n2 4 1 3\n```",
        "\"2\",\"4\",\"1\",\"3\",,\n,,,,,\n",
        "row1,row2,row3,row4\n2,4,1,3",
        "n = 4\n2\u{a0}4\u{a0}1\u{a0}3",
        "[\n  2,\n  4,\n  1,\n  3\n]",
        "{\n  \"columns\": [2, 4, 1, 3]\n}",
        "Qb4 Qd3 Qa2 Qc1",
        "[[0, 1, 0, 0],\n [0, 0, 0, 1],\n [1, 0, 0, 0],\n [0, 0, 1, 0]]",
        "0100 0001 1000 0010",
        "['.Q..', '...Q', 'Q...', '..Q.']",
        "| . | Q | . | . |\n| . | . | . | Q |\n| Q | . | . | . |\n| . | . | Q | . |",
        "1Q2/3Q/Q3/2Q1 w - - 0 1",
        ".Q.x\n...Q\nQ...\n..Q.",
    ];
    for text in texts.map(str::as_bytes).into_iter().chain([&utf16[..]]) {
        let boards = check("--orbit --format json", text).json();
        assert_eq!(boards.as_array().unwrap().len(), 1);
        assert_eq!(boards[0]["images"][0]["columns"], serde_json::json!([2, 4, 1, 3]));
    }
}

#[test]
fn a_board_that_fails_gets_its_reason_and_status_1() {
    for (text, reason) in [
        ("1 3 4 2", "c3 and d2 attack each other along a diagonal\n"),
        ("1 1 1 1", "a4 and a3 attack each other along a column"),
        ("a1 b1", "a1 and b1 attack each other along a row"),
        ("01\n10", "b2 and a1"),
        ("QQQ\nQQQ\nQQQ", "a3 and b3"),
        (".Q..\n...Q\n....\n..Q.", "row 3 has no queen"),
        (&"1 ".repeat(27), "row 1 column 1 and row 2 column 1"),
    ] {
        let ran = check("", text);
        assert!(ran.status == Some(1) && ran.stdout.contains(reason), "{ran:?}");
    }
    let ran = check("--quiet --format json", "2413\n\n2431\n3142\n");
    assert!(ran.status == Some(1) && ran.stderr.contains("1 of 3 boards"), "{ran:?}");
    let faulty: serde_json::Value = serde_json::from_str(&ran.stdout).unwrap();
    assert_eq!(faulty.as_array().unwrap().len(), 1);
    assert_eq!(faulty[0]["line"], 3);
    assert_eq!(faulty[0]["attack"], serde_json::json!([[2, 4], [3, 3]]));
    assert_eq!(check("--quiet --format json", "2413").success(), "[]\n");
}

#[test]
fn the_orbit_has_eight_images_and_the_least() {
    let text = check("--orbit", "84136275").success();
    let lines: Vec<&str> = text.lines().collect();
    assert_eq!(lines.len(), 10);
    assert!(lines[9].contains("least") && lines[9].ends_with("1 5 8 6 3 7 2 4"), "{text}");
    assert_eq!(check("--orbit --format json", "246135").json()[0]["orbit"], 4);
    assert!(check("--orbit", "1 1").stdout.contains("no orbit"));
}

#[test]
fn a_board_may_stand_in_place_of_a_file() {
    for board in ["2,4,1,3", "2 4 1 3", "[1,3,0,2]", "a2 b4 c1 d3", "1Q2/3Q/Q3/2Q1"] {
        assert_eq!(run(&format!("check {board}")).success(), "line 1: a solution for n = 4\n");
    }
    assert_eq!(run("check 1,2,3,4").status, Some(1));
    run("check 2,4,1,5").refused("column 5 is off");
    run("check boards1.txt").refused("cannot open boards1.txt");
    assert!(run("check one.txt 2,4,1,3").stdout.contains("cannot open one.txt"));
}

#[test]
fn only_the_full_set_is_complete() {
    let all = run("list 8").success();
    let lines: Vec<&str> = all.lines().collect();
    assert_eq!(check("--complete", &all).success(), "n = 8: 92 of 92, 0 duplicates\n");
    for (boards, said) in [
        (
            [&lines[..90], &lines[..2]].concat(),
            "line 92: the same solution as line 2\nn = 8: 90 of 92, 2 duplicates\n",
        ),
        (lines[1..].to_vec(), "91 of 92, 0 duplicates"),
        ([&lines[..], &lines[..1]].concat(), "92 of 92, 1 duplicate\n"),
        ([&lines[..], &["1 2 3 4 5 6 8 7"]].concat(), "line 93: not a solution"),
        ([&lines[..], &["2 4 1 3"]].concat(), "n = 4: 1 of 2"),
    ] {
        let ran = check("--complete", boards.join("\n"));
        assert!(ran.status == Some(1) && ran.stdout.contains(said), "{ran:?}");
    }
    check("--complete", run("solve 40").success()).refused("n = 40 is not known");
}

#[test]
fn the_status_speaks_for_the_boards_after_a_closed_pipe() {
    let good = "2 4 1 3\n".repeat(10_000);
    for (last, status) in [("3 1 4 2", 0), ("1 2 4 3", 1), ("2 4 1 9", 2)] {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, format!("{good}{last}")).unwrap();
        let mut command = queens("check");
        let mut child =
            command.arg(file.path()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        assert_eq!(child.wait().unwrap().code(), Some(status));
    }
}

#[test]
fn a_title_is_skipped_with_a_note() {
    let ran = check("", "\n# mine\nEight queens, 1850\n15863724\n");
    assert_eq!(
        ran.stderr,
        "note: skipped line 3 as a title: \"Eight queens, 1850\"\nnote: read 1 board, skipped 2 lines\n"
    );
    assert_eq!(ran.success(), "line 4: a solution for n = 8\n");
}

#[test]
fn malformed_text_gets_its_line_and_cause_and_no_verdict() {
    for (text, cause) in [
        ("", "no board"),
        ("[]", "no board"),
        ("1 5 8 six 3 7 2 4", "line 1: \"six\" is no column"),
        ("l5863724", "line 1"),
        ("a1 b5 cc8 d6", "line 1: \"cc8\" is no square"),
        ("\n\n2 4 1 5", "line 3: column 5 is off"),
        ("0 4 1 3", "neither from 0 nor from 1"),
        ("2.0 4.5 1.0 3.0", "no column number"),
        ("2 -4 1 3", "\"-4\""),
        ("2 99999999999 1 3", "no column number"),
        ("2,4,,1,3", "empty"),
        ("13579112468", "run of digits"),
        ("a1 b5", "b5 is off the 2 × 2 board"),
        ("a1 A1", "two queens on a1"),
        (&"a1 ".repeat(27), "ends at n = 26"),
        (".Q..\n...Q\nQ..\n..Q.", "line 3: row 3 of the grid has 3 squares"),
        ("0 1 0 0\n0 0 0 1\n1 0 0 0", "4 squares wide but 3 high"),
        ("0100\n0001\n1000\n0010\n0100", "5 high"),
        (&"Q.".repeat(5002), "at most 10000"),
        ("1Q2/3Q/Q4/2Q1", "row 3 of the FEN board has 5"),
        ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR", "is no queen"),
        ("[2, 4,\n1, 3", "line 1: a bracket opens"),
        ("(2 4 1 3]", "no bracket to close"),
        ("{\"n\":5,\"columns\":[2,4,1,3]}", "n is 5"),
        ("2 4\0 1 3", "not text"),
    ] {
        check("", text).refused(cause);
    }
    check("", run("solve 8 --format svg").success()).refused("SVG");
    run("check no-such-file").refused("no-such-file");
    run("check .").refused("cannot");
}

#[test]
fn the_boards_of_the_smallest_shapes_are_read_back() {
    for (size, options) in [
        ("1x11", ""),
        ("11x1", ""),
        ("2x3", ""),
        ("1", "--cube"),
        ("3", "--queens 0"),
        ("3", "--cube --toroidal"),
    ] {
        for format in ["columns", "board", "json", "leetcode", "csv", "flat", "algebraic"] {
            if format == "algebraic" && !options.is_empty() {
                continue;
            }
            let list = run(&format!("list {size} {options} --format {format}")).success();
            let ran = check(&format!("{options} --size {size} --complete"), &list);
            assert_eq!(ran.status, Some(0), "{size} {options} {format}: {ran:?}");
        }
    }
    check("--cube", run("list 1 --cube").success()).success();
}

#[test]
fn a_cube_is_a_solution_only_if_no_more_queens_fit() {
    let empty = format!("[{}]", ["-"; 14].join(" "));
    let one = format!("{} {}", empty.replacen('-', "1", 1), [&*empty; 13].join(" "));
    let ran = check("--cube", &one);
    assert!(ran.status == Some(1) && ran.stdout.contains("169 fit a smaller cube"), "{ran:?}");
    check("--cube --toroidal", &one).refused("not known whether more fit");
    check("--cube --queens 1", &one).success();
    check("--cube", run("solve 17 --cube").success()).success();
}

#[test]
fn a_class_is_marked_to_its_end() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a"), "Ann: 2413\nBob: 2 4 1 9\n=Cy\x07: 1234\n").unwrap();
    std::fs::write(folder.path().join("b"), "3 1 4 2\n").unwrap();
    let mark = |options| finish(queens(&format!("check a none b {options}")).current_dir(&folder));
    let ran = mark("");
    let lines = Vec::from_iter(ran.stdout.lines());
    assert_eq!(
        lines[..2],
        [
            "a: line 1: Ann: a solution for n = 4",
            "a: line 2: Bob: not checked: column 9 is off the 4 × 4 board"
        ]
    );
    assert!(lines[2].starts_with("a: line 3: Cy : not a solution"), "{ran:?}");
    assert!(lines[3].starts_with("none: not checked: cannot open"), "{ran:?}");
    assert_eq!(lines[4..], ["b: line 1: a solution for n = 4"]);
    assert!(ran.status == Some(2) && ran.stderr.contains("2 of 5 boards could not"), "{ran:?}");

    let csv = mark("--format csv").stdout;
    let start =
        "file,line,label,n,solution,reason,duplicate_of,least\na,1,Ann,4,true,,,\na,2,Bob,,,";
    assert!(csv.starts_with(start) && csv.ends_with("\nb,1,,4,true,,,\n"), "{csv}");
    let json: serde_json::Value = serde_json::from_str(&mark("--format json").stdout).unwrap();
    assert!(json[1]["label"] == "Bob" && json[1]["solution"].is_null() && json[4]["file"] == "b");
}

#[test]
fn the_stored_files_give_their_results() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/reading");
    for case in table("reading/cases.tsv") {
        let [file, command, expected] = &case[..] else { panic!("{case:?}") };
        let ran = finish(queens(&format!("{command} {file} --format json")).current_dir(folder));
        let json: serde_json::Value = serde_json::from_str(&ran.stdout).unwrap_or_default();
        let verdict = |board: &serde_json::Value| {
            Some(format!("{}{}", board["n"], if board["solution"].as_bool()? { "+" } else { "-" }))
        };
        let items = || json.as_array().into_iter().flatten();
        let mut found = Vec::from_iter(items().filter_map(verdict));
        match &command[..5] {
            _ if ran.status == Some(2) => found.push("refused".into()),
            "count" => found.extend(json[0]["count"].as_str().map(String::from)),
            "solve" => {
                found.extend(json[0]["columns"].as_array().unwrap().iter().map(|it| it.to_string()))
            }
            "label" => {
                found.push(format!("{} {}", json["vertices"], json["status"].as_str().unwrap()))
            }
            _ => {}
        }
        assert_eq!(&found.join(" "), expected, "{file}: {ran:?}");
    }
}

#[cfg(unix)]
#[test]
fn one_interrupt_ends_the_wait_for_standard_input() {
    use nix::sys::signal::{Signal, kill};

    for call in [
        "check -",
        "label -",
        "count 4 --board -",
        "solve 4 --weights -",
        "order --from-solution -",
    ] {
        let mut child = queens(call).stdin(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        // More than a pipe holds, so the command has begun to read when this returns.
        let mut input = child.stdin.take().unwrap();
        input.write_all(&[b'\n'; 1 << 18]).unwrap();
        kill(nix::unistd::Pid::from_raw(child.id() as i32), Signal::SIGINT).unwrap();
        assert_eq!(child.wait().unwrap().code(), Some(130), "{call}");
    }
}
