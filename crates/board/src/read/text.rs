//! Lines without what does not matter: the encoding, the kind of line end, colours and comments.

use std::io::{BufRead, BufReader, Read};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use super::comment;
use crate::Error;

/// Enough for the largest board in each form.
pub(super) const MAX_BYTES: usize = 128 << 20;

/// A longer line comes in parts, since it may hold any number of boards.
const PART_BYTES: usize = 1 << 20;

pub(super) struct Text<R> {
    input: BufReader<DecodeReaderBytes<R, Vec<u8>>>,
    after_carriage_return: bool,
    in_comment: bool,
    line: u64,
    /// The lines that hold a comment alone.
    pub comments: u64,
    /// The number and the beginning of the first line that holds anything else.
    pub first: Option<(u64, String)>,
}

impl<R: Read> Text<R> {
    pub fn new(input: R) -> Self {
        let input = BufReader::new(DecodeReaderBytesBuilder::new().build(input));
        let (after_carriage_return, in_comment) = (false, false);
        Self { input, after_carriage_return, in_comment, line: 1, comments: 0, first: None }
    }

    /// Adds the next line and its `\n`, or a part of a long line. `false` at the end.
    pub fn append_to(&mut self, bytes: &mut Vec<u8>) -> Result<bool, Error> {
        let start = bytes.len();
        let is_whole = self.append_raw(bytes)?;
        let is_any = is_whole || bytes.len() > start;
        if bytes[start..].contains(&0) {
            return Err(Error::malformed(self.line, "this is not text: it has a zero byte"));
        }
        if self.in_comment {
            bytes.truncate(start);
        } else if bytes[start..].iter().any(|byte| b"#%/\x1b".contains(byte)) {
            let mut line = without_colours(&String::from_utf8_lossy(&bytes[start..]));
            if let Some(at) = comment::start(&line) {
                line.truncate(at);
                self.comments += u64::from(line.trim().is_empty());
                self.in_comment = true;
            }
            bytes.splice(start.., line.into_bytes());
        }
        if self.first.is_none() && bytes[start..].iter().any(u8::is_ascii_alphanumeric) {
            let text = String::from_utf8_lossy(&bytes[start..bytes.len().min(start + 1000)]);
            self.first = Some((self.line, text.replace(['"', '`'], "")));
        }
        if is_whole {
            bytes.push(b'\n');
            (self.line, self.in_comment) = (self.line + 1, false);
        }
        Ok(is_any)
    }

    /// All that is left.
    pub fn rest(&mut self) -> Result<String, Error> {
        let mut bytes = Vec::new();
        while self.append_to(&mut bytes)? {
            if bytes.len() > MAX_BYTES {
                let cause = format!("a position may have at most {} MiB", MAX_BYTES >> 20);
                return Err(Error::malformed(self.line, cause));
            }
        }
        Ok(String::from_utf8_lossy(&bytes).into())
    }

    /// Whether a line end was reached.
    fn append_raw(&mut self, bytes: &mut Vec<u8>) -> Result<bool, Error> {
        let start = bytes.len();
        while bytes.len() - start < PART_BYTES {
            let buffer = (self.input.fill_buf())
                .map_err(|error| Error::InvalidRequest(format!("cannot be read: {error}")))?;
            let Some(&first) = buffer.first() else { break };
            if std::mem::take(&mut self.after_carriage_return) && first == b'\n' {
                self.input.consume(1);
                continue;
            }
            let end = buffer.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
            bytes.extend(&buffer[..end.unwrap_or(buffer.len())]);
            self.after_carriage_return = end.is_some_and(|end| buffer[end] == b'\r');
            let used = end.map_or(buffer.len(), |end| end + 1);
            self.input.consume(used);
            if end.is_some() {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// Drops a terminal's escape sequences, each of which ends with a letter.
fn without_colours(line: &str) -> String {
    let mut parts = line.split("\x1b[");
    let first = parts.next();
    let after_letter = parts.filter_map(|part| part.split_once(char::is_alphabetic));
    first.into_iter().chain(after_letter.map(|(_, text)| text)).collect()
}
