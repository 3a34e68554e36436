//! How a level is counted: the shape of its tiles, and the packing and the filter of each join. These
//! choices affect the time alone, never a count.

use std::ops::Range;

use super::CLASSES;
use super::arrays::Placements;
use super::bound::Bound;
use super::cycles::Cycles;
use super::layers::Packing;
use super::listing::Listing;
use super::shape::{Budget, HEADROOM, Shape, probe_bytes};
use super::tile::{Kind, Role, Tile};
use crate::random::Random;
use crate::run::{Meter, Stopped};
use crate::simd::Supported;
use crate::split::filter::Group;
use crate::split::{
    Colour, Diagonals, Filter, Grid, JoinCost, Lattice, Level, Loads, Ranked, Sample,
};

pub(super) struct Recipe {
    /// The colour with more queens.
    pub heavy: usize,
    pub shape: Shape,
    /// Whether the shelf has room for a tile's pieces, and for all those of a strip.
    pub has_pieces: bool,
    pub is_shelved: bool,
    /// The share that it can keep of the light pieces for one block of r1.
    pub light_share_kept: f64,
    /// In the order of [`Kind::all`].
    pub joins: Vec<Joining>,
    cuts_evenly: bool,
}

/// How one kind of join is made.
pub(super) struct Joining {
    pub kind: Kind,
    pub lattices: Colour,
    pub packing: Packing,
    pub groups: Vec<Group>,
    /// The load bound, if it pays.
    pub bound: Option<Box<Bound>>,
    /// About how many probes a row of the table has.
    pub probes_per_row: f64,
}

impl Recipe {
    /// The recipe that the model of the join's cost finds fastest, for all levels with as many queens.
    pub fn new(
        grid: &Grid,
        level: &Level,
        kernel: Supported,
        budget: Budget,
        meter: &Meter,
    ) -> Result<Self, Stopped> {
        let (level, strip) = (grid.fullest(level), grid.widest_strip(level));
        let (heavy, kinds) = (Colour::heavy(&Colour::both(level)), Kind::all(level));
        let shapes =
            [Packing::Dense, Packing::Sparse].map(|it| Shape::new(level, strip, it, budget));
        let survey = |kind, shape| Survey::new(level, kind, shape, kernel, budget, meter);
        let first =
            kinds.iter().position(|kind| kind.colour == heavy).expect("each colour has a kind");
        let (shape, of_first) = survey(kinds[first], shapes[0]).cheapest(shapes);
        let others = kinds.iter().filter(|&&kind| kind != kinds[first]);
        let mut joins =
            Vec::from_iter(others.map(|&kind| survey(kind, shape).cheapest([shape; 2]).1));
        joins.insert(first, of_first);
        // Once the run is stopped, the samples and the filters are cut short.
        meter.advance(0.0)?;

        let has_pieces = shape.has_pieces(level, budget);
        let mut all_light = shape;
        all_light.0[1 + heavy] = strip[1 + heavy];
        let light: f64 =
            all_light.piece_bytes(level).filter(|it| it.0.colour != heavy).map(|it| it.1).sum();
        Ok(Self {
            heavy,
            shape,
            has_pieces,
            is_shelved: has_pieces && Shape(strip).all_piece_bytes(level) <= budget.shelf as f64,
            light_share_kept: ((budget.shelf as f64 - shape.all_piece_bytes(level)) / light)
                .clamp(0.0, 1.0),
            joins,
            cuts_evenly: level.necklaces().is_some(),
        })
    }

    /// The size of the blocks into which a strip's range on an axis is cut.
    pub fn side(&self, axis: usize, range: &Range<usize>) -> usize {
        let most = self.shape.0[axis];
        // The heavy colour's lanes fill whole lines in a full block.
        if self.cuts_evenly && axis != 1 {
            range.len().div_ceil(range.len().div_ceil(most))
        } else {
            most
        }
    }

    /// The tile that has these blocks of a strip's ranges.
    pub fn tile<'a>(
        &self,
        grid: &'a Grid,
        level: usize,
        r0: Ranked,
        ranges: &[Range<usize>; 3],
        at: [usize; 3],
    ) -> Tile<'a> {
        let ranges = std::array::from_fn(|axis| {
            let (all, size) = (&ranges[axis], self.side(axis, &ranges[axis]));
            let start = all.start + at[axis] * size;
            start..all.end.min(start + size)
        });
        Tile { level: &grid.levels[level], level_index: level, r0, ranges }
    }
}

/// What random sets of a level show about one kind of join.
struct Survey<'a> {
    level: &'a Level,
    kind: Kind,
    kernel: Supported,
    budget: Budget,
    meter: &'a Meter,
    sample: Sample,
    probes_per_class: f64,
    lanes_per_class: f64,
    match_rate: f64,
}

impl<'a> Survey<'a> {
    fn new(
        level: &'a Level,
        kind: Kind,
        shape: Shape,
        kernel: Supported,
        budget: Budget,
        meter: &'a Meter,
    ) -> Self {
        let Colour { lanes, probes } = &kind.lattices(level);
        let sets = |role| kind.sets(level, role, level.lists()[kind.axis(role)]);
        let lane_rows = kind.sets(level, Role::LaneRows, &level.rows[0]);
        // A dozen or more for each group. With fewer, the filter fits the sample and not the level.
        // A level with few r0 is soon counted, and would not repay so large a sample.
        let one_in = (10_000.0 / lane_rows.len() as f64).clamp(32.0, 256.0);
        let in_join = Self::probes(level, kind, shape, probes.placements_per_class(), budget);
        let size = (in_join / one_in).clamp(16.0, 2e6) as usize;
        let (probes, probes_per_class) =
            draw(probes, [sets(Role::ProbeRows), sets(Role::ProbeColumns)], size, kernel, meter);
        let (lanes, lanes_per_class) = draw(
            lanes,
            [lane_rows, sets(Role::LaneColumns)],
            (size / 2).min(75_000),
            kernel,
            meter,
        );
        let sample = Sample { probes, lanes };
        Self {
            level,
            kind,
            kernel,
            budget,
            meter,
            match_rate: sample.match_rate(),
            sample,
            probes_per_class,
            lanes_per_class,
        }
    }

    /// How many probes one join takes.
    fn probes(level: &Level, kind: Kind, shape: Shape, per_row: f64, budget: Budget) -> f64 {
        let in_chunk = (budget.chunk / probe_bytes(&kind.lattices(level).probes)) as f64;
        (per_row * shape.rows(level, kind) as f64).min(if shape.has_pieces(level, budget) {
            f64::MAX
        } else {
            in_chunk
        })
    }

    /// The better of the dense packing with the first shape and the sparse one with the second.
    fn cheapest(&self, [for_dense, for_sparse]: [Shape; 2]) -> (Shape, Joining) {
        let dense = || self.weigh(for_dense, Packing::Dense);
        let sparse = || self.weigh(for_sparse, Packing::Sparse);
        let matches_per_class = self.match_rate * self.lanes_per_class;
        // To grow a filter takes time, so a packing that cannot win is not tried.
        let (_, shape, joining) = match matches_per_class {
            // A chunk of lanes has only some of the classes, so it would leave dense layers empty.
            _ if HEADROOM * self.lanes_per_class * CLASSES as f64 > self.budget.lanes as f64 => {
                sparse()
            }
            ..0.005 => sparse(),
            0.1.. => dense(),
            _ => std::cmp::min_by(dense(), sparse(), |a, b| a.0.total_cmp(&b.0)),
        };
        (shape, joining)
    }

    /// The cost of a cell with this packing.
    fn weigh(&self, shape: Shape, packing: Packing) -> (f64, Shape, Joining) {
        let &Self { level, kind, probes_per_class: probes_per_row, .. } = self;
        let (lattices, classes) =
            (kind.lattices(level), shape.sets(level, kind, Role::LaneColumns));
        // The bound costs a sort of the lanes, and the cheap test of a tile's first rows.
        let has_many = packing == Packing::Sparse && self.lanes_per_class > 1000.0;
        let bound =
            has_many.then(|| Bound::new(&Loads::of_colour(level.n, &lattices), &self.sample));
        let bound = bound.filter(|bound| bound.share < 0.5);
        let r0s = level.rows[0].len() * kind.sets_each(level, Role::ProbeRows);
        let cycles = Cycles::new(self.kernel, packing, classes, lattices.probes.queens, r0s);
        let probes = Self::probes(level, kind, shape, probes_per_row, self.budget);
        // Fewer probes repay a group where the bound drops some, or a sweep's lines are not full.
        let visiting = match (&bound, packing, level.necklaces()) {
            (Some(bound), ..) => bound.share.powf(0.3),
            (_, Packing::Dense, Some(_)) => 0.55,
            _ => 1.0,
        };
        let cost = Stoppable(&cycles, self.meter);
        let filter = Filter::new(&self.sample, probes * visiting, self.lanes_per_class, &cost);
        let matches = self.match_rate * self.lanes_per_class * cycles.of_match();
        let cost = probes_per_row * (filter.cost / (probes * classes as f64) + matches);
        (
            cost,
            shape,
            Joining { kind, lattices, packing, groups: filter.groups, bound, probes_per_row },
        )
    }
}

/// A cost under which a filter grows no further once the run is stopped.
struct Stoppable<'a>(&'a Cycles, &'a Meter);

impl JoinCost for Stoppable<'_> {
    fn group(&self, depth: usize, probes: f64, lanes_per_class: f64) -> f64 {
        self.0.group(depth, probes, lanes_per_class)
    }

    fn most_groups(&self) -> usize {
        self.1.advance(0.0).map_or(0, |()| usize::MAX)
    }
}

/// About `size` placements of random rows and columns in random order, and how many a set has.
fn draw(
    lattice: &Lattice,
    lists: [Vec<Ranked>; 2],
    size: usize,
    kernel: Supported,
    meter: &Meter,
) -> (Vec<Diagonals>, f64) {
    /// Placements of one set are somewhat alike, so only one in this many is taken.
    const THINNING: usize = 4;
    let mut random = Random::new(0);
    let sets = ((THINNING * size) as f64 / lattice.placements_per_class()).max(16.0) as usize;
    let mut pick = |list: usize| lists[list][random.below(lists[list].len())].set;
    let (mut listing, mut all) = (Listing::default(), Placements::default());
    listing.start(lattice, (0..sets).map(|_| (pick(0), pick(1), 0)));

    // In small chunks, to stay within any memory cap.
    let (mut sample, mut listed) = (Vec::new(), 0);
    while !listing.is_finished() && listed < 2 * THINNING * size && meter.advance(0.0).is_ok() {
        all.truncate(0);
        listing.more(kernel, &mut all, 4096);
        listed += all.len();
        sample.extend(all.diagonals().step_by(THINNING));
    }
    random.shuffle(&mut sample);
    (sample, listing.expected() / sets as f64)
}
