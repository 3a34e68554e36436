//! A comparison in each output format. The files are ranked, and two also stand side by side.

use std::io::{self, Write};

use serde::{Serialize, Serializer};

use super::{Comparison, Entry, Pair, Side, Verdict};
use crate::cli::commands::bench::Markdown;
use crate::cli::commands::bench::score::{Threads, by_engine, leading, titles};
use crate::cli::output::sheet::Align::{Left, Right};
use crate::cli::output::sheet::{self, Sheet};
use crate::cli::output::{Report, Text, markdown, millions, percent};

/// The fields of JSON and CSV.
#[derive(Serialize)]
struct PairRow<'a> {
    workload: &'a Text,
    workload_version: u32,
    kernel_a: &'a Text,
    kernel_b: &'a Text,
    threads_a: usize,
    threads_b: usize,
    median_a: f64,
    median_b: f64,
    ratio: f64,
    noise: Option<f64>,
    faster: &'static str,
    file_a: &'a Text,
    file_b: &'a Text,
    label_a: Option<&'a Text>,
    label_b: Option<&'a Text>,
    one_thread_score_a: Option<f64>,
    one_thread_score_b: Option<f64>,
    all_threads_score_a: Option<f64>,
    all_threads_score_b: Option<f64>,
}

impl<'a> PairRow<'a> {
    /// `scores` has each file's scores on one thread and on all.
    fn new(pair: &Pair<'a>, scores: &[[Option<f64>; 2]]) -> Self {
        let Pair { a, b } = pair;
        let [of_a, of_b] = [a.score.first(), b.score.first()];
        let [one_thread_score_a, all_threads_score_a] = scores[a.side.place];
        let [one_thread_score_b, all_threads_score_b] = scores[b.side.place];
        Self {
            workload: &of_a.workload,
            workload_version: of_a.workload_version,
            kernel_a: &of_a.kernel,
            kernel_b: &of_b.kernel,
            threads_a: of_a.threads,
            threads_b: of_b.threads,
            median_a: a.score.rate(),
            median_b: b.score.rate(),
            ratio: pair.ratio(),
            noise: pair.noise(),
            faster: match pair.verdict() {
                Verdict::A => "a",
                Verdict::B => "b",
                Verdict::WithinTheNoise => "neither",
                Verdict::TooFewRuns | Verdict::Doubtful => "unknown",
            },
            file_a: &a.side.file,
            file_b: &b.side.file,
            label_a: a.side.benchmark.label.as_ref(),
            label_b: b.side.benchmark.label.as_ref(),
            one_thread_score_a,
            one_thread_score_b,
            all_threads_score_a,
            all_threads_score_b,
        }
    }
}

impl Serialize for Comparison {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.rows())
    }
}

impl Report for Comparison {
    fn write_text(&self, out: &mut impl Write) -> io::Result<()> {
        self.ranking().write_text(out)?;
        self.basis().map_or(Ok(()), |basis| writeln!(out, "\n{basis}"))?;
        writeln!(out)?;
        let [a, b] = &self.sides[..] else { return self.machines().write_text(out) };
        side_by_side([a, b]).write_text(out)?;
        writeln!(out)?;
        self.table([a, b]).write_text(out)
    }

    /// Each file against each later one or, if it is alone, against itself.
    fn rows(&self) -> impl IntoIterator<Item: Serialize> {
        let (sides, [row_by_row, _]) = (&self.sides, by_engine(&self.workloads()));
        let scores = Vec::from_iter(sides.iter().map(|side| {
            let rate = |threads| Some(side.benchmark.score(&row_by_row, threads)?.rate());
            [Threads::One, Threads::All].map(rate)
        }));
        let later = |a: &Side| &sides[a.place + usize::from(sides.len() > 1)..];
        (sides.iter().flat_map(move |a| later(a).iter().flat_map(move |b| self.pairs([a, b]))))
            .map(move |pair| PairRow::new(&pair, &scores))
    }
}

impl Markdown for Comparison {
    fn write_markdown(&self, out: &mut impl Write) -> io::Result<()> {
        self.ranking().write_markdown(out)?;
        self.basis().map_or(Ok(()), |basis| writeln!(out, "\n{}", markdown(&basis)))?;
        writeln!(out)?;
        if let [a, b] = &self.sides[..] {
            side_by_side([a, b]).write_markdown(out)?;
            writeln!(out)?;
            self.table([a, b]).write_markdown(out)?;
        } else {
            self.machines().write_markdown(out)?;
        }
        sheet::markdown_warnings(out, &self.warnings())
    }
}

impl Comparison {
    /// By the score and then, unless two files stand side by side, by each workload.
    fn ranking(&self) -> Sheet<7> {
        let (workloads, scored) = (self.workloads(), leading(&self.workloads()));
        let title = if scored.len() > 1 { "score".into() } else { titles(&scored) };
        let mut rankings = Vec::from(self.rankings(&title, &scored));
        for one in workloads.chunks(1).filter(|one| self.sides.len() != 2 && titles(one) != title) {
            rankings.extend(self.rankings(&titles(one), one));
        }
        let mut rows = Vec::new();
        for (title, entries) in &rankings {
            rows.extend(entries.iter().enumerate().map(
                |(place, entry @ Entry { side, score })| {
                    let pair = entries
                        .get(place + 1)
                        .map(|next| Pair { a: entry.clone(), b: next.clone() });
                    [
                        if place == 0 { title.clone() } else { String::new() },
                        format!("{}: {}", side.letter(), side.name()),
                        score.first().threads_text(),
                        millions(score.rate()),
                        percent(score.rate() / entries[0].score.rate()),
                        pair.as_ref().and_then(Pair::noise).map(percent).unwrap_or_default(),
                        pair.as_ref().map(verdict).unwrap_or_default(),
                    ]
                },
            ));
        }
        let columns = [
            ("ranking", Left),
            ("result", Left),
            ("threads", Right),
            ("M solutions/s", Right),
            ("of best", Right),
            ("noise", Right),
            ("against the next", Left),
        ];
        Sheet { columns, rows }
    }

    fn machines(&self) -> Sheet<6> {
        let row = |side @ Side { benchmark, .. }: &Side| {
            let mut kernels: Vec<_> =
                benchmark.results.iter().map(|of| of.kernel.to_string()).collect();
            kernels.dedup();
            [
                side.letter(),
                side.file.to_string(),
                benchmark.machine.processor(),
                benchmark.machine.cores(),
                kernels.join(", "),
                benchmark.release(),
            ]
        };
        let columns =
            ["", "file", "processor", "cores", "kernels", "program"].map(|title| (title, Left));
        Sheet { columns, rows: self.sides.iter().map(row).collect() }
    }

    fn table(&self, sides: [&Side; 2]) -> Sheet<8> {
        let both = |a: String, b: String| if a == b { a } else { format!("{a}, {b}") };
        let row = |pair @ Pair { a, b }: &Pair| {
            let (of_a, of_b) = (a.score.first(), b.score.first());
            [
                of_a.title(),
                both(of_a.kernel.to_string(), of_b.kernel.to_string()),
                both(of_a.threads_text(), of_b.threads_text()),
                millions(a.score.rate()),
                millions(b.score.rate()),
                format!("{:.3}", pair.ratio()),
                pair.noise().map_or("-".into(), percent),
                verdict(pair),
            ]
        };
        let columns = [
            ("workload", Left),
            ("kernel", Left),
            ("threads", Right),
            ("A (M/s)", Right),
            ("B (M/s)", Right),
            ("B / A", Right),
            ("noise", Right),
            ("verdict", Left),
        ];
        Sheet { columns, rows: self.pairs(sides).iter().map(row).collect() }
    }
}

fn side_by_side([a, b]: [&Side; 2]) -> Sheet<3> {
    let files = ["file".into(), a.file.to_string(), b.file.to_string()];
    let facts = a.benchmark.facts().into_iter().zip(b.benchmark.facts());
    let stated = facts.filter(|((_, a), (_, b))| !(a.is_empty() && b.is_empty()));
    let rows = stated.map(|((label, a), (_, b))| [label.into(), a, b]);
    Sheet {
        columns: [("", Left), ("A", Left), ("B", Left)],
        rows: [files].into_iter().chain(rows).collect(),
    }
}

fn verdict(pair: &Pair) -> String {
    match pair.verdict() {
        Verdict::A => format!("{} is faster", pair.a.side.letter()),
        Verdict::B => format!("{} is faster", pair.b.side.letter()),
        Verdict::WithinTheNoise => "within the noise".into(),
        Verdict::TooFewRuns => "too few runs to tell".into(),
        Verdict::Doubtful => "in doubt: see the warnings".into(),
    }
}
