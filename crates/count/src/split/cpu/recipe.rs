//! How the tiles of a level are counted. These choices affect the time alone, never a count.

use super::CLASSES;
use super::arrays::Placements;
use super::budget::Budget;
use super::cycles::Cycles;
use super::layers::Packing;
use super::listing::Listing;
use super::shape::{HEADROOM, Shape, can_shelve, probe_bytes};
use crate::random::Random;
use crate::simd::Supported;
use crate::split::colour::{Colour, Diagonals, Lattice};
use crate::split::filter::{Filter, Group, Sample};
use crate::split::units::Level;

pub(super) struct Recipe {
    pub colours: [Colour; 2],
    /// The colour with more queens.
    pub heavy: usize,
    pub shape: Shape,
    /// Whether the shelf has room for all the pieces of a strip.
    pub is_shelved: bool,
    pub joins: [Joining; 2],
}

/// How one colour is joined.
pub(super) struct Joining {
    pub packing: Packing,
    pub groups: Vec<Group>,
    /// About how many probes a row of the table has.
    pub probes_per_row: f64,
}

impl Recipe {
    /// The recipe that the model of the join's cost finds fastest.
    pub fn new(level: &Level, kernel: Supported, budget: Budget) -> Self {
        let colours = Colour::both(level);
        let heavy = Colour::heavy(&colours);
        let shapes = [Packing::Dense, Packing::Sparse].map(|it| Shape::new(level, it, budget));
        let survey = |colour, shape| Survey::new(level, &colours, colour, shape, kernel, budget);
        let (shape, of_heavy) = survey(heavy, shapes[0]).cheapest(shapes);
        let (_, of_light) = survey(1 - heavy, shape).cheapest([shape; 2]);
        let mut joins = [of_heavy, of_light];
        joins.swap(0, heavy);
        Self { colours, heavy, shape, is_shelved: can_shelve(level, budget), joins }
    }
}

/// What random sets of a level show about one colour.
struct Survey {
    colour: usize,
    queens: u32,
    r0s: usize,
    kernel: Supported,
    sample: Sample,
    probes_per_class: f64,
    lanes_per_class: f64,
    /// The most probes, and lanes, that one join takes.
    most_probes: f64,
    most_lanes: f64,
    match_rate: f64,
}

impl Survey {
    fn new(
        level: &Level,
        colours: &[Colour; 2],
        colour: usize,
        shape: Shape,
        kernel: Supported,
        budget: Budget,
    ) -> Self {
        let Colour { lanes, probes } = &colours[colour];
        let (queens, most_probes) = (probes.queens, (budget.piece / probe_bytes(probes)) as f64);
        let in_tile = probes.placements_per_class() * shape.rows(colour) as f64;
        // A dozen or more for each group. With fewer, the filter fits the sample and not the level.
        // A level with few r0 is soon counted, and would not repay so large a sample.
        let r0s = level.rows[0].len();
        let one_in = (10_000.0 / r0s as f64).clamp(32.0, 256.0);
        let size = (in_tile.min(most_probes) / one_in).clamp(16.0, 150_000.0) as usize;
        let (probes, probes_per_class) = draw(level, probes, size, kernel);
        let (lanes, lanes_per_class) = draw(level, lanes, size / 2, kernel);
        let sample = Sample { probes, lanes };
        Self {
            colour,
            queens,
            r0s,
            kernel,
            match_rate: sample.match_rate(),
            sample,
            probes_per_class,
            lanes_per_class,
            most_probes,
            most_lanes: budget.lanes as f64,
        }
    }

    /// The better of the dense packing with the first shape and the sparse one with the second.
    fn cheapest(&self, [for_dense, for_sparse]: [Shape; 2]) -> (Shape, Joining) {
        let dense = || self.weigh(for_dense, Packing::Dense);
        let sparse = || self.weigh(for_sparse, Packing::Sparse);
        let matches_per_class = self.match_rate * self.lanes_per_class;
        // To grow a filter takes time, so a packing that cannot win is not tried.
        let (_, shape, joining) = match matches_per_class {
            // A chunk of lanes has only some of the classes, so it would leave dense layers empty.
            _ if HEADROOM * self.lanes_per_class * CLASSES as f64 > self.most_lanes => sparse(),
            ..0.005 => sparse(),
            0.1.. => dense(),
            _ => std::cmp::min_by(dense(), sparse(), |a, b| a.0.total_cmp(&b.0)),
        };
        (shape, joining)
    }

    /// The cost of a cell with this packing.
    fn weigh(&self, shape: Shape, packing: Packing) -> (f64, Shape, Joining) {
        let (classes, probes_per_row) = (shape.classes[self.colour], self.probes_per_class);
        let cycles = Cycles::new(self.kernel, packing, classes, self.queens, self.r0s);
        let probes = (probes_per_row * shape.rows(self.colour) as f64).min(self.most_probes);
        let filter = Filter::new(&self.sample, probes, self.lanes_per_class, &cycles);
        let matches = self.match_rate * self.lanes_per_class * cycles.of_match();
        let cost = probes_per_row * (filter.cost / (probes * classes as f64) + matches);
        (cost, shape, Joining { packing, groups: filter.groups, probes_per_row })
    }
}

/// About `size` placements of random sets in random order, and how many a set has.
fn draw(level: &Level, lattice: &Lattice, size: usize, kernel: Supported) -> (Vec<Diagonals>, f64) {
    /// Placements of one set are somewhat alike, so only one in this many is taken.
    const THINNING: usize = 4;
    let mut random = Random::new(0);
    let sets = ((THINNING * size) as f64 / lattice.placements_per_class()).max(16.0) as usize;
    let lists = [&level.rows[lattice.row_parity], &level.columns[lattice.column_parity]];
    let mut pick = |list: usize| lists[list][random.below(lists[list].len())].set;
    let (mut listing, mut all) = (Listing::default(), Placements::default());
    listing.start(lattice, (0..sets).map(|_| (pick(0), pick(1), 0)));

    // In small chunks, to stay within any memory cap.
    let (mut sample, mut listed) = (Vec::new(), 0);
    while !listing.is_finished() && listed < 2 * THINNING * size {
        all.truncate(0);
        listing.more(kernel, &mut all, 4096);
        listed += all.len();
        let free = all.field(0).iter().zip(all.field(1)).step_by(THINNING);
        sample.extend(free.map(|(&one, &other)| !(u64::from(other) << 32 | u64::from(one))));
    }
    random.shuffle(&mut sample);
    (sample, listing.expected() / sets as f64)
}
