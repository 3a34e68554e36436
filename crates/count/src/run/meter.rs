//! A worker's line to the run: its progress and its values go out, and the order to stop comes in.

use std::ops::Deref;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::{Cancel, Error};

/// A piece of work that needs no other piece, named by its place in the plan.
pub type Unit = u32;

/// One thread's progress. Each has its own cache lines, because it is written to often.
#[repr(align(128))]
pub struct Meter {
    /// The bits of an `f64`. Only its own thread writes it.
    cost_done: AtomicU64,
    cancel: Cancel,
    failed: Cancel,
}

/// The run is over, and the worker should return at once.
#[derive(Debug)]
pub struct Stopped;

impl From<Stopped> for Error {
    fn from(_: Stopped) -> Self {
        Self::Cancelled
    }
}

impl Meter {
    pub(super) fn new(cancel: &Cancel, failed: &Cancel) -> Self {
        let cost_done = AtomicU64::new(0f64.to_bits());
        Self { cost_done, cancel: cancel.clone(), failed: failed.clone() }
    }

    /// A meter that nobody reads or stops.
    pub fn idle() -> Self {
        Self::new(&Cancel::new(), &Cancel::new())
    }

    /// An outlet that stops when this meter does, and that nobody reads.
    pub fn unread<V>(&self) -> Outlet<V> {
        Outlet::new(Self::new(&self.cancel, &self.failed))
    }

    /// Notes that work of this cost is done, and says whether to go on.
    pub fn advance(&self, cost: f64) -> Result<(), Stopped> {
        self.cost_done.store((self.cost_done() + cost).to_bits(), Ordering::Relaxed);
        if self.cancel.is_cancelled() || self.failed.is_cancelled() {
            return Err(Stopped);
        }
        Ok(())
    }

    pub fn cost_done(&self) -> f64 {
        f64::from_bits(self.cost_done.load(Ordering::Relaxed))
    }
}

/// A meter that also takes the values of finished units.
pub struct Outlet<V = u128> {
    meter: Meter,
    finished: Mutex<Vec<(Unit, V)>>,
}

impl<V> Outlet<V> {
    pub(super) fn new(meter: Meter) -> Self {
        Self { meter, finished: Mutex::default() }
    }

    /// Hands in a unit's value. Any thread may do so for any unit, but only one.
    pub fn finish(&self, unit: Unit, value: V) {
        lock(&self.finished).push((unit, value));
    }

    pub(super) fn take_finished(&self) -> Vec<(Unit, V)> {
        std::mem::take(&mut lock(&self.finished))
    }
}

impl<V> Deref for Outlet<V> {
    type Target = Meter;

    fn deref(&self) -> &Meter {
        &self.meter
    }
}

/// A worker's panic reaches the caller through rayon, so a poisoned lock needs no second one.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
