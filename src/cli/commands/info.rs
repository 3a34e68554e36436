//! `queens info`

use std::io::{self, Write};

use bytesize::ByteSize;
use queens::{Device, Gpu, Kernel, Machine};
use serde::Serialize;

use crate::cli::failure::Failure;
use crate::cli::output::{self, Report, TextOrJson};

/// Show the CPU, its cores, the kernels it can run, and the GPUs
#[derive(clap::Args)]
#[command(after_help = "Example:\n  queens info --format json")]
pub struct Args {
    /// The form of the output
    #[arg(long, value_enum, default_value_t = TextOrJson::Text, ignore_case = true)]
    format: TextOrJson,
}

#[derive(Serialize)]
struct Info {
    version: &'static str,
    cpu: Option<String>,
    physical_cores: usize,
    logical_cores: usize,
    threads: usize,
    kernels: Vec<&'static str>,
    kernel: &'static str,
    gpus: Vec<GpuInfo>,
    /// Why there are none.
    no_gpus: Option<String>,
}

#[derive(Serialize)]
struct GpuInfo {
    device: String,
    name: String,
    memory_bytes: u64,
    capability: String,
}

impl From<Gpu> for GpuInfo {
    fn from(Gpu { index, name, memory, capability: (major, minor), .. }: Gpu) -> Self {
        let device = Device::CudaGpu(index).to_string();
        Self { device, name, memory_bytes: memory, capability: format!("{major}.{minor}") }
    }
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let machine = Machine::detect();
    let gpus = Gpu::all();
    let info = Info {
        version: env!("CARGO_PKG_VERSION"),
        cpu: machine.cpu,
        physical_cores: machine.physical_cores,
        logical_cores: machine.logical_cores,
        threads: Machine::default_threads()?,
        kernels: Kernel::available().map(Kernel::name).collect(),
        kernel: Kernel::best().name(),
        no_gpus: gpus.as_ref().err().map(cause),
        gpus: gpus.into_iter().flatten().map(GpuInfo::from).collect(),
    };
    output::print(args.format, &info)
}

/// The first sentence of an error. The rest is advice for someone who asked for a GPU, and most
/// machines have none.
fn cause(error: &queens::Error) -> String {
    let text = error.to_string();
    text.split_once(". ").map_or(&*text, |(cause, _advice)| cause).into()
}

impl Report for Info {
    fn write_text(&self, out: &mut impl Write) -> io::Result<()> {
        let mut fields = vec![
            ("version", self.version.into()),
            ("CPU", self.cpu.clone().unwrap_or("unknown".into())),
            ("cores", format!("{} physical, {} logical", self.physical_cores, self.logical_cores)),
            ("default threads", self.threads.to_string()),
            ("kernels available", self.kernels.join(", ")),
            ("kernel chosen", self.kernel.into()),
        ];
        fields.extend(self.gpus.iter().map(
            |GpuInfo { device, name, memory_bytes, capability }| {
                let memory = ByteSize(*memory_bytes).display().si();
                ("GPU", format!("{device}, {name}, {memory}, compute capability {capability}"))
            },
        ));
        fields.extend(self.no_gpus.iter().map(|why| ("GPU", format!("none: {why}"))));
        output::fields(out, &fields)
    }
}
