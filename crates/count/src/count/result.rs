//! The result of a count.

use std::time::Duration;

use queens_board::Problem;

use super::Symmetric;
use crate::{Confirmation, Device, Engine, Error, Kernel, Published, Verdict, published};

/// A finished count, and how it was made.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Count {
    /// What was counted.
    pub problem: Problem,
    /// The number of solutions or, if `fundamental` is there, of their classes.
    #[cfg_attr(feature = "serde", serde(serialize_with = "crate::as_text"))]
    pub solutions: u128,
    /// The queens in each solution. Where a cube's most were asked for, the count has proved it.
    pub queens: u32,
    /// The theorem by which there is no solution, if that spared the search.
    pub theorem: Option<&'static str>,
    /// What the number of classes came from, if [`Counter::fundamental`](crate::Counter::fundamental) was set.
    pub fundamental: Option<Symmetric>,
    /// The parts that [`Counter::partials`](crate::Counter::partials) asked for, or none.
    pub partials: Vec<Partial>,
    /// The published figure for the same problem, if this program has one. See [`term`](Self::term).
    pub published: Option<Published>,
    /// The time that the count took.
    pub elapsed: Duration,
    /// The engine that counted.
    pub engine: Engine,
    /// The device that it ran on.
    pub device: Device,
    /// The kernel that it ran on, or that a GPU was tested against.
    pub kernel: Kernel,
    /// The threads that it was given. A count with fewer units than that starts fewer. It is 0
    /// for a merge, which counts nothing, and whose `device` and `kernel` say nothing.
    pub threads: usize,
}

impl Count {
    /// The figure that a published sequence has: `solutions` or, where a cube's most were asked
    /// for, `queens`.
    pub fn term(&self) -> u128 {
        if self.problem.queens().is_none() { self.queens.into() } else { self.solutions }
    }

    /// How the count compares with the published figure.
    pub fn verdict(&self) -> Verdict {
        match self.published {
            Some(published) if published.count != self.term() => Verdict::Mismatch,
            Some(_) if self.problem.queens().is_none() => Verdict::QueensMatch,
            Some(_) => Verdict::Match,
            None => Verdict::Unknown,
        }
    }

    /// Checks the count against all that is known of it.
    ///
    /// # Errors
    ///
    /// Gives [`Error::WrongCount`] if the [`verdict`](Self::verdict) is a mismatch, or if the count
    /// fails the [`burnside`](Self::burnside) check.
    pub fn verify(&self) -> Result<(), Error> {
        let (n, solutions) = (self.problem.n, self.term());
        let fault = match self.published.filter(|_| self.verdict() == Verdict::Mismatch) {
            Some(Published { count, source, confirmation, .. }) => {
                let blame = match confirmation {
                    Confirmation::Oeis => {
                        ". Do not trust this count: the hardware or this program is at fault".into()
                    }
                    _ => format!(" ({}). Either side may be wrong", confirmation.description()),
                };
                let unit = if self.problem.queens().is_none() { " queens" } else { "" };
                format!(
                    "MISMATCH at n = {n}: counted {solutions}{unit}, against {count} from {source}{blame}"
                )
            }
            None if self.burnside() == Some(false) => {
                format!("WRONG at n = {n}: {solutions} fails the Burnside check modulo 8")
            }
            None => return Ok(()),
        };
        Err(Error::WrongCount(fault))
    }

    /// Whether the count has the remainder modulo 8 that Burnside's lemma requires of Q(n), given
    /// the published numbers of symmetric solutions. It is a weak check: most solutions are counted
    /// eight at a time. `None` for n below 2, a row set, a position or a variant.
    pub fn burnside(&self) -> Option<bool> {
        let all = self.fundamental.map_or(self.solutions, |symmetric| symmetric.all);
        published::burnside(self.problem.n, all).filter(|_| self.problem.is_whole())
    }
}

/// One part of a count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Partial {
    /// Which part this is, as [`Partials`](crate::Partials) describes.
    pub index: u32,
    /// The solutions in it.
    #[cfg_attr(feature = "serde", serde(serialize_with = "crate::as_text"))]
    pub solutions: u128,
}
