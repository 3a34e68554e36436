//! Local search as a P system.
//!
//! The skin membrane holds an object for each queen and a token for each diagonal. In one step:
//!
//! 1. the queens go in random pairs into inner membranes;
//! 2. in each, the rule "exchange the two columns" applies if that adds no conflict. It takes the
//!    tokens of the diagonals that its queens leave and enter, and the rules compete for those;
//! 3. all rules that have their tokens fire at once, and the queens and tokens return to the skin.
//!
//! Each rule is judged on the board as it was before the step. The tokens make that sound: rules
//! that share no diagonal do not change each other's gain.

use crate::arrangement::{Arrangement, Patience, Space, with_restarts};
use crate::trial::{Found, Trial};

#[derive(Clone, Copy)]
pub struct PSystem {
    /// The most rules that fire in one step.
    pub parallel_rules: usize,
    /// Whether a rule needs its diagonals' tokens.
    pub tokens: bool,
}

/// An inner membrane, with the rows of its two queens.
type Membrane = [usize; 2];

impl PSystem {
    pub const TUNED: Self = Self { parallel_rules: usize::MAX, tokens: true };
    /// The steps without a new best after which the system halts, and a new one is made.
    const PATIENCE: usize = 400;

    pub fn search(self, trial: &mut Trial) -> Found {
        with_restarts(trial, |space, trial| {
            let mut board = space.random_board(trial)?;
            let mut queens: Vec<usize> = (0..space.size()).collect();
            let mut patience = Patience::new(Self::PATIENCE);
            while patience.lasts(board.conflicts()) {
                trial.random.shuffle(&mut queens);
                for [a, b] in self.rules_that_fire(space, &mut board, queens.as_chunks().0) {
                    board.swap(a, b);
                }
                board.report(trial, space.size())?;
            }
            Ok(())
        })
    }

    /// A maximal set: every other rule does not apply, or lacks a token.
    fn rules_that_fire(
        self,
        space: &Space,
        board: &mut Arrangement,
        membranes: &[Membrane],
    ) -> Vec<Membrane> {
        let mut taken = vec![false; space.diagonal_count()];
        let fires = |&[a, b]: &Membrane| {
            let squares = [(a, a), (b, b), (a, b), (b, a)];
            let tokens = squares.map(|(row, other)| space.diagonals(row, board.order()[other]));
            let tokens = tokens.as_flattened();
            let fires = tokens.iter().all(|&token| !taken[token])
                && board.conflicts_after(a, b) <= board.conflicts();
            if fires && self.tokens {
                tokens.iter().for_each(|&token| taken[token] = true);
            }
            fires
        };
        membranes.iter().copied().filter(fires).take(self.parallel_rules).collect()
    }
}
