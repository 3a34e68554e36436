//! A network of coupled SQUIDs, as resistively shunted junctions in units without dimension.
//!
//! A neuron is two SQUIDs. The input is a flux through the first, whose one junction has the phase
//! θ, which follows the flux in a soft step. The flux that this passes on lowers the critical
//! current of the second, which has two junctions, the mean phase φ, and a steady bias:
//!
//! ```text
//! dθ/dt = flux − θ − β sin θ        v = dφ/dt = bias − cos(θ/2) sin φ        τ dx/dt = v − x
//! ```
//!
//! The voltage v is the Josephson oscillation, and the output x is the current that it drives
//! through a synapse's coil and resistor. A neuron that is off has no voltage, and one that is fully
//! on has a steady one. One in between, as in a local minimum, pulses and shakes its neighbours.

use std::f64::consts::{PI, TAU};

use queens_count::random::Random;

use super::network::{Model, integrate};
use crate::trial::{Found, Trial};

#[derive(Clone, Copy)]
pub struct Squids {
    /// Whether the synapses get the voltage itself, and not its mean over a period.
    pub oscillates: bool,
}

pub struct Neuron {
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
    type Neuron = Neuron;
    const DIAGONAL_WEIGHT: f64 = 0.7;
    const LIFETIME: usize = 4000;

    fn random_neuron(&self, random: &mut Random) -> Neuron {
        Neuron {
            input_phase: 0.0,
            output_phase: TAU * random.fraction(),
            current: 0.2 * random.fraction(),
        }
    }

    #[inline]
    fn advance(&self, neuron: &mut Neuron, input: f64) -> f64 {
        let Neuron { input_phase, output_phase, current } = neuron;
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
