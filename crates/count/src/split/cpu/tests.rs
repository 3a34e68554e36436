use queens_board::bits;

use super::arrays::{Placements, TAG};
use super::layers::Packing;
use super::listing::{Listing, SETS_AT_ONCE};
use super::recipe::Recipe;
use super::shape::Shape;
use super::table::Table;
use super::timesheet::Step;
use super::{Budget, Cpu};
use crate::run::{Meter, Plan, lock, unit_values};
use crate::simd::Supported;
use crate::split::colour::{Colour, Diagonals, Lattice};
use crate::split::units::{Level, Set};
use crate::split::{Grid, SplitPlan};

const AMPLE: u64 = 1 << 30;

/// So small that a small board needs many tiles, and many chunks of lanes and of probes.
const CRAMPED: Budget = Budget { tables: 90_000, lanes: 300, piece: 30_000, shelf: 20_000 };

/// Each with the sum of its units' values. Together they have both parities and both kinds of unit.
const PROBLEMS: [(u32, Option<u32>, u128); 5] = [
    (8, None, 12 * 92),
    (14, None, 12 * 365_596),
    (15, None, 12 * 2_279_184),
    (20, Some(0xd2b5e), 196_068),
    (21, Some(0xfb49d), 291_178),
];

/// Checks that each unit keeps its value under each variant of the back end.
fn assert_units_keep_their_values(variants: impl Fn(&Grid) -> Vec<(Cpu, usize)>) {
    for (n, black_rows, sum) in PROBLEMS {
        let grid = Grid::new(n, black_rows);
        let values = |(cpu, threads)| {
            unit_values(
                &SplitPlan { grid: Grid::new(n, black_rows), backend: Box::new(cpu) },
                threads,
            )
        };
        let expected = values((Cpu::new(&grid, best(), Budget::new(AMPLE, 1)), 1));
        assert_eq!(expected.iter().sum::<u128>(), sum);
        for (index, variant) in variants(&grid).into_iter().enumerate() {
            assert_eq!(values(variant), expected, "n = {n}, variant {index}");
        }
    }
}

fn best() -> Supported {
    Supported::choose(None).unwrap()
}

/// Both packings, whatever the model of their cost would choose.
fn with_each_packing(grid: &Grid, kernel: Supported, budget: Budget) -> [Cpu; 2] {
    [Packing::Dense, Packing::Sparse].map(|packing| {
        let mut cpu = Cpu::new(grid, kernel, budget);
        let forced = |level| {
            let mut recipe = Recipe::new(level, kernel, budget);
            recipe.joins.iter_mut().for_each(|joining| joining.packing = packing);
            recipe
        };
        cpu.recipes = grid.levels.iter().map(|level| forced(level).into()).collect();
        cpu
    })
}

#[test]
fn unit_values_do_not_depend_on_the_kernel_or_the_packing() {
    assert_units_keep_their_values(|grid| {
        let cpus = Supported::all()
            .flat_map(|kernel| with_each_packing(grid, kernel, Budget::new(AMPLE, 2)));
        cpus.map(|cpu| (cpu, 2)).collect()
    });
}

#[test]
fn unit_values_do_not_depend_on_the_threads_or_the_memory() {
    assert_units_keep_their_values(|grid| {
        let least = Cpu::new(grid, best(), Budget::new(7 * Budget::LEAST_PER_THREAD, 7));
        let [dense, sparse] = with_each_packing(grid, best(), CRAMPED);
        vec![(least, 7), (dense, 1), (sparse, 3)]
    });
}

#[test]
fn unit_values_are_the_same_in_wide_cells() {
    assert_units_keep_their_values(|grid| {
        let cpus = Supported::all()
            .flat_map(|kernel| with_each_packing(grid, kernel, Budget::new(AMPLE, 2)));
        let carry_all_above_1 = |mut cpu: Cpu| {
            cpu.carry_bits = 0xfe;
            (cpu, 2)
        };
        cpus.map(carry_all_above_1).collect()
    });
}

/// The diagonals of every placement, by plain backtracking.
fn placements(lattice: &Lattice, rows: Set, columns: Set, taken: Diagonals) -> Vec<Diagonals> {
    let Some(row) = bits::ones(rows).next() else { return vec![taken] };
    let squares = bits::ones(columns).map(|at| (at, lattice.diagonals[row as usize][at as usize]));
    let rest = |(column, square): (u32, Diagonals)| {
        placements(lattice, rows & (rows - 1), columns ^ (1u32 << column), taken | square)
    };
    squares.filter(|(_, square)| square & taken == 0).flat_map(rest).collect()
}

#[test]
fn a_listing_in_chunks_gives_each_placement_once_and_its_sets_in_blocks() {
    for (n, black_rows) in [(3, 0b100), (13, 0x1a4d), (20, 0xd2b5e), (32, 0xf0c3_c30f)] {
        let level = Level::of_black_rows(n, black_rows).unwrap();
        let [black, white] = Colour::both(&level);
        for lattice in [black.lanes, black.probes, white.lanes, white.probes] {
            let rows = level.rows[lattice.row_parity][0].set;
            let classes = &level.columns[lattice.column_parity];
            let classes = &classes[..classes.len().min(if n == 32 { 3 } else { 70 })];
            let sets =
                || classes.iter().enumerate().map(|(at, class)| (rows, class.set, at as u32));
            let plain = |(rows, columns, tag)| {
                let all =
                    placements(&lattice, lattice.own_rows(rows), lattice.own_columns(columns), 0);
                all.into_iter().map(move |diagonals| (tag, diagonals))
            };
            let mut expected: Vec<_> = sets().flat_map(plain).collect();
            expected.sort_unstable();

            for kernel in Supported::all() {
                let (mut listing, mut all, mut shares) =
                    (Listing::default(), Placements::default(), 0.0);
                listing.start(&lattice, sets());
                while !listing.is_finished() {
                    let enough = all.len() + 100;
                    listing.more(kernel, &mut all, enough);
                    shares += listing.advance();
                }
                assert!((shares - 1.0).abs() < 1e-9);
                assert!(all.field(TAG).is_sorted_by_key(|&tag| tag as usize / SETS_AT_ONCE));
                let used =
                    |at: usize| !(u64::from(all.field(1)[at]) << 32 | u64::from(all.field(0)[at]));
                let mut listed: Vec<_> =
                    (0..all.len()).map(|at| (all.field(TAG)[at], used(at))).collect();
                listed.sort_unstable();
                assert_eq!(listed, expected, "n = {n}");
            }
        }
    }
}

fn plan(n: u32, budget: Budget) -> (SplitPlan, impl Fn(Step) -> usize) {
    let grid = Grid::new(n, None);
    let cpu = Cpu::new(&grid, best(), budget);
    let sheets = cpu.timesheets.clone();
    let steps = move |step| sheets.iter().map(|sheet| lock(&sheet.0).steps[step as usize]).sum();
    (SplitPlan { grid, backend: Box::new(cpu) }, steps)
}

#[test]
fn more_threads_do_no_step_twice() {
    let [alone, together] = [1, 24].map(|threads| {
        let (plan, steps) = plan(17, Budget::new(AMPLE, 1));
        let values = unit_values(&plan, threads);
        (values, [Step::Recipe, Step::Lot, Step::Segment, Step::Tile].map(steps))
    });
    assert!(alone.1.iter().all(|&steps| steps > 0));
    assert_eq!(alone, together);
}

#[test]
fn an_idle_thread_counts_the_tiles_of_another() {
    let (plan, steps) = plan(16, Budget::new(AMPLE, 2));
    let [mut owner, mut helper] = [0, 1].map(|thread| plan.worker(thread).unwrap());
    owner.announce(&[40]);
    helper.help(&Meter::idle().unread()).unwrap();
    let helped = steps(Step::Tile);
    owner.count(&[40], &Meter::idle().unread()).unwrap();
    assert!(helped > 0);
    assert_eq!(steps(Step::Tile), helped);
}

#[test]
fn every_shape_fits_its_budget_and_a_probe_can_name_each_row() {
    for (n, bytes) in [(21, 9 << 20), (24, AMPLE), (27, 2 << 30), (30, 1 << 40)] {
        let budget = Budget::new(bytes, 1);
        for level in &Grid::new(n, None).levels {
            for shape in [Packing::Dense, Packing::Sparse].map(|it| Shape::new(level, it, budget)) {
                assert!(shape.rows(0).max(shape.rows(1)) <= u16::MAX.into(), "{shape:?}");
                assert!(2 * shape.cells() * Table::MOST_BYTES_PER_CELL <= budget.tables);
            }
        }
    }
}

#[test]
fn a_batch_takes_well_under_ten_minutes_or_is_one_unit() {
    let grid = Grid::new(28, None);
    let cpu = Cpu::new(&grid, best(), Budget::new(AMPLE, 1));
    let cells = 1_000_000;
    let together = |seconds: Option<f64>| {
        cpu.units_together(&grid.levels[0], cells, seconds.map(|it| it / cells as f64))
    };
    assert_eq!(
        [None, Some(1.0), Some(50.0), Some(200.0), Some(4000.0)].map(together),
        [1, 16, 4, 1, 1]
    );
}
