//! A file as lines of words, read in bounded memory.

use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use super::refusal;
use crate::Error;

/// A good line has at most 400 bytes. This leaves room for disk blocks that were wiped.
const MAX_LINE: usize = 64 << 10;
/// The most that may come before the first record.
const MAX_HEADER: u64 = 128 << 10;

/// A line that is not blank.
pub struct Line {
    /// Its words, with one space between them. Checksums cover that form, in lower case.
    pub text: String,
    /// From 1.
    pub number: u64,
    /// Its place in the file, in bytes.
    pub start: u64,
    /// Whether it has a line end. Only the last can lack one.
    pub is_ended: bool,
}

pub struct Lines<'a, R> {
    pub path: &'a Path,
    /// The size in bytes past which the file is refused.
    pub limit: u64,
    source: BufReader<R>,
    bytes: Vec<u8>,
    number: u64,
    position: u64,
}

impl<'a, R: Read> Lines<'a, R> {
    pub fn new(path: &'a Path, source: R) -> Self {
        let source = BufReader::new(source);
        Self { path, limit: MAX_HEADER, source, bytes: Vec::new(), number: 0, position: 0 }
    }

    pub fn next(&mut self) -> Result<Option<Line>, Error> {
        loop {
            self.bytes.clear();
            let read = (&mut self.source).take(MAX_LINE as u64).read_until(b'\n', &mut self.bytes);
            let length = read.map_err(|error| refusal(self.path, error))?;
            if length == 0 {
                return Ok(None);
            }
            let start = self.position;
            self.position += length as u64;
            self.number += 1;
            let (number, is_ended) = (self.number, self.bytes.ends_with(b"\n"));
            if length == MAX_LINE && !is_ended {
                let reason = format!("line {number} is far too long for a queens checkpoint");
                return Err(refusal(self.path, reason));
            }
            if self.position > self.limit {
                let reason = format!("at line {number} it is far too long for a queens checkpoint");
                return Err(refusal(self.path, reason));
            }
            let text = String::from_utf8_lossy(&self.bytes);
            let words: Vec<&str> = text.trim_start_matches('\u{feff}').split_whitespace().collect();
            if !words.is_empty() {
                return Ok(Some(Line { text: words.join(" "), number, start, is_ended }));
            }
        }
    }
}
