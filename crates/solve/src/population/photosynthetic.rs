//! The photosynthetic algorithm. A board is a sugar, and a few adjacent rows are one of its carbons.
//!
//! The light decides which of two reactions a sugar undergoes. In the Calvin–Benson cycle it takes
//! chains of carbons from other sugars. In photorespiration it loses two queens, and gets them back
//! in each other's columns. A product replaces the sugar unless it is worse.

use queens_count::random::Random;

use super::operators::{fittest, tournament};
use crate::arrangement::{Arrangement, Patience, with_restarts};
use crate::trial::{Found, Trial};

#[derive(Clone, Copy)]
pub struct Leaf {
    /// The share of the reactions that go to the cycle in a light of this strength, from 0 to 1.
    pub fixation: fn(f64) -> f64,
}

/// The rate saturates as an enzyme's does.
fn fixation(light: f64) -> f64 {
    const HALF_RATE_LIGHT: f64 = 0.5;
    light / (light + HALF_RATE_LIGHT)
}

impl Leaf {
    pub const TUNED: Self = Self { fixation };
    const SUGARS: usize = 24;
    /// As many as the five trioses that one turn of the cycle rearranges.
    const CARBONS: usize = 15;
    /// The carbons that change hands in the turn: by aldolase, transketolase, and both again.
    const TRANSFERS: [usize; 4] = [3, 2, 3, 2];
    /// The rounds from one sunrise to the next.
    const DAY: usize = 24;

    pub fn search(self, trial: &mut Trial) -> Found {
        with_restarts(trial, |space, trial| {
            let mut sugars = space.random_boards(Self::SUGARS, trial)?;
            let mut patience = Patience::new(20 * space.size());
            for hour in (0..Self::DAY).cycle() {
                let fixation = (self.fixation)(light(hour, &mut trial.random));
                for place in 0..Self::SUGARS {
                    let (mut product, random) = (sugars[place].clone(), &mut trial.random);
                    if random.fraction() < fixation {
                        calvin_benson(&mut product, tournament(&sugars, 3, random), random);
                    } else {
                        let (a, b) = space.random_pair(random);
                        product.swap(a, b);
                    }
                    product.report(trial, space.size())?;
                    if product.conflicts() <= sugars[place].conflicts() {
                        sugars[place] = product;
                    }
                }
                if !patience.lasts(fittest(&sugars).conflicts()) {
                    break;
                }
            }
            Ok(())
        })
    }
}

/// The sun rises and sets, behind clouds.
fn light(hour: usize, random: &mut Random) -> f64 {
    let sun = 2.0 * hour.min(Leaf::DAY - hour) as f64 / Leaf::DAY as f64;
    sun * random.fraction()
}

/// One turn: each transfer gives the sugar the donor's queens on a chain of rows.
fn calvin_benson(sugar: &mut Arrangement, donor: &Arrangement, random: &mut Random) {
    let size = donor.order().len();
    let mut row = random.below(size);
    for carbons in Leaf::TRANSFERS {
        for _ in 0..(carbons * size).div_ceil(Leaf::CARBONS) {
            sugar.adopt(donor, row);
            row = (row + 1) % size;
        }
    }
}
