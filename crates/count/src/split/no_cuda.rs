//! What a build without the feature `cuda` answers when it is asked for a GPU.

use crate::{Error, Gpu};

pub(crate) fn unavailable() -> Error {
    Error::DeviceUnavailable("this build of queens lacks the Cargo feature `cuda`".into())
}

impl Gpu {
    /// The visible GPUs.
    ///
    /// # Errors
    ///
    /// Always fails in this build, which lacks the feature `cuda`.
    pub fn all() -> Result<Vec<Self>, Error> {
        Err(unavailable())
    }
}
