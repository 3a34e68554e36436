//! Text in columns. A `Sheet` has all its rows, and is written as text or as Markdown. A `Table`
//! knows its widths before its rows, so it can write each as it comes.

use std::io::{self, Write};

use super::message::Text;

#[derive(Clone, Copy, PartialEq)]
pub enum Align {
    Left,
    Right,
}

pub struct Sheet<const COLUMNS: usize> {
    pub columns: [(&'static str, Align); COLUMNS],
    pub rows: Vec<[String; COLUMNS]>,
}

impl<const COLUMNS: usize> Sheet<COLUMNS> {
    pub fn write_text(&self, out: &mut impl Write) -> io::Result<()> {
        let table = Table::new(std::array::from_fn::<_, COLUMNS, _>(|index| {
            let width = self.rows.iter().map(|row| row[index].chars().count()).max().unwrap_or(0);
            match self.columns[index] {
                (title, Align::Left) => Column::text(title, width),
                (title, Align::Right) => Column::number(title, width),
            }
        }));
        table.write_header(out)?;
        self.rows.iter().try_for_each(|row| table.write_row(out, row))
    }

    pub fn write_markdown(&self, out: &mut impl Write) -> io::Result<()> {
        let rules = self.columns.map(|(_, align)| if align == Align::Left { "---" } else { "--:" });
        writeln!(out, "| {} |", self.columns.map(|(title, _)| title).join(" | "))?;
        writeln!(out, "|{}|", rules.join("|"))?;
        self.rows.iter().try_for_each(|row| {
            writeln!(out, "| {} |", row.each_ref().map(|cell| markdown(cell)).join(" | "))
        })
    }
}

/// Warnings belong with a table that is pasted somewhere else.
pub fn markdown_warnings(out: &mut impl Write, warnings: &[String]) -> io::Result<()> {
    warnings.iter().try_for_each(|warning| writeln!(out, "\n**Warning:** {}.", markdown(warning)))
}

/// A column of a text table.
#[derive(Clone)]
pub struct Column {
    title: &'static str,
    width: usize,
    is_number: bool,
}

impl Column {
    /// Aligned right, and at least `width` wide.
    pub fn number(title: &'static str, width: usize) -> Self {
        Self { title, width: width.max(title.chars().count()), is_number: true }
    }

    /// Aligned left, and at least `width` wide.
    pub fn text(title: &'static str, width: usize) -> Self {
        Self { is_number: false, ..Self::number(title, width) }
    }
}

#[derive(Clone)]
pub struct Table {
    columns: Vec<Column>,
}

impl Table {
    pub fn new(columns: impl Into<Vec<Column>>) -> Self {
        Self { columns: columns.into() }
    }

    pub fn write_header(&self, out: &mut impl Write) -> io::Result<()> {
        self.write_line(out, self.columns.iter().map(|column| column.title))
    }

    pub fn write_row(&self, out: &mut impl Write, cells: &[impl AsRef<str>]) -> io::Result<()> {
        self.write_line(out, cells.iter().map(AsRef::as_ref))
    }

    fn write_line<'a>(
        &self,
        out: &mut impl Write,
        cells: impl Iterator<Item = &'a str>,
    ) -> io::Result<()> {
        let padded =
            self.columns.iter().zip(cells).map(|(&Column { width, is_number, .. }, cell)| {
                let cell = Text::from(cell);
                if is_number { format!("{cell:>width$}") } else { format!("{cell:<width$}") }
            });
        writeln!(out, "{}", padded.collect::<Vec<_>>().join("  ").trim_end())
    }
}

/// Writes labels and their values, one pair on each line.
pub fn fields(out: &mut impl Write, fields: &[(&str, String)]) -> io::Result<()> {
    let width = fields.iter().map(|(label, _)| label.chars().count()).max().unwrap_or(0);
    fields
        .iter()
        .try_for_each(|(label, value)| writeln!(out, "{label:<width$}  {}", Text::from(&**value)))
}

/// Text in which Markdown finds no mark-up, no HTML, no link and no end of a table's cell.
pub fn markdown(text: &str) -> String {
    let mut escaped = String::new();
    for sign in text.chars() {
        escaped.extend(r"\`*_[]<>|&~$@".contains(sign).then_some('\\'));
        escaped.push(sign);
    }
    escaped.replace("://", r"\://").replace("www.", r"www\.")
}
