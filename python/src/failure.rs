//! The library's errors as Python's exceptions.

use pyo3::exceptions::{PyMemoryError, PyOSError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use queens::Error;

/// Lets `?` take both kinds of error.
pub struct Failure(PyErr);

pub type Result<T> = std::result::Result<T, Failure>;

pub fn invalid(cause: impl Into<String>) -> Failure {
    Failure(PyValueError::new_err(cause.into()))
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let text = error.to_string();
        Self(match error {
            Error::OutOfMemory(_) => PyMemoryError::new_err(text),
            Error::CheckpointWrite { .. } | Error::CheckpointLost { .. } => {
                PyOSError::new_err(text)
            }
            _ if error.is_bad_request() => PyValueError::new_err(text),
            _ => PyRuntimeError::new_err(text),
        })
    }
}

impl From<queens::board::Error> for Failure {
    fn from(error: queens::board::Error) -> Self {
        invalid(error.to_string())
    }
}

impl From<PyErr> for Failure {
    fn from(error: PyErr) -> Self {
        Self(error)
    }
}

impl From<Failure> for PyErr {
    fn from(Failure(error): Failure) -> Self {
        error
    }
}
