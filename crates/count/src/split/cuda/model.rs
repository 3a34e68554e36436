//! Estimates the time and the memory of a level's tiles, and grows filters to suit.

use super::abi::{self, SLAB_BYTES, SLAB_LANES};
use super::layout::{avoided, staged_bytes};
use crate::split::units::R1_BLOCK;
use crate::split::{Colour, Diagonals, Filter, JoinCost, Level, Sample};

/// Some sets have more placements than the level's mean.
const HEADROOM: f64 = 2.0;

pub(super) struct Model<'a> {
    colours: &'a [Colour; 2],
    samples: [Sample; 2],
    match_rates: [f64; 2],
    /// How many tiles share a set of lanes.
    pub r1s: f64,
}

/// A shape of tile, with its filters and its estimates.
pub(super) struct Draft {
    pub classes: [usize; 2],
    pub filters: [Filter; 2],
    pub cycles: f64,
    /// For one r1, and for one r0.
    probe_bytes: f64,
    lane_bytes: f64,
}

impl Draft {
    pub fn bytes(&self, r1s: f64, r0s: f64) -> f64 {
        HEADROOM * (r1s * self.probe_bytes + r0s * self.lane_bytes)
    }
}

impl<'a> Model<'a> {
    pub fn new(level: &Level, colours: &'a [Colour; 2], classes: [usize; 2]) -> Self {
        let samples = [0, 1].map(|colour| {
            let probes = colours[colour].probes.placements_per_class() * classes[1 - colour] as f64;
            // Groups are small, so it takes a finer sample than the CPU's to find them.
            Sample::new(level, &colours[colour], 16.0 * probes)
        });
        let match_rates = samples.each_ref().map(Sample::match_rate);
        Self {
            colours,
            samples,
            match_rates,
            r1s: level.rows[1].len().div_ceil(level.rows[1].len().div_ceil(R1_BLOCK)) as f64,
        }
    }

    pub fn draft(&self, classes: [usize; 2]) -> Draft {
        let (mut cycles, mut probe_bytes, mut lane_bytes) = (0.0, 0.0, 0.0);
        let filters = [0, 1].map(|colour| {
            let (lattices, sample) = (&self.colours[colour], &self.samples[colour]);
            let probes = lattices.probes.placements_per_class() * classes[1 - colour] as f64;
            let lanes = lattices.lanes.placements_per_class() * classes[colour] as f64;
            let costs = Cycles {
                queens: lattices.probes.queens.into(),
                staged_bytes: staged_bytes(&lattices.probes) as f64,
                dealing: lanes / Cycles::LANES_DEALT / self.r1s,
            };
            let filter = Filter::new(sample, probes, lanes, &costs);

            let some = &sample.lanes[..sample.lanes.len().min(256)];
            let slabs_of = |avoided: &Diagonals| {
                let kept = some.iter().filter(|&lane| lane & avoided == 0).count();
                slabs(lanes * kept as f64 / some.len().max(1) as f64)
            };
            let bounds = filter.groups.len() * classes[1 - colour].div_ceil(abi::BAND);
            cycles += filter.cost + Cycles::MATCH * self.match_rates[colour] * probes * lanes;
            probe_bytes += 8.0 * probes + 4.0 * bounds as f64;
            lane_bytes += 16.0 * lanes
                + SLAB_BYTES as f64 * avoided(&filter).iter().map(slabs_of).sum::<f64>();
            filter
        });
        Draft { classes, filters, cycles, probe_bytes, lane_bytes }
    }
}

/// The last slab is half empty, on average.
fn slabs(lanes: f64) -> f64 {
    (lanes / SLAB_LANES as f64 + 0.5).max(1.0)
}

/// The time of a join in cycles of one multiprocessor, whose shared memory gives a line in each.
/// The figures come from counting loads and instructions. They have not been fitted to a device.
struct Cycles {
    queens: f64,
    staged_bytes: f64,
    /// This tile's share in looking through all lanes for those of one group.
    dealing: f64,
}

impl Cycles {
    const GROUP: f64 = 600.0;
    const PROBE: f64 = 6.0;
    const MATCH: f64 = 1.0;
    /// In one cycle.
    const BYTES_STAGED: f64 = 25.0;
    const LANES_DEALT: f64 = 8.0;
}

impl JoinCost for Cycles {
    /// All lanes are in one class here: a slab does not keep classes apart.
    fn group(&self, _depth: usize, probes: f64, lanes: f64) -> f64 {
        let per_slab = self.staged_bytes / Self::BYTES_STAGED + probes * (self.queens + 1.0);
        Self::GROUP + self.dealing + probes * Self::PROBE + slabs(lanes) * per_slab
    }
}
