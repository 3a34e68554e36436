//! What stands behind a merged count: its runs, their time and hardware, and the hash of its values.

use std::collections::{BTreeMap, BTreeSet};

use queens::checkpoint::{Merge, Provenance};
use serde::Serialize;

use crate::cli::output::{self, Text, plural};

/// The part that fits in a line of CSV.
#[derive(Serialize)]
pub struct Totals {
    core_hours: Option<f64>,
    hardware: Option<String>,
    units_without_provenance: usize,
    units_counted_twice: usize,
    sha256: String,
}

#[derive(Serialize)]
pub struct Effort {
    #[serde(flatten)]
    pub totals: Totals,
    runs: Vec<Run>,
}

#[derive(Serialize)]
struct Run {
    started: String,
    shard: Option<String>,
    range: Option<String>,
    label: Option<Text>,
    version: Text,
    device: Text,
    kernel: Option<Text>,
    hardware: Text,
    threads: usize,
    units: usize,
    seconds: f64,
    cpu_seconds: f64,
    ended: bool,
}

impl From<&Provenance> for Run {
    fn from(run: &Provenance) -> Self {
        Self {
            started: humantime::format_rfc3339_seconds(run.started).to_string(),
            shard: run.share.shard().map(|shard| shard.to_string()),
            range: run.share.range().map(|range| range.to_string()),
            label: run.label.as_ref().map(|label| label.to_string().into()),
            version: run.version.as_str().into(),
            device: run.device.as_str().into(),
            kernel: run.kernel.as_deref().map(Text::from),
            hardware: run.hardware.as_str().into(),
            threads: run.threads,
            units: run.units,
            seconds: run.elapsed.as_secs_f64(),
            cpu_seconds: run.cpu_time.as_secs_f64(),
            ended: run.has_ended,
        }
    }
}

impl From<&Merge> for Effort {
    fn from(merge: &Merge) -> Self {
        let runs: Vec<Run> = merge.runs().map(Run::from).collect();
        let models: BTreeSet<_> = runs.iter().map(|run| run.hardware.to_string()).collect();
        let totals = Totals {
            core_hours: merge.core_hours(),
            hardware: models.into_iter().reduce(|list, model| format!("{list}; {model}")),
            units_without_provenance: merge.units_without_provenance(),
            units_counted_twice: merge.units_counted_twice(),
            sha256: merge.hash().to_string(),
        };
        Self { totals, runs }
    }
}

impl Effort {
    /// For people.
    pub fn summary(&self) -> String {
        let Totals { units_counted_twice, sha256, .. } = &self.totals;
        let twice =
            format!("Counted twice, with the same value: {}", plural(*units_counted_twice, "unit"));
        let hash = format!("SHA-256 of the problem and its values: {sha256}");
        Vec::from_iter(self.runs_by_kind().into_iter().chain([twice, hash])).join("\n")
    }

    /// `None` if the files name no run.
    fn runs_by_kind(&self) -> Option<String> {
        const MOST_KINDS: usize = 20;
        let [first, last] = [self.runs.first()?, self.runs.last()?].map(|run| &run.started[..10]);
        let dates =
            if first == last { format!("on {first}") } else { format!("from {first} to {last}") };
        let hours = output::figure(self.totals.core_hours?);
        let runs = plural(self.runs.len(), "run");
        let mut text = format!("Counted in {hours} core-hours, by {runs} begun {dates}:");

        let mut kinds = BTreeMap::<_, Vec<&Run>>::new();
        for run in &self.runs {
            let code = run.kernel.as_ref().unwrap_or(&run.device);
            let label = run.label.as_ref().map_or(String::new(), |label| format!("{label} on "));
            let kind = format!("{label}{}, {code}, queens {}", run.hardware, run.version);
            kinds.entry(kind).or_default().push(run);
        }
        for (kind, runs) in kinds.iter().take(MOST_KINDS) {
            let time = |of: fn(&&Run) -> f64| output::duration(runs.iter().map(of).sum());
            let (wall, cpu) = (time(|run| run.seconds), time(|run| run.cpu_seconds));
            let runs = plural(runs.len(), "run");
            text += &format!("\n  {kind}: {runs}, {wall} in all, {cpu} of CPU time");
        }
        if let more @ 1.. = kinds.len().saturating_sub(MOST_KINDS) {
            text += &format!("\n  and {more} more: --format json lists every run");
        }
        if let units @ 1.. = self.totals.units_without_provenance {
            let units = plural(units, "unit");
            text += &format!("\nThat leaves out {units} from a release that kept no provenance.");
        }
        Some(text)
    }
}
