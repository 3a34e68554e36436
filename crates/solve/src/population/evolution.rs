//! Differential evolution, where the difference of two boards is a list of swaps.
//!
//! Each board x gets the mutant x + F (best − x) + F (a − b), for two random boards a and b. The
//! mutant is crossed with x, and takes its place unless it is worse.

use queens_count::random::Random;

use super::operators::{Swap, cross, difference, fittest, scaled};
use crate::arrangement::{Arrangement, Patience, with_restarts};
use crate::trial::{Found, Trial};

#[derive(Clone, Copy)]
pub struct Evolution {
    pub difference: fn(&Arrangement, &Arrangement, &mut Random) -> Vec<Swap>,
}

impl Evolution {
    pub const TUNED: Self = Self { difference };
    const POPULATION: usize = 30;
    /// The chance that a cycle of the mutant goes back to what x has.
    const CROSSOVER: f64 = 0.1;
    /// The chance of one random swap more. No difference moves a queen that all boards agree on.
    const JITTER: f64 = 0.5;

    pub fn search(self, trial: &mut Trial) -> Found {
        with_restarts(trial, |space, trial| {
            let mut boards = space.random_boards(Self::POPULATION, trial)?;
            let mut patience = Patience::new(20 * space.size());
            while patience.lasts(fittest(&boards).conflicts()) {
                for target in 0..Self::POPULATION {
                    let random = &mut trial.random;
                    let x = &boards[target];
                    let [a, b] = [(); 2].map(|()| &boards[random.below(Self::POPULATION)]);
                    let mut mutant = x.clone();
                    for (to, from) in [(fittest(&boards), x), (a, b)] {
                        let (swaps, factor) =
                            ((self.difference)(to, from, random), random.fraction());
                        for (a, b) in scaled(swaps, factor, random) {
                            mutant.swap(a, b);
                        }
                    }
                    if random.fraction() < Self::JITTER {
                        let (a, b) = space.random_pair(random);
                        mutant.swap(a, b);
                    }
                    cross(&mut mutant, x, Self::CROSSOVER, random);
                    mutant.report(trial, space.size())?;
                    if mutant.conflicts() <= x.conflicts() {
                        boards[target] = mutant;
                    }
                }
            }
            Ok(())
        })
    }
}
