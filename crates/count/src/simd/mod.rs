//! Vector instructions: the traits that the hot loops are written against, one file for each
//! instruction set, and the choice among them at run time.
//!
//! Each instruction set is a token type that can only be made on a CPU that has it. Holding a
//! token is the proof that its intrinsics may run, so the traits' methods are safe to call.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod kernel;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;
mod vector;

pub use kernel::{Kernel, Supported, Unsupported};
pub(crate) use vector::{BitRoutine, Bits, Line, MAX_LANES, WordRoutine, Words};

/// Implements methods whose bodies are intrinsics of the instruction set that `self` stands for.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! intrinsics {
    ($(fn $name:ident($($argument:ident: $kind:ty),*) -> $result:ty $body:block)*) => {$(
        #[inline(always)]
        fn $name(self, $($argument: $kind),*) -> $result {
            // SAFETY: `self` exists only on a CPU that has these instructions. Where a body reads
            // memory, it reads one whole table entry through a reference.
            unsafe { $body }
        }
    )*};
}
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
use intrinsics;
