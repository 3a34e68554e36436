//! Makes a context on a GPU and loads the kernels into it, or says what stands in the way.

use std::ffi::c_int;

use super::abi::{BLOCKS_PER_MULTIPROCESSOR, Kernel};
use super::driver::{self, OLDEST_CAPABILITY};
use super::libcuda::{self, DeviceAttribute, DriverError, FunctionAttribute, Handle, output};
use crate::{Error, Gpu};

const PTX: &str = concat!(include_str!("kernels/kernels.ptx"), "\0");

/// A GPU with the kernels loaded.
pub(super) struct Card {
    pub gpu: Gpu,
    context: Context,
    /// In the order of `Kernel`.
    pub kernels: Vec<Handle>,
    /// How many blocks of `join` run at once.
    pub blocks: usize,
    /// The dynamic shared memory that each of those can have.
    pub shared: usize,
    pub has_memory_pools: bool,
    /// Whether the driver ends a launch that keeps a display waiting.
    pub has_watchdog: bool,
}

impl Card {
    pub fn open(gpu: &Gpu) -> Result<Self, Error> {
        if gpu.capability < OLDEST_CAPABILITY {
            let [(major, minor), (least_major, least_minor)] = [gpu.capability, OLDEST_CAPABILITY];
            return Err(Error::DeviceUnavailable(format!(
                "{gpu} is too old: its compute capability is {major}.{minor}, and the kernels need \
                 {least_major}.{least_minor}"
            )));
        }
        Self::load(gpu).map_err(|error| {
            let cause = match error {
                DriverError::DEVICE_UNAVAILABLE => {
                    "It is busy: in exclusive mode, another program has it"
                }
                DriverError::OUT_OF_MEMORY => {
                    "It has no memory for the driver's context, which takes about 100 to 600 MB. \
                     Stop the other programs that use it"
                }
                DriverError::JIT_COMPILER_NOT_FOUND => {
                    "The driver has no compiler for PTX. Install its libnvidia-ptxjitcompiler"
                }
                DriverError::JIT_COMPILATION_DISABLED => {
                    "The driver's compiler for PTX is turned off. Unset CUDA_DISABLE_PTX_JIT and \
                     CUDA_DISABLE_JIT"
                }
                _ => "Check it with nvidia-smi",
            };
            Error::DeviceUnavailable(format!("{gpu} cannot be opened: {error}. {cause}"))
        })
    }

    fn load(gpu: &Gpu) -> Result<Self, DriverError> {
        use {DeviceAttribute::*, FunctionAttribute::*};
        let context = Context::retain(driver::device(gpu.index)?)?;
        context.enter()?;
        // SAFETY: `PTX` ends in a nul.
        let module = output(|new| unsafe { libcuda::cuModuleLoadData(new, PTX.as_ptr().cast()) })?;
        let kernels = Kernel::NAMES.iter().map(|name| {
            // SAFETY: the module has just been loaded, and stays as long as the context.
            output(|new| unsafe { libcuda::cuModuleGetFunction(new, module, name.as_ptr()) })
        });
        let kernels = kernels.collect::<Result<Vec<_>, _>>()?;

        let get = |name| driver::attribute(context.device, name);
        let join = kernels[Kernel::Join as usize];
        // SAFETY: `join` is a function of that module.
        let own = output(|own| unsafe { libcuda::cuFuncGetAttribute(own, StaticShared, join) })?;
        let shared = get(SharedPerMultiprocessor)? / BLOCKS_PER_MULTIPROCESSOR
            - get(ReservedSharedPerBlock)?
            - (own as usize).next_multiple_of(1024);
        // SAFETY: as above.
        unsafe {
            libcuda::cuFuncSetAttribute(join, MostDynamicShared, shared as c_int)?;
            libcuda::cuFuncSetAttribute(join, PreferredSharedPercent, 100)?;
        }
        Ok(Self {
            gpu: gpu.clone(),
            kernels,
            blocks: get(Multiprocessors)? * BLOCKS_PER_MULTIPROCESSOR,
            shared,
            has_memory_pools: get(HasMemoryPools)? > 0,
            has_watchdog: get(HasWatchdog)? > 0,
            context,
        })
    }

    /// Directs this thread's next calls to this GPU.
    pub fn enter(&self) -> Result<(), DriverError> {
        self.context.enter()
    }

    /// Waits for all work on the GPU, and fails if a kernel ever has. The driver takes back the
    /// memory of earlier streams only now.
    pub fn settle(&self) -> Result<(), DriverError> {
        self.enter()?;
        libcuda::cuCtxSynchronize()
    }

    pub fn free_bytes(&self) -> Result<usize, DriverError> {
        self.settle()?;
        output(|free| libcuda::cuMemGetInfo_v2(free, &mut 0))
    }
}

/// A hold on a GPU's primary context, which the whole process shares.
struct Context {
    device: c_int,
    handle: Handle,
}

impl Context {
    fn retain(device: c_int) -> Result<Self, DriverError> {
        libcuda::cuDevicePrimaryCtxSetFlags_v2(device, libcuda::CONTEXT_SLEEPS_WHILE_WAITING)?;
        Ok(Self { device, handle: output(|new| libcuda::cuDevicePrimaryCtxRetain(new, device))? })
    }

    fn enter(&self) -> Result<(), DriverError> {
        // SAFETY: the context lives as long as `self`.
        unsafe { libcuda::cuCtxSetCurrent(self.handle) }
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        // SAFETY: this gives up the hold that `retain` took. Every `Stream` borrows its card.
        let _ = unsafe { libcuda::cuDevicePrimaryCtxRelease_v2(self.device) };
    }
}
