//! One chain's way down the ladder of temperatures, and back up.
//!
//! Z(β) is the sum of e^(−β · energy) over all states, so Z(0) is their number. Across a narrow rung,
//! the ratio of the two values of Z is e^(−width · mean energy). At the coldest β, the count is Z times
//! the share of the time that the chain spends on solutions.
//!
//! A chain lags behind its temperature: its energy is too high while it cools, and too low while it
//! warms. Each rung is measured both ways, so that the lag cancels, and no rung needs a burn-in.

use queens_count::run::{Meter, Stopped};

use super::chain::{Chain, Visits};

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
