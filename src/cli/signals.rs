//! SIGINT and SIGTERM.
//!
//! They end the program at once, unless a command has asked for `cancel`. Then the first one lets
//! the work stop in good order, and only a later one ends the program. A signal that was
//! ignored at the start, as in a shell's background job, stays ignored.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, Once};
use std::thread;
use std::time::Duration;

use queens::{Cancel, Machine};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

/// Signals that come closer together than this are one request. `timeout` sends one to its command
/// and another to its process group, and a wrapper may pass on a Ctrl-C that has already arrived.
const ONE_REQUEST: Duration = Duration::from_millis(500);

static EXIT_AT_ONCE: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| Arc::new(true.into()));
static CANCELLED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
/// The number of the last signal, or 0.
static SIGNAL: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

pub fn install() -> std::io::Result<()> {
    let handle = |signal: i32| {
        // These run in the order in which they are registered.
        flag::register_conditional_shutdown(signal, 128 + signal, EXIT_AT_ONCE.clone())?;
        flag::register_usize(signal, SIGNAL.clone(), signal as usize)?;
        flag::register(signal, CANCELLED.clone()).map(drop)
    };
    // With a handler, a write past `ulimit -f` is an error that can be reported, and not the end.
    #[cfg(unix)]
    let _ = flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
    [SIGINT, SIGTERM]
        .into_iter()
        .filter(|&signal| !Machine::ignores_signal(signal))
        .try_for_each(handle)
}

/// A flag that the next signal raises. The caller promises to stop soon after, so it must have read
/// all its input: a wait for standard input does not look at the flag.
pub fn cancel() -> Cancel {
    static HANDED_OUT: Once = Once::new();
    HANDED_OUT.call_once(|| {
        EXIT_AT_ONCE.store(false, Ordering::SeqCst);
        // A handler cannot read the clock. Without this thread, every signal counts as the first.
        let _ = thread::Builder::new().stack_size(64 << 10).spawn(|| {
            while SIGNAL.load(Ordering::SeqCst) == 0 {
                thread::sleep(ONE_REQUEST);
            }
            thread::sleep(ONE_REQUEST);
            EXIT_AT_ONCE.store(true, Ordering::SeqCst);
        });
    });
    Cancel::from(CANCELLED.clone())
}

/// 128 plus the number of the signal that came.
pub fn exit_status() -> u8 {
    match SIGNAL.load(Ordering::SeqCst) {
        0 => 128 + SIGINT as u8,
        signal => 128 + signal as u8,
    }
}
