//! Checks boards against what is known of their problem: one by one, and as a whole collection.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::sync::{Mutex, PoisonError};

use queens_board::{Board, Fault, Problem, Variant};

use crate::{Cancel, Counter, Error, MAX_N, Published};

/// Up to this side, counting finds the most queens of a cube within milliseconds.
const MAX_COUNTED_CUBE: u32 = 5;

/// Why the board is no solution of the problem, or `None` if it is one.
///
/// This is [`Problem::fault`], but where the most queens in a cube are wanted, the board must also
/// have that many. If it is not known whether more fit, the fault says so. [`Census::fault`] tells
/// that case apart.
pub fn fault(problem: &Problem, board: &Board) -> Option<Fault> {
    proved_fault(problem, board).unwrap_or_else(|doubt| Some(doubt.to_string().into()))
}

fn proved_fault(problem: &Problem, board: &Board) -> Result<Option<Fault>, Error> {
    let (fault, placed) = (problem.fault(board), board.queens().len() as u128);
    // A row holds only one queen.
    if fault.is_some() || problem.queens().is_some() || placed == u128::from(problem.n).pow(2) {
        return Ok(fault);
    }
    let too_few = |fit: String| Some(format!("the number of queens is {placed}, but {fit}").into());
    if let Some(Published { count, source, .. }) = Published::of(problem) {
        return Ok(too_few(format!("{count} fit ({source})")).filter(|_| placed < count));
    } else if problem.n <= MAX_COUNTED_CUBE {
        let most = counted_most(problem)?;
        return Ok(too_few(format!("{most} fit")).filter(|_| placed < most.into()));
    }
    // Figures are published only for plain cubes, and what fits one of those fits a larger one.
    let smaller = |n| Published::of(&Problem::new(n).with_variant(problem.variant));
    match (1..problem.n).filter_map(smaller).next_back().filter(|it| placed < it.count) {
        Some(Published { count, source, .. }) => {
            Ok(too_few(format!("{count} fit a smaller cube ({source})")))
        }
        None => Err(Error::InvalidRequest(format!(
            "no two of its {placed} queens attack each other, but it is not known whether more fit"
        ))),
    }
}

/// The last answer is kept, since a list asks this for each of its boards.
fn counted_most(problem: &Problem) -> Result<u32, Error> {
    static LAST: Mutex<Option<(Problem, u32)>> = Mutex::new(None);
    let mut last = LAST.lock().unwrap_or_else(PoisonError::into_inner);
    let most = match &*last {
        Some((known, most)) if known == problem => return Ok(*most),
        _ => Counter::new(problem.clone()).run()?.queens,
    };
    *last = Some((problem.clone(), most));
    Ok(most)
}

/// Gathers the solutions of a variant on boards of any sizes, and says whether they are all there.
#[derive(Clone, Debug)]
pub struct Census {
    variant: Variant,
    sizes: BTreeMap<u32, Seen>,
}

#[derive(Clone, Debug, Default)]
struct Seen {
    /// Each solution, and the place that it first came with.
    places: HashMap<Key, u64>,
    duplicates: u64,
}

/// A census may hold millions of boards, so those that have a rank are kept as that alone.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Key {
    Rank([u64; 2]),
    Whole(Box<Board>),
}

/// How many of the solutions for one n a [`Census`] has. It is displayed as `90 of 92, 2 duplicates`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Coverage {
    /// The board's first side.
    pub n: u32,
    /// The different solutions.
    pub found: u64,
    /// How many there are.
    pub all: u128,
    /// The boards that repeated an earlier one.
    pub duplicates: u64,
}

impl Census {
    /// An empty census under these rules.
    pub fn new(variant: Variant) -> Self {
        Self { variant, sizes: BTreeMap::new() }
    }

    /// Why the board is no solution for this n, or `None` if it is one.
    ///
    /// # Errors
    ///
    /// Fails for a cube that has no other fault, if it is not known whether more queens fit.
    pub fn fault(&self, n: u32, board: &Board) -> Result<Option<Fault>, Error> {
        proved_fault(&self.problem(n), board)
    }

    /// Takes note of a board, which counts only if it is a solution. If that solution has come
    /// before, it returns the `place` that came with it then.
    ///
    /// # Errors
    ///
    /// Fails for a plain board of a size that nobody has counted, and as [`fault`](Self::fault) does.
    pub fn add(&mut self, board: &Board, place: u64) -> Result<Option<u64>, Error> {
        let problem = self.problem(board.n());
        if problem.is_whole() && Published::of(&problem).is_none() {
            let cause = format!("the number of solutions for {problem} is not known");
            return Err(Error::InvalidRequest(cause));
        }
        let seen = self.sizes.entry(board.n()).or_default();
        if proved_fault(&problem, board)?.is_some() {
            return Ok(None);
        }
        match seen.places.entry(Key::of(board)) {
            Entry::Vacant(new) => _ = new.insert(place),
            Entry::Occupied(first) => {
                seen.duplicates += 1;
                return Ok(Some(*first.get()));
            }
        }
        Ok(None)
    }

    /// The state of each size that has been met, the smallest first. Where the number of solutions
    /// is not published, they are counted now.
    ///
    /// # Errors
    ///
    /// Fails as [`Counter::run`] does.
    pub fn coverage(&self, cancel: &Cancel) -> Result<Vec<Coverage>, Error> {
        let of_size = |(&n, seen): (&u32, &Seen)| {
            let problem = self.problem(n);
            let all = match Published::of(&problem).filter(|_| problem.queens().is_some()) {
                Some(published) => published.count,
                None => Counter::new(problem).cancel_with(cancel.clone()).run()?.solutions,
            };
            Ok(Coverage { n, found: seen.places.len() as u64, all, duplicates: seen.duplicates })
        };
        self.sizes.iter().map(of_size).collect()
    }

    fn problem(&self, n: u32) -> Problem {
        Problem::new(n).with_variant(self.variant)
    }
}

impl Key {
    /// A solution that fills a square is a permutation, whose rank fits 128 bits up to n = 34.
    fn of(solution: &Board) -> Self {
        if !solution.fills_square() || solution.n() > MAX_N {
            return Self::Whole(Box::new(solution.clone()));
        }
        let mut unused = (1u64 << solution.n()) - 1;
        let rank = solution.columns().iter().fold(0, |rank, &column| {
            let (choices, choice) =
                (unused.count_ones(), (unused & ((1 << column) - 1)).count_ones());
            unused &= !(1 << column);
            rank * u128::from(choices) + u128::from(choice)
        });
        Self::Rank([rank as u64, (rank >> 64) as u64])
    }
}

impl Coverage {
    /// Whether each solution came exactly once.
    pub fn is_complete(&self) -> bool {
        u128::from(self.found) == self.all && self.duplicates == 0
    }
}

impl fmt::Display for Coverage {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { found, all, duplicates, .. } = *self;
        let plural = if duplicates == 1 { "" } else { "s" };
        write!(formatter, "{found} of {all}, {duplicates} duplicate{plural}")
    }
}
