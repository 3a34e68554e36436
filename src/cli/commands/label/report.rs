//! A labeling as a table, as JSON and for Graphviz.

use std::io::{self, Write};
use std::time::Duration;

use queens::apply::label::{Digraph, Labeling};
use serde::{Serialize, Serializer};

use crate::cli::output::sheet::{Align, Sheet};
use crate::cli::output::{Report, Text};

pub enum Answer<'a> {
    Labeled(&'a Labeling),
    Impossible(String),
    GaveUp(String),
}

#[derive(Serialize)]
pub struct LabelReport<'a> {
    status: &'static str,
    reason: Option<String>,
    method: Option<&'static str>,
    vertices: usize,
    labels: Option<Labels<'a>>,
    arcs: Vec<[&'a str; 2]>,
    seconds: f64,
}

/// From each name to its number, in the digraph's order.
struct Labels<'a>(Vec<(&'a str, usize)>);

impl Serialize for Labels<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().copied())
    }
}

impl<'a> LabelReport<'a> {
    pub fn new(digraph: &'a Digraph, answer: Answer<'a>, elapsed: Duration) -> Self {
        let (status, reason, labeling) = match answer {
            Answer::Labeled(labeling) => ("labeled", None, Some(labeling)),
            Answer::Impossible(reason) => ("impossible", Some(reason), None),
            Answer::GaveUp(reason) => ("gave up", Some(reason), None),
        };
        let names = digraph.names();
        let with_names = |labeling: &Labeling| {
            Labels(names.iter().map(String::as_str).zip(labeling.labels.iter().copied()).collect())
        };
        Self {
            status,
            reason,
            method: labeling.map(|labeling| labeling.method),
            vertices: names.len(),
            labels: labeling.map(with_names),
            arcs: digraph.arcs().iter().map(|arc| arc.map(|end| names[end].as_str())).collect(),
            seconds: elapsed.as_secs_f64(),
        }
    }

    /// Each vertex shows its name above its label.
    pub fn write_dot(&self, out: &mut impl Write) -> io::Result<()> {
        let Some(Labels(labels)) = &self.labels else { return Ok(()) };
        writeln!(out, "digraph {{")?;
        for (name, label) in labels {
            // Only in a label does Graphviz read entities.
            let (id, shown) = (escape(name), escape(&name.replace('&', "&amp;")));
            writeln!(out, "  \"{id}\" [label=\"{shown}\\n{label}\"];")?;
        }
        for [tail, head] in &self.arcs {
            writeln!(out, "  \"{}\" -> \"{}\";", escape(tail), escape(head))?;
        }
        writeln!(out, "}}")
    }
}

/// For the inside of DOT's double quotes. Different names stay different.
fn escape(name: &str) -> String {
    let mut escaped = String::new();
    for sign in name.chars() {
        if matches!(sign, '"' | '\\' | '\u{fffe}' | '\u{ffff}') || sign.is_control() {
            escaped.extend(sign.escape_default());
        } else {
            escaped.push(sign);
        }
    }
    escaped
}

impl Report for LabelReport<'_> {
    fn write_text(&self, out: &mut impl Write) -> io::Result<()> {
        let Some(Labels(labels)) = &self.labels else { return Ok(()) };
        let row =
            |&(name, label): &(&str, usize)| [label.to_string(), Text::from(name).to_string()];
        let columns = [("label", Align::Right), ("vertex", Align::Left)];
        Sheet { columns, rows: labels.iter().map(row).collect() }.write_text(out)
    }
}
