//! The thread that appends to the file, so that a slow disk holds up neither work nor progress.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::ScopedJoinHandle;
use std::time::{Duration, Instant};

use super::Warning;
use super::writer::Writer;
use crate::Error;

/// Lines go to the system at once, which is enough to outlive the process. This is how often they
/// are forced on to the disk, to outlive the machine, and how often an idle file is looked for.
const SYNC_EVERY: Duration = Duration::from_secs(2);

/// The way to that thread.
pub struct Saver<'a> {
    lines: Sender<String>,
    thread: ScopedJoinHandle<'a, Result<(), Error>>,
}

impl Saver<'_> {
    /// Runs `work`, and returns when all that it has saved is on the disk.
    pub fn run(
        writer: &mut Writer,
        warnings: Sender<Warning>,
        work: impl FnOnce(&Saver) -> Result<(), Error>,
    ) -> Result<(), Error> {
        std::thread::scope(|scope| {
            let (lines, waiting) = mpsc::channel();
            let thread = (std::thread::Builder::new())
                .spawn_scoped(scope, move || save_all(writer, &waiting, &warnings))
                .map_err(|error| Error::ThreadStart(error.to_string()))?;
            let saver = Saver { lines, thread };
            let outcome = work(&saver);
            drop(saver.lines);
            let saved =
                saver.thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            saved.and(outcome)
        })
    }

    /// The thread ends early only if it has failed, and then its error replaces this one.
    pub fn save(&self, lines: String) -> Result<(), Error> {
        let is_taken = match lines.is_empty() {
            true => !self.thread.is_finished(),
            false => self.lines.send(lines).is_ok(),
        };
        is_taken.then_some(()).ok_or(Error::Cancelled)
    }
}

fn save_all(
    writer: &mut Writer,
    waiting: &Receiver<String>,
    warnings: &Sender<Warning>,
) -> Result<(), Error> {
    let (mut synced, mut has_unsynced) = (Instant::now(), false);
    loop {
        let received = waiting.recv_timeout(SYNC_EVERY.saturating_sub(synced.elapsed()));
        let is_over = received == Err(RecvTimeoutError::Disconnected);
        let text: String = received.into_iter().chain(waiting.try_iter()).collect();
        has_unsynced |= !text.is_empty();
        writer.append(&text)?;
        if is_over || synced.elapsed() >= SYNC_EVERY {
            if std::mem::take(&mut has_unsynced) {
                writer.sync()?;
            }
            synced = Instant::now();
        }
        if is_over {
            writer.verify()?;
        }
        // Whoever runs the count listens until this thread has ended.
        writer.warnings.drain(..).for_each(|warning| drop(warnings.send(warning)));
        if is_over {
            return Ok(());
        }
    }
}
