//! A Markov chain over the squares whose rows are permutations. The energy is the number of pairs of
//! equal symbols that share a column, so the solutions are the Latin squares.

use queens_count::random::Random;

use super::ladder::{Chain, Visits, ln_factorial};

/// A symbol is a byte.
pub const MAX_N: u32 = 256;

/// OEIS A002860, from n = 0.
pub const PUBLISHED: [&str; 12] = [
    "1",
    "1",
    "2",
    "12",
    "576",
    "161280",
    "812851200",
    "61479419904000",
    "108776032459082956800",
    "5524751496156892842531225600",
    "9982437658213039871725064756920320000",
    "776966836171770144107444346734230682311065600000",
];

pub struct Latin {
    columns: Vec<Vec<u8>>,
    random: Random,
    clusters: Clusters,
    swaps: Swaps,
}

impl Chain for Latin {
    fn new(n: u32, mut random: Random) -> Self {
        let mut row: Vec<u8> = (0..=u8::MAX).take(n as usize).collect();
        let mut columns = vec![Vec::new(); row.len()];
        for _ in 0..n {
            random.shuffle(&mut row);
            columns.iter_mut().zip(&row).for_each(|(column, &symbol)| column.push(symbol));
        }
        Self { columns, random, clusters: Clusters::new(), swaps: Swaps::new(n as usize) }
    }

    /// Each sweep pairs the columns at random, moves each pair's clusters, and then tries n² swaps.
    fn sweep(&mut self, beta: f64, sweeps: u64, visits: &mut Visits) {
        let factor = (-beta).exp();
        for _ in 0..sweeps {
            // The energy does not depend on the order of the columns.
            self.random.shuffle(&mut self.columns);
            for pair in self.columns.as_chunks_mut().0 {
                self.clusters.flip(pair, (factor * 2f64.powi(64)) as u64, &mut self.random);
            }
            visits.add(self.swaps.sweep(&mut self.columns, factor, &mut self.random));
        }
    }

    fn moves_per_sweep(n: u32) -> u64 {
        u64::from(n * n)
    }

    fn ln_states(n: u32) -> f64 {
        f64::from(n) * ln_factorial(n)
    }

    /// The last clashes vanish where e^β passes n² / 2. Here about four squares in five are Latin.
    fn coldest(n: u32) -> f64 {
        2.0 * f64::from(n).ln()
    }

    /// A rung has at least one sweep, and a larger square needs narrower rungs.
    fn sweeps_needed(n: u32) -> u64 {
        (10 * u64::from(n)).max(1000)
    }

    fn default_sweeps(n: u32) -> u64 {
        const MOVES: u64 = 484_000;
        (MOVES / Self::moves_per_sweep(n)).min(10_000).max(Self::sweeps_needed(n))
    }
}

/// The cluster move, which changes many rows at once.
///
/// Take two columns, and let each row either keep or swap its two symbols there. Two rows that have a
/// symbol in opposite columns gain a clash if just one of them swaps. That is an Ising model, and the
/// move is Swendsen and Wang's: bind each such pair with probability 1 − e^−β, and let a coin decide
/// whether each cluster of bound rows swaps. No move is refused, and even the coldest chain goes from
/// one Latin square to another.
struct Clusters {
    /// Each cluster is a tree of rows.
    parent: [u8; 256],
    /// The last row that has each symbol in the left column.
    last_with: [Option<u8>; 256],
    /// For each row, the one before it that has the same symbol there.
    before: [Option<u8>; 256],
}

impl Clusters {
    fn new() -> Self {
        Self { parent: [0; 256], last_with: [None; 256], before: [None; 256] }
    }

    /// Moves two columns. A pair of rows stays unbound with a probability of `unbound` in 2^64.
    fn flip(&mut self, [left, right]: &mut [Vec<u8>; 2], unbound: u64, random: &mut Random) {
        self.bind(left, right, || random.next_u64() > unbound);
        let coins: [u64; 4] = std::array::from_fn(|_| random.next_u64());
        for (row, (left, right)) in (0..=u8::MAX).zip(left.iter_mut().zip(right)) {
            let root = self.root(row);
            // With no branch, which would be mispredicted half the time.
            let change =
                (*left ^ *right) * (coins[usize::from(root / 64)] >> (root % 64) & 1) as u8;
            (*left, *right) = (*left ^ change, *right ^ change);
        }
    }

    /// Starts afresh, and joins the rows that have a symbol in opposite columns, where `binds`.
    fn bind(&mut self, left: &[u8], right: &[u8], mut binds: impl FnMut() -> bool) {
        self.last_with[..left.len()].fill(None);
        for (row, &symbol) in (0..=u8::MAX).zip(left) {
            self.parent[usize::from(row)] = row;
            self.before[usize::from(row)] = self.last_with[usize::from(symbol)].replace(row);
        }
        for (row, &symbol) in (0..=u8::MAX).zip(right) {
            let mut next = self.last_with[usize::from(symbol)];
            while let Some(other) = next {
                if binds() {
                    let roots = [self.root(row), self.root(other)];
                    self.parent[usize::from(roots[0].max(roots[1]))] = roots[0].min(roots[1]);
                }
                next = self.before[usize::from(other)];
            }
        }
    }

    fn root(&mut self, mut row: u8) -> u8 {
        loop {
            let parent = self.parent[usize::from(row)];
            let grandparent = self.parent[usize::from(parent)];
            if parent == grandparent {
                return parent;
            }
            self.parent[usize::from(row)] = grandparent;
            row = grandparent;
        }
    }
}

/// Swaps of two symbols in a row, aimed at the clashes.
///
/// In a cold square a clash ends only when its column is paired with one that lacks the symbol, and
/// clusters alone wait about n sweeps for that. So a swap draws a symbol, and then prefers the rows in
/// which it clashes and the columns that lack it. Hastings's rule makes up for the preference: the way
/// back is for the displaced symbol to draw the same row and column.
struct Swaps(Vec<Symbol>);

/// Where the n copies of one symbol are.
#[derive(Clone, Default)]
struct Symbol {
    /// By row.
    column_in: Vec<u8>,
    /// By column: the copies, and the XOR of their rows, which is the row of a single one.
    copies: Vec<(u16, u8)>,
    /// The rows whose copy shares its column.
    clashing: Vec<u8>,
    /// The columns with no copy.
    lacking: Vec<u8>,
}

impl Swaps {
    fn new(n: usize) -> Self {
        let symbol = Symbol { column_in: vec![0; n], copies: vec![(0, 0); n], ..Symbol::default() };
        Self(vec![symbol; n])
    }

    /// Tries n² swaps, where `factor` is e^−β. Returns the energy after them.
    fn sweep(&mut self, columns: &mut [Vec<u8>], factor: f64, random: &mut Random) -> u64 {
        let mut energy = self.survey(columns);
        for _ in 0..columns.len().pow(2) {
            energy += self.try_swap(columns, factor, random);
        }
        energy as u64
    }

    /// Finds every symbol anew, and returns the energy.
    fn survey(&mut self, columns: &[Vec<u8>]) -> i32 {
        let mut energy = 0;
        self.0.iter_mut().for_each(|symbol| symbol.copies.fill((0, 0)));
        for (column, cells) in (0..=u8::MAX).zip(columns) {
            for (row, &cell) in (0..=u8::MAX).zip(cells) {
                let symbol = &mut self.0[usize::from(cell)];
                energy += symbol.copies_in(column);
                symbol.put(row, column);
            }
        }
        for symbol in &mut self.0 {
            let all = || (0..=u8::MAX).take(columns.len());
            let copies_in = |column: u8| symbol.copies[usize::from(column)].0;
            symbol.clashing.clear();
            (symbol.clashing)
                .extend(all().filter(|&row| copies_in(symbol.column_in[usize::from(row)]) > 1));
            symbol.lacking.clear();
            symbol.lacking.extend(all().filter(|&column| copies_in(column) == 0));
        }
        energy
    }

    /// Returns the change in energy.
    fn try_swap(&mut self, columns: &mut [Vec<u8>], factor: f64, random: &mut Random) -> i32 {
        let n = columns.len();
        let drawn = random.below(n);
        let mover = &self.0[drawn];
        let (row, to) = (draw(&mover.clashing, n, random), draw(&mover.lacking, n, random));
        let from = mover.column_in[usize::from(row)];
        if from == to {
            return 0;
        }
        let displaced = columns[usize::from(to)][usize::from(row)];
        let other = &self.0[usize::from(displaced)];
        let [mover_leaves, mover_meets] = [from, to].map(|column| mover.copies_in(column));
        let [other_leaves, other_meets] = [to, from].map(|column| other.copies_in(column));
        let change = mover_meets + other_meets - (mover_leaves - 1) - (other_leaves - 1);

        let in_clash = |copies: i32| if copies > 1 { copies } else { 0 };
        let will_clash = other.clashing.len() as i32
            + (in_clash(other_meets + 1) - in_clash(other_meets))
            + (in_clash(other_leaves - 1) - in_clash(other_leaves));
        let will_lack =
            other.lacking.len() as i32 + i32::from(other_leaves == 1) - i32::from(other_meets == 0);
        let there = odds(mover.clashing.len(), mover_leaves > 1, n)
            * odds(mover.lacking.len(), mover_meets == 0, n);
        let back = odds(will_clash as usize, other_meets > 0, n)
            * odds(will_lack as usize, other_leaves == 1, n);
        if random.fraction() * there >= back * factor.powi(change) {
            return 0;
        }
        columns[usize::from(to)][usize::from(row)] = drawn as u8;
        columns[usize::from(from)][usize::from(row)] = displaced;
        self.0[drawn].shift(row, to);
        self.0[usize::from(displaced)].shift(row, from);
        change
    }
}

/// The share of the draws that go to the preferred rows or columns, where there are any.
const AIM: f64 = 0.75;

/// One of n rows or columns.
fn draw(preferred: &[u8], n: usize, random: &mut Random) -> u8 {
    if preferred.is_empty() || random.fraction() >= AIM {
        return random.below(n) as u8;
    }
    preferred[random.below(preferred.len())]
}

/// n times the probability that `draw` gives a certain one, when so many are preferred.
fn odds(preferred: usize, is_preferred: bool, n: usize) -> f64 {
    match (preferred, is_preferred) {
        (0, _) => 1.0,
        (_, false) => 1.0 - AIM,
        (_, true) => 1.0 - AIM + AIM * n as f64 / preferred as f64,
    }
}

impl Symbol {
    fn copies_in(&self, column: u8) -> i32 {
        self.copies[usize::from(column)].0.into()
    }

    fn put(&mut self, row: u8, column: u8) {
        self.column_in[usize::from(row)] = column;
        let (copies, rows) = &mut self.copies[usize::from(column)];
        (*copies, *rows) = (*copies + 1, *rows ^ row);
    }

    fn shift(&mut self, row: u8, to: u8) {
        let from = self.column_in[usize::from(row)];
        let (copies, rows) = &mut self.copies[usize::from(from)];
        (*copies, *rows) = (*copies - 1, *rows ^ row);
        match (*copies, *rows) {
            (0, _) => self.lacking.push(from),
            (1, last) => [row, last].into_iter().for_each(|row| remove(&mut self.clashing, row)),
            _ => remove(&mut self.clashing, row),
        }
        match self.copies[usize::from(to)] {
            (0, _) => remove(&mut self.lacking, to),
            (1, first) => self.clashing.extend([row, first]),
            _ => self.clashing.push(row),
        }
        self.put(row, to);
    }
}

fn remove(list: &mut Vec<u8>, item: u8) {
    let place = list.iter().position(|&other| other == item);
    list.swap_remove(place.expect("the lists follow every swap"));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_stay_permutations_at_the_largest_size() {
        let mut chain = Latin::new(MAX_N, Random::new(1));
        chain.sweep(3.0, 2, &mut Visits::default());
        for row in 0..MAX_N as usize {
            let mut symbols: Vec<u8> = chain.columns.iter().map(|column| column[row]).collect();
            symbols.sort_unstable();
            assert!(symbols.into_iter().eq(0..=255));
        }
    }

    #[test]
    fn the_moves_keep_the_boltzmann_distribution() {
        const ROWS: [[u8; 3]; 6] =
            [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
        let equal = |a: usize, b: usize| (0..3).filter(|&at| ROWS[a][at] == ROWS[b][at]).count();
        let energies = (0..216).map(|square| [square / 36, square / 6 % 6, square % 6]);
        let energies = energies.map(|[a, b, c]| (equal(a, b) + equal(b, c) + equal(a, c)) as f64);
        for beta in [0.0, 0.5, 2.0] {
            let weighted = energies.clone().map(|energy| (energy, (-beta * energy).exp()));
            let z: f64 = weighted.clone().map(|(_, weight)| weight).sum();
            let mean: f64 = weighted.map(|(energy, weight)| energy * weight / z).sum();

            let mut visits = Visits::default();
            Latin::new(3, Random::new(1)).sweep(beta, 50_000, &mut visits);
            assert!((visits.energy as f64 / 5e4 - mean).abs() < 0.03, "β = {beta}");
            assert!((visits.solutions as f64 / 5e4 - 12.0 / z).abs() < 0.01, "β = {beta}");
        }
    }
}
