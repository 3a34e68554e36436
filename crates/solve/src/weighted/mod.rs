//! Weighted queens: the solution whose squares have the least or the greatest sum.

mod bound;
mod search;
#[cfg(test)]
mod tests;

use std::collections::HashMap;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{FromPrimitive, ToPrimitive, Zero};
use queens_board::{MAX_POSITION_SIDE, Problem, Square};
use queens_count::Error;

use self::bound::ROUNDING;
use self::search::Search;
use crate::solver::attempt;
use crate::trial::{Stop, Trial};
use crate::{Attempt, Ending, constraint};

/// An n × n grid of numbers. The weight of a solution is the sum of those under its queens.
///
/// Weights are added and compared exactly, as the decimals that they print as: 0.1 and 0.2 make 0.3.
///
/// ```
/// use queens_solve::{Ending, Solver, Weights};
///
/// let weights = Weights::new(4, (0..16).map(|square| f64::from(square * square % 7)).collect())?;
/// let best = Solver::new(4).minimize(weights).run()?;
/// assert!(best.weight == Some(2.0) && matches!(best.ending, Ending::Solved(_)));
/// # Ok::<(), queens_count::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Weights {
    n: u32,
    cells: Vec<f64>,
}

impl Weights {
    /// The largest size of a weight, on either side of zero.
    pub const MAX: f64 = 1e100;

    /// The grid that has these numbers, row by row from the top.
    ///
    /// # Errors
    ///
    /// Fails if `n` is above [`MAX_POSITION_SIDE`], if there are not n² numbers, or if one is not
    /// within [`MAX`](Self::MAX) of zero.
    pub fn new(n: u32, cells: Vec<f64>) -> Result<Self, Error> {
        let refuse = |cause| Err(Error::InvalidRequest(cause));
        if n > MAX_POSITION_SIDE {
            return refuse(format!("weights end at n = {MAX_POSITION_SIDE}, and here n = {n}"));
        }
        if cells.len() != (n * n) as usize {
            return refuse(format!("n = {n} needs {} weights, not {}", n * n, cells.len()));
        }
        let is_unfit = |weight: f64| weight.is_nan() || weight.abs() > Self::MAX;
        if let Some((at, weight)) =
            Square::all(n).zip(&cells).find(|(_, weight)| is_unfit(**weight))
        {
            let (row, column, most) = (at.row + 1, at.column + 1, Self::MAX);
            return refuse(format!(
                "row {row}, column {column}: a weight is from -{most:e} to {most:e}, not {weight:e}"
            ));
        }
        Ok(Self { n, cells })
    }

    /// The weight of a board, which is rounded only once.
    fn total(&self, queens: impl Iterator<Item = Square>) -> f64 {
        let (units, exponent) = in_whole_units(queens.map(|queen| self.cells[queen.index(self.n)]));
        format!("{}e{exponent}", units.iter().sum::<BigInt>()).parse().expect("a decimal number")
    }

    /// Looks for the solution with the least total of the weights times `sign`.
    pub(crate) fn optimize(
        &self,
        problem: &Problem,
        sign: f64,
        trial: Trial,
    ) -> Result<Attempt, Error> {
        if problem.n != self.n {
            let cause = format!("the weights have {} rows, but n = {}", self.n, problem.n);
            return Err(Error::InvalidRequest(cause));
        }
        let (costs, mut is_proved) = (Costs::new(self, sign, problem), false);
        let attempt = attempt(problem, "weighted", trial, |trial| {
            let Some(first) = constraint::search(trial)? else { return Ok(None) };
            let mut search = Search::new(&costs, &first, trial);
            match search.run(trial) {
                Ok(()) => is_proved = true,
                Err(Stop::Spent) => {}
                Err(failure) => return Err(failure),
            }
            Ok(Some(search.columns()))
        })?;
        let Ending::Solved(board) = attempt.ending else { return Ok(attempt) };
        let weight = Some(self.total(board.queens()));
        let ending = if is_proved { Ending::Solved(board) } else { Ending::Unproved(board) };
        Ok(Attempt { ending, weight, ..attempt })
    }
}

/// The weights as multiples of one power of ten, and its exponent, which is at most 0.
fn in_whole_units(weights: impl Iterator<Item = f64>) -> (Vec<BigInt>, i32) {
    let decimals: Vec<_> = weights.map(decimal).collect();
    let least = decimals.iter().map(|&(_, exponent)| exponent).fold(0, i32::min);
    let mut powers = HashMap::new();
    let in_units = |(digits, exponent): (BigInt, i32)| {
        let places = (exponent - least) as u32;
        digits * &*powers.entry(places).or_insert_with(|| BigInt::from(10).pow(places))
    };
    (decimals.into_iter().map(in_units).collect(), least)
}

/// The digits and the exponent of the number that a weight was written as.
fn decimal(weight: f64) -> (BigInt, i32) {
    let text = format!("{weight:e}");
    let (mantissa, exponent) = text.split_once('e').expect("scientific notation");
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    // The shortest form of a long whole number, such as 2⁶⁰, would change its last digits.
    if fraction.len() >= f64::DIGITS as usize && weight.fract() == 0.0 {
        return (BigInt::from_f64(weight).expect("a weight is finite"), 0);
    }
    let digits: i64 = [whole, fraction].concat().parse().expect("at most 17 digits");
    (digits.into(), exponent.parse::<i32>().expect("an exponent") - fraction.len() as i32)
}

/// What the search minimises: whole numbers that rank the solutions as the weights do. No square that
/// the position allows has a cost below zero.
struct Costs {
    n: u32,
    exact: Vec<BigInt>,
    /// The same as doubles, for the bounds. All are scaled down alike if the largest needs it.
    rounded: Vec<f64>,
    /// A number of which every cost is a multiple. `None` if they were scaled down.
    unit: Option<f64>,
}

impl Costs {
    /// Beside costs with more bits than this, the bounds' margin for rounding can hide small ones.
    const LIGHT_BITS: u64 = 30;
    /// This leaves a double room for sums and for the multipliers.
    const MOST_BITS: u64 = 800;

    /// The costs whose least solution is that of the least weight times `sign`.
    fn new(weights: &Weights, sign: f64, problem: &Problem) -> Self {
        let n = weights.n;
        let (mut exact, _) = in_whole_units(weights.cells.iter().map(|weight| sign * weight));
        let bits = |costs: &[BigInt]| costs.iter().map(BigInt::bits).max().unwrap_or(0);
        let mut squares = Vec::from_iter(Square::all(n));
        subtract_least(&mut exact, n, &squares, |square| square.row);
        let is_heavy = bits(&exact) > Self::LIGHT_BITS;
        if is_heavy {
            // What every solution has to pay goes, so that the rest stands out.
            squares.retain(|&square| problem.position.as_ref().is_none_or(|it| it.allows(square)));
            subtract_least(&mut exact, n, &squares, |square| square.row);
            subtract_least(&mut exact, n, &squares, |square| square.column);
        }
        let common = |unit: BigInt, square: &Square| match &exact[square.index(n)] {
            cost if !unit.is_zero() && cost.is_multiple_of(&unit) => unit,
            cost => unit.gcd(cost),
        };
        let mut unit = squares.iter().fold(BigInt::ZERO, common).max(1.into());
        if is_heavy {
            let divisor = std::mem::replace(&mut unit, 1.into());
            exact.iter_mut().for_each(|cost| *cost /= &divisor);
        }
        let shift = bits(&exact).saturating_sub(Self::MOST_BITS);
        let rounded = exact.iter().map(|cost| (cost >> shift).to_f64().expect("it is in range"));
        Self { n, rounded: rounded.collect(), exact, unit: unit.to_f64().filter(|_| shift == 0) }
    }

    fn of(&self, square: Square) -> f64 {
        self.rounded[square.index(self.n)]
    }

    fn exact_total(&self, queens: impl Iterator<Item = Square>) -> BigInt {
        queens.map(|queen| &self.exact[queen.index(self.n)]).sum()
    }

    /// Queens whose rounded costs add up to more than the result are certainly no better than those
    /// that add up to `total`.
    fn goal_below(&self, total: f64) -> f64 {
        match self.unit {
            // Up to here nothing is rounded.
            Some(unit) if total < 2f64.powi(53) => total - unit,
            // Scaling down took less than 1 from each cost.
            _ => total * (1.0 + ROUNDING) + f64::from(self.n),
        }
    }
}

/// Lowers the costs of these squares until each row, or each column, has a 0. A solution has one queen
/// on each, so the order of the solutions stays.
fn subtract_least(costs: &mut [BigInt], n: u32, squares: &[Square], line: fn(Square) -> u32) {
    let mut least: Vec<Option<BigInt>> = vec![None; n as usize];
    for &square in squares {
        let (cost, least) = (&costs[square.index(n)], &mut least[line(square) as usize]);
        if least.as_ref().is_none_or(|least| cost < least) {
            *least = Some(cost.clone());
        }
    }
    for &square in squares {
        costs[square.index(n)] -=
            least[line(square) as usize].as_ref().expect("it has this square");
    }
}
