//! Arguments that several commands share, and the files that they name.

mod input;
mod position;
mod report;
mod resources;
mod solver;
mod study;
mod values;
mod variant;
mod workloads;

pub use input::*;
pub use position::*;
pub use report::*;
pub use resources::*;
pub use solver::*;
pub use study::*;
pub use values::*;
pub use variant::*;
pub use workloads::*;
