//! The squares that some queens attack, in a form that serves the rows in any order.

#[derive(Clone, Copy)]
pub struct Attacks {
    /// The columns of the board that hold no queen.
    free: u32,
    /// Bit row + column for each queen.
    sums: u64,
    /// Bit 31 − row + column for each queen.
    differences: u64,
}

impl Attacks {
    /// On the empty n × n board.
    pub fn none(n: u32) -> Self {
        Self { free: queens_board::bits::first(n), sums: 0, differences: 0 }
    }

    /// The squares of an empty row that no queen attacks, with bit c for column c.
    pub fn open(self, row: u32) -> u32 {
        self.free & !(self.sums >> row | self.differences >> (31 - row)) as u32
    }

    pub fn with_queen(self, row: u32, column: u32) -> Self {
        Self {
            free: self.free & !(1 << column),
            sums: self.sums | 1 << (row + column),
            differences: self.differences | 1 << (31 - row + column),
        }
    }
}
