//! The number of solutions up to rotation and reflection.
//!
//! By Burnside's lemma it is the mean, over the board's symmetries, of the solutions that each leaves
//! as they are. The identity leaves them all. Each of the others takes a small search, which puts down
//! a queen and its images together and so is at most half as deep as the whole count's.

use queens_board::{Problem, Symmetry, Turn};

use super::Job;
use crate::Error;
use crate::run::Total;
use crate::simd::Supported;
use crate::variant::{self, Task};

/// On a board with a shorter side the search ends sooner than a second thread can start.
const PARALLEL_FROM: u32 = 16;

/// The counts that give the number of fundamental solutions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Symmetric {
    /// All solutions: Q(n).
    #[cfg_attr(feature = "serde", serde(serialize_with = "crate::as_text"))]
    pub all: u128,
    /// Those that a turn by 180° leaves as they are. A cube turns with each layer in its plane.
    #[cfg_attr(feature = "serde", serde(serialize_with = "crate::as_text"))]
    pub half_turn: u128,
    /// Those that a turn by 90° leaves as they are.
    #[cfg_attr(feature = "serde", serde(serialize_with = "crate::as_text"))]
    pub quarter_turn: u128,
}

/// The classes of a problem that has `all` solutions of so many queens, by the job's resources.
pub(super) fn classes(
    problem: &Problem,
    queens: u32,
    all: u128,
    job: &Job,
) -> Result<(u128, Symmetric), Error> {
    let geometry = problem.geometry();
    let kernel = Supported::choose(Some(job.kernel))?;
    let threads = if geometry.size() < PARALLEL_FROM.pow(2).into() { 1 } else { job.threads };
    let count = |task| {
        let plan = variant::plan(Some(task), false, kernel, &job.cancel)?;
        Total::of(plan.as_ref(), threads, &job.cancel, |_| {}).map(|total| total.solutions)
    };
    let own = Symmetry::from(problem.variant.symmetry);
    let unchanged_by = |symmetry: Symmetry| match symmetry.is_mirror() {
        // A mirror leaves only queens on its line, which on a flat board holds one.
        true if queens > 1 && !geometry.is_cube => Ok(0),
        // A solution that a turn leaves as it is has that queen in the middle, if any.
        true if own != Symmetry::IDENTITY => Ok(all),
        false if symmetry.order() <= own.order() => Ok(all),
        _ if all == 0 => Ok(0),
        _ => Task::new(geometry, queens).unchanged_by(symmetry).into_iter().map(count).sum(),
    };
    let terms = geometry.symmetries().map(|symmetry| Ok((symmetry, unchanged_by(symmetry)?)));
    let terms: Vec<(Symmetry, u128)> = terms.collect::<Result<_, Error>>()?;
    let term =
        |turn| terms.iter().find(|term| term.0 == Some(turn).into()).map_or(0, |term| term.1);
    let symmetric =
        Symmetric { all, half_turn: term(Turn::Half), quarter_turn: term(Turn::Quarter) };
    Ok((mean(terms.iter().map(|term| term.1).sum(), terms.len() as u128)?, symmetric))
}

fn mean(sum: u128, symmetries: u128) -> Result<u128, Error> {
    let cause = || format!("Burnside's sum {sum} is no multiple of {symmetries}");
    sum.is_multiple_of(symmetries)
        .then_some(sum / symmetries)
        .ok_or_else(|| Error::Inconsistent(cause()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Cancel, Counter};

    #[test]
    fn the_search_can_be_cancelled() {
        let cancel = Cancel::new();
        let job = Counter::new(8).cancel_with(cancel.clone()).job().unwrap();
        cancel.cancel();
        assert!(matches!(classes(&Problem::new(32), 32, 1, &job), Err(Error::Cancelled)));
    }

    #[test]
    fn a_sum_that_breaks_the_lemma_is_no_count() {
        let job = Counter::new(8).job().unwrap();
        assert_eq!(classes(&Problem::new(8), 8, 92, &job).unwrap().0, 12);
        assert!(matches!(classes(&Problem::new(8), 8, 93, &job), Err(Error::Inconsistent(_))));
    }
}
