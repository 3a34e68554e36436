//! A genetic algorithm on permutations: tournaments, cycle crossover and mutation by a swap.

use super::operators::{cross, fittest, tournament};
use crate::arrangement::{Patience, with_restarts};
use crate::trial::{Found, Trial};

#[derive(Clone, Copy)]
pub struct Genetic {
    /// The chance that a child takes a cycle from its second parent.
    pub crossover: f64,
    /// The chance that two of a child's rows are then swapped.
    pub mutation: f64,
}

impl Genetic {
    pub const TUNED: Self = Self { crossover: 0.5, mutation: 0.8 };
    const POPULATION: usize = 100;
    const TOURNAMENT: usize = 4;

    pub fn search(self, trial: &mut Trial) -> Found {
        with_restarts(trial, |space, trial| {
            let mut parents = space.random_boards(Self::POPULATION, trial)?;
            let mut patience = Patience::new(20 + 5 * space.size());
            while patience.lasts(fittest(&parents).conflicts()) {
                let mut children = vec![fittest(&parents).clone()];
                while children.len() < Self::POPULATION {
                    let random = &mut trial.random;
                    let mut child = tournament(&parents, Self::TOURNAMENT, random).clone();
                    let mate = tournament(&parents, Self::TOURNAMENT, random);
                    cross(&mut child, mate, self.crossover, random);
                    if random.fraction() < self.mutation {
                        let (a, b) = space.random_pair(random);
                        child.swap(a, b);
                    }
                    child.report(trial, space.size())?;
                    children.push(child);
                }
                parents = children;
            }
            Ok(())
        })
    }
}
