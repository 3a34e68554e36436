//! The settings that every study shares, and its way onto the run loop.

use std::fmt;

use queens_count::run::Tasks;
use queens_count::{Cancel, Progress};

/// Runs studies, with a choice of threads, a progress callback and cancellation.
///
/// No result depends on the number of threads.
#[must_use = "a study does nothing until it is asked for a result"]
pub struct Study<'a> {
    threads: Option<usize>,
    cancel: Cancel,
    on_progress: Box<dyn FnMut(Progress) + 'a>,
}

impl<'a> Study<'a> {
    /// Studies on all cores.
    pub fn new() -> Self {
        Self { threads: None, cancel: Cancel::new(), on_progress: Box::new(|_| {}) }
    }

    /// Uses this many threads. `None` takes [`Machine::default_threads`](queens_count::Machine::default_threads).
    pub fn threads(mut self, threads: impl Into<Option<usize>>) -> Self {
        self.threads = threads.into();
        self
    }

    /// Ends a study with [`Error::Cancelled`](queens_count::Error::Cancelled) within a second of this flag being raised.
    pub fn cancel_with(mut self, cancel: Cancel) -> Self {
        self.cancel = cancel;
        self
    }

    /// Calls this many times a second, on the thread that asks for a result.
    pub fn on_progress(mut self, on_progress: impl FnMut(Progress) + 'a) -> Self {
        self.on_progress = Box::new(on_progress);
        self
    }

    pub(crate) fn tasks(&mut self) -> Tasks<'_> {
        Tasks { threads: self.threads, cancel: &self.cancel, on_progress: &mut self.on_progress }
    }
}

impl Default for Study<'_> {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Study<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Study").field("threads", &self.threads).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use queens_count::Error;

    use super::*;
    use crate::RowOrder;

    #[test]
    fn every_study_stops_when_it_is_cancelled() {
        let study = || {
            let cancel = Cancel::new();
            Study::new()
                .threads(1)
                .cancel_with(cancel.clone())
                .on_progress(move |_| cancel.cancel())
        };
        let errors = [
            study().profile(24).err(),
            study().survey_orders(11).err(),
            study().estimate(1000, 1, Some(1 << 39)).err(),
            study().backtrack(&RowOrder::natural(32).unwrap()).err(),
        ];
        assert!(errors.iter().all(|error| matches!(error, Some(Error::Cancelled))), "{errors:?}");
    }
}
