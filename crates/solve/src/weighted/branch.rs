//! Branch and bound: the cheapest way to place some of the queens again.
//!
//! A node strikes the squares that the bound shows to be too dear, and branches on the row or column
//! that has the fewest left. A queen strikes the squares that it attacks.

use super::bound::{Candidate, Effort, Lines, Prices};
use super::weights::Costs;
use crate::trial::{Stop, Trial};

/// What one search may take.
#[derive(Clone, Copy)]
pub struct Allowance {
    pub steps: u64,
    /// The rounds of pricing at each node, which begins with its parent's prices.
    pub rounds: usize,
}

/// The search for something better than the queens that some rows have.
pub struct Branching<'a> {
    costs: &'a Costs,
    prices: Prices,
    /// The whole solution, in which better queens replace the old as they are found.
    best: &'a mut [Candidate],
    /// The most that the rows may cost to be better.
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
        (costs, prices): (&'a Costs, &Prices),
        best: &'a mut [Candidate],
        (rows, candidates): (&[usize], &mut [Candidate]),
        Allowance { steps, rounds }: Allowance,
        trial: &mut Trial,
    ) -> Result<bool, Stop> {
        let goal = costs.just_below(rows.iter().map(|&row| best[row].cost).sum());
        let (prices, until) = (prices.clone(), trial.steps().saturating_add(steps));
        let effort = Effort { rounds, patience: 3 };
        let mut search = Self {
            costs,
            prices,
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
            self.placed.iter().for_each(|&queen| self.best[queen.row()] = queen);
            self.goal = self.costs.just_below(spent);
            return Ok(());
        }
        let lines = self.prices.lines(candidates);
        if lines.rows.len() < queens || lines.columns < queens {
            return Ok(());
        }
        let rest =
            self.prices.raise_bound((candidates, &lines), self.goal - spent, self.effort, trial)?;
        let bound = spent + rest;
        let candidates =
            keep(candidates, |square| bound + self.prices.surcharge(square) <= self.goal);
        let prices = self.prices.save(&lines);
        for (surcharge, queen) in self.branches(candidates, &lines) {
            if bound + surcharge > self.goal {
                break;
            }
            if trial.steps() >= self.until {
                self.is_cut_short = true;
                break;
            }
            trial.spend(candidates.len() as u64)?;
            self.prices.restore(&lines, &prices);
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
        let columns = lines.priced.iter().filter(|&&line| line < on_line.len());
        let line = lines.rows.iter().chain(columns).min_by_key(|&&line| on_line[line]);
        let line = *line.expect("a queen is still to be placed") as u16;
        let on_it = candidates.iter().filter(|square| square.lines.contains(&line));
        let mut branches: Vec<_> =
            on_it.map(|&square| (self.prices.surcharge(square), square)).collect();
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
