//! Labelings that need no search. They go by a digraph's shape, whatever its names and order.

use super::digraph::Digraph;

/// Labels from 0, if the digraph is of a family that has a construction.
pub fn labels(digraph: &Digraph) -> Option<Vec<usize>> {
    let degrees = digraph.degrees();
    let mut labels = vec![None; degrees.len()];
    let settled = (star(digraph).or_else(|| matching(digraph, &degrees)))
        .or_else(|| triangles(digraph, &degrees))?;
    for &(vertex, label) in &settled {
        labels[vertex] = Some(label);
    }
    // The other vertices can have any of the labels that are left.
    let mut spare = settled.len()..;
    labels.into_iter().map(|label| label.or_else(|| spare.next())).collect()
}

/// Vertices, and their labels from 0 up.
type Settled = Vec<(usize, usize)>;

/// If one vertex is on every arc, it gets 0. An arc to the label x then has the sum x and the
/// difference x, and an arc from it has x and −x. The digraph must have no opposite arcs.
fn star(digraph: &Digraph) -> Option<Settled> {
    let Some(first) = digraph.arcs().first() else { return Some(Vec::new()) };
    let is_centre = |vertex: &&usize| digraph.arcs().iter().all(|arc| arc.contains(vertex));
    first.iter().find(is_centre).map(|&centre| vec![(centre, 0)])
}

/// For an odd number k of arcs, arc i joins i and 2k − 1 − (2i mod k). Modulo k the sums are −1 − i,
/// so they differ. The distance between the ends falls by 3 from arc to arc within each half of the
/// arcs, and the two halves point opposite ways. An even number has one more arc, on the two greatest
/// labels: no other has its sum, or its difference of −1.
fn matching(digraph: &Digraph, degrees: &[usize]) -> Option<Settled> {
    if degrees.iter().any(|&degree| degree > 1) {
        return None;
    }
    let k = 2 * digraph.arcs().len().div_ceil(2) - 1;
    let ends = |i: usize| match 2 * k - 1 - 2 * i % k {
        _ if i == k => [2 * k + 1, 2 * k],
        far if 2 * i < k => [i, far],
        far => [far, i],
    };
    Some((0..).zip(digraph.arcs()).flat_map(|(i, arc)| arc.iter().copied().zip(ends(i))).collect())
}

/// For K directed 3-cycles, if ω² + ω + 1 = 0 has a root modulo m = 3K + 1. Then x → ωx parts 1 to 3K
/// into 3-cycles. Even modulo m its sums (ω + 1)x differ, and so do its differences (ω − 1)x, since
/// (ω + 1)ω = −1 and (ω − 1)(ω + 2) = −3 are units. For 3K = n(n − 1), one root is n − 1.
fn triangles(digraph: &Digraph, degrees: &[usize]) -> Option<Settled> {
    let mut next = vec![None; degrees.len()];
    for &[tail, head] in digraph.arcs() {
        if tail == head || degrees[tail] != 2 || next[tail].replace(head).is_some() {
            return None;
        }
    }
    let mut cycles = Vec::new();
    for &[first, second] in digraph.arcs() {
        let third = next[second].filter(|&third| next[third] == Some(first))?;
        if first < second.min(third) {
            cycles.push([first, second, third]);
        }
    }
    let modulus = 3 * cycles.len() as u64 + 1;
    let root = (1..modulus).find(|root| (root * root + root + 1).is_multiple_of(modulus))?;
    let orbits = (1..modulus)
        .map(|x| [x, x * root % modulus, x * root % modulus * root % modulus])
        .filter(|&[x, y, z]| x < y.min(z));
    let labels = orbits.flatten().map(|x| x as usize - 1);
    Some(cycles.into_iter().flatten().zip(labels).collect())
}
