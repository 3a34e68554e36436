//! The key, and its RC4 stream.

use std::fmt;

use queens_count::Error;
use rc4::{KeyInit, Rc4, StreamCipher};

/// RC4 takes no longer key.
const RC4_KEY_BYTES: usize = 256;

/// The key of a hidden message.
#[derive(Clone)]
pub struct Key {
    folded: Vec<u8>,
    checksum: u32,
}

impl Key {
    /// Takes any bytes. A UTF-8 byte order mark before them and line ends after them are no part of
    /// the key, since editors add those unasked.
    ///
    /// # Errors
    ///
    /// Fails if nothing else is there.
    pub fn new(bytes: &[u8]) -> Result<Self, Error> {
        let mut bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        while let [rest @ .., b'\n' | b'\r'] = bytes {
            bytes = rest;
        }
        if bytes.is_empty() {
            return Err(Error::InvalidRequest("the key is empty".into()));
        }
        let mut folded = vec![0; bytes.len().min(RC4_KEY_BYTES)];
        for piece in bytes.chunks(RC4_KEY_BYTES) {
            folded.iter_mut().zip(piece).for_each(|(folded, byte)| *folded ^= byte);
        }
        Ok(Self { folded, checksum: crc32fast::hash(bytes) })
    }

    /// Tells apart keys with the same stream, such as `ab` and `abab`.
    pub(super) fn checksum(&self) -> u32 {
        self.checksum
    }

    pub(super) fn stream(&self) -> impl Iterator<Item = u8> {
        let mut rc4 = Rc4::new_from_slice(&self.folded).expect("the key has 1 to 256 bytes");
        std::iter::repeat_with(move || {
            let mut byte = [0];
            rc4.apply_keystream(&mut byte);
            byte[0]
        })
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Key").finish_non_exhaustive()
    }
}
