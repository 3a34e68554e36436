use super::Reader;
use crate::Square;

/// Each board as its columns, or as its size if it has none, and then the error if there is one.
fn read(text: &str) -> String {
    let show = |entry: super::Entry| match entry.board {
        board if board.fills_square() && board.n() < 10 => board.to_string().replace(' ', ""),
        board => format!("{}{}", board.n(), if board.is_solution() { "+" } else { "-" }),
    };
    let items = Reader::new(text.as_bytes())
        .map(|item| item.map_or_else(|error| format!("! {error}"), show));
    items.collect::<Vec<_>>().join(" ")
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
    let text = "layer 1\n. Q .\n. . .\n\n2 -\n[2, null]\n0 1 0\n0 0 0\nb2\n";
    let mut reader = Reader::new(text.as_bytes());
    for line in [2, 5, 6, 7, 9] {
        assert_eq!(reader.next_on(2, 3).unwrap(), Some((line, vec![Square::new(0, 1)])));
    }
    assert_eq!(reader.next_on(2, 3).unwrap(), None);
    assert!(Reader::new(&b"4 -"[..]).next_on(2, 3).is_err());
}
