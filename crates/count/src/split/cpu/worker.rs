//! Takes a thread through the tiles of its own units, and at the end through those of others.

use std::sync::{Arc, Weak};

use super::batch::Batch;
use super::common::Cpu;
use super::forecast::Forecast;
use super::shape;
use super::shared::Others;
use super::shelf::Shelf;
use super::workspace::{Extent, Half, Workspace};
use crate::Error;
use crate::random::Random;
use crate::run::{Outlet, Unit, Worker, lock};
use crate::split::cost::Grid;
use crate::split::plan::Backend;

impl Backend for Cpu {
    fn batch(&self, grid: &Grid, first: Unit) -> usize {
        // The first unit of a strip has the most cells.
        let block = grid.block(first);
        let pace = lock(&self.paces)[grid.strips[block.strip].level];
        self.units_together(grid.level(block.strip), grid.cells(&block), pace)
    }

    fn most_threads(&self, grid: &Grid, units: usize) -> usize {
        Self::tiles(grid, units)
    }

    fn memory(&self, grid: &Grid, threads: usize) -> u64 {
        let of_level = |level| shape::memory(level, self.budget, threads) as u64;
        grid.levels.iter().map(of_level).max().unwrap_or(0)
    }

    fn worker<'a>(&'a self, grid: &'a Grid, thread: usize) -> Result<Box<dyn Worker + 'a>, Error> {
        // All threads begin on one level. Some make the others' recipes rather than wait for its.
        if (1..=grid.levels.len()).contains(&thread) {
            self.recipe(grid, thread - 1);
        }
        let workspace = Workspace::new(self.kernel, self.budget, self.carry_bits);
        let (announced, expected, shelf) = Default::default();
        Ok(Box::new(CpuWorker { cpu: self, grid, announced, expected, shelf, workspace }))
    }
}

struct CpuWorker<'a> {
    cpu: &'a Cpu,
    grid: &'a Grid,
    announced: Option<Arc<Batch>>,
    /// The units of the run whose time is asked for, unless it has them all.
    expected: Option<Vec<Unit>>,
    /// Held between tiles, since the next is likely to need it too.
    shelf: Option<Arc<Shelf>>,
    workspace: Workspace,
}

impl CpuWorker<'_> {
    /// Counts tiles of the batch until all are taken.
    fn work_on(&mut self, batch: &Batch, meter: &Outlet) -> Result<(), Error> {
        let (cpu, grid, strip) = (self.cpu, self.grid, batch.strip);
        let (level, index) = (grid.level(strip), grid.strips[strip].level);
        let (recipe, timesheet) = (cpu.recipe(grid, index), &cpu.timesheets[index]);
        if recipe.is_shelved {
            // A thread that would wait for another's lot of a piece lists the next piece instead.
            let shelf = &**self.shelf.insert(batch.shelf.clone());
            for (tile, colour) in batch.pieces(level, recipe) {
                let bytes = recipe.shape.piece_bytes(&recipe.colours, colour);
                let has_piece = recipe.shape.has_pieces(&recipe.colours, colour, cpu.budget);
                if has_piece && bytes <= shelf.free_bytes() as f64 {
                    let half = Half { tile: &tile, colour, recipe, shelf, timesheet, meter };
                    self.workspace.piece(half, Others::Leave)?;
                }
            }
        }

        while let Some((tile, place)) = batch.take(level, recipe) {
            let (mut value, mut seconds) = (0, 0.0);
            if tile.cells() > 0 {
                let scope = (strip, (!recipe.is_shelved).then_some(tile.r1.start));
                let shelf = &**self.shelf.insert(cpu.shelves.of(scope));
                let half = Half { tile: &tile, colour: 0, recipe, shelf, timesheet, meter };
                let extent = Extent::Whole(tile.cells() as f64 * grid.cell_cost(strip));
                let (sum, time) = self.workspace.count(half, extent)?;
                (value, seconds) = (sum, time.own + time.pieces[0] + time.pieces[1]);
            }
            if let Some(sums) = batch.add(recipe, place, value, seconds) {
                let cells: u64 = batch.units.iter().map(|&it| grid.cells(&grid.block(it))).sum();
                lock(&cpu.paces)[index] = Some(sums.seconds / cells as f64);
                batch
                    .units
                    .iter()
                    .zip(sums.values)
                    .for_each(|(&unit, sum)| meter.finish(unit, sum));
            }
        }
        Ok(())
    }
}

impl Worker for CpuWorker<'_> {
    fn announce(&mut self, units: &[Unit]) {
        let batch =
            self.announced.insert(Arc::new(Batch::new(self.grid, units, &self.cpu.shelves)));
        let mut begun = lock(&self.cpu.begun);
        begun.retain(|batch| batch.strong_count() > 0);
        begun.push(Arc::downgrade(batch));
    }

    /// The units are all of one strip.
    fn count(&mut self, units: &[Unit], meter: &Outlet) -> Result<(), Error> {
        let unannounced = || Arc::new(Batch::new(self.grid, units, &self.cpu.shelves));
        let batch = self.announced.take().unwrap_or_else(unannounced);
        self.work_on(&batch, meter)
    }

    fn help(&mut self, meter: &Outlet) -> Result<(), Error> {
        let begun = lock(&self.cpu.begun).clone();
        begun.iter().filter_map(Weak::upgrade).try_for_each(|batch| self.work_on(&batch, meter))
    }

    fn expect(&mut self, units: &[Unit]) {
        self.expected = Some(units.to_vec());
    }

    fn seconds(&mut self, unit: Unit, random: &mut Random, meter: &Outlet) -> Result<f64, Error> {
        let forecast = Forecast { cpu: self.cpu, grid: self.grid, units: self.expected.as_deref() };
        forecast.seconds(unit, &mut self.workspace, random, meter)
    }
}
