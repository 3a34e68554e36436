//! The inverse function delayed network.
//!
//! A neuron has a potential u and an output x:
//!
//! ```text
//! du/dt = input − u        τ dx/dt = u − g(x)
//! ```
//!
//! In a Hopfield network g is the inverse of the activation, and rises. Here it falls between its
//! walls at x = 0 and 1: a negative resistance. No neuron can rest there, and every local minimum
//! of the energy would need one to. A solution has all outputs at the walls, and is stable.

use queens_count::random::Random;

use super::network::{Model, integrate};
use crate::trial::{Found, Trial};

#[derive(Clone, Copy)]
pub struct InverseDelayed {
    /// The slope of g.
    pub resistance: f64,
}

pub struct Neuron {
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
    type Neuron = Neuron;
    const DIAGONAL_WEIGHT: f64 = 0.7;
    const LIFETIME: usize = 4000;

    fn random_neuron(&self, random: &mut Random) -> Neuron {
        Neuron { potential: -random.fraction(), output: 0.0 }
    }

    #[inline]
    fn advance(&self, neuron: &mut Neuron, input: f64) -> f64 {
        let g = self.resistance * (neuron.output - 0.5);
        neuron.potential += Self::MOMENT * (input + Self::BIAS - neuron.potential);
        neuron.output =
            (neuron.output + Self::MOMENT / Self::TAU * (neuron.potential - g)).clamp(0.0, 1.0);
        neuron.output
    }
}
