//! What made a file's records: each run's program, hardware, date and time.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use cpu_time::ProcessTime;

use super::Shard;
use crate::count::Job;
use crate::{Device, Gpu, Kernel, Machine};

const LONGEST_HARDWARE: usize = 120;

/// One run that wrote to a checkpoint.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Provenance {
    /// When it began.
    pub started: SystemTime,
    /// The shard that it counted, or `None` for the whole.
    pub shard: Option<Shard>,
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
    /// Whether it ran the same code as a count on this device and kernel would.
    pub(super) fn shares_code_with(&self, device: Device, kernel: Kernel) -> bool {
        self.kernel.as_deref() == (device == Device::Cpu).then(|| kernel.name())
    }

    /// Its line in the file, without the checksum.
    pub(super) fn text(&self) -> String {
        let Self { version, device, hardware, threads, units, work, .. } = self;
        format!(
            "run started={} state={} version={version} device={device}{} threads={threads} \
             units={units} work={work:.4e} seconds={:.6} cpu-seconds={:.6} hardware={hardware}",
            humantime::format_rfc3339_micros(self.started),
            if self.has_ended { "ended" } else { "going" },
            self.kernel.as_ref().map_or(String::new(), |kernel| format!(" kernel={kernel}")),
            self.elapsed.as_secs_f64(),
            self.cpu_time.as_secs_f64(),
        )
    }

    /// Fields that a later version adds are passed over.
    pub(super) fn parse(text: &str, shard: Option<Shard>) -> Option<Self> {
        let lower = text.to_ascii_lowercase();
        let (fields, hardware) = lower.strip_prefix("run ")?.split_once(" hardware=")?;
        let field = |key: &str| {
            fields.split(' ').find_map(|word| word.strip_prefix(key)?.strip_prefix('='))
        };
        let time = |key| Duration::try_from_secs_f64(field(key)?.parse().ok()?).ok();
        Some(Self {
            started: humantime::parse_rfc3339(&field("started")?.to_ascii_uppercase()).ok()?,
            shard,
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

/// Keeps the provenance of the run in hand, and says when it is worth another line.
pub struct Logbook {
    pub run: Provenance,
    cpu_at_start: ProcessTime,
    /// The run's time and units in its last line.
    noted: (Duration, usize),
}

impl Logbook {
    pub fn new(job: &Job, shard: Option<Shard>) -> Self {
        let run = Provenance {
            started: SystemTime::now().max(UNIX_EPOCH),
            shard,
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
        };
        Self { run, cpu_at_start: ProcessTime::now(), noted: (Duration::ZERO, 0) }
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
        self.run.cpu_time = self.cpu_at_start.elapsed();
        self.noted = (self.run.elapsed, self.run.units);
        self.run.text()
    }
}

/// In ASCII, with single spaces, as the file's lines are read.
fn hardware(device: Device) -> String {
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
