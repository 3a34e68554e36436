//! The solutions: one at a time, or all in an array.

use std::collections::VecDeque;
use std::sync::mpsc::{self, Receiver};
use std::sync::{Mutex, PoisonError};

use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;
use queens::board::Lister;
use queens::{Cancel, Error, Published};

use crate::boards::Found;
use crate::failure::{Result, invalid};
use crate::options::Options;
use crate::task::{self, Callback, Task};

/// How many solutions wait for Python to ask for them.
const AHEAD: usize = 1024;

type Outcome<T> = std::result::Result<T, Error>;

fn lister(options: &Options) -> Result<Lister> {
    let lister = Lister::new(options.problem()?)
        .limit(options.get::<u64>("limit")?)
        .fundamental(options.flag("fundamental")?)
        .kernel(options.kernel()?)
        .threads(options.get::<usize>("threads")?);
    lister.check()?;
    Ok(lister)
}

/// An iterator. Its search begins with the first `next`, and ends when it is dropped.
#[pyclass(module = "queens._native")]
pub struct Listing {
    lister: Lister,
    search: Option<Search>,
    ready: VecDeque<Outcome<Option<Found>>>,
    given: usize,
    has_ended: bool,
}

/// A thread that sends the solutions, and then `None` or an error.
struct Search {
    /// Python's classes must be `Sync`, which a bare `Receiver` is not.
    receiver: Mutex<Receiver<Outcome<Option<Found>>>>,
    cancel: Cancel,
    process: u32,
}

impl Search {
    fn start(lister: Lister, skip: usize) -> Result<Self> {
        let ((sender, receiver), cancel) = (mpsc::sync_channel(AHEAD), Cancel::new());
        let its_cancel = cancel.clone();
        task::spawn(move || {
            let mut numbers = 0..;
            let outcome = lister.cancel_with(its_cancel).try_for_each(|board| {
                match numbers.next() < Some(skip) {
                    true => Ok(()),
                    false => {
                        sender.send(Ok(Some(Found(board.clone())))).map_err(|_| Error::Cancelled)
                    }
                }
            });
            // Nobody may be listening any more.
            let _ = sender.send(outcome.map(|_| None));
        })?;
        Ok(Self { receiver: Mutex::new(receiver), cancel, process: std::process::id() })
    }
}

impl Listing {
    /// A fork takes no thread along, and may have caught the channel locked. So the child leaves the
    /// parent's search alone.
    fn forget_inherited_search(&mut self) {
        std::mem::forget(self.search.take_if(|search| search.process != std::process::id()));
    }

    fn refill(&mut self, py: Python<'_>) -> Result<()> {
        self.forget_inherited_search();
        let search = match &mut self.search {
            Some(search) => search,
            none => none.insert(Search::start(self.lister.clone(), self.given)?),
        };
        let receiver = search.receiver.get_mut().unwrap_or_else(PoisonError::into_inner);
        let first = task::wait(py, receiver, || Ok(()))?.ok_or_else(task::ended_unexpectedly)?;
        self.ready.extend([first].into_iter().chain(receiver.try_iter().take(AHEAD)));
        Ok(())
    }
}

#[pymethods]
impl Listing {
    #[new]
    fn new(options: Options<'_>) -> Result<Self> {
        let lister = lister(&options)?;
        Ok(Self { lister, search: None, ready: VecDeque::new(), given: 0, has_ended: false })
    }

    fn __iter__(this: PyRef<'_, Self>) -> PyRef<'_, Self> {
        this
    }

    fn __next__(&mut self, py: Python<'_>) -> Result<Option<Found>> {
        if self.ready.is_empty() && !self.has_ended {
            self.refill(py)?;
        }
        let next = self.ready.pop_front().unwrap_or(Ok(None));
        self.has_ended = !matches!(next, Ok(Some(_)));
        self.given += 1;
        Ok(next?)
    }
}

impl Drop for Listing {
    fn drop(&mut self) {
        self.forget_inherited_search();
        self.search.iter().for_each(|search| search.cancel.cancel());
    }
}

/// A byte for each queen's column, which NumPy takes over without a copy.
#[pyclass(module = "queens._native")]
pub struct Array {
    columns: Vec<i8>,
    shape: (usize, usize),
}

#[derive(IntoPyObject)]
struct Interface {
    version: u32,
    typestr: &'static str,
    shape: (usize, usize),
    /// The address, and whether it is read-only.
    data: (usize, bool),
}

#[pymethods]
impl Array {
    #[getter]
    fn __array_interface__(&mut self) -> Interface {
        let data = (self.columns.as_mut_ptr().expose_provenance(), false);
        Interface { version: 3, typestr: "|i1", shape: self.shape, data }
    }
}

#[pyfunction]
pub fn array<'py>(options: Options<'py>, progress: Callback<'py>) -> Result<Array> {
    let (lister, problem) = (lister(&options)?, options.problem()?);
    let (n, limit) = (problem.n, options.get::<u64>("limit")?);
    if !problem.variant.fills_square(n) {
        return Err(invalid("an array needs one queen in each row of a square: use solutions()"));
    }

    let mut array = Array { columns: Vec::new(), shape: (0, n as usize) };
    if problem.is_whole() {
        // Published counts only refuse early what could never fit. Larger boards have more.
        let all = Published::solutions(n).map_or(u128::MAX, |published| published.count);
        let least = if options.flag("fundamental")? { all / 8 } else { all };
        let boards = least.min(limit.unwrap_or(u64::MAX).into());
        let bytes = usize::try_from(boards * u128::from(n)).unwrap_or(usize::MAX);
        array.columns.try_reserve_exact(bytes).map_err(|_| {
            let advice = "set a limit, or use solutions()";
            PyMemoryError::new_err(format!("the boards of n = {n} do not fit the memory: {advice}"))
        })?;
    }
    Task::new(options.py(), progress).run(move |link| {
        lister.cancel_with(link.cancel.clone()).try_for_each(|board| {
            let columns = board.columns();
            array
                .columns
                .try_reserve(columns.len())
                .map_err(|error| Error::OutOfMemory(error.into()))?;
            array.columns.extend(columns.iter().map(|&column| column as i8));
            array.shape.0 += 1;
            // The boards come in order, so their first columns are the digits of the progress.
            let digits = columns.iter().take(3).rev();
            let by_order =
                digits.fold(0.0, |rest, &column| (f64::from(column) + rest) / f64::from(n));
            let by_limit = limit.map_or(0.0, |limit| array.shape.0 as f64 / limit as f64);
            link.report(by_order.max(by_limit));
            Ok::<(), Error>(())
        })?;
        Ok(array)
    })
}
