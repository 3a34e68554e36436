//! A discrete particle swarm that anneals out of a trap.
//!
//! A particle is a board, and its velocity a list of swaps: a part of the last one, a part of the
//! way to its own best board, and a part of the way to the swarm's. So the swarm closes in on its
//! best board, and soon finds nothing new. Then each particle anneals briefly from its own best,
//! and they fly again.

use super::operators::{Swap, difference, fittest, scaled};
use crate::arrangement::{Arrangement, End, Patience, Space, with_restarts};
use crate::local::annealing::{Annealing, try_swap};
use crate::trial::{Found, Trial};

#[derive(Clone, Copy)]
pub struct Swarm {
    /// A flight covers a random part of the way to a best board, times this.
    pub attraction: f64,
    /// The stages for which the particles of a trapped swarm anneal.
    pub stages: usize,
}

impl Swarm {
    pub const TUNED: Self = Self { attraction: 2.0, stages: 4 };
    const PARTICLES: usize = 12;
    /// The part of its velocity that a particle keeps.
    const INERTIA: f64 = 0.3;
    /// The flights without a new best after which the swarm is trapped.
    const TRAPPED_AFTER: usize = 3;
    const ANNEALING: Annealing = Annealing { first_temperature: 0.2, cooling: 0.7 };
    /// The traps without a new best after which a new swarm is made.
    const PATIENCE: usize = 100;

    pub fn search(self, trial: &mut Trial) -> Found {
        with_restarts(trial, |space, trial| {
            let mut bests = space.random_boards(Self::PARTICLES, trial)?;
            let mut particles: Vec<_> = bests.iter().map(|best| (best.clone(), vec![])).collect();
            let mut patience = Patience::new(Self::PATIENCE);
            while patience.lasts(fittest(&bests).conflicts()) {
                let mut freedom = Patience::new(Self::TRAPPED_AFTER);
                while freedom.lasts(fittest(&bests).conflicts()) {
                    let leader = fittest(&bests).clone();
                    for ((board, velocity), best) in particles.iter_mut().zip(&mut bests) {
                        self.fly(board, velocity, [best, &leader], trial)?;
                        remember(best, board);
                    }
                }
                for ((board, velocity), best) in particles.iter_mut().zip(&mut bests) {
                    velocity.clear();
                    board.clone_from(best);
                    self.anneal(space, board, trial)?;
                    remember(best, board);
                }
            }
            Ok(())
        })
    }

    fn fly(
        self,
        board: &mut Arrangement,
        velocity: &mut Vec<Swap>,
        goals: [&Arrangement; 2],
        trial: &mut Trial,
    ) -> Result<(), End> {
        let random = &mut trial.random;
        *velocity = scaled(std::mem::take(velocity), Self::INERTIA, random);
        velocity.iter().for_each(|&(a, b)| board.swap(a, b));
        for goal in goals {
            let pull = self.attraction * random.fraction();
            for (a, b) in scaled(difference(goal, board, random), pull, random) {
                board.swap(a, b);
                velocity.push((a, b));
            }
        }
        board.report(trial, board.order().len())
    }

    fn anneal(self, space: &Space, board: &mut Arrangement, trial: &mut Trial) -> Result<(), End> {
        for temperature in Self::ANNEALING.temperatures().take(self.stages) {
            for _ in 0..space.size().div_ceil(4) {
                try_swap(board, space.random_pair(&mut trial.random), temperature, trial)?;
            }
        }
        board.offer(trial);
        Ok(())
    }
}

fn remember<'a>(best: &mut Arrangement<'a>, board: &Arrangement<'a>) {
    if board.conflicts() <= best.conflicts() {
        best.clone_from(board);
    }
}
