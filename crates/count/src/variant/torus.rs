//! n queens on the n × n torus, one solution of each class under all of its symmetries.
//!
//! There are 100,000 of those at n = 25. Only the lexicographically least solution of each class is
//! counted, with the size of the class as its weight, so nearly all of the tree is never entered.
//!
//! **The units are part of the checkpoint format**, and a test pins them. They serve n from 5, with no
//! other option. A unit is a way to fill the first ⌊n / 5⌋ rows, but at least 2 and at most 5, whose first
//! queen is in column 0. It is left out if one of its images is already less than it on the rows that
//! both have. Units are numbered in lexicographic order. A unit's value is the sum of the sizes of the
//! classes whose least solution begins with it.

use super::least::{Modulus, Prefix};
use super::step::{Noting, Stride};
use super::tree::{Tree, Walker};
use crate::Error;
use crate::dfs::DfsPlan;
use crate::dfs::search::Search;
use crate::dfs::search::State;
use crate::run::{Meter, Plan, Stopped, Unit, Worker};
use crate::simd::Supported;

/// The rows left to the vector search, which knows nothing of the symmetries. Tests lower it, so
/// that their small boards reach the walk too.
const SEARCH_ROWS: u8 = if cfg!(test) { 11 } else { 16 };

pub(super) struct TorusPlan {
    modulus: Modulus,
    units: Vec<Prefix>,
    kernel: Supported,
}

impl TorusPlan {
    /// n must be prime to 6, and at least 5.
    pub fn new(n: u32, kernel: Supported) -> Self {
        let modulus = Modulus::new(n);
        let mut units = vec![Prefix::first(&modulus)];
        for _ in 1..(n / 5).clamp(2, 5) {
            units = units.iter().flat_map(|unit| unit.children(&modulus)).collect();
        }
        Self { modulus, units, kernel }
    }

    /// The sizes of the classes whose least solutions begin so, by plain recursion.
    fn solutions(&self, prefix: &Prefix) -> u128 {
        if prefix.rows == self.modulus.n {
            return prefix.class_size(&self.modulus) as u128;
        }
        prefix.children(&self.modulus).map(|child| self.solutions(&child)).sum()
    }
}

impl Plan for TorusPlan {
    fn units(&self) -> Unit {
        self.units.len() as Unit
    }

    /// The more squares the symmetries close, the sooner a unit ends.
    fn cost(&self, unit: Unit) -> f64 {
        let Prefix { rows, open, .. } = &self.units[unit as usize];
        let later = &open[usize::from(*rows)..self.modulus.n.into()];
        later.iter().map(|open| f64::from(open.count_ones().max(1))).product()
    }

    fn memory(&self, threads: usize) -> u64 {
        2 * size_of_val(&self.units[..]) as u64 + threads as u64 * DfsPlan::BYTES_PER_THREAD
    }

    fn worker(&self, _thread: usize) -> Result<Box<dyn Worker + '_>, Error> {
        Ok(Box::new(Walker(Classes { plan: self, search: Search::idle(self.kernel) })))
    }
}

struct Classes<'a> {
    plan: &'a TorusPlan,
    search: Search<1, Noting>,
}

impl Tree for Classes<'_> {
    type Node = Prefix;

    fn root(&self, unit: Unit) -> (Prefix, u32, f64) {
        (self.plan.units[unit as usize].clone(), 1, self.plan.cost(unit))
    }

    fn children(&mut self, prefix: &Prefix) -> Option<Vec<Prefix>> {
        let modulus = &self.plan.modulus;
        (modulus.n - prefix.rows > SEARCH_ROWS).then(|| prefix.children(modulus).collect())
    }

    /// Solutions are rare. The vector search finds how they begin, and recursion finds them again.
    fn finish(&mut self, prefix: &Prefix, _meter: &Meter) -> Result<u128, Stopped> {
        let (plan, n, first) = (self.plan, self.plan.modulus.n.into(), u32::from(prefix.rows));
        let open = |row: u32| prefix.open[row as usize];
        let step = |(index, row)| Noting {
            stride: Stride::new([n, n], &[row - 1, row], open(row)),
            index,
        };
        let steps = (first + 1..n).enumerate().map(step);
        let noted = Noting::COLUMNS.min(steps.len());
        self.search.aim(open(first), steps);
        self.search.add_with_path(State::default(), [0]);
        self.search.finish();
        self.search.found.sort_unstable();
        self.search.found.dedup();
        let follow = |[path]: [u32; 1]| {
            let mut columns = (0..noted).map(|index| Noting::column(path, index));
            columns.try_fold(prefix.clone(), |prefix, column| prefix.with(column, &plan.modulus))
        };
        Ok(self
            .search
            .found
            .drain(..)
            .filter_map(follow)
            .map(|longer| plan.solutions(&longer))
            .sum())
    }
}
