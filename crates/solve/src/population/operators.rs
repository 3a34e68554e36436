//! What the population searches have in common: selection, crossover and differences.

use queens_count::random::Random;

use crate::arrangement::Arrangement;

/// The exchange of two rows' columns.
pub type Swap = (usize, usize);

/// The board with the fewest conflicts, and the first of several.
pub fn fittest<'b, 'a>(boards: &'b [Arrangement<'a>]) -> &'b Arrangement<'a> {
    boards.iter().min_by_key(|board| board.conflicts()).expect("a population is not empty")
}

/// The fittest of a few boards that are drawn at random.
pub fn tournament<'b, 'a>(
    boards: &'b [Arrangement<'a>],
    entrants: usize,
    random: &mut Random,
) -> &'b Arrangement<'a> {
    let drawn = (0..entrants).map(|_| &boards[random.below(boards.len())]);
    drawn.min_by_key(|board| board.conflicts()).expect("a tournament has entrants")
}

/// Cycle crossover. The rows in which two permutations differ fall into cycles, and `child` takes
/// each whole cycle from `donor` with this chance. So every queen stands where a parent had it.
pub fn cross(child: &mut Arrangement, donor: &Arrangement, chance: f64, random: &mut Random) {
    let mut decided = vec![false; donor.order().len()];
    for start in 0..decided.len() {
        if decided[start] || child.order()[start] == donor.order()[start] {
            continue;
        }
        let (inherits, mut row) = (random.fraction() < chance, start);
        while !std::mem::replace(&mut decided[row], true) {
            let next = child.row_of(donor.order()[row]);
            if inherits {
                child.swap(row, next);
            }
            row = next;
        }
    }
}

/// `to` − `from`: a shortest list of swaps that turns `from` into `to`. It mends the rows in turn,
/// from a random one on, so that the first part of the list favours no row.
pub fn difference(to: &Arrangement, from: &Arrangement, random: &mut Random) -> Vec<Swap> {
    let size = to.order().len();
    // Where each row's queen must go. A swap of rows is a swap here too.
    let mut goals: Vec<usize> = from.order().iter().map(|&column| to.row_of(column)).collect();
    let (start, mut swaps) = (random.below(size), Vec::new());
    for row in (start..size).chain(0..start) {
        while goals[row] != row {
            let goal = goals[row];
            goals.swap(row, goal);
            swaps.push((row, goal));
        }
    }
    swaps
}

/// A list of swaps times a factor: its first part, or all of it. Chance rounds the length.
pub fn scaled(mut swaps: Vec<Swap>, factor: f64, random: &mut Random) -> Vec<Swap> {
    swaps.truncate((swaps.len() as f64 * factor + random.fraction()) as usize);
    swaps
}
