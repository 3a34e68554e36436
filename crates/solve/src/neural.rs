//! Networks with a neuron on each square, integrated in time.
//!
//! The input to a neuron is the downhill slope of an energy that is zero on the solutions: the
//! squared excess or lack of output in each row and column, and the products of outputs on each
//! diagonal. A step is one neuron's advance by one moment.

use std::f64::consts::{PI, TAU};

use queens_board::Square;
use queens_count::random::Random;

use crate::trial::{Found, Trial, conflicts};

/// A kind of neuron.
trait Model {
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

fn integrate<M: Model>(model: &M, trial: &mut Trial) -> Found {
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

/// A network of coupled SQUIDs, as resistively shunted junctions in units without dimension.
///
/// A neuron is two SQUIDs. The input is a flux through the first, whose one junction has the phase
/// θ, which follows the flux in a soft step. The flux that this passes on lowers the critical
/// current of the second, which has two junctions, the mean phase φ, and a steady bias:
///
/// ```text
/// dθ/dt = flux − θ − β sin θ        v = dφ/dt = bias − cos(θ/2) sin φ        τ dx/dt = v − x
/// ```
///
/// The voltage v is the Josephson oscillation, and the output x is the current that it drives
/// through a synapse's coil and resistor. A neuron that is off has no voltage, and one that is fully
/// on has a steady one. One in between, as in a local minimum, pulses and shakes its neighbours.
#[derive(Clone, Copy)]
pub struct Squids {
    /// Whether the synapses get the voltage itself, and not its mean over a period.
    pub oscillates: bool,
}

struct SquidNeuron {
    input_phase: f64,
    output_phase: f64,
    current: f64,
}

impl Squids {
    pub const TUNED: Self = Self { oscillates: true };
    /// The flux, as a phase, that a neuron gets with no input, and for each unit of input.
    const RESTING_FLUX: f64 = 3.0;
    const GAIN: f64 = 3.0;
    /// β: the first SQUID's inductance.
    const INDUCTANCE: f64 = 0.5;
    /// The second SQUID's bias, where its greatest critical current is 1.
    const BIAS: f64 = 0.8;
    /// τ, which is about one period of the oscillation, and the length of a moment.
    const SYNAPSE_TIME: f64 = 8.0;
    const MOMENT: f64 = 0.4;

    pub fn search(self, trial: &mut Trial) -> Found {
        integrate(&self, trial)
    }
}

impl Model for Squids {
    type Neuron = SquidNeuron;
    const DIAGONAL_WEIGHT: f64 = 0.7;
    const LIFETIME: usize = 4000;

    fn random_neuron(&self, random: &mut Random) -> SquidNeuron {
        SquidNeuron {
            input_phase: 0.0,
            output_phase: TAU * random.fraction(),
            current: 0.2 * random.fraction(),
        }
    }

    #[inline]
    fn advance(&self, neuron: &mut SquidNeuron, input: f64) -> f64 {
        let SquidNeuron { input_phase, output_phase, current } = neuron;
        // A SQUID's response is periodic, so the flux is kept within half a quantum.
        let flux = (Self::RESTING_FLUX + Self::GAIN * input).clamp(0.0, PI);
        *input_phase +=
            Self::MOMENT * (flux - *input_phase - Self::INDUCTANCE * libm::sin(*input_phase));
        let critical = libm::cos(*input_phase / 2.0);
        let voltage = if self.oscillates {
            Self::BIAS - critical * libm::sin(*output_phase)
        } else {
            (Self::BIAS * Self::BIAS - critical * critical).max(0.0).sqrt()
        };
        *output_phase += Self::MOMENT * voltage;
        if *output_phase > PI {
            *output_phase -= TAU;
        }
        *current += Self::MOMENT / Self::SYNAPSE_TIME * (voltage / Self::BIAS - *current);
        *current
    }
}

/// The inverse function delayed network.
///
/// A neuron has a potential u and an output x:
///
/// ```text
/// du/dt = input − u        τ dx/dt = u − g(x)
/// ```
///
/// In a Hopfield network g is the inverse of the activation, and rises. Here it falls between its
/// walls at x = 0 and 1: a negative resistance. No neuron can rest there, and every local minimum
/// of the energy would need one to. A solution has all outputs at the walls, and is stable.
#[derive(Clone, Copy)]
pub struct InverseDelayed {
    /// The slope of g.
    pub resistance: f64,
}

struct DelayedNeuron {
    potential: f64,
    output: f64,
}

impl InverseDelayed {
    pub const TUNED: Self = Self { resistance: -0.6 };
    /// The length of a moment, and τ, where the potential's own time is 1.
    const MOMENT: f64 = 0.1;
    const TAU: f64 = 0.1;
    /// Keeps a potential from decaying into subnormal numbers, which are slow.
    const BIAS: f64 = 0.01;

    pub fn search(self, trial: &mut Trial) -> Found {
        integrate(&self, trial)
    }
}

impl Model for InverseDelayed {
    type Neuron = DelayedNeuron;
    const DIAGONAL_WEIGHT: f64 = 0.7;
    const LIFETIME: usize = 4000;

    fn random_neuron(&self, random: &mut Random) -> DelayedNeuron {
        DelayedNeuron { potential: -random.fraction(), output: 0.0 }
    }

    #[inline]
    fn advance(&self, neuron: &mut DelayedNeuron, input: f64) -> f64 {
        let g = self.resistance * (neuron.output - 0.5);
        neuron.potential += Self::MOMENT * (input + Self::BIAS - neuron.potential);
        neuron.output =
            (neuron.output + Self::MOMENT / Self::TAU * (neuron.potential - g)).clamp(0.0, 1.0);
        neuron.output
    }
}
