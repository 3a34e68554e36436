//! Progress on standard error: a bar on a terminal, plain lines for a log, and a warning anywhere if
//! the work will take years.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use queens::Progress;

use super::message::message;
use super::words::{self, SECONDS_IN_YEAR};

/// Shorter runs end before anyone could read a bar.
const BAR_AFTER: Duration = Duration::from_millis(500);
/// The rate of the first moments is mostly start-up.
const WARN_AFTER: Duration = Duration::from_secs(4);
const BAR_STEPS: u64 = 10_000;

/// Shows one run's progress. Dropping it clears the bar.
pub struct ProgressDisplay {
    label: String,
    wants_bar: bool,
    bar: Option<ProgressBar>,
    ticker: Option<Ticker>,
    warned: bool,
}

impl ProgressDisplay {
    /// `label` names the work, as in "n = 20". Where there is no bar, a line comes at each `interval`.
    pub fn new(label: String, quiet: bool, interval: Option<Duration>) -> Self {
        let wants_bar = !quiet && io::stderr().is_terminal();
        let interval = interval.filter(|_| !wants_bar);
        let ticker = interval.and_then(|interval| Ticker::start(label.clone(), interval));
        Self { label, wants_bar, bar: None, ticker, warned: false }
    }

    /// Shows the bar at once, for work whose length is known to be worth one.
    #[allow(clippy::wrong_self_convention)]
    pub fn from_the_start(mut self) -> Self {
        self.bar = self.wants_bar.then(|| new_bar(&self.label));
        self.bar.iter().for_each(ProgressBar::tick);
        self
    }

    pub fn update(&mut self, progress: Progress) {
        self.draw(progress.fraction, progress.elapsed, progress.seconds_left);
        if let Some(left) = progress.seconds_left
            && left > SECONDS_IN_YEAR
            && progress.elapsed >= WARN_AFTER
            && !std::mem::replace(&mut self.warned, true)
        {
            let left = words::duration(left);
            self.message(
                "warning",
                &format!("at this rate {} will take about {left}; Ctrl-C stops it", self.label),
            );
        }
    }

    fn draw(&mut self, fraction: f64, elapsed: Duration, seconds_left: Option<f64>) {
        if let Some(ticker) = &self.ticker {
            ticker.set(fraction, seconds_left);
        }
        if self.bar.is_some() || self.wants_bar && elapsed >= BAR_AFTER {
            let bar = self.bar.get_or_insert_with(|| new_bar(&self.label));
            bar.set_position((fraction * BAR_STEPS as f64) as u64);
            let left = seconds_left.map(|left| format!("{} left", words::duration(left)));
            bar.set_message(left.unwrap_or_default());
        }
    }

    /// Writes a line to standard error without tearing the bar.
    pub fn message(&self, label: &str, text: &str) {
        match &self.bar {
            Some(bar) => bar.suspend(|| message(label, text)),
            None => message(label, text),
        }
    }
}

impl Drop for ProgressDisplay {
    fn drop(&mut self) {
        if let Some(bar) = &self.bar {
            bar.finish_and_clear();
        }
    }
}

fn new_bar(label: &str) -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix} {wide_bar} {percent:>3}%  {msg:18}");
    ProgressBar::new(BAR_STEPS)
        .with_style(style.expect("the template is valid"))
        .with_prefix(label.to_owned())
}

/// The share that is done, and the seconds left. Some work knows neither.
type State = Option<(f64, Option<f64>)>;

/// Dropping it ends the lines.
struct Ticker {
    state: Arc<Mutex<State>>,
    thread: Option<(Sender<()>, JoinHandle<()>)>,
}

impl Ticker {
    fn start(label: String, interval: Duration) -> Option<Self> {
        let (state, (stop, stopped)) = (Arc::new(Mutex::new(None)), mpsc::channel());
        let (latest, start) = (state.clone(), Instant::now());
        let tick = move || {
            while stopped.recv_timeout(interval) == Err(RecvTimeoutError::Timeout) {
                let state = *latest.lock().unwrap();
                message("progress", line(&label, start.elapsed(), state));
            }
        };
        let thread = thread::Builder::new().stack_size(64 << 10).spawn(tick);
        let warn = |error: &_| message("warning", format!("cannot show progress: {error}"));
        Some(Self { state, thread: Some((stop, thread.inspect_err(warn).ok()?)) })
    }

    fn set(&self, fraction: f64, seconds_left: Option<f64>) {
        *self.state.lock().unwrap() = Some((fraction, seconds_left));
    }
}

impl Drop for Ticker {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.thread.take() {
            drop(stop);
            let _ = thread.join();
        }
    }
}

fn line(label: &str, elapsed: Duration, state: State) -> String {
    let time = words::duration(elapsed.as_secs_f64());
    let Some((fraction, left)) = state else { return format!("{label}: running for {time}") };
    let left = left.map(|left| format!(", about {} left", words::duration(left)));
    format!("{label}: {} done after {time}{}", words::percent(fraction), left.unwrap_or_default())
}
