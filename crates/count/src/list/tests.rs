use proptest::prelude::*;
use queens_board::testing::{reference, seeded};
use queens_board::{Board, Position, Square, Symmetry};

use super::{Lister, solutions};
use crate::{Cancel, Counter, Error, Kernel, Published};

fn listed(lister: &Lister) -> Vec<Board> {
    lister.boards().unwrap()
}

fn by_reference(n: u32, allowed: impl Fn(Square) -> bool) -> Vec<Board> {
    let mut boards = Vec::new();
    reference::for_each_solution(
        n as usize,
        |row, column| allowed(Square::new(row as u32, column as u32)),
        |columns| {
            boards.push(Board::new(Vec::from_iter(columns.iter().map(|&c| c as u32))).unwrap());
        },
    );
    boards
}

/// Holds the list and the count of a position to the reference, which is told
/// only of the queens and the forbidden squares.
fn assert_completions(n: u32, queens: &[Square], forbidden: &[Square]) -> usize {
    let expected = by_reference(n, |square| {
        !forbidden.contains(&square)
            && queens.iter().all(|queen| queen.row != square.row || *queen == square)
    });
    let position =
        queens.iter().copied().try_fold(Position::empty(n).unwrap(), Position::with_queen);
    let position = forbidden.iter().copied().try_fold(position.unwrap(), Position::with_forbidden);
    let position = position.unwrap();
    for kernel in Kernel::available() {
        let lister = Lister::new(position.clone()).kernel(kernel).threads(2);
        assert_eq!(listed(&lister), expected, "{kernel} on {position:?}");
        let counter = Counter::new(position.clone()).kernel(kernel).threads(1);
        assert_eq!(counter.run().unwrap().solutions, expected.len() as u128);
    }
    expected.len()
}

#[test]
fn every_kernel_lists_what_the_reference_does() {
    for n in 0..=9 {
        assert_completions(n, &[], &[]);
    }
}

#[test]
fn wide_boards_are_completed_from_either_end() {
    for n in [17, 20, 32] {
        // The explicit construction, with its mending for a remainder of 2 modulo 6.
        let odd = if n % 6 == 2 {
            [2, 0].into_iter().chain((6..n).step_by(2)).chain([4]).collect()
        } else {
            Vec::from_iter((0..n).step_by(2))
        };
        let queens = Vec::from_iter(
            Board::new(Vec::from_iter((1..n).step_by(2).chain(odd))).unwrap().queens(),
        );
        let fixed = n as usize - 10 - n as usize / 8;
        assert!(assert_completions(n, &queens[..fixed], &[]) > 0);

        // The reference would take years with the queens at the bottom, so it gets the mirror image.
        let flip = |&queen: &Square| Symmetry::MIRROR_TOP_BOTTOM.apply(queen, [1, n, n]);
        let position = |queens: Vec<Square>| {
            queens.into_iter().try_fold(Position::empty(n).unwrap(), Position::with_queen).unwrap()
        };
        let top = listed(&Lister::new(position(queens[..fixed].to_vec())));
        let mut expected: Vec<Board> =
            top.iter().filter_map(|board| board.image(Symmetry::MIRROR_TOP_BOTTOM)).collect();
        expected.sort();
        let bottom = position(queens[..fixed].iter().map(flip).collect());
        assert_eq!(listed(&Lister::new(bottom.clone())), expected);
        assert_eq!(Counter::new(bottom).run().unwrap().solutions, top.len() as u128);
    }
}

#[test]
fn a_list_of_classes_has_the_least_of_each_orbit() {
    for n in 0..=9 {
        let mut expected = by_reference(n, |_| true);
        expected.retain(|board| board.orbit()[0] == *board);
        assert_eq!(listed(&Lister::new(n).fundamental(true)), expected);
    }
}

#[test]
fn a_list_can_be_cancelled() {
    let cancel = Cancel::new();
    let outcome = Lister::new(20).cancel_with(cancel.clone()).try_for_each(|_| {
        cancel.cancel();
        Ok(())
    });
    assert!(matches!(outcome, Err(Error::Cancelled)));
}

#[test]
fn every_solution_comes_once_and_in_order() {
    for n in 0..=13 {
        let mut iterator = solutions(n).unwrap();
        let boards: Vec<Board> = iterator.by_ref().collect();
        assert_eq!(boards.len() as u128, Published::solutions(n).unwrap().count);
        assert!(boards.is_sorted_by(|a, b| a < b) && boards.iter().all(Board::is_solution));
        assert_eq!(iterator.next(), None);
    }
}

#[test]
fn a_large_board_gives_its_first_without_the_rest() {
    let first = solutions(20).unwrap().next().unwrap().to_string();
    assert_eq!(first, "1 3 5 2 4 13 15 12 18 20 17 9 16 19 8 10 7 14 6 11");
    assert!(matches!(solutions(33), Err(Error::BoardTooLarge(33))));
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn completions_agree_with_the_reference(
        n in 1..=9u32,
        queens in prop::collection::vec(any::<[u32; 2]>(), 0..3),
        forbidden in prop::collection::vec(any::<[u32; 2]>(), 0..8),
        mirrored: bool,
    ) {
        let square = |[row, column]: [u32; 2]| Square::new(row % n, column % n);
        let queens: Vec<Square> = queens.into_iter().map(square).collect();
        let mut forbidden: Vec<Square> = forbidden.into_iter().map(square).collect();
        if mirrored {
            let mirror = |square| Symmetry::MIRROR_LEFT_RIGHT.apply(square, [1, n, n]);
            forbidden.extend(forbidden.clone().into_iter().map(mirror));
        }
        assert_completions(n, &queens, &forbidden);
    }
}
