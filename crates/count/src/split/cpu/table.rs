//! One colour's counts for the cells of a tile.

use std::sync::Arc;

use super::CLASSES;
use super::listing::SETS_AT_ONCE;
use crate::simd::Line;
use crate::split::units::Ranked;

/// Which row of a table counts for each r1 and probe class.
///
/// The rows are in order of the least r0 that needs them. So each r0 needs the table's first rows,
/// and the first probes of each group, and one list of probes serves them all.
#[derive(Default)]
pub(super) struct RowOrder {
    /// For each row: the key that r0 must reach, and the places of r1 and the class in the tile.
    rows: Vec<(u64, u16, u16)>,
    /// For each r1, the row of each class.
    row_of: Vec<u16>,
    classes: usize,
}

impl RowOrder {
    /// A probe holds its row in 16 bits.
    pub const MOST_ROWS: usize = u16::MAX as usize;

    pub fn new(r1s: &[Ranked], classes: &[Ranked]) -> Self {
        assert!(r1s.len() * classes.len() <= Self::MOST_ROWS);
        // Both lists are in order of key. Each set in turn makes rows with those before it.
        let mut rows = Vec::with_capacity(r1s.len() * classes.len());
        let (mut i, mut j) = (0u16, 0u16);
        while rows.len() < r1s.len() * classes.len() {
            let [r1, class] = [(r1s, i), (classes, j)].map(|(sets, at)| sets.get(usize::from(at)));
            if let Some(r1) = r1.filter(|r1| class.is_none_or(|class| r1.key <= class.key)) {
                rows.extend((0..j).map(|j| (r1.key, i, j)));
                i += 1;
            } else {
                rows.extend((0..i).map(|i| (classes[usize::from(j)].key, i, j)));
                j += 1;
            }
        }
        let mut row_of = vec![0; rows.len()];
        for (row, &(_, r1, class)) in (0..).zip(&rows) {
            row_of[usize::from(r1) * classes.len() + usize::from(class)] = row;
        }
        Self { rows, row_of, classes: classes.len() }
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.rows[..]) + size_of_val(&self.row_of[..])
    }

    /// The places in the tile of a row's r1 and class.
    pub fn places(&self, row: usize) -> (usize, usize) {
        (self.rows[row].1.into(), self.rows[row].2.into())
    }
}

/// A row for each r1 and probe class, with a count for each lane class. The lane classes come in
/// blocks of one line, and a block has all its rows together.
///
/// The join adds to bytes, which keeps the table inside the L2 cache. Before a byte can wrap, its
/// line is carried into 64-bit counts. No run is long enough to wrap those.
pub(super) struct Table {
    pub lines: Vec<Line>,
    pub carried: Carried,
    /// The rows that the tile's r0 needs, and the others whose probes are mixed with theirs.
    pub rows: usize,
    order: Arc<RowOrder>,
}

/// Where counts overflow into wider ones. Tests make them narrow, so that small boards get there.
#[derive(Clone, Copy)]
pub(super) struct Widths {
    /// As [`Carried::bits`].
    pub carry_bits: u8,
    /// The bits of a count that each of the sweep's digits holds. No byte of a table has more.
    pub digit_bits: u32,
}

impl Default for Widths {
    /// Carrying at 128 leaves room for all that the join adds between two checks.
    fn default() -> Self {
        Self { carry_bits: 0x80, digit_bits: u16::BITS }
    }
}

/// The wide counts of the lines that have needed them.
pub(super) struct Carried {
    /// A line is carried as soon as one of its bytes has one of these bits.
    pub bits: u8,
    /// For each line of the table, its place in `counts` from 1, or 0.
    places: Vec<u32>,
    counts: Vec<[u64; CLASSES]>,
}

impl Carried {
    #[cold]
    #[inline(never)]
    pub fn take_from(&mut self, index: usize, line: &mut Line) {
        if self.places[index] == 0 {
            self.counts.push([0; CLASSES]);
            self.places[index] = self.counts.len() as u32;
        }
        let counts = &mut self.counts[self.places[index] as usize - 1];
        counts
            .iter_mut()
            .zip(bytemuck::bytes_of(line))
            .for_each(|(count, &byte)| *count += u64::from(byte));
        *line = Line::ZERO;
    }

    pub fn sum(&self) -> u64 {
        self.counts.as_flattened().iter().sum()
    }

    pub fn is_empty(&self) -> bool {
        self.counts.is_empty()
    }

    pub fn of(&self, index: usize) -> Option<&[u64; CLASSES]> {
        self.counts.get((self.places[index] as usize).wrapping_sub(1))
    }
}

impl Table {
    /// With the cell's byte carried.
    pub const MOST_BYTES_PER_CELL: usize = 10;

    pub fn new(carry_bits: u8) -> Self {
        let carried = Carried { bits: carry_bits, places: Vec::new(), counts: Vec::new() };
        Self { lines: Vec::new(), carried, rows: 0, order: Arc::default() }
    }

    /// Makes room for the rows that an r0 with this key needs.
    pub fn clear(&mut self, order: &Arc<RowOrder>, most_key: u64, lane_classes: usize) {
        self.order = order.clone();
        let needed = order.rows.partition_point(|&(key, ..)| key <= most_key);
        self.rows = needed.next_multiple_of(SETS_AT_ONCE).min(order.len());
        let lines = self.rows * lane_classes.div_ceil(CLASSES);
        self.lines.clear();
        self.lines.reserve_exact(lines);
        self.lines.resize(lines, Line::ZERO);
        self.carried.counts.clear();
        self.carried.places.clear();
        self.carried.places.resize(lines, 0);
    }

    /// The byte of a lane class in the first row.
    pub fn first_cell(&self, lane_class: usize) -> u32 {
        (lane_class / CLASSES * self.rows * CLASSES + lane_class % CLASSES) as u32
    }

    /// The row of each probe class, for the r1 at this place in the tile.
    pub fn rows_of(&self, r1: usize) -> &[u16] {
        &self.order.row_of[r1 * self.order.classes..][..self.order.classes]
    }
}
