//! Reads one file: its header, and then its records.

use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use super::header::{END, Header, SIGNATURE, VERSION};
use super::ledger::Ledger;
use super::{Provenance, refusal};
use crate::Error;
use crate::run::Unit;

const MAX_HEADER_LINES: usize = 12;
/// A good line has at most 2 kB. This leaves room for disk blocks that were wiped.
const MAX_LINE: usize = 64 << 10;
/// The most that may come before the first record.
const MAX_HEADER: u64 = 128 << 10;

/// How a file begins.
pub enum Start {
    Header(Header),
    /// It ends inside the header, after this text, so it has no records.
    Torn(String),
}

/// How a file ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    /// With a whole line.
    Clean,
    /// With a line that lacks only its line end.
    Open,
    /// With part of a line, from this byte on.
    Torn(u64),
}

pub struct Reader<'a, R> {
    lines: Lines<'a, R>,
    end: End,
}

impl<'a, R: Read> Reader<'a, R> {
    pub fn new(path: &'a Path, source: R) -> Self {
        Self { lines: Lines::new(path, source), end: End::Clean }
    }

    pub fn start(&mut self) -> Result<Start, Error> {
        let path = self.lines.path;
        let mut text = String::new();
        let mut last_line = 0;
        for index in 0..MAX_HEADER_LINES {
            let Some(mut line) = self.lines.next()? else { return Ok(Start::Torn(text)) };
            line.text.make_ascii_lowercase();
            if index == 0 {
                check_signature(&line.text, line.is_ended).map_err(|why| refusal(path, why))?;
            }
            last_line = line.number;
            text += &line.text;
            let is_last = line.text.starts_with(END);
            if is_last && let Some(header) = Header::parse(&format!("{text}\n")) {
                self.end = if line.is_ended { End::Clean } else { End::Open };
                return Ok(Start::Header(header));
            }
            if !line.is_ended {
                return Ok(Start::Torn(text));
            }
            if is_last {
                break;
            }
            text.push('\n');
        }
        Err(refusal(
            path,
            format!(
                "its header, in lines 1 to {last_line}, is damaged, so nothing says what its records are of"
            ),
        ))
    }

    /// Enters the records in the ledger, whose plan must be the one that the header describes.
    pub fn records(mut self, header: &Header, ledger: &mut Ledger) -> Result<End, Error> {
        // Room for every record several times over. More than that is not damage to a checkpoint.
        self.lines.limit = (1 << 20) + 256 * u64::from(header.units);
        let seal = header.seal();
        ledger.begin_file(self.lines.path, header.share);
        while let Some(line) = self.lines.next()? {
            let text = seal.verify(&line.text);
            self.end = if line.is_ended { End::Clean } else { End::Open };
            if let Some((unit, value)) = text.and_then(record).filter(|it| it.0 < header.units) {
                ledger.enter(unit, value, line.number)?;
            } else if let Some(run) = text.and_then(|text| Provenance::parse(text, header.share)) {
                // However often a count was resumed, its file stays readable.
                self.lines.limit += line.text.len() as u64;
                ledger.note_run(run);
            } else if line.is_ended {
                ledger.note_damage(line.number);
            } else {
                self.end = End::Torn(line.start);
            }
            // A file that is being written may have grown since, by the rest of this line.
            if !line.is_ended {
                break;
            }
        }
        Ok(self.end)
    }
}

pub fn record(text: &str) -> Option<(Unit, u128)> {
    let (unit, value) = text.split_once(' ')?;
    Some((unit.parse().ok()?, value.parse().ok()?))
}

/// Whether the first line is that of a checkpoint, of any version.
pub fn has_signature(path: &Path, source: impl Read) -> bool {
    let first = Lines::new(path, source).next().ok().flatten();
    first.is_some_and(|line| line.text.to_ascii_lowercase().starts_with(SIGNATURE))
}

fn check_signature(line: &str, is_ended: bool) -> Result<(), String> {
    if !is_ended && SIGNATURE.starts_with(line) {
        return Ok(());
    }
    match line.strip_prefix(SIGNATURE).and_then(|version| version.trim().parse::<u32>().ok()) {
        Some(VERSION) => Ok(()),
        Some(version) if version > VERSION => Err(format!(
            "it has format version {version}, which needs a newer queens; this one reads version {VERSION}"
        )),
        _ => Err(format!(
            "it is not a checkpoint: line 1 should be `{SIGNATURE} {VERSION}`, in ASCII, ended by LF or CR LF"
        )),
    }
}

/// A line that is not blank.
struct Line {
    /// Its words, with one space between them. Checksums cover that form, in lower case.
    text: String,
    /// From 1.
    number: u64,
    /// Its place in the file, in bytes.
    start: u64,
    /// Whether it has a line end. Only the last can lack one.
    is_ended: bool,
}

/// A file as lines of words, read in bounded memory.
struct Lines<'a, R> {
    path: &'a Path,
    /// The size in bytes past which the file is refused.
    limit: u64,
    source: BufReader<R>,
    bytes: Vec<u8>,
    number: u64,
    position: u64,
}

impl<'a, R: Read> Lines<'a, R> {
    fn new(path: &'a Path, source: R) -> Self {
        let source = BufReader::new(source);
        Self { path, limit: MAX_HEADER, source, bytes: Vec::new(), number: 0, position: 0 }
    }

    fn next(&mut self) -> Result<Option<Line>, Error> {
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
