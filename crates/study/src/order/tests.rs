use std::collections::BTreeMap;

use queens_board::Board;
use queens_board::testing::reference;

use super::{Event, RowOrder, StepCount, beginnings};
use crate::Study;

fn all_orders(n: u32) -> impl Iterator<Item = RowOrder> {
    beginnings(n, n).into_iter().map(|rows| RowOrder::new(rows).unwrap())
}

fn steps(order: &RowOrder) -> u64 {
    order.trace().unwrap().iter().filter(|event| matches!(event, Event::Remove(_))).count() as u64
}

#[test]
fn the_survey_agrees_with_a_search_in_every_order() {
    for n in 0..=7 {
        let mut by_steps: BTreeMap<u64, Vec<RowOrder>> = BTreeMap::new();
        all_orders(n).for_each(|order| by_steps.entry(steps(&order)).or_default().push(order));
        let in_corner =
            |order: &&RowOrder| order.rows().first().is_some_and(|&row| row == 0 || row == n - 1);
        let expected = by_steps.iter().map(|(&steps, orders)| StepCount {
            steps,
            orders: orders.len() as u64,
            corner_orders: orders.iter().filter(in_corner).count() as u64,
        });

        let survey = Study::new().threads(3).survey_orders(n).unwrap();
        assert_eq!(survey.distribution, expected.collect::<Vec<_>>());
        assert_eq!(survey.worst_orders, by_steps[&survey.max_steps()]);
    }
}

#[test]
fn an_order_and_its_complement_take_the_same_steps() {
    for order in (0..=7).flat_map(all_orders) {
        assert_eq!(steps(&order), steps(&order.complement()), "{order:?}");
    }
}

#[test]
fn an_order_made_from_a_solution_finds_it_with_no_step() {
    for n in [1, 4, 5, 6, 7, 8, 9] {
        let check = |columns: &[usize]| {
            let board = Board::new(Vec::from_iter(columns.iter().map(|&c| c as u32))).unwrap();
            let order = RowOrder::from_solution(&board).unwrap();
            assert_eq!(steps(&order), 0);
            assert_eq!(order.first_solution(|_| Ok(())).unwrap(), Some(board));
        };
        reference::for_each_solution(n, |_, _| true, check);
    }
}

#[test]
fn only_permutations_within_the_limits_are_taken() {
    assert!(RowOrder::new([0, 0]).is_err() && RowOrder::new([1, 2]).is_err());
    assert!(RowOrder::natural(33).is_err() && RowOrder::natural(11).unwrap().trace().is_err());
    assert!(Study::new().survey_orders(14).is_err());
}
