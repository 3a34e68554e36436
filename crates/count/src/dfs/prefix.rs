//! The engine's units: the placements of the first few rows, halved by mirror symmetry.
//!
//! The list and its order decide what each unit is worth, so stored checkpoints depend on them.

use queens_board::{Square, bits};

use super::search::State;

/// The queens of the first rows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Prefix {
    /// What the queens attack in the first row below them.
    pub state: State,
    /// The column of the first row's queen, unless the board has no rows.
    pub first_column: Option<u8>,
    /// Whether this prefix also stands for its mirror image, which is not in the list.
    pub paired: bool,
    /// The columns in the rows that have a choice, a byte for each, the last one lowest.
    choices: u32,
}

impl Prefix {
    /// The number of rows that each prefix of the position fills: enough to keep many threads busy,
    /// and few enough to keep the list small at n = 32. A row without a choice adds no units, so it
    /// is not counted.
    pub fn rows(allowed: &[u32]) -> usize {
        let choices = match allowed.len() {
            0..=14 => 2,
            15..=17 => 3,
            _ => 4,
        };
        let mut with_choice = (0..allowed.len()).filter(|&row| allowed[row].count_ones() > 1);
        with_choice.nth(choices - 1).map_or(allowed.len(), |row| row + 1)
    }

    /// Every prefix of the position, in lexicographic order.
    pub fn all(allowed: &[u32]) -> Vec<Self> {
        let (mut list, n) = (Vec::new(), allowed.len() as u32);
        let is_own_mirror = allowed.iter().all(|&row| row == bits::reversed(row, n));
        Self::default().extend(n, &allowed[..Self::rows(allowed)], is_own_mirror, &mut list);
        list
    }

    /// Its queens, from the last row up.
    pub fn queens(self, allowed: &[u32]) -> impl Iterator<Item = Square> {
        let mut choices = self.choices.to_le_bytes().into_iter();
        let rows = allowed[..Self::rows(allowed)].iter().enumerate().rev();
        rows.map(move |(row, squares)| {
            let chosen = (squares.count_ones() > 1).then(|| choices.next()).flatten();
            Square::new(row as u32, chosen.map_or(squares.trailing_zeros(), u32::from))
        })
    }

    /// `own_mirror` holds while the position and the queens so far look the same in a mirror. Then
    /// the right half of the row repeats the left, and the middle column puts the choice off.
    fn extend(self, n: u32, allowed: &[u32], own_mirror: bool, list: &mut Vec<Self>) {
        let [row, below @ ..] = allowed else { return list.push(self) };
        let columns = bits::first(if own_mirror { n.div_ceil(2) } else { n });
        for column in bits::ones(self.state.open(row & columns)) {
            let in_middle = 2 * column + 1 == n;
            let longer = Self {
                state: self.state.place(column),
                first_column: self.first_column.or(Some(column as u8)),
                choices: if row.count_ones() > 1 {
                    self.choices << 8 | column
                } else {
                    self.choices
                },
                paired: self.paired || own_mirror && !in_middle,
            };
            longer.extend(n, below, own_mirror && in_middle, list);
        }
    }
}
