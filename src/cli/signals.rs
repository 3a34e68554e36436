//! SIGINT and SIGTERM.
//!
//! They end the program at once, unless a command has asked for `cancel`. Then the first one lets
//! the work stop in good order, and only a second one ends the program. A signal that was
//! ignored at the start, as in a shell's background job, stays ignored.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};

use queens::{Cancel, Machine};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

static EXIT_AT_ONCE: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| Arc::new(true.into()));
static SIGNALLED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static STATUS: LazyLock<Arc<AtomicUsize>> = LazyLock::new(|| Arc::new(130.into()));

pub fn install() -> std::io::Result<()> {
    let handle = |signal: i32| {
        // These run in the order in which they are registered.
        flag::register_conditional_shutdown(signal, 128 + signal, EXIT_AT_ONCE.clone())?;
        flag::register_usize(signal, STATUS.clone(), 128 + signal as usize)?;
        flag::register(signal, SIGNALLED.clone())?;
        flag::register(signal, EXIT_AT_ONCE.clone()).map(drop)
    };
    // With a handler, a write past `ulimit -f` is an error that can be reported, and not the end.
    #[cfg(unix)]
    let _ = flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
    [SIGINT, SIGTERM]
        .into_iter()
        .filter(|&signal| !Machine::ignores_signal(signal))
        .try_for_each(handle)
}

/// A flag that the next signal raises. The caller promises to stop soon after.
pub fn cancel() -> Cancel {
    EXIT_AT_ONCE.store(false, Ordering::SeqCst);
    Cancel::from(SIGNALLED.clone())
}

/// 128 plus the number of the signal that came.
pub fn exit_status() -> u8 {
    STATUS.load(Ordering::SeqCst) as u8
}
