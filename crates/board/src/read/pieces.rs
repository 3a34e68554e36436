//! Text cut at line ends and at brackets. Only a few pieces are in memory, however long it is.

use std::collections::VecDeque;
use std::io::Read;

use super::cells::has_word;
use super::text::{MAX_BYTES, Text};
use crate::Error;

const MAX_BRACKETS: usize = 8;

/// What stands in a pair of brackets that has no others in it, over any number of lines, or on one
/// line outside such a pair. Quotes are gone. Brackets around one short cell, as in `[1]`, stay.
pub(super) struct Piece {
    /// Where it begins, from 1.
    pub line: u64,
    pub text: String,
    pub place: Place,
    /// Whether a list of several lists has ended since the piece before.
    pub follows_list: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Place {
    WholeLine,
    InBrackets,
    BesideBrackets,
}

struct Bracket {
    closer: u8,
    line: u64,
    /// Its place in the pending bytes, until a pair inside it is closed.
    at: Option<usize>,
    pairs_inside: u64,
}

pub(super) struct Pieces<R> {
    pub text: Text<R>,
    /// The text at hand, and how much of it has been looked at.
    bytes: Vec<u8>,
    seen: usize,
    line: u64,
    /// What is in no piece yet, and the line on which that begins.
    pending: Vec<u8>,
    pending_line: u64,
    open: Vec<Bracket>,
    last_closed_on: u64,
    list_has_ended: bool,
    ready: VecDeque<Piece>,
}

impl<R: Read> Pieces<R> {
    pub fn new(input: R) -> Self {
        Self {
            text: Text::new(input),
            bytes: Vec::new(),
            seen: 0,
            line: 1,
            pending: Vec::new(),
            pending_line: 1,
            open: Vec::new(),
            last_closed_on: 0,
            list_has_ended: false,
            ready: VecDeque::new(),
        }
    }

    pub fn next(&mut self) -> Result<Option<Piece>, Error> {
        while self.ready.is_empty() {
            if self.seen == self.bytes.len() {
                self.bytes.clear();
                self.seen = 0;
                if !self.text.append_to(&mut self.bytes)? {
                    return self.finish();
                }
            }
            let rest = &self.bytes[self.seen..];
            let is_special = |byte: &u8| {
                matches!(
                    byte,
                    b'\n' | b'"' | b'\'' | b'`' | b'(' | b')' | b'[' | b']' | b'{' | b'}'
                )
            };
            let plain = rest.iter().position(is_special).unwrap_or(rest.len());
            self.pending.extend(&rest[..plain]);
            if self.pending.len() > MAX_BYTES {
                return Err(self.error(format!("a line may have at most {} MiB", MAX_BYTES >> 20)));
            }
            let special = rest.get(plain).copied();
            self.seen += plain + usize::from(special.is_some());
            match special {
                Some(b'\n') => self.end_line(),
                Some(b'{') if self.takes_record()? => {}
                Some(b'{') => self.open(*b"{}")?,
                Some(b'[') => self.open(*b"[]")?,
                Some(b'(') => self.open(*b"()")?,
                Some(closer @ (b'}' | b']' | b')')) => self.close(closer)?,
                _ => {}
            }
        }
        Ok(self.ready.pop_front())
    }

    fn finish(&mut self) -> Result<Option<Piece>, Error> {
        self.end_line();
        if let Some(&Bracket { closer, line, .. }) = self.open.last() {
            let cause = format!("a bracket opens here, and no `{}` follows", char::from(closer));
            return Err(Error::malformed(line, cause));
        }
        Ok(self.ready.pop_front())
    }

    fn end_line(&mut self) {
        // Prose need not close its round brackets.
        if let Some(&Bracket { closer: b')', at: Some(at), line, .. }) = self.open.last()
            && line == self.line
            && has_word(&String::from_utf8_lossy(&self.pending[at..]))
        {
            self.open.pop();
        }
        self.pending.push(b'\n');
        if self.open.iter().all(|bracket| bracket.at.is_none()) {
            self.put_outside();
        }
        self.line += 1;
    }

    fn open(&mut self, [opener, closer]: [u8; 2]) -> Result<(), Error> {
        if self.open.len() == MAX_BRACKETS {
            return Err(self.error(format!("more than {MAX_BRACKETS} brackets are open")));
        }
        let at = Some(self.pending.len());
        self.open.push(Bracket { closer, line: self.line, at, pairs_inside: 0 });
        self.pending.push(opener);
        Ok(())
    }

    fn close(&mut self, closer: u8) -> Result<(), Error> {
        let bracket = self.open.pop();
        if bracket.as_ref().map_or(b')', |bracket| bracket.closer) != closer {
            return Err(self.error(format!("`{}` has no bracket to close", char::from(closer))));
        }
        match bracket {
            Some(Bracket { at: Some(at), line, .. }) if !is_one_cell(&self.pending[at..]) => {
                let inside = String::from_utf8_lossy(&self.pending[at + 1..]).into();
                self.pending.truncate(at);
                self.put_inside(line, inside);
            }
            Some(Bracket { at: None, pairs_inside, .. }) => {
                self.last_closed_on = self.line;
                self.put_outside();
                self.list_has_ended |= pairs_inside > 1;
                self.open.last_mut().into_iter().for_each(|outer| outer.pairs_inside += 1);
            }
            Some(Bracket { at: Some(at), .. }) => {
                // `{ 1 }` is one word, as `{1}` is.
                let cell = self.pending.split_off(at);
                self.pending.extend(cell.iter().filter(|&&byte| byte != b' ').chain([&closer]));
            }
            None => self.pending.push(closer),
        }
        Ok(())
    }

    /// Takes a JSON object that has the field `columns` as that list, whatever else it holds.
    fn takes_record(&mut self) -> Result<bool, Error> {
        #[derive(serde::Deserialize)]
        struct Record {
            n: Option<usize>,
            columns: Vec<Option<u32>>,
        }
        let (mut end, mut depth) = (self.seen, 1);
        while depth > 0 && end - self.seen < MAX_BYTES {
            match self.bytes.get(end).copied() {
                Some(byte) => depth += i32::from(byte == b'{') - i32::from(byte == b'}'),
                None if self.text.append_to(&mut self.bytes)? => continue,
                None => break,
            }
            end += 1;
        }
        let object = &self.bytes[self.seen - 1..end];
        let Ok(Record { n, columns }) = serde_json::from_slice(object) else { return Ok(false) };
        if let Some(n) = n.filter(|&n| n != columns.len()) {
            return Err(self.error(format!("n is {n}, but there are {} columns", columns.len())));
        }
        let first_line = self.line;
        self.line += object.iter().filter(|&&byte| byte == b'\n').count() as u64;
        self.seen = end;
        let list = serde_json::to_string(&columns).expect("numbers can be written");
        self.put_inside(first_line, list.trim_matches(['[', ']']).into());
        Ok(true)
    }

    /// Puts out what stands before a pair of brackets that was opened on `line`, and then its text.
    fn put_inside(&mut self, line: u64, text: String) {
        self.last_closed_on = line;
        self.put_outside();
        self.open.last_mut().into_iter().for_each(|outer| outer.pairs_inside += 1);
        let empty_lines = text[..text.len() - text.trim_start().len()].matches('\n').count();
        self.put(line + empty_lines as u64, text, Place::InBrackets);
        (self.last_closed_on, self.pending_line) = (self.line, self.line);
    }

    fn put_outside(&mut self) {
        let mut pending = std::mem::take(&mut self.pending);
        self.open
            .iter_mut()
            .filter_map(|bracket| bracket.at.take())
            .for_each(|at| pending[at] = b' ');
        for (line, text) in (self.pending_line..).zip(pending.split(|&byte| byte == b'\n')) {
            let is_beside = line == self.last_closed_on;
            let place = if is_beside { Place::BesideBrackets } else { Place::WholeLine };
            if text.iter().any(|&byte| byte != b' ') {
                self.put(line, String::from_utf8_lossy(text).into(), place);
            }
            self.pending_line = line;
        }
        pending.clear();
        self.pending = pending;
    }

    fn put(&mut self, line: u64, mut text: String, place: Place) {
        if !text.is_ascii() {
            // Byte-order marks of joined files, choices of a glyph's style, and curled quotes.
            text.retain(|c| !"\u{feff}\u{200b}\u{fe0e}\u{fe0f}‘’“”".contains(c));
        }
        let follows_list = std::mem::take(&mut self.list_has_ended);
        self.ready.push_back(Piece { line, text, place, follows_list });
    }

    fn error(&self, cause: String) -> Error {
        Error::malformed(self.line, cause)
    }
}

/// Whether a bracket holds no more than a short cell: `[Q]`, `(12)`, `[ ]`, or R's `[1,]`.
fn is_one_cell(bytes: &[u8]) -> bool {
    let mut cells =
        bytes.split(|byte| b"[](){} \t\n,;".contains(byte)).filter(|cell| !cell.is_empty());
    let is_short = cells.next().is_none_or(|cell| cell.len() <= 3);
    is_short && cells.next().is_none() && bytes.iter().filter(|&&byte| byte == b',').count() < 2
}
