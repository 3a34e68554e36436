use proptest::prelude::*;
use queens_board::bits;
use queens_board::testing::{reference, seeded};

use super::DfsPlan;
use super::search::State;
use super::walk::Walk;
use crate::run::{Meter, Plan, unit_values};
use crate::simd::Supported;

fn restricted(n: u32, keep: impl Fn(usize) -> u32) -> Vec<u32> {
    (0..n as usize).map(|row| keep(row) & bits::first(n)).collect()
}

fn whole(n: u32) -> Vec<u32> {
    restricted(n, |_| u32::MAX)
}

fn by_reference(allowed: &[u32]) -> u128 {
    reference::count(allowed.len(), |row, column| allowed[row] >> column & 1 == 1)
}

fn assert_every_kernel_agrees(allowed: &[u32]) {
    let expected = by_reference(allowed);
    for kernel in Supported::all() {
        let values = unit_values(&DfsPlan::new(allowed.to_vec(), kernel), 2);
        assert_eq!(values.iter().sum::<u128>(), expected, "{kernel:?} on {allowed:?}");
    }
}

#[test]
fn every_kernel_agrees_with_the_reference() {
    for n in 0..=11 {
        assert_every_kernel_agrees(&whole(n));
    }
}

#[test]
fn unit_values_do_not_depend_on_the_kernel_or_the_threads() {
    let values = |kernel, threads| unit_values(&DfsPlan::new(whole(13), kernel), threads);
    let expected = values(Supported::all().last().unwrap(), 1);
    assert_eq!(expected.iter().sum::<u128>(), 73_712);
    for kernel in Supported::all() {
        assert_eq!(values(kernel, 5), expected);
    }
}

/// The first rows of a solution for an even n that leaves no remainder of 2 by 6, or for n = 32.
fn known_rows(n: u32) -> Vec<u32> {
    let mut columns: Vec<u32> = (1..n).step_by(2).chain((0..n).step_by(2)).collect();
    if n == 32 {
        columns.truncate(16);
        columns.extend([2, 0]);
    }
    columns
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn random_prefixes_agree_with_the_reference(n in 4..=32u32, choices in any::<[u32; 32]>()) {
        // Random queens until about ten rows are left, or until a row is shut.
        let (mut state, mut queens) = (State::default(), Vec::new());
        for choice in &choices[..n.saturating_sub(9 + n / 8) as usize] {
            let open: Vec<u32> = bits::ones(state.open(bits::first(n))).collect();
            let Some(&column) = open.get(*choice as usize % open.len().max(1)) else { break };
            state = state.place(column);
            queens.push(column as usize);
        }
        let expected = reference::count(n as usize, |row, column| queens.get(row).is_none_or(|&c| c == column));
        let allowed = vec![bits::first(n); n as usize - queens.len()];
        for kernel in Supported::all() {
            let nodes = Walk::new(kernel, &allowed).nodes_by_depth(state, 1.0, &Meter::idle()).unwrap();
            prop_assert_eq!(nodes[allowed.len()], expected);
        }
    }

    #[test]
    fn forbidden_squares_agree_with_the_reference(n in 1..=10u32, masks in any::<[[u32; 2]; 10]>(), mirror: bool) {
        assert_every_kernel_agrees(&restricted(n, |row| {
            let squares = (masks[row][0] | masks[row][1]) & bits::first(n);
            if mirror { squares | bits::reversed(squares, n) } else { squares }
        }));
    }
}

#[test]
fn wide_boards_keep_their_edge_columns() {
    for (n, fixed_rows) in [(22, 7), (30, 15), (32, 17)] {
        let queens = known_rows(n);
        let position =
            restricted(n, |row| if row < fixed_rows { 1 << queens[row] } else { u32::MAX });
        assert!(by_reference(&position) > 0);
        assert_every_kernel_agrees(&position);
    }
}

#[test]
fn queens_fixed_on_the_first_rows_leave_units_for_many_threads() {
    let queens = known_rows(10);
    let position = restricted(10, |row| if row < 2 { 1 << queens[row] } else { u32::MAX });
    let ways_to_fill_two_more_rows = 24;
    let plan = DfsPlan::new(position.clone(), Supported::choose(None).unwrap());
    assert_eq!(plan.units(), ways_to_fill_two_more_rows);
    assert_every_kernel_agrees(&position);
}
