//! Searches that change one board a little at a time.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use queens_board::Board;
use queens_count::random::Random;

use crate::arrangement::{Arrangement, End, Patience, Space, with_restarts};
use crate::trial::{Found, Stop, Trial, conflicts};

/// The unused columns that a row of the first board tries. About three are needed on average. With
/// this many, only the last few rows begin under attack, however large the board.
const TRIES: usize = 256;

/// Fills the rows greedily, then again and again moves an attacked queen to the square of its row that
/// the fewest others attack.
pub(crate) fn min_conflicts(trial: &mut Trial) -> Found {
    let mut queens = Queens::default();
    // A small board can get stuck, and then begins again.
    loop {
        match queens.fill_greedily(trial).and_then(|()| queens.repair(trial)) {
            Ok(true) => return Ok(Some(queens.columns)),
            Ok(false) => trial.offer(conflicts(&queens.columns), || queens.columns.clone()),
            Err(stop) => {
                // The board in hand counts only if it is the first: a large one is slow to judge.
                trial.offer(u64::MAX - 1, || queens.columns);
                return Err(stop);
            }
        }
    }
}

/// A queen in each row, and the number of queens on each line. A queen goes where few others are,
/// so bytes are enough, and they keep a million rows in the cache.
#[derive(Default)]
struct Queens {
    columns: Vec<u32>,
    in_column: Vec<u8>,
    /// By row + column.
    on_sum: Vec<u8>,
    /// By n − row + column.
    on_difference: Vec<u8>,
}

impl Queens {
    /// Gives each row an unused column at random, one that is safe if it can find one.
    fn fill_greedily(&mut self, trial: &mut Trial) -> Result<(), Stop> {
        let n = trial.n;
        *self = Self {
            columns: (0..n as u32).collect(),
            in_column: vec![0; n],
            on_sum: vec![0; 2 * n],
            on_difference: vec![0; 2 * n],
        };
        for row in 0..n {
            trial.spend(1)?;
            for _ in 0..TRIES.min(4 * (n - row)) {
                self.columns.swap(row, row + trial.random.below(n - row));
                if self.lines(row).iter().all(|queens| **queens == 0) {
                    break;
                }
            }
            self.lines(row).into_iter().for_each(|queens| *queens += 1);
        }
        Ok(())
    }

    /// Moves attacked queens for a while, and says whether none is left.
    fn repair(&mut self, trial: &mut Trial) -> Result<bool, Stop> {
        let mut attacked: Vec<usize> = (0..trial.n).collect();
        for _ in 0..2 * trial.n + 20 {
            attacked.retain(|&row| self.is_attacked(row));
            if attacked.is_empty() {
                return Ok(true);
            }
            trial.count(1);
            trial.look()?;
            let row = attacked[trial.random.below(attacked.len())];
            self.move_to_least_attacked(row, &mut trial.random);
            attacked.extend(self.attacked_by(row));
            attacked.sort_unstable();
            attacked.dedup();
        }
        Ok(false)
    }

    /// The counts of the three lines through the row's queen.
    fn lines(&mut self, row: usize) -> [&mut u8; 3] {
        let (n, column) = (self.columns.len(), self.columns[row] as usize);
        [
            &mut self.in_column[column],
            &mut self.on_sum[row + column],
            &mut self.on_difference[n - row + column],
        ]
    }

    fn is_attacked(&mut self, row: usize) -> bool {
        self.lines(row).iter().any(|queens| **queens > 1)
    }

    /// Ties are broken at random.
    fn move_to_least_attacked(&mut self, row: usize, random: &mut Random) {
        self.lines(row).into_iter().for_each(|queens| *queens -= 1);
        let n = self.columns.len();
        let diagonals = self.on_sum[row..].iter().zip(&self.on_difference[n - row..]);
        let attacks: Vec<u8> =
            self.in_column.iter().zip(diagonals).map(|(a, (b, c))| a + b + c).collect();
        let fewest = attacks.iter().copied().min().unwrap_or(0);
        let ties = attacks.iter().filter(|&&count| count == fewest).count();
        let mut best = (0..).zip(attacks).filter(|&(_, count)| count == fewest);
        self.columns[row] = best.nth(random.below(ties)).expect("one of the ties").0;
        self.lines(row).into_iter().for_each(|queens| *queens += 1);
    }

    /// The rows of the queens on a line with this row's.
    fn attacked_by(&self, row: usize) -> impl Iterator<Item = usize> {
        let column = self.columns[row];
        self.columns.iter().enumerate().filter_map(move |(other, other_column)| {
            let across = other_column.abs_diff(column) as usize;
            (across == 0 || across == other.abs_diff(row)).then_some(other)
        })
    }
}

/// Simulated annealing: random swaps, of which the bad ones pass less often as the board cools.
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

/// A temperature T, as the probability e^(−1/T) that a swap which adds one conflict is kept.
#[derive(Clone, Copy)]
pub struct Temperature {
    one_more: f64,
}

/// Metropolis's rule: a swap that adds d conflicts is kept with the probability e^(−d/T).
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

/// Local search as a P system.
///
/// The skin membrane holds an object for each queen and a token for each diagonal. In one step:
///
/// 1. the queens go in random pairs into inner membranes;
/// 2. in each, the rule "exchange the two columns" applies if that adds no conflict. It takes the
///    tokens of the diagonals that its queens leave and enter, and the rules compete for those;
/// 3. all rules that have their tokens fire at once, and the queens and tokens return to the skin.
///
/// Each rule is judged on the board as it was before the step. The tokens make that sound: rules
/// that share no diagonal do not change each other's gain. One thread judges the rules in turn, so
/// firing them at once saves it no work.
#[derive(Clone, Copy)]
pub struct PSystem {
    /// Whether a rule needs its diagonals' tokens.
    pub tokens: bool,
}

/// An inner membrane, with the rows of its two queens.
type Membrane = [usize; 2];

impl PSystem {
    pub const TUNED: Self = Self { tokens: true };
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
    pub fn rules_that_fire(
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
        membranes.iter().copied().filter(fires).collect()
    }
}

/// A tabu search over the orbits of permutations under the eight symmetries of the square.
///
/// The boards of an orbit have the same conflicts, so to visit one is to visit all. An orbit's
/// signature is its least board. Two operations lead to other orbits: the exchange of two rows, and
/// a cyclic shift of the rows or of the columns. The search goes to the neighbour with the fewest
/// conflicts whose signature it has not seen, even where that is uphill.
///
/// The memory is what helps. A walk so seldom meets another board of an orbit that it has been in
/// that it would do as well to remember the boards themselves.
#[derive(Clone, Copy)]
pub struct Orbits {
    /// What it remembers of a board that it has visited, if anything.
    pub signature: Option<fn(Board) -> Board>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Move {
    Exchange(usize, usize),
    ShiftRows(usize),
    ShiftColumns(usize),
}

impl Orbits {
    pub const TUNED: Self = Self { signature: Some(|board| board.orbit().swap_remove(0)) };
    /// The moves without a new best before a new start, which also bounds the memory.
    const PATIENCE: usize = 1000;

    pub fn search(self, trial: &mut Trial) -> Found {
        with_restarts(trial, |space, trial| {
            let mut board = space.random_board(trial)?;
            let mut seen = BTreeSet::new();
            let mut is_new = |board: &Arrangement| {
                let board = Board::new(board.order()).expect("a permutation");
                self.signature.is_none_or(|signature| seen.insert(signature(board)))
            };
            is_new(&board);
            let mut patience = Patience::new(Self::PATIENCE);
            while patience.lasts(board.conflicts()) {
                let mut moves = moves(space, &mut board, trial)?;
                let unseen = std::iter::from_fn(|| moves.pop())
                    .map(|Reverse((_, step))| step.apply(space, &board))
                    .find(&mut is_new);
                let Some(next) = unseen else { break };
                board = next;
                board.report(trial, space.size())?;
            }
            Ok(())
        })
    }
}

/// Every move, with the conflicts that it leaves, the fewest on top.
fn moves(
    space: &Space,
    board: &mut Arrangement,
    trial: &mut Trial,
) -> Result<BinaryHeap<Reverse<(u64, Move)>>, End> {
    let mut moves = Vec::new();
    for a in 1..space.size() {
        moves.extend((0..a).map(|b| Reverse((board.conflicts_after(a, b), Move::Exchange(a, b)))));
        for shift in [Move::ShiftRows(a), Move::ShiftColumns(a)] {
            moves.push(Reverse((shift.apply(space, board).conflicts(), shift)));
        }
        trial.spend(2 * (a + space.size()) as u64)?;
    }
    Ok(moves.into())
}

impl Move {
    fn apply<'a>(self, space: &'a Space, board: &Arrangement) -> Arrangement<'a> {
        let (mut order, n) = (board.order().to_vec(), space.size() as u32);
        match self {
            Self::Exchange(a, b) => order.swap(a, b),
            Self::ShiftRows(by) => order.rotate_left(by),
            Self::ShiftColumns(by) => order.iter_mut().for_each(|c| *c = (*c + by as u32) % n),
        }
        Arrangement::new(space, order)
    }
}
