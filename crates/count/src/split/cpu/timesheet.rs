//! Notes where a level's time goes. It does nothing but in tests and with the `stats` feature,
//! for `cargo bench --features stats --bench levels`.

use std::sync::Mutex;
use std::time::Instant;

use super::records::Probes;
use super::table::Table;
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

    /// A group's probes for a table's first `rows` could pair with so many lanes, before the filter.
    #[inline(always)]
    pub fn count_pairs(&self, probes: Probes, rows: usize, lanes: usize) {
        self.count(probes, rows, |entries, visits| entries.pairs += visits * lanes as u128);
    }

    /// Those probes meet so many layers.
    #[inline(always)]
    pub fn count_loads(&self, probes: Probes, rows: usize, layers: usize) {
        self.count(probes, rows, |entries, visits| {
            entries.loads += visits * (layers * probes.loads()) as u128
        });
    }

    #[inline(always)]
    fn count(&self, probes: Probes, rows: usize, add: impl FnOnce(&mut Entries, u128)) {
        if IS_KEPT {
            let (start, mut entries) = (Instant::now(), lock(&self.0));
            add(&mut entries, probes.up_to::<0>(rows).count() as u128);
            entries.seconds[Step::Tile as usize] -= start.elapsed().as_secs_f64();
        }
    }

    pub fn count_cells(&self, cells: u64) {
        if IS_KEPT {
            lock(&self.0).cells += cells;
        }
    }

    pub fn count_matches(&self, Table { lines, carried, .. }: &Table) {
        if IS_KEPT {
            let (start, mut entries) = (Instant::now(), lock(&self.0));
            let bytes = bytemuck::cast_slice::<_, u8>(lines).iter().map(|&it| u64::from(it));
            entries.matches += u128::from(bytes.sum::<u64>() + carried.sum());
            entries.seconds[Step::Tile as usize] -= start.elapsed().as_secs_f64();
        }
    }
}

/// The work of one level of a count. Pairs, matches and loads are those of both colours.
#[cfg(feature = "stats")]
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LevelStats {
    /// The queens on black squares.
    pub black_queens: u32,
    /// The cells that are counted, after symmetry.
    pub cells: u64,
    /// The pairs of a lane placement and a probe, before the filter.
    pub pairs: u128,
    /// The pairs that have no diagonal in common.
    pub matches: u128,
    /// The planes that the join's inner loop reads.
    pub loads: u128,
    /// All its time.
    pub seconds: f64,
    /// The part of that which goes into growing filters and listing probes.
    pub set_up_seconds: f64,
    /// Its longest chain of work that threads cannot share. Levels do not wait for each other.
    pub chain_seconds: f64,
}

#[cfg(feature = "stats")]
impl LevelStats {
    /// Counts the board on one thread, by the fastest engine, with the best kernel unless one is given.
    ///
    /// # Errors
    ///
    /// Fails if `n` is above [`MAX_N`](crate::MAX_N), or if this CPU lacks the kernel.
    pub fn measure(n: u32, kernel: Option<crate::Kernel>) -> Result<Vec<Self>, crate::Error> {
        use crate::split::{Budget, Cpu, Grid, SplitPlan};
        use crate::{Cancel, Counter, Engine};

        Counter::new(n).check()?;
        let grid =
            if Engine::fastest(n) == Engine::Sweep { Grid::sweep(n) } else { Grid::new(n, None) };
        let budget = Budget::new(Budget::ample(n, 1), 1);
        let cpu = Cpu::new(crate::simd::Supported::choose(kernel)?, budget);
        let tiers = cpu.tiers.clone();
        let plan = SplitPlan { grid, backend: Box::new(cpu) };
        crate::run::Total::of(&plan, 1, &Cancel::new(), |_| {})?;
        let counted = (0..).zip(tiers.iter()).filter(|(_, tier)| tier.recipe.get().is_some());
        Ok(counted
            .map(|(even, tier)| Self::new(2 * even - n % 2, &lock(&tier.timesheet.0)))
            .collect())
    }

    fn new(black_queens: u32, entries: &Entries) -> Self {
        let &Entries { seconds, longest, cells, pairs, matches, loads, .. } = entries;
        Self {
            black_queens,
            cells,
            pairs,
            matches,
            loads,
            seconds: seconds.iter().sum(),
            set_up_seconds: seconds[..Step::Tile as usize].iter().sum(),
            chain_seconds: longest.iter().sum(),
        }
    }
}
