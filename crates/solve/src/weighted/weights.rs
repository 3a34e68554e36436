//! A number on each square, and the costs that the search makes of them.

use queens_board::{MAX_POSITION_SIDE, Square};
use queens_count::Error;

/// The decimal places up to which weights are counted in whole units.
const MAX_PLACES: u32 = 9;
/// A thousand whole numbers of up to twice this size add up exactly in an `f64`.
const MAX_UNITS: f64 = 4e12;

/// An n × n grid of numbers. The weight of a solution is the sum of those under its queens.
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
    pub(super) n: u32,
    cells: Vec<f64>,
    /// The power of ten that makes every weight a whole number, if there is a small one.
    scale: Option<f64>,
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
        let scale = (0..=MAX_PLACES).map(|places| f64::from(10_u32.pow(places))).find(|scale| {
            let fits = |&weight: &f64| (weight * scale).round() / scale == weight;
            cells.iter().all(|weight| fits(weight) && weight.abs() * scale <= MAX_UNITS)
        });
        Ok(Self { n, cells, scale })
    }

    /// The weight of a board. Short decimals add up as on paper: 0.1 and 0.2 make 0.3.
    pub(super) fn total(&self, queens: impl Iterator<Item = Square>) -> f64 {
        let units = queens.fold(0.0, |sum, queen| sum + self.units(queen));
        units / self.scale.unwrap_or(1.0)
    }

    /// The costs whose least solution is that of the least weight times `sign`.
    pub(super) fn costs(&self, sign: f64) -> Costs {
        let mut cells: Vec<f64> = Square::all(self.n).map(|at| sign * self.units(at)).collect();
        for row in cells.chunks_mut(self.n.max(1) as usize) {
            let least = row.iter().copied().fold(f64::INFINITY, f64::min);
            row.iter_mut().for_each(|cost| *cost -= least);
        }
        let unit = self.scale.map(|_| cells.iter().fold(0, |unit, &cost| gcd(cost as u64, unit)));
        Costs { n: self.n, cells, unit: unit.map(|unit| unit.max(1) as f64) }
    }

    fn units(&self, square: Square) -> f64 {
        let weight = self.cells[square.index(self.n)];
        self.scale.map_or(weight, |scale| (weight * scale).round())
    }
}

fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

/// What the search minimises. No cost is below zero.
pub struct Costs {
    pub n: u32,
    cells: Vec<f64>,
    /// A number of which every cost is an exact multiple, if one is known.
    unit: Option<f64>,
}

impl Costs {
    /// Without a unit, totals that are closer than this share count as equal.
    const TOLERANCE: f64 = 1e-10;

    pub fn of(&self, square: Square) -> f64 {
        self.cells[square.index(self.n)]
    }

    /// The greatest total that counts as better than this one.
    pub fn just_below(&self, total: f64) -> f64 {
        total - self.unit.unwrap_or(total * Self::TOLERANCE + f64::MIN_POSITIVE)
    }
}
