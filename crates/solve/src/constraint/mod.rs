//! Completes a position, or proves that it has no completion.
//!
//! `search` takes the most constrained row or column first, and `state` places the queens that
//! follow from each choice. A proof needs one search that runs to its end, but a solution comes
//! sooner from many short *dives*, since one bad choice near the top can cost years. So the two take
//! turns, and both learn which lines fail. `matching` and `odds` prove by counting what no search
//! could, and `odds` also chooses the squares.

mod lines;
mod matching;
mod odds;
mod search;
mod state;
#[cfg(test)]
mod tests;

use queens_board::Square;

use self::lines::Lines;
use self::odds::Odds;
use self::search::{End, Failures, Search};
use self::state::State;
use super::trial::{Found, Stop, Trial};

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
    if is_dead || matching::has_too_few_lines(&lines, &start) {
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
