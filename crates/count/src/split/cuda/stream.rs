//! One worker's queue of work on a GPU, and its share of the memory.

use std::ffi::c_void;
use std::ptr::null_mut;

use bytemuck::Pod;

use super::abi::{Address, Kernel, THREADS};
use super::card::Card;
use super::libcuda::{self, DriverError, Handle, output};

/// What a request gets that does not fit the stream's memory.
pub(super) const FULL: DriverError = DriverError::OUT_OF_MEMORY;

/// The memory is taken from the driver once, and handed out from its start until `clear`.
pub(super) struct Stream<'a> {
    pub card: &'a Card,
    handle: Handle,
    /// 0 until the memory is there.
    base: Address,
    bytes: usize,
    used: usize,
    /// The driver need not have read these before the stream is next waited for.
    uploads: Vec<Vec<u8>>,
}

impl<'a> Stream<'a> {
    pub fn new(card: &'a Card, bytes: usize) -> Result<Self, DriverError> {
        card.enter()?;
        let handle = output(|new| libcuda::cuStreamCreate(new, libcuda::STREAM_NON_BLOCKING))?;
        let mut stream = Self { card, handle, base: 0, bytes, used: 0, uploads: Vec::new() };
        stream.base = output(|base| match card.has_memory_pools {
            // SAFETY: the stream has just been made.
            true => unsafe { libcuda::cuMemAllocAsync(base, bytes, handle) },
            false => libcuda::cuMemAlloc_v2(base, bytes),
        })?;
        Ok(stream)
    }

    /// The stream's handle, for a call on this thread.
    fn entered(&self) -> Result<Handle, DriverError> {
        self.card.enter().map(|()| self.handle)
    }

    pub fn clear(&mut self) {
        self.used = 0;
    }

    pub fn reserve(&mut self, bytes: usize) -> Result<Address, DriverError> {
        let start = self.used.next_multiple_of(256);
        self.used = start.checked_add(bytes).filter(|&end| end <= self.bytes).ok_or(FULL)?;
        Ok(self.base + start as Address)
    }

    pub fn zeros(&mut self, bytes: usize) -> Result<Address, DriverError> {
        let address = self.reserve(bytes)?;
        // SAFETY: those bytes have just been reserved.
        unsafe { libcuda::cuMemsetD8Async(address, 0, bytes, self.entered()?) }?;
        Ok(address)
    }

    pub fn upload<T: Pod>(&mut self, values: &[T]) -> Result<Address, DriverError> {
        let bytes: Vec<u8> = bytemuck::cast_slice(values).to_vec();
        let (from, length) = (bytes.as_ptr(), bytes.len());
        let address = self.reserve(length)?;
        self.uploads.push(bytes);
        // SAFETY: those bytes have just been reserved, and `uploads` keeps their source.
        unsafe { libcuda::cuMemcpyHtoDAsync_v2(address, from, length, self.entered()?) }?;
        Ok(address)
    }

    /// Waits for all earlier work, and fails if any of it did.
    pub fn download<T: Pod>(
        &mut self,
        address: Address,
        count: usize,
    ) -> Result<Vec<T>, DriverError> {
        let mut values = vec![T::zeroed(); count];
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut values);
        assert!(address >= self.base && (address - self.base) as usize + bytes.len() <= self.used);
        // A copy to ordinary memory may spin while it waits. This sleeps.
        self.wait()?;
        self.uploads.clear();
        // SAFETY: both ranges are as long as the copy, which ends before `values` is given up.
        unsafe {
            libcuda::cuMemcpyDtoHAsync_v2(bytes.as_mut_ptr(), address, bytes.len(), self.handle)
        }?;
        self.wait()?;
        Ok(values)
    }

    fn wait(&self) -> Result<(), DriverError> {
        // SAFETY: the stream lives as long as `self`.
        unsafe { libcuda::cuStreamSynchronize(self.entered()?) }
    }

    /// # Safety
    ///
    /// `job` must be the kernel's struct. Each address in it must come from this stream since its
    /// last `clear`, and have the size and the contents that the kernel's source gives for it.
    pub unsafe fn launch<T: Pod>(
        &self,
        kernel: Kernel,
        mut job: T,
        blocks: [usize; 2],
        shared_bytes: usize,
    ) -> Result<(), DriverError> {
        let (function, stream) = (self.card.kernels[kernel as usize], self.entered()?);
        let [x, y, threads, shared] = [blocks[0], blocks[1], THREADS, shared_bytes].map(|n| n as _);
        let mut arguments = [(&raw mut job).cast::<c_void>()];
        let list = arguments.as_mut_ptr();
        // SAFETY: the caller vouches for the argument, which the driver copies before it returns.
        unsafe {
            libcuda::cuLaunchKernel(
                function,
                x,
                y,
                1,
                threads,
                1,
                1,
                shared,
                stream,
                list,
                null_mut(),
            )
        }
    }
}

impl Drop for Stream<'_> {
    fn drop(&mut self) {
        // A run that stops may leave uploads queued. An error here has been reported, or comes
        // after the last result.
        let _ = self.wait();
        // SAFETY: `new` made both, no work is left that uses them, and nothing follows.
        unsafe {
            let _ = match (self.base, self.card.has_memory_pools) {
                (0, _) => Ok(()),
                (base, true) => libcuda::cuMemFreeAsync(base, self.handle),
                (base, false) => libcuda::cuMemFree_v2(base),
            };
            // A pool gives its memory back to the GPU only at a synchronisation after the free.
            let _ = self.wait();
            let _ = libcuda::cuStreamDestroy_v2(self.handle);
        }
    }
}
