//! The choice of an instruction set at run time.

#[cfg(target_arch = "aarch64")]
use super::neon::Neon;
use super::portable::Portable;
use super::{BitRoutine, Bits, WordRoutine};
#[cfg(target_arch = "x86_64")]
use super::{avx2::Avx2, avx512::Avx512};

/// The instruction set that the inner loops run on. All kernels give the same counts. They are
/// in the order of their speed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "kebab-case")
)]
pub enum Kernel {
    /// 512-bit vectors on x86-64.
    Avx512,
    /// 256-bit vectors on x86-64.
    Avx2,
    /// 128-bit vectors on 64-bit Arm.
    Neon,
    /// Plain integers, on any CPU.
    Portable,
}

queens_board::names!(Kernel, "kernel");

impl Kernel {
    /// The kernels that this CPU can run, the fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        Supported::all().map(Supported::kernel)
    }

    /// The fastest kernel that this CPU can run.
    pub fn best() -> Self {
        Self::available().next().unwrap_or(Self::Portable)
    }
}

/// A kernel that this CPU is known to have.
#[derive(Clone, Copy, Debug)]
pub struct Supported(Token);

/// A kernel that this CPU lacks.
#[derive(Debug)]
pub struct Unsupported(pub Kernel);

#[derive(Clone, Copy, Debug)]
enum Token {
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512),
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    #[cfg(target_arch = "aarch64")]
    Neon(Neon),
    Portable,
}

impl Supported {
    /// The kernel asked for, or the best.
    pub fn choose(requested: Option<Kernel>) -> Result<Self, Unsupported> {
        let kernel = requested.unwrap_or_else(Kernel::best);
        Self::detect(kernel).ok_or(Unsupported(kernel))
    }

    pub(crate) fn all() -> impl Iterator<Item = Self> {
        Kernel::ALL.iter().copied().filter_map(Self::detect)
    }

    fn detect(kernel: Kernel) -> Option<Self> {
        let token = match kernel {
            #[cfg(target_arch = "x86_64")]
            Kernel::Avx512 => Token::Avx512(Avx512::detect()?),
            #[cfg(target_arch = "x86_64")]
            Kernel::Avx2 => Token::Avx2(Avx2::detect()?),
            #[cfg(target_arch = "aarch64")]
            Kernel::Neon => Token::Neon(Neon::detect()?),
            Kernel::Portable => Token::Portable,
            _ => return None,
        };
        Some(Self(token))
    }

    pub fn kernel(self) -> Kernel {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Token::Avx512(_) => Kernel::Avx512,
            #[cfg(target_arch = "x86_64")]
            Token::Avx2(_) => Kernel::Avx2,
            #[cfg(target_arch = "aarch64")]
            Token::Neon(_) => Kernel::Neon,
            Token::Portable => Kernel::Portable,
        }
    }

    /// Runs the routine, compiled for this kernel.
    pub(crate) fn run_words<R: WordRoutine>(self, routine: R) -> R::Output {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Token::Avx512(simd) => simd.run_words(routine),
            #[cfg(target_arch = "x86_64")]
            Token::Avx2(simd) => simd.run_words(routine),
            #[cfg(target_arch = "aarch64")]
            Token::Neon(simd) => routine.run(simd),
            Token::Portable => routine.run(Portable),
        }
    }

    /// Runs the routine, compiled for this kernel.
    pub(crate) fn run_bits<R: BitRoutine>(self, routine: R) -> R::Output {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Token::Avx512(simd) => match simd.with_popcount() {
                Some(simd) => simd.run(routine),
                None => simd.run(routine),
            },
            #[cfg(target_arch = "x86_64")]
            Token::Avx2(simd) => simd.run(routine),
            #[cfg(target_arch = "aarch64")]
            Token::Neon(simd) => simd.run(routine),
            Token::Portable => Portable.run(routine),
        }
    }
}

/// Were NEON not found, the tests of "every kernel" would pass without it.
#[cfg(target_arch = "aarch64")]
#[test]
fn arm_takes_neon() {
    assert_eq!(Kernel::best(), Kernel::Neon);
}
