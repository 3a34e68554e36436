//! A model of the join's time, by which the filter grows and the packing is chosen.
//!
//! It is in cycles of a Skylake core, fitted to the times of single levels from n = 20 up. The best
//! filter is a broad optimum: to halve or double the cost of a group changes the time by about a tenth.

use super::CLASSES;
use super::layers::{LAYER, Packing};
use crate::simd::{BitRoutine, Bits, Supported};
use crate::split::filter::JoinCost;

/// What a kernel's steps cost, as multiples of their cost with AVX-512.
#[derive(Clone, Copy)]
struct Rates {
    /// Logic on a line.
    line: f64,
    /// To keep or drop a lane, or a match.
    sift: f64,
}

pub(super) struct Cycles {
    packing: Packing,
    classes: f64,
    queens: f64,
    /// The tiles at a level's edge have only some of their rows, so that fewer probes share a
    /// group's set-up. It counts this many times.
    partial_tiles: f64,
    rates: Rates,
}

impl Cycles {
    /// For a level with this many `sets` of even rows.
    pub fn new(
        kernel: Supported,
        packing: Packing,
        classes: usize,
        queens: u32,
        sets: usize,
    ) -> Self {
        let rates = match kernel.run_bits(Parts) {
            1 => Rates { line: 1.0, sift: 1.0 },
            2 => Rates { line: 1.6, sift: 1.3 },
            // NEON has not been timed. It is put between its neighbours.
            4 => Rates { line: 2.8, sift: 2.5 },
            _ => Rates { line: 4.5, sift: 4.0 },
        };
        let partial_tiles = 1.0 + (128.0 / sets as f64).min(0.5);
        Self { packing, classes: classes as f64, queens: queens.into(), partial_tiles, rates }
    }

    /// Fitted on Zen 5, where a match costs more beside a load than on Skylake.
    pub fn of_match(&self) -> f64 {
        match self.packing {
            Packing::Dense => 0.0,
            Packing::Sparse => 11.0 + 2.0 * self.rates.sift,
        }
    }
}

impl JoinCost for Cycles {
    fn group(&self, depth: usize, probes: f64, lanes_per_class: f64) -> f64 {
        let Rates { line, sift } = self.rates;
        let loads = (self.queens - depth as f64 / 2.0 + 0.25).max(1.0);
        let visits = |layers: f64, beside_loads: f64| {
            let passes = (layers / 3.0 + 0.3).max(1.0);
            probes * (passes * (8.0 + loads) + layers * line * (loads + beside_loads))
        };
        match self.packing {
            Packing::Dense => {
                let fullest = 1.4 * lanes_per_class + 2.4 * lanes_per_class.sqrt();
                let layers = (fullest / 8.0 + 0.45).max(0.97 + fullest / 100.0);
                let lanes = lanes_per_class * CLASSES as f64;
                let set_up = 800.0 + 1100.0 * layers * line + 2.0 * lanes * sift;
                let blocks = (self.classes / CLASSES as f64).ceil();
                blocks * (self.partial_tiles * set_up + visits(layers, 2.5))
            }
            Packing::Sparse => {
                let lanes = lanes_per_class * self.classes;
                let layers = (lanes / LAYER as f64 + 0.5).max(0.9 + lanes / 2560.0);
                let set_up = 600.0 + 650.0 * layers * line + 4.5 * lanes * sift;
                self.partial_tiles * set_up + visits(layers, 2.0)
            }
        }
    }
}

/// Asks how many vectors make a line.
struct Parts;

impl BitRoutine for Parts {
    type Output = usize;

    fn run<B: Bits>(self, _: B) -> usize {
        B::PARTS
    }
}
