//! What an engine must provide so that threads, progress and interruption can be written once,
//! and the tally that adds up its units.

use std::time::Instant;

use super::{Outlet, Run, Unit};
use crate::random::Random;
use crate::{Cancel, Error, Progress};

/// Work that is cut into units, each of which gives a `V`. A count is the sum of its units' values,
/// divided by `divisor`.
///
/// The units and their values depend on the problem and the engine alone: never on the kernel,
/// the device, the threads or the memory.
pub trait Plan<V = u128>: Send + Sync {
    fn units(&self) -> Unit;

    fn divisor(&self) -> u128 {
        1
    }

    /// An estimate of the unit's time, in any measure that the plan's units share.
    fn cost(&self, _unit: Unit) -> f64 {
        1.0
    }

    /// For each unit, which of `shards` shares, from 0, holds it. Like the units, this never changes.
    fn shards(&self, shards: u32) -> Vec<u32> {
        (0..self.units()).map(|unit| unit % shards).collect()
    }

    /// How many of the `pending` units, from the first, one worker should take together because
    /// they share set-up. `budget` is the cost beyond which a batch would starve other threads.
    fn batch(&self, _pending: &[Unit], _budget: f64) -> usize {
        1
    }

    /// The most threads that this many units can keep busy. It is more than the units only if the
    /// workers `help` each other.
    fn most_threads(&self, units: usize) -> usize {
        units
    }

    /// The number of parts that the total divides into, in the way that is natural to the engine.
    fn parts(&self) -> usize {
        0
    }

    /// Adds a unit's value to the parts that it belongs to.
    fn credit(&self, _unit: Unit, _value: V, _parts: &mut [V]) {}

    /// About how many bytes this many workers take.
    fn memory(&self, _threads: usize) -> u64 {
        0
    }

    /// The scratch space of one thread.
    fn worker(&self, thread: usize) -> Result<Box<dyn Worker<V> + '_>, Error>;
}

/// Counts units on one thread.
pub trait Worker<V = u128> {
    /// Gives the meter each unit's value as soon as it is known, and advances the meter by the
    /// units' cost, many times a second.
    fn count(&mut self, batch: &[Unit], meter: &Outlet<V>) -> Result<(), Error>;

    /// Hears of the batch that it will count next, before any other thread looks at the queue.
    fn announce(&mut self, _batch: &[Unit]) {}

    /// Whether a batch that another has announced has work left to share. If so it `help`s, and takes
    /// no new batch. So few units are in hand at a time, and a kill loses little.
    fn can_help(&self) -> bool {
        false
    }

    /// Joins in such a batch.
    fn help(&mut self, _meter: &Outlet<V>) -> Result<(), Error> {
        Ok(())
    }

    /// Tells `seconds` that a run would count only these units, in ascending order, so that they
    /// alone would share its set-up.
    fn expect(&mut self, _units: &[Unit]) {}

    /// The seconds that the unit takes. An engine whose units can be long times a random part.
    fn seconds(
        &mut self,
        unit: Unit,
        _random: &mut Random,
        meter: &Outlet<V>,
    ) -> Result<f64, Error> {
        let start = Instant::now();
        self.count(&[unit], meter)?;
        Ok(start.elapsed().as_secs_f64())
    }
}

/// Adds up a plan's units, and gives a total only when each is there exactly once.
pub(crate) struct Tally<'a> {
    plan: &'a dyn Plan,
    seen: Vec<bool>,
    sum: u128,
    parts: Vec<u128>,
}

/// A whole count, and the parts that the plan divides it into.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Total {
    pub solutions: u128,
    pub parts: Vec<u128>,
}

impl Total {
    /// Counts every unit of the plan.
    pub fn of(
        plan: &dyn Plan,
        threads: usize,
        cancel: &Cancel,
        mut on_progress: impl FnMut(Progress),
    ) -> Result<Self, Error> {
        let units: Vec<Unit> = (0..plan.units()).collect();
        let mut tally = Tally::new(plan);
        let run = Run { plan, units: &units, cost_done: 0.0, threads, cancel };
        run.execute(|finished, progress| {
            on_progress(progress);
            finished.into_iter().try_for_each(|(unit, value)| tally.add(unit, value))
        })?;
        tally.total()
    }
}

impl<'a> Tally<'a> {
    pub fn new(plan: &'a dyn Plan) -> Self {
        Self {
            plan,
            seen: vec![false; plan.units() as usize],
            sum: 0,
            parts: vec![0; plan.parts()],
        }
    }

    pub fn add(&mut self, unit: Unit, value: u128) -> Result<(), Error> {
        if std::mem::replace(&mut self.seen[unit as usize], true) {
            return Err(Error::Inconsistent(format!("unit {unit} was counted twice")));
        }
        // No part is greater than the sum, so this check covers them too.
        self.sum = (self.sum.checked_add(value))
            .ok_or_else(|| Error::Inconsistent("the sum passed 2^128".into()))?;
        self.plan.credit(unit, value, &mut self.parts);
        Ok(())
    }

    pub fn total(self) -> Result<Total, Error> {
        if let Some(unit) = self.seen.iter().position(|&seen| !seen) {
            return Err(Error::Inconsistent(format!("unit {unit} was not counted")));
        }
        let divisor = self.plan.divisor();
        let divide = |sum: u128| match sum % divisor {
            0 => Ok(sum / divisor),
            _ => Err(Error::Inconsistent(format!(
                "the weighted sum {sum} is no multiple of {divisor}"
            ))),
        };
        Ok(Total {
            solutions: divide(self.sum)?,
            parts: self.parts.into_iter().map(divide).collect::<Result<_, _>>()?,
        })
    }
}
