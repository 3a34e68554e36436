//! Any list of items as a plan: the way onto the run loop for work that needs no engine.

use super::{Meter, Outlet, Plan, Run, Unit, Worker};
use crate::{Cancel, Error, Progress, machine};

/// The means to do the same work on many items.
pub struct Tasks<'a> {
    /// `None` takes the default.
    pub threads: Option<usize>,
    pub cancel: &'a Cancel,
    pub on_progress: &'a mut dyn FnMut(Progress),
}

impl Tasks<'_> {
    /// The value of each item, in the items' order. The first error ends the run.
    ///
    /// An item costs 1. `work` that can take long should advance the meter many times a second, by
    /// the share of the item that it has done, or by 0, to learn whether to stop.
    pub fn map<Item: Sync, V: Send>(
        self,
        items: &[Item],
        work: impl Fn(&Item, &Meter) -> Result<V, Error> + Sync,
    ) -> Result<Vec<V>, Error> {
        let mut values = Vec::with_capacity(items.len());
        self.for_each(items, work, |index, value| values.push((index, value)))?;
        values.sort_unstable_by_key(|&(index, _)| index);
        Ok(values.into_iter().map(|(_, value)| value).collect())
    }

    /// The same, but `take` gets each item's index and value on this thread, as they come.
    pub fn for_each<Item: Sync, V: Send>(
        self,
        items: &[Item],
        work: impl Fn(&Item, &Meter) -> Result<V, Error> + Sync,
        mut take: impl FnMut(usize, V),
    ) -> Result<(), Error> {
        let units = Unit::try_from(items.len()).expect("callers have fewer than 2^32 items");
        let plan = &Each { units, work: &|unit, meter| work(&items[unit as usize], meter) };
        let units: Vec<Unit> = (0..units).collect();
        let threads = machine::thread_count(self.threads)?;
        let run = Run { plan, units: &units, cost_done: 0.0, threads, cancel: self.cancel };
        run.execute(|finished, progress| {
            finished.into_iter().for_each(|(unit, value)| take(unit as usize, value));
            (self.on_progress)(progress);
            Ok(())
        })
    }
}

struct Each<'a, V> {
    units: Unit,
    work: &'a (dyn Fn(Unit, &Meter) -> Result<V, Error> + Sync),
}

impl<V> Plan<V> for Each<'_, V> {
    fn units(&self) -> Unit {
        self.units
    }

    fn worker(&self, _thread: usize) -> Result<Box<dyn Worker<V> + '_>, Error> {
        Ok(Box::new(self))
    }
}

impl<V> Worker<V> for &Each<'_, V> {
    fn count(&mut self, batch: &[Unit], meter: &Outlet<V>) -> Result<(), Error> {
        for &unit in batch {
            let done_after = meter.cost_done() + 1.0;
            meter.finish(unit, (self.work)(unit, meter)?);
            meter.advance((done_after - meter.cost_done()).max(0.0))?;
        }
        Ok(())
    }
}

#[test]
fn values_keep_the_items_order_and_progress_ends_at_the_whole() {
    let (items, mut done): (Vec<u32>, _) = ((0..100).collect(), 0.0);
    let on_progress = &mut |progress: Progress| done = progress.fraction;
    let tasks = Tasks { threads: Some(3), cancel: &Cancel::new(), on_progress };
    let names = tasks.map(&items, |item, meter| {
        meter.advance(0.25)?;
        Ok(item.to_string())
    });
    assert!(names.unwrap().into_iter().eq(items.iter().map(u32::to_string)));
    assert_eq!(done, 1.0);
}
