//! The steps of all n! orders, without a search for each.
//!
//! After k rows of an order, the search has met some placements on those rows that lead to no
//! solution, and then one that does. Which they are does not depend on the order of the later rows,
//! and each of the dead ones costs one step. So orders that begin alike share that list: for each
//! next row, it is extended once. An order and its complement take the same steps, which halves
//! the work again.

use std::time::{Duration, Instant};

use queens_board::bits;
use queens_count::run::Meter;
use queens_count::{Error, Lister};

use super::{Attacks, RowOrder, beginnings, complement};
use crate::{Study, check_size};

/// The most rows that one unit puts in every order: 8! orders take some milliseconds.
const ROWS_IN_UNIT: u32 = 8;

/// The steps that every order of the rows takes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct OrderSurvey {
    /// The side of the board.
    pub n: u32,
    /// Each number of steps that some order takes, from the least. It is never empty.
    pub distribution: Vec<StepCount>,
    /// The orders that take the most steps, sorted.
    pub worst_orders: Vec<RowOrder>,
    /// Whether the board has a solution. If not, the steps are those of the whole failed search.
    pub solvable: bool,
    /// The time that it took.
    pub elapsed: Duration,
}

/// How many orders take a certain number of steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StepCount {
    /// The queens taken back.
    pub steps: u64,
    /// The orders that take that many.
    pub orders: u64,
    /// Those of them that begin with the top or the bottom row, and so with a queen in a corner.
    pub corner_orders: u64,
}

impl OrderSurvey {
    /// The largest board whose orders can be surveyed.
    pub const MAX_N: u32 = 13;

    /// The steps of the worst orders.
    pub fn max_steps(&self) -> u64 {
        self.distribution.last().map_or(0, |count| count.steps)
    }

    /// The orders that take no queen back.
    pub fn zero_step_orders(&self) -> u64 {
        self.distribution.first().filter(|count| count.steps == 0).map_or(0, |count| count.orders)
    }
}

impl Study<'_> {
    /// Finds the steps of all n! orders of the rows.
    ///
    /// ```
    /// let survey = queens_study::Study::new().survey_orders(6)?;
    /// assert_eq!((survey.max_steps(), survey.zero_step_orders()), (70, 42));
    /// # Ok::<(), queens_count::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Fails if `n` is above [`OrderSurvey::MAX_N`], or if the study is cancelled.
    pub fn survey_orders(&mut self, n: u32) -> Result<OrderSurvey, Error> {
        let start = Instant::now();
        check_size(n, OrderSurvey::MAX_N, "a survey of all orders")?;
        let root = Level::root(n)?;
        // Two rows tell an order from its complement, even if the first is the middle one.
        let mut units = beginnings(n, n.saturating_sub(ROWS_IN_UNIT).max(n.min(2)));
        units.retain(|rows| *rows <= complement(rows, n));

        let work = |rows: &Vec<u32>, _: &Meter| {
            let mut explorer =
                Explorer { beginning: rows, rows: Vec::new(), found: Findings::default() };
            explorer.explore(bits::first(n), &root, &mut vec![Level::default(); n as usize]);
            Ok(explorer.found)
        };
        // The orders that begin elsewhere, and those that begin in a corner.
        let mut totals = [Findings::default(), Findings::default()];
        self.tasks().for_each(&units, work, |index, found| {
            totals[usize::from(units[index].first() == Some(&0))].absorb(&found);
        })?;
        let [mut all, corner] = totals;
        all.absorb(&corner);

        let twins = if n < 2 { 1 } else { 2 };
        let counts = all.orders.iter().enumerate().filter(|&(_, &orders)| orders > 0);
        let distribution = counts.map(|(steps, orders)| StepCount {
            steps: steps as u64,
            orders: twins * orders,
            corner_orders: twins * corner.orders.get(steps).unwrap_or(&0),
        });
        let mut worst_orders: Vec<RowOrder> =
            all.worst.iter().flat_map(|order| [order.complement(), order.clone()]).collect();
        worst_orders.sort_unstable();
        worst_orders.dedup();
        Ok(OrderSurvey {
            n,
            distribution: distribution.collect(),
            worst_orders,
            solvable: root.live.is_some(),
            elapsed: start.elapsed(),
        })
    }
}

/// The column of each row's queen.
type Solution = [u8; 16];

/// What the search meets on the first rows of an order.
#[derive(Clone, Default)]
struct Level {
    /// The placements that it takes back.
    dead: Vec<Attacks>,
    /// The placement that it keeps.
    live: Option<Attacks>,
    /// The solutions that contain the live placement.
    solutions: Vec<Solution>,
    /// The dead placements of this level and those above.
    steps: usize,
}

impl Level {
    fn root(n: u32) -> Result<Self, Error> {
        let mut solutions = Vec::new();
        Lister::new(n).threads(1).try_for_each(|board| {
            let column = |row: usize| board.columns().get(row).map_or(0, |&column| column as u8);
            solutions.push(std::array::from_fn(column));
            Ok::<(), Error>(())
        })?;
        let empty = Attacks::none(n);
        let live = (!solutions.is_empty()).then_some(empty);
        Ok(Self { dead: live.map_or(vec![empty], |_| Vec::new()), live, solutions, steps: 0 })
    }

    /// The live placement, the column that it keeps in the next row, and the open squares before that.
    fn choice(&self, row: u32) -> Option<(Attacks, u32, u32)> {
        let live = self.live?;
        let column = self.solutions.iter().map(|solution| solution[row as usize]).min()?.into();
        Some((live, column, live.open(row) & bits::first(column)))
    }

    /// `extend`'s steps alone.
    fn steps_after(&self, row: u32) -> usize {
        let of_dead: u32 = self.dead.iter().map(|dead| dead.open(row).count_ones()).sum();
        let of_live = self.choice(row).map_or(0, |(.., before)| before.count_ones());
        self.steps + (of_dead + of_live) as usize
    }

    /// Makes `next` the level that follows when `row` is filled.
    fn extend(&self, row: u32, next: &mut Self) {
        next.dead.clear();
        let mut add_dead = |parent: Attacks, columns: u32| {
            bits::ones(columns).for_each(|column| next.dead.push(parent.with_queen(row, column)));
        };
        self.dead.iter().for_each(|&dead| add_dead(dead, dead.open(row)));
        if let Some((live, column, before)) = self.choice(row) {
            add_dead(live, before);
            next.live = Some(live.with_queen(row, column));
            let contains_it = |solution: &&Solution| u32::from(solution[row as usize]) == column;
            next.solutions.clear();
            next.solutions.extend(self.solutions.iter().filter(contains_it));
        }
        next.steps = self.steps + next.dead.len();
    }
}

/// Goes through the orders that have one beginning.
struct Explorer<'a> {
    beginning: &'a [u32],
    rows: Vec<u32>,
    found: Findings,
}

impl Explorer<'_> {
    /// `unused` is the set of rows still to fill, and `scratch` has a level for each.
    fn explore(&mut self, unused: u32, level: &Level, scratch: &mut [Level]) {
        let [next, scratch @ ..] = scratch else {
            return self.found.note(level.steps, || self.rows.clone());
        };
        let choices = self.beginning.get(self.rows.len()).map_or(unused, |row| 1 << row);
        for row in bits::ones(choices) {
            let rest = unused & !(1 << row);
            if scratch.len() == 1 {
                // The last row costs no step: any queen there would complete a solution.
                let order = || [&self.rows, &[row, rest.trailing_zeros()][..]].concat();
                self.found.note(level.steps_after(row), order);
            } else {
                level.extend(row, next);
                self.rows.push(row);
                self.explore(rest, next, scratch);
                self.rows.pop();
            }
        }
    }
}

#[derive(Default)]
struct Findings {
    /// The orders for each number of steps, up to the greatest.
    orders: Vec<u64>,
    worst: Vec<RowOrder>,
}

impl Findings {
    fn note(&mut self, steps: usize, rows: impl FnOnce() -> Vec<u32>) {
        if self.reach(steps + 1) {
            self.worst.push(RowOrder(rows()));
        }
        self.orders[steps] += 1;
    }

    fn absorb(&mut self, other: &Self) {
        if self.reach(other.orders.len()) {
            self.worst.extend_from_slice(&other.worst);
        }
        self.orders.iter_mut().zip(&other.orders).for_each(|(sum, orders)| *sum += orders);
    }

    /// Makes `orders` at least this long, and says whether it ends there.
    fn reach(&mut self, length: usize) -> bool {
        if length > self.orders.len() {
            self.orders.resize(length, 0);
            self.worst.clear();
        }
        length == self.orders.len()
    }
}
