//! Cuckoo search. From each nest a cuckoo makes a Lévy flight, and lays the board that it reaches
//! in a random nest, where it stays unless it is worse. Then the worst nests are abandoned.

use queens_count::random::Random;

use crate::arrangement::{Arrangement, End, Patience, Space, with_restarts};
use crate::trial::{Found, Trial};

#[derive(Clone, Copy)]
pub struct Cuckoos {
    /// Draws the number of swaps in a flight, for a board of this size.
    pub flight: fn(usize, &mut Random) -> usize,
    /// The chance that an egg goes to a random nest, and not to the cuckoo's own.
    pub parasitism: f64,
}

/// A flight is at least k swaps long with the chance k^(−3/2): mostly one or two, and now and then
/// across the whole space.
fn levy(size: usize, random: &mut Random) -> usize {
    let u = 1.0 - random.fraction();
    (1.0 / libm::cbrt(u * u)).min(size as f64) as usize
}

impl Cuckoos {
    pub const TUNED: Self = Self { flight: levy, parasitism: 1.0 };
    const NESTS: usize = 16;
    const ABANDONED: usize = Self::NESTS / 4;

    pub fn search(self, trial: &mut Trial) -> Found {
        with_restarts(trial, |space, trial| {
            let mut nests = space.random_boards(Self::NESTS, trial)?;
            let mut patience = Patience::new(30 * space.size());
            while patience.lasts(nests[0].conflicts()) {
                for home in 0..Self::NESTS {
                    let mut egg = nests[home].clone();
                    self.fly(space, &mut egg, trial)?;
                    let strays = trial.random.fraction() < self.parasitism;
                    let host = if strays { trial.random.below(Self::NESTS) } else { home };
                    if egg.conflicts() <= nests[host].conflicts() {
                        nests[host] = egg;
                    }
                }
                nests.sort_by_key(Arrangement::conflicts);
                for nest in &mut nests[Self::NESTS - Self::ABANDONED..] {
                    self.fly(space, nest, trial)?;
                }
            }
            Ok(())
        })
    }

    fn fly(self, space: &Space, board: &mut Arrangement, trial: &mut Trial) -> Result<(), End> {
        for _ in 0..(self.flight)(space.size(), &mut trial.random) {
            let (a, b) = space.random_pair(&mut trial.random);
            board.swap(a, b);
        }
        board.report(trial, space.size())
    }
}
