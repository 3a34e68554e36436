//! Some queens that do not attack each other, in Wirth's three arrays.

use queens_board::{Position, Square};

use crate::trial::Trial;

pub struct Partial<'a> {
    pub n: usize,
    position: Option<&'a Position>,
    /// In the order of their placing.
    queens: Vec<Square>,
    in_column: Vec<bool>,
    on_sum: Vec<bool>,
    on_difference: Vec<bool>,
}

impl<'a> Partial<'a> {
    pub fn new(trial: &Trial<'a>) -> Self {
        let n = trial.n;
        let [in_column, on_sum, on_difference] = [n, 2 * n, 2 * n].map(|lines| vec![false; lines]);
        Self { n, position: trial.position, queens: Vec::new(), in_column, on_sum, on_difference }
    }

    pub fn placed(&self) -> usize {
        self.queens.len()
    }

    #[inline]
    pub fn is_safe(&self, row: usize, column: usize) -> bool {
        !(self.in_column[column]
            | self.on_sum[row + column]
            | self.on_difference[self.n + row - column])
            && self.position.is_none_or(|position| position.allows(square(row, column)))
    }

    /// Puts a queen on a safe square, and offers the board.
    #[inline]
    pub fn place(&mut self, row: usize, column: usize, trial: &mut Trial) {
        self.mark(row, column, true);
        self.queens.push(square(row, column));
        trial.offer_partial(self.placed(), || self.queens.clone());
    }

    /// Takes the last queen back.
    #[inline]
    pub fn take_back(&mut self) {
        let queen = self.queens.pop().expect("a queen was placed");
        self.mark(queen.row as usize, queen.column as usize, false);
    }

    /// The columns of a full board.
    pub fn into_columns(mut self) -> Vec<u32> {
        self.queens.sort_unstable();
        self.queens.iter().map(|queen| queen.column).collect()
    }

    /// The columns that the first row must try. On a board that is its own mirror image, a solution
    /// that begins in the right half has a twin that begins in the left.
    pub fn columns_up_to_mirror(&self) -> usize {
        let is_own_mirror = self.position.is_none_or(|position| {
            let twin =
                |square: Square| Square { column: position.n() - 1 - square.column, ..square };
            Square::all(position.n())
                .all(|square| position.allows(square) == position.allows(twin(square)))
        });
        if is_own_mirror { self.n.div_ceil(2) } else { self.n }
    }

    #[inline]
    fn mark(&mut self, row: usize, column: usize, taken: bool) {
        self.in_column[column] = taken;
        self.on_sum[row + column] = taken;
        self.on_difference[self.n + row - column] = taken;
    }
}

fn square(row: usize, column: usize) -> Square {
    Square::new(row as u32, column as u32)
}
