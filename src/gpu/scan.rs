//! The single-pass prefix sum, on its own.

use super::executor::Executor;
use super::{Gpu, GpuError, Job, Shaders, plans};

/// An inclusive, wrapping prefix sum of `u32` values (CSDLDF).
///
/// Input and output are two buffers of one shape: the number of values, three words of padding,
/// then the values, padded to a multiple of four.
#[derive(Debug)]
pub struct Scan {
    executor: Executor,
}

impl Scan {
    /// The words before the first value.
    pub const HEADER_WORDS: usize = plans::SCAN_HEADER_WORDS;

    /// A scan on these shaders; `Shaders::default()` are the built-in ones.
    pub fn new(gpu: &Gpu, shaders: Shaders) -> Result<Self, GpuError> {
        Ok(Self { executor: Executor::new(gpu, shaders)? })
    }

    /// The job that scans `input`, whose count word may be anything up to `capacity`.
    pub fn prepare(
        &mut self,
        input: &wgpu::Buffer,
        output: &wgpu::Buffer,
        capacity: u32,
    ) -> Result<Job, GpuError> {
        let plan = plans::scan(capacity, self.executor.gpu.limits());
        self.executor.prepare(plan, &[("counts", input), ("scanned", output)])
    }

    /// Uploads the values and prepares their scan. The result is in the job's `scanned`, after
    /// [`Scan::HEADER_WORDS`].
    pub fn prepare_from_host(&mut self, values: &[u32]) -> Result<Job, GpuError> {
        let gpu = &self.executor.gpu;
        let count = values.len() as u32;
        let mut words = [&[count, 0, 0, 0], values].concat();
        words.resize(plans::scan_words(count) as usize, 0);
        let input = gpu.upload("counts", &words)?;
        self.prepare(&input, &gpu.storage("scanned", input.size())?, count)
    }

    /// Lets go of the scratch buffers and of the last job's inputs and outputs, but keeps the
    /// compiled kernels. A job keeps its own buffers until it is dropped.
    pub fn release_buffers(&mut self) {
        self.executor.release_buffers();
    }
}
