//! Each method works by its own mechanism: with that switched off, it does worse.

use std::collections::BTreeSet;

use queens_board::{Board, Position, Problem, Square};
use queens_count::Cancel;

use crate::Budget;
use crate::arrangement::{Arrangement, Space};
use crate::construction::Group;
use crate::local::{Annealing, Orbits, PSystem};
use crate::neural::{InverseDelayed, Squids};
use crate::population::{Cuckoos, Evolution, Genetic, Leaf, Swarm};
use crate::tree::{DfsBfs, Filter, wirth, wirth_lists, wirth_mirror};
use crate::trial::{Found, Trial, conflicts};

/// The steps of a run that came to an answer within the budget.
fn steps(
    problem: Problem,
    seed: u64,
    most: u64,
    search: impl Fn(&mut Trial) -> Found,
) -> Option<u64> {
    let cancel = Cancel::new();
    let mut trial = Trial::new(&problem, seed, Budget::default().steps(most), &cancel);
    let found = search(&mut trial).ok()?;
    assert!(found.is_none_or(|columns| columns.len() == trial.n && conflicts(&columns) == 0));
    Some(trial.steps())
}

/// Checks that each reduced form needs more than 1.5 times the steps of the whole one, over the
/// same seeds. It is stopped once it has had that many.
#[track_caller]
fn assert_needed<M: Copy>(
    (n, seeds): (u32, u64),
    search: fn(M, &mut Trial) -> Found,
    whole: M,
    reduced: &[M],
) {
    let finishes_in = |method, most: u64| {
        (0..seeds).try_fold(0, |used, seed| {
            let left = most.checked_sub(used)?;
            Some(used + steps(n.into(), seed, left, |trial| search(method, trial))?)
        })
    };
    let needed = finishes_in(whole, 50_000_000).expect("the whole method solves every seed");
    for (place, &method) in reduced.iter().enumerate() {
        assert_eq!(finishes_in(method, needed * 3 / 2), None, "form {place}, against {needed}");
    }
}

/// The steps of a run for each of so many seeds.
fn total(n: u32, seeds: u64, search: &dyn Fn(&mut Trial) -> Found) -> u64 {
    (0..seeds).map(|seed| steps(n.into(), seed, 1 << 30, search).unwrap()).sum()
}

/// The docs say so of both.
#[test]
fn breadth_and_long_flights_cost_more_than_they_gain() {
    let [depth_alone, both] = [DfsBfs { breadth: 1, ..DfsBfs::TUNED }, DfsBfs::TUNED]
        .map(|method| total(100, 40, &|trial| method.search(trial)));
    assert!(depth_alone < both, "{depth_alone}, {both}");
    let [one_swap, levy] = [Cuckoos { flight: |_, _| 1, ..Cuckoos::TUNED }, Cuckoos::TUNED]
        .map(|method| total(100, 10, &|trial| method.search(trial)));
    assert!(one_swap < levy, "{one_swap}, {levy}");
}

#[test]
fn the_mirror_halves_a_proof() {
    // No solution for n = 6 has a queen in a corner, and this leaves the first row no other square.
    let mut forbidden = (1..5).map(|column| Square::new(0, column));
    let position =
        forbidden.try_fold(Position::empty(6).unwrap(), Position::with_forbidden).unwrap();
    let [plain, mirror] = [wirth, wirth_mirror]
        .map(|search| steps(position.clone().into(), 0, 1000, search).unwrap());
    assert_eq!(plain, 2 * mirror);
}

#[test]
fn lists_spare_tests_and_filtering_spares_queens() {
    assert_needed(
        (16, 1),
        |search, trial| search(trial),
        wirth_lists as fn(&mut Trial) -> Found,
        &[wirth_mirror],
    );
    let [ahead, blind] = [true, false].map(|looks_ahead| {
        steps(16.into(), 0, 20_000, |trial| Filter { looks_ahead }.search(trial)).unwrap()
    });
    // Without looking ahead, it places the queens of the textbook search.
    assert!(blind == 10_052 && ahead < blind * 4 / 5, "{ahead}, {blind}");
}

#[test]
fn dfs_bfs_needs_its_pattern_and_its_search() {
    let whole = DfsBfs::TUNED;
    let reduced = [
        DfsBfs { searched_rows: |n| n, ..whole },
        DfsBfs { searched_rows: |_| 0, depth: 0, ..whole },
    ];
    assert_needed((39, 10), DfsBfs::search, whole, &reduced);
}

#[test]
fn orbit_needs_its_memory_but_boards_would_serve_as_well_as_orbits() {
    assert_needed((20, 10), Orbits::search, Orbits::TUNED, &[Orbits { signature: None }]);
    let [orbits, boards] = [Orbits::TUNED, Orbits { signature: Some(|board| board) }]
        .map(|method| total(20, 20, &|trial| method.search(trial)));
    assert!(orbits.abs_diff(boards) < orbits / 10, "{orbits}, {boards}");

    let images = Board::new([0, 2, 4, 1, 5, 3, 6, 7]).unwrap().orbit();
    assert_eq!(images.len(), 8);
    assert_eq!(
        BTreeSet::from_iter(images.into_iter().map(Orbits::TUNED.signature.unwrap())).len(),
        1
    );
}

#[test]
fn group_needs_its_multipliers_and_edges_and_gets_variety_from_products() {
    let solution = |group: Group, n: u32, seed| {
        let cancel = Cancel::new();
        let columns = group.search(&mut Trial::new(&n.into(), seed, Budget::default(), &cancel));
        columns.ok()?.filter(|columns| columns.len() == n as usize && conflicts(columns) == 0)
    };
    let sizes = |group| (4..604).filter_map(|n| solution(group, n, n.into())).count();
    let whole = Group::TUNED;
    assert_eq!([sizes(whole), sizes(Group { edges: false, ..whole })], [600, 200]);
    assert!(sizes(Group { is_multiplier: |_, _| true, edges: false, ..whole }) < 170);

    let boards =
        |group| BTreeSet::from_iter((0..200).map(|seed| solution(group, 20, seed).unwrap())).len();
    assert_eq!([boards(whole), boards(Group { products: false, ..whole })], [20, 2]);
}

#[test]
fn genetic_needs_crossover_and_mutation() {
    let whole = Genetic::TUNED;
    let reduced = [Genetic { crossover: 0.0, ..whole }, Genetic { mutation: 0.0, ..whole }];
    assert_needed((50, 10), Genetic::search, whole, &reduced);
}

#[test]
fn cuckoo_needs_levy_flights_and_the_nests_of_others() {
    let whole = Cuckoos::TUNED;
    // A Lévy flight is 2 to 3 swaps long on average.
    let light_tailed = Cuckoos { flight: |_, random| random.within(2..4), ..whole };
    let reduced =
        [light_tailed, Cuckoos { flight: |_, _| 0, ..whole }, Cuckoos { parasitism: 0.0, ..whole }];
    assert_needed((40, 6), Cuckoos::search, whole, &reduced);
}

#[test]
fn annealing_needs_cooling_and_on_a_board_with_traps_heat() {
    let whole = Annealing::TUNED;
    assert_needed((50, 10), Annealing::search, whole, &[Annealing { cooling: 1.0, ..whole }]);
    assert_needed(
        (6, 40),
        Annealing::search,
        whole,
        &[Annealing { first_temperature: 0.0, ..whole }],
    );
}

#[test]
fn swarm_needs_attraction_and_annealing() {
    let whole = Swarm::TUNED;
    let reduced = [Swarm { attraction: 0.0, ..whole }, Swarm { stages: 0, ..whole }];
    assert_needed((200, 5), Swarm::search, whole, &reduced);
}

#[test]
fn evolution_needs_differences_and_not_just_as_many_moves() {
    let none = Evolution { difference: |_, _, _| Vec::new() };
    let random = Evolution {
        difference: |to, from, random| {
            let (moves, n) = ((Evolution::TUNED.difference)(to, from, random), to.order().len());
            moves.iter().map(|_| (random.below(n), random.below(n))).collect()
        },
    };
    assert_needed((30, 4), Evolution::search, Evolution::TUNED, &[none, random]);
}

#[test]
fn photosynthetic_needs_its_crossover_and_its_mutation() {
    let reduced = [Leaf { fixation: |_| 0.0 }, Leaf { fixation: |_| 1.0 }];
    assert_needed((50, 10), Leaf::search, Leaf::TUNED, &reduced);
}

#[test]
fn membrane_needs_the_tokens_by_which_the_gains_of_its_rules_add_up() {
    let reckless = PSystem { tokens: false };
    assert_needed((100, 10), PSystem::search, PSystem::TUNED, &[reckless]);

    let gains_add_up = |system: PSystem, seed| {
        let (problem, cancel) = (Problem::new(100), Cancel::new());
        let mut trial = Trial::new(&problem, seed, Budget::default(), &cancel);
        let (space, mut order) = (Space::new(&trial), Vec::from_iter(0..100));
        trial.random.shuffle(&mut order);
        let mut board = Arrangement::new(&space, order);
        let rules =
            system.rules_that_fire(&space, &mut board, Vec::from_iter(0..100).as_chunks().0);
        assert!(rules.len() >= 5, "many rules fire at once");
        let before = board.conflicts();
        let gains: u64 = rules.iter().map(|&[a, b]| before - board.conflicts_after(a, b)).sum();
        rules.iter().for_each(|&[a, b]| board.swap(a, b));
        board.conflicts() + gains == before
    };
    assert!((0..20).all(|seed| gains_add_up(PSystem::TUNED, seed)));
    assert!(!(0..20).all(|seed| gains_add_up(reckless, seed)));
}

#[test]
fn squid_needs_the_oscillation() {
    assert_needed((8, 10), Squids::search, Squids::TUNED, &[Squids { oscillates: false }]);
}

#[test]
fn inverse_delayed_needs_the_negative_resistance() {
    let hopfield = InverseDelayed { resistance: -InverseDelayed::TUNED.resistance };
    assert_needed((20, 10), InverseDelayed::search, InverseDelayed::TUNED, &[hopfield]);
}
