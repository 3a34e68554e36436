//! Finds the GPUs, or says what stands in the way.

use std::ffi::{CStr, c_int};

use super::libcuda::{self, DeviceAttribute, DriverError, output};
use crate::{Device, Error, Gpu};

/// What `scripts/check-ptx.sh` compiles for: CUDA 12.0, as the driver numbers it, and Turing.
const OLDEST_DRIVER: c_int = 12_000;
pub(super) const OLDEST_CAPABILITY: (u32, u32) = (7, 5);

const INSTALL: &str = "Install NVIDIA's driver 525 or later, for CUDA 12.0";

impl Gpu {
    /// The visible GPUs.
    ///
    /// # Errors
    ///
    /// Fails with the reason if there are none, or if the driver is missing or too old.
    pub fn all() -> Result<Vec<Self>, Error> {
        let list = || {
            let version = output(libcuda::cuDriverGetVersion)?;
            libcuda::cuInit(0)?;
            let indices = 0..output(libcuda::cuDeviceGetCount)? as u32;
            Ok((version, indices.map(describe).collect::<Result<Vec<_>, _>>()?))
        };
        Err(Error::DeviceUnavailable(match list() {
            Ok((version, _)) if version < OLDEST_DRIVER => {
                let (major, minor) = (version / 1000, version % 1000 / 10);
                format!("the driver is too old: it is for CUDA {major}.{minor}. {INSTALL}")
            }
            Ok((_, gpus)) if !gpus.is_empty() => return Ok(gpus),
            Ok(_) | Err(DriverError::NO_DEVICE) => {
                "no GPU is visible. Check nvidia-smi and CUDA_VISIBLE_DEVICES".into()
            }
            Err(_) if !libcuda::is_present() => format!("no CUDA driver was found. {INSTALL}"),
            Err(DriverError::STUB_LIBRARY) => format!(
                "no CUDA driver was found. {INSTALL}. The libcuda on the library path is only the \
                 toolkit's stub"
            ),
            Err(error) => format!("the CUDA driver does not start: {error}. Check nvidia-smi"),
        }))
    }

    /// The GPUs that `device` stands for.
    pub(super) fn of(device: Device) -> Result<Vec<Self>, Error> {
        let all = Self::all()?;
        let Device::CudaGpu(index) = device else { return Ok(all) };
        let gpu = all.get(index as usize).ok_or_else(|| {
            let names: Vec<_> = all.iter().map(Self::to_string).collect();
            Error::DeviceUnavailable(format!("there is no {device}: choose {}", names.join(" or ")))
        })?;
        Ok(vec![gpu.clone()])
    }

    pub(super) fn failure(&self, cause: impl Into<String>) -> Error {
        Error::DeviceFailed { device: self.to_string(), cause: cause.into() }
    }

    /// For an error once the GPU is open.
    pub(super) fn driver_failure(&self, error: DriverError) -> Error {
        let advice = match error {
            DriverError::OUT_OF_MEMORY => "Stop the other programs that use it",
            DriverError::LAUNCH_TIMEOUT => {
                "Its display's watchdog ended a launch. Restart this process before using the GPU again"
            }
            _ if error.is_sticky() => {
                "Restart this process before using the GPU again, and check it with nvidia-smi"
            }
            _ => "Check it with nvidia-smi",
        };
        self.failure(format!("{error}. {advice}"))
    }
}

/// The driver's own number for a GPU.
pub(super) fn device(index: u32) -> Result<c_int, DriverError> {
    output(|device| libcuda::cuDeviceGet(device, index as c_int))
}

pub(super) fn attribute(device: c_int, attribute: DeviceAttribute) -> Result<usize, DriverError> {
    Ok(output(|value| libcuda::cuDeviceGetAttribute(value, attribute, device))? as usize)
}

fn describe(index: u32) -> Result<Gpu, DriverError> {
    let device = device(index)?;
    let mut name = [0u8; 256];
    // SAFETY: the call writes no more bytes than it is told.
    unsafe { libcuda::cuDeviceGetName(name.as_mut_ptr().cast(), name.len() as c_int, device) }?;
    Ok(Gpu {
        index,
        name: CStr::from_bytes_until_nul(&name).unwrap_or_default().to_string_lossy().into(),
        memory: output(|bytes| libcuda::cuDeviceTotalMem_v2(bytes, device))? as u64,
        capability: (
            attribute(device, DeviceAttribute::CapabilityMajor)? as u32,
            attribute(device, DeviceAttribute::CapabilityMinor)? as u32,
        ),
    })
}
