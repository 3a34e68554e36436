//! From any solution to the cheapest: local search and attempts at a proof, in turns that double.
//!
//! The local search frees a few rows, and has branch and bound place their queens again. So every
//! neighbour is a solution. The proof is the same search with all rows freed.

use queens_board::Square;
use queens_count::random::Random;

use super::Costs;
use super::bound::{Allowance, Branching};
use super::bound::{Candidate, Effort, Multipliers};
use crate::trial::{Stop, Trial};

/// The length of the first turn, in visits to every square. It is short, so that a short run gains too.
const FIRST_TURN: usize = 40;
/// The most rounds of subgradient steps for the whole board, before each turn.
const MOST_ROUNDS: usize = 300;
/// Many quick neighbours gain more than a few thorough ones.
const FOR_A_NEIGHBOUR: Allowance = Allowance { steps: 20_000, rounds: 3 };
/// The cheap squares of a row that its queen is given room to go to.
const FAVOURITES: usize = 12;
/// The favourites that are drawn, of which the one with the fewest attackers is cleared.
const DRAWS: usize = 64;
/// Beyond this size a proof is unlikely, and gets a small part of the time.
const PROVABLE_SIDE: usize = 40;

pub struct Search<'a> {
    costs: &'a Costs,
    /// Every square that the position allows.
    candidates: Vec<Candidate>,
    multipliers: Multipliers,
    /// The best solution so far, row by row.
    best: Vec<Candidate>,
    /// The number of rows to free. It follows what one neighbour's search can finish.
    freed: usize,
}

impl<'a> Search<'a> {
    pub fn new(costs: &'a Costs, solution: &[u32], trial: &Trial) -> Self {
        let candidate = |square| Candidate::new(square, costs);
        let allowed =
            |square: &Square| trial.position.is_none_or(|position| position.allows(*square));
        let candidates = Square::all(costs.n).filter(allowed).map(candidate).collect();
        let best = (0..).zip(solution).map(|(row, &column)| candidate(Square::new(row, column)));
        let (multipliers, freed) = (Multipliers::new(trial.n), trial.n.min(8));
        Self { costs, candidates, multipliers, best: best.collect(), freed }
    }

    pub fn columns(&self) -> Vec<u32> {
        self.best.iter().map(|queen| queen.column(self.best.len())).collect()
    }

    /// Returns once its solution is proved the best.
    pub fn run(&mut self, trial: &mut Trial) -> Result<(), Stop> {
        let all_rows: Vec<usize> = (0..trial.n).collect();
        let lines = self.multipliers.lines(&self.candidates);
        let (mut turn, mut rounds) = ((FIRST_TURN * self.candidates.len()) as u64, FIRST_TURN);
        let mut first_total = self.total();
        loop {
            // Multipliers that grew to the size of a huge weight would drown the small ones that are left.
            if self.total() < first_total / 1e6 {
                (self.multipliers, first_total) = (Multipliers::new(trial.n), self.total());
            }
            let goal = self.costs.goal_below(self.total());
            let (board, effort) =
                ((&self.candidates[..], &lines), Effort { rounds, patience: rounds / 20 });
            if goal < 0.0 || self.multipliers.raise_bound(board, goal, effort, trial)? > goal {
                return Ok(());
            }
            let (favourites, until) = (self.favourites(), trial.steps() + turn);
            while trial.steps() < until && self.total() > 0.0 {
                self.visit_neighbour(&favourites, trial)?;
            }
            let steps = if trial.n <= PROVABLE_SIDE { 4 * turn } else { turn / 8 };
            let proof = Allowance { steps, rounds: 12 };
            let board = (&all_rows[..], &mut self.candidates[..]);
            if Branching::improve(
                (self.costs, &self.multipliers),
                &mut self.best,
                board,
                proof,
                trial,
            )? {
                return Ok(());
            }
            (turn, rounds) = (2 * turn, MOST_ROUNDS.min(2 * rounds));
        }
    }

    fn total(&self) -> f64 {
        self.best.iter().map(|queen| queen.cost).sum()
    }

    /// The cheapest squares of each row, at the present multipliers.
    fn favourites(&self) -> Vec<Vec<Candidate>> {
        let mut rows = vec![Vec::new(); self.best.len()];
        self.candidates.iter().for_each(|&square| rows[square.row()].push(square));
        for row in &mut rows {
            row.sort_by(|&a, &b| {
                self.multipliers.reduced_cost(a).total_cmp(&self.multipliers.reduced_cost(b))
            });
            row.truncate(FAVOURITES);
        }
        rows
    }

    fn visit_neighbour(
        &mut self,
        favourites: &[Vec<Candidate>],
        trial: &mut Trial,
    ) -> Result<(), Stop> {
        let n = trial.n;
        let mut queen_on = vec![None; Square::line_count(n as u32)];
        for queen in &self.best {
            queen.lines.iter().for_each(|&line| queen_on[usize::from(line)] = Some(queen.row()));
        }
        let rows = self.free_rows(favourites, &mut queen_on, &mut trial.random);
        let mut candidates = Vec::new();
        for &row in &rows {
            let columns = rows.iter().map(|&other| self.best[other].column(n));
            let squares = columns.map(|column| Square::new(row as u32, column)).filter(|&square| {
                square.lines(n as u32).iter().all(|&line| queen_on[line].is_none())
                    && trial.position.is_none_or(|position| position.allows(square))
            });
            candidates.extend(squares.map(|square| Candidate::new(square, self.costs)));
        }
        trial.spend((n + rows.len() * rows.len()) as u64)?;
        let (bounding, part) = ((self.costs, &self.multipliers), (&rows[..], &mut candidates[..]));
        let finished = Branching::improve(bounding, &mut self.best, part, FOR_A_NEIGHBOUR, trial)?;
        self.freed = if finished { self.freed + 1 } else { self.freed - 1 }.max(2).min(n);
        Ok(())
    }

    /// Lifts queens that stand in each other's way: a random one, then those that attack one of its
    /// row's favourite squares, and so on. Random rows would leave each other few cheap squares.
    fn free_rows(
        &self,
        favourites: &[Vec<Candidate>],
        queen_on: &mut [Option<usize>],
        random: &mut Random,
    ) -> Vec<usize> {
        let mut rows: Vec<usize> = Vec::new();
        while rows.len() < self.freed {
            let in_the_way =
                |square: &Candidate| square.lines.map(|line| queen_on[usize::from(line)]);
            let draws = (0..DRAWS).filter_map(|_| {
                let row = *random.choose(&rows)?;
                random.choose(&favourites[row]).map(in_the_way)
            });
            let count = |queens: &[Option<usize>; 4]| queens.iter().flatten().count();
            let fewest = draws.filter(|queens| count(queens) > 0).min_by_key(count);
            let lifted =
                fewest.unwrap_or_else(|| [Some(random.below(self.best.len())), None, None, None]);
            for row in lifted.into_iter().flatten() {
                if queen_on[row].is_some() {
                    self.best[row]
                        .lines
                        .iter()
                        .for_each(|&line| queen_on[usize::from(line)] = None);
                    rows.push(row);
                }
            }
        }
        rows
    }
}
