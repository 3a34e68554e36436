//! What made a file's records: each run's program, hardware, date and time.

use std::fmt;
use std::str::FromStr;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

use super::Share;
use crate::count::Job;
use crate::{Device, Error, Gpu, Kernel, Machine};

const LONGEST_HARDWARE: usize = 120;
const LONGEST_LABEL: usize = 100;
/// With all that is not ASCII, these are escaped in a label, so that it is one word of its line.
const ESCAPED: &AsciiSet = &CONTROLS.add(b' ').add(b'%');

/// The name of a machine or a contributor, which a run notes beside its records.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label(String);

impl FromStr for Label {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let text = text.trim();
        if !(1..=LONGEST_LABEL).contains(&text.chars().count()) || text.contains(char::is_control) {
            let cause = format!("a label is one line of 1 to {LONGEST_LABEL} characters");
            return Err(Error::InvalidRequest(cause));
        }
        Ok(Self(text.into()))
    }
}

impl fmt::Display for Label {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&self.0)
    }
}

/// One run that wrote to a checkpoint.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Provenance {
    /// When it began.
    pub started: SystemTime,
    /// The share that it counted.
    pub share: Share,
    /// Who or what ran it, if the user said.
    pub label: Option<Label>,
    /// The version of this package.
    pub version: String,
    /// The device, as [`Device`] writes it.
    pub device: String,
    /// The [name](Kernel::name) of the kernel, unless it counted on GPUs.
    pub kernel: Option<String>,
    /// The model of the CPU, or those of the GPUs.
    pub hardware: String,
    /// The threads that it was given.
    pub threads: usize,
    /// The units that it finished.
    pub units: usize,
    /// The estimated share of the whole count's work that it did, on unfinished units too.
    pub work: f64,
    /// The time that it ran.
    pub elapsed: Duration,
    /// The CPU time of its process in that time.
    pub cpu_time: Duration,
    /// False if it is still going or was killed. The figures are then those of its last note.
    pub has_ended: bool,
}

impl Provenance {
    /// A run of this job that begins now.
    pub(super) fn new(job: &Job, share: Share, label: Option<Label>) -> Self {
        Self {
            started: now(),
            share,
            label,
            version: env!("CARGO_PKG_VERSION").into(),
            device: job.device.to_string(),
            kernel: (job.device == Device::Cpu).then(|| job.kernel.name().into()),
            hardware: hardware(job.device),
            threads: job.threads,
            units: 0,
            work: 0.0,
            elapsed: Duration::ZERO,
            cpu_time: Duration::ZERO,
            has_ended: false,
        }
    }

    /// Whether it ran the same code as a count on this device and kernel would.
    pub(super) fn shares_code_with(&self, device: Device, kernel: Kernel) -> bool {
        self.kernel.as_deref() == (device == Device::Cpu).then(|| kernel.name())
    }

    /// Its line in the file, without the checksum.
    pub(super) fn text(&self) -> String {
        let Self { version, device, hardware, threads, units, work, .. } = self;
        let label = (self.label.as_ref()).map(|Label(name)| utf8_percent_encode(name, ESCAPED));
        let optional = [
            self.kernel.clone().map(|kernel| ("kernel", kernel)),
            self.share.field(),
            label.map(|label| ("label", label.to_string())),
        ];
        format!(
            "run started={} state={} version={version} device={device}{} threads={threads} \
             units={units} work={work:.4e} seconds={:.6} cpu-seconds={:.6} hardware={hardware}",
            humantime::format_rfc3339_micros(self.started),
            if self.has_ended { "ended" } else { "going" },
            String::from_iter(optional.iter().flatten().map(|(key, it)| format!(" {key}={it}"))),
            self.elapsed.as_secs_f64(),
            self.cpu_time.as_secs_f64(),
        )
    }

    /// `share` is the file's, for a line that names none. Fields that a later version adds are passed over.
    pub(super) fn parse(text: &str, share: Share) -> Option<Self> {
        let lower = text.to_ascii_lowercase();
        let (fields, hardware) = lower.strip_prefix("run ")?.split_once(" hardware=")?;
        let field = |key: &str| {
            fields.split(' ').find_map(|word| word.strip_prefix(key)?.strip_prefix('='))
        };
        let time = |key| Duration::try_from_secs_f64(field(key)?.parse().ok()?).ok();
        // The label and the hardware keep their capitals.
        let label = lower.find(" label=").filter(|_| field("label").is_some());
        let label = label.and_then(|at| text[at..].split_once('=')?.1.split(' ').next());
        Some(Self {
            started: humantime::parse_rfc3339(&field("started")?.to_ascii_uppercase()).ok()?,
            share: Share::of_fields(field).unwrap_or(share),
            label: label.and_then(|it| percent_decode_str(it).decode_utf8_lossy().parse().ok()),
            version: field("version")?.into(),
            device: field("device")?.into(),
            kernel: field("kernel").map(String::from),
            hardware: text[text.len() - hardware.len()..].into(),
            threads: field("threads")?.parse().ok()?,
            units: field("units")?.parse().ok()?,
            work: field("work")?.parse().ok().filter(|work| (0.0..=1.0).contains(work))?,
            elapsed: time("seconds")?,
            cpu_time: time("cpu-seconds")?,
            has_ended: field("state")? == "ended",
        })
    }
}

pub fn now() -> SystemTime {
    SystemTime::now().max(UNIX_EPOCH)
}

/// Keeps the provenance of a run that is going, and says when it is worth another line.
pub struct Logbook {
    pub run: Provenance,
    /// The run's time and units in its last line.
    noted: (Duration, usize),
}

impl Logbook {
    pub fn new(run: Provenance) -> Self {
        Self { run, noted: (Duration::ZERO, 0) }
    }

    /// The gaps grow with the run, so that a month takes some hundred lines, and a kill hides an
    /// eighth of the time.
    pub fn is_due(&self) -> bool {
        let (then, units) = self.noted;
        let gap = match self.run.units > units {
            true => Duration::from_millis(250).max(then / 8),
            false => Duration::from_secs(2).max(then),
        };
        self.run.elapsed >= then + gap
    }

    /// The text of a line for this moment.
    pub fn note(&mut self) -> String {
        self.noted = (self.run.elapsed, self.run.units);
        self.run.text()
    }
}

/// In ASCII, with single spaces, as the file's lines are read.
pub fn hardware(device: Device) -> String {
    let name = match device {
        Device::Cpu => Machine::detect().cpu.unwrap_or_default(),
        _ => {
            let mut gpus = Gpu::all().unwrap_or_default();
            gpus.retain(|gpu| device == Device::Cuda || device == Device::CudaGpu(gpu.index));
            gpus.sort_by(|a, b| a.name.cmp(&b.name));
            let models = gpus.chunk_by(|a, b| a.name == b.name);
            let models = models.map(|model| format!("{} x {}", model.len(), model[0].name));
            models.collect::<Vec<_>>().join(", ")
        }
    };
    let name: String = name.chars().take(LONGEST_HARDWARE).collect();
    let words = name.split(|sign: char| !sign.is_ascii_graphic()).filter(|word| !word.is_empty());
    let name = words.collect::<Vec<_>>().join(" ");
    if name.is_empty() { std::env::consts::ARCH.into() } else { name }
}
