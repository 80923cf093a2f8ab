//! The key-value radix sort, on its own.

use super::executor::Executor;
use super::{Gpu, GpuError, Job, Pipeline, Shaders, plans};

/// Sorts `u32` values by `u32` keys: ascending, stable, and in the caller's buffers.
#[derive(Debug)]
pub struct RadixSort {
    executor: Executor,
    pipeline: Pipeline,
}

impl RadixSort {
    /// The fastest form, on the built-in shaders.
    pub fn new(gpu: &Gpu) -> Result<Self, GpuError> {
        Self::with_shaders(gpu, Pipeline::Fused, Shaders::default())
    }

    /// The sort of either pipeline, on any shaders.
    pub fn with_shaders(gpu: &Gpu, pipeline: Pipeline, shaders: Shaders) -> Result<Self, GpuError> {
        Ok(Self { executor: Executor::new(gpu, shaders)?, pipeline })
    }

    /// The job that sorts the first `count` pairs.
    pub fn prepare(
        &mut self,
        keys: &wgpu::Buffer,
        values: &wgpu::Buffer,
        count: u32,
    ) -> Result<Job, GpuError> {
        let plan = plans::sort(self.pipeline, count, self.executor.gpu.limits());
        self.executor.prepare(plan, &[("keys", keys), ("values", values)])
    }

    /// Uploads as many pairs as the shorter slice holds, and prepares their sort. The result is in
    /// the job's `keys` and `values`.
    pub fn prepare_from_host(&mut self, keys: &[u32], values: &[u32]) -> Result<Job, GpuError> {
        let gpu = &self.executor.gpu;
        let count = keys.len().min(values.len()) as u32;
        self.prepare(&gpu.upload("keys", keys)?, &gpu.upload("values", values)?, count)
    }

    /// Lets go of the scratch buffers and of the last job's inputs and outputs, but keeps the
    /// compiled kernels. A job keeps its own buffers until it is dropped.
    pub fn release_buffers(&mut self) {
        self.executor.release_buffers();
    }
}
