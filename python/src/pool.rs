//! The two sides of a pool. `_pool.py` carries their requests and answers.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use pyo3::prelude::*;
use queens::Error;
use queens::checkpoint::{self, UnitRange};

use crate::counts::{counter, label};
use crate::failure::Result;
use crate::options::Options;
use crate::task::{Callback, Task};

#[pyclass(frozen)]
pub struct Pool(Mutex<checkpoint::Pool>);

#[pymethods]
impl Pool {
    #[new]
    fn new(options: Options<'_>, path: PathBuf) -> Result<Self> {
        let (counter, label) = (counter(&options)?, label(&options)?);
        let pool = Task::new(options.py(), None).always_waited_for().run(|link| {
            checkpoint::Pool::open(path, counter.cancel_with(link.cancel.clone()), label)
        })?;
        Ok(Self(pool.into()))
    }

    fn header(&self) -> String {
        lock(&self.0).header()
    }

    fn is_done(&self) -> bool {
        lock(&self.0).is_done()
    }

    fn fraction(&self) -> f64 {
        lock(&self.0).progress().fraction
    }

    fn calls_for_a_checkpoint(&self) -> bool {
        lock(&self.0).progress().calls_for_a_checkpoint()
    }

    /// The ranges, with spaces between them.
    fn take(&self, parts: usize, shortest_seconds: f64) -> String {
        let ranges = lock(&self.0).take(parts, duration(shortest_seconds));
        Vec::from_iter(ranges.iter().map(ToString::to_string)).join(" ")
    }

    fn put_back(&self, ranges: &str) -> Result<()> {
        lock(&self.0).put_back(&parse(ranges)?);
        Ok(())
    }

    /// Why the answer is refused, if it is.
    fn accept(&self, worker: &str, ranges: &str, answer: &[u8]) -> Result<Option<String>> {
        match lock(&self.0).accept(worker, &parse(ranges)?, &String::from_utf8_lossy(answer)) {
            Err(Error::WorkerRefused(reason)) => Ok(Some(reason)),
            outcome => Ok(outcome.map(|()| None)?),
        }
    }

    fn warnings(&self) -> Vec<String> {
        lock(&self.0).warnings().iter().map(ToString::to_string).collect()
    }

    fn close(&self, py: Python<'_>) -> Result<()> {
        Ok(py.detach(|| lock(&self.0).close())?)
    }
}

#[pyclass(frozen)]
pub struct PoolWorker(Arc<Mutex<checkpoint::PoolWorker>>);

#[pymethods]
impl PoolWorker {
    #[new]
    fn new(header: String, resources: Options<'_>) -> Result<Self> {
        // Not the task's flag, which is raised when the task ends: the worker lives on.
        let counter = resources.counter()?;
        let task = Task::new(resources.py(), None);
        let worker = task.run(move |_| checkpoint::PoolWorker::new(&header, counter))?;
        Ok(Self(Arc::new(worker.into())))
    }

    /// An exception in `on_tick` stops it.
    fn count<'py>(
        &self,
        py: Python<'py>,
        ranges: &str,
        seconds: f64,
        on_tick: Callback<'py>,
    ) -> Result<String> {
        let (worker, ranges) = (self.0.clone(), parse(ranges)?);
        Task::new(py, on_tick)
            .run(move |link| lock(&worker).count(&ranges, duration(seconds), &link.cancel))
    }
}

fn parse(ranges: &str) -> Result<Vec<UnitRange>> {
    Ok(ranges.split_whitespace().map(str::parse).collect::<std::result::Result<_, Error>>()?)
}

/// Infinity is no limit.
fn duration(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)
}

/// A panic has already reached Python as an exception.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
