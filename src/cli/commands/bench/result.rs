//! The result of a benchmark: what was measured, where and how. It comes from the library or from a file.
//!
//! Saved results are stored data, which every later release must read: a field may be added with a
//! default, and none may go or change its meaning. `docs/benchmarking.md` has the format.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::time::{Duration, SystemTime};

use queens::bench::{Timing, Timings, core_list};
use queens::{Device, Engine};
use serde::{Deserialize, Serialize};

use super::computer::Computer;
use crate::cli::args::read_text;
use crate::cli::failure::Failure;
use crate::cli::output::{Text, plural};

const FORMAT: &str = "queens bench";
const FORMAT_VERSION: u32 = 1;
/// It takes days of measuring to write a result of this size.
const MOST_MEBIBYTES: u64 = 8;
/// Each workload on each of the cores that can be pinned.
const MOST_RESULTS: usize = 3 * 1024;

/// What is read first, so that a file of another kind or version is named as such.
#[derive(Serialize, Deserialize)]
pub struct Stamp {
    format: Option<String>,
    format_version: Option<u32>,
}

impl Stamp {
    pub fn current() -> Self {
        Self { format: Some(FORMAT.into()), format_version: Some(FORMAT_VERSION) }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Benchmark {
    pub label: Option<Text>,
    pub date: Text,
    pub program: Program,
    pub machine: Computer,
    pub run_seconds: f64,
    /// Whether the thread counts between one and all were asked for.
    pub scaling: bool,
    /// Whether one core ran after another.
    #[serde(default)]
    pub each_core: bool,
    /// The cores that other programs kept busy just before the first run.
    pub background_load: Option<f64>,
    /// The report writes them, each with its statistics.
    #[serde(skip_serializing)]
    pub results: Vec<Measurement>,
}

#[derive(Serialize, Deserialize)]
pub struct Program {
    pub version: Text,
    pub compiler: Text,
    pub debug_build: bool,
}

/// The runs of one workload on one set of threads. Its names are text, because a later release
/// may have workloads and kernels that this one does not.
#[derive(Serialize, Deserialize)]
pub struct Measurement {
    pub workload: Text,
    pub workload_version: u32,
    pub n: u32,
    pub engine: Text,
    pub kernel: Text,
    /// `None` is the CPU.
    pub device: Option<Text>,
    pub threads: usize,
    /// The cores that the threads were pinned to, if they were.
    #[serde(default)]
    pub cores: Vec<usize>,
    /// Whether the threads shared one count.
    #[serde(default)]
    pub shared: bool,
    /// Solutions per second, in the order of the runs.
    pub rates: Vec<f64>,
    /// The share of their cores' time that the threads got.
    pub cpu_share: Option<f64>,
}

impl From<Timing> for Measurement {
    fn from(Timing { work, rates, cpu_share, .. }: Timing) -> Self {
        Self {
            workload: work.name.as_str().into(),
            workload_version: work.version,
            n: work.n,
            engine: work.engine.name().into(),
            kernel: work.kernel_name().into(),
            device: (work.device != Device::Cpu).then(|| work.device.to_string().into()),
            threads: work.threads,
            cores: work.cores,
            shared: work.is_shared,
            rates: rates.into_iter().map(f64::round).collect(),
            cpu_share,
        }
    }
}

impl Measurement {
    /// The workload's name and version.
    pub fn title(&self) -> String {
        format!("{} v{}", self.workload, self.workload_version)
    }

    /// Only these workloads are fixed work, so only they make the scores.
    pub fn is_row_by_row(&self) -> bool {
        self.engine == Engine::Dfs.name().into()
    }

    pub fn is_on_one_thread(&self) -> bool {
        self.threads == 1 && self.device.is_none()
    }

    /// The most logical cores that the threads could use at once.
    pub fn cores_used(&self) -> usize {
        if self.cores.is_empty() { self.threads } else { self.cores.len() }
    }

    /// What it ran on: a device, a core, or so many threads.
    pub fn ran_on(&self) -> String {
        match (&self.device, self.threads, &self.cores[..]) {
            (Some(device), ..) => device.to_string(),
            (_, threads, []) => plural(threads, "thread"),
            (_, 1, [core]) => format!("core {core}"),
            (_, threads, cores) => format!("{threads} threads, pinned to {}", core_list(cores)),
        }
    }

    /// For a table's column.
    pub fn threads_text(&self) -> String {
        if self.device.is_some() { "-".into() } else { self.threads.to_string() }
    }
}

impl Benchmark {
    pub fn new(timings: Timings, run_length: Duration) -> Self {
        Self {
            label: None,
            date: humantime::format_rfc3339_seconds(SystemTime::now()).to_string().into(),
            program: Program {
                version: env!("CARGO_PKG_VERSION").into(),
                compiler: env!("QUEENS_COMPILER").into(),
                debug_build: cfg!(debug_assertions),
            },
            machine: Computer::detect(timings.results[0].work.device),
            run_seconds: run_length.as_secs_f64(),
            scaling: false,
            each_core: false,
            background_load: timings.background_load,
            results: timings.results.into_iter().map(Measurement::from).collect(),
        }
    }

    /// The first result of each workload, which stands for it.
    pub fn workloads(&self) -> Vec<&Measurement> {
        let mut seen = HashSet::new();
        self.results.iter().filter(|result| seen.insert(&result.workload)).collect()
    }

    /// Where and how it was measured. A fact is empty if it is not known, and the GPU's if none was
    /// measured.
    pub fn facts(&self) -> [(&'static str, String); 13] {
        let machine @ Computer { gpu, details, .. } = &self.machine;
        let known = |text: &Option<Text>| text.as_ref().map(Text::to_string).unwrap_or_default();
        [
            ("label", known(&self.label)),
            ("GPU", known(gpu)),
            ("CPU", machine.cpu_name()),
            ("model", machine.model().unwrap_or_default()),
            ("cores", machine.cores()),
            ("caches", machine.caches().unwrap_or_default()),
            ("clock", details.clock_mhz.map(|clock| format!("{clock} MHz")).unwrap_or_default()),
            ("hypervisor", known(&details.hypervisor)),
            ("system", machine.system()),
            ("program", self.release()),
            ("compiler", self.program.compiler.to_string()),
            ("date", self.date.to_string()),
            ("method", self.method()),
        ]
    }

    pub fn release(&self) -> String {
        let Program { version, debug_build, .. } = &self.program;
        format!("queens {version}{}", if *debug_build { ", debug build" } else { "" })
    }

    pub fn method(&self) -> String {
        let runs = plural(self.results[0].rates.len(), "run");
        format!("median of {runs} of at least {} s", self.run_seconds)
    }

    pub fn read(path: &Path) -> Result<Self, Failure> {
        let (name, json) = read_text(path, MOST_MEBIBYTES)?;
        let unusable = |cause| Text::from(format!("cannot read {name}: {cause}")).to_string();
        Self::from_json(&json).map_err(|cause| Failure::Usage(unusable(cause)))
    }

    fn from_json(json: &str) -> Result<Self, String> {
        const ADVICE: &str = "`queens bench --save FILE.json` writes one";
        if !json.trim_start().starts_with('{') {
            let what = if json.trim().is_empty() { "is empty" } else { "does not begin with {" };
            return Err(format!("it {what}, so it is no saved result; {ADVICE}"));
        }
        let damaged = |error: serde_json::Error| format!("it is damaged: {error}");
        let stamp: Stamp = serde_json::from_str(json).map_err(damaged)?;
        match (stamp.format.as_deref(), stamp.format_version) {
            (Some(FORMAT), Some(FORMAT_VERSION)) => {}
            (Some(FORMAT), Some(version)) => {
                return Err(format!(
                    "it has format version {version}, and this release reads only {FORMAT_VERSION}; try a later one"
                ));
            }
            (Some(FORMAT), None) => return Err("it is damaged: it has no format_version".into()),
            _ => {
                return Err(format!(
                    r#"it lacks "format": "{FORMAT}", so it is no saved result; {ADVICE}"#
                ));
            }
        }
        let benchmark: Self = serde_json::from_str(json).map_err(damaged)?;
        benchmark.fault().map_or(Ok(benchmark), |fault| Err(format!("it is damaged: {fault}")))
    }

    fn fault(&self) -> Option<String> {
        if !(1..=MOST_RESULTS).contains(&self.results.len()) {
            return Some(format!("it has {} results, not 1 to {MOST_RESULTS}", self.results.len()));
        }
        let (mut seen, mut work) = (HashSet::new(), HashMap::new());
        (1..).zip(&self.results).find_map(|(place, result)| {
            let own_work = (result.workload_version, result.n, &result.engine);
            let fault = match result {
                Measurement { threads: 0, .. } => "has no threads",
                Measurement { rates, .. } if rates.is_empty() => "has no rates",
                _ if !result.rates.iter().all(|rate| (1.0..1e30).contains(rate)) => {
                    "has a rate below 1 or above 10^30"
                }
                _ if !seen.insert((&result.workload, result.threads, &result.cores)) => {
                    "repeats an earlier one"
                }
                _ if *work.entry(&result.workload).or_insert(own_work) != own_work => {
                    "gives its workload another version, n or engine"
                }
                _ => return None,
            };
            Some(format!("result {place} {fault}"))
        })
    }
}
