//! What to count with: the engine, the device, the kernel, threads, memory and time.

use std::str::FromStr;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use bytesize::ByteSize;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use queens::{Cancel, Counter, Device, Engine, Error, Kernel, MAX_THREADS, Problem};
use strum::VariantArray;

use super::values::{seconds, whole_number};
use crate::cli::failure::Failure;
use crate::cli::signals;

/// A named choice, or `None` for `auto`.
#[derive(Clone, Copy)]
pub struct Auto<T>(pub Option<T>);

fn auto_or<T>() -> impl TypedValueParser<Value = Auto<T>>
where
    T: VariantArray + Into<&'static str> + FromStr + Copy + Send + Sync,
{
    let names = std::iter::once("auto").chain(T::VARIANTS.iter().map(|&value| value.into()));
    PossibleValuesParser::new(names).map(|word| Auto(word.parse().ok()))
}

#[derive(clap::Args)]
pub struct EngineArg {
    /// The algorithm that counts
    #[arg(long, default_value = "auto", ignore_case = true, value_parser = auto_or::<Engine>())]
    pub engine: Auto<Engine>,
}

#[derive(clap::Args)]
pub struct DeviceArg {
    /// Where to count: cpu, cuda for every visible GPU, or cuda:I for one
    #[arg(long, default_value = "cpu")]
    pub device: Device,
}

#[derive(clap::Args)]
pub struct KernelArg {
    /// The instruction set of the inner loop
    #[arg(long, default_value = "auto", ignore_case = true, value_parser = auto_or::<Kernel>())]
    pub kernel: Auto<Kernel>,
}

#[derive(clap::Args)]
pub struct ThreadsArg {
    /// Threads to use [default: RAYON_NUM_THREADS, or all cores]
    #[arg(short, long, value_name = "T", allow_negative_numbers = true, value_parser = threads)]
    pub threads: Option<usize>,
}

/// What `count`, `plan` and `audit` count with.
#[derive(clap::Args)]
pub struct ResourceArgs {
    /// Where to count: cpu, cuda for every visible GPU, or cuda:I for one [default: cpu]
    #[arg(long)]
    device: Option<Device>,

    #[command(flatten)]
    kernel: KernelArg,
    #[command(flatten)]
    threads: ThreadsArg,

    /// The most memory to use, such as 500MB or 2GiB [default: what helps, of what is free]
    #[arg(long, value_name = "SIZE", allow_hyphen_values = true, value_parser = size)]
    memory: Option<u64>,
}

impl ResourceArgs {
    /// A counter with these resources, which a signal stops.
    pub fn counter(&self, problem: impl Into<Problem>) -> Counter {
        Counter::new(problem)
            .device(self.device.unwrap_or_default())
            .kernel(self.kernel.kernel.0)
            .threads(self.threads.threads)
            .memory(self.memory)
            .cancel_with(signals::cancel())
    }

    pub fn has_memory_cap(&self) -> bool {
        self.memory.is_some()
    }

    pub fn names_device_or_kernel(&self) -> bool {
        self.device.is_some() || self.kernel.kernel.0.is_some()
    }
}

#[derive(clap::Args)]
pub struct TimeLimitArg {
    /// Give up after this long, as in 30s or 5m, with exit status 4
    #[arg(long, value_name = "TIME", allow_hyphen_values = true, value_parser = seconds)]
    pub time_limit: Option<Duration>,
}

impl TimeLimitArg {
    /// Runs `work` with a flag that is raised when the time is up. If that stops it, it gave up.
    #[cfg(feature = "apply")]
    pub fn run<T>(&self, work: impl FnOnce(Cancel) -> Result<T, Error>) -> Result<T, Failure> {
        let cancel = Cancel::new();
        self.enforce(cancel.clone(), || Ok(work(cancel)?))
    }

    /// The same for work that already heeds this flag.
    pub fn enforce<T>(
        &self,
        cancel: Cancel,
        work: impl FnOnce() -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let Some(limit) = self.time_limit else { return work() };
        let (start, (_running, ended)) = (Instant::now(), mpsc::channel::<()>());
        let timer = move || {
            if ended.recv_timeout(limit) == Err(RecvTimeoutError::Timeout) {
                cancel.cancel();
            }
        };
        thread::Builder::new()
            .spawn(timer)
            .map_err(|error| Error::ThreadStart(error.to_string()))?;
        work().map_err(|failure| match failure {
            Failure::Interrupted if start.elapsed() >= limit => Failure::GaveUp(format!(
                "no answer within the time limit of {}",
                humantime::format_duration(limit)
            )),
            failure => failure,
        })
    }
}

fn size(text: &str) -> Result<u64, String> {
    let size = text.trim().parse::<ByteSize>();
    size.map(|size| size.0)
        .map_err(|_| "a size is a number and a unit, such as 500MB or 2GiB".into())
}

fn threads(text: &str) -> Result<usize, String> {
    whole_number(text, "the thread count", 1..=MAX_THREADS)
}
