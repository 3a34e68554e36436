//! Counts units on a GPU, launch by launch, and counts again what did not fit.

use std::time::Instant;

use super::launch::Launch;
use super::pace::{self, Paces};
use super::stream::{FULL, Stream};
use super::tile::{Batch, Tile};
use super::tiling::Tiling;
use super::watchdog::Throttle;
use crate::Error;
use crate::random::Random;
use crate::run::{Meter, Outlet, Unit, Worker};
use crate::split::Grid;

/// The most tiles that one step looks through, however many are hopeless, so that a run can stop.
const MOST_TILES_IN_A_STEP: usize = 1 << 18;

pub(super) struct GpuWorker<'a> {
    grid: &'a Grid,
    /// For each level.
    tilings: &'a [Tiling],
    paces: &'a Paces,
    stream: Stream<'a>,
    increment: u32,
    throttle: Throttle,
}

impl<'a> GpuWorker<'a> {
    pub fn new(
        grid: &'a Grid,
        tilings: &'a [Tiling],
        paces: &'a Paces,
        stream: Stream<'a>,
        increment: u32,
    ) -> Self {
        Self { grid, tilings, paces, stream, increment, throttle: Throttle::default() }
    }

    /// Some units of this count's grid, or of one that has a part of a unit of the sweep.
    fn batch<'b>(&self, grid: &'b Grid, units: &[Unit]) -> Batch<'b>
    where
        'a: 'b,
    {
        let black = grid.levels[pace::level(grid, units[0])].black;
        let tiling = self.tilings.iter().find(|tiling| tiling.black == black);
        Batch::new(grid, tiling.expect("each level has a tiling"), units)
    }

    /// The values of some units of one strip.
    fn values(&mut self, grid: &Grid, units: &[Unit], meter: &Meter) -> Result<Vec<u128>, Error> {
        let batch = self.batch(grid, units);
        let (mut tiles, mut values) = (batch.tiles(0), vec![0; units.len()]);
        while let Some(cost) = self.step(&batch, &mut tiles, &mut values, meter)? {
            meter.advance(cost)?;
        }
        Ok(values)
    }

    /// Counts the next launch's worth of tiles, and passes the hopeless ones among them. Returns the
    /// cost of them all, or `None` if there are no more.
    fn step(
        &mut self,
        batch: &Batch,
        tiles: impl Iterator<Item = Tile>,
        values: &mut [u128],
        meter: &Meter,
    ) -> Result<Option<f64>, Error> {
        let (mut cells, most) = (0, batch.tiling.tiles_per_launch);
        let passed = tiles.take(MOST_TILES_IN_A_STEP).inspect(|tile| cells += tile.cells());
        let hopeful: Vec<_> = passed.filter(|tile| tile.heaviest.is_some()).take(most).collect();
        let tiles = self.throttle.cut(&hopeful);
        self.add(batch, &tiles, batch.tiling.cell_bits, values, meter)?;
        Ok((cells > 0).then_some(cells as f64 * batch.cell_cost))
    }

    /// Adds each tile's sum to its unit's value.
    fn add(
        &mut self,
        batch: &Batch,
        tiles: &[Tile],
        cell_bits: u32,
        values: &mut [u128],
        meter: &Meter,
    ) -> Result<(), Error> {
        (tiles.chunks(batch.tiling.tiles_per_launch))
            .try_for_each(|tiles| self.launch(batch, tiles, cell_bits, values, meter))
    }

    fn launch(
        &mut self,
        batch: &Batch,
        tiles: &[Tile],
        cell_bits: u32,
        values: &mut [u128],
        meter: &Meter,
    ) -> Result<(), Error> {
        meter.advance(0.0)?;
        let card = self.stream.card;
        if cell_bits > u32::BITS {
            let cause = "a tile's cells do not add up at any width. Do not trust it";
            return Err(card.gpu.failure(cause));
        }
        let (level, tiling, increment) = (batch.level, batch.tiling, self.increment);
        let start = Instant::now();
        let sums =
            Launch { stream: &mut self.stream, level, tiling, tiles, cell_bits, increment }.run();
        if card.has_watchdog {
            self.throttle.note(start.elapsed());
        }
        match (sums, tiles) {
            (Ok(sums), _) => {
                let mut wrapped = Vec::new();
                for (tile, sum) in tiles.iter().zip(sums) {
                    match sum {
                        Some(sum) => values[tile.slot] += u128::from(sum),
                        None => wrapped.extend(tile.quarters()),
                    }
                }
                self.add(batch, &wrapped, 2 * cell_bits, values, meter)
            }
            (Err(FULL), [_, _, ..]) => (tiles.chunks(tiles.len().div_ceil(2)))
                .try_for_each(|half| self.launch(batch, half, cell_bits, values, meter)),
            (Err(FULL), [tile]) if tile.cells() > 1 => {
                self.add(batch, &tile.quarters().collect::<Vec<_>>(), cell_bits, values, meter)
            }
            (Err(error), _) => Err(card.gpu.driver_failure(error)),
        }
    }
}

impl Worker for GpuWorker<'_> {
    fn count(&mut self, units: &[Unit], meter: &Outlet) -> Result<(), Error> {
        let (start, grid) = (Instant::now(), self.grid);
        if grid.level(grid.block(units[0]).strip).necklaces().is_some() {
            for &unit in units {
                meter.finish(
                    unit,
                    grid.by_plain_cells(unit, |plain| {
                        Ok::<_, Error>(self.values(&plain, &[0], meter)?[0])
                    })?,
                );
            }
        } else {
            let values = self.values(grid, units, meter)?;
            units.iter().zip(values).for_each(|(&unit, value)| meter.finish(unit, value));
        }
        self.paces.note(grid, units, start.elapsed());
        Ok(())
    }

    /// Times one launch of a batch that begins with the unit, from a random cell.
    fn seconds(&mut self, unit: Unit, random: &mut Random, meter: &Outlet) -> Result<f64, Error> {
        let kind = |unit| {
            let block = self.grid.block(unit);
            (block.strip, block.c0)
        };
        let alike = (unit..self.grid.units()).take_while(|&other| kind(other) == kind(unit));
        let units: Vec<_> = alike.take(pace::most_units(self.grid)).collect();
        let plain = self.grid.plain_levels(&self.grid.block(unit)).map(|mut levels| {
            let largest = (0..levels.len())
                .max_by_key(|&at| levels[at].0.lists().map(<[_]>::len).iter().product::<usize>());
            Grid::of_level(levels.swap_remove(largest.expect("a unit has cells")).0)
        });
        let batch = plain
            .as_ref()
            .map_or_else(|| self.batch(self.grid, &units), |plain| self.batch(plain, &[0]));
        let tiles = batch.tiles(batch.random_start(random));
        let start = Instant::now();
        let cost = self.step(&batch, tiles, &mut vec![0; units.len()], meter)?;
        Ok(cost.map_or(0.0, |cost| start.elapsed().as_secs_f64() * self.grid.cost(unit) / cost))
    }
}
