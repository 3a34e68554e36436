use proptest::prelude::*;

use crate::testing::variant_reference::{Rules, moves, points};
use crate::testing::{reference, seeded};
use crate::{Board, Format, Position, Problem, Reader, Shape, Square, Symmetry, Turn, Variant};

fn any_board(most_rows: u32) -> impl Strategy<Value = Board> {
    (1..=most_rows)
        .prop_flat_map(|n| Just(Vec::from_iter(0..n)).prop_shuffle())
        .prop_map(|columns| Board::new(columns).unwrap())
}

#[test]
fn both_displayed_forms_parse_back() {
    let board = Board::new([1, 3, 0, 2]).unwrap();
    let (line, grid) = (format!("{board}"), format!("{board:#}"));
    assert_eq!(
        (line.as_str(), grid.replace(' ', "")),
        ("2 4 1 3", ".Q..\n...Q\nQ...\n..Q.".into())
    );
    assert_eq!([line, grid].map(|text| text.parse::<Board>().unwrap()), [board.clone(), board]);
    assert!(Board::new([0, 2]).is_err());
}

#[test]
fn a_problem_names_the_rule_that_a_board_breaks() {
    let board = Board::new([1, 3, 0, 2]).unwrap();
    let position = |change: fn(Position, Square) -> _, row, column| {
        let position: Result<_, _> = change(Position::empty(4).unwrap(), Square::new(row, column));
        Problem::from(position.unwrap())
    };
    let two = Board::with_queens(4, Shape::Square, [Square::new(0, 1), Square::new(2, 0)]).unwrap();
    let pair = Variant::default().queens(2);
    for (problem, board, reason) in [
        (Problem::new(5), &board, "the board is 4 × 4, not 5 × 5"),
        (Problem::new(4), &two, "row 2 has no queen"),
        (Problem::new(4).with_variant(pair), &board, "the number of queens is 4, not 2"),
        (
            Problem::new(4).with_variant(pair.symmetry(Turn::Half)),
            &two,
            "a half-turn takes b4 to c1, which is empty",
        ),
        (position(Position::with_queen, 0, 0), &board, "the fixed queen on a4 is missing"),
        (
            position(Position::with_forbidden, 1, 3),
            &board,
            "the queen on d3 is on a forbidden square",
        ),
        (
            Problem::new(4).with_black_rows(0b0010),
            &board,
            "the queen on a2 is on a forbidden square",
        ),
    ] {
        assert_eq!(problem.fault(board).unwrap().reason, reason);
    }
    assert_eq!(position(Position::with_queen, 0, 1).with_black_rows(0b0110).fault(&board), None);
}

#[test]
fn each_symmetry_has_its_inverse() {
    let (square, sides) = (Square::from([0, 1, 2]), [7; 3]);
    let cube = Vec::from_iter(Symmetry::of(7, Shape::Cube));
    assert!(cube.iter().all(|it| it.inverse().apply(it.apply(square, sides), sides) == square));
    let count = |shape| Symmetry::of(7, shape).count();
    assert_eq!(
        [Shape::Cube, Shape::Square, Shape::Rectangle { columns: 1 }].map(count),
        [48, 8, 4]
    );
}

#[test]
fn turns_are_clockwise() {
    let board: Board = "1 3 5 2 4".parse().unwrap();
    // The queen in the top left corner goes to the top right.
    assert_eq!(board.image(Symmetry::QUARTER_TURN).unwrap().columns(), [4, 1, 3, 0, 2]);
    assert_eq!(board.orbit().len(), 8);
}

proptest! {
#![proptest_config(seeded(48))]

#[test]
fn pairs_are_judged_as_by_the_reference(
    n in 1..7u32, columns in 1..7u32, is_cube: bool, moves in moves(), pair: [[u32; 3]; 2],
) {
    let shape = if is_cube { Shape::Cube } else { Shape::Rectangle { columns } };
    let sides = shape.sides(n);
    let pair = pair.map(|axes| Square::from([0, 1, 2].map(|i| axes[i] % sides[i])));
    let Ok(board) = Board::with_queens(n, shape, pair) else { return Ok(()) };
    let problem = Problem::new(n).with_variant(moves.shape(shape).queens(2));
    let mut rules = Rules::of(&problem);
    rules.forbidden = rules.solutions(1).concat();
    rules.forbidden.retain(|point| !points(&board).contains(point));
    prop_assert_eq!(problem.fault(&board).is_some(), rules.solutions(2).is_empty());
}

#[test]
fn the_least_of_an_orbit_knows_its_size(board in any_board(6)) {
    let orbit = board.orbit();
    for (place, image) in orbit.iter().enumerate() {
        prop_assert_eq!(image.orbit_size_if_least(), (place == 0).then_some(orbit.len() as u32));
    }
}

#[test]
fn a_fault_is_a_pair_that_attacks(board in any_board(7), change in any::<[usize; 2]>()) {
    let mut columns = board.columns().to_vec();
    let n = columns.len();
    columns[change[0] % n] = columns[change[1] % n];
    let board = Board::new(columns).unwrap();
    let solutions = reference::count(n, |row, column| board.columns()[row] as usize == column);
    prop_assert_eq!(board.is_solution(), solutions == 1);
    if let Some(fault) = board.fault() {
        let [first, second] = fault.attack.unwrap();
        prop_assert!([0, second.row - first.row].contains(&first.column.abs_diff(second.column)));
        prop_assert_eq!(board.queens().filter(|queen| [first, second].contains(queen)).count(), 2);
    }
}

}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn every_format_is_read_back(boards in prop::collection::vec(any_board(40), 1..4)) {
        for format in Format::ALL.iter().filter(|format| ![Format::Svg, Format::Flat].contains(format)) {
            let (mut text, mut expected) = (Vec::new(), boards.clone());
            // Without an empty line, two boards `1` would be the columns of one.
            expected.retain(|board| format.write(&mut text, board).map(|()| text.push(b'\n')).is_ok());
            prop_assert!(expected.iter().eq(boards.iter().filter(|board| board.n() <= format.max_n())));
            let read: Vec<Board> = Reader::new(&text[..]).map(|entry| entry.unwrap().board).collect();
            prop_assert_eq!(read, expected);
        }
    }

    #[test]
    fn what_people_type_is_read(
        board in any_board(12),
        separator in prop::sample::select(&[" ", ",", ", ", ";", "\t"][..]),
        (open, close) in prop::sample::select(&[("", ""), ("[", "]"), ("(", ")"), ("{ ", " }")][..]),
        line_end in prop::sample::select(&["\n", "\r\n", "\r", "\n\n", " # [note\n"][..]),
        start in prop::sample::select(&["", "\u{feff}", "# comment\n\n", "My 8 queens\n"][..]),
    ) {
        let n = board.n();
        let line = |cells: Vec<String>, separator| format!("{open}{}{close}{line_end}", cells.join(separator));
        let columns = |from: u32| board.columns().iter().map(|column| (column + from).to_string()).collect();
        let grid = |marks: [&str; 2], separator| -> String {
            let row = |queen| (0..n).map(|column| marks[usize::from(column == queen)].to_owned()).collect();
            board.columns().iter().map(|&queen| line(row(queen), separator)).collect()
        };
        let gap = |squares: u32| if squares == 0 { String::new() } else { squares.to_string() };
        let fen: Vec<String> = board.columns().iter().map(|&c| format!("{}Q{}", gap(c), gap(n - 1 - c))).collect();
        let mut texts = vec![
            line(columns(0), separator),
            line(columns(1), separator),
            line(board.queens().map(|queen| queen.name(n).to_uppercase()).collect(), separator),
            grid([".", "Q"], separator),
            grid([".", "q"], ""),
            grid(["0", "1"], separator),
            grid(["0", "1"], ""),
            fen.join("/"),
        ];
        texts.extend((n < 10 && (n > 3 || open.is_empty())).then(|| line(columns(1), "")));
        texts.extend((n > 1).then(|| fen.join("/") + " w - - 0 1"));
        for text in texts {
            let read = format!("{start}{text}").parse::<Board>().map_err(|error| error.to_string());
            prop_assert_eq!(read, Ok(board.clone()), "{:?}", text);
        }
    }
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn any_text_gives_boards_or_an_error(text in "[01249Qq.x/ab ,;|\t\n\\[\\](){}\":=#%*é-]{0,24}") {
        for entry in Reader::new(text.as_bytes()).flatten() {
            prop_assert!(entry.board.fault().is_some() || entry.board.fills_square());
        }
        let reader = || Reader::new(text.as_bytes());
        let _ = (reader().position(None), reader().position(2), reader().weights(2));
        for (shape, n) in [(Shape::Cube, None), (Shape::Cube, Some(2)), (Shape::Rectangle { columns: 3 }, Some(1))] {
            let boards = reader().variant(Variant::default().shape(shape)).size(n).flatten();
            prop_assert!(boards.map(|it| it.board).all(|it| it.queens().all(|queen| it.has(queen))));
        }
    }
}
