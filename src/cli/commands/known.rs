//! `queens known`

use std::io::{self, Write};
use std::ops::RangeInclusive;

use queens::variant::{Shape, Variant};
use queens::{MAX_N, Problem, Published};
use serde::Serialize;

use super::count::verdict::provenance;
use crate::cli::args::{self, SequenceFormat, Size, VariantArgs};
use crate::cli::failure::Failure;
use crate::cli::output::sheet::{Align, Sheet};
use crate::cli::output::{self, Column, Report, Stream, Table};

/// Print the published figures and their sources, without computing anything
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The side of the board, from 0 to 32, or a range that includes both ends [default: the whole
    /// sequence, or the list of the sequences if none is named]
    #[arg(value_name = "N|A..B", allow_negative_numbers = true, value_parser = args::sizes)]
    sizes: Option<Size<RangeInclusive<u32>>>,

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
  queens known
  queens known A032522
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
            (Some(table), None) => {
                table.write_row(out, &[n.as_str(), "-", "this program has no figure"])
            }
            (Some(table), Some(published)) => {
                let source = format!("{}, not computed", provenance(published));
                table.write_row(out, &[n, published.count.to_string(), source])
            }
        }
    }
}

#[derive(Serialize)]
struct SequenceList(Vec<ListedSequence>);

#[derive(Serialize)]
struct ListedSequence {
    sequence: &'static str,
    first_n: u32,
    last_n: u32,
    description: &'static str,
}

impl SequenceList {
    fn all() -> Self {
        let sequences = Published::sequences().iter().map(|sequence| ListedSequence {
            sequence: sequence.number(),
            first_n: *sequence.sizes().start(),
            last_n: *sequence.sizes().end(),
            description: sequence.description,
        });
        Self(sequences.collect())
    }
}

impl Report for SequenceList {
    fn write_text(&self, out: &mut impl Write) -> io::Result<()> {
        let row = |it: &ListedSequence| {
            [it.sequence.into(), format!("{}..{}", it.first_n, it.last_n), it.description.into()]
        };
        let columns = ["sequence", "n", "terms"].map(|title| (title, Align::Left));
        Sheet { columns, rows: self.0.iter().map(row).collect() }.write_text(out)?;
        writeln!(
            out,
            "\nThese are the terms that this program has from the OEIS.\n\
             `queens known A051906` prints them, and `queens count A051906 1..13` counts some."
        )
    }

    fn rows(&self) -> impl IntoIterator<Item: Serialize> {
        &self.0
    }
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let variant = args.variant.variant(args.sizes.as_ref().map_or(Shape::Square, |it| it.shape))?;
    let is_named =
        args.fundamental || args.variant.names_a_sequence() || variant != Variant::default();
    if args.sizes.is_none() && !is_named && args.format != SequenceFormat::Bfile {
        return output::print(args.format, &SequenceList::all());
    }
    let figure = |n| match Problem::new(n).with_variant(variant) {
        problem if args.fundamental => Published::of_fundamental(&problem),
        problem => Published::of(&problem),
    };
    let asked = args.sizes.as_ref().map(|sizes| sizes.n.clone());
    // A number of queens, or a second side, makes the plain problem of one n, but no sequence.
    let is_sequence = variant.queens.is_none() && !matches!(variant.shape, Shape::Rectangle { .. });
    let searched = if is_sequence { Some(0..=MAX_N) } else { asked.clone() };
    let known = Vec::from_iter(searched.into_iter().flatten().filter(|&n| figure(n).is_some()));
    let (Some(&first), Some(&last)) = (known.first(), known.last()) else {
        return Err(Failure::Usage(
            "this program has no published sequence for that problem; `queens known` lists those it has".into(),
        ));
    };
    let sizes = asked.unwrap_or(first..=last);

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
