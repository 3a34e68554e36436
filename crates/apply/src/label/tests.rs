use queens_board::testing::reference;
use queens_count::random::Random;
use queens_count::{Cancel, Error};

use super::search::{Backtrack, Repair, Turn};
use super::*;

fn digraph(v: usize, arcs: &[[usize; 2]]) -> Digraph {
    let mut digraph = Digraph::new();
    (0..v).for_each(|vertex| assert_eq!(digraph.add_vertex(&vertex.to_string()), vertex));
    for [tail, head] in arcs {
        digraph.add_arc(&tail.to_string(), &head.to_string());
    }
    digraph
}

/// The definition, word for word.
fn obeys(arcs: &[[usize; 2]], labels: &[usize]) -> bool {
    let ends = |arc: &[usize; 2]| arc.map(|end| labels[end] as i64);
    (0..arcs.len()).all(|i| {
        let [a, b] = ends(&arcs[i]);
        arcs[..i].iter().map(ends).all(|[c, d]| a + b != c + d && b - a != d - c)
    })
}

fn permutations(v: usize) -> Vec<Vec<usize>> {
    (1..=v).fold(vec![vec![]], |shorter, label| {
        let with = |rest: &[usize], place| [&rest[..place], &[label], &rest[place..]].concat();
        shorter.iter().flat_map(|rest| (0..label).map(move |place| with(rest, place))).collect()
    })
}

fn labeling(digraph: &Digraph) -> Option<Labeling> {
    match Labeler::new().label(digraph).unwrap() {
        Outcome::Labeled(labeling) => Some(labeling),
        Outcome::Impossible(_) => None,
    }
}

fn count_labelings(digraph: &Digraph) -> usize {
    let (mut search, mut found) = (Backtrack::new(digraph), std::collections::HashSet::new());
    while let Turn::Found(labels) = search.advance(usize::MAX) {
        found.insert(labels.iter().map(|label| labels.len() - 1 - label).collect());
        found.insert(labels);
    }
    found.len()
}

/// It has no loop and no opposite arcs.
fn random_digraph(v: usize, arcs: usize, random: &mut Random) -> Digraph {
    let mut pairs: Vec<_> = (0..v).flat_map(|a| (0..a).map(move |b| [a, b])).collect();
    random.shuffle(&mut pairs);
    pairs[..arcs].iter_mut().for_each(|pair| random.shuffle(pair));
    digraph(v, &pairs[..arcs])
}

#[test]
fn every_digraph_of_up_to_four_vertices_gets_the_answer_of_brute_force() {
    for v in 0..=4 {
        let (all, mut most_arcs) = (permutations(v), 0);
        for set in 0..1u32 << (v * v) {
            let arcs: Vec<_> = (0..v * v)
                .filter(|bit| set >> bit & 1 == 1)
                .map(|bit| [bit / v, bit % v])
                .collect();
            let found = labeling(&digraph(v, &arcs));
            assert_eq!(found.is_some(), all.iter().any(|labels| obeys(&arcs, labels)), "{arcs:?}");
            if let Some(Labeling { labels, .. }) = found {
                assert!(all.contains(&labels) && obeys(&arcs, &labels), "{arcs:?}");
                most_arcs = most_arcs.max(arcs.len());
            }
        }
        assert_eq!(most_arcs, [0, 1, 2, 4, 6][v], "the bound is reached");
    }
}

#[test]
fn the_pruning_loses_no_labeling_of_a_dense_digraph() {
    let (all, mut random, mut labeled) = (permutations(7), Random::new(1), 0);
    for arcs in (7..=12).cycle().take(120) {
        let digraph = random_digraph(7, arcs, &mut random);
        let expected = all.iter().filter(|labels| obeys(digraph.arcs(), labels)).count();
        assert_eq!(count_labelings(&digraph), expected, "{:?}", digraph.arcs());
        assert_eq!(labeling(&digraph).is_some(), expected > 0, "{:?}", digraph.arcs());
        labeled += usize::from(expected > 0);
    }
    assert!((30..100).contains(&labeled), "{labeled}");
}

/// The ways to write n as a sum of parts up to `largest`.
fn partitions(n: usize, largest: usize) -> Vec<Vec<usize>> {
    if n == 0 {
        return vec![vec![]];
    }
    let with =
        |part| partitions(n - part, part).into_iter().map(move |rest| [rest, vec![part]].concat());
    (1..=largest.min(n)).flat_map(with).collect()
}

/// A labeled union of cycles is a board, with a queen on (tail, head) for each arc. Labelings that
/// differ by a symmetry of the digraph give the same board.
#[test]
fn the_labelings_of_unions_of_cycles_are_the_solutions() {
    for n in 1..=9 {
        let mut boards = 0;
        for lengths in partitions(n, n) {
            let (mut arcs, mut symmetries) = (Vec::new(), 1);
            for (place, &length) in lengths.iter().enumerate() {
                let first = arcs.len();
                arcs.extend((0..length).map(|step| [first + step, first + (step + 1) % length]));
                symmetries *= length * lengths[..=place].iter().filter(|&&l| l == length).count();
            }
            let labelings = count_labelings(&digraph(n, &arcs));
            assert_eq!(labelings % symmetries, 0, "{lengths:?}");
            boards += labelings / symmetries;
        }
        assert_eq!(boards as u128, reference::count(n, |_, _| true), "n = {n}");
    }
}

#[test]
fn stars_and_matchings_need_no_search() {
    for k in (1..=100).chain([999, 1000]) {
        for family in [Digraph::star, Digraph::matching] {
            assert_eq!(labeling(&family(k).unwrap()).unwrap().method, "construction", "K = {k}");
        }
    }
    let any_way = digraph(6, &[[0, 2], [2, 1], [3, 2], [2, 2], [2, 4]]);
    assert_eq!(labeling(&any_way).unwrap().method, "construction");
    assert!(Digraph::star(0).is_err() && Digraph::matching(Digraph::MAX_K + 1).is_err());
}

#[test]
fn triangles_have_a_labeling_unless_they_are_one_or_three() {
    let method = |k| labeling(&Digraph::triangles(k).unwrap()).map(|labeling| labeling.method);
    assert!((1..=20).chain([999]).all(|k| method(k).is_some() == (k != 1 && k != 3)));
    for n in (3..=55).filter(|n| n % 3 != 2) {
        assert_eq!(method(n * (n - 1) / 3), Some("construction"), "n = {n}");
    }
}

#[test]
fn the_bound_is_reached_at_a_size_past_brute_force() {
    let arcs: Vec<_> = (0..200).map(|x| [0, x]).chain((2..200).map(|x| [1, x])).collect();
    assert!(arcs.len() == 2 * 200 - 2 && labeling(&digraph(200, &arcs)).is_some());
}

#[test]
fn the_local_search_takes_loops_and_busy_vertices() {
    let arcs: Vec<_> = (0..40).map(|vertex| [vertex / 5, vertex]).collect();
    let labels = Repair::new(&digraph(40, &arcs), Random::new(1)).advance(1 << 26, 0.5).unwrap();
    assert!(obeys(&arcs, &labels));
}

#[test]
fn each_obstacle_is_named() {
    let obstacle = |v, arcs: &[[usize; 2]]| match Labeler::new().label(&digraph(v, arcs)).unwrap() {
        Outcome::Impossible(obstacle) => obstacle,
        labeled => panic!("{labeled:?}"),
    };
    let too_many = Obstacle::TooManyArcs { arcs: 3, vertices: 2 };
    assert_eq!(obstacle(2, &[[0, 0], [0, 1], [1, 1]]), too_many);
    assert_eq!(obstacle(3, &[[0, 0], [2, 2]]), Obstacle::TwoLoops("0".into(), "2".into()));
    assert_eq!(obstacle(3, &[[1, 2], [2, 1]]), Obstacle::OppositeArcs("1".into(), "2".into()));
    assert_eq!(obstacle(3, &[[0, 1], [1, 2], [2, 0]]), Obstacle::Exhausted);
    let ring = (0..100).map(|x| [x, (x + 1) % 100]).chain((0..50).map(|x| [x, x + 50]));
    assert_eq!(obstacle(100, &ring.collect::<Vec<_>>()), Obstacle::Crowded);
}

#[test]
fn the_check_refuses_each_kind_of_wrong_labeling() {
    let two_arcs = digraph(4, &[[0, 1], [2, 3]]);
    assert!(two_arcs.is_queen_labeling(&[1, 2, 4, 3]));
    let wrong: [&[usize]; 5] =
        [&[1, 2, 3, 4], &[1, 4, 2, 3], &[0, 1, 3, 2], &[1, 2, 4, 2], &[1, 2]];
    assert!(wrong.iter().all(|labels| !two_arcs.is_queen_labeling(labels)));
}

#[test]
fn a_search_can_be_cancelled() {
    let (cancel, hard) = (Cancel::new(), random_digraph(100, 140, &mut Random::new(1)));
    cancel.cancel();
    assert!(matches!(Labeler::new().cancel_with(cancel).label(&hard), Err(Error::Cancelled)));
}
