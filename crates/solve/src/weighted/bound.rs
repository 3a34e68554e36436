//! A lower bound on the cost of filling some rows, by Lagrangian relaxation.
//!
//! Let each row take its cheapest square, whatever the others do, but charge a price for each column
//! and diagonal that it uses, and pay all prices back once. A solution uses each column once and no
//! diagonal twice, so it costs at least that, for any prices that are not negative on diagonals.
//! Subgradient steps look for the prices that give the highest bound: a line that several rows
//! want gets dearer, and one that none wants gets cheaper.

use queens_board::Square;

use super::weights::Costs;
use crate::trial::{Stop, Trial};

/// More than the share of its terms by which rounding can raise a bound.
const ROUNDING: f64 = 2e-12;

/// A square that may get a queen.
#[derive(Clone, Copy)]
pub struct Candidate {
    /// As [`Square::lines`] numbers them, so the first is the row.
    pub lines: [u16; 4],
    pub cost: f64,
}

impl Candidate {
    pub fn new(square: Square, costs: &Costs) -> Self {
        Self { lines: square.lines(costs.n).map(|line| line as u16), cost: costs.of(square) }
    }

    pub fn row(self) -> usize {
        self.lines[0].into()
    }

    pub fn column(self, n: usize) -> u32 {
        u32::from(self.lines[1]) - n as u32
    }

    pub fn shares_a_line(self, other: Self) -> bool {
        self.lines.iter().zip(other.lines).any(|(&own, other)| own == other)
    }
}

/// The lines on which some candidates lie.
pub struct Lines {
    pub rows: Vec<usize>,
    /// The columns and the diagonals.
    pub priced: Vec<usize>,
    pub columns: usize,
}

/// How hard to look for prices.
#[derive(Clone, Copy)]
pub struct Effort {
    pub rounds: usize,
    /// The rounds without a better bound after which the steps are halved.
    pub patience: usize,
}

#[derive(Clone)]
pub struct Prices {
    n: usize,
    /// By line. A row's is always 0.
    of_line: Vec<f64>,
    /// By row: the least priced cost, and the place of the candidate that has it.
    cheapest: Vec<(f64, usize)>,
    /// By line: the way in which its price is moving.
    direction: Vec<f64>,
    is_listed: Vec<bool>,
}

impl Prices {
    /// The part of its direction that a price keeps, which damps the zigzag of the steps.
    const MOMENTUM: f64 = 0.6;

    pub fn new(n: usize) -> Self {
        let lines = Square::line_count(n as u32);
        let (of_line, direction) = (vec![0.0; lines], vec![0.0; lines]);
        Self { n, of_line, cheapest: vec![(0.0, 0); n], direction, is_listed: vec![false; lines] }
    }

    pub fn lines(&mut self, candidates: &[Candidate]) -> Lines {
        let all = candidates.iter().flat_map(|candidate| candidate.lines.map(usize::from));
        let listed = all.filter(|&line| !std::mem::replace(&mut self.is_listed[line], true));
        let (rows, priced): (Vec<_>, Vec<_>) = listed.partition(|&line| line < self.n);
        rows.iter().chain(&priced).for_each(|&line| self.is_listed[line] = false);
        let columns = priced.iter().filter(|&&line| line < 2 * self.n).count();
        Lines { rows, priced, columns }
    }

    pub fn save(&self, lines: &Lines) -> Vec<f64> {
        lines.priced.iter().map(|&line| self.of_line[line]).collect()
    }

    pub fn restore(&mut self, lines: &Lines, saved: &[f64]) {
        lines.priced.iter().zip(saved).for_each(|(&line, &price)| self.of_line[line] = price);
    }

    /// What the last bound rises by if this candidate gets its row's queen.
    #[inline]
    pub fn surcharge(&self, candidate: Candidate) -> f64 {
        (self.priced(candidate) - self.cheapest[candidate.row()].0) * (1.0 - ROUNDING)
    }

    /// Moves the prices, and gives the best bound that it came to. It stops once that is above `goal`.
    pub fn raise_bound(
        &mut self,
        (candidates, lines): (&[Candidate], &Lines),
        goal: f64,
        effort: Effort,
        trial: &mut Trial,
    ) -> Result<f64, Stop> {
        let (mut best, mut best_prices) = (f64::NEG_INFINITY, Vec::new());
        let (mut pace, mut stalled) = (1.0, 0);
        lines.priced.iter().for_each(|&line| self.direction[line] = 0.0);
        for _ in 0..effort.rounds {
            trial.spend(candidates.len() as u64)?;
            let bound = self.bound(candidates, lines);
            if bound > goal {
                return Ok(bound);
            }
            stalled += 1;
            if bound > best {
                (best, best_prices, stalled) = (bound, self.save(lines), 0);
            } else if stalled % effort.patience == 0 {
                pace /= 2.0;
            }
            // It aims a little above the goal, so as to pass it.
            self.step(candidates, lines, pace * (1.02 * goal - bound));
        }
        self.restore(lines, &best_prices);
        Ok(self.bound(candidates, lines))
    }

    #[inline]
    fn priced(&self, Candidate { lines: [_, column, sum, difference], cost }: Candidate) -> f64 {
        let price = |line: u16| self.of_line[usize::from(line)];
        cost + price(column) + (price(sum) + price(difference))
    }

    fn bound(&mut self, candidates: &[Candidate], lines: &Lines) -> f64 {
        lines.rows.iter().for_each(|&row| self.cheapest[row].0 = f64::INFINITY);
        for (place, &candidate) in candidates.iter().enumerate() {
            let cost = self.priced(candidate);
            if cost < self.cheapest[candidate.row()].0 {
                self.cheapest[candidate.row()] = (cost, place);
            }
        }
        let charged = lines.rows.iter().map(|&row| self.cheapest[row].0);
        let paid_back = lines.priced.iter().map(|&line| -self.of_line[line]);
        charged.chain(paid_back).map(|term| term - ROUNDING * term.abs()).sum()
    }

    /// One subgradient step, of the length that would gain `gain` if the bound were linear.
    fn step(&mut self, candidates: &[Candidate], lines: &Lines, gain: f64) {
        for &line in &lines.priced {
            self.direction[line] = Self::MOMENTUM * self.direction[line] - 1.0;
        }
        for &row in &lines.rows {
            let wanted = &candidates[self.cheapest[row].1].lines[1..];
            wanted.iter().for_each(|&line| self.direction[usize::from(line)] += 1.0);
        }
        let first_diagonal = 2 * self.n;
        let mut squared_length = 0.0;
        for &line in &lines.priced {
            if line >= first_diagonal && self.of_line[line] == 0.0 {
                self.direction[line] = self.direction[line].max(0.0);
            }
            squared_length += self.direction[line] * self.direction[line];
        }
        let length = gain / squared_length.max(1.0);
        for &line in &lines.priced {
            let price = self.of_line[line] + length * self.direction[line];
            self.of_line[line] = if line >= first_diagonal { price.max(0.0) } else { price };
        }
    }
}
