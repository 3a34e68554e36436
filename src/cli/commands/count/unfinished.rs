//! JSON and CSV for work that has no count: a shard, or a merge that lacks units.

use std::io::{self, Write};

use queens::checkpoint::{Merge, ShardRun};
use queens::{Engine, Problem, Verdict};
use serde::Serialize;

use super::variant::VariantFields;
use crate::cli::output::{Format, Report, Stream};

/// Begins with the fields of a count, so that one script can read both.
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
    units: usize,
    units_done: usize,
    device: Option<String>,
    #[serde(skip)]
    variant: Option<VariantFields>,
}

#[derive(Serialize)]
struct WithCommands<'a> {
    #[serde(flatten)]
    record: &'a Unfinished,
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
        [(self.record, self.variant.as_slice())]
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
        stream.push(&WithCommands { record: self, variant: &self.variant, commands })?;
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

impl From<&ShardRun> for Unfinished {
    fn from(run: &ShardRun) -> Self {
        Self {
            seconds: Some(run.elapsed.as_secs_f64()),
            kernel: Some(run.kernel.name()),
            threads: run.threads,
            shard: Some(run.shard.to_string()),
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
            ..Self::of(merge.problem(), merge.engine())
        }
    }
}
