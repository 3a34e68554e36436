//! The one way from a result to text, JSON or CSV: `print` for one, and a `Stream` for many.

use std::io::{self, BufWriter, Write};

use serde::Serialize;

use super::message::Text;
use super::sheet::Table;
use super::stdout;
use crate::cli::failure::Failure;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
    Csv,
}

/// For a result that is no table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum TextOrJson {
    Text,
    Json,
}

impl From<TextOrJson> for Format {
    fn from(format: TextOrJson) -> Self {
        match format {
            TextOrJson::Text => Self::Text,
            TextOrJson::Json => Self::Json,
        }
    }
}

/// A result. Its serialised fields are its JSON.
///
/// An integer that can pass 2^53 is a string of digits, because many JSON readers would round it.
pub trait Report: Serialize {
    fn write_text(&self, out: &mut impl Write) -> io::Result<()>;

    /// Its lines of CSV, which cannot nest.
    fn rows(&self) -> impl IntoIterator<Item: Serialize> {
        [self]
    }
}

/// Writes one result to standard output.
pub fn print(format: impl Into<Format>, report: &impl Report) -> Result<(), Failure> {
    let mut out = BufWriter::new(stdout());
    write(&mut out, format.into(), report)?;
    Ok(out.flush()?)
}

pub fn write(out: &mut impl Write, format: Format, report: &impl Report) -> io::Result<()> {
    match format {
        Format::Text => report.write_text(out),
        Format::Csv => out.write_all(&csv_lines(report.rows(), true)?),
        Format::Json => {
            serde_json::to_writer_pretty(&mut *out, report)?;
            writeln!(out)
        }
    }
}

/// Results that are written as they come: a JSON array with one on each line, or rows under one header.
pub struct Stream<W> {
    out: W,
    format: Format,
    table: Option<Table>,
    has_begun: bool,
}

impl<W: Write> Stream<W> {
    pub fn new(out: W, format: impl Into<Format>) -> Self {
        Self { out, format: format.into(), table: None, has_begun: false }
    }

    /// Puts this table's header above the first result, in text.
    pub fn under(self, table: &Table) -> Self {
        Self { table: Some(table.clone()), ..self }
    }

    pub fn push(&mut self, report: &impl Report) -> io::Result<()> {
        let (out, is_first) = (&mut self.out, !std::mem::replace(&mut self.has_begun, true));
        match self.format {
            Format::Text => {
                self.table.take().map_or(Ok(()), |table| table.write_header(out))?;
                report.write_text(out)
            }
            Format::Csv => out.write_all(&csv_lines(report.rows(), is_first)?),
            Format::Json => {
                out.write_all(if is_first { b"[\n  " } else { b",\n  " })?;
                serde_json::to_writer(&mut *out, report)?;
                // The line has no end yet, so nothing else would send it on.
                out.flush()
            }
        }
    }

    /// A paragraph below the results, for people. Programs read each result's own fields.
    pub fn remark(&mut self, text: &str) -> io::Result<()> {
        if self.format == Format::Text && self.has_begun {
            writeln!(self.out, "\n{text}")?;
        }
        Ok(())
    }

    /// Ends the output, also of work that failed. With no result, it stays empty.
    pub fn finish(mut self) -> io::Result<()> {
        if self.format == Format::Json && self.has_begun {
            self.out.write_all(b"\n]\n")?;
        }
        self.out.flush()
    }

    /// Ends the output of work for which no result is an answer too.
    pub fn finish_even_if_empty(mut self) -> io::Result<()> {
        if self.format == Format::Json && !self.has_begun {
            self.out.write_all(b"[]\n")?;
        }
        self.finish()
    }
}

/// CSV in which text stays text. The first row's field names make the header.
fn csv_lines(rows: impl IntoIterator<Item: Serialize>, with_header: bool) -> io::Result<Vec<u8>> {
    let mut plain = csv::WriterBuilder::new().has_headers(with_header).from_writer(Vec::new());
    rows.into_iter().try_for_each(|row| plain.serialize(row))?;
    let plain = plain.into_inner().map_err(|error| error.into_error())?;

    // The crate shows a record's cells only when it reads them.
    let mut guarded = csv::Writer::from_writer(Vec::new());
    for row in csv::ReaderBuilder::new().has_headers(false).from_reader(&plain[..]).records() {
        guarded.write_record(row?.iter().map(as_text))?;
    }
    guarded.into_inner().map_err(|error| error.into_error())
}

/// A cell that no spreadsheet takes for a formula, and no terminal for a command.
fn as_text(cell: &str) -> String {
    let cell = Text::from(cell).to_string();
    let is_negative_number = cell.starts_with('-') && cell.parse().is_ok_and(f64::is_finite);
    let is_formula = cell.trim_start().starts_with(['=', '+', '-', '@']) && !is_negative_number;
    if is_formula { format!("'{cell}") } else { cell }
}

#[test]
fn formulas_become_text_and_numbers_stay_numbers() {
    let row = ("=1+1", " @A1", "-2+3", "+x", -0.5, "a,\"b\"", None::<u32>, 1e-7);
    let expected = "'=1+1,' @A1,'-2+3,'+x,-0.5,\"a,\"\"b\"\"\",,1e-7\n";
    assert_eq!(String::from_utf8(csv_lines([row], false).unwrap()).unwrap(), expected);
}
