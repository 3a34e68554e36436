//! `queens known`

use std::io::{self, Write};
use std::ops::RangeInclusive;

use queens::variant::Shape;
use queens::{MAX_N, Problem, Published};
use serde::Serialize;

use super::count::format::SequenceFormat;
use super::count::verdict::provenance;
use crate::cli::args::{self, Size, VariantArgs};
use crate::cli::failure::Failure;
use crate::cli::output::{self, Column, Report, Stream, Table};

/// Print the published figures and their sources, without computing anything
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The side of the board, from 0 to 32, or a range that includes both ends
    #[arg(value_name = "N|A..B", allow_negative_numbers = true, value_parser = args::sizes)]
    sizes: Size<RangeInclusive<u32>>,

    /// The classes of solutions under rotation and reflection
    #[arg(long)]
    fundamental: bool,

    /// The form of the output
    #[arg(long, value_enum, default_value_t = SequenceFormat::Text, ignore_case = true)]
    format: SequenceFormat,

    #[command(flatten)]
    variant: VariantArgs,
}

const EXAMPLES: &str = "\
Examples:
  queens known 20..29
  queens known 1..31 --toroidal --format bfile";

#[derive(Serialize)]
struct Term<'a> {
    n: u32,
    count: Option<String>,
    /// The figure for a cube, which is no count.
    #[serde(skip_serializing_if = "Option::is_none")]
    queens: Option<Option<u32>>,
    computed: bool,
    source: Option<&'static str>,
    confirmation: Option<&'static str>,
    #[serde(skip)]
    published: Option<Published>,
    /// `None` in a b-file.
    #[serde(skip)]
    table: Option<&'a Table>,
}

impl Report for Term<'_> {
    fn write_text(&self, out: &mut impl Write) -> io::Result<()> {
        let n = self.n.to_string();
        match (self.table, self.published) {
            (None, None) => Ok(()),
            (None, Some(published)) => writeln!(out, "{n} {}", published.count),
            (Some(table), None) => table.write_row(out, &[n.as_str(), "-", "none is known here"]),
            (Some(table), Some(published)) => {
                let source = format!("{}, not computed", provenance(published));
                table.write_row(out, &[n, published.count.to_string(), source])
            }
        }
    }
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let variant = args.variant.variant(args.sizes.shape)?;
    let figure = |n| match Problem::new(n).with_variant(variant) {
        problem if args.fundamental => Published::of_fundamental(&problem),
        problem => Published::of(&problem),
    };
    let (sizes, last) = (args.sizes.n.clone(), *args.sizes.n.end());
    // A number of queens, or a second side, makes the plain problem of one n, but no sequence.
    let is_sequence = variant.queens.is_none() && !matches!(variant.shape, Shape::Rectangle { .. });
    let mut anywhere = if is_sequence { 0..=MAX_N } else { sizes.clone() };
    if anywhere.all(|n| figure(n).is_none()) {
        let classes = if args.fundamental { "the classes of " } else { "" };
        let problem = variant.describe(last);
        return Err(Failure::Usage(format!(
            "no published sequence is known for {classes}{problem}"
        )));
    }

    let is_most = variant.queens_on(last).is_none();
    let digits = sizes.clone().filter_map(figure).map(|figure| figure.count.to_string().len());
    let table = Table::new([
        Column::number("n", 2),
        Column::number(if is_most { "queens" } else { "count" }, digits.max().unwrap_or(0)),
        Column::text("source", 0),
    ]);
    let mut stream = Stream::new(io::stdout().lock(), args.format);
    let table = (args.format != SequenceFormat::Bfile).then_some(&table);
    match table {
        Some(table) => stream = stream.under(table),
        // Standard output stays the same as that of a count, so that the two can be compared.
        None => {
            let mut sources: Vec<_> = sizes.clone().filter_map(figure).map(provenance).collect();
            sources.dedup();
            let sources = if sources.is_empty() { "none".into() } else { sources.join("; ") };
            output::message("note", format!("published figures, not computed. Sources: {sources}"));
        }
    }
    for (n, published) in sizes.map(|n| (n, figure(n))) {
        stream.push(&Term {
            n,
            count: published.filter(|_| !is_most).map(|figure| figure.count.to_string()),
            queens: is_most.then(|| published.map(|figure| figure.count as u32)),
            computed: false,
            source: published.map(|figure| figure.source),
            confirmation: published.map(|figure| figure.confirmation.description()),
            published,
            table,
        })?;
    }
    Ok(stream.finish()?)
}
