//! The calls of CUDA's driver API that are used here, as in its `cuda.h`.
//!
//! The toolkit has a `libcuda.so` that is a stub to link against, and the driver is `libcuda.so.1`.
//! The `cudarc` crate takes the stub wherever both can be found, so the library is loaded here.

use std::ffi::{CStr, c_char, c_int, c_uint, c_void};
use std::fmt;
use std::sync::LazyLock;

use libloading::Library;

use super::abi::Address;

const NAMES: &[&str] =
    if cfg!(windows) { &["nvcuda.dll"] } else { &["libcuda.so.1", "libcuda.so"] };

static LIBRARY: LazyLock<Option<Library>> = LazyLock::new(|| {
    // SAFETY: the driver's library is made to be loaded.
    NAMES.iter().find_map(|name| unsafe { Library::new(*name) }.ok())
});

pub(super) fn is_present() -> bool {
    LIBRARY.is_some()
}

/// A context, a module, a function or a stream: a pointer that only the driver follows.
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub(super) struct Handle(usize);

/// A `CUresult` other than success.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct DriverError(u32);

impl DriverError {
    pub const OUT_OF_MEMORY: Self = Self(2);
    pub const STUB_LIBRARY: Self = Self(34);
    pub const DEVICE_UNAVAILABLE: Self = Self(46);
    pub const NO_DEVICE: Self = Self(100);
    pub const JIT_COMPILER_NOT_FOUND: Self = Self(221);
    pub const JIT_COMPILATION_DISABLED: Self = Self(223);
    pub const LAUNCH_TIMEOUT: Self = Self(702);
    const NOT_FOUND: Self = Self(500);

    /// Whether `cuda.h` says that the process must be ended and started again to use CUDA after it:
    /// a kernel's illegal address, timeout, assertion, stack error and the like.
    pub fn is_sticky(self) -> bool {
        matches!(self.0, 700 | 702 | 710 | 714..=719)
    }
}

impl fmt::Display for DriverError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = std::ptr::null();
        let text = match cuGetErrorString(self.0, &mut text) {
            // SAFETY: the driver has pointed it at a static C string.
            Ok(()) if !text.is_null() => unsafe { CStr::from_ptr(text) },
            _ => c"unknown error",
        };
        write!(formatter, "{} (CUDA error {})", text.to_string_lossy(), self.0)
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub(super) enum DeviceAttribute {
    Multiprocessors = 16,
    HasWatchdog = 17,
    CapabilityMajor = 75,
    CapabilityMinor = 76,
    SharedPerMultiprocessor = 81,
    ReservedSharedPerBlock = 111,
    HasMemoryPools = 115,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub(super) enum FunctionAttribute {
    StaticShared = 1,
    MostDynamicShared = 8,
    PreferredSharedPercent = 9,
}

pub(super) const CONTEXT_SLEEPS_WHILE_WAITING: c_uint = 4;
pub(super) const STREAM_NON_BLOCKING: c_uint = 1;

/// The value that a call writes to its one output.
pub(super) fn output<T: Default>(
    call: impl FnOnce(&mut T) -> Result<(), DriverError>,
) -> Result<T, DriverError> {
    let mut value = T::default();
    call(&mut value).map(|()| value)
}

/// A call is `unsafe` if it takes a handle or an address, which must be live and of the right kind.
/// Each is looked up when it is made, so a driver that lacks some can still tell its version.
macro_rules! calls {
    ($([$($safety:tt)?] $name:ident($($argument:ident: $type:ty),*);)*) => {$(
        #[allow(non_snake_case, clippy::too_many_arguments)]
        pub(super) $($safety)? fn $name($($argument: $type),*) -> Result<(), DriverError> {
            let library = LIBRARY.as_ref().ok_or(DriverError::NOT_FOUND)?;
            // SAFETY: this is the call's signature in `cuda.h`, and the library stays loaded.
            let status = unsafe {
                let call = library.get::<unsafe extern "system" fn($($type),*) -> u32>(stringify!($name));
                call.map_err(|_| DriverError::NOT_FOUND)?($($argument),*)
            };
            if status == 0 { Ok(()) } else { Err(DriverError(status)) }
        }
    )*};
}

calls! {
    [] cuInit(flags: c_uint);
    [] cuDriverGetVersion(version: &mut c_int);
    [] cuGetErrorString(error: u32, text: &mut *const c_char);

    [] cuDeviceGetCount(count: &mut c_int);
    [] cuDeviceGet(device: &mut c_int, index: c_int);
    [unsafe] cuDeviceGetName(name: *mut c_char, bytes: c_int, device: c_int);
    [] cuDeviceTotalMem_v2(bytes: &mut usize, device: c_int);
    [] cuDeviceGetAttribute(value: &mut c_int, attribute: DeviceAttribute, device: c_int);

    [] cuDevicePrimaryCtxSetFlags_v2(device: c_int, flags: c_uint);
    [] cuDevicePrimaryCtxRetain(context: &mut Handle, device: c_int);
    [unsafe] cuDevicePrimaryCtxRelease_v2(device: c_int);
    [unsafe] cuCtxSetCurrent(context: Handle);
    [] cuCtxSynchronize();

    [unsafe] cuModuleLoadData(module: &mut Handle, image: *const c_char);
    [unsafe] cuModuleGetFunction(function: &mut Handle, module: Handle, name: *const c_char);
    [unsafe] cuFuncGetAttribute(value: &mut c_int, attribute: FunctionAttribute, function: Handle);
    [unsafe] cuFuncSetAttribute(function: Handle, attribute: FunctionAttribute, value: c_int);

    [] cuStreamCreate(stream: &mut Handle, flags: c_uint);
    [unsafe] cuStreamSynchronize(stream: Handle);
    [unsafe] cuStreamDestroy_v2(stream: Handle);

    [] cuMemGetInfo_v2(free: &mut usize, total: &mut usize);
    [] cuMemAlloc_v2(address: &mut Address, bytes: usize);
    [unsafe] cuMemFree_v2(address: Address);
    [unsafe] cuMemAllocAsync(address: &mut Address, bytes: usize, stream: Handle);
    [unsafe] cuMemFreeAsync(address: Address, stream: Handle);
    [unsafe] cuMemsetD8Async(to: Address, value: u8, bytes: usize, stream: Handle);
    [unsafe] cuMemcpyHtoDAsync_v2(to: Address, from: *const u8, bytes: usize, stream: Handle);
    [unsafe] cuMemcpyDtoHAsync_v2(to: *mut u8, from: Address, bytes: usize, stream: Handle);

    [unsafe] cuLaunchKernel(
        function: Handle,
        grid_x: c_uint, grid_y: c_uint, grid_z: c_uint,
        block_x: c_uint, block_y: c_uint, block_z: c_uint,
        shared_bytes: c_uint, stream: Handle, arguments: *mut *mut c_void, extra: *mut *mut c_void
    );
}
