use proptest::prelude::*;

use super::Reader;
use crate::testing::{reference, seeded};
use crate::{Board, Shape, Square, Variant};

/// Each board as its columns, or as its size if it has none, up to the first error.
fn read(text: &str) -> String {
    let show = |entry: super::Entry| match entry.board {
        board if board.fills_square() && board.n() < 10 => board.to_string().replace(' ', ""),
        board => format!("{}{}", board.n(), if board.is_solution() { "+" } else { "-" }),
    };
    let mut items = Vec::new();
    for item in Reader::new(text.as_bytes()) {
        items.push(item.map_or_else(|error| format!("! {error}"), show));
        if items.last().unwrap().starts_with('!') {
            break;
        }
    }
    if items.is_empty() { "! no board".into() } else { items.join(" ") }
}

/// A sample is a line `@ RESULT` and the text below it. An error in the result need only be a part
/// of the message.
fn assert_samples(samples: &str, read: impl Fn(&str, &str) -> String) {
    let mut wrong = Vec::new();
    for sample in samples.replace("\r\n", "\n").split("\n@ ").skip(1) {
        let (expected, text) = sample.split_once('\n').unwrap();
        let text = text.replace("<ESC>", "\x1b");
        for text in [text.clone(), format!("\u{feff}{}\r\n", text.replace('\n', "\r\n"))] {
            let found = read(&text, expected);
            let is_right = match (expected.split_once("! "), found.split_once("! ")) {
                (Some((boards, cause)), Some((before, error))) => {
                    boards == before && error.contains(cause)
                }
                _ => found == expected,
            };
            if !is_right {
                wrong.push(format!("{text}\n-- expected {expected}\n-- found    {found}\n"));
                break;
            }
        }
    }
    assert!(samples.contains("\n@ ") && wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn boards_are_read_as_programs_print_them() {
    assert_samples(include_str!("../../tests/data/printed.txt"), |text, _| read(text));
}

#[test]
fn what_may_be_misread_is_refused() {
    assert_samples(include_str!("../../tests/data/refused.txt"), |text, _| read(text));
}

#[test]
fn positions_are_read_as_grids_and_as_data() {
    assert_samples(include_str!("../../tests/data/positions.txt"), |text, _| {
        let position = Reader::new(text.as_bytes()).position(4);
        position.map_or_else(|error| format!("! {error}"), |position| position.to_string())
    });
}

#[test]
fn prose_comments_and_headings_count_as_skipped() {
    let text = "Queens\n# mine\n\n  1 2 3 4\n1 . Q . .\n2 . . . Q\n3 Q . . .\n4 . . Q .\n-----\nq = [3,1,4,2];\nDone (2)";
    let mut reader = Reader::new(text.as_bytes());
    let lines: Vec<u64> = reader.by_ref().map(|entry| entry.unwrap().line).collect();
    assert_eq!(
        (lines, reader.skipped_lines(), reader.title()),
        (vec![5, 10], 4, Some((1, "Queens")))
    );
}
#[test]
fn a_board_of_a_given_shape_may_have_any_number_of_queens() {
    let text = "layer 1\n. Q .\n. . .\n\n2 -\n[2, null]\n0 1 0\n0 0 0\nb2 \n(1, 2)\n4 -";
    let shape = Shape::Rectangle { columns: 3 };
    let mut reader = Reader::new(text.as_bytes()).variant(Variant::default().shape(shape)).size(2);
    let board = Board::with_queens(2, shape, [Square::new(0, 1)]).unwrap();
    for line in [2, 5, 6, 7, 9, 10] {
        let entry = reader.next().unwrap().unwrap();
        assert_eq!((entry.line, &entry.board), (line, &board));
    }
    assert!(reader.next().unwrap().is_err() && reader.next().is_none());
}

#[test]
fn the_size_settles_whether_a_first_column_is_an_index() {
    let sizes = |n: Option<u32>| {
        let reader = Reader::new(&b"1 3 1 4 2\n2 2 4 1 3\n"[..]).size(n);
        Vec::from_iter(reader.map(|entry| entry.ok().map(|it| it.board.n())))
    };
    assert_eq!([None, Some(4), Some(5)].map(sizes), [[None; 2], [Some(4); 2], [Some(5); 2]]);
}

#[test]
fn each_board_keeps_its_label_and_an_error_ends_nothing() {
    let text = "Ann: 2413\nBob: [2, 4, 1\nLee, J.\t2\t4\t1\t3\nDi:\n.Q..\n...Q\nQ...\n..Q.\n\
        Ed (late): 2 4 1 9\n{\"name\": \"Flo\", \"board\": [2, 4, 1, 3]}\n3 1 4 2";
    let (mut reader, mut found) = (Reader::new(text.as_bytes()), Vec::new());
    while let Some(entry) = reader.next() {
        found.push(format!(
            "{}{}",
            reader.label().unwrap_or_default(),
            if entry.is_ok() { "+" } else { "!" }
        ));
    }
    assert_eq!(found, ["Ann+", "Bob!", "Lee, J.+", "Di+", "Ed (late)!", "Flo+", "+"]);
}

#[test]
fn a_list_of_boards_on_one_long_line_is_read_in_parts() {
    let text = format!("[{}[1,1,1,1]]", "[2,4,1,3],".repeat(20_000));
    let boards = Vec::from_iter(Reader::new(text.as_bytes()).map(Result::unwrap));
    assert_eq!(boards.iter().position(|it| it.line > 1 || !it.board.is_solution()), Some(20_000));
}

/// The ways to write a board from its cells: each row's column, or each square's mark.
const FORMS: [fn(&[String], usize) -> String; 19] = [
    |cells, _| cells.join(" "),
    |cells, _| cells.join(","),
    |cells, _| cells.join(";"),
    |cells, _| cells.join("\t"),
    |cells, _| cells.concat(),
    |cells, _| format!("| {} |", cells.join(" | ")),
    |cells, _| format!("[{}]", cells.join(", ")),
    |cells, _| format!("({})", cells.join(", ")),
    |cells, n| format!(r#"{{"n":{n},"columns":[{}]}}"#, cells.join(",")),
    |cells, _| format!("{{{}}}", each(cells, ", ", |row, column| format!("{row}: {column}"))),
    |cells, _| each(cells, " ", |row, column| format!("({row},{column})")),
    |cells, _| each(cells, " ", |row, column| format!("queen({row},{column})")),
    |cells, _| format!("[{}]", each(cells, ", ", |row, column| format!("[{row}, {column}]"))),
    |cells, _| each(cells, " ", |row, column| format!("{}{column}", char::from(96 + row))),
    |cells, _| {
        format!("\n{}\n", each(cells, "\n", |row, column| format!("row {row}, column {column}")))
    },
    |cells, n| grid(cells, n, [".", "Q"], " "),
    |cells, n| grid(cells, n, [".", "Q"], ""),
    |cells, n| grid(cells, n, ["0", "1"], " "),
    |cells, n| grid(cells, n, ["0", "1"], ","),
];

const LABELS: [fn(usize) -> String; 9] = [
    |_| String::new(),
    |at| format!("{}: ", ["Ann", "Bob", "Cy Lee"][at]),
    |at| format!("{}\t", ["Ann", "Bob", "Cy Lee"][at]),
    |at| format!("Solution {}: ", at + 1),
    |at| format!("Solution {}\n", at + 1),
    |at| format!("#{}: ", at + 1),
    |at| format!("{}. ", at + 1),
    |at| format!("{}) ", at + 1),
    |_| "q = ".into(),
];

fn each(cells: &[String], between: &str, write: fn(u8, &str) -> String) -> String {
    Vec::from_iter((1..).zip(cells).map(|(row, column)| write(row, column))).join(between)
}

/// A column that is off the board leaves its row without a queen.
fn grid(cells: &[String], n: usize, marks: [&str; 2], between: &str) -> String {
    let mark = |cell: &String, column: usize| marks[usize::from(*cell == column.to_string())];
    let row = |cell| Vec::from_iter((1..=n).map(|column| mark(cell, column))).join(between);
    format!("\n{}\n", Vec::from_iter(cells.iter().map(row)).join("\n"))
}

fn is_solution(columns: &[usize]) -> bool {
    let first = usize::from(!columns.contains(&0));
    reference::count(columns.len(), |row, column| columns[row] == column + first) == 1
}

fn any_solution(n: usize) -> impl Strategy<Value = Vec<usize>> {
    Just(Vec::from_iter(1..=n)).prop_shuffle().prop_map(move |mut columns| {
        let mut state = columns.iter().fold(1, |all, column| all * n + column);
        while !is_solution(&columns) {
            state = state.wrapping_mul(0x5851_F42D).wrapping_add(1);
            columns.swap((state >> 16) % n, (state >> 24) % n);
        }
        columns
    })
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn a_spoiled_board_never_passes(
        boards in (4..8usize).prop_flat_map(|n| prop::collection::vec(any_solution(n), 1..4)),
        form in 0..FORMS.len(),
        label in 0..LABELS.len(),
        [which, cell]: [prop::sample::Index; 2],
        spoiled in prop::option::weighted(0.85, "[0-9]|-[1-9]|[1-9][0-9]{1,11}|"),
    ) {
        let n = boards[0].len();
        let mut cells = Vec::from_iter(boards.iter().map(|it| Vec::from_iter(it.iter().map(usize::to_string))));
        let passes = |cells: &[Vec<String>]| {
            let line = |(at, cells): (usize, &Vec<String>)| LABELS[label](at) + &FORMS[form](cells, n) + "\n";
            let text = String::from_iter(cells.iter().enumerate().map(line));
            let read = Vec::from_iter(Reader::new(text.as_bytes()).map(|it| it.is_ok_and(|it| it.board.is_solution())));
            (!read.is_empty() && !read.contains(&false), read.len(), text)
        };
        let (is_passed, read, text) = passes(&cells);
        prop_assert!(is_passed && read == boards.len(), "{}", text);

        let board = which.get_mut(&mut cells);
        match spoiled {
            Some(spoiled) => *cell.get_mut(board) = spoiled,
            None => _ = board.remove(cell.index(n)),
        }
        // What is left may be a solution again, as it is without a queen in the corner.
        let left: Result<Vec<usize>, _> = board.iter().filter(|it| !it.is_empty()).map(|it| it.parse()).collect();
        let digits: Option<Vec<usize>> = board.concat().chars().map(|it| Some(it.to_digit(10)? as usize)).collect();
        if !(left.is_ok_and(|it| is_solution(&it)) || digits.is_some_and(|it| it.len() < 10 && is_solution(&it))) {
            let (is_passed, _, text) = passes(&cells);
            prop_assert!(!is_passed, "{}", text);
        }
    }
}

fn weights(text: &str) -> Result<Vec<f64>, String> {
    Reader::new(text.as_bytes()).weights(3).map(|rows| rows.concat()).map_err(|it| it.to_string())
}

#[test]
fn weights_are_read_as_people_and_programs_write_them() {
    let texts = [
        "1.5 -2 3\n4 5 6\n7 8 90\n",
        "  1.5\t-2\t3\r\n\r\n4\t5\t6\r\n7\t8\t9e1",
        "1.5, -2, 3,\r4, 5, 6,\r,,,\r7, 8, +90,\r",
        "Costs, by square\n1,5;−2;3\n4;5;6\n7;8;90\nSource: a guess of mine\n",
        "\"1,5\",\"-2\",3\n4,5,6\n7,8,90",
        "# 3 3\n1,5 -2 3\n# the middle\n4 5 6\n7 8 90",
        "1.5 ; -2 ; 3\n4 ; 5 ; 6\n7 ; 8 ; 90",
        "3\n1.5 -2 3\n4 5 6\n7 8 90",
        ",0,1,2\n0,1.5,-2,3\n1,4,5,6\n2,7,8,90",
        "row,a,b,c\nfirst,1.5,-2,3\nsecond,4,5,6\nthird,7,8,90",
        "| a | b | c |\n|---|---|---|\n| 1.5 | -2 | 3 |\n| 4 | 5 | 6 |\n| 7 | 8 | 90 |",
        "[[1.5, -2, 3], [4, 5, 6], [7, 8, 90]]",
        "[\n  [\n    1.5,\n    -2,\n    3\n  ],\n  [4, 5, 6],\n  [7, 8, 90]\n]",
        "[[ 1.5 -2.\n   3. ]\n [ 4. 5. 6. ]\n [ 7. 8. 90. ]]",
        "# was [[0, 0, 9], [0, 0, 0], [0, 0, 0]]\n1.5 -2 3\n4 5 6 % two\n7 8 90",
        r#"{"note": "50% [done]", "costs": [[1.5, -2, 3], [4, 5, 6], [7, 8, 90]]}"#,
        "array([[1.5, -2., 3.],\n [4., 5., 6.],\n [7., 8., 90.]], dtype=float32)",
        "[1.5, -2, 3]\n[4, 5, 6]\n[7, 8, 90]",
    ];
    for text in texts {
        let numbers = weights(text);
        assert_eq!(numbers, Ok(vec![1.5, -2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 90.0]), "{text}");
    }
}

#[test]
fn a_first_row_or_column_that_counts_up_is_weights_where_the_grid_needs_it() {
    let mut reader = Reader::new(&b"Weights of the squares, in grams\n1 2 3\n2 5 6\n3 8 9"[..]);
    assert_eq!(reader.weights(3).unwrap(), [[1.0, 2.0, 3.0], [2.0, 5.0, 6.0], [3.0, 8.0, 9.0]]);
    assert_eq!((reader.skipped_lines(), reader.title().unwrap().0), (1, 1));
}

#[test]
fn an_error_in_the_weights_names_its_place() {
    for (text, error) in [
        ("1 2 3\n\n4 5\n7 8 9", "line 3: row 2 has the length 2, but n = 3"),
        ("1 2 3 4\n4 5 6\n7 8 9", "line 1: row 1 has the length 4"),
        ("1 2 3\n4 x 6\n7 8 9", "line 2: row 2, column 2: \"x\" is not a number"),
        ("a b c\n4 5 6\n7 8 9", "line 1: row 1, column 1: \"a\""),
        ("5 2 3\nNA NA NA\n4 5 6\n7 8 9", "line 2: row 2, column 1: \"NA\""),
        // Here the first line numbers the columns.
        ("1 2 3\nNA NA NA\n4 5 6\n7 8 9", "line 2: row 1, column 1: \"NA\""),
        ("1 2 3\n4 x\n7 8 9", "line 2: row 2, column 2"),
        ("#N/A,2,3\n4,5,6\n7,8,9", "line 1: row 1, column 1: \"#N/A\""),
        ("1,2,3\n4,,6\n7,8,9", "line 2: row 2, column 2: \"\""),
        ("1 2 3\n4 5 nan\n7 8 9", "line 2: row 2, column 3"),
        ("1 2 3\n4 5 6\n7 8 1e999", "line 3: row 3, column 3"),
        ("1;2;3\n4;1,250;6\n7;8;9", "column 2: \"1,250\" is ambiguous"),
        ("0,5;2;3\n4;1.900,5;6\n7;8;9", "column 2: \"1.900,5\" is not a number"),
        ("[[1, 2, 3],\n [4, 5],\n [7, 8, 9]]", "line 2: row 2 has the length 2"),
        ("5 2 3\n4 5 6\n7 8 9\n1 1 1", "line 4: there are 4 rows"),
        ("1 2 3\n4 5 6", "after 2 of its 3 rows"),
        ("0 1 2 3\n1 2 3 4\n2 3 4 5\n3 4 5 6", "the grid is 4 × 4, but n = 3"),
        ("", "after 0 of its 3 rows"),
        ("1e3 *\n1 2 3\n4 5 6\n7 8 9", "line 1: row 1, column 2"),
        ("10 * [[1, 2, 3], [4, 5, 6], [7, 8, 9]]", "outside the rows' brackets"),
        ("5\t2\t3\n\t4\t5\t6\n7\t8\t9", "line 2: row 2, column 1"),
        ("1 2 3\n4 5 6\n7 8 9007199254740993", "more digits"),
        (r#"{"n": 4, "costs": [[1, 2, 3], [4, 5, 6], [7, 8, 9]]}"#, "no other n"),
    ] {
        let found = weights(text).unwrap_err();
        assert!(found.contains(error), "{text}: {found}");
    }
}
