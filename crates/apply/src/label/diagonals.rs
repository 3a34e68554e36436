//! A labeling as a board. With labels from 0, an arc is a piece on the square (tail, head) of a
//! v × v board, and its sum and its difference are the two diagonals through that square.

/// The diagonals of both directions, in one table.
pub fn count(v: usize) -> usize {
    4 * v
}

/// Where the table has the sum and the difference of an arc whose ends have these labels.
pub fn through(v: usize, [tail, head]: [usize; 2]) -> [usize; 2] {
    [tail + head, 3 * v - 1 + head - tail]
}

/// 0, v − 1, 1, v − 2, …: the labels from the farthest from the middle to the nearest.
pub fn outermost(v: usize, rank: usize) -> usize {
    if rank.is_multiple_of(2) { rank / 2 } else { v - 1 - rank / 2 }
}

/// Whether the arcs cannot reach far enough from the board's centre to find diagonals of their own.
///
/// Let x be twice a label's distance from the middle label, and s and d the distances of an arc's
/// diagonals from the two long ones. Then 2(s² + d²) = x(tail)² + x(head)². The left side, over all
/// arcs, is least if the arcs that remain take the innermost diagonals that are free. The right is
/// greatest if the busiest vertices that remain take the outermost labels that are free.
///
/// `degree_at` has the degree of the vertex with each label, where that is settled. `degrees_left`
/// has those of the rest, the greatest first.
pub fn is_crowded(
    taken: &[bool],
    arcs_left: usize,
    degree_at: &[Option<usize>],
    mut degrees_left: impl Iterator<Item = usize>,
) -> bool {
    let v = degree_at.len();
    let square = |distance: usize| (distance as u128).pow(2);
    let reach: u128 = (0..v)
        .map(|rank| {
            let label = outermost(v, rank);
            let degree = degree_at[label].or_else(|| degrees_left.next()).unwrap_or(0);
            degree as u128 * square((2 * label).abs_diff(v - 1))
        })
        .sum();
    let mut needed = 0;
    for taken in taken.chunks(2 * v) {
        let mut left = arcs_left;
        for diagonal in (0..2 * v - 1).rev().map(|rank| outermost(2 * v - 1, rank)) {
            if taken[diagonal] || left > 0 {
                left -= usize::from(!taken[diagonal]);
                needed += 2 * square(diagonal.abs_diff(v - 1));
            }
        }
    }
    needed > reach
}
