//! A user's file, or standard input.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use queens::board::Reader;

use crate::cli::failure::Failure;
use crate::cli::output;

/// The bytes of a file, and its name for messages. `-` is standard input.
pub fn open(path: &Path) -> Result<(String, Box<dyn Read>), Failure> {
    let (name, bytes) = named(path);
    match bytes {
        Ok(bytes) => Ok((name, bytes)),
        Err(error) => Err(Failure::Usage(format!("cannot open {name}: {error}"))),
    }
}

/// The name and the whole text of what `open` opens: UTF-8, or UTF-16 with a byte order mark.
pub fn read_text(path: &Path, most_mebibytes: u64) -> Result<(String, String), Failure> {
    let ((name, bytes), mut text) = (named(path), String::new());
    let read = bytes.and_then(|bytes| {
        let mut bytes = bytes.take(most_mebibytes << 20);
        let read = DecodeReaderBytesBuilder::new().build(&mut bytes).read_to_string(&mut text);
        match bytes.limit() {
            0 => Err(io::Error::other(format!("it must have less than {most_mebibytes} MiB"))),
            _ => read,
        }
    });
    match read {
        Ok(_) => Ok((name, text)),
        Err(error) => Err(Failure::Usage(format!("cannot read {name}: {error}"))),
    }
}

fn named(path: &Path) -> (String, io::Result<Box<dyn Read>>) {
    if path == Path::new("-") {
        return ("standard input".into(), Ok(Box::new(io::stdin())));
    }
    let name = output::Text::from(path.display().to_string()).to_string();
    (name, File::open(path).map(|file| Box::new(file) as _))
}

/// A reader that knows its name, for messages.
pub struct Input {
    pub name: String,
    pub reader: Reader<Box<dyn Read>>,
}

impl Input {
    pub fn open(path: &Path) -> Result<Self, Failure> {
        open(path).map(|(name, bytes)| Self { name, reader: Reader::new(bytes) })
    }

    /// Boards that were given in place of a file.
    pub fn of_text(text: &str) -> Self {
        let bytes = io::Cursor::new(text.to_owned());
        Self { name: "the board".into(), reader: Reader::new(Box::new(bytes)) }
    }

    /// Says so if a title was skipped. Call it once, after the first read.
    pub fn note_title(&self) {
        if let Some((line, title)) = self.reader.title() {
            output::message("note", format!("skipped line {line} as a title: {title:?}"));
        }
    }

    pub fn failure(&self, cause: impl std::fmt::Display) -> Failure {
        Failure::Usage(format!("{}: {cause}", self.name))
    }
}
