//! Running a job for the host to look at: whole, or a step at a time.

use super::{GpuError, Job};
use crate::tlas::Tlas;

impl Job {
    /// Submits the whole job, without waiting for it.
    pub fn submit(&self) {
        self.gpu.submit(|encoder| self.record(encoder));
    }

    /// Submits one of the plan's steps, so that [`Job::read`] sees what it left.
    #[doc(hidden)]
    pub fn submit_step(&self, step: usize) {
        self.gpu.submit(|encoder| self.record_steps(encoder, step..step + 1, None));
    }

    /// [Waits](Job::wait), and returns as much of the named buffer as the plan uses: nothing if it has no such
    /// buffer. A caller's buffer needs `COPY_SRC` usage for this.
    pub fn read<T: bytemuck::Pod>(&self, name: &str) -> Result<Vec<T>, GpuError> {
        self.read_with(name, bytemuck::pod_collect_to_vec)
    }

    /// [Waits](Job::wait), and returns the tree that a build wrote.
    pub fn read_tree(&self) -> Result<Tlas, GpuError> {
        self.read_with("nodes", |bytes| Tlas::from_bytes(bytes).unwrap_or_default())
    }

    fn read_with<T>(&self, name: &str, read: impl FnOnce(&[u8]) -> T) -> Result<T, GpuError> {
        self.wait()?;
        match self.buffer(name).zip(self.plan().buffer(name)) {
            Some((buffer, spec)) => self.gpu.read_with(buffer, spec.bytes, read),
            None => Ok(read(&[])),
        }
    }
}
