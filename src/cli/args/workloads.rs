//! What `bench` and `stress` run.

use queens::Device;
use queens::bench::{Bench, Workload};

use super::resources::{DeviceArg, KernelArg, ThreadsArg};
use super::values::whole_number;
use crate::cli::signals;

#[derive(clap::Args)]
pub struct WorkloadArgs {
    /// Run only these workloads [default: scalar,vector,split; on a GPU, split]
    #[arg(long, value_enum, value_name = "NAME", value_delimiter = ',', ignore_case = true)]
    workload: Vec<WorkloadArg>,

    /// Count this board in each workload [default: 14, 15 and 17; on a GPU, 21]
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = size)]
    size: Option<u32>,

    #[command(flatten)]
    device: DeviceArg,
    #[command(flatten)]
    kernel: KernelArg,
    #[command(flatten)]
    threads: ThreadsArg,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum WorkloadArg {
    /// The row-by-row search on plain integers
    Scalar,
    /// The row-by-row search on the vector units
    Vector,
    /// The colour split, which also works the caches
    Split,
}

fn size(text: &str) -> Result<u32, String> {
    whole_number(text, "the size", Bench::SIZES)
}

impl WorkloadArgs {
    pub fn is_on_gpu(&self) -> bool {
        self.device.device != Device::Cpu
    }

    /// These workloads, which a signal stops.
    pub fn bench(&self) -> Bench {
        let workload = |name: &WorkloadArg| match name {
            WorkloadArg::Scalar => Workload::Scalar,
            WorkloadArg::Vector => Workload::Vector,
            WorkloadArg::Split => Workload::Split,
        };
        let mut bench = Bench::default();
        bench.workloads = self.workload.iter().map(workload).collect();
        bench.size = self.size;
        bench.device = self.device.device;
        bench.kernel = self.kernel.kernel.0;
        bench.threads = self.threads.threads;
        bench.cancel = signals::cancel();
        bench
    }
}
