use queens_board::bits;

use super::arrays::{Placements, TAG};
use super::bound::Bound;
use super::layers::Packing;
use super::listing::{Listing, SETS_AT_ONCE};
use super::recipe::Recipe;
use super::shape::Shape;
use super::table::{RowOrder, Table, Widths};
use super::tile::Kind;
use super::timesheet::Step;
use super::{Budget, Cpu};
use crate::random::Random;
use crate::run::{Meter, Plan, lock, unit_values};
use crate::simd::Supported;
use crate::split::colour::{Colour, Diagonals, Lattice};
use crate::split::units::{Level, Ranked, Set};
use crate::split::{Grid, Loads, Sample, SplitPlan};

const AMPLE: u64 = 1 << 30;

/// So small that a small board needs many tiles, and many chunks of lanes and of probes.
const CRAMPED: Budget =
    Budget { threads: 3, tables: 90_000, lanes: 300, chunk: 30_000, shelf: 20_000 };

/// Room for the pieces of a few small tiles, so that threads must drop some and wait for others.
const CROWDED: Budget = Budget { tables: 200_000, shelf: 400_000, ..CRAMPED };

type MakeGrid = fn() -> Grid;

/// Each with the sum of its units' values. Together they have both parities and all kinds of unit.
const PROBLEMS: [(MakeGrid, u128); 8] = [
    (|| Grid::new(8, None), 12 * 92),
    (|| Grid::new(14, None), 12 * 365_596),
    (|| Grid::new(15, None), 12 * 2_279_184),
    (|| Grid::new(20, Some(0xd2b5e)), 196_068),
    (|| Grid::new(21, Some(0xfb49d)), 291_178),
    (|| Grid::sweep(8), 12 * 92),
    (|| Grid::sweep(12), 12 * 14_200),
    (|| Grid::sweep(14), 12 * 365_596),
];

fn best() -> Supported {
    Supported::choose(None).unwrap()
}

fn ample() -> Cpu {
    Cpu::new(best(), Budget::new(AMPLE, 1))
}

fn values(grid: Grid, cpu: Cpu, threads: usize) -> Vec<u128> {
    unit_values(&SplitPlan { grid, backend: Box::new(cpu) }, threads)
}

/// Checks that each unit keeps its value under each variant of the back end.
fn assert_units_keep_their_values(variants: impl Fn(&Grid) -> Vec<(Cpu, usize)>) {
    for (problem, (grid, sum)) in PROBLEMS.into_iter().enumerate() {
        let expected = values(grid(), ample(), 1);
        assert_eq!(expected.iter().sum::<u128>(), sum);
        for (index, (cpu, threads)) in variants(&grid()).into_iter().enumerate() {
            assert_eq!(
                values(grid(), cpu, threads),
                expected,
                "problem {problem}, variant {index}"
            );
        }
    }
}

/// Both packings, and the sparse one under the load bound, whatever the model of their cost would choose.
fn with_each_join(grid: &Grid, kernel: Supported, budget: Budget) -> [Cpu; 3] {
    [(Packing::Dense, false), (Packing::Sparse, false), (Packing::Sparse, true)].map(
        |(packing, is_bound)| {
            let cpu = Cpu::new(kernel, budget);
            for level in &grid.levels {
                cpu.tier(level).recipe.get_or_init(|| {
                    let mut recipe =
                        Recipe::new(grid, level, kernel, budget, &Meter::idle()).unwrap();
                    for joining in &mut recipe.joins {
                        let loads = Loads::of_colour(level.n, &joining.lattices);
                        let sample = Sample::new(level, &joining.lattices, 1e4);
                        joining.packing = packing;
                        joining.bound = is_bound.then(|| Bound::new(&loads, &sample));
                    }
                    recipe
                });
            }
            cpu
        },
    )
}

fn on_each_kernel(grid: &Grid) -> impl Iterator<Item = Cpu> {
    Supported::all().flat_map(|kernel| with_each_join(grid, kernel, Budget::new(AMPLE, 2)))
}

#[test]
fn unit_values_do_not_depend_on_the_kernel_the_packing_or_the_load_bound() {
    assert_units_keep_their_values(|grid| on_each_kernel(grid).map(|cpu| (cpu, 2)).collect());
}

#[test]
fn unit_values_do_not_depend_on_the_threads_or_the_memory() {
    assert_units_keep_their_values(|grid| {
        let least = Cpu::new(best(), Budget::new(7 * Budget::LEAST_PER_THREAD, 7));
        let small = [CRAMPED, CROWDED].map(|budget| with_each_join(grid, best(), budget));
        small
            .into_iter()
            .flat_map(|cpus| cpus.into_iter().zip([1, 3, 2]))
            .chain([(least, 7)])
            .collect()
    });
}

#[test]
fn unit_values_are_the_same_in_wide_cells_and_in_several_digits() {
    assert_units_keep_their_values(|grid| {
        let widths = Widths { carry_bits: 0xfe, digit_bits: 1 };
        on_each_kernel(grid).map(|cpu| (Cpu { widths, ..cpu }, 2)).collect()
    });
}

#[test]
fn the_load_bound_spares_a_lopsided_level_some_loads() {
    let level = || {
        let mut level = Level::all(18).pop().unwrap();
        level.rows[0].drain(..level.rows[0].len() - 2);
        Grid::of_level(level)
    };
    let [_, without, with] = with_each_join(&level(), best(), Budget::new(AMPLE, 1)).map(|cpu| {
        let tiers = cpu.tiers.clone();
        let values = values(level(), cpu, 1);
        (values, tiers.iter().map(|tier| lock(&tier.timesheet.0).loads).sum::<u128>())
    });
    assert_eq!(with.0, without.0);
    assert!(with.1 < without.1, "{} loads of {}", with.1, without.1);
}

/// Checks each unit of a grid of the sweep against the split's count of its cells, and gives their sum.
fn assert_units_are_their_plain_cells(grid: impl Fn() -> Grid) -> u128 {
    let (swept, grid) = (values(grid(), ample(), 2), grid());
    for (unit, &value) in (0..).zip(&swept) {
        let plainly = |plain| Ok::<_, ()>(values(plain, ample(), 2).iter().sum());
        assert_eq!(grid.by_plain_cells(unit, plainly), Ok(value), "n = {}, unit {unit}", grid.n);
    }
    swept.iter().sum()
}

#[test]
fn each_unit_of_the_sweep_has_the_value_of_its_plain_cells() {
    for n in (2..=16).step_by(2) {
        assert_units_are_their_plain_cells(|| Grid::sweep(n));
    }
}

/// Parts of units: one random necklace of each of u, v, x and y, from each level with few enough queens.
fn assert_parts_are_their_plain_cells(n: u32, most_queens: u32, levels_for_each: usize) {
    let (grid, mut random, mut sum) = (Grid::sweep(n), Random::new(n.into()), 0);
    for tier in grid.levels.chunk_by(|one, other| one.black == other.black) {
        for level in tier.iter().take(levels_for_each).filter(|it| it.black[0] <= most_queens) {
            let u = *random.choose(&level.rows[0]).unwrap();
            let mut pick =
                |list: &[Ranked]| Vec::from_iter(random.choose(Level::within(list, u)).copied());
            let [v, x, y] = level.lists().map(&mut pick);
            if [&v, &x, &y].iter().all(|list| !list.is_empty()) {
                let part = level.necklaces().unwrap().part([vec![u], v, x, y]);
                sum += assert_units_are_their_plain_cells(|| Grid::of_level(part.clone()));
            }
        }
    }
    assert!(sum > 0, "n = {n}");
}

#[test]
fn parts_of_the_sweep_s_units_have_the_values_of_their_plain_cells() {
    for (n, most_queens, levels) in [(20, 7, 10), (22, 8, 2), (24, 7, 1), (26, 7, 1)] {
        assert_parts_are_their_plain_cells(n, most_queens, levels);
    }
}

#[test]
#[ignore = "takes minutes: cargo test --release -p queens-count -- --ignored large_parts"]
fn large_parts_of_the_sweep_s_units_have_the_values_of_their_plain_cells() {
    for (n, most_queens) in [(26, 10), (28, 10), (30, 9)] {
        assert_parts_are_their_plain_cells(n, most_queens, 1);
    }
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

fn plan(grid: Grid, budget: Budget) -> (SplitPlan, impl Fn(Step) -> usize) {
    let cpu = Cpu::new(best(), budget);
    let tiers = cpu.tiers.clone();
    let steps = move |step| tiers.iter().map(|it| lock(&it.timesheet.0).steps[step as usize]).sum();
    (SplitPlan { grid, backend: Box::new(cpu) }, steps)
}

#[test]
fn more_threads_do_no_step_twice() {
    for grid in [|| Grid::new(17, None), || Grid::sweep(16)] {
        let [alone, together] = [1, 24].map(|threads| {
            let (plan, steps) = plan(grid(), Budget::new(AMPLE, 1));
            let values = unit_values(&plan, threads);
            (values, [Step::Recipe, Step::Lot, Step::Segment, Step::Tile].map(steps))
        });
        assert!(alone.1.iter().all(|&steps| steps > 0));
        assert_eq!(alone, together);
    }
}

#[test]
fn an_idle_thread_counts_the_tiles_of_another() {
    let (plan, steps) = plan(Grid::new(16, None), Budget::new(AMPLE, 2));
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
    for (n, bytes) in [(21, 9 << 20), (22, 9 << 20), (24, AMPLE), (27, 2 << 30), (30, 1 << 40)] {
        let budget = Budget::new(bytes, 1);
        for grid in
            [Some(Grid::new(n, None)), (n % 2 == 0).then(|| Grid::sweep(n))].iter().flatten()
        {
            for level in &grid.levels {
                for packing in [Packing::Dense, Packing::Sparse] {
                    let shape = Shape::new(level, grid.widest_strip(level), packing, budget);
                    let rows = Kind::all(level).into_iter().map(|kind| shape.rows(level, kind));
                    assert!(rows.max().unwrap() <= RowOrder::MOST_ROWS, "{shape:?}");
                    assert!(shape.table_bytes(level, Table::MOST_BYTES_PER_CELL) <= budget.tables);
                }
            }
        }
    }
}

#[test]
fn a_batch_takes_well_under_ten_minutes_or_is_one_unit() {
    let grid = Grid::new(24, None);
    let cpu = Cpu::new(best(), Budget::new(Budget::LEAST_PER_THREAD, 1));
    let recipe = cpu.recipe(&grid, &grid.levels[0], &Meter::idle()).unwrap();
    let together = |seconds| cpu.units_together(recipe, seconds);
    assert_eq!([1.0, 50.0, 200.0, 4000.0].map(together), [16, 4, 1, 1]);
}
