//! What a caller holds while work runs: a way to stop it, and news of how far it is.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// Stops a run from another thread, or from its progress callback. Clones share one flag.
///
/// ```
/// use queens_count::{Cancel, Counter, Error};
///
/// let cancel = Cancel::new();
/// let counter = Counter::new(27).cancel_with(cancel.clone());
/// let outcome = counter.run_with_progress(|_| cancel.cancel());
/// assert!(matches!(outcome, Err(Error::Cancelled)));
/// ```
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// A flag that is not yet raised.
    pub fn new() -> Self {
        Self::default()
    }

    /// Asks every run that holds this flag to stop.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether the flag is raised.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// Shares a flag that something else raises, such as a signal handler.
impl From<Arc<AtomicBool>> for Cancel {
    fn from(flag: Arc<AtomicBool>) -> Self {
        Self(flag)
    }
}

/// How far a run has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Progress {
    /// The estimated share of the work that is done, from 0 to 1.
    pub fraction: f64,
    /// The time since the run began.
    pub elapsed: Duration,
    /// The time left at the recent rate, in seconds. `None` until there is a rate.
    pub seconds_left: Option<f64>,
}

impl Progress {
    /// The progress of a run whose rate is taken from an earlier moment: its time, and the share
    /// that was done then.
    pub fn new((then, done_then): (Duration, f64), fraction: f64, elapsed: Duration) -> Self {
        let fraction = fraction.clamp(0.0, 1.0);
        let (gained, seconds) = (fraction - done_then, (elapsed - then).as_secs_f64());
        let seconds_left = (gained > 0.0).then(|| seconds * (1.0 - fraction) / gained);
        Self { fraction, elapsed, seconds_left }
    }

    /// The progress of a run whose rate is taken from its start.
    pub fn from_start(fraction: f64, elapsed: Duration) -> Self {
        Self::new((Duration::ZERO, 0.0), fraction, elapsed)
    }
}

/// Takes a run's rate from the last half to three quarters of its time. On a large board the first
/// seconds go into setting up, and would make the time left many times too long.
pub(crate) struct Pace {
    /// Two moments, the second at least twice as late as the first.
    marks: [(Duration, f64); 2],
}

impl Pace {
    /// For a run that finds this share of the work done.
    pub fn new(at_start: f64) -> Self {
        Self { marks: [(Duration::ZERO, at_start); 2] }
    }

    pub fn progress(&mut self, fraction: f64, elapsed: Duration) -> Progress {
        let latest = self.marks[1];
        if elapsed >= 2 * latest.0 && fraction > latest.1 {
            self.marks = [latest, (elapsed, fraction)];
        }
        Progress::new(self.marks[0], fraction, elapsed)
    }
}

#[test]
fn the_time_left_forgets_a_slow_start() {
    let mut pace = Pace::new(0.5);
    let mut left = None;
    for second in 1..=20 {
        // Next to nothing for five seconds, and then a thousandth each second.
        let fraction = 0.5 + 1e-9 + f64::from(second.max(5) - 5) / 1000.0;
        left = pace.progress(fraction, Duration::from_secs(second as u64)).seconds_left;
    }
    assert!((left.unwrap() - 485.0).abs() < 0.01, "{left:?}");
}
