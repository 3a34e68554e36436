//! A Markov chain over the boards that have one queen in each row and each column.

use queens_count::random::Random;

use super::ladder::{Chain, Visits, ln_factorial};

const COMMON_RISES: usize = 16;

/// The Metropolis rule at one inverse temperature β: a move that adds `rise` attacks is taken with
/// probability e^(−β · rise).
struct Rule {
    factor: f64,
    /// Out of 2^32, for each of the common rises.
    odds: [u64; COMMON_RISES],
}

impl Rule {
    fn new(beta: f64) -> Self {
        let factor = (-beta).exp();
        Self { factor, odds: std::array::from_fn(|rise| odds(factor, rise)) }
    }

    /// False if the draw refuses this change and all greater ones.
    fn may_take(&self, change: i32, draw: u32) -> bool {
        u64::from(draw) < self.odds[change.clamp(0, COMMON_RISES as i32 - 1) as usize]
    }

    fn takes(&self, change: i32, draw: u32) -> bool {
        let rise = change.max(0) as usize;
        u64::from(draw) < self.odds.get(rise).copied().unwrap_or_else(|| odds(self.factor, rise))
    }
}

fn odds(factor: f64, rise: usize) -> u64 {
    (factor.powi(rise as i32) * 2f64.powi(32)).round() as u64
}

pub struct Queens {
    /// A permutation of 0 to n − 1.
    columns: Vec<u32>,
    /// The queens on each diagonal, at the places that `diagonals` gives.
    queens: Vec<i32>,
    /// The pairs of queens that share a diagonal.
    energy: i32,
    random: Random,
    /// A random number for each move of a sweep.
    draws: Vec<u32>,
}

/// The two diagonals through a square. Both are below 4n.
fn diagonals(n: usize, row: usize, column: usize) -> [usize; 2] {
    [row + column, 3 * n + row - column]
}

impl Chain for Queens {
    fn new(n: u32, mut random: Random) -> Self {
        assert!(n >= 2, "a swap needs two rows");
        let mut columns: Vec<u32> = (0..n).collect();
        random.shuffle(&mut columns);
        let n = columns.len();
        let (mut queens, mut energy) = (vec![0; 4 * n], 0);
        for (row, &column) in columns.iter().enumerate() {
            for diagonal in diagonals(n, row, column as usize) {
                energy += queens[diagonal];
                queens[diagonal] += 1;
            }
        }
        Self { columns, queens, energy, random, draws: vec![0; n.next_multiple_of(2)] }
    }

    /// Each sweep draws a distance, and offers every row a swap with the row that far below it,
    /// round the board's edge.
    fn sweep(&mut self, beta: f64, sweeps: u64, visits: &mut Visits) {
        let rule = &Rule::new(beta);
        for _ in 0..sweeps {
            let distance = 1 + self.random.below(self.columns.len() - 1);
            // Drawn ahead, to keep the generator's state out of the hot loop's registers.
            for pair in self.draws.as_chunks_mut().0 {
                let bits = self.random.next_u64();
                *pair = [bits as u32, (bits >> 32) as u32];
            }
            self.offer_swaps(rule, distance);
            visits.add(self.energy as u64);
        }
    }

    fn moves_per_sweep(n: u32) -> u64 {
        n.into()
    }

    fn ln_states(n: u32) -> f64 {
        ln_factorial(n)
    }

    /// The mean energy falls as n · e^−β. Here about two boards in five are solutions.
    fn coldest(n: u32) -> f64 {
        f64::from(n).ln() + 1.0
    }

    fn sweeps_needed(n: u32) -> u64 {
        (150 * u64::from(n.isqrt())).max(1000)
    }

    /// Small boards need less.
    fn default_sweeps(n: u32) -> u64 {
        const MOVES: u64 = 17_280_000;
        (MOVES / u64::from(n)).min(24_000 * u64::from(n)).max(Self::sweeps_needed(n))
    }
}

impl Queens {
    #[inline(never)]
    fn offer_swaps(&mut self, rule: &Rule, distance: usize) {
        let (columns, queens) = (&mut self.columns[..], &mut self.queens[..]);
        let n = columns.len();
        for (row, &draw) in self.draws[..n].iter().enumerate() {
            let other = (row + distance).min((row + distance).wrapping_sub(n));
            let (column, others_column) = (columns[row] as usize, columns[other] as usize);
            let queens_on =
                |row, column| diagonals(n, row, column).map(|at| queens[at]).iter().sum::<i32>();
            // The two queens count themselves on the four diagonals that they leave.
            let least_change = queens_on(row, others_column) + queens_on(other, column)
                - (queens_on(row, column) + queens_on(other, others_column) - 4);
            if rule.may_take(least_change, draw) {
                self.energy += settle(columns, queens, [row, other], least_change, |change| {
                    rule.takes(change, draw)
                });
            }
        }
    }
}

/// Swaps the rows if `takes` the change in energy, and returns the change that was made. Few moves
/// get this far, and the loop over the rest is faster without it.
#[inline(never)]
fn settle(
    columns: &mut [u32],
    queens: &mut [i32],
    [row, other]: [usize; 2],
    least_change: i32,
    takes: impl Fn(i32) -> bool,
) -> i32 {
    let (column, others_column) = (columns[row] as usize, columns[other] as usize);
    // Queens that attack each other still do after the swap. `least_change` has taken that attack
    // off twice, and has not put it back.
    let mutual = row.abs_diff(other) == column.abs_diff(others_column);
    let change = least_change + 2 * i32::from(mutual);
    if !takes(change) {
        return 0;
    }
    columns.swap(row, other);
    for (row, from, to) in [(row, column, others_column), (other, others_column, column)] {
        diagonals(columns.len(), row, from).iter().for_each(|&at| queens[at] -= 1);
        diagonals(columns.len(), row, to).iter().for_each(|&at| queens[at] += 1);
    }
    change
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_energy_stays_the_number_of_attacking_pairs() {
        for (n, beta) in [(2, 0.0), (4, 0.0), (9, 1.0), (40, 0.3)] {
            let mut chain = Queens::new(n, Random::new(1));
            for _ in 0..100 {
                chain.sweep(beta, 1, &mut Visits::default());
                let pairs = (0..n as usize).flat_map(|a| (0..a).map(move |b| (a, b)));
                let attacks = pairs.filter(|&(a, b)| {
                    chain.columns[a].abs_diff(chain.columns[b]) as usize == a - b
                });
                assert_eq!(chain.energy as usize, attacks.count());
            }
        }
    }
}
