//! What the ladder needs of a Markov chain, whatever it counts.

use queens_count::random::Random;

/// Wanders over states that each have an energy. Those with none are the solutions.
pub trait Chain {
    /// Starts on a uniformly random state, which is the equilibrium at β = 0. For n from 2.
    fn new(n: u32, random: Random) -> Self;

    /// Samples at the inverse temperature β, and adds the state after each sweep to `visits`.
    fn sweep(&mut self, beta: f64, sweeps: u64, visits: &mut Visits);

    fn moves_per_sweep(n: u32) -> u64;

    /// The logarithm of the number of states.
    fn ln_states(n: u32) -> f64;

    /// A β at which a good share of the states that the chain visits are solutions.
    fn coldest(n: u32) -> f64;

    /// The fewest sweeps at which the bias is small beside the standard error.
    fn sweeps_needed(n: u32) -> u64;

    /// A few seconds' work, unless that is too little.
    fn default_sweeps(n: u32) -> u64;
}

/// Sums over the states that a chain stood on.
#[derive(Clone, Copy, Default)]
pub struct Visits {
    pub states: u64,
    pub energy: u64,
    pub solutions: u64,
}

impl Visits {
    pub fn add(&mut self, energy: u64) {
        self.states += 1;
        self.energy += energy;
        self.solutions += u64::from(energy == 0);
    }
}

pub fn ln_factorial(n: u32) -> f64 {
    (1..=n).map(|factor| f64::from(factor).ln()).sum()
}
