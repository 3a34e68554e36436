//! Counts in each output format, and the exit status that their verdicts call for.

use std::io::{self, Write};

use queens::checkpoint::{Merge, ShareRun};
use queens::variant::{Shape, Turn};
use queens::{Count, Engine, Partial, Partials, Problem, Verdict};
use serde::Serialize;

use super::effort::{Effort, Totals};
use super::range;
use super::verdict::{burnside, by_theorem, fault, outside_oeis, provenance, verdict};
use crate::cli::args::ReportArgs;
use crate::cli::failure::Failure;
use crate::cli::output::{self, Column, Format, Report, Stream, Table};

/// Writes each count as it comes.
pub struct CountReport<W> {
    stream: Stream<W>,
    /// `None` if the counts are to be bare.
    table: Option<Table>,
    layout: Layout,
    counts: Vec<Count>,
    effort: Option<Effort>,
}

/// What all counts of one report have in common.
#[derive(Clone, Copy, Default)]
pub struct Layout {
    pub partials: Option<Partials>,
    pub is_bfile: bool,
    /// A range of a variant may have a plain count in it, which then gets the variant's fields too.
    pub is_variant: bool,
    largest_n: u32,
    size_width: usize,
}

impl Layout {
    /// For counts of these problems.
    pub fn of(problems: &[Problem]) -> Self {
        Self {
            is_variant: problems.iter().any(Problem::is_variant),
            largest_n: problems.iter().map(|problem| problem.n).max().unwrap_or(0),
            size_width: problems.iter().map(|problem| size(problem).len()).max().unwrap_or(0),
            ..Self::default()
        }
    }
}

/// `8`, or `8x10`.
fn size(problem: &Problem) -> String {
    match problem.variant.shape {
        Shape::Rectangle { columns } => format!("{}x{columns}", problem.n),
        _ => problem.n.to_string(),
    }
}

/// The fields of JSON and CSV. Counts are strings, because many JSON readers round above 2^53.
#[derive(Serialize)]
struct CountFields {
    n: u32,
    count: String,
    seconds: f64,
    engine: &'static str,
    kernel: Option<&'static str>,
    threads: usize,
    complete: bool,
    published: &'static str,
    confirmation: Option<&'static str>,
    burnside: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    black_rows: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    position: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    all: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    half_turn: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    quarter_turn: Option<String>,
    device: Option<String>,
}

#[derive(Serialize)]
struct Entry<'a> {
    #[serde(flatten)]
    fields: CountFields,
    #[serde(flatten)]
    variant: Option<VariantFields>,
    #[serde(skip_serializing_if = "Option::is_none")]
    partials: Option<Vec<Part>>,
    #[serde(flatten)]
    effort: Option<&'a Effort>,
    #[serde(skip)]
    count: &'a Count,
    #[serde(skip)]
    by: Option<Partials>,
    #[serde(skip)]
    table: Option<&'a Table>,
    #[serde(skip)]
    is_bfile: bool,
}

/// A line of CSV.
#[derive(Serialize)]
#[serde(untagged)]
enum Row<'a> {
    Whole(&'a CountFields, &'a [VariantFields]),
    Part(&'a CountFields, &'a Part),
    Merged(&'a CountFields, &'a [VariantFields], &'a Totals),
}

#[derive(Serialize)]
struct Part {
    part: u32,
    part_count: String,
}

impl<W: Write> CountReport<W> {
    pub fn new(out: W, args: &ReportArgs, layout: Layout) -> Self {
        // Q(n) has at most this many digits, for every n that can be counted. Fewer queens have more.
        let digits =
            (layout.largest_n as usize * 3 / 4).max(if layout.is_variant { 12 } else { 0 });
        let part_titles = if layout.partials.is_some() { "black queens 32".len() } else { 0 };
        let table = Table::new([
            Column::number("n", part_titles.max(layout.size_width).max(2)),
            Column::number("count", digits),
            Column::number("time", 8),
            Column::text("verdict", 0),
        ]);
        let stream = Stream::new(out, args.format);
        let (stream, table) = match args.format {
            Format::Text if args.quiet || layout.is_bfile => (stream, None),
            _ => (stream.under(&table), Some(table)),
        };
        Self { stream, table, layout, counts: Vec::new(), effort: None }
    }

    /// For the count of a merge.
    pub fn with_effort(self, effort: Effort) -> Self {
        Self { effort: Some(effort), ..self }
    }

    pub fn push(&mut self, count: &Count) -> Result<(), Failure> {
        self.counts.push(count.clone());
        let (Layout { partials: by, is_variant, is_bfile, .. }, table) =
            (self.layout, self.table.as_ref());
        let partials =
            by.map(|by| count.partials.iter().map(|&part| Part::new(by, part)).collect());
        let variant = is_variant.then(|| VariantFields::new(&count.problem, Some(count.queens)));
        let (fields, effort) = (count.into(), self.effort.as_ref());
        self.stream.push(&Entry {
            fields,
            variant,
            partials,
            effort,
            count,
            by,
            table,
            is_bfile,
        })?;
        let summary = effort.filter(|_| table.is_some()).map(Effort::summary);
        Ok(summary.map_or(Ok(()), |summary| self.stream.remark(&summary))?)
    }

    pub fn counts(&self) -> &[Count] {
        &self.counts
    }

    /// Ends a table for people with the sum of its verdicts. Programs read each count's own.
    pub fn summarise(&mut self) -> Result<(), Failure> {
        if self.table.is_some() {
            self.stream.remark(&range::summary(&self.counts))?;
        }
        Ok(())
    }

    /// Ends the output, also when `outcome` says that the run was cut short. A mismatch outranks
    /// every other failure, so that nothing can hide it.
    pub fn finish(self, outcome: Result<(), Failure>) -> Result<(), Failure> {
        let closed = self.stream.finish();
        let faults: Vec<_> = self.counts.iter().filter_map(fault).collect();
        if !faults.is_empty() {
            return Err(Failure::Failed(faults.join("\n")));
        }
        outcome.and(closed.map_err(Failure::from))
    }
}

impl Report for Entry<'_> {
    fn write_text(&self, out: &mut impl Write) -> io::Result<()> {
        let Some(table) = self.table else { return self.write_bare(out) };
        let (CountFields { count, seconds, .. }, size) = (&self.fields, size(&self.count.problem));
        let cells = [size, count.clone(), output::duration(*seconds), verdict(self.count)];
        table.write_row(out, &cells)?;
        let label = if self.by == Some(Partials::FirstRow) { "column" } else { "black queens" };
        self.partials.iter().flatten().try_for_each(|Part { part, part_count }| {
            table.write_row(out, &[&format!("{label} {part:>2}"), part_count])
        })
    }

    fn rows(&self) -> impl IntoIterator<Item: Serialize> {
        let (fields, variant) = (&self.fields, self.variant.as_slice());
        match (&self.partials, self.effort) {
            (Some(parts), _) => parts.iter().map(|part| Row::Part(fields, part)).collect(),
            (_, Some(effort)) => vec![Row::Merged(fields, variant, &effort.totals)],
            _ => vec![Row::Whole(fields, variant)],
        }
    }
}

impl Entry<'_> {
    fn write_bare(&self, out: &mut impl Write) -> io::Result<()> {
        if let Some(published) = outside_oeis(self.count) {
            let (n, source) = (self.count.problem.n, provenance(published));
            output::message("note", format!("the figure for n = {n} is from {source}"));
        }
        if let Some(theorem) = self.count.theorem {
            output::message(
                "note",
                format!("n = {} gives {}", self.count.problem.n, by_theorem(theorem)),
            );
        }
        if self.is_bfile {
            return writeln!(out, "{} {}", self.count.problem.n, self.count.term());
        }
        let Some(parts) = &self.partials else { return writeln!(out, "{}", self.fields.count) };
        let counts: Vec<_> = parts.iter().map(|part| part.part_count.as_str()).collect();
        writeln!(out, "{}", counts.join(" "))
    }
}

impl From<&Count> for CountFields {
    fn from(count: &Count) -> Self {
        Self {
            n: count.problem.n,
            count: count.solutions.to_string(),
            seconds: count.elapsed.as_secs_f64(),
            engine: count.engine.name(),
            kernel: (count.threads > 0).then(|| count.kernel.name()),
            threads: count.threads,
            complete: true,
            published: count.verdict().name(),
            confirmation: count.published.map(|published| published.confirmation.description()),
            burnside: burnside(count),
            black_rows: count.problem.black_rows.map(|mask| format!("{mask:#x}")),
            position: count.problem.position.as_ref().map(ToString::to_string),
            all: count.fundamental.map(|counts| counts.all.to_string()),
            half_turn: count.fundamental.map(|counts| counts.half_turn.to_string()),
            quarter_turn: count.fundamental.map(|counts| counts.quarter_turn.to_string()),
            device: (count.threads > 0).then(|| count.device.to_string()),
        }
    }
}

impl Part {
    fn new(by: Partials, partial: Partial) -> Self {
        // People count columns from 1.
        Self {
            part: partial.index + u32::from(by == Partials::FirstRow),
            part_count: partial.solutions.to_string(),
        }
    }
}

/// The fields that say which variant a result is of. The plain problem has none of them.
#[derive(Serialize)]
struct VariantFields {
    shape: &'static str,
    /// The number of columns, as `n` is of rows.
    width: u32,
    toroidal: bool,
    piece: &'static str,
    symmetry: Option<&'static str>,
    queens: Option<u32>,
    theorem: Option<&'static str>,
}

impl VariantFields {
    /// `most` is the number of queens that fit a cube, if that is known.
    fn new(&Problem { n, variant, .. }: &Problem, most: Option<u32>) -> Self {
        Self {
            shape: variant.shape.name(),
            width: variant.shape.sides(n)[2],
            toroidal: variant.toroidal,
            piece: variant.piece.name(),
            symmetry: variant.symmetry.map(Turn::name),
            queens: variant.queens_on(n).or(most),
            theorem: variant.theorem(n),
        }
    }

    fn unless_plain(problem: &Problem, most: Option<u32>) -> Option<Self> {
        problem.is_variant().then(|| Self::new(problem, most))
    }
}

/// JSON and CSV for work that has no count: a shard, a range, or a merge that lacks units.
/// It begins with the fields of a count, so that one script can read both.
#[derive(Default, Serialize)]
pub struct Unfinished {
    n: u32,
    count: (),
    seconds: Option<f64>,
    engine: &'static str,
    kernel: Option<&'static str>,
    threads: usize,
    complete: bool,
    published: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    black_rows: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    position: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    shard: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    range: Option<String>,
    units: usize,
    units_done: usize,
    device: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    units_counted_twice: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sha256: Option<String>,
    #[serde(skip)]
    variant: Option<VariantFields>,
}

#[derive(Serialize)]
struct WithCommands<'a> {
    #[serde(flatten)]
    fields: &'a Unfinished,
    #[serde(flatten)]
    variant: &'a Option<VariantFields>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    commands: &'a [String],
}

impl Report for WithCommands<'_> {
    /// Nothing, because anything on standard output could be taken for a count.
    fn write_text(&self, _: &mut impl Write) -> io::Result<()> {
        Ok(())
    }

    fn rows(&self) -> impl IntoIterator<Item: Serialize> {
        [(self.fields, self.variant.as_slice())]
    }
}

impl Unfinished {
    pub fn write(
        &self,
        out: &mut impl Write,
        format: Format,
        commands: &[String],
    ) -> io::Result<()> {
        let mut stream = Stream::new(out, format);
        stream.push(&WithCommands { fields: self, variant: &self.variant, commands })?;
        stream.finish()
    }

    fn of(problem: &Problem, engine: Engine) -> Self {
        Self {
            n: problem.n,
            engine: engine.name(),
            published: Verdict::Unknown.name(),
            black_rows: problem.black_rows.map(|mask| format!("{mask:#x}")),
            position: problem.position.as_ref().map(ToString::to_string),
            variant: VariantFields::unless_plain(problem, None),
            ..Self::default()
        }
    }
}

impl From<&ShareRun> for Unfinished {
    fn from(run: &ShareRun) -> Self {
        Self {
            seconds: Some(run.elapsed.as_secs_f64()),
            kernel: Some(run.kernel.name()),
            threads: run.threads,
            shard: run.share.shard().map(|shard| shard.to_string()),
            range: run.share.range().map(|range| range.to_string()),
            units: run.units,
            units_done: run.units,
            device: Some(run.device.to_string()),
            ..Self::of(&run.problem, run.engine)
        }
    }
}

impl From<&Merge> for Unfinished {
    fn from(merge: &Merge) -> Self {
        Self {
            units: merge.units(),
            units_done: merge.units_done(),
            units_counted_twice: Some(merge.units_counted_twice()),
            sha256: Some(merge.hash().to_string()),
            ..Self::of(merge.problem(), merge.engine())
        }
    }
}

#[cfg(test)]
mod tests {
    use queens::Published;

    use super::*;

    /// The output and the outcome for a count of n that came to the published figure plus `error`.
    fn report(n: u32, error: u128, format: Format) -> (String, Result<(), Failure>) {
        let mut count = queens::Counter::new(1).run().unwrap();
        count.problem.n = n;
        count.published = Published::solutions(n);
        count.solutions = count.published.map_or(0, |published| published.count) + error;
        let mut out = Vec::new();
        let layout = Layout::of(&[Problem::new(n)]);
        let mut report = CountReport::new(&mut out, &ReportArgs { format, quiet: false }, layout);
        let pushed = report.push(&count);
        let outcome = report.finish(pushed);
        (String::from_utf8(out).unwrap(), outcome)
    }

    #[test]
    fn a_mismatch_is_loud_and_fails_in_every_format() {
        for format in [Format::Text, Format::Json, Format::Csv] {
            let (text, outcome) = report(8, 1, format);
            assert!(text.to_lowercase().contains("mismatch"), "{text}");
            let failure = outcome.unwrap_err();
            assert_eq!(failure.status(), 1);
            assert!(format!("{failure:?}").contains("counted 93, against 92"));
        }
    }

    #[test]
    fn records_say_how_well_confirmed_they_are_in_every_format() {
        for format in [Format::Text, Format::Json, Format::Csv] {
            assert!(report(28, 0, format).0.contains("two programs agree"));
            let (text, outcome) = report(29, 0, format);
            assert!(text.contains("unconfirmed") && text.contains("28898919943828158328"));
            assert!(outcome.is_ok());
            assert!(format!("{:?}", report(29, 8, format).1).contains("Either side may be wrong"));
        }
    }

    #[test]
    fn an_unpublished_count_is_no_failure() {
        let (text, outcome) = report(30, 8, Format::Json);
        assert!(text.contains(r#""published":"unknown""#));
        assert!(outcome.is_ok());
        assert!(report(30, 8, Format::Text).0.contains("weak check"));
    }

    #[test]
    fn an_unpublished_count_fails_if_it_is_wrong_modulo_8() {
        for (format, word) in
            [(Format::Text, "WRONG"), (Format::Json, "fail"), (Format::Csv, "fail")]
        {
            let (text, outcome) = report(30, 5, format);
            assert!(text.contains(word), "{text}");
            assert_eq!(outcome.unwrap_err().status(), 1);
        }
    }
}
