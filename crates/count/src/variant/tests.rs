use std::time::Instant;

use proptest::prelude::*;
use queens_board::testing::seeded;
use queens_board::testing::variant_reference::{Rules, points, problems};
use queens_board::{Board, Piece, Problem, Shape, Turn, Variant};

use super::{Task, graph_plan};
use crate::count::Job;
use crate::run::unit_values;
use crate::{Cancel, Counter, Error, Kernel, Lister, Verdict};

fn plain() -> Variant {
    Variant::default()
}

fn cube() -> Variant {
    plain().shape(Shape::Cube)
}

fn problem(n: u32, variant: Variant) -> Problem {
    Problem::new(n).with_variant(variant)
}

fn counter(n: u32, variant: Variant) -> Counter {
    Counter::new(problem(n, variant)).threads(1)
}

/// Holds counting, listing and checking to the reference.
fn agrees_with_the_reference(problem: Problem) {
    let rules = Rules::of(&problem);
    let most = || (0..).find(|&queens| rules.solutions(queens + 1).is_empty()).unwrap() as u32;
    let queens = problem.queens().unwrap_or_else(most);
    let mut expected = rules.solutions(queens as usize);

    let counter = Counter::new(problem.clone()).threads(1);
    for kernel in Kernel::available() {
        let count = counter.clone().kernel(kernel).run().unwrap();
        assert_eq!((count.solutions, count.queens), (expected.len() as u128, queens), "{kernel}");
    }
    let list = |fundamental| -> Vec<Board> {
        Lister::new(problem.clone()).threads(1).fundamental(fundamental).boards().unwrap()
    };
    let listed = list(false);
    assert!(listed.iter().map(points).eq(expected.iter().cloned()));
    assert!(listed.iter().take(20).all(|board| crate::fault(&problem, board).is_none()));

    if problem.position.is_none() {
        expected.retain(|solution| rules.least_image(solution) == *solution);
        assert_eq!(counter.fundamental(true).run().unwrap().solutions, expected.len() as u128);
        assert!(list(true).iter().map(points).eq(expected));
    }
}

proptest! {
    #![proptest_config(seeded(180))]

    #[test]
    fn random_problems_agree_with_the_reference(problem in problems()) {
        agrees_with_the_reference(problem);
    }
}

/// Random small boards seldom have room for these, where a knight's move crosses an edge or the middle.
#[test]
fn superqueens_agree_with_the_reference_where_rows_are_near_in_other_ways() {
    let superqueens = plain().piece(Piece::Superqueen);
    agrees_with_the_reference(problem(9, superqueens.toroidal(true).queens(6)));
    agrees_with_the_reference(problem(10, superqueens.symmetry(Turn::Half)));
    let oblong = superqueens.shape(Shape::Rectangle { columns: 10 }).symmetry(Turn::Half);
    agrees_with_the_reference(problem(6, oblong));
}

/// The row search is held to the clique search on boards that are too large for the reference.
#[test]
fn the_two_searches_agree() {
    let superqueens = plain().piece(Piece::Superqueen);
    for (n, variant) in [
        (14, superqueens.symmetry(Turn::Half).queens(10)),
        (15, superqueens.symmetry(Turn::Half)),
        (13, superqueens.toroidal(true)),
        (13, plain().toroidal(true).symmetry(Turn::Half).queens(9)),
        (4, superqueens.shape(Shape::Rectangle { columns: 32 })),
        (32, plain().toroidal(true).symmetry(Turn::Half).queens(4)),
    ] {
        let [by_rows, by_cliques] = [true, false].map(|by_rows| {
            let task = Task::of(&problem(n, variant), variant.queens_on(n).unwrap()).unwrap();
            let kernel = crate::simd::Supported::choose(None).unwrap();
            let plan = graph_plan(task, by_rows, false, kernel, &Cancel::new()).unwrap();
            unit_values(plan.as_ref(), 1).iter().sum::<u128>() / plan.divisor()
        });
        assert!(by_rows == by_cliques && by_rows > 0, "{variant:?}: {by_rows}, {by_cliques}");
    }
}

#[test]
fn counts_match_the_published_sequences() {
    let superqueens = plain().piece(Piece::Superqueen);
    for (variant, last, fundamental) in [
        (plain().toroidal(true), 18, false),
        (superqueens, 14, false),
        (superqueens, 13, true),
        (plain().symmetry(Turn::Half), 19, false),
        (plain().symmetry(Turn::Quarter), 25, false),
        (cube(), 5, false),
    ] {
        for n in 1..=last {
            let count = counter(n, variant).fundamental(fundamental).run().unwrap();
            let verdict = if variant == cube() { Verdict::QueensMatch } else { Verdict::Match };
            assert_eq!(count.verdict(), verdict, "{count:?}");
        }
    }
}

/// Stored checkpoints depend on these. Each row has the units, the divisor and a checksum of the values.
#[test]
fn the_units_and_their_values_never_change() {
    let (torus, superqueens) = (plain().toroidal(true), plain().piece(Piece::Superqueen));
    let pin = |(n, variant)| {
        let plan = counter(n, variant).job().unwrap().plan;
        let values = format!("{:?}", unit_values(plan.as_ref(), 1));
        (plan.units(), plan.divisor(), crc32fast::hash(values.as_bytes()))
    };
    let pins = [
        (17, torus),
        (10, torus.queens(7)),
        (13, torus.piece(Piece::Superqueen)),
        (8, torus.shape(Shape::Rectangle { columns: 12 }).queens(4)),
        (12, superqueens),
        (9, plain().queens(4)),
        (10, plain().shape(Shape::Rectangle { columns: 8 })),
        (15, plain().symmetry(Turn::Half)),
        (21, plain().symmetry(Turn::Quarter)),
        (5, cube()),
        (5, cube().toroidal(true).queens(4)),
        (8, cube().queens(2)),
        (11, cube().queens(2)),
    ];
    assert_eq!(
        pins.map(pin),
        [
            (16, 1, 2328315154),
            (88, 7, 434822121),
            (29, 13, 2559268772),
            (48, 4, 2297731533),
            (666, 1, 1507890850),
            (403, 1, 2564897472),
            (428, 1, 1945489256),
            (36, 1, 4005067983),
            (134, 1, 2247100395),
            (1411, 1, 3339244103),
            (223, 4, 2394997519),
            (18079, 1, 1240444023),
            (706, 1, 3402153520)
        ]
    );
    let units = |n| counter(n, torus).job().unwrap().plan.units();
    assert_eq!([23, 25, 29].map(units), [269, 3195, 6671]);
}

#[test]
fn a_count_of_the_most_goes_on_when_more_fit_than_it_began_with() {
    // From 1 the larger placement shows among a unit's first queens, and from 6 in its search.
    for (n, begin_with, most, ways) in [(3, 1, 4, 16), (4, 6, 7, 1344)] {
        let (counter, cancel) = (counter(n, cube()), Cancel::new());
        let kernel = crate::simd::Supported::choose(None).unwrap();
        let plan =
            super::plan(Task::of(&counter.problem, begin_with), true, kernel, &cancel).unwrap();
        let job = Job { plan, most: Some(begin_with), ..counter.job().unwrap() };
        let count = counter.run_job(job, Instant::now(), |_| {}).unwrap();
        assert_eq!((count.queens, count.solutions), (most, ways));
    }
}

#[test]
fn the_largest_counts_can_be_cancelled() {
    for (n, variant) in [(31, plain().toroidal(true)), (32, plain().symmetry(Turn::Half))] {
        let cancel = Cancel::new();
        let counter = counter(n, variant).cancel_with(cancel.clone());
        assert!(matches!(counter.run_with_progress(|_| cancel.cancel()), Err(Error::Cancelled)));
    }
}
