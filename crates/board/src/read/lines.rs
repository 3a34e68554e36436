//! Bytes as lines, and a line as cells.

use std::borrow::Cow;
use std::cell::RefCell;
use std::io::{BufRead, BufReader, Read};

use csv_core::ReadFieldResult;
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use crate::Error;

/// Enough for the largest board in each form.
pub(super) const MAX_LINE_MEBIBYTES: usize = 128;

/// A list of lists may hold any number of boards on one line, so a longer line comes in parts.
const PART_BYTES: usize = 1 << 16;

/// The lines of a text in UTF-8, or in UTF-16 with a byte-order mark, with any kind of line end.
pub struct Lines<R> {
    input: BufReader<DecodeReaderBytes<R, Vec<u8>>>,
    bytes: Vec<u8>,
    is_after_carriage_return: bool,
    next_number: u64,
}

impl<R: Read> Lines<R> {
    /// It has its own buffer.
    pub fn new(input: R) -> Self {
        let input = BufReader::new(DecodeReaderBytesBuilder::new().build(input));
        Self { input, bytes: Vec::new(), is_after_carriage_return: false, next_number: 1 }
    }

    /// Appends the next line with its `\n`, and returns its number. A long line that begins with a
    /// bracket comes in parts, each of which ends after `],` or `},`.
    pub(super) fn append_to(&mut self, text: &mut String) -> Result<Option<u64>, Error> {
        let (number, bytes) = (self.next_number, &mut self.bytes);
        bytes.clear();
        loop {
            let buffer = (self.input.fill_buf())
                .map_err(|error| Error::InvalidRequest(format!("cannot be read: {error}")))?;
            let Some(&first) = buffer.first() else {
                if bytes.is_empty() {
                    return Ok(None);
                }
                bytes.push(b'\n');
                break;
            };
            if std::mem::take(&mut self.is_after_carriage_return) && first == b'\n' {
                self.input.consume(1);
                continue;
            }
            let end = buffer.iter().position(|byte| matches!(byte, b'\n' | b'\r' | 0));
            let may_cut =
                bytes.len() > PART_BYTES && bytes[..4].iter().any(|it| b"[{".contains(it));
            let is_cut = |pair: &[u8]| matches!(pair, b"]," | b"},");
            let cut = (may_cut && end.is_none()).then(|| buffer.windows(2).position(is_cut));
            let length = cut.flatten().map(|at| at + 2).or(end).unwrap_or(buffer.len());
            bytes.extend(&buffer[..length]);
            let line_end = end.map(|end| buffer[end]);
            self.input.consume(length + usize::from(end.is_some()));
            if line_end == Some(0) {
                return Err(Error::malformed(number, "this is not text: it has a zero byte"));
            } else if bytes.len() > MAX_LINE_MEBIBYTES << 20 {
                let cause = format!("a line may have at most {MAX_LINE_MEBIBYTES} MiB");
                return Err(Error::malformed(number, cause));
            } else if line_end.is_some() {
                self.is_after_carriage_return = line_end == Some(b'\r');
                self.next_number += 1;
                bytes.push(b'\n');
                break;
            } else if cut.flatten().is_some() {
                break;
            }
        }
        match str::from_utf8(bytes) {
            Ok(line) => text.push_str(line),
            Err(_) => text.push_str(&String::from_utf8_lossy(bytes)),
        }
        Ok(Some(number))
    }

    /// All that is left, with `\n` for each line end.
    ///
    /// # Errors
    ///
    /// Fails if it is no text, or has more than this many mebibytes.
    pub fn rest(&mut self, most_mebibytes: usize) -> Result<String, Error> {
        let mut text = String::new();
        while self.append_to(&mut text)?.is_some() {
            if text.len() > most_mebibytes << 20 {
                let cause = format!("the text may have at most {most_mebibytes} MiB");
                return Err(Error::InvalidRequest(cause));
            }
        }
        Ok(text)
    }
}

/// The lines of what [`Lines::rest`] gave that are not blank, each with its number. As in CSV, a line
/// end inside a quoted cell does not end the line.
pub fn numbered(mut text: &str) -> impl Iterator<Item = (u64, &str)> + Clone {
    let mut next_number = 1;
    let all = std::iter::from_fn(move || {
        let mut line = text.split_inclusive('\n').next()?;
        if let Some((before, _)) = line.rsplit_once('"').filter(|_| has_open_quote(line))
            && (before.is_empty() || before.ends_with([',', ';', '\t']))
        {
            let mut below = text[line.len()..].split_inclusive('\n').scan(0, |length, line| {
                *length += line.len();
                Some((*length, line))
            });
            let closing = below.find(|(_, line)| has_open_quote(line));
            line = &text[..line.len() + closing.map_or(0, |(length, _)| length)];
        }
        let number = next_number;
        (text, next_number) = (&text[line.len()..], number + line.matches('\n').count() as u64);
        Some((number, line.trim_end_matches('\n')))
    });
    all.filter(|(_, line)| !line.trim().is_empty())
}

pub(super) fn has_open_quote(text: &str) -> bool {
    text.bytes().filter(|&byte| byte == b'"').count() % 2 == 1
}

/// The line up to its comment. That begins with `#`, `%` or `//`, outside quotes and apart from the
/// word before it, unless `is_data` says otherwise of the text before the sign and from it on.
pub fn without_comment(line: &str, is_data: impl Fn(&str, &str) -> bool) -> &str {
    let mut is_quoted = false;
    let signs = line.bytes().enumerate().filter(|(_, byte)| b"#%/\"".contains(byte));
    let mut parts = signs.map(|(at, _)| line.split_at(at));
    let comment = parts.find(|&(before, comment)| {
        is_quoted ^= comment.starts_with('"');
        let is_apart = before.chars().next_back().is_none_or(|c| c.is_whitespace() || c == ';');
        let has_sign = comment.starts_with(['#', '%']) || comment.starts_with("//");
        !is_quoted && is_apart && has_sign && !is_data(before, comment)
    });
    comment.map_or(line, |(before, _)| before)
}

/// Whether the line only draws a frame or a table's rule, as `+---+`, `|:--|` and `====` do.
pub fn is_rule(line: &str) -> bool {
    let is_corner = |c: char| "+=~".contains(c) || ('─'..='╿').contains(&c) && !BARS.contains(&c);
    line.chars().all(|c| is_corner(c) || c.is_whitespace() || "-_:|│┃║".contains(c))
        && (line.contains(is_corner) || line.contains('|') && line.contains("--"))
}

const BARS: [char; 4] = ['|', '│', '┃', '║'];

/// What stands between the cells of a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Separator {
    Tab,
    Semicolon,
    /// `|`, which may also frame the line.
    Bar,
    Comma,
    /// Any run of white space.
    Spaces,
}

thread_local! {
    /// One for each separator. Building one takes as long as reading a hundred lines.
    static CSV: RefCell<[csv_core::Reader; 5]> = RefCell::new(Separator::ORDER.map(|separator| {
        let mut builder = csv_core::ReaderBuilder::new();
        builder.delimiter(separator.sign() as u8).terminator(csv_core::Terminator::Any(0)).build()
    }));
}

impl Separator {
    /// Where a text has several, the first is its separator, and the others are inside its cells.
    pub const ORDER: [Self; 5] = [Self::Tab, Self::Semicolon, Self::Bar, Self::Comma, Self::Spaces];

    /// The first in the order that the line has outside quotes.
    pub fn of(line: &str) -> Self {
        Self::ORDER.into_iter().find(|it| it.is_in(line)).unwrap_or(Self::Spaces)
    }

    /// Whether the line has it outside quotes.
    pub fn is_in(self, line: &str) -> bool {
        // A quote inside a word, as in `5" pipe`, opens nothing.
        let (mut is_quoted, mut before) = (false, ' ');
        line.chars().any(|character| {
            is_quoted ^= character == '"' && (is_quoted || !before.is_alphanumeric());
            before = character;
            !is_quoted && self.matches(character)
        })
    }

    /// Its usual character.
    pub fn sign(self) -> char {
        ['\t', ';', '|', ',', ' '][self as usize]
    }

    fn matches(self, character: char) -> bool {
        match self {
            Self::Bar => BARS.contains(&character),
            Self::Spaces => character.is_whitespace(),
            _ => character == self.sign(),
        }
    }

    /// The line's cells, without their quotes and the spaces around them. An empty cell is a cell.
    pub fn cells(self, line: &str) -> impl Iterator<Item = Cow<'_, str>> + Clone {
        let is_padding = move |c: char| c.is_whitespace() && (c, self) != ('\t', Self::Tab);
        let mut line = line.trim_matches(is_padding);
        if self == Self::Bar {
            line = line.strip_prefix(BARS).unwrap_or(line);
            line = line.strip_suffix(BARS).unwrap_or(line);
        }
        let mut rest = Some(line);
        std::iter::from_fn(move || {
            let text = rest?.trim_start_matches(is_padding);
            let cell;
            (cell, rest) = match text.starts_with('"') {
                true => self.quoted_cell(text),
                false => match text.split_once(|c| self.matches(c)) {
                    Some((cell, rest)) => (cell.trim_end().into(), Some(rest)),
                    None => (text.trim_end().into(), None),
                },
            };
            Some(cell)
        })
    }

    /// The first cell, and the text after its separator if it has one.
    fn quoted_cell(self, text: &str) -> (Cow<'_, str>, Option<&str>) {
        CSV.with_borrow_mut(|readers| {
            let (reader, mut cell, mut used) = (&mut readers[self as usize], Vec::new(), 0);
            reader.reset();
            loop {
                let mut part = [0; 64];
                let (result, read, written) =
                    reader.read_field(&text.as_bytes()[used..], &mut part);
                cell.extend(&part[..written]);
                used += read;
                if let ReadFieldResult::Field { record_end } = result {
                    let cell = String::from_utf8_lossy(&cell).trim().to_owned();
                    return (cell.into(), (!record_end).then(|| &text[used..]));
                }
            }
        })
    }
}

/// Whether the character is one of the separators.
pub(super) fn is_separator(character: char) -> bool {
    character.is_whitespace() || matches!(character, ',' | ';') || BARS.contains(&character)
}

/// A piece of the input for a message: short, in quotes, and with control characters escaped.
pub fn excerpt(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{:?}…", &text[..end]),
        None => format!("{text:?}"),
    }
}
