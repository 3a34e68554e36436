//! The load bound in a CPU's join.
//!
//! A probe's *mark* grows with its load, and a lane's with the load that it leaves room for, on one
//! scale. So a probe can match only lanes whose marks are no less than its own. A group's probes are
//! kept in rising order of their marks, and the lanes in falling order. Each layer then meets only the
//! first probes, and the last layers meet none.

use queens_board::bits;

use super::arrays::Placements;
use crate::split::{Diagonals, Loads, Sample};

pub(super) type Mark = u8;

pub(super) struct Bound {
    /// For each byte of a placement's diagonals, the load of each of its values.
    of_bytes: [[u32; 256]; 8],
    limit: u32,
    /// The load of mark 0, and the logarithm of the step between marks.
    base: u32,
    shift: u32,
    /// The share of the sample's pairs that pass.
    pub share: f64,
}

impl Bound {
    pub fn new(loads: &Loads, sample: &Sample) -> Box<Self> {
        let of_byte = |byte: usize, value: usize| {
            bits::ones(value as u8).map(|bit| loads.of_diagonal[8 * byte + bit as usize]).sum()
        };
        let of_bytes =
            std::array::from_fn(|byte| std::array::from_fn(|value| of_byte(byte, value)));
        let mut bound =
            Box::new(Self { of_bytes, limit: loads.limit, base: 0, shift: 0, share: 1.0 });
        let [probes, lanes] = [&sample.probes, &sample.lanes].map(|all| {
            let mut loads = Vec::from_iter(all.iter().take(2000).map(|&used| bound.load(used)));
            loads.sort_unstable();
            loads
        });
        if let [least, .., most] = probes[..] {
            let range = (most - least).max(1);
            (bound.base, bound.shift) = (
                least.saturating_sub(range / 4),
                (range * 3 / 2 / 256 + 1).next_power_of_two().ilog2(),
            );
            let passing = |lane: &u32| probes.partition_point(|probe| probe + lane <= loads.limit);
            bound.share = lanes.iter().map(passing).sum::<usize>() as f64
                / (probes.len() * lanes.len()).max(1) as f64;
        }
        bound
    }

    #[inline(always)]
    fn load(&self, used: Diagonals) -> u32 {
        used.to_le_bytes()
            .iter()
            .zip(&self.of_bytes)
            .map(|(&byte, loads)| loads[usize::from(byte)])
            .sum()
    }

    #[inline(always)]
    fn mark(&self, load: u32) -> Mark {
        (load.saturating_sub(self.base) >> self.shift).min(Mark::MAX.into()) as Mark
    }

    #[inline(always)]
    pub fn of_probe(&self, used: Diagonals) -> Mark {
        self.mark(self.load(used))
    }

    #[inline(always)]
    pub fn of_lane(&self, used: Diagonals) -> Mark {
        self.mark(self.limit.saturating_sub(self.load(used)))
    }
}

/// Sorts placements by a byte, in the time of two passes.
#[derive(Default)]
pub(super) struct ByteSort {
    /// After a sort: the byte of each placement, in the old order.
    bytes: Vec<u8>,
    spare: Placements,
}

impl ByteSort {
    /// Gives the number of placements that have each byte.
    #[inline(always)]
    pub fn sort(&mut self, all: &mut Placements, byte: impl Fn(Diagonals) -> u8) -> [u32; 256] {
        self.bytes.clear();
        self.bytes.extend(all.diagonals().map(byte));
        let (mut counts, mut next, mut before) = ([0; 256], [0; 256], 0);
        self.bytes.iter().for_each(|&byte| counts[usize::from(byte)] += 1);
        for (next, count) in next.iter_mut().zip(counts) {
            (*next, before) = (before, before + count);
        }
        let (mut to, from) =
            (self.spare.resize(all.len()), [0, 1, 2].map(|field| all.field(field)));
        for (at, &byte) in self.bytes.iter().enumerate() {
            let place = &mut next[usize::from(byte)];
            to.iter_mut().zip(from).for_each(|(to, from)| to[*place as usize] = from[at]);
            *place += 1;
        }
        std::mem::swap(all, &mut self.spare);
        counts
    }
}
