//! How many cells a tile has, and about how much memory that takes.

use super::CLASSES;
use super::arrays::Placements;
use super::budget::{Budget, LANE_COPIES};
use super::layers::Packing;
use super::table::{RowOrder, Table};
use crate::split::colour::{Colour, Lattice};
use crate::split::cost::Grid;
use crate::split::units::Level;

/// Sets that spread more have more placements than the level's mean, by up to about this factor.
pub(super) const HEADROOM: f64 = 1.5;

/// How many r1, c0 and c1 a tile has at most.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shape {
    pub r1s: usize,
    /// The numbers of c0 and of c1: black's lane classes, and white's.
    pub classes: [usize; 2],
}

impl Shape {
    /// The shape for this packing of the heavy colour: the largest that pays and fits.
    pub fn new(level: &Level, packing: Packing, budget: Budget) -> Self {
        let (colours, r1s) = (Colour::both(level), Grid::widest_strip(level));
        let heavy = Colour::heavy(&colours);
        // For c0 and c1: how many classes a tile has at least, and up to how many more pay.
        let (mut classes, mut most) = ([CLASSES; 2], [CLASSES; 2]);
        // More probes pay for a finer filter, which then outweighs a table beyond the L2 cache.
        let has_many = |colour: usize| colours[colour].probes.placements_per_class() > 50.0;
        if packing == Packing::Sparse {
            // A sparse layer has no byte for each class, so it takes more classes to fill it. Still
            // more pay for a finer filter, and share the listing of the probes.
            let that_fit = budget.lanes as f64 / colours[heavy].lanes.placements_per_class();
            (classes[heavy], most[heavy]) = (4 * CLASSES, (16 * CLASSES).min(that_fit as usize));
        } else if has_many(heavy) {
            (classes[1 - heavy], most[1 - heavy]) = (2 * CLASSES, 4 * CLASSES);
            most[heavy] = if has_many(1 - heavy) { 4 * CLASSES } else { CLASSES };
        }
        if r1s == 1 {
            // With no other r1 to share the planes, it takes many classes to pay for them.
            classes = [8 * CLASSES, 32 * CLASSES];
        }
        let classes = [0, 1].map(|parity| classes[parity].min(level.columns[parity].len()));

        let mut shape = Self { r1s, classes };
        while shape.is_too_large(&colours, budget) {
            let widest = shape.classes.iter_mut().max().expect("there are two");
            match shape.r1s {
                1 => *widest = (*widest / 2).next_multiple_of(CLASSES),
                _ => shape.r1s = shape.r1s.div_ceil(2),
            }
        }
        for parity in [1 - heavy, heavy] {
            for classes in (shape.classes[parity] + CLASSES..=most[parity]).step_by(CLASSES) {
                let mut wider = shape;
                wider.classes[parity] = classes.min(level.columns[parity].len());
                if !wider.is_too_large(&colours, budget) {
                    shape = wider;
                }
            }
        }
        shape
    }

    fn is_too_large(self, colours: &[Colour; 2], budget: Budget) -> bool {
        // Probes that are too many for a piece are listed again for each tile. That is the lesser
        // evil only once a tile has too few rows to pay for its planes.
        let spills =
            |colour| self.rows(colour) > 8 * CLASSES && !self.has_pieces(colours, colour, budget);
        let has_too_many_rows = |colour| self.rows(colour) > RowOrder::MOST_ROWS || spills(colour);
        2 * self.cells() * Table::MOST_BYTES_PER_CELL > budget.tables
            || has_too_many_rows(0)
            || has_too_many_rows(1)
    }

    pub fn sides(self) -> [usize; 3] {
        [self.r1s, self.classes[0], self.classes[1]]
    }

    pub fn cells(self) -> usize {
        self.sides().iter().product()
    }

    /// The rows of the colour's table.
    pub fn rows(self, colour: usize) -> usize {
        self.r1s * self.classes[1 - colour]
    }

    pub fn piece_bytes(self, colours: &[Colour; 2], colour: usize) -> f64 {
        let lattice = &colours[colour].probes;
        lattice.placements_per_class() * (self.rows(colour) * probe_bytes(lattice)) as f64
    }

    /// Whether a tile's probes of this colour fit the memory all at once.
    pub fn has_pieces(self, colours: &[Colour; 2], colour: usize, budget: Budget) -> bool {
        HEADROOM * self.piece_bytes(colours, colour) <= budget.piece as f64
    }
}

/// About what a probe takes, whether it is sorted or encoded.
pub(super) fn probe_bytes(lattice: &Lattice) -> usize {
    Placements::BYTES_EACH.max(4 + lattice.queens as usize)
}

/// About how many bytes the probes of a whole strip take.
fn strip_bytes(level: &Level) -> f64 {
    let classes = level.columns.each_ref().map(Vec::len);
    let (strip, colours) = (Shape { r1s: Grid::widest_strip(level), classes }, Colour::both(level));
    strip.piece_bytes(&colours, 0) + strip.piece_bytes(&colours, 1)
}

/// Whether the shelf has room for the probes of any one strip.
pub(super) fn can_shelve(level: &Level, budget: Budget) -> bool {
    strip_bytes(level) <= budget.shelf as f64
}

/// About how many bytes this many threads hold while they count the level.
pub(super) fn memory(level: &Level, budget: Budget, threads: usize) -> f64 {
    let each = |packing| bytes_of_thread(level, Shape::new(level, packing, budget), budget);
    let each = each(Packing::Dense).max(each(Packing::Sparse));
    strip_bytes(level).min(budget.shelf as f64) + threads as f64 * each
}

fn bytes_of_thread(level: &Level, shape: Shape, budget: Budget) -> f64 {
    let colours = Colour::both(level);
    let heavy = Colour::heavy(&colours);
    let lanes = colours[heavy].lanes.placements_per_class() * shape.classes[heavy] as f64;
    let lanes = lanes.min(budget.lanes as f64) * (LANE_COPIES * Placements::BYTES_EACH) as f64;
    let piece = |colour| shape.piece_bytes(&colours, colour).min(budget.piece as f64);
    let in_hand = if can_shelve(level, budget) { 0.0 } else { piece(0) + piece(1) };
    2.0 * shape.cells() as f64 + lanes + piece(heavy) + in_hand
}
