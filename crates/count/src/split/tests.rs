use std::collections::{BTreeSet, HashMap};

use proptest::prelude::*;
use queens_board::bits;
use queens_board::testing::{reference, seeded};

use super::Grid;
use super::colour::Colour;
use super::filter::{Filter, JoinCost, Sample};
use super::units::{Block, Level, Ranked, Set, Strip, WEIGHT_SCALE, bound};
use crate::random::Random;
use crate::{Counter, Engine, Partials};

fn count(n: u32, black_rows: impl Into<Option<u32>>, engine: Engine) -> u128 {
    Counter::new(queens_board::Problem::new(n).with_black_rows(black_rows))
        .engine(engine)
        .threads(2)
        .run()
        .unwrap()
        .solutions
}

/// The indices 2i for i in `even`, and 2i + 1 for i in `odd`.
fn interleaved(even: Set, odd: Set) -> u32 {
    let doubled = |set: Set| bits::ones(set).map(|i| 1 << (2 * i)).sum::<u32>();
    doubled(even) | doubled(odd) << 1
}

#[test]
fn the_engines_agree_on_totals() {
    for n in 0..=14 {
        assert_eq!(count(n, None, Engine::Split), count(n, None, Engine::Dfs), "n = {n}");
    }
    for n in (0..=16).step_by(2) {
        let parts = |engine| {
            let counter = Counter::new(n).engine(engine).partials(Partials::BlackQueens);
            Vec::from_iter(counter.run().unwrap().partials.iter().map(|part| part.solutions))
        };
        assert_eq!(parts(Engine::Sweep), parts(Engine::Split), "n = {n}");
    }
}

#[test]
fn the_parts_are_the_solutions_by_black_queens() {
    for n in 0..=10 {
        let mut expected = vec![0; n + 1];
        reference::for_each_solution(
            n,
            |_, _| true,
            |columns| {
                expected[columns
                    .iter()
                    .enumerate()
                    .filter(|&(row, column)| (row + column) % 2 == 0)
                    .count()] += 1;
            },
        );
        let count = Counter::new(n as u32).partials(Partials::BlackQueens).run().unwrap();
        assert!(count.partials.iter().map(|part| part.solutions).eq(expected), "{count:?}");
    }
}

#[test]
fn every_row_set_of_a_small_board_agrees_with_the_reference() {
    for n in 0..=8 {
        for mask in 0..1 << n {
            let on_its_colour = |row: usize, column: usize| {
                (row + column).is_multiple_of(2) == (mask >> row & 1 == 1)
            };
            assert_eq!(
                count(n, mask, Engine::Split),
                reference::count(n as usize, on_its_colour),
                "{n} {mask:#x}"
            );
        }
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn the_engines_agree_on_random_row_sets(n in 9..=17u32, picks in any::<[prop::sample::Index; 3]>()) {
        // From a level, since nearly all other masks have no solution.
        let levels = Level::all(n);
        let [r0s, r1s] = &picks[0].get(&levels).rows;
        let mask = interleaved(picks[1].get(r0s).set, picks[2].get(r1s).set);
        prop_assert_eq!(count(n, mask, Engine::Split), count(n, mask, Engine::Dfs));
    }
}

/// Visits the rows and columns of every placement on one colour, from `row` down.
fn placements(
    n: u32,
    colour: u32,
    row: u32,
    queens: &mut Vec<(u32, u32)>,
    visit: &mut impl FnMut(&[(u32, u32)]),
) {
    if row == n {
        return visit(queens);
    }
    placements(n, colour, row + 1, queens, visit);
    for column in (0..n).filter(|column| (row + column) % 2 == colour) {
        if queens.iter().all(|&(r, c)| c != column && c.abs_diff(column) != row - r) {
            queens.push((row, column));
            placements(n, colour, row + 1, queens, visit);
            queens.pop();
        }
    }
}

#[test]
fn no_placement_breaks_the_spread_bound_and_some_meet_it() {
    let mut largest_tight = 0;
    for (n, colour) in (1..=11).flat_map(|n| [(n, 0), (n, 1)]) {
        placements(n, colour, 0, &mut Vec::new(), &mut |queens| {
            let of_index = |index: u32| bound::spread(n, index % 2, 1 << (index / 2));
            let spread: u32 =
                queens.iter().map(|&(row, column)| of_index(row) + of_index(column)).sum();
            let count = queens.len() as u32;
            assert!(
                spread >= bound::least_spread(count) && bound::can_hold(n, count),
                "{n} {queens:?}"
            );
            if spread == bound::least_spread(count) {
                largest_tight = largest_tight.max(count);
            }
        });
    }
    assert!(largest_tight >= 4);
    assert!(bound::can_hold(20, 15) && !bound::can_hold(20, 16));
}

/// Black's rows and columns in the images of a board under its eight symmetries.
fn family(n: u32, mut cell: (u32, u32)) -> BTreeSet<(u32, u32)> {
    // Turning an even board upside down swaps its colours.
    let swap = if n.is_multiple_of(2) { bits::first(n) } else { 0 };
    let step = |step| {
        let (rows, columns) = cell;
        cell = if step % 2 == 0 {
            (columns, rows)
        } else {
            (bits::reversed(rows, n) ^ swap, columns ^ swap)
        };
        cell
    };
    (0..8).map(step).collect()
}

#[test]
fn the_weights_in_each_family_of_cells_add_up_to_its_size() {
    for n in 0..=10 {
        let mut weights = HashMap::new();
        for level in Level::all(n) {
            for &r0 in &level.rows[0] {
                let [r1s, c0s, c1s] = [&level.rows[1], &level.columns[0], &level.columns[1]]
                    .map(|sets| Level::within(sets, r0));
                for (&r1, &c1) in r1s.iter().flat_map(|r1| c1s.iter().map(move |c1| (r1, c1))) {
                    for &c0 in c0s {
                        let cell = (interleaved(r0.set, r1.set), interleaved(c0.set, c1.set));
                        *weights.entry(family(n, cell)).or_insert(0) +=
                            level.weight(r0, c0, level.tie(r0, r1) + level.tie(r0, c1));
                    }
                }
            }
        }
        for (family, weight) in &weights {
            assert_eq!(*weight, WEIGHT_SCALE * family.len() as u32, "{n} {family:?}");
        }

        // And no family is missing.
        let sizes = |set: u32| [(set & 0x5555).count_ones(), (set & 0xaaaa).count_ones()];
        let mut sets_by_size = HashMap::new();
        (0..1 << n).for_each(|set| *sets_by_size.entry(sizes(set)).or_insert(0) += 1);
        let is_level = |[even, odd]: [u32; 2]| {
            even == odd + n % 2
                && bound::can_hold(n, even + odd)
                && bound::can_hold(n, n - even - odd)
        };
        let cells: usize = sets_by_size
            .iter()
            .filter(|(size, _)| is_level(**size))
            .map(|(_, sets)| sets * sets)
            .sum();
        assert_eq!(weights.keys().map(BTreeSet::len).sum::<usize>(), cells, "n = {n}");
    }
}

#[test]
fn a_plan_has_about_a_million_units_at_most() {
    for n in 28..=32 {
        assert!(Grid::new(n, None).units() < 1_300_000, "n = {n}");
        assert!(n % 2 == 1 || Grid::sweep(n).units() < 1_300_000, "n = {n}");
    }
}

/// The symmetries permute all cells of a number of queens, so the weights of those that are kept add
/// up to that. The tests of unit values reach only small boards, whose strips are whole levels.
#[test]
fn the_weights_of_the_sweep_s_units_add_up_to_all_cells_on_every_board() {
    for n in (2..=26).step_by(2) {
        let (grid, mut sums) = (Grid::sweep(n), HashMap::new());
        for unit in 0..grid.units() {
            let block = grid.block(unit);
            let (level, ranges) = (grid.level(block.strip), grid.ranges(&block));
            let (necklaces, u) = (level.necklaces().unwrap(), level.rows[0][block.r0.start]);
            let size = |list, it: Ranked| {
                necklaces.circle.turns(it.set).count() as u128
                    * u128::from(necklaces.family(list, it))
            };
            // The sets on each axis that do not, and that do, tie with u.
            let sets = [0, 1, 2].map(|axis| {
                let list = Level::within(&level.lists()[axis][ranges[axis].clone()], u);
                [false, true].map(|ties| {
                    let some = list.iter().filter(|it| (it.key == u.key) == ties);
                    some.map(|&it| size(1 + axis, it)).sum::<u128>()
                })
            });
            let of_ties = |ties: usize| {
                let cells: u128 = (0..3).map(|axis| sets[axis][ties >> axis & 1]).product();
                4 * size(0, u) * cells * u128::from(necklaces.weight(ties.count_ones() as usize))
            };
            *sums.entry(level.black[0]).or_insert(0) += (0..8).map(of_ties).sum::<u128>();
        }
        for (queens, sum) in sums {
            let sets =
                (0..1u32 << (n / 2)).filter(|set| set.count_ones() == queens).count() as u128;
            // Black is the heavier colour, or white is.
            let colours = if 4 * queens == n { 1 } else { 2 };
            assert_eq!(sum, u128::from(WEIGHT_SCALE) * colours * sets.pow(4), "{n} {queens}");
        }
    }
}

/// Stored checkpoints of boards too large to recount in a test depend on this.
#[test]
fn the_sets_and_the_grid_are_those_of_checkpoint_version_1() {
    let mut digest = crc32fast::Hasher::new();
    let mut note = |numbers: &[u64]| numbers.iter().for_each(|x| digest.update(&x.to_le_bytes()));
    for n in 0..=32 {
        for grid in [Grid::new(n, None), Grid::new(n, Some(bits::first(n / 4 * 2 + n % 2)))] {
            for level in &grid.levels {
                let sets = level.rows.iter().chain(&level.columns).flatten();
                sets.for_each(|ranked| note(&[ranked.key, ranked.set.into()]));
            }
            for unit in 0..grid.units() {
                let Block { strip, r0, c0 } = grid.block(unit);
                let Strip { level, r1, .. } = &grid.strips[strip];
                let places = [*level, r0.start, r0.end, r1.start, r1.end, c0.start, c0.end];
                note(&places.map(|place| place as u64));
            }
            grid.shards(37).into_iter().for_each(|shard| note(&[shard.into()]));
        }
    }
    assert_eq!(digest.finalize(), 1_880_112_527);
}

#[test]
fn the_necklaces_and_the_grid_of_the_sweep_are_those_of_checkpoint_version_1() {
    let mut digest = crc32fast::Hasher::new();
    let mut note = |numbers: &[u64]| numbers.iter().for_each(|x| digest.update(&x.to_le_bytes()));
    for grid in (0..=32).step_by(2).map(Grid::sweep) {
        for level in &grid.levels {
            let sets = level.rows.iter().chain(&level.columns).flatten();
            sets.for_each(|ranked| note(&[ranked.key, ranked.set.into()]));
        }
        for unit in 0..grid.units() {
            let Block { strip, r0, .. } = grid.block(unit);
            let Strip { level, r1, c1, .. } = &grid.strips[strip];
            note(&[*level, r0.start, r1.start, r1.end, c1.start, c1.end].map(|place| place as u64));
        }
        grid.shards(37).into_iter().for_each(|shard| note(&[shard.into()]));
    }
    assert_eq!(digest.finalize(), 1_904_391_371);
}

#[test]
fn a_filter_that_would_split_for_ever_still_gives_each_probe_a_group_of_its_diagonals() {
    struct GroupsAreFree;
    impl JoinCost for GroupsAreFree {
        fn group(&self, _depth: usize, probes: f64, lanes_per_class: f64) -> f64 {
            probes * lanes_per_class
        }
    }
    let level = Level::all(32).swap_remove(1);
    let sample = Sample::new(&level, &Colour::both(&level)[0], 1e9);
    let filter = Filter::new(&sample, 1e9, 1e6, &GroupsAreFree);
    assert!(filter.groups.len() > 1000 && filter.questions.len() <= 1 << 16);

    let (mut path, mut diagonals_of_group) = (vec![0], vec![0]);
    for group in &filter.groups[1..] {
        path.truncate(group.depth);
        path.push(path[group.depth - 1] | 1u64 << group.diagonal);
        diagonals_of_group.push(path[group.depth]);
    }
    assert!(filter.groups.iter().map(|group| group.diagonals).eq(diagonals_of_group));
    let mut random = Random::new(1850);
    for probe in (0..10_000).map(|_| random.next_u64()) {
        let ask = |&at: &usize| {
            let question = filter.questions[at];
            Some(question.next[(probe >> question.diagonal & 1) as usize].into())
                .filter(|&it| it != at)
        };
        let last = std::iter::successors(Some(0), ask).last().unwrap();
        assert_eq!(filter.groups[usize::from(filter.questions[last].group)].diagonals & !probe, 0);
    }
}
