//! Two easier problems that a position must solve if it has a completion: to match its rows with
//! other lines, and to fit fractions of queens. Each can prove by counting what no search could.

use super::state::{Lines, SquareId, State};

/// Whether some k rows, or k columns, have their open squares on fewer than k lines of another
/// direction. This is the pigeonhole principle, which a search takes factorial time to discover.
pub(super) fn has_too_few_lines(lines: &Lines, state: &State) -> bool {
    [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3)].into_iter().any(|(from, to)| {
        let mut matching = Matching {
            lines,
            state,
            to,
            partners: vec![None; lines.line_count()],
            tried_for: vec![None; lines.line_count()],
        };
        let wanted = &lines.directions()[from];
        let mut unfilled = state.unfilled().filter(|(line, _)| wanted.contains(line));
        !unfilled.all(|(line, _)| matching.add(line, line))
    })
}

/// Pairs lines with lines of the direction `to` that they cross on an open square, by Kuhn's method.
struct Matching<'a> {
    lines: &'a Lines,
    state: &'a State<'a>,
    to: usize,
    partners: Vec<Option<usize>>,
    tried_for: Vec<Option<usize>>,
}

impl Matching<'_> {
    /// Finds `line` a partner, and others a new one if need be, to make room for `newcomer`.
    fn add(&mut self, line: usize, newcomer: usize) -> bool {
        let Self { lines, state, to, .. } = *self;
        let mut crossing = state.open_on(line).map(|id| lines.through(id)[to]);
        let free = crossing.clone().find(|&other| self.partners[other].is_none());
        let found = free.or_else(|| {
            crossing.find(|&other| {
                self.tried_for[other].replace(newcomer) != Some(newcomer)
                    && self.partners[other].is_some_and(|partner| self.add(partner, newcomer))
            })
        });
        found.map(|other| self.partners[other] = Some(line)).is_some()
    }
}

/// Where no fractions fit, factors run off to 0 or to infinity.
const LIMIT: f64 = 1e60;

/// How likely each open square is to hold a queen, if queens could be cut into fractions.
///
/// Each line has a factor, and a square's odds are the product of its four. A sweep scales the
/// factors so that each row and column adds up to one queen, and each diagonal to one queen less its
/// own factor, which is its probability of staying empty. This is Sinkhorn's scaling with slack.
#[derive(Clone)]
pub(super) struct Odds<'a> {
    lines: &'a Lines,
    factors: Vec<f64>,
}

impl<'a> Odds<'a> {
    pub fn new(lines: &'a Lines) -> Self {
        Self { lines, factors: vec![1.0; lines.line_count()] }
    }

    pub fn of(&self, id: SquareId) -> f64 {
        self.lines.through(id).iter().map(|&line| self.factors[line]).product()
    }

    pub fn sweep(&mut self, state: &State) {
        let open = self.open_squares(state);
        let mut sums = vec![0.0; self.factors.len()];
        for (direction, lines) in self.lines.directions().into_iter().enumerate().rev() {
            open.iter().for_each(|&id| sums[self.lines.through(id)[direction]] += self.of(id));
            for line in lines {
                let factor = self.factors[line];
                let total = sums[line] + if direction < 2 { 0.0 } else { factor };
                if total > 0.0 {
                    self.factors[line] = (factor / total).clamp(1.0 / LIMIT, LIMIT);
                }
            }
        }
    }

    /// Whether the factors prove that there is no solution, even with fractions of queens.
    ///
    /// They give each column and diagonal a Lagrange multiplier, at least 0 for a diagonal. Let a
    /// square cost the sum of its three. A solution uses each column once and no diagonal twice, so
    /// it costs at most the sum of all multipliers. If the rows' cheapest squares cost more than that,
    /// there is none. That holds for any multipliers, and it is checked in whole numbers, so rounding
    /// in the factors cannot make it wrong.
    pub fn rule_out(&self, state: &State) -> bool {
        let [rows, columns, ..] = self.lines.directions();
        let multiplier = |(line, factor): (usize, &f64)| {
            // A float's bits are close to its logarithm, and the same on every machine.
            let multiplier = (1f64.to_bits() as i64 - factor.to_bits() as i64) >> 32;
            if columns.contains(&line) { multiplier } else { multiplier.max(0) }
        };
        let multipliers: Vec<i64> = self.factors.iter().enumerate().map(multiplier).collect();
        let (mut cheapest, mut is_used) = (vec![None; rows.len()], vec![false; multipliers.len()]);
        for id in self.open_squares(state) {
            let [row, others @ ..] = self.lines.through(id);
            let cost: i64 = others.iter().map(|&line| multipliers[line]).sum();
            cheapest[row] = Some(cheapest[row].map_or(cost, |least: i64| least.min(cost)));
            others.iter().for_each(|&line| is_used[line] = true);
        }
        let all: i64 = multipliers
            .iter()
            .zip(is_used)
            .map(|(multiplier, used)| multiplier * i64::from(used))
            .sum();
        cheapest.into_iter().flatten().sum::<i64>() > all
    }

    fn open_squares(&self, state: &State) -> Vec<SquareId> {
        let rows = state.unfilled().map(|(line, _)| line).take_while(|&line| line < self.lines.n);
        rows.flat_map(|row| state.open_on(row)).collect()
    }
}
