//! Takes some tiles through the kernels: lists their placements, deals the lanes, and joins.

use std::collections::HashMap;
use std::hash::Hash;

use queens_board::bits;

use super::abi::{self, Address, BAND, Kernel, MAX_CLASSES, PART_BYTES, THREADS};
use super::layout::{self, Table};
use super::libcuda::DriverError;
use super::stream::Stream;
use super::tile::Tile;
use super::tiling::Tiling;
use super::weights::Kinds;
use crate::split::{Filter, Lattice, Level, Loads};

/// A thread of `list` places up to this many queens, which takes it some microseconds.
const QUEENS_PER_THREAD: u32 = 5;

pub(super) struct Launch<'a, 'card> {
    pub stream: &'a mut Stream<'card>,
    pub level: &'a Level,
    pub tiling: &'a Tiling,
    pub tiles: &'a [Tile],
    pub cell_bits: u32,
    pub increment: u32,
}

/// Tiles sorted by something that they have in common, so that it is made once.
struct Sharing<'a> {
    /// A tile for each of the things.
    examples: Vec<&'a Tile>,
    of_tile: Vec<u32>,
}

impl<'a> Sharing<'a> {
    fn new<K: Eq + Hash>(tiles: &'a [Tile], key: impl Fn(&Tile) -> K) -> Self {
        let (mut examples, mut numbers) = (Vec::new(), HashMap::new());
        let number = |tile| {
            *numbers.entry(key(tile)).or_insert_with(|| {
                examples.push(tile);
                examples.len() as u32 - 1
            })
        };
        let of_tile = tiles.iter().map(number).collect();
        Self { examples, of_tile }
    }

    /// For each of the things, the greatest value among its tiles.
    fn most(&self, tiles: &[Tile], value: impl Fn(&Tile) -> u32) -> Vec<u32> {
        let mut most = vec![0; self.examples.len()];
        for (tile, &thing) in tiles.iter().zip(&self.of_tile) {
            most[thing as usize] = value(tile).max(most[thing as usize]);
        }
        most
    }
}

impl Launch<'_, '_> {
    /// Each tile's weighted sum, or `None` where the cells were too narrow.
    pub fn run(mut self) -> Result<Vec<Option<u64>>, DriverError> {
        let Self { level, tiles, cell_bits, increment, .. } = self;
        let (first, second) = (self.tiling.first, 1 - self.tiling.first);
        let most =
            |parity: usize| tiles.iter().map(|tile| tile.columns[parity].len()).fold(1, usize::max);
        let table = Table::new(most(first), most(second), cell_bits);
        let cell_bytes = cell_bits as usize / 8;

        self.stream.clear();
        let (first_colour, first_sets) = self.colour(first, table, table.row_bytes, |tile| {
            (0..tile.columns[first].len()).map(|class| class * cell_bytes).collect()
        })?;
        let (second_colour, second_sets) = self.colour(second, table, cell_bytes, |tile| {
            let kinds = Kinds::new(level, tile, second).of_class;
            kinds.iter().enumerate().map(|(class, kind)| class * table.row_bytes + kind).collect()
        })?;

        let rows = Sharing::new(tiles, |tile| {
            (tile.r0.set, tile.columns.clone(), level.tie(tile.r0, tile.r1))
        });
        let weights = |tile: &&Tile| Kinds::new(level, tile, second).weights(level, tile);
        let weights: Vec<_> = rows.examples.iter().flat_map(weights).collect();
        let tile =
            |i| abi::Tile { sets: [first_sets[i], second_sets[i]], weights: rows.of_tile[i] };
        let job = abi::Join {
            colours: [first_colour, second_colour],
            tiles: self.stream.upload(&(0..tiles.len()).map(tile).collect::<Vec<_>>())?,
            weights: self.stream.upload(&weights)?,
            // A block that did not run would leave what looks like a failure, never a sum.
            results: self.stream.upload(&vec![abi::WRAPPED; tiles.len()])?,
            table_parts: (table.bytes / PART_BYTES) as u32,
            cell_bits,
            increment,
            unused: 0,
        };
        // SAFETY: every array was made above for these tiles, and `colour` has fitted the table and
        // the stage into the shared memory.
        unsafe {
            self.stream.launch(Kernel::Join, job, [tiles.len(), 1], self.stream.card.shared)
        }?;
        let results = self.stream.download::<u64>(job.results, tiles.len())?;
        Ok(results.into_iter().map(|sum| (sum != abi::WRAPPED).then_some(sum)).collect())
    }

    /// Prepares one colour's side of the join. `tags` gives those of a tile's lane classes.
    fn colour(
        &mut self,
        colour: usize,
        table: Table,
        class_bytes: usize,
        tags: impl Fn(&Tile) -> Vec<usize>,
    ) -> Result<(abi::Colour, Vec<abi::Sets>), DriverError> {
        let (lattices, filter) = (&self.tiling.colours[colour], &self.tiling.filters[colour]);
        let lanes = Sharing::new(self.tiles, |tile| (tile.r0.set, tile.columns[colour].clone()));
        let probes = Sharing::new(self.tiles, |tile| (tile.r1.set, tile.columns[1 - colour].start));

        let lane_sets: Vec<_> =
            lanes.examples.iter().map(|tile| row_set(&lattices.lanes, tile)).collect();
        let mut probe_sets: Vec<_> =
            probes.examples.iter().map(|tile| row_set(&lattices.probes, tile)).collect();
        let mut sets = Vec::new();
        for ((tile, &lane_set), &probe_set) in
            self.tiles.iter().zip(&lanes.of_tile).zip(&probes.of_tile)
        {
            let probe_classes = tile.columns[1 - colour].len() as u32;
            let listed = &mut probe_sets[probe_set as usize].classes;
            *listed = probe_classes.max(*listed);
            sets.push(abi::Sets { lane_set, probe_set, probe_classes });
        }
        let mut all_tags = vec![0u16; lane_sets.len() * MAX_CLASSES];
        for (row, tile) in all_tags.chunks_mut(MAX_CLASSES).zip(&lanes.examples) {
            for (slot, tag) in row.iter_mut().zip(tags(tile)) {
                *slot = tag.try_into().expect("a table has at most 64 KiB");
            }
        }

        // A placement is kept if any of the tiles that share it has room for its load.
        let pruning = self.tiling.pruning.as_ref().filter(|_| colour == self.tiling.first);
        let [lane_bound, probe_bound] = [(0, &lanes), (1, &probes)].map(|(side, sharing)| {
            let heaviest = |tile: &Tile| tile.heaviest.map_or(0, |loads| loads[side]);
            pruning.map(|pruning| (&pruning.loads, sharing.most(self.tiles, heaviest)))
        });

        let lanes = self.list(&lattices.lanes, &lane_sets, None, lane_bound)?;
        let staged_slabs =
            (self.stream.card.shared - table.bytes) / layout::staged_bytes(&lattices.probes);
        assert!(staged_slabs > 0, "the tiling leaves room for a slab");
        let colour = abi::Colour {
            slabs: self.deal(lanes, lane_sets.len(), filter, &all_tags)?,
            probes: self.list(&lattices.probes, &probe_sets, Some(filter), probe_bound)?,
            lattice: layout::squares(&lattices.probes),
            class_bytes: class_bytes as u32,
            staged_slabs: staged_slabs as u32,
        };
        Ok((colour, sets))
    }

    /// Probes come with a filter, and are sorted into its groups. Lanes keep their diagonals.
    /// A `bound` has the greatest load that each set keeps.
    fn list(
        &mut self,
        lattice: &Lattice,
        sets: &[abi::RowSet],
        filter: Option<&Filter>,
        bound: Option<(&Loads, Vec<u32>)>,
    ) -> Result<abi::List, DriverError> {
        let classes = self.level.columns[lattice.column_parity].iter();
        let classes: Vec<u32> = classes.map(|class| lattice.own_columns(class.set)).collect();
        let most_classes = sets.iter().map(|set| set.classes as usize).fold(1, usize::max);
        let (groups, bands) =
            (filter.map_or(1, |filter| filter.groups.len()), most_classes.div_ceil(BAND));
        let bounds = groups * bands + 1;
        let beginnings: u32 = (QUEENS_PER_THREAD + 1..=lattice.queens).product();
        let (loads, heaviest) = match bound {
            Some((loads, heaviest)) => {
                (self.stream.upload(&loads.of_diagonal)?, self.stream.upload(&heaviest)?)
            }
            None => (0, 0),
        };
        let mut job = abi::Listing {
            list: abi::List {
                sets: self.stream.upload(sets)?,
                bounds: self.stream.zeros(sets.len() * bounds * size_of::<u32>())?,
                groups: groups as u32,
                bands: bands as u32,
                ..Default::default()
            },
            classes: self.stream.upload(&classes)?,
            questions: filter.map_or(Ok(0), |filter| self.stream.upload(&filter.questions))?,
            loads,
            heaviest,
            lattice: layout::geometry(lattice),
            fixed: lattice.queens.saturating_sub(QUEENS_PER_THREAD),
            beginnings,
        };
        let blocks = [(most_classes * beginnings as usize).div_ceil(THREADS), sets.len()];
        // SAFETY: each bucket has a bound, and without records nothing else is written.
        unsafe { self.stream.launch(Kernel::List, job, blocks, 0) }?;

        job.list.stride = self.scan(job.list.bounds, sets.len(), bounds)?;
        let bytes = sets.len() * job.list.stride as usize * size_of::<u64>();
        job.list.records = self.stream.reserve(bytes)?;
        if filter.is_none() {
            job.list.diagonals = self.stream.reserve(bytes)?;
        }
        // SAFETY: each set has room for as many placements as the same listing has just counted.
        unsafe { self.stream.launch(Kernel::List, job, blocks, 0) }?;
        Ok(job.list)
    }

    fn deal(
        &mut self,
        lanes: abi::List,
        sets: usize,
        filter: &Filter,
        tags: &[u16],
    ) -> Result<abi::Slabs, DriverError> {
        let groups = filter.groups.len();
        let mut avoided = layout::avoided(filter);
        avoided.resize(groups.next_multiple_of(abi::GROUPS_AT_ONCE), 0);
        let bounds = self.stream.zeros(sets * (groups + 1) * size_of::<u32>())?;
        let mut job = abi::Deal {
            lanes,
            slabs: abi::Slabs { bounds, groups: groups as u32, ..Default::default() },
            avoided: self.stream.upload(&avoided)?,
            tags: self.stream.upload(tags)?,
        };
        let blocks = [groups.div_ceil(abi::GROUPS_AT_ONCE), sets];
        // SAFETY: each group has a bound, and this kernel writes nothing else.
        unsafe { self.stream.launch(Kernel::CountSlabs, job, blocks, 0) }?;

        job.slabs.stride = self.scan(bounds, sets, groups + 1)?;
        job.slabs.slabs =
            self.stream.reserve(sets * job.slabs.stride as usize * abi::SLAB_BYTES)?;
        // SAFETY: each set has room for as many slabs as have just been counted.
        unsafe { self.stream.launch(Kernel::FillSlabs, job, blocks, 0) }?;
        Ok(job.slabs)
    }

    /// Turns each set's sizes into positions. Returns the largest total.
    fn scan(&mut self, numbers: Address, sets: usize, length: usize) -> Result<u32, DriverError> {
        let totals = self.stream.reserve(sets * size_of::<u32>())?;
        let job = abi::Scan { numbers, totals, length: length as u32, unused: 0 };
        // SAFETY: both callers have just made `length` numbers for each set.
        unsafe { self.stream.launch(Kernel::Scan, job, [sets, 1], 0) }?;
        Ok(self.stream.download::<u32>(totals, sets)?.into_iter().fold(0, u32::max))
    }
}

fn row_set(lattice: &Lattice, tile: &Tile) -> abi::RowSet {
    let rows = bits::ones(lattice.own_rows([tile.r0, tile.r1][lattice.row_parity].set));
    let classes = &tile.columns[lattice.column_parity];
    abi::RowSet {
        rows: rows.enumerate().map(|(queen, row)| u64::from(row) << (4 * queen)).sum(),
        first_class: classes.start as u32,
        classes: classes.len() as u32,
    }
}
