//! Solutions without a search.

use queens_count::random::Random;

use crate::trial::{Found, Stop, Trial};

pub(crate) fn formula(trial: &mut Trial) -> Found {
    trial.count(trial.n as u64);
    Ok(formula_columns(trial.n as u32))
}

/// The explicit construction: the even columns and then the odd ones, counted from 1, so that each
/// queen is a knight's move from the last. Where n modulo 6 is 2 or 3, a few columns change places.
pub(crate) fn formula_columns(n: u32) -> Option<Vec<u32>> {
    if matches!(n, 2 | 3) {
        return None;
    }
    let mut columns: Vec<u32> = (1..n).step_by(2).chain((0..n).step_by(2)).collect();
    let (even, odd) = columns.split_at_mut(n as usize / 2);
    match n % 6 {
        // 3 1 7 9 … 5
        2 => {
            odd.swap(0, 1);
            odd[2..].rotate_left(1);
        }
        // 4 6 … 2, then 5 7 … 1 3
        3 => {
            even.rotate_left(1);
            odd.rotate_left(2);
        }
        _ => {}
    }
    Some(columns)
}

/// Solutions made by operations on permutations, with no search.
///
/// - A *modular map* r ↦ a·r + b (mod n) is a solution, even on a torus, if a − 1, a and a + 1 have
///   no factor in common with n. There are such maps wherever 6 has none.
/// - The *product* puts a copy of a toroidal solution in the place of each queen of any solution.
/// - Three *edge operations* reach the other sizes: to cut off a corner's queen with its row and
///   column, to add one, and to join half of a map to its own half turn.
#[derive(Clone, Copy)]
pub(super) struct Group {
    /// Whether a is a multiplier for the modulus n.
    pub is_multiplier: fn(u64, u64) -> bool,
    /// Whether products may be used, and the edge operations.
    pub products: bool,
    pub edges: bool,
}

impl Group {
    pub const TUNED: Self = Self { is_multiplier, products: true, edges: true };

    pub fn search(self, trial: &mut Trial) -> Found {
        let columns = self.build(trial.n as u64, &mut trial.random).ok_or(Stop::Spent)?;
        trial.count(trial.n as u64);
        Ok(Some(columns.into_iter().map(|column| column as u32).collect()))
    }

    /// `None` for n = 2 and 3, and where the size needs an operation that may not be used.
    fn build(self, n: u64, random: &mut Random) -> Option<Vec<u64>> {
        let divisors = (2..=n.isqrt()).filter(|&d| n.is_multiple_of(d)).flat_map(|d| [d, n / d]);
        let inner_sizes: Vec<u64> = divisors.filter(|&d| has_maps(d) && n / d >= 4).collect();
        let mut board = match n {
            0 | 1 => (0..n).collect(),
            2 | 3 => return None,
            _ if self.products && !inner_sizes.is_empty() => {
                let size = inner_sizes[random.below(inner_sizes.len())];
                product(&self.build(n / size, random)?, &self.modular_map(size, random))
            }
            _ if has_maps(n) => self.modular_map(n, random),
            _ if !self.edges => return None,
            _ if has_maps(n + 1) => without_corner(&self.modular_map(n + 1, random)),
            _ if n.is_multiple_of(2) => folded_map(n),
            // The folded map has no queen on the main diagonal.
            _ => folded_map(n - 1).into_iter().chain([n - 1]).collect(),
        };
        if random.below(2) == 1 {
            board.reverse();
        }
        Some(board)
    }

    /// A random one, for n from 5 that [`has_maps`]. 2 is always a multiplier there.
    fn modular_map(self, n: u64, random: &mut Random) -> Vec<u64> {
        let mut draw = || random.below(n as usize) as u64;
        let a = std::iter::repeat_with(&mut draw).find(|&a| (self.is_multiplier)(a, n));
        let (a, b) = (a.expect("the draws do not end"), draw());
        (0..n).map(|row| (a * row + b) % n).collect()
    }
}

fn has_maps(n: u64) -> bool {
    are_coprime(n, 6)
}

fn are_coprime(a: u64, b: u64) -> bool {
    if b == 0 { a == 1 } else { are_coprime(b, a % b) }
}

fn is_multiplier(a: u64, n: u64) -> bool {
    [a + n - 1, a, a + 1].into_iter().all(|slope| are_coprime(slope, n))
}

fn product(outer: &[u64], toroidal: &[u64]) -> Vec<u64> {
    let size = toroidal.len() as u64;
    outer
        .iter()
        .flat_map(|block| toroidal.iter().map(move |column| block * size + column))
        .collect()
}

/// Shifts a toroidal solution until its first queen is in the corner, and cuts that off.
fn without_corner(toroidal: &[u64]) -> Vec<u64> {
    let n = toroidal.len() as u64;
    toroidal[1..].iter().map(|column| (column + n - toroidal[0]) % n - 1).collect()
}

/// Where n modulo 6 is 2: r ↦ 2r + n/2 − 1 on the upper half, and its half turn below.
fn folded_map(n: u64) -> Vec<u64> {
    let upper = (0..n / 2).map(|row| (2 * row + n / 2 - 1) % n);
    upper.clone().chain(upper.rev().map(|column| n - 1 - column)).collect()
}
