//! Notes where a level's time goes. It does nothing but in tests and with the `stats` feature.

use std::sync::Mutex;
use std::time::Instant;

use super::probes::Probes;
use super::table::Table;
use super::tile::Tile;
use crate::run::lock;

const IS_KEPT: bool = cfg!(any(feature = "stats", test));

/// The pieces of work that one thread does alone. Each needs one of the kind before it.
#[derive(Clone, Copy)]
pub(super) enum Step {
    Recipe,
    Lot,
    Segment,
    Tile,
}

#[derive(Default)]
pub(super) struct Timesheet(pub Mutex<Entries>);

#[derive(Default)]
pub(super) struct Entries {
    /// For each kind of step: how many there were, the seconds of them all, and of the longest.
    pub steps: [usize; 4],
    pub seconds: [f64; 4],
    pub longest: [f64; 4],
    pub cells: u64,
    pub pairs: u128,
    pub matches: u128,
    pub loads: u128,
}

impl Timesheet {
    pub fn time<T>(&self, step: Step, work: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let result = work();
        self.note(step, start.elapsed().as_secs_f64());
        result
    }

    pub fn note(&self, step: Step, seconds: f64) {
        if IS_KEPT {
            let mut entries = lock(&self.0);
            entries.steps[step as usize] += 1;
            entries.seconds[step as usize] += seconds;
            entries.longest[step as usize] = entries.longest[step as usize].max(seconds);
        }
    }

    /// A group's probes for a table's first `rows` meet `layers`, which are left of `lanes`.
    #[inline(always)]
    pub fn count_group(&self, probes: Probes, rows: usize, lanes: usize, layers: usize) {
        if IS_KEPT {
            let (start, mut entries) = (Instant::now(), lock(&self.0));
            let visits = probes.up_to::<0>(rows).count() as u128;
            entries.pairs += visits * lanes as u128;
            entries.loads += visits * (layers * probes.loads()) as u128;
            entries.seconds[Step::Tile as usize] -= start.elapsed().as_secs_f64();
        }
    }

    pub fn count_tile(&self, tile: &Tile, tables: &[Table; 2]) {
        if IS_KEPT {
            let mut entries = lock(&self.0);
            entries.cells += tile.cells() as u64;
            for Table { lines, carried, .. } in tables {
                let bytes = bytemuck::cast_slice::<_, u8>(lines).iter().map(|&it| u64::from(it));
                entries.matches += u128::from(bytes.sum::<u64>() + carried.sum());
            }
        }
    }
}
