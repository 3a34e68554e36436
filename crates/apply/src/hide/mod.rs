//! Hides a message in the lowest bits of a picture, after the paper "Secure Data Hiding Using Eight
//! Queens Solutions".
//!
//! **This reproduces a paper, and does not keep secrets.** RC4 is broken, and changes to the lowest
//! bits are easy to detect.
//!
//! ```no_run
//! use std::{fs, io::BufReader};
//!
//! use queens_apply::hide::{Format, Key, Picture};
//!
//! let key = Key::new(b"rook")?;
//! let mut picture = Picture::read(BufReader::new(fs::File::open("cover.png")?))?;
//! picture.hide(b"e2 e4", &key)?;
//! fs::write("hidden.png", picture.encode(Format::Png)?)?;
//! assert_eq!(picture.reveal(&key)?, b"e2 e4");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// `file` reads and writes the formats, `picture` picks the samples that carry a message, and `message`
// codes it into them. `docs/applications.md` has that code, which stored pictures depend on.
mod file;
mod message;
mod picture;
#[cfg(test)]
mod tests;

pub use file::Format;
pub use message::{Key, Unrevealed};
pub use picture::{Distortion, Picture};
