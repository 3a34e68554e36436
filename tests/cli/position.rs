//! `--queen` and `--board`

use std::path::Path;

use queens::board::{Board, Square};

use crate::common::{Ran, finish, queens, run};

/// Runs the command with a file that holds `grid` as its `--board`.
fn with_board(arguments: &str, grid: impl AsRef<[u8]>) -> Ran {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, grid).unwrap();
    finish(queens(arguments).arg("--board").arg(file.path()))
}

#[test]
fn naucks_puzzle_has_two_solutions_and_no_verdict() {
    let count = &run("count 8 --queen b4 --queen D5 --format json").json()[0];
    assert_eq!([&count["count"], &count["published"], &count["engine"]], ["2", "unknown", "dfs"]);
}

#[test]
fn queens_that_attack_each_other_give_zero_at_once_and_a_note() {
    let ran = run("count 26 --queen a1 --queen b2 -q");
    assert!(ran.stderr.starts_with("note: the queens on b2 and a1 attack"), "{ran:?}");
    assert_eq!(ran.success(), "0\n");
}

#[test]
fn a_grid_fixes_queens_and_forbids_squares() {
    assert_eq!(with_board("count 4 -q", ".x..\n....\n....\n....\n").success(), "1\n");
    let ran =
        with_board("count 4 -q", "\u{feff}My position\r\n. q . .\r\n\r\n....\r\nX... # no\r\n....");
    assert!(ran.stderr.contains("skipped line 1"), "{ran:?}");
    assert_eq!(ran.success(), "0\n");
    let ran = with_board("count 4 -q --queen b4", ".x..\n....\n....\n....\n");
    assert!(ran.stderr.contains("b4 is on a forbidden square"), "{ran:?}");
    assert_eq!(ran.success(), "0\n");
}

#[test]
fn list_and_solve_complete_a_position() {
    let nauck = "8 --queen b4,d5 --format algebraic";
    let boards = run(&format!("list {nauck}")).success();
    assert!(
        boards.lines().count() == 2
            && boards.lines().all(|line| line.contains("b4 c") && line.contains("d5"))
    );
    let first = run(&format!("solve {nauck} --method backtrack")).success();
    assert!(first.lines().eq(boards.lines().take(1)));
    assert_eq!(with_board("list 4", ".x..\n....\n....\n....\n").success(), "3 1 4 2\n");
}

#[test]
fn json_names_the_position() {
    let count = &with_board("count 3 --queen c1 --format json", ".x.\n...\n...").json()[0];
    assert_eq!(count["position"], ".x./.../..Q");
}

#[test]
fn a_wrong_position_is_refused() {
    run("count 8 --queen i1").refused("i1 is off the 8 × 8 board");
    run("count 8 --queen a0").refused("off the");
    run("count 8 --queen 4b").refused("no square");
    run("count 27 --queen a1").refused("ends at n = 26");
    run("count 4..8 --queen a1").refused("one n");
    run("count 8 --board no-such-file").refused("no-such-file");
    with_board("count 8", "..\n..\n").refused("2 rows, but n = 8");
    with_board("count 3", "...\n..k\n...").refused("line 2: \"k\"");
    with_board("count 2", "..\n..\n..\n").refused("line 3");
    with_board("count 2", "").refused("no grid");
}

/// The eight images of a grid.
fn images(grid: &[String]) -> Vec<String> {
    let n = grid.len();
    let image = |symmetry: usize| {
        let mark = |row: usize, column: usize| {
            let (row, column) = if symmetry & 1 == 1 { (column, row) } else { (row, column) };
            let row = if symmetry & 2 == 2 { n - 1 - row } else { row };
            char::from(
                grid[row].as_bytes()[if symmetry & 4 == 4 { n - 1 - column } else { column }],
            )
        };
        (0..n).flat_map(|row| (0..n).map(move |column| mark(row, column)).chain(['\n'])).collect()
    };
    (0..8).map(image).collect()
}

/// Row by row, each of these would take years one way up.
#[test]
fn a_position_without_completions_is_seen_through_any_way_up() {
    for narrow_rows in [&[2, 2][..], &[5; 6]] {
        let mut grid = vec![".".repeat(26); 26 - narrow_rows.len()];
        grid.extend(narrow_rows.iter().map(|&free| ".".repeat(free) + &"x".repeat(26 - free)));
        for image in images(&grid) {
            assert_eq!(with_board("count 26 -q", &image).success(), "0\n");
            assert_eq!(with_board("list 26", &image).success(), "");
        }
    }
}

#[test]
fn a_turned_search_keeps_the_count_the_order_and_the_units() {
    let mut grid = vec![".".repeat(15); 9];
    let row = |row: usize| {
        (0..15).map(|column| if (column + 2 * row).is_multiple_of(7) { '.' } else { 'x' }).collect()
    };
    grid.extend((0..6).map(row));
    // With its narrow rows first, it is searched as it stands.
    let upside_down = Vec::from_iter(grid.iter().rev().cloned()).join("\n");
    let count = with_board("count 15 -q", &upside_down).success();
    assert!(count.trim().parse::<u32>().unwrap() > 100);
    for image in images(&grid) {
        assert_eq!(with_board("count 15 -q", &image).success(), count);
        let list = with_board("list 15", &image).success();
        let boards = Vec::from_iter(list.lines().map(|line| line.parse::<Board>().unwrap()));
        let is_allowed =
            |queen: Square| image.as_bytes()[(16 * queen.row + queen.column) as usize] == b'.';
        assert!(boards.iter().all(|board| board.is_solution() && board.queens().all(is_allowed)));
        assert!(boards.is_sorted_by(|a, b| a < b) && boards.len().to_string() == count.trim());
    }
    // The release 0.1.0 began this file, and searched every unit from the top.
    let folder = tempfile::tempdir().unwrap();
    let (stored, file) = ("tests/data/checkpoints/narrow-15.v1.ckpt", folder.path().join("file"));
    std::fs::copy(Path::new(env!("CARGO_MANIFEST_DIR")).join(stored), &file).unwrap();
    finish(queens("audit --sample 200").arg(&file)).success();
    let resume = format!("count 15 -q --checkpoint {}", file.display());
    assert_eq!(with_board(&resume, grid.join("\n")).success(), count);
}

#[test]
fn solve_completes_a_position_of_any_size_with_no_method_named() {
    let board: Board = run("solve 200 --queen 1:7 --queen 200,9").success().parse().unwrap();
    assert!(board.is_solution() && [board.columns()[0], board.columns()[199]] == [6, 8]);
    let blocks = Vec::from_iter(
        (1..=40).flat_map(|row| (4..=40).map(move |column| [row, column])).take(4 * 37),
    );
    let ran = with_board("solve 40", format!("letting n = 40\nletting blocks = {blocks:?}"));
    assert!(ran.status == Some(1) && ran.stderr.contains("no solution exists"), "{ran:?}");
    run("solve 1001 --queen 1:1").refused("ends at n = 1000");
    run("solve 30 --queen 31:1").refused("off the 30 × 30 board");
}
