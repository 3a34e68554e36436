//! Monte Carlo estimates of Q(n) and of the number of Latin squares, after Zhang and Ma.
//!
//! `queens` and `latin` are the two kinds of `Chain`, and `ladder` turns one chain into a reading. This
//! file runs independent chains and takes the error from their spread. `docs/estimate.md` has the method.

mod ladder;
mod latin;
mod queens;

use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use queens_count::random::Random;
use queens_count::{Counter, Error};

use super::Study;
use ladder::{Chain, Ladder, Reading};
use queens::Queens;

/// Fixed, so that the threads have no say in the result. With this many, two standard errors cover
/// 95.0% of Student's distribution.
const CHAINS: usize = 64;

/// An estimate of the number of solutions, or of Latin squares.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Estimate {
    /// The side of the board.
    pub n: u32,
    /// The natural logarithm of the count: −∞ if there is no solution.
    pub ln_count: f64,
    /// Its standard error. While it is small, this is also the count's relative error.
    pub ln_count_error: f64,
    /// The independent chains. There are none where the count is exact: below n = 4 for the queens.
    pub chains: usize,
    /// The sweeps of each chain. A sweep moves each queen, or each cell, about once.
    pub sweeps: u64,
    /// The fewest sweeps that are enough for this estimate.
    pub least_sweeps: u64,
    /// The time that it took.
    pub elapsed: Duration,
}

impl Estimate {
    /// The largest board that can be estimated.
    pub const MAX_N: u32 = 100_000;

    /// The sweeps that a chain may be given.
    pub const SWEEPS: RangeInclusive<u64> = 100..=1_000_000_000_000;

    /// The fewest sweeps at which the bias is small beside the standard error. With fewer, an
    /// estimate of Q(n) tends to be too low.
    pub fn sweeps_needed(n: u32) -> u64 {
        Queens::sweeps_needed(n)
    }

    /// Whether the chains were long enough for the standard error to be the whole error.
    pub fn has_enough_sweeps(&self) -> bool {
        self.chains == 0 || self.sweeps >= self.least_sweeps
    }

    /// The logarithm of (n · e^−α)^n with α = 1.944001, the form that Q(n) tends to.
    pub fn ln_asymptotic(n: u32) -> f64 {
        const ALPHA: f64 = 1.944001;
        if n == 0 { 0.0 } else { f64::from(n) * (f64::from(n).ln() - ALPHA) }
    }

    /// The largest order of Latin squares that can be estimated.
    pub const MAX_LATIN_N: u32 = latin::MAX_N;

    /// The number of Latin squares in OEIS A002860, which ends at n = 11, in decimal digits.
    pub fn published_latin(n: u32) -> Option<&'static str> {
        latin::PUBLISHED.get(n as usize).copied()
    }

    /// The logarithm of (n · e^−2)^(n²), the form that the number of Latin squares tends to.
    pub fn ln_asymptotic_latin(n: u32) -> f64 {
        if n == 0 { 0.0 } else { f64::from(n).powi(2) * (f64::from(n).ln() - 2.0) }
    }
}

impl Study<'_> {
    /// Estimates the number of solutions, in memory linear in n. The result depends on `n`, `seed`
    /// and `sweeps` alone. Four times the sweeps halve the error; `None` takes a number that suits n.
    ///
    /// ```
    /// let estimate = queens_study::Study::new().estimate(8, 1, Some(1000))?;
    /// assert!((estimate.ln_count - 92f64.ln()).abs() < 3.0 * estimate.ln_count_error);
    /// # Ok::<(), queens_count::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Fails if `n` is above [`Estimate::MAX_N`], if `sweeps` is outside [`Estimate::SWEEPS`] or too
    /// few to reach solutions, or if the study is cancelled.
    pub fn estimate(&mut self, n: u32, seed: u64, sweeps: Option<u64>) -> Result<Estimate, Error> {
        super::check_size(n, Estimate::MAX_N, "an estimate")?;
        // No chain could show that a board has no solution, or move on a board of one row.
        let exact = (n < 4).then(|| Counter::new(n).run()).transpose()?;
        self.estimate_with::<Queens>(n, seed, sweeps, exact.map(|count| count.solutions))
    }

    /// Estimates the number of Latin squares of order n, as [`estimate`](Self::estimate) does that
    /// of the solutions. The time grows as n² times the sweeps.
    ///
    /// # Errors
    ///
    /// As for `estimate`, with n up to [`Estimate::MAX_LATIN_N`].
    pub fn estimate_latin(
        &mut self,
        n: u32,
        seed: u64,
        sweeps: Option<u64>,
    ) -> Result<Estimate, Error> {
        super::check_size(n, Estimate::MAX_LATIN_N, "an estimate of Latin squares")?;
        // With fewer than two symbols there is one state, and it has no clash.
        self.estimate_with::<latin::Latin>(n, seed, sweeps, (n < 2).then_some(1))
    }

    /// Samples, unless there is an `exact` count.
    fn estimate_with<C: Chain>(
        &mut self,
        n: u32,
        seed: u64,
        sweeps: Option<u64>,
        exact: Option<u128>,
    ) -> Result<Estimate, Error> {
        let start = Instant::now();
        if let Some(sweeps) = sweeps.filter(|sweeps| !Estimate::SWEEPS.contains(sweeps)) {
            let (least, most) = Estimate::SWEEPS.into_inner();
            let cause = format!("cannot make {sweeps} sweeps: choose from {least} to {most}");
            return Err(Error::InvalidRequest(cause));
        }
        let ((ln_count, ln_count_error), chains, sweeps) = match exact {
            Some(count) => (((count as f64).ln(), 0.0), 0, 0),
            None => {
                let sweeps = sweeps.unwrap_or_else(|| C::default_sweeps(n));
                (self.sample::<C>(n, seed, sweeps)?, CHAINS, sweeps)
            }
        };
        let (least_sweeps, elapsed) = (C::sweeps_needed(n), start.elapsed());
        Ok(Estimate { n, ln_count, ln_count_error, chains, sweeps, least_sweeps, elapsed })
    }

    /// The logarithm of the count, and its standard error.
    fn sample<C: Chain>(&mut self, n: u32, seed: u64, sweeps: u64) -> Result<(f64, f64), Error> {
        let streams: Vec<_> = Random::streams(seed).take(CHAINS).collect();
        let ladder = Ladder::new::<C>(n, sweeps);
        let readings = self
            .tasks()
            .map(&streams, |random, meter| Ok(ladder.measure(C::new(n, random.clone()), meter)?))?;

        let (ln_share, error) = jackknife(&readings).ok_or_else(|| {
            let needed = C::sweeps_needed(n);
            Error::InvalidRequest(format!(
                "{sweeps} sweeps are too few for the chains to reach solutions: n = {n} needs {needed}"
            ))
        })?;
        Ok((C::ln_states(n) + ln_share, error))
    }
}

/// ln (solutions / states) and its standard error, if at least two chains met a solution.
///
/// The logarithm of a noisy share is too low on average. So the shares are pooled before it is
/// taken, and leaving out each chain in turn measures both what remains of that bias and the error.
fn jackknife(readings: &[Reading]) -> Option<(f64, f64)> {
    let pooled = |left_out: Option<usize>| {
        let kept = (0..).zip(readings).filter(|&(index, _)| Some(index) != left_out);
        let count = kept.clone().count() as f64;
        let ln_ratio: f64 = kept.clone().map(|(_, reading)| reading.ln_ratio).sum();
        let share: f64 = kept.map(|(_, reading)| reading.solution_share).sum();
        ln_ratio / count + (share / count).ln()
    };
    let count = readings.len() as f64;
    let partial: Vec<f64> = (0..readings.len()).map(|index| pooled(Some(index))).collect();
    let mean = partial.iter().sum::<f64>() / count;
    let squares: f64 = partial.iter().map(|value| (value - mean).powi(2)).sum();
    let estimate = mean + count * (pooled(None) - mean);
    mean.is_finite().then(|| (estimate, (squares * (count - 1.0) / count).sqrt()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pool(readings: [(f64, f64); 3]) -> Option<(f64, f64)> {
        jackknife(&readings.map(|(ln_ratio, solution_share)| Reading { ln_ratio, solution_share }))
    }

    #[test]
    fn the_jackknife_of_a_plain_mean_is_the_textbook_one() {
        let (mean, error) = pool([(1.0, 1.0), (2.0, 1.0), (6.0, 1.0)]).unwrap();
        assert!((mean - 3.0).abs() < 1e-12 && (error - (7f64 / 3.0).sqrt()).abs() < 1e-12);
    }

    #[test]
    fn one_chain_with_solutions_gives_no_estimate() {
        assert_eq!(pool([(1.0, 0.5), (1.0, 0.0), (1.0, 0.0)]), None);
    }
}
