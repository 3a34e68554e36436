//! Checks boards against what is known of their problem: one by one, and as a whole collection.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap};
use std::fmt;

use queens_board::{Board, Fault, Problem, Variant};

use crate::{Cancel, Counter, Error, MAX_N, Published};

/// Why the board is no solution of the problem, or `None` if it is one.
///
/// This is [`Problem::fault`], but where the most queens in a cube are wanted, the board must also
/// have as many as are published. Without a published figure, any number at peace has no fault.
pub fn fault(problem: &Problem, board: &Board) -> Option<Fault> {
    problem.fault(board).or_else(|| {
        let most = problem.queens().is_none().then(|| Published::of(problem))??;
        let (placed, fit, source) = (board.queens().len() as u128, most.count, most.source);
        let reason = format!("the number of queens is {placed}, but {fit} fit ({source})");
        (placed < fit).then(|| reason.into())
    })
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

    /// Takes note of a board, which counts only if it is a solution. If that solution has come
    /// before, it returns the `place` that came with it then.
    ///
    /// # Errors
    ///
    /// Fails for a plain board of a size that nobody has counted.
    pub fn add(&mut self, board: &Board, place: u64) -> Result<Option<u64>, Error> {
        let problem = self.problem(board.n());
        if problem.is_whole() && Published::of(&problem).is_none() {
            let cause = format!("the number of solutions for {problem} is not known");
            return Err(Error::InvalidRequest(cause));
        }
        let seen = self.sizes.entry(board.n()).or_default();
        if fault(&problem, board).is_some() {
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
