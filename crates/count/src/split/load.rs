//! The load bound, which rules out pairs of placements without comparing them.
//!
//! Give each diagonal of one colour a *load* y ≥ 0, and let the *limit* be the sum of them all.
//! A match uses no diagonal twice, so
//!
//! ```text
//! load(lane) + load(probe) ≤ limit
//! ```
//!
//! That is exact for any loads. These put the most on the long diagonals, which a colour with many
//! queens runs out of: y = max(0, w² − δ²) for the diagonal δ steps from the centre, with a *width* w.

use std::array::from_fn;

use super::colour::{Colour, Lattice};
use super::units::{Level, Set, bound};

/// The loads of one colour's diagonals.
pub(crate) struct Loads {
    /// For each bit of `Diagonals`. A placement's load is the sum over its bits.
    pub of_diagonal: [u32; 64],
    pub limit: u32,
    n: u32,
    width: u32,
}

/// Four times the sum of the squared distances from the board's centre of some rows or columns.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Spread(u32);

impl Loads {
    /// For a level's black, which is `colour` 0, or its white.
    pub fn of_level(level: &Level, colour: usize) -> Self {
        Self::of_colour(level.n, &Colour::both(level)[colour])
    }

    /// The k queens of a colour would just fill the diagonals within k − 1 steps of the centre, and
    /// that width rules out the most.
    pub fn of_colour(n: u32, colour: &Colour) -> Self {
        let parity = (colour.lanes.row_parity + colour.lanes.column_parity) % 2;
        Self::new(n, parity, colour.queens().saturating_sub(1))
    }

    fn new(n: u32, colour: usize, width: u32) -> Self {
        // Bit i is the diagonal on which n − 1 + c − r, or from bit 32 on r + c, is 2i or 2i + 1.
        let parities = [(n as usize + 1 + colour) % 2, colour];
        let of_diagonal: [u32; 64] = from_fn(|bit| {
            let steps = ((2 * (bit % 32) + parities[bit / 32] + 1) as u32).abs_diff(n);
            if steps < n { width.pow(2).saturating_sub(steps.pow(2)) } else { 0 }
        });
        Self { of_diagonal, limit: of_diagonal.iter().sum(), n, width }
    }

    /// The spread of the rows that a lattice's queens take when black's take `set`.
    pub fn row_spread(&self, lattice: &Lattice, set: Set) -> Spread {
        Spread(bound::spread(self.n, lattice.row_parity as u32, lattice.own_rows(set)))
    }

    /// The same for its columns.
    pub fn column_spread(&self, lattice: &Lattice, set: Set) -> Spread {
        Spread(bound::spread(self.n, lattice.column_parity as u32, lattice.own_columns(set)))
    }

    /// No placement is lighter than this, if its rows and its columns spread no more than these.
    ///
    /// A load is at least w² − δ². The δ² of a square's two diagonals add up to twice its squared
    /// distance from the centre, and the sum of those is the same however rows and columns pair off.
    pub fn lightest(&self, lattice: &Lattice, rows: Spread, columns: Spread) -> u32 {
        (2 * lattice.queens * self.width.pow(2)).saturating_sub((rows.0 + columns.0) / 2)
    }

    /// The greatest loads of a lane placement and of a probe that can match, given the lightest of
    /// each. `None` if no pair can.
    pub fn heaviest(&self, [lane, probe]: [u32; 2]) -> Option<[u32; 2]> {
        (lane + probe <= self.limit).then(|| [self.limit - probe, self.limit - lane])
    }
}

#[cfg(test)]
mod tests {
    use queens_board::bits;

    use super::*;
    use crate::split::Diagonals;

    fn load(loads: &Loads, placement: Diagonals) -> u32 {
        bits::ones(placement).map(|bit| loads.of_diagonal[bit as usize]).sum()
    }

    fn placements(lattice: &Lattice, rows: Set, columns: Set) -> Vec<Diagonals> {
        let Some(row) = bits::ones(rows).next() else { return vec![0] };
        let with_queen_on = |column: u32| {
            let queen = lattice.diagonals[row as usize][column as usize];
            let others = placements(lattice, rows ^ 1 << row, columns ^ 1 << column);
            others.into_iter().filter(move |rest| rest & queen == 0).map(move |rest| rest | queen)
        };
        bits::ones(columns).flat_map(with_queen_on).collect()
    }

    /// Every placement on the lattice, with the bound's `lightest` for its sets.
    fn all(level: &Level, loads: &Loads, lattice: &Lattice) -> Vec<(Diagonals, u32)> {
        let mut all = Vec::new();
        for rows in &level.rows[lattice.row_parity] {
            for columns in &level.columns[lattice.column_parity] {
                let (r, c) = (rows.set, columns.set);
                let (row_spread, column_spread) =
                    (loads.row_spread(lattice, r), loads.column_spread(lattice, c));
                let lightest = loads.lightest(lattice, row_spread, column_spread);
                let found = placements(lattice, lattice.own_rows(r), lattice.own_columns(c));
                all.extend(found.into_iter().map(|placement| (placement, lightest)));
            }
        }
        all
    }

    #[test]
    fn a_square_has_the_loads_of_its_two_diagonals_on_every_board() {
        for n in (1..=crate::MAX_N).filter(|&n| !Level::all(n).is_empty()) {
            for (colour, both) in Colour::both(&Level::all(n)[0]).iter().enumerate() {
                let width = 2 * n / 3;
                let loads = Loads::new(n, colour, width);
                let y = |steps: u32| width.pow(2).saturating_sub(steps.pow(2));
                let mut used = 0;
                for lattice in [&both.lanes, &both.probes] {
                    for square in 0..lattice.rows * lattice.columns {
                        let (i, j) = (square / lattice.columns, square % lattice.columns);
                        let row = 2 * i + lattice.row_parity as u32;
                        let column = 2 * j + lattice.column_parity as u32;
                        let diagonals = lattice.diagonals[i as usize][j as usize];
                        let expected = y(row.abs_diff(column)) + y((row + column).abs_diff(n - 1));
                        assert_eq!(load(&loads, diagonals), expected, "{n} {row} {column}");
                        used |= diagonals;
                    }
                }
                assert_eq!(load(&loads, used), loads.limit, "{n} {colour}");
            }
        }
    }

    #[test]
    fn no_match_is_ruled_out_but_other_pairs_are_and_the_lightest_is_reached() {
        let (mut hopeless, mut too_heavy, mut lightest_reached) = (0, 0, 0);
        for level in (0..=12).flat_map(Level::all) {
            for (index, colour) in Colour::both(&level).iter().enumerate() {
                let loads = Loads::of_level(&level, index);
                let [lanes, probes] = [&colour.lanes, &colour.probes].map(|lattice| {
                    let weigh = |(placement, lightest)| {
                        let load = load(&loads, placement);
                        assert!(load >= lightest, "n = {}", level.n);
                        lightest_reached += usize::from(load == lightest && lattice.queens > 3);
                        (placement, load, lightest)
                    };
                    all(&level, &loads, lattice).into_iter().map(weigh).collect::<Vec<_>>()
                });
                for &(lane, lane_load, lightest_lane) in &lanes {
                    for &(probe, probe_load, lightest_probe) in &probes {
                        match loads.heaviest([lightest_lane, lightest_probe]) {
                            Some(most) if lane_load <= most[0] && probe_load <= most[1] => continue,
                            Some(_) => too_heavy += 1,
                            None => hopeless += 1,
                        }
                        assert_ne!(lane & probe, 0, "n = {}", level.n);
                    }
                }
            }
        }
        assert!(hopeless > 1000 && too_heavy > 1000 && lightest_reached > 100);
    }
}
