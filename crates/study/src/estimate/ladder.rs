//! A Markov chain's way down a ladder of temperatures and back up, whatever the chain counts.
//!
//! Z(β) is the sum of e^(−β · energy) over all states, so Z(0) is their number. Across a narrow rung,
//! the ratio of the two values of Z is e^(−width · mean energy). At the coldest β, the count is Z times
//! the share of the time that the chain spends on solutions.
//!
//! A chain lags behind its temperature: its energy is too high while it cools, and too low while it
//! warms. Each rung is measured both ways, so that the lag cancels, and no rung needs a burn-in.

use queens_count::random::Random;
use queens_count::run::{Meter, Stopped};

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

/// Enough to make the error of the rungs' width negligible beside the standard error.
const MAX_RUNGS: u64 = 4096;

/// About the moves between two looks at the meter.
const MOVES_AT_A_TIME: u64 = 1 << 17;

/// What one chain measured.
#[derive(Clone, Copy, Default)]
pub struct Reading {
    /// ln (Z(coldest) / Z(0))
    pub ln_ratio: f64,
    /// The count / Z(coldest)
    pub solution_share: f64,
}

/// Rungs of equal width from β = 0: other spacings measure no better.
pub struct Ladder {
    sweeps_at_a_time: u64,
    sweeps: u64,
    /// The sweeps of the way down, and as many for the way up. The rest are at the coldest β.
    one_way: u64,
    rungs: u64,
    coldest: f64,
}

impl Ladder {
    pub fn new<C: Chain>(n: u32, sweeps: u64) -> Self {
        let one_way = sweeps * 3 / 8;
        let sweeps_at_a_time = MOVES_AT_A_TIME.div_ceil(C::moves_per_sweep(n));
        Self {
            sweeps_at_a_time,
            sweeps,
            one_way,
            rungs: one_way.min(MAX_RUNGS),
            coldest: C::coldest(n),
        }
    }

    /// Advances the meter by 1.
    pub fn measure(&self, mut chain: impl Chain, meter: &Meter) -> Result<Reading, Stopped> {
        let chain = &mut chain;
        let cross = |rung, chain: &mut _| self.cross(rung, chain, meter);
        let down = (0..self.rungs).map(|rung| cross(rung, chain)).sum::<Result<f64, _>>()?;

        let at_coldest = self.sweeps - 2 * self.one_way;
        let burn_in = at_coldest / 8;
        self.stay(self.coldest, burn_in, chain, meter)?;
        let visits = self.stay(self.coldest, at_coldest - burn_in, chain, meter)?;

        let up = (0..self.rungs).rev().map(|rung| cross(rung, chain)).sum::<Result<f64, _>>()?;
        let solution_share = visits.solutions as f64 / visits.states as f64;
        Ok(Reading { ln_ratio: down.midpoint(up), solution_share })
    }

    /// The logarithm of the ratio of Z at the rung's cold edge to Z at its warm edge.
    fn cross(&self, rung: u64, chain: &mut impl Chain, meter: &Meter) -> Result<f64, Stopped> {
        let width = self.coldest / self.rungs as f64;
        let sweeps_before = |rung: u64| self.one_way * rung / self.rungs;
        let sweeps = sweeps_before(rung + 1) - sweeps_before(rung);
        let visits = self.stay((rung as f64 + 0.5) * width, sweeps, chain, meter)?;
        Ok(-width * visits.energy as f64 / visits.states as f64)
    }

    fn stay(
        &self,
        beta: f64,
        mut sweeps: u64,
        chain: &mut impl Chain,
        meter: &Meter,
    ) -> Result<Visits, Stopped> {
        let mut visits = Visits::default();
        while sweeps > 0 {
            let now = sweeps.min(self.sweeps_at_a_time);
            chain.sweep(beta, now, &mut visits);
            meter.advance(now as f64 / self.sweeps as f64)?;
            sweeps -= now;
        }
        Ok(visits)
    }
}
