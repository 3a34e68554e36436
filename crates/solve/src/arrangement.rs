//! The board that the local and the population searches share: a permutation that knows its
//! conflicts, and exchanges two queens' columns in constant time.

use queens_board::Square;
use queens_count::random::Random;

use crate::trial::{Found, Stop, Trial};

/// Why a walk from board to board is over.
pub(super) enum End {
    Solved(Vec<u32>),
    Stopped(Stop),
}

impl From<Stop> for End {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

/// Begins `walk` anew whenever it returns for want of progress.
pub(super) fn with_restarts(
    trial: &mut Trial,
    mut walk: impl FnMut(&Space, &mut Trial) -> Result<(), End>,
) -> Found {
    let space = Space::new(trial);
    loop {
        match walk(&space, trial) {
            Ok(()) => {}
            Err(End::Solved(columns)) => return Ok(Some(columns)),
            Err(End::Stopped(stop)) => return Err(stop),
        }
    }
}

/// Tells when a walk has gone too long without a new best.
pub(super) struct Patience {
    rounds: usize,
    left: usize,
    best: u64,
}

impl Patience {
    pub fn new(rounds: usize) -> Self {
        Self { rounds, left: rounds, best: u64::MAX }
    }

    /// Counts a round that came to these conflicts, and says whether to go on.
    pub fn lasts(&mut self, conflicts: u64) -> bool {
        self.left = if conflicts < self.best { self.rounds } else { self.left.saturating_sub(1) };
        self.best = self.best.min(conflicts);
        self.left > 0
    }
}

/// The rows and the columns that have no fixed queen. An arrangement numbers only these.
pub(super) struct Space {
    rows: Vec<u32>,
    columns: Vec<u32>,
    /// The column of each row of the whole board, where that has a fixed queen.
    fixed: Vec<u32>,
    /// Row by row, the squares that the position does not allow. Empty without a position.
    barred: Vec<bool>,
}

impl Space {
    pub fn new(trial: &Trial) -> Self {
        let lines: Vec<u32> = (0..trial.n as u32).collect();
        let (mut rows, mut columns, mut fixed) = (lines.clone(), lines, vec![0; trial.n]);
        let mut barred = Vec::new();
        if let Some(position) = trial.position {
            for queen in position.queens() {
                rows.retain(|&row| row != queen.row);
                columns.retain(|&column| column != queen.column);
                fixed[queen.row as usize] = queen.column;
            }
            for &row in &rows {
                barred.extend(
                    columns.iter().map(|&column| !position.allows(Square::new(row, column))),
                );
            }
        }
        Self { rows, columns, fixed, barred }
    }

    /// The number of queens that can move.
    pub fn size(&self) -> usize {
        self.rows.len()
    }

    /// Two different rows. There are two, since a single free queen is placed at once.
    #[inline]
    pub fn random_pair(&self, random: &mut Random) -> (usize, usize) {
        let (a, b) = (random.below(self.size()), random.below(self.size() - 1));
        (a, b + usize::from(b >= a))
    }

    /// A random arrangement, which is reported.
    pub fn random_board(&self, trial: &mut Trial) -> Result<Arrangement<'_>, End> {
        let mut order: Vec<u32> = (0..self.size() as u32).collect();
        trial.random.shuffle(&mut order);
        let board = Arrangement::new(self, order);
        board.report(trial, self.size())?;
        Ok(board)
    }

    pub fn random_boards(
        &self,
        count: usize,
        trial: &mut Trial,
    ) -> Result<Vec<Arrangement<'_>>, End> {
        (0..count).map(|_| self.random_board(trial)).collect()
    }

    /// The numbers of a square's two diagonals, which are below [`Self::diagonal_count`].
    #[inline]
    pub fn diagonals(&self, row: usize, column: u32) -> [usize; 2] {
        let (row, column) = (self.rows[row] as usize, self.columns[column as usize] as usize);
        [row + column, 3 * self.fixed.len() + row - column]
    }

    pub fn diagonal_count(&self) -> usize {
        4 * self.fixed.len()
    }

    #[inline]
    fn is_barred(&self, row: usize, column: u32) -> bool {
        !self.barred.is_empty() && self.barred[row * self.size() + column as usize]
    }
}

/// One queen in each row and each column of a [`Space`].
#[derive(Clone)]
pub(super) struct Arrangement<'a> {
    space: &'a Space,
    /// The column of each row.
    order: Vec<u32>,
    /// The row of each column.
    rows: Vec<u32>,
    on_diagonal: Vec<u32>,
    conflicts: u64,
}

impl<'a> Arrangement<'a> {
    pub fn new(space: &'a Space, order: Vec<u32>) -> Self {
        let (rows, on_diagonal) = (vec![0; order.len()], vec![0; space.diagonal_count()]);
        let mut board = Self { space, order, rows, on_diagonal, conflicts: 0 };
        (0..space.size()).for_each(|row| board.put(row, board.order[row]));
        board
    }

    /// The column of each row.
    pub fn order(&self) -> &[u32] {
        &self.order
    }

    pub fn row_of(&self, column: u32) -> usize {
        self.rows[column as usize] as usize
    }

    /// The pairs of queens on one diagonal, and the queens on barred squares.
    pub fn conflicts(&self) -> u64 {
        self.conflicts
    }

    /// Exchanges the columns of two rows. To do so again undoes it.
    #[inline]
    pub fn swap(&mut self, a: usize, b: usize) {
        if a != b {
            let (of_a, of_b) = (self.lift(a), self.lift(b));
            self.put(a, of_b);
            self.put(b, of_a);
        }
    }

    /// The conflicts that a swap would leave.
    #[inline]
    pub fn conflicts_after(&mut self, a: usize, b: usize) -> u64 {
        self.swap(a, b);
        let conflicts = self.conflicts;
        self.swap(a, b);
        conflicts
    }

    /// Gives the row the column that it has on the other board, by a swap.
    pub fn adopt(&mut self, other: &Arrangement, row: usize) {
        self.swap(row, self.row_of(other.order[row]));
    }

    /// Ends the walk if this is a solution. If not, spends the steps that made it.
    #[inline]
    pub fn check(&self, trial: &mut Trial, steps: usize) -> Result<(), End> {
        if self.conflicts == 0 {
            trial.count(steps as u64);
            return Err(End::Solved(self.whole()));
        }
        Ok(trial.spend(steps as u64).inspect_err(|_| self.offer(trial))?)
    }

    /// Has the board kept if it is the best so far, which takes time in proportion to n.
    pub fn offer(&self, trial: &mut Trial) {
        trial.offer(self.conflicts, || self.whole());
    }

    /// [`offer`](Self::offer) and [`check`](Self::check).
    pub fn report(&self, trial: &mut Trial, steps: usize) -> Result<(), End> {
        self.offer(trial);
        self.check(trial, steps)
    }

    /// The columns of the whole board, with its fixed queens.
    fn whole(&self) -> Vec<u32> {
        let mut columns = self.space.fixed.clone();
        for (&row, &column) in self.space.rows.iter().zip(&self.order) {
            columns[row as usize] = self.space.columns[column as usize];
        }
        columns
    }

    #[inline]
    fn put(&mut self, row: usize, column: u32) {
        (self.order[row], self.rows[column as usize]) = (column, row as u32);
        self.conflicts += u64::from(self.space.is_barred(row, column));
        for diagonal in self.space.diagonals(row, column) {
            self.conflicts += u64::from(self.on_diagonal[diagonal]);
            self.on_diagonal[diagonal] += 1;
        }
    }

    #[inline]
    fn lift(&mut self, row: usize) -> u32 {
        let column = self.order[row];
        self.conflicts -= u64::from(self.space.is_barred(row, column));
        for diagonal in self.space.diagonals(row, column) {
            self.on_diagonal[diagonal] -= 1;
            self.conflicts -= u64::from(self.on_diagonal[diagonal]);
        }
        column
    }
}
