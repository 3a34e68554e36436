//! Swaps of two symbols in a row, aimed at the clashes.
//!
//! In a cold square a clash ends only when its column is paired with one that lacks the symbol, and
//! clusters alone wait about n sweeps for that. So a swap draws a symbol, and then prefers the rows in
//! which it clashes and the columns that lack it. Hastings's rule makes up for the preference: the way
//! back is for the displaced symbol to draw the same row and column.

use queens_count::random::Random;

pub struct Swaps(Vec<Symbol>);

/// Where the n copies of one symbol are.
#[derive(Clone, Default)]
struct Symbol {
    /// By row.
    column_in: Vec<u8>,
    /// By column: the copies, and the XOR of their rows, which is the row of a single one.
    copies: Vec<(u16, u8)>,
    /// The rows whose copy shares its column.
    clashing: Vec<u8>,
    /// The columns with no copy.
    lacking: Vec<u8>,
}

impl Swaps {
    pub fn new(n: usize) -> Self {
        let symbol = Symbol { column_in: vec![0; n], copies: vec![(0, 0); n], ..Symbol::default() };
        Self(vec![symbol; n])
    }

    /// Tries n² swaps, where `factor` is e^−β. Returns the energy after them.
    pub fn sweep(&mut self, columns: &mut [Vec<u8>], factor: f64, random: &mut Random) -> u64 {
        let mut energy = self.survey(columns);
        for _ in 0..columns.len().pow(2) {
            energy += self.try_swap(columns, factor, random);
        }
        energy as u64
    }

    /// Finds every symbol anew, and returns the energy.
    fn survey(&mut self, columns: &[Vec<u8>]) -> i32 {
        let mut energy = 0;
        self.0.iter_mut().for_each(|symbol| symbol.copies.fill((0, 0)));
        for (column, cells) in (0..=u8::MAX).zip(columns) {
            for (row, &cell) in (0..=u8::MAX).zip(cells) {
                let symbol = &mut self.0[usize::from(cell)];
                energy += symbol.copies_in(column);
                symbol.put(row, column);
            }
        }
        for symbol in &mut self.0 {
            let all = || (0..=u8::MAX).take(columns.len());
            let copies_in = |column: u8| symbol.copies[usize::from(column)].0;
            symbol.clashing.clear();
            (symbol.clashing)
                .extend(all().filter(|&row| copies_in(symbol.column_in[usize::from(row)]) > 1));
            symbol.lacking.clear();
            symbol.lacking.extend(all().filter(|&column| copies_in(column) == 0));
        }
        energy
    }

    /// Returns the change in energy.
    fn try_swap(&mut self, columns: &mut [Vec<u8>], factor: f64, random: &mut Random) -> i32 {
        let n = columns.len();
        let drawn = random.below(n);
        let mover = &self.0[drawn];
        let (row, to) = (draw(&mover.clashing, n, random), draw(&mover.lacking, n, random));
        let from = mover.column_in[usize::from(row)];
        if from == to {
            return 0;
        }
        let displaced = columns[usize::from(to)][usize::from(row)];
        let other = &self.0[usize::from(displaced)];
        let [mover_leaves, mover_meets] = [from, to].map(|column| mover.copies_in(column));
        let [other_leaves, other_meets] = [to, from].map(|column| other.copies_in(column));
        let change = mover_meets + other_meets - (mover_leaves - 1) - (other_leaves - 1);

        let in_clash = |copies: i32| if copies > 1 { copies } else { 0 };
        let will_clash = other.clashing.len() as i32
            + (in_clash(other_meets + 1) - in_clash(other_meets))
            + (in_clash(other_leaves - 1) - in_clash(other_leaves));
        let will_lack =
            other.lacking.len() as i32 + i32::from(other_leaves == 1) - i32::from(other_meets == 0);
        let there = odds(mover.clashing.len(), mover_leaves > 1, n)
            * odds(mover.lacking.len(), mover_meets == 0, n);
        let back = odds(will_clash as usize, other_meets > 0, n)
            * odds(will_lack as usize, other_leaves == 1, n);
        if random.fraction() * there >= back * factor.powi(change) {
            return 0;
        }
        columns[usize::from(to)][usize::from(row)] = drawn as u8;
        columns[usize::from(from)][usize::from(row)] = displaced;
        self.0[drawn].shift(row, to);
        self.0[usize::from(displaced)].shift(row, from);
        change
    }
}

/// The share of the draws that go to the preferred rows or columns, where there are any.
const AIM: f64 = 0.75;

/// One of n rows or columns.
fn draw(preferred: &[u8], n: usize, random: &mut Random) -> u8 {
    if preferred.is_empty() || random.fraction() >= AIM {
        return random.below(n) as u8;
    }
    preferred[random.below(preferred.len())]
}

/// n times the chance that `draw` gives a certain one, when so many are preferred.
fn odds(preferred: usize, is_preferred: bool, n: usize) -> f64 {
    match (preferred, is_preferred) {
        (0, _) => 1.0,
        (_, false) => 1.0 - AIM,
        (_, true) => 1.0 - AIM + AIM * n as f64 / preferred as f64,
    }
}

impl Symbol {
    fn copies_in(&self, column: u8) -> i32 {
        self.copies[usize::from(column)].0.into()
    }

    fn put(&mut self, row: u8, column: u8) {
        self.column_in[usize::from(row)] = column;
        let (copies, rows) = &mut self.copies[usize::from(column)];
        (*copies, *rows) = (*copies + 1, *rows ^ row);
    }

    fn shift(&mut self, row: u8, to: u8) {
        let from = self.column_in[usize::from(row)];
        let (copies, rows) = &mut self.copies[usize::from(from)];
        (*copies, *rows) = (*copies - 1, *rows ^ row);
        match (*copies, *rows) {
            (0, _) => self.lacking.push(from),
            (1, last) => [row, last].into_iter().for_each(|row| remove(&mut self.clashing, row)),
            _ => remove(&mut self.clashing, row),
        }
        match self.copies[usize::from(to)] {
            (0, _) => remove(&mut self.lacking, to),
            (1, first) => self.clashing.extend([row, first]),
            _ => self.clashing.push(row),
        }
        self.put(row, to);
    }
}

fn remove(list: &mut Vec<u8>, item: u8) {
    let place = list.iter().position(|&other| other == item);
    list.swap_remove(place.expect("the lists follow every swap"));
}
