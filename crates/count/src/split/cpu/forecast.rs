//! Estimates a unit's time from that of one tile.

use std::ops::Range;

use super::common::Cpu;
use super::recipe::Recipe;
use super::shelf::Shelves;
use super::tile::{Tile, blocks};
use super::workspace::{Extent, Half, Workspace};
use crate::Error;
use crate::random::Random;
use crate::run::{Meter, Unit};
use crate::split::cost::Grid;
use crate::split::units::Level;

/// The run that the unit would be part of.
pub(super) struct Forecast<'a> {
    pub cpu: &'a Cpu,
    pub grid: &'a Grid,
    /// In ascending order, unless it has them all.
    pub units: Option<&'a [Unit]>,
}

impl Forecast<'_> {
    /// Times the tile of a random cell.
    pub fn seconds(
        &self,
        unit: Unit,
        workspace: &mut Workspace,
        random: &mut Random,
        meter: &Meter,
    ) -> Result<f64, Error> {
        let (cpu, grid, block) = (self.cpu, self.grid, self.grid.block(unit));
        let (strip, level) = (&grid.strips[block.strip], grid.level(block.strip));
        let (recipe, timesheet) = (cpu.recipe(grid, strip.level), &cpu.timesheets[strip.level]);
        let r0 = level.rows[0][random.within(block.r0.clone())];
        let mut pick = |sets: &[_], range: Range<usize>, size: usize| {
            let place = random.below(Level::within(&sets[range.clone()], r0).len());
            blocks(range, size).nth(place / size).expect("the place is in the range")
        };
        let r1 = pick(&level.rows[1], strip.r1.clone(), recipe.shape.r1s);
        let c0 = pick(&level.columns[0], block.c0.clone(), recipe.shape.classes[0]);
        let c1 = pick(&level.columns[1], 0..level.columns[1].len(), recipe.shape.classes[1]);
        let tile = &Tile { level, r0, r1, columns: [c0, c1] };

        // A shelf of its own, so that the pieces are listed now.
        let shelf = &Shelves::new(0).of((block.strip, None));
        let half = Half { tile, colour: 0, recipe, shelf, timesheet, meter };
        let (_, time) = workspace.count(half, Extent::Trial)?;

        let cells = grid.cells(&block);
        let together = cpu.units_together(level, cells, Some(time.own / tile.cells() as f64));
        let most_r0s = if recipe.is_shelved { usize::MAX } else { together * block.r0.len() };
        let listing = |colour: usize| {
            let r0s = self.r0s_that_need(block.strip, tile, colour).clamp(1, most_r0s);
            time.pieces[colour] / r0s as f64 * self.share_of_one_r0(recipe, tile, colour)
        };
        Ok((time.own + listing(0) + listing(1)) * cells as f64 / tile.cells() as f64)
    }

    /// How many r0 of the run need the tile's piece of this colour.
    fn r0s_that_need(&self, strip: usize, tile: &Tile, colour: usize) -> usize {
        let first_key = tile.r1s()[0].key.max(tile.classes(1 - colour)[0].key);
        let among = |r0s: Range<usize>| {
            tile.level.rows[0][r0s].iter().filter(|r0| r0.key >= first_key).count()
        };
        let Some(units) = self.units else { return among(0..tile.level.rows[0].len()) };
        let first = units.partition_point(|&unit| self.grid.block(unit).strip < strip);
        let blocks = units[first..].iter().map(|&unit| self.grid.block(unit));
        blocks.take_while(|block| block.strip == strip).map(|block| among(block.r0)).sum()
    }

    /// The tile's share of one r0's listing of a piece. A piece that is kept serves every block of lanes.
    fn share_of_one_r0(&self, recipe: &Recipe, tile: &Tile, colour: usize) -> f64 {
        let blocks = |parity: usize| {
            let classes = Level::within(&tile.level.columns[parity], tile.r0).len();
            classes.div_ceil(recipe.shape.classes[parity]) as f64
        };
        let mut kept = 1.0;
        if !recipe.is_shelved && colour != recipe.heavy {
            let all = recipe.shape.piece_bytes(&recipe.colours, colour) * blocks(1 - colour);
            kept = (self.cpu.budget.shelf as f64 / all).min(1.0);
        }
        kept / blocks(colour) + 1.0 - kept
    }
}
