//! Branch and bound, with a lower bound from Lagrangian relaxation.
//!
//! Give each column and diagonal a Lagrange multiplier, which is not negative on a diagonal. Let each
//! row take its cheapest square, whatever the others do, with the multipliers of the square's lines
//! added to its cost. Then subtract every multiplier once. A solution uses each column once and no
//! diagonal twice, so it costs at least that much. Subgradient steps look for the multipliers that
//! give the highest bound: that of a line that several rows want rises, and that of an unused line falls.
//!
//! The bound is computed in floating point, and lowered by more than rounding can have raised it. So it
//! never cuts off a better solution. Whether a solution is better is decided in whole numbers.

use queens_board::Square;

use super::Costs;
use crate::trial::{Stop, Trial};

/// More than the share of its terms by which rounding can raise a bound. Each operation is off by at
/// most 2⁻⁵³ of its result, the sum has under 6,000 terms, and a multiplier is in at most 1,001 of them.
pub const ROUNDING: f64 = 2e-12;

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

    fn square(self, n: usize) -> Square {
        Square::new(self.row() as u32, self.column(n))
    }

    pub fn shares_a_line(self, other: Self) -> bool {
        self.lines.iter().zip(other.lines).any(|(&own, other)| own == other)
    }
}

/// The lines on which some candidates lie.
pub struct Lines {
    pub rows: Vec<usize>,
    /// The columns and the diagonals.
    pub relaxed: Vec<usize>,
    pub columns: usize,
}

/// How hard to look for multipliers.
#[derive(Clone, Copy)]
pub struct Effort {
    pub rounds: usize,
    /// The rounds without a better bound after which the steps are halved.
    pub patience: usize,
}

#[derive(Clone)]
pub struct Multipliers {
    n: usize,
    /// By line. A row's is always 0.
    of_line: Vec<f64>,
    /// By row: the least penalized cost, and the place of the candidate that has it.
    cheapest: Vec<(f64, usize)>,
    /// By line: the way in which its multiplier is moving.
    direction: Vec<f64>,
    is_listed: Vec<bool>,
}

impl Multipliers {
    /// The part of its direction that a multiplier keeps, which damps the zigzag of the steps.
    const MOMENTUM: f64 = 0.6;

    pub fn new(n: usize) -> Self {
        let lines = Square::line_count(n as u32);
        let (of_line, direction) = (vec![0.0; lines], vec![0.0; lines]);
        Self { n, of_line, cheapest: vec![(0.0, 0); n], direction, is_listed: vec![false; lines] }
    }

    pub fn lines(&mut self, candidates: &[Candidate]) -> Lines {
        let all = candidates.iter().flat_map(|candidate| candidate.lines.map(usize::from));
        let listed = all.filter(|&line| !std::mem::replace(&mut self.is_listed[line], true));
        let (rows, relaxed): (Vec<_>, Vec<_>) = listed.partition(|&line| line < self.n);
        rows.iter().chain(&relaxed).for_each(|&line| self.is_listed[line] = false);
        let columns = relaxed.iter().filter(|&&line| line < 2 * self.n).count();
        Lines { rows, relaxed, columns }
    }

    pub fn save(&self, lines: &Lines) -> Vec<f64> {
        lines.relaxed.iter().map(|&line| self.of_line[line]).collect()
    }

    pub fn restore(&mut self, lines: &Lines, saved: &[f64]) {
        lines
            .relaxed
            .iter()
            .zip(saved)
            .for_each(|(&line, &multiplier)| self.of_line[line] = multiplier);
    }

    /// What the last bound rises by if this candidate gets its row's queen.
    #[inline]
    pub fn reduced_cost(&self, candidate: Candidate) -> f64 {
        (self.penalized(candidate) - self.cheapest[candidate.row()].0) * (1.0 - ROUNDING)
    }

    /// Moves the multipliers, and gives the best bound that it came to. It stops once that is above `goal`.
    pub fn raise_bound(
        &mut self,
        (candidates, lines): (&[Candidate], &Lines),
        goal: f64,
        effort: Effort,
        trial: &mut Trial,
    ) -> Result<f64, Stop> {
        let (mut best, mut best_multipliers) = (f64::NEG_INFINITY, Vec::new());
        let (mut pace, mut stalled) = (1.0, 0);
        lines.relaxed.iter().for_each(|&line| self.direction[line] = 0.0);
        for _ in 0..effort.rounds {
            trial.spend(candidates.len() as u64)?;
            let bound = self.bound(candidates, lines);
            if bound > goal {
                return Ok(bound);
            }
            stalled += 1;
            if bound > best {
                (best, best_multipliers, stalled) = (bound, self.save(lines), 0);
            } else if stalled % effort.patience == 0 {
                pace /= 2.0;
            }
            // It aims a little above the goal, so as to pass it.
            self.step(candidates, lines, pace * (1.02 * goal - bound));
        }
        self.restore(lines, &best_multipliers);
        Ok(self.bound(candidates, lines))
    }

    #[inline]
    fn penalized(&self, Candidate { lines: [_, column, sum, difference], cost }: Candidate) -> f64 {
        let multiplier = |line: u16| self.of_line[usize::from(line)];
        cost + multiplier(column) + (multiplier(sum) + multiplier(difference))
    }

    fn bound(&mut self, candidates: &[Candidate], lines: &Lines) -> f64 {
        lines.rows.iter().for_each(|&row| self.cheapest[row].0 = f64::INFINITY);
        for (place, &candidate) in candidates.iter().enumerate() {
            let cost = self.penalized(candidate);
            if cost < self.cheapest[candidate.row()].0 {
                self.cheapest[candidate.row()] = (cost, place);
            }
        }
        let added = lines.rows.iter().map(|&row| self.cheapest[row].0);
        let subtracted = lines.relaxed.iter().map(|&line| -self.of_line[line]);
        added.chain(subtracted).map(|term| term - ROUNDING * term.abs()).sum()
    }

    /// One subgradient step, of the length that would gain `gain` if the bound were linear.
    fn step(&mut self, candidates: &[Candidate], lines: &Lines, gain: f64) {
        for &line in &lines.relaxed {
            self.direction[line] = Self::MOMENTUM * self.direction[line] - 1.0;
        }
        for &row in &lines.rows {
            let wanted = &candidates[self.cheapest[row].1].lines[1..];
            wanted.iter().for_each(|&line| self.direction[usize::from(line)] += 1.0);
        }
        let first_diagonal = 2 * self.n;
        let mut squared_length = 0.0;
        for &line in &lines.relaxed {
            if line >= first_diagonal && self.of_line[line] == 0.0 {
                self.direction[line] = self.direction[line].max(0.0);
            }
            squared_length += self.direction[line] * self.direction[line];
        }
        let length = gain / squared_length.max(1.0);
        for &line in &lines.relaxed {
            let multiplier = self.of_line[line] + length * self.direction[line];
            self.of_line[line] =
                if line >= first_diagonal { multiplier.max(0.0) } else { multiplier };
        }
    }
}

/// What one search may take.
#[derive(Clone, Copy)]
pub struct Allowance {
    pub steps: u64,
    /// The rounds of subgradient steps at each node, which begins with its parent's multipliers.
    pub rounds: usize,
}

/// The search for something better than the queens that some rows have.
///
/// A node strikes the squares that the bound shows to be too costly, and branches on the row or column
/// that has the fewest left. A queen strikes the squares that it attacks.
pub struct Branching<'a> {
    costs: &'a Costs,
    multipliers: Multipliers,
    /// The whole solution, in which better queens replace the old as they are found.
    best: &'a mut [Candidate],
    /// Rows that cost more than this are no better.
    goal: f64,
    placed: Vec<Candidate>,
    /// The trial's steps at which this search stops.
    until: u64,
    effort: Effort,
    is_cut_short: bool,
}

impl<'a> Branching<'a> {
    /// Improves `best` on these rows, with the candidates that its other queens leave.
    /// It says whether it got to the end, and so proved that nothing is better.
    pub fn improve(
        (costs, multipliers): (&'a Costs, &Multipliers),
        best: &'a mut [Candidate],
        (rows, candidates): (&[usize], &mut [Candidate]),
        Allowance { steps, rounds }: Allowance,
        trial: &mut Trial,
    ) -> Result<bool, Stop> {
        let goal = costs.goal_below(rows.iter().map(|&row| best[row].cost).sum());
        let (multipliers, until) = (multipliers.clone(), trial.steps().saturating_add(steps));
        let effort = Effort { rounds, patience: 3 };
        let mut search = Self {
            costs,
            multipliers,
            best,
            goal,
            placed: Vec::new(),
            until,
            effort,
            is_cut_short: false,
        };
        search.fill(candidates, rows.len(), 0.0, trial)?;
        Ok(!search.is_cut_short)
    }

    /// Places `queens` more, where those that are placed cost `spent`.
    fn fill(
        &mut self,
        candidates: &mut [Candidate],
        queens: usize,
        spent: f64,
        trial: &mut Trial,
    ) -> Result<(), Stop> {
        if spent > self.goal {
            return Ok(());
        }
        if queens == 0 {
            let n = self.best.len();
            let old = self.placed.iter().map(|queen| self.best[queen.row()].square(n));
            let new = self.placed.iter().map(|queen| queen.square(n));
            if self.costs.exact_total(new) < self.costs.exact_total(old) {
                self.placed.iter().for_each(|&queen| self.best[queen.row()] = queen);
                self.goal = self.costs.goal_below(spent);
            }
            return Ok(());
        }
        let lines = self.multipliers.lines(candidates);
        if lines.rows.len() < queens || lines.columns < queens {
            return Ok(());
        }
        let rest = self.multipliers.raise_bound(
            (candidates, &lines),
            self.goal - spent,
            self.effort,
            trial,
        )?;
        let candidates = keep(candidates, |square| {
            rest + self.multipliers.reduced_cost(square) <= self.goal - spent
        });
        let multipliers = self.multipliers.save(&lines);
        for (reduced_cost, queen) in self.branches(candidates, &lines) {
            if rest + reduced_cost > self.goal - spent {
                break;
            }
            if trial.steps() >= self.until {
                self.is_cut_short = true;
                break;
            }
            trial.spend(candidates.len() as u64)?;
            self.multipliers.restore(&lines, &multipliers);
            self.placed.push(queen);
            let safe = keep(candidates, |square| !square.shares_a_line(queen));
            self.fill(safe, queens - 1, spent + queen.cost, trial)?;
            self.placed.pop();
        }
        Ok(())
    }

    /// The candidates of the row or column that has the fewest, the cheapest first.
    fn branches(&self, candidates: &[Candidate], lines: &Lines) -> Vec<(f64, Candidate)> {
        let mut on_line = vec![0_u16; 2 * self.best.len()];
        for line in candidates.iter().flat_map(|square| &square.lines[..2]) {
            on_line[usize::from(*line)] += 1;
        }
        let columns = lines.relaxed.iter().filter(|&&line| line < on_line.len());
        let line = lines.rows.iter().chain(columns).min_by_key(|&&line| on_line[line]);
        let line = *line.expect("a queen is still to be placed") as u16;
        let on_it = candidates.iter().filter(|square| square.lines.contains(&line));
        let mut branches: Vec<_> =
            on_it.map(|&square| (self.multipliers.reduced_cost(square), square)).collect();
        branches.sort_by(|a, b| a.0.total_cmp(&b.0));
        branches
    }
}

/// Moves the wanted candidates to the front, so that the whole search needs only one list.
fn keep(candidates: &mut [Candidate], wanted: impl Fn(Candidate) -> bool) -> &mut [Candidate] {
    let mut kept = 0;
    for place in 0..candidates.len() {
        if wanted(candidates[place]) {
            candidates.swap(kept, place);
            kept += 1;
        }
    }
    &mut candidates[..kept]
}
