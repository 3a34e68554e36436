//! What to count with: the engine, the device, the kernel, threads and memory.

use std::str::FromStr;

use bytesize::ByteSize;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use queens::{Counter, Device, Engine, Kernel, MAX_THREADS, Problem};
use strum::VariantArray;

use super::values::whole_number;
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
    #[command(flatten)]
    device: DeviceArg,
    #[command(flatten)]
    kernel: KernelArg,
    #[command(flatten)]
    threads: ThreadsArg,

    /// The most memory to use, such as 500MB or 2GiB [default: what helps, of what is free]
    #[arg(long, value_name = "SIZE", allow_hyphen_values = true, value_parser = size)]
    memory: Option<u64>,
}

impl ResourceArgs {
    /// A counter with these means, which a signal stops.
    pub fn counter(&self, problem: impl Into<Problem>) -> Counter {
        Counter::new(problem)
            .device(self.device.device)
            .kernel(self.kernel.kernel.0)
            .threads(self.threads.threads)
            .memory(self.memory)
            .cancel_with(signals::cancel())
    }

    pub fn has_memory_cap(&self) -> bool {
        self.memory.is_some()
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
