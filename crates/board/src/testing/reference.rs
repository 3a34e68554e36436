//! The obvious backtracking counter. It shares no code and no trick with the engines.

/// The solutions on an n × n board that use only squares for which `allowed(row, column)` holds.
pub fn count(n: usize, allowed: impl Fn(usize, usize) -> bool) -> u128 {
    let mut solutions = 0;
    for_each_solution(n, allowed, |_| solutions += 1);
    solutions
}

/// Visits those solutions in lexicographic order, each as the column of every row's queen.
pub fn for_each_solution(
    n: usize,
    allowed: impl Fn(usize, usize) -> bool,
    mut visit: impl FnMut(&[usize]),
) {
    extend(n, &mut Vec::new(), &allowed, &mut visit);
}

fn extend(
    n: usize,
    queens: &mut Vec<usize>,
    allowed: &impl Fn(usize, usize) -> bool,
    visit: &mut impl FnMut(&[usize]),
) {
    let row = queens.len();
    if row == n {
        return visit(queens);
    }
    for column in 0..n {
        let attacks = |(r, &c): (usize, &usize)| c == column || c.abs_diff(column) == row - r;
        if allowed(row, column) && !queens.iter().enumerate().any(attacks) {
            queens.push(column);
            extend(n, queens, allowed, visit);
            queens.pop();
        }
    }
}
