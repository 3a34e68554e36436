//! A complete search that can be put down and taken up again.

use queens_count::random::Random;

use super::lines::{Lines, SquareId};
use super::odds::Odds;
use super::state::{DeadLine, Mark, State};

/// How a search ends.
pub(super) enum End {
    Solved,
    Impossible,
}

/// For each row and column, one more than the times that it was left without a square.
pub(super) struct Failures(Vec<f32>);

impl Failures {
    pub fn new(lines: &Lines) -> Self {
        Self(vec![1.0; lines.needing_a_queen().len()])
    }
}

/// Each choice is a square: first with a queen, and then without.
pub(super) struct Search<'a> {
    pub state: State<'a>,
    odds: Odds<'a>,
    /// The queens whose other branch is still to come.
    choices: Vec<(SquareId, Mark)>,
    /// The squares that sweeps of the odds may visit for each square that is closed.
    care: u64,
    /// The state's work at the last sweep.
    swept_at: u64,
}

impl<'a> Search<'a> {
    pub fn new(state: State<'a>, odds: Odds<'a>, care: u64) -> Self {
        Self { swept_at: state.work, state, odds, choices: Vec::new(), care }
    }

    /// Makes one choice, or takes one back.
    pub fn step(&mut self, failures: &mut Failures, random: &mut Random) -> Option<End> {
        if let Err(DeadLine(line)) = self.state.propagate() {
            failures.0[line] += 1.0;
            let Some((queen, mark)) = self.choices.pop() else { return Some(End::Impossible) };
            self.state.go_back(mark);
            self.state.exclude(queen);
            return None;
        }
        let Some(line) = self.tightest_line(failures) else { return Some(End::Solved) };
        if (self.state.work - self.swept_at) * self.care >= self.state.open_count() as u64 {
            self.odds.sweep(&self.state);
            self.swept_at = self.state.work;
        }
        let queen = self.likeliest_square(line, random);
        self.choices.push((queen, self.state.mark()));
        self.state.place(queen);
        None
    }

    /// The row or column with the fewest squares for its failures so far.
    fn tightest_line(&self, failures: &Failures) -> Option<usize> {
        // Positive floats are in the order of their bits.
        let room =
            |(line, squares): (usize, u32)| ((squares as f32 / failures.0[line]).to_bits(), line);
        self.state.unfilled().map(room).min().map(|(_, line)| line)
    }

    /// A little noise makes each search another one.
    fn likeliest_square(&self, line: usize, random: &mut Random) -> SquareId {
        let noisy = |spot| ((self.odds.of(spot) * (4.0 + random.fraction())).to_bits(), spot);
        self.state.open_on(line).map(noisy).max().expect("propagation leaves each line a square").1
    }
}
