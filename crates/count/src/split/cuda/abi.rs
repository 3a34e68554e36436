//! Twins of the sizes and the structs in `kernels/`, where each field is explained.

use std::ffi::CStr;

use bytemuck::{Pod, Zeroable};

pub const THREADS: usize = 512;
pub const BLOCKS_PER_MULTIPROCESSOR: usize = 2;
pub const MAX_QUEENS: u32 = 12;
pub const MAX_CLASSES: usize = 256;
pub const BAND: usize = 16;
pub const GROUPS_AT_ONCE: usize = 8;
pub const SLAB_LANES: usize = 1024;
pub const LINE_BYTES: usize = SLAB_LANES / 8;
pub const TAG_BYTES: usize = SLAB_LANES * size_of::<u16>();
pub const SLAB_BYTES: usize = 64 * LINE_BYTES + TAG_BYTES;
/// What a thread loads at once.
pub const PART_BYTES: usize = 16;
pub const WRAPPED: u64 = u64::MAX;

/// A pointer on the device. 0 is null.
pub type Address = u64;

#[derive(Clone, Copy)]
pub enum Kernel {
    List,
    Scan,
    CountSlabs,
    FillSlabs,
    Join,
}

impl Kernel {
    pub const NAMES: [&CStr; 5] = [c"list", c"scan", c"count_slabs", c"fill_slabs", c"join"];
}

/// `Pod` refuses a struct with padding, so each has the same layout in every compiler.
macro_rules! structs {
    ($($name:ident { $($field:ident: $type:ty),* $(,)? })*) => {$(
        #[derive(Clone, Copy, Default, Pod, Zeroable)]
        #[repr(C)]
        pub struct $name { $(pub $field: $type),* }
    )*};
}

structs! {
    Lattice { queens: u32, columns: u32, falling: u32, rising: u32 }
    RowSet { rows: u64, first_class: u32, classes: u32 }
    List {
        sets: Address, bounds: Address, records: Address, diagonals: Address,
        stride: u32, groups: u32, bands: u32, unused: u32,
    }
    Slabs { bounds: Address, slabs: Address, stride: u32, groups: u32 }

    Listing {
        list: List, classes: Address, questions: Address, loads: Address, heaviest: Address,
        lattice: Lattice, fixed: u32, beginnings: u32,
    }
    Scan { numbers: Address, totals: Address, length: u32, unused: u32 }
    Deal { lanes: List, slabs: Slabs, avoided: Address, tags: Address }

    Sets { lane_set: u32, probe_set: u32, probe_classes: u32 }
    Tile { sets: [Sets; 2], weights: u32 }
    Colour { probes: List, slabs: Slabs, lattice: Lattice, class_bytes: u32, staged_slabs: u32 }
    Join {
        colours: [Colour; 2], tiles: Address, weights: Address, results: Address,
        table_parts: u32, cell_bits: u32, increment: u32, unused: u32,
    }
}
