//! Simulated annealing: random swaps, of which the bad ones pass less often as the board cools.

use crate::arrangement::{Arrangement, End, Patience, with_restarts};
use crate::trial::{Found, Trial};

/// A schedule of temperatures.
#[derive(Clone, Copy)]
pub struct Annealing {
    pub first_temperature: f64,
    /// What each stage leaves of the temperature.
    pub cooling: f64,
}

impl Annealing {
    pub const TUNED: Self = Self { first_temperature: 0.5, cooling: 0.95 };
    /// The swaps that a stage tries, for each queen.
    const STAGE: usize = 4;
    /// The stages without a new best after which the board counts as frozen.
    const PATIENCE: usize = 60;

    pub fn search(self, trial: &mut Trial) -> Found {
        with_restarts(trial, |space, trial| {
            let mut board = space.random_board(trial)?;
            let mut patience = Patience::new(Self::PATIENCE);
            for temperature in self.temperatures() {
                for _ in 0..Self::STAGE * space.size() {
                    try_swap(&mut board, space.random_pair(&mut trial.random), temperature, trial)?;
                }
                board.offer(trial);
                if !patience.lasts(board.conflicts()) {
                    break;
                }
            }
            Ok(())
        })
    }

    pub fn temperatures(self) -> impl Iterator<Item = Temperature> {
        std::iter::successors(Some(self.first_temperature), move |t| Some(t * self.cooling))
            .map(|temperature| Temperature { one_more: libm::exp(-1.0 / temperature) })
    }
}

/// A temperature T, as the chance e^(−1/T) that a swap which adds one conflict is kept.
#[derive(Clone, Copy)]
pub struct Temperature {
    one_more: f64,
}

/// Metropolis's rule: a swap that adds d conflicts is kept with the chance e^(−d/T).
#[inline]
pub fn try_swap(
    board: &mut Arrangement,
    (a, b): (usize, usize),
    temperature: Temperature,
    trial: &mut Trial,
) -> Result<(), End> {
    let before = board.conflicts();
    board.swap(a, b);
    if !(before..board.conflicts()).all(|_| trial.random.fraction() < temperature.one_more) {
        board.swap(a, b);
    }
    board.check(trial, 2)
}
