//! A level's table, lattices and filters, in the forms that the kernels take.

use super::abi::{self, LINE_BYTES, PART_BYTES, TAG_BYTES};
use crate::split::{Diagonals, Filter, Lattice};

/// A tile's cells in shared memory: a row for each of the first colour's probe classes.
#[derive(Clone, Copy)]
pub(super) struct Table {
    pub row_bytes: usize,
    pub bytes: usize,
}

impl Table {
    pub fn new(columns: usize, rows: usize, cell_bits: u32) -> Self {
        // An odd number of words spreads a column over all the banks.
        let row_bytes = 4 * ((columns * cell_bits as usize).div_ceil(32) | 1);
        Self { row_bytes, bytes: (rows * row_bytes).next_multiple_of(PART_BYTES) }
    }
}

pub(super) fn geometry(lattice: &Lattice) -> abi::Lattice {
    let corner = lattice.diagonals[0][0];
    abi::Lattice {
        queens: lattice.queens,
        columns: lattice.columns,
        falling: corner.trailing_zeros(),
        rising: corner.checked_ilog2().unwrap_or(0),
    }
}

/// The squares that `join` makes planes for. It needs a queen, so an empty lattice gets one on
/// diagonals that only boards far too large to have an empty lattice reach.
pub(super) fn squares(probes: &Lattice) -> abi::Lattice {
    match probes.queens {
        0 => abi::Lattice { queens: 1, columns: 1, falling: 31, rising: 63 },
        _ => geometry(probes),
    }
}

/// The shared memory that one slab takes.
pub(super) fn staged_bytes(probes: &Lattice) -> usize {
    let squares = squares(probes);
    TAG_BYTES + (squares.queens * squares.columns) as usize * LINE_BYTES
}

/// For each group, the diagonals that all its probes use.
pub(super) fn avoided(filter: &Filter) -> Vec<Diagonals> {
    let mut path: Vec<Diagonals> = Vec::new();
    let groups = filter.groups.iter().map(|group| {
        path.truncate(group.depth);
        path.push(path.last().map_or(0, |parent| parent | 1 << group.diagonal));
        path[group.depth]
    });
    groups.collect()
}
