//! How likely each open square is to hold a queen, if queens could be cut into fractions.
//!
//! Each line has a factor, and a square's odds are the product of its four. A sweep scales the
//! factors so that each row and column adds up to one queen, and each diagonal to one queen less its
//! own factor, which is its chance of staying empty. This is Sinkhorn's scaling with slack.

use super::lines::{Lines, SquareId};
use super::state::State;

/// Where no fractions fit, factors run off to 0 or to infinity.
const LIMIT: f64 = 1e60;

#[derive(Clone)]
pub(super) struct Odds<'a> {
    lines: &'a Lines,
    factors: Vec<f64>,
}

impl<'a> Odds<'a> {
    pub fn new(lines: &'a Lines) -> Self {
        Self { lines, factors: vec![1.0; lines.line_count()] }
    }

    pub fn of(&self, spot: SquareId) -> f64 {
        self.lines.through(spot).iter().map(|&line| self.factors[line]).product()
    }

    pub fn sweep(&mut self, state: &State) {
        let open = self.open_squares(state);
        let mut sums = vec![0.0; self.factors.len()];
        for (direction, lines) in self.lines.directions().into_iter().enumerate().rev() {
            open.iter()
                .for_each(|&spot| sums[self.lines.through(spot)[direction]] += self.of(spot));
            for line in lines {
                let factor = self.factors[line];
                let total = sums[line] + if direction < 2 { 0.0 } else { factor };
                if total > 0.0 {
                    self.factors[line] = (factor / total).clamp(1.0 / LIMIT, LIMIT);
                }
            }
        }
    }

    /// Whether the factors prove that not even fractions of queens fit.
    ///
    /// Give each column and diagonal a price, at least 0 for a diagonal. Each row's queen pays for
    /// her three lines, and no line is paid for twice. So if the rows' cheapest squares cost more
    /// than all the lines together, there is no solution. That holds for any prices, and it is
    /// checked in whole numbers, so rounding in the factors cannot make it wrong.
    pub fn rule_out(&self, state: &State) -> bool {
        let [rows, columns, ..] = self.lines.directions();
        let price = |(line, factor): (usize, &f64)| {
            // A float's bits are close to its logarithm, and the same on every machine.
            let price = (1f64.to_bits() as i64 - factor.to_bits() as i64) >> 32;
            if columns.contains(&line) { price } else { price.max(0) }
        };
        let prices: Vec<i64> = self.factors.iter().enumerate().map(price).collect();
        let (mut cheapest, mut is_used) = (vec![None; rows.len()], vec![false; prices.len()]);
        for spot in self.open_squares(state) {
            let [row, others @ ..] = self.lines.through(spot);
            let cost: i64 = others.iter().map(|&line| prices[line]).sum();
            cheapest[row] = Some(cheapest[row].map_or(cost, |least: i64| least.min(cost)));
            others.iter().for_each(|&line| is_used[line] = true);
        }
        let all: i64 =
            prices.iter().zip(is_used).map(|(price, used)| price * i64::from(used)).sum();
        cheapest.into_iter().flatten().sum::<i64>() > all
    }

    fn open_squares(&self, state: &State) -> Vec<SquareId> {
        let rows = state.unfilled().map(|(line, _)| line).take_while(|&line| line < self.lines.n);
        rows.flat_map(|row| state.open_on(row)).collect()
    }
}
