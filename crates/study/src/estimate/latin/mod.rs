//! A Markov chain over the squares whose rows are permutations. The energy is the number of pairs of
//! equal symbols that share a column, so the solutions are the Latin squares.

mod clusters;
mod swaps;

use queens_count::random::Random;

use super::chain::{Chain, Visits, ln_factorial};
use clusters::Clusters;
use swaps::Swaps;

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
