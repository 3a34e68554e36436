//! `queens audit`

use std::io::{self, Write};
use std::path::PathBuf;

use queens::checkpoint::{Audit, Merge, Sample, ValuesHash, WrongUnit};
use queens::{Count, Device, Error, Verdict};
use serde::{Serialize, Serializer};

use super::count::verdict;
use super::merge;
use crate::cli::args::{self, ProgressArg, ResourceArgs};
use crate::cli::failure::Failure;
use crate::cli::output::{self, Report, TextOrJson};

/// Recount a random sample of a checkpoint's units, and say what that shows
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_arg("device", |arg| arg.help(DEVICE)))]
pub struct Args {
    /// Checkpoints of one count, or folders of them
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// How many units to recount
    #[arg(long, value_name = "UNITS", default_value_t = 300, allow_negative_numbers = true, value_parser = sample_size)]
    sample: u32,

    /// Picks the sample [default: from the SHA-256 of the files' values]
    #[arg(long, allow_negative_numbers = true, value_parser = args::seed)]
    seed: Option<u64>,

    /// Recount every unit
    #[arg(long, conflicts_with = "sample")]
    all: bool,

    #[command(flatten)]
    resources: ResourceArgs,

    /// The form of the output
    #[arg(long, value_enum, default_value_t = TextOrJson::Text, ignore_case = true)]
    format: TextOrJson,

    /// Print no report and no progress: the exit status is the answer
    #[arg(short, long)]
    quiet: bool,

    #[command(flatten)]
    progress: ProgressArg,
}

const DEVICE: &str = "Where to recount: cpu, cuda, or cuda:I for one GPU [default: a device or a \
                      kernel that the count did not use, if there is one]";

const EXAMPLES: &str = "\
Examples:
  queens audit q20.ckpt
  queens audit q26 --sample 3000 --seed 1850";

fn sample_size(text: &str) -> Result<u32, String> {
    args::whole_number(text, "the sample", 1..=u32::MAX)
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let findings = investigate(args)?;
    let faults = findings.faults();
    let written = match args.format {
        TextOrJson::Text if args.quiet => Ok(()),
        format => output::print(format, &findings),
    };
    if faults.is_empty() { written } else { Err(Failure::Failed(faults.join("\n"))) }
}

fn investigate(args: &Args) -> Result<Findings, Failure> {
    let merge = merge::read(&args.files)?;
    if merge.units_done() == 0 && merge.units() > 0 {
        return Err(Failure::Usage("there is no finished unit to audit".into()));
    }
    let mut resources = args.resources.counter(merge.problem().n);
    if !args.resources.names_device_or_kernel() {
        resources = resources.device(merge.independent_device());
    }
    let (hash, is_sample) =
        (merge.hash(), !args.all && (args.sample as usize) < merge.units_done());
    let seed = is_sample.then(|| args.seed.unwrap_or(hash.seed()));
    let sample =
        seed.map_or(Sample::All, |seed| Sample::Random { size: args.sample as usize, seed });
    let mut display = args.progress.display("the audit", args.quiet);
    let audit = merge.audit(resources, sample, |progress| display.update(progress))?;
    Ok(Findings { count: merge.count(), merge, audit, hash, seed })
}

/// The most wrong units that the message names. JSON has them all.
const MAX_NAMED: usize = 20;

/// Everything that an audit has found out.
struct Findings {
    merge: Merge,
    audit: Audit,
    hash: ValuesHash,
    seed: Option<u64>,
    /// An error here is a finding too: values whose sum cannot be right.
    count: Result<Option<Count>, Error>,
}

#[derive(Serialize)]
struct AuditReport {
    n: u32,
    sha256: String,
    version: &'static str,
    date: String,
    hardware: String,
    engine: &'static str,
    device: String,
    kernel: &'static str,
    same_kernel: Option<bool>,
    threads: usize,
    seconds: f64,
    passed: bool,
    units: usize,
    units_done: usize,
    recounted: usize,
    seed: Option<String>,
    /// `None` if every recorded unit was recounted.
    sample: Option<Vec<u32>>,
    detectable: Option<usize>,
    wrong: Vec<WrongFields>,
    complete: bool,
    count: Option<String>,
    published: &'static str,
    confirmation: Option<&'static str>,
    burnside: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    black_rows: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    position: Option<String>,
}

#[derive(Serialize)]
struct WrongFields {
    unit: u32,
    file: String,
    line: u64,
    recorded: String,
    recounted: String,
}

impl From<&WrongUnit> for WrongFields {
    fn from(wrong: &WrongUnit) -> Self {
        Self {
            unit: wrong.unit,
            file: wrong.recorded.path.display().to_string(),
            line: wrong.recorded.line,
            recorded: wrong.recorded.value.to_string(),
            recounted: wrong.recounted.to_string(),
        }
    }
}

impl Serialize for Findings {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.report().serialize(serializer)
    }
}

impl Report for Findings {
    fn write_text(&self, out: &mut impl Write) -> io::Result<()> {
        let Self { merge, audit, .. } = self;
        let choice = match self.seed {
            _ if !audit.is_finished => "until the audit was stopped".into(),
            Some(seed) if seed == self.hash.seed() => "at random with a seed from the hash".into(),
            Some(seed) => format!("at random with seed {seed}"),
            None => "all there are".into(),
        };
        let time = output::duration(audit.elapsed.as_secs_f64());
        let mut fields = vec![
            ("problem", format!("{}, {} engine", merge.problem(), merge.engine())),
            ("recorded", format!("{} of {} units", audit.recorded, merge.units())),
            ("SHA-256", self.hash.to_string()),
            ("recounted", format!("{} units, {choice}, in {time}", audit.recounted)),
            match audit.device {
                Device::Cpu => ("kernel", format!("{}{}", audit.kernel, self.independence())),
                device => ("device", format!("{device}{}", self.independence())),
            },
        ];
        if !audit.wrong.is_empty() {
            fields.push(("result", format!("WRONG in {} of them", audit.wrong.len())));
            return output::fields(out, &fields);
        }
        fields.push(("result", "all agree with their records".into()));
        fields.extend(self.reach());
        fields.extend(self.whole());
        output::fields(out, &fields)
    }
}

impl Findings {
    /// The total, unless the recount has shown that it is built on a wrong value.
    fn total(&self) -> Option<&Count> {
        self.count.as_ref().ok()?.as_ref().filter(|_| self.audit.wrong.is_empty())
    }

    fn faults(&self) -> Vec<String> {
        let wrong = &self.audit.wrong;
        let name = |WrongUnit { unit, recorded, recounted, .. }: &WrongUnit| {
            format!("unit {unit} is {recorded}, but the recount gives {recounted}")
        };
        let mut faults: Vec<String> = wrong.iter().take(MAX_NAMED).map(name).collect();
        if wrong.len() > MAX_NAMED {
            faults.push(format!("and {} more: --format json lists all", wrong.len() - MAX_NAMED));
        }
        faults.extend(self.total().and_then(verdict::fault));
        faults.extend(self.count.as_ref().err().map(Error::to_string));
        faults
    }

    fn report(&self) -> AuditReport {
        let (Self { merge, audit, .. }, total) = (self, self.total());
        AuditReport {
            n: merge.problem().n,
            sha256: self.hash.to_string(),
            version: env!("CARGO_PKG_VERSION"),
            date: humantime::format_rfc3339_seconds(audit.started).to_string(),
            hardware: audit.hardware.clone(),
            engine: merge.engine().name(),
            device: audit.device.to_string(),
            kernel: audit.kernel.name(),
            same_kernel: audit.repeats_kernel,
            threads: audit.threads,
            seconds: audit.elapsed.as_secs_f64(),
            passed: self.faults().is_empty(),
            units: merge.units(),
            units_done: audit.recorded,
            recounted: audit.recounted,
            seed: self.seed.map(|seed| seed.to_string()),
            sample: (audit.recounted < audit.recorded).then(|| audit.units.clone()),
            detectable: audit.detectable(),
            wrong: audit.wrong.iter().map(WrongFields::from).collect(),
            complete: audit.recorded == merge.units(),
            count: total.map(|count| count.solutions.to_string()),
            published: total.map_or(Verdict::Unknown, Count::verdict).name(),
            confirmation: total.and_then(|count| Some(count.published?.confirmation.description())),
            burnside: total.and_then(verdict::burnside),
            black_rows: merge.problem().black_rows.map(|mask| format!("{mask:#x}")),
            position: merge.problem().position.as_ref().map(ToString::to_string),
        }
    }

    fn independence(&self) -> &'static str {
        match self.audit.repeats_kernel {
            Some(true) => {
                ", the same kernel that did the count: choose another with --kernel or --device"
            }
            Some(false) => ", which the count did not use",
            None => "; the files do not say what did the count",
        }
    }

    /// What a recount without a wrong unit does and does not show.
    fn reach(&self) -> Vec<(&'static str, String)> {
        let Audit { recorded, recounted, .. } = self.audit;
        let engine = "that the algorithm is right: the recount uses the same engine".to_owned();
        let Some(detectable) = self.audit.detectable().filter(|_| recounted < recorded) else {
            let shows = "that every recorded value can be reproduced".into();
            return vec![("shows", shows), ("does not show", engine)];
        };
        let percent = 100.0 * recounted as f64 / recorded as f64;
        vec![
            ("shows", format!("with 95% confidence, that fewer than {detectable} units are wrong")),
            (
                "does not show",
                format!(
                    "that none is: a single wrong unit would be found {percent:.2}% of the time"
                ),
            ),
            ("", engine),
        ]
    }

    /// The checks that only a whole count can have.
    fn whole(&self) -> Vec<(&'static str, String)> {
        let count = match &self.count {
            Ok(Some(count)) => count,
            Ok(None) => return vec![("count", "none, because units are missing".into())],
            Err(_) => return vec![("count", "none: the sum of the values is WRONG".into())],
        };
        let mut fields =
            vec![("count", count.solutions.to_string()), ("verdict", verdict::verdict(count))];
        fields.extend(count.burnside().map(|passes| match passes {
            true => ("Burnside", "right modulo 8, a weak check that misses most errors".into()),
            false => ("Burnside", "WRONG modulo 8".into()),
        }));
        fields
    }
}
