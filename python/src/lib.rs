//! `queens._native`: the library's jobs, for the Python package in `../package` alone.
//!
//! That package checks the type and the range of each argument, and passes them on as `options`.
//! Each long job runs as a `task`, which Ctrl-C can stop.

#![forbid(unsafe_code)]

mod boards;
mod counts;
mod failure;
mod listing;
mod options;
mod pool;
mod solving;
mod task;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::boards::{is_solution, orbit, read, write};
    #[pymodule_export]
    use crate::counts::{count, estimate, plan};
    #[pymodule_export]
    use crate::listing::{Listing, array};
    #[pymodule_export]
    use crate::pool::{Pool, PoolWorker};
    #[pymodule_export]
    use crate::solving::{compare, methods, solve};

    #[pymodule_export]
    const CHECKPOINT_ADVICE: &str = crate::counts::CHECKPOINT_ADVICE;
    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
