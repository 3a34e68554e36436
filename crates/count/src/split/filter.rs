//! Sorts probes into groups by the diagonals that they use, so that a group need only meet the lane
//! placements that avoid those diagonals.
//!
//! Most pairs clash, and mostly on a few long diagonals. The groups are the leaves of a decision
//! tree, grown on a random sample for as long as a split saves more than another group costs.
//! The tree affects the time alone, never a count.

use queens_board::bits;

use super::colour::{Colour, Diagonals, Lattice, MAX_SIDE};
use super::units::Level;
use crate::random::Random;

/// A split that rests on fewer probes of the sample is mostly noise.
const LEAST_EVIDENCE: usize = 4;

/// The probes that use some diagonals, and that no later group takes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Group {
    /// How many diagonals all its probes use. Its *parent* is the nearest group before it with one fewer.
    pub depth: usize,
    /// The one of them that the parent lacks.
    pub diagonal: u32,
    /// All of them.
    pub diagonals: Diagonals,
}

/// A question in the tree. An answer leads to a later question, or to itself once the group is known.
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Question {
    /// The next question for a probe that does not use the diagonal, and for one that does.
    pub next: [u16; 2],
    pub diagonal: u16,
    /// The group of a probe that goes no further.
    pub group: u16,
}

pub(crate) struct Filter {
    pub groups: Vec<Group>,
    pub questions: Vec<Question>,
    /// The estimated cost of a join, over all the groups.
    pub cost: f64,
}

/// Random placements on a colour's two lattices.
pub(crate) struct Sample {
    pub probes: Vec<Diagonals>,
    pub lanes: Vec<Diagonals>,
}

impl Sample {
    /// A sample that is large enough for joins of about this many probes.
    pub fn new(level: &Level, colour: &Colour, probes: f64) -> Self {
        let size = (probes / 256.0).clamp(2.0, 30_000.0) as usize;
        Self {
            probes: sample(level, &colour.probes, size),
            lanes: sample(level, &colour.lanes, size / 2),
        }
    }

    /// The share of pairs that have no diagonal in common.
    pub fn match_rate(&self) -> f64 {
        let [probes, lanes] = [&self.probes, &self.lanes].map(|all| &all[..all.len().min(1000)]);
        let matches: usize =
            probes.iter().map(|probe| lanes.iter().filter(|&lane| lane & probe == 0).count()).sum();
        matches as f64 / (probes.len() * lanes.len()).max(1) as f64
    }
}

/// What a device's join costs, in any one measure.
pub(crate) trait JoinCost {
    /// The cost of one group of this depth, with this many probes and this many lane placements in
    /// a class.
    fn group(&self, depth: usize, probes: f64, lanes_per_class: f64) -> f64;

    /// There are fewer than twice as many questions. A device that asks them numbers them in 16 bits.
    fn most_groups(&self) -> usize {
        1 << 15
    }
}

impl Filter {
    /// The filter for joins that each take about `probes` probes and `lanes_per_class` lanes.
    pub fn new(sample: &Sample, probes: f64, lanes_per_class: f64, cost: &dyn JoinCost) -> Self {
        let mut grower = Grower {
            filter: Self {
                groups: vec![Group { depth: 0, diagonal: 0, diagonals: 0 }],
                questions: Vec::new(),
                cost: 0.0,
            },
            probe_scale: probes / sample.probes.len().max(1) as f64,
            lane_scale: lanes_per_class / sample.lanes.len().max(1) as f64,
            cost,
        };
        grower.grow(sample.probes.clone(), histogram(&sample.probes), &sample.lanes);
        grower.filter
    }
}

struct Grower<'a> {
    filter: Filter,
    /// The real probes that one of the sample stands for.
    probe_scale: f64,
    /// The real lane placements in a class that one of the sample stands for.
    lane_scale: f64,
    cost: &'a dyn JoinCost,
}

impl Grower<'_> {
    /// Splits groups off the last one for as long as that pays. Returns the first question asked.
    fn grow(
        &mut self,
        mut probes: Vec<Diagonals>,
        mut probes_on: Histogram,
        lanes: &[Diagonals],
    ) -> u16 {
        let (group, first) = (self.filter.groups.len() - 1, self.filter.questions.len() as u16);
        let Group { depth, diagonals, .. } = self.filter.groups[group];
        let lanes_on = histogram(lanes);
        loop {
            let here = self.filter.questions.len();
            self.filter.questions.push(Question {
                next: [here as u16; 2],
                diagonal: 0,
                group: group as u16,
            });
            let diagonal = (0..64).max_by_key(|&d| probes_on[d] * lanes_on[d]).unwrap_or(0);
            let (moving, staying) = (probes_on[diagonal], probes.len() - probes_on[diagonal]);
            let cost = |depth, probes: usize, lanes: usize| {
                let (probes, lanes) = (probes as f64, lanes as f64);
                self.cost.group(depth, probes * self.probe_scale, lanes * self.lane_scale)
            };
            let apart = cost(depth, staying, lanes.len())
                + cost(depth + 1, moving, lanes.len() - lanes_on[diagonal]);
            let together = cost(depth, probes.len(), lanes.len());
            let is_full = self.filter.groups.len() >= self.cost.most_groups();
            if moving < LEAST_EVIDENCE || lanes_on[diagonal] == 0 || apart >= together || is_full {
                self.filter.cost += together;
                return first;
            }

            let bit = 1 << diagonal;
            let moved = take_if(&mut probes, |probe| probe & bit != 0);
            let moved_on = histogram(&moved);
            probes_on.iter_mut().zip(moved_on).for_each(|(all, moved)| *all -= moved);
            let fewer_lanes = take_if(&mut lanes.to_vec(), |lane| lane & bit == 0);
            let (diagonal, diagonals) = (diagonal as u32, diagonals | bit);
            self.filter.groups.push(Group { depth: depth + 1, diagonal, diagonals });
            let if_used = self.grow(moved, moved_on, &fewer_lanes);
            let if_unused = self.filter.questions.len() as u16;
            self.filter.questions[here] =
                Question { next: [if_unused, if_used], diagonal: diagonal as u16, group: 0 };
        }
    }
}

/// `Vec::extract_if` without its branch, which here is a coin toss.
fn take_if(all: &mut Vec<Diagonals>, test: impl Fn(Diagonals) -> bool) -> Vec<Diagonals> {
    let (mut taken, mut count) = (vec![0; all.len()], 0);
    for at in 0..all.len() {
        (taken[count], all[at - count]) = (all[at], all[at]);
        count += usize::from(test(taken[count]));
    }
    all.truncate(all.len() - count);
    taken.truncate(count);
    taken
}

/// How many placements use each diagonal.
type Histogram = [usize; 64];

fn histogram(placements: &[Diagonals]) -> Histogram {
    let mut counts = [0; 64];
    for some in placements.chunks(u8::MAX.into()) {
        for bit in 0..8 {
            // Eight diagonals at once, each in a byte.
            let sums: u64 = some.iter().map(|used| used >> bit & 0x0101_0101_0101_0101).sum();
            for (byte, sum) in sums.to_le_bytes().into_iter().enumerate() {
                counts[8 * byte + bit] += usize::from(sum);
            }
        }
    }
    counts
}

/// Up to `size` placements, drawn evenly from all that the level has on this lattice.
fn sample(level: &Level, lattice: &Lattice, size: usize) -> Vec<Diagonals> {
    let mut random = Random::new(0);
    let attempt = |_| {
        let rows = lattice.own_rows(random.choose(&level.rows[lattice.row_parity])?.set);
        let set = random.choose(&level.columns[lattice.column_parity])?.set;
        let mut columns = [0; MAX_SIDE];
        columns
            .iter_mut()
            .zip(bits::ones(lattice.own_columns(set)))
            .for_each(|(slot, column)| *slot = column);
        let mut taken = 0;
        for (placed, row) in bits::ones(rows).enumerate() {
            columns.swap(placed, random.within(placed..lattice.queens as usize));
            let diagonals = lattice.diagonals[row as usize][columns[placed] as usize];
            if taken & diagonals != 0 {
                return None;
            }
            taken |= diagonals;
        }
        Some(taken)
    };
    (0..size * 100).filter_map(attempt).take(size).collect()
}
