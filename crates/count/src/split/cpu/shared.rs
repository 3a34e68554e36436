//! Tasks that are done once, by whichever threads need their results.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::run::{Meter, Stopped};

pub(super) struct Shared<T> {
    next: AtomicUsize,
    results: Vec<OnceLock<T>>,
}

/// What a thread does about the tasks that others have in hand.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Others {
    Wait,
    Leave,
}

impl<T> Shared<T> {
    pub fn new(tasks: usize) -> Self {
        Self { next: 0.into(), results: (0..tasks).map(|_| OnceLock::new()).collect() }
    }

    pub fn len(&self) -> usize {
        self.results.len()
    }

    /// Does the tasks that no thread has taken, and gives all the results if they are there.
    pub fn work(
        &self,
        others: Others,
        meter: &Meter,
        mut task: impl FnMut(usize) -> T,
    ) -> Result<Option<Vec<&T>>, Stopped> {
        let untaken = std::iter::repeat_with(|| self.next.fetch_add(1, Relaxed));
        let awaited = if others == Others::Wait { 0..self.len() } else { 0..0 };
        for index in untaken.take_while(|&index| index < self.len()).chain(awaited) {
            meter.advance(0.0)?;
            // If another thread is at it, this sleeps until it is done.
            self.results[index].get_or_init(|| task(index));
        }
        Ok(self.results())
    }

    pub fn results(&self) -> Option<Vec<&T>> {
        self.results.iter().map(OnceLock::get).collect()
    }
}
