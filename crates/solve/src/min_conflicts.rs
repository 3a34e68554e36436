//! Local search: begin with nearly a solution, and move attacked queens until none is left.

use queens_count::random::Random;

use crate::trial::{Found, Stop, Trial, conflicts};

/// The unused columns that a row of the first board tries. About three are needed on average. With
/// this many, only the last few rows begin under attack, however large the board.
const TRIES: usize = 256;

/// Fills the rows greedily, then again and again moves an attacked queen to the square of its row that
/// the fewest others attack.
pub(crate) fn search(trial: &mut Trial) -> Found {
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

    /// Chance decides between equal squares.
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
