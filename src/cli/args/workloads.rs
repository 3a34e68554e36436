//! What `bench` and `stress` run.

use std::ops::RangeInclusive;

use queens::Device;
use queens::bench::{Bench, Workload};

use super::resources::{DeviceArg, KernelArg, ThreadsArg};
use super::values::{named, whole_number};
use crate::cli::signals;

#[derive(clap::Args)]
pub struct WorkloadArgs {
    /// Run only these workloads: the row-by-row search on plain integers or on the vector units, or
    /// the colour split [default: all; on a GPU, split]
    #[arg(long, value_name = "NAME", value_delimiter = ',', ignore_case = true)]
    #[arg(value_parser = named::<Workload>())]
    workload: Vec<Workload>,

    /// Count this board in each workload [default: 14, 15 and 17; on a GPU, 21]
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = size)]
    size: Option<u32>,

    #[command(flatten)]
    device: DeviceArg,
    #[command(flatten)]
    kernel: KernelArg,
    #[command(flatten)]
    threads: ThreadsArg,

    /// Pin one thread to each of these logical cores, such as 0,2,4-7
    #[arg(long, value_name = "LIST", value_delimiter = ',', allow_hyphen_values = true)]
    #[arg(value_parser = cores)]
    cores: Vec<RangeInclusive<usize>>,

    /// Run one core after another, each alone: all of them, or those of --cores
    #[arg(long)]
    pub each_core: bool,
}

fn size(text: &str) -> Result<u32, String> {
    whole_number(text, "the size", Bench::SIZES)
}

/// One item of a list of cores: a number, or a range with both ends included.
fn cores(text: &str) -> Result<RangeInclusive<usize>, String> {
    let (first, last) = text.split_once('-').or(text.split_once("..")).unwrap_or((text, text));
    let core = |text: &str| text.trim().parse::<u16>().ok().map(usize::from);
    match (core(first), core(last)) {
        (Some(first), Some(last)) if first <= last => Ok(first..=last),
        (Some(first), Some(last)) => Err(format!("the range runs backwards; write {last}-{first}")),
        _ => Err("give the cores' numbers, which begin at 0, as in 0,2,4-7".into()),
    }
}

impl WorkloadArgs {
    pub fn is_on_gpu(&self) -> bool {
        self.device.device != Device::Cpu
    }

    /// These workloads, which a signal stops.
    pub fn bench(&self) -> Bench {
        let mut bench = Bench::default();
        bench.workloads = self.workload.clone();
        bench.size = self.size;
        bench.device = self.device.device;
        bench.kernel = self.kernel.kernel.0;
        bench.threads = self.threads.threads;
        bench.cores = self.cores.iter().cloned().flatten().collect();
        bench.each_core = self.each_core;
        bench.cancel = signals::cancel();
        bench
    }
}
