//! What the networks share: the connections, the integration, and the reading of a board.
//!
//! The input to a neuron is the downhill slope of an energy that is zero on the solutions: the
//! squared excess or lack of output in each row and column, and the products of outputs on each
//! diagonal. A step is one neuron's advance by one moment.

use queens_board::Square;
use queens_count::random::Random;

use crate::trial::{Found, Trial, conflicts};

/// A kind of neuron.
pub trait Model {
    type Neuron;
    /// The weight of the diagonals, where that of the rows and columns is 1.
    const DIAGONAL_WEIGHT: f64;
    /// The moments after which the network is started from a new state.
    const LIFETIME: usize;

    fn random_neuron(&self, random: &mut Random) -> Self::Neuron;

    /// Advances a neuron by one moment, and gives its output, which is near 1 for a queen.
    fn advance(&self, neuron: &mut Self::Neuron, input: f64) -> f64;
}

/// The moments between two readings of the board.
const READ_EVERY: usize = 8;

pub fn integrate<M: Model>(model: &M, trial: &mut Trial) -> Found {
    let n = trial.n as u32;
    // A square that the position does not allow has no neuron.
    let allowed = |square: &Square| trial.position.is_none_or(|position| position.allows(*square));
    let squares: Vec<Square> = Square::all(n).filter(allowed).collect();
    loop {
        let mut neurons: Vec<_> =
            squares.iter().map(|_| model.random_neuron(&mut trial.random)).collect();
        let mut outputs = vec![0.0; squares.len()];
        let mut on_line = vec![0.0; Square::line_count(n)];
        for moment in 0..M::LIFETIME {
            let before = std::mem::replace(&mut on_line, vec![0.0; Square::line_count(n)]);
            for ((square, neuron), output) in squares.iter().zip(&mut neurons).zip(&mut outputs) {
                let lines = square.lines(n);
                let [row, column, sum, difference] = lines.map(|line| before[line]);
                let on_diagonals = sum + difference - 2.0 * *output;
                let input = 2.0 - row - column - M::DIAGONAL_WEIGHT * on_diagonals;
                *output = model.advance(neuron, input);
                lines.into_iter().for_each(|line| on_line[line] += *output);
            }
            trial.count(squares.len() as u64);
            if moment % READ_EVERY == 0 {
                let columns = strongest(trial.n, &squares, &outputs);
                match conflicts(&columns) {
                    0 => return Ok(Some(columns)),
                    conflicts => trial.offer(conflicts, || columns),
                }
            }
            trial.spend(0)?;
        }
    }
}

/// The column of each row's greatest output.
fn strongest(n: usize, squares: &[Square], outputs: &[f64]) -> Vec<u32> {
    let mut best = vec![(f64::NEG_INFINITY, 0); n];
    for (square, &output) in squares.iter().zip(outputs) {
        if output > best[square.row as usize].0 {
            best[square.row as usize] = (output, square.column);
        }
    }
    best.into_iter().map(|(_, column)| column).collect()
}
