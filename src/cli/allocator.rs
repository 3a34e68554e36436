//! Running out of memory, on any thread, ends the program with one line and status 1. Rust would
//! abort, with a core dump.

#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::{self, Cursor, Write};
use std::sync::atomic::{AtomicBool, Ordering};

#[global_allocator]
static ALLOCATOR: Checked = Checked;

/// The system's allocator, but for what happens when it refuses.
struct Checked;

// SAFETY: each call goes to `System` as it came, and either gives its result or does not return.
unsafe impl GlobalAlloc for Checked {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are passed on.
        granted(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        granted(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: as above.
        granted(unsafe { System.realloc(block, layout, size) }, size)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { System.dealloc(block, layout) }
    }
}

#[inline]
fn granted(block: *mut u8, size: usize) -> *mut u8 {
    if block.is_null() {
        exit(size);
    }
    block
}

/// glibc reserves 64 MiB for each thread that allocates. Under a limit, threads must share instead.
pub fn share_heaps() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if let Ok(heaps) = i32::try_from(1 + (queens::Machine::reservable_memory() >> 31)) {
        // SAFETY: the call takes two integers, and sets a limit under the allocator's own lock.
        unsafe { libc::mallopt(libc::M_ARENA_MAX, heaps) };
    }
}

/// Gives the caller the last line on standard error. Threads often run out of memory together, and
/// all but the first wait here for the end.
pub fn claim_the_last_line() {
    static CLAIMED: AtomicBool = AtomicBool::new(false);
    while CLAIMED.swap(true, Ordering::SeqCst) {
        std::thread::sleep(std::time::Duration::MAX);
    }
}

/// Takes no memory.
#[cold]
fn exit(size: usize) -> ! {
    claim_the_last_line();
    let mut line = Cursor::new([0; 128]);
    let _ = writeln!(line, "error: out of memory: the system refused {size} more bytes");
    let _ = io::stderr().write_all(&line.get_ref()[..line.position() as usize]);
    signal_hook::low_level::exit(1)
}
