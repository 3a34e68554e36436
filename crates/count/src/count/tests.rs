use std::sync::{Mutex, mpsc};
use std::time::Duration;

use queens_board::Problem;

use crate::run::{Meter, Outlet, Plan, Run, Tally, Unit, Worker, unit_values};
use crate::{Cancel, Counter, Engine, Error, Progress};

/// Units with given values. A unit without one fails.
#[derive(Clone)]
struct Listed {
    values: Vec<Option<u128>>,
    divisor: u128,
}

impl Plan for Listed {
    fn units(&self) -> Unit {
        self.values.len() as Unit
    }
    fn divisor(&self) -> u128 {
        self.divisor
    }
    fn parts(&self) -> usize {
        0
    }
    fn credit(&self, _: Unit, _: u128, _: &mut [u128]) {}
    fn worker(&self, _: usize) -> Result<Box<dyn Worker + '_>, Error> {
        Ok(Box::new(self.clone()))
    }
}

impl Worker for Listed {
    fn count(&mut self, batch: &[Unit], meter: &Outlet) -> Result<(), Error> {
        for &unit in batch {
            meter.finish(
                unit,
                self.values[unit as usize].ok_or(Error::Inconsistent("broken unit".into()))?,
            );
        }
        Ok(())
    }
}

fn total(plan: &Listed, units: &[Unit]) -> Result<u128, Error> {
    let mut tally = Tally::new(plan);
    let run = Run { plan, units, cost_done: 0.0, threads: 3, cancel: &Cancel::new() };
    run.execute(|finished, _| {
        finished.iter().try_for_each(|&(unit, value)| tally.add(unit, value))
    })?;
    Ok(tally.total()?.solutions)
}

#[test]
fn totals_pass_32_and_64_bits() {
    for large in [u32::MAX.into(), u64::MAX.into(), 1 << 100] {
        let plan = Listed { values: vec![Some(large); 3], divisor: 1 };
        assert_eq!(total(&plan, &[0, 1, 2]).unwrap(), 3 * large);
    }
}

#[test]
fn a_sum_that_cannot_be_right_is_no_total() {
    let plan = Listed { values: vec![Some(6), Some(7), Some(u128::MAX), None], divisor: 12 };
    let complaint = |plan, units| total(plan, units).unwrap_err().to_string();
    assert!(complaint(&plan, &[0, 1]).contains("unit 2 was not counted"));
    assert!(complaint(&plan, &[0, 0]).contains("twice"));
    assert!(complaint(&plan, &[0, 2]).contains("2^128"));
    assert!(complaint(&plan, &[0, 3, 1]).contains("broken unit"));
    let two_units = Listed { values: plan.values[..2].to_vec(), ..plan };
    assert!(complaint(&two_units, &[0, 1]).contains("no multiple of 12"));
}

#[test]
fn each_unit_runs_once_on_any_number_of_threads() {
    let plan = Listed { values: (0..50).map(Some).collect(), divisor: 1 };
    for threads in [1, 2, 49, 4096] {
        assert_eq!(unit_values(&plan, threads), (0..50).collect::<Vec<_>>());
    }
}

#[test]
fn by_their_costs_the_shards_of_the_colour_split_are_even() {
    use crate::Engine::{Split, Sweep};
    // The sweep has fewer units, and keeps neighbours together.
    for (n, engine, shards, ratio) in [
        (20, Split, 16, 1.02),
        (21, Split, 16, 1.02),
        (22, Split, 100, 1.02),
        (25, Split, 64, 1.02),
        (24, Sweep, 8, 1.4),
        (28, Sweep, 64, 1.05),
    ] {
        let plan = Counter::new(n).engine(engine).job().unwrap().plan;
        let mut costs = vec![0.0; shards as usize];
        (0..)
            .zip(plan.shards(shards))
            .for_each(|(unit, shard)| costs[shard as usize] += plan.cost(unit));
        costs.sort_by(f64::total_cmp);
        assert!(costs[costs.len() - 1] < ratio * costs[0], "n = {n}: {costs:?}");
    }
}

/// Two units, of costs 1 and 3. Its worker makes four steps of cost 1, each after the last was heard of.
struct Stepping(Mutex<mpsc::Receiver<()>>);

impl Plan for Stepping {
    fn units(&self) -> Unit {
        2
    }
    fn cost(&self, unit: Unit) -> f64 {
        f64::from(1 + 2 * unit)
    }
    fn worker(&self, _: usize) -> Result<Box<dyn Worker + '_>, Error> {
        Ok(Box::new(self))
    }
}

impl Worker for &Stepping {
    fn count(&mut self, batch: &[Unit], meter: &Outlet) -> Result<(), Error> {
        for _ in 0..self.cost(batch[0]) as u32 {
            let heard = self.0.lock().unwrap().recv_timeout(Duration::from_secs(30));
            heard.map_err(|_| Error::Inconsistent("a step was never reported".into()))?;
            meter.advance(1.0)?;
        }
        meter.finish(batch[0], 0);
        Ok(())
    }
}

#[test]
fn progress_follows_the_cost_from_where_an_earlier_run_stopped() {
    let (heard, steps) = mpsc::channel();
    let (plan, cancel, mut fractions) = (&Stepping(steps.into()), &Cancel::new(), Vec::new());
    let run = Run { plan, units: &[0, 1], cost_done: 4.0, threads: 1, cancel };
    let outcome = run.execute(|_, Progress { fraction, seconds_left, .. }| {
        assert_eq!(seconds_left.is_some(), fraction > 0.5);
        if fractions.last() != Some(&fraction) {
            fractions.push(fraction);
            heard.send(()).unwrap();
        }
        Ok(())
    });
    outcome.unwrap();
    assert_eq!(fractions, [0.5, 0.625, 0.75, 0.875, 1.0]);
}

/// A run's own progress stops at the whole, and so would hide an engine that claims too much.
#[test]
fn each_engine_reports_just_the_cost_of_its_units() {
    for (n, engine) in [(12, Engine::Dfs), (15, Engine::Split), (16, Engine::Split)] {
        let job = Counter::new(n).engine(engine).threads(1).job().unwrap();
        let units: Vec<Unit> = (0..job.plan.units()).step_by(3).collect();
        let cost: f64 = units.iter().map(|&unit| job.plan.cost(unit)).sum();
        let (meter, mut worker) = (Meter::idle().unread(), job.plan.worker(0).unwrap());
        units.iter().for_each(|&unit| worker.count(&[unit], &meter).unwrap());
        assert!((meter.cost_done() / cost - 1.0).abs() < 1e-9, "{engine} at n = {n}");
    }
}

#[test]
fn a_check_gives_the_error_of_a_run_without_counting() {
    Counter::new(30).check().unwrap();
    let refused = [
        Counter::new(33),
        Counter::new(30).memory(1000),
        Counter::new(Problem::new(30).with_black_rows(1 << 30)),
        Counter::new(30).engine(Engine::Split).partials(crate::Partials::FirstRow),
    ];
    for counter in refused {
        assert_eq!(
            counter.check().unwrap_err().to_string(),
            counter.run().unwrap_err().to_string()
        );
    }
}

#[test]
fn what_holds_work_can_move_to_another_thread() {
    fn is_send<T: Send>() {}
    is_send::<(Counter, crate::Solutions, crate::Lister)>();
    is_send::<(crate::checkpoint::Checkpoint, crate::checkpoint::Merge)>();
}

#[test]
fn requests_out_of_range_are_errors() {
    assert!(matches!(crate::count(33), Err(Error::BoardTooLarge(33))));
    for threads in [0, 4097] {
        assert!(matches!(Counter::new(8).threads(threads).run(), Err(Error::ThreadsOutOfRange(_))));
    }
}

#[cfg(feature = "serde")]
#[test]
fn a_count_has_its_figures_as_text() {
    let count = Counter::new(8).kernel(crate::Kernel::Portable).run().unwrap();
    let count = serde_json::to_value(count).unwrap();
    let fields = ["/solutions", "/published/count", "/engine", "/kernel", "/device"];
    assert_eq!(
        fields.map(|field| count.pointer(field).unwrap()),
        ["92", "92", "dfs", "portable", "cpu"]
    );
}

#[cfg(feature = "serde")]
#[test]
fn boards_and_requests_are_read_back_and_checked() {
    use queens_board::{Board, Piece, Position, Shape, Square, Variant};
    use serde_json::{from_value, json, to_value};

    let position = Position::empty(9).unwrap().with_queen(Square::new(1, 2)).unwrap();
    let problem = Problem::from(position).with_variant(Variant::default().piece(Piece::Superqueen));
    let cube = Board::with_queens(3, Shape::Cube, [[2, 1, 0].into()]).unwrap();
    let values = (Board::new([1, 3, 0, 2]).unwrap(), crate::Device::CudaGpu(1), problem, cube);
    let written = to_value(&values).unwrap();
    assert_eq!((&written[0], &written[1]), (&json!([1, 3, 0, 2]), &json!("cuda:1")));
    assert_eq!(from_value(written).ok(), Some(values));
    assert!(from_value::<Board>(json!([0, 2])).is_err());
}
