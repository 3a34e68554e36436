//! The computer that a benchmark ran on: what the processor and the system tell of it, and that in words.
//!
//! It is part of a saved result, so `result.rs` says how it may change.

use std::fs;

use queens::{Device, Gpu, Machine};
use serde::{Deserialize, Serialize};
use sysinfo::{CpuRefreshKind, RefreshKind, System};

use crate::cli::output::Text;

#[derive(Serialize, Deserialize)]
pub struct Computer {
    pub cpu: Option<Text>,
    /// The GPUs that were measured.
    pub gpu: Option<Text>,
    pub physical_cores: usize,
    /// Those that the process was allowed to use.
    pub logical_cores: usize,
    pub os: Text,
    pub architecture: Text,
    #[serde(flatten)]
    pub details: Details,
}

/// What tells two CPUs of one name apart. Each is there if the system tells it.
#[derive(Default, Serialize, Deserialize)]
pub struct Details {
    pub cpu_vendor: Option<Text>,
    pub cpu_family: Option<u32>,
    pub cpu_model: Option<u32>,
    pub cpu_stepping: Option<u32>,
    /// Those that the first core reaches.
    pub caches: Option<Vec<Cache>>,
    /// The highest clock or, where that is not told, the present one.
    pub clock_mhz: Option<u32>,
    /// Its name, or `NO_HYPERVISOR`.
    pub hypervisor: Option<Text>,
}

const NO_HYPERVISOR: &str = "none";

#[derive(Serialize, Deserialize)]
pub struct Cache {
    /// Such as `L1d` or `L3`.
    pub name: Text,
    pub kibibytes: u32,
}

impl Computer {
    pub fn detect(device: Device) -> Self {
        let machine = Machine::detect();
        Self {
            cpu: machine.cpu.map(Into::into),
            gpu: gpu_models(device),
            physical_cores: machine.physical_cores,
            logical_cores: machine.logical_cores,
            os: System::long_os_version().unwrap_or(std::env::consts::OS.into()).into(),
            architecture: std::env::consts::ARCH.into(),
            details: details(),
        }
    }

    pub fn cpu_name(&self) -> String {
        self.cpu.as_ref().map_or("unknown CPU".into(), Text::to_string)
    }

    /// What did the counting. Cloud machines give many CPUs one name, which the numbers tell apart.
    pub fn processor(&self) -> String {
        match (&self.gpu, self.details.cpu_family.zip(self.details.cpu_model)) {
            (Some(gpu), _) => gpu.to_string(),
            (_, Some((family, model))) if !self.is_bare_metal() => {
                format!("{} (family {family}, model {model})", self.cpu_name())
            }
            _ => self.cpu_name(),
        }
    }

    /// A result that does not say that it had no hypervisor may have had one.
    pub fn is_bare_metal(&self) -> bool {
        self.details.hypervisor == Some(NO_HYPERVISOR.into())
    }

    pub fn model(&self) -> Option<String> {
        let Details { cpu_vendor, cpu_family, cpu_model, cpu_stepping, .. } = &self.details;
        let (family, model) = cpu_family.zip(*cpu_model)?;
        let vendor = cpu_vendor.as_ref().map(|vendor| format!("{vendor}, ")).unwrap_or_default();
        let stepping = cpu_stepping.map(|step| format!(", stepping {step}")).unwrap_or_default();
        Some(format!("{vendor}family {family}, model {model}{stepping}"))
    }

    pub fn caches(&self) -> Option<String> {
        let cache = |Cache { name, kibibytes }: &Cache| match kibibytes {
            ..1024 => format!("{name} {kibibytes} KiB"),
            _ => format!("{name} {} MiB", (f64::from(*kibibytes) / 10.24).round() / 100.0),
        };
        Some(self.details.caches.as_ref()?.iter().map(cache).collect::<Vec<_>>().join(", "))
    }

    pub fn cores(&self) -> String {
        format!("{} physical, {} logical", self.physical_cores, self.logical_cores)
    }

    pub fn system(&self) -> String {
        format!("{}, {}", self.os, self.architecture)
    }
}

/// The models of the GPUs that `device` stands for, as in "2 × A, B".
fn gpu_models(device: Device) -> Option<Text> {
    if device == Device::Cpu {
        return None;
    }
    let mut gpus = Gpu::all().ok()?;
    gpus.retain(|gpu| device == Device::Cuda || device == Device::CudaGpu(gpu.index));
    let model = |same: &[Gpu]| match same.len() {
        1 => same[0].name.clone(),
        many => format!("{many} × {}", same[0].name),
    };
    let models: Vec<_> = gpus.chunk_by(|a, b| a.name == b.name).map(model).collect();
    Some(models.join(", ").into())
}

fn details() -> Details {
    let clock = RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing().with_frequency());
    let system = System::new_with_specifics(clock);
    let (cpus, caches) = (system.cpus(), Vec::from_iter((0..).map_while(cache)));
    let highest = |cpu| sysfs(&format!("cpu{cpu}/cpufreq/cpuinfo_max_freq"))?.parse::<u32>().ok();
    let highest = (0..cpus.len()).filter_map(highest).max().map(|kilohertz| kilohertz / 1000);
    let present = cpus.iter().map(|cpu| cpu.frequency() as u32).max();
    let vendor = cpus.first().map(sysinfo::Cpu::vendor_id).filter(|name| !name.is_empty());
    Details {
        cpu_vendor: vendor.map(Into::into),
        caches: (!caches.is_empty()).then_some(caches),
        clock_mhz: highest.or(present).filter(|&megahertz| megahertz > 0),
        ..identity()
    }
}

/// One of Linux's files on the CPUs.
fn sysfs(name: &str) -> Option<String> {
    Some(fs::read_to_string(format!("/sys/devices/system/cpu/{name}")).ok()?.trim().into())
}

fn cache(index: u32) -> Option<Cache> {
    let sysfs = |what| sysfs(&format!("cpu0/cache/index{index}/{what}"));
    let kind = match sysfs("type")?.as_str() {
        "Data" => "d",
        "Instruction" => "i",
        _ => "",
    };
    let kibibytes = sysfs("size")?.strip_suffix('K')?.parse().ok()?;
    Some(Cache { name: format!("L{}{kind}", sysfs("level")?).into(), kibibytes })
}

#[cfg(target_arch = "x86_64")]
fn identity() -> Details {
    use std::arch::x86_64::__cpuid;

    let features = __cpuid(1);
    let [family, model, stepping] = signature(features.eax).map(Some);
    let hypervisor = if features.ecx >> 31 == 0 {
        NO_HYPERVISOR.into()
    } else {
        let name = __cpuid(0x4000_0000);
        hypervisor([name.ebx, name.ecx, name.edx].map(u32::to_le_bytes).as_flattened()).into()
    };
    Details {
        cpu_family: family,
        cpu_model: model,
        cpu_stepping: stepping,
        hypervisor: Some(hypervisor),
        ..Details::default()
    }
}

/// The family, the model and the stepping, as `/proc/cpuinfo` numbers them.
#[cfg(target_arch = "x86_64")]
fn signature(bits: u32) -> [u32; 3] {
    let (base, extension) = (bits >> 8 & 0xf, bits >> 20 & 0xff);
    let family = if base == 0xf { base + extension } else { base };
    let high_model = if family >= 6 { bits >> 12 & 0xf0 } else { 0 };
    [family, high_model | bits >> 4 & 0xf, bits & 0xf]
}

#[cfg(target_arch = "x86_64")]
fn hypervisor(signature: &[u8]) -> String {
    match String::from_utf8_lossy(signature).trim_matches(['\0', ' ']) {
        "KVMKVMKVM" | "Linux KVM Hv" => "KVM",
        "Microsoft Hv" => "Hyper-V",
        "VMwareVMware" => "VMware",
        "XenVMMXenVMM" => "Xen",
        "VBoxVBoxVBox" => "VirtualBox",
        "TCGTCGTCGTCG" => "QEMU",
        "" => "unnamed",
        other => other,
    }
    .into()
}

/// On Arm, the fields of the main ID register: the implementer, the part and its revision.
#[cfg(not(target_arch = "x86_64"))]
fn identity() -> Details {
    let register = sysfs("cpu0/regs/identification/midr_el1");
    let bits = register.and_then(|text| u32::from_str_radix(text.strip_prefix("0x")?, 16).ok());
    Details {
        cpu_family: bits.map(|bits| bits >> 24),
        cpu_model: bits.map(|bits| bits >> 4 & 0xfff),
        cpu_stepping: bits.map(|bits| bits & 0xf),
        ..Details::default()
    }
}

#[cfg(target_arch = "x86_64")]
#[test]
fn zen_3_and_zen_4_differ_in_their_model() {
    let [milan, genoa, skylake] = [0x00a0_0f11, 0x00a1_0f11, 0x0005_0654].map(signature);
    assert_eq!([milan, genoa, skylake], [[25, 1, 1], [25, 17, 1], [6, 85, 4]]);
    assert_eq!(hypervisor(b"KVMKVMKVM\0\0\0"), "KVM");
}
