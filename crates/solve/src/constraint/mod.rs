//! Completes a position, or proves that it has no completion.
//!
//! A `Search` takes the most constrained row or column first, and its `State` places the queens that
//! follow from each choice. A proof needs one search that runs to its end, but a solution comes
//! sooner from many short *dives*, since one bad choice near the top can cost years. So the two take
//! turns, and both learn which lines fail. `relaxation` rules out some positions with no search, and
//! also chooses the squares.

mod relaxation;
mod state;
#[cfg(test)]
mod tests;

use queens_board::Square;
use queens_count::random::Random;

use self::relaxation::Odds;
use self::state::{DeadLine, Lines, Mark, SquareId, State};
use crate::trial::{Found, Stop, Trial};

/// With more open rows than this, a proof by search is too unlikely to get most of the time.
const MOST_ROWS_OF_A_PROOF: usize = 80;

/// The squares that are closed between two looks at the clock.
const WORK_BETWEEN_LOOKS: u64 = 1 << 14;

pub(super) fn search(trial: &mut Trial) -> Found {
    let (n, position) = (trial.n as u32, trial.position);
    let allowed =
        Square::all(n).filter(|&square| position.is_none_or(|given| given.allows(square)));
    let lines = Lines::new(n, allowed);
    let mut start = State::new(&lines);
    let is_dead = start.propagate().is_err();
    trial.count(start.placed);
    if is_dead || relaxation::has_too_few_lines(&lines, &start) {
        return Ok(None);
    }
    let mut odds = Odds::new(&lines);
    (0..3).for_each(|_| odds.sweep(&start));

    let share_of_proof = if lines.n - start.queens().len() > MOST_ROWS_OF_A_PROOF { 1 } else { 12 };
    let mut proof = Search::new(start.clone(), odds.clone(), 0);
    let mut failures = Failures::new(&lines);
    let mut round: u64 = 0;
    loop {
        round += 1;
        trial.look()?;
        (0..2).for_each(|_| odds.sweep(&start));
        if odds.rule_out(&start) {
            return Ok(None);
        }
        // Enough to reach the bottom, and to turn back there. Now and then a dive gets far more.
        let descent = start.open_count() as u64;
        let work = 2000 + descent + ((descent / 2) << round.trailing_zeros());
        let mut dive = Search::new(start.clone(), odds.clone(), (4 * round).min(64));
        for (search, work) in [(&mut dive, work), (&mut proof, share_of_proof * work)] {
            match advance(search, work, &mut failures, trial)? {
                Some(End::Solved) => {
                    let queens = search.state.squares();
                    return Ok(Some(queens.iter().map(|queen| queen.column).collect()));
                }
                Some(End::Impossible) => return Ok(None),
                None => {}
            }
        }
    }
}

/// Runs the search until it ends, or has closed `work` more squares.
fn advance(
    search: &mut Search,
    work: u64,
    failures: &mut Failures,
    trial: &mut Trial,
) -> Result<Option<End>, Stop> {
    let until = search.state.work + work;
    let mut next_look = search.state.work + WORK_BETWEEN_LOOKS;
    while search.state.work < until {
        let before = search.state.placed;
        let end = search.step(failures, &mut trial.random);
        let state = &search.state;
        if end.is_some() {
            trial.count(state.placed - before);
            return Ok(end);
        }
        trial.offer_partial(state.queens().len(), || state.squares());
        trial.spend(state.placed - before)?;
        if state.work >= next_look {
            next_look = state.work + WORK_BETWEEN_LOOKS;
            trial.look()?;
        }
    }
    Ok(None)
}

/// How a search ends.
enum End {
    Solved,
    Impossible,
}

/// For each row and column, one more than the times that it was left without a square.
struct Failures(Vec<f32>);

impl Failures {
    fn new(lines: &Lines) -> Self {
        Self(vec![1.0; lines.needing_a_queen().len()])
    }
}

/// A complete search that can be put down and taken up again. Each choice is a square: first with a
/// queen, and then without.
struct Search<'a> {
    state: State<'a>,
    odds: Odds<'a>,
    /// The queens whose other branch is still to come.
    choices: Vec<(SquareId, Mark)>,
    /// The squares that sweeps of the odds may visit for each square that is closed.
    care: u64,
    /// The state's work at the last sweep.
    swept_at: u64,
}

impl<'a> Search<'a> {
    fn new(state: State<'a>, odds: Odds<'a>, care: u64) -> Self {
        Self { swept_at: state.work, state, odds, choices: Vec::new(), care }
    }

    /// Makes one choice, or takes one back.
    fn step(&mut self, failures: &mut Failures, random: &mut Random) -> Option<End> {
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
        let noisy = |id| ((self.odds.of(id) * (4.0 + random.fraction())).to_bits(), id);
        self.state.open_on(line).map(noisy).max().expect("propagation leaves each line a square").1
    }
}
