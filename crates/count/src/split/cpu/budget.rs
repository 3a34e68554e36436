//! Divides a memory cap among the things that the threads hold.

use super::arrays::Placements;

const MB: u64 = 1_000_000;
/// Stack, planes and other scratch space whose size is fixed.
const FIXED_PER_THREAD: u64 = MB;
/// More probes than this in one chunk would take too long to sort for a prompt stop.
const LARGEST_PIECE: u64 = 400 * MB;
/// A chunk of lanes, its narrower copies and its slots take at most about this many times its size.
pub(super) const LANE_COPIES: usize = 6;

/// Upper limits. All but the shelf are for one thread.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Budget {
    /// The bytes of both tables, if every row were carried.
    pub(super) tables: usize,
    /// The placements in one chunk of lanes.
    pub(super) lanes: usize,
    /// The bytes of one piece.
    pub(super) piece: usize,
    /// The bytes of the pieces that are kept for all threads.
    pub(super) shelf: usize,
}

impl Budget {
    pub const LEAST_PER_THREAD: u64 = 8 * MB + FIXED_PER_THREAD;

    /// The size beyond which a thread gains little.
    pub fn ample_per_thread(n: u32) -> u64 {
        if n <= 24 { 480 * MB } else { 2000 * MB }
    }

    /// `bytes` must hold `LEAST_PER_THREAD` for each thread.
    pub fn new(bytes: u64, threads: usize) -> Self {
        let each = bytes / threads as u64 - FIXED_PER_THREAD;
        let size = |bytes: u64| usize::try_from(bytes).unwrap_or(usize::MAX);
        Self {
            tables: size(each / 8),
            lanes: size(each / 8) / LANE_COPIES / Placements::BYTES_EACH,
            // Half the share holds a piece for each colour, and the lots of one that is being listed.
            piece: size((each / 7).min(LARGEST_PIECE)),
            shelf: size(each / 4 * threads as u64),
        }
    }
}
