//! The hardware that a count can run on.

use std::fmt;
use std::str::FromStr;

use crate::Error;

/// Where to count. All devices give each unit the same value.
///
/// ```
/// use queens_count::Device;
///
/// assert_eq!("cuda:1".parse::<Device>()?, Device::CudaGpu(1));
/// assert_eq!(Device::Cuda.to_string(), "cuda");
/// # Ok::<(), queens_count::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Device {
    /// The processor.
    #[default]
    Cpu,
    /// Every visible CUDA GPU.
    Cuda,
    /// The CUDA GPU with this [`index`](Gpu::index).
    CudaGpu(u32),
}

impl fmt::Display for Device {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cpu => formatter.pad("cpu"),
            Self::Cuda => formatter.pad("cuda"),
            Self::CudaGpu(index) => formatter.pad(&format!("cuda:{index}")),
        }
    }
}

impl FromStr for Device {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let device = match text.trim().to_ascii_lowercase().as_str() {
            "cpu" => Some(Self::Cpu),
            "cuda" => Some(Self::Cuda),
            other => other.strip_prefix("cuda:").and_then(|i| i.parse().ok()).map(Self::CudaGpu),
        };
        device.ok_or_else(|| {
            Error::InvalidRequest("a device is cpu, cuda, or cuda:I for GPU number I from 0".into())
        })
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for Device {
    fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        crate::as_text(self, to)
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Device {
    fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        String::deserialize(from)?.parse().map_err(serde::de::Error::custom)
    }
}

/// A CUDA GPU, as its driver describes it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Gpu {
    /// Its place among those that `CUDA_VISIBLE_DEVICES` leaves visible, from 0.
    pub index: u32,
    /// The model's name.
    pub name: String,
    /// All its memory, in bytes.
    pub memory: u64,
    /// Its compute capability: major and minor.
    pub capability: (u32, u32),
}

impl fmt::Display for Gpu {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} ({})", Device::CudaGpu(self.index), self.name)
    }
}

/// What a build without the feature `cuda` answers when it is asked for a GPU.
#[cfg(not(feature = "cuda"))]
impl Gpu {
    /// Every GPU that the driver shows.
    ///
    /// # Errors
    ///
    /// Always fails, because this build lacks the feature `cuda`.
    pub fn all() -> Result<Vec<Self>, Error> {
        Err(Error::DeviceUnavailable("this build of queens lacks the Cargo feature `cuda`".into()))
    }
}
