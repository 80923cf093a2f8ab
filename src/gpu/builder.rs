//! The LBVH build over the caller's own device buffers.

use super::executor::Executor;
use super::{Gpu, GpuError, Job, Pipeline, Shaders, SourceKind, plans};
use crate::tlas::{Node, Row, Tlas};

/// Where a build reads its instances. Every box that it reads must be finite and not inverted.
#[derive(Clone, Copy, Debug)]
pub enum Instances<'a> {
    /// A scene's table, of which some rows are in use.
    Table {
        /// One leaf [`Node`] a row.
        table: &'a wgpu::Buffer,
        /// The `u32` rows to build over, ascending.
        live_rows: &'a wgpu::Buffer,
    },
    /// Two packed arrays.
    Boxes {
        /// Six `f32` an instance: min x, y, z, then max x, y, z.
        boxes: &'a wgpu::Buffer,
        /// The `u32` that each instance's leaf carries.
        payloads: &'a wgpu::Buffer,
    },
}

/// Builds trees on the GPU. It owns the pipelines and the scratch buffers, which its jobs share.
#[derive(Debug)]
pub struct LbvhBuilder {
    executor: Executor,
    pipeline: Pipeline,
}

impl LbvhBuilder {
    /// The fastest pipeline, on the built-in shaders.
    pub fn new(gpu: &Gpu) -> Result<Self, GpuError> {
        Self::with_shaders(gpu, Pipeline::Fused, Shaders::default())
    }

    /// Any pipeline on any shaders. They are compiled when a build first needs them.
    pub fn with_shaders(gpu: &Gpu, pipeline: Pipeline, shaders: Shaders) -> Result<Self, GpuError> {
        Ok(Self { executor: Executor::new(gpu, shaders)?, pipeline })
    }

    /// The device that it builds on.
    pub fn gpu(&self) -> &Gpu {
        &self.executor.gpu
    }

    /// Compiles the kernels for every N now, so that no later frame stalls or fails on one.
    pub fn compile(&mut self, source: SourceKind) -> Result<(), GpuError> {
        let limits = *self.gpu().limits();
        let mut every_path = plans::every_build_path(self.pipeline, source, &limits);
        every_path.try_for_each(|plan| self.executor.compile(&plan))
    }

    /// The job that builds the tree over `count` instances into `nodes`, which needs
    /// [`Tlas::bytes_for`] that many.
    pub fn prepare(
        &mut self,
        instances: Instances<'_>,
        count: u32,
        nodes: &wgpu::Buffer,
    ) -> Result<Job, GpuError> {
        let (source, [first, second]) = match instances {
            Instances::Table { table, live_rows } => (SourceKind::Table, [live_rows, table]),
            Instances::Boxes { boxes, payloads } => (SourceKind::Boxes, [boxes, payloads]),
        };
        let [first_name, second_name] = source.buffers();
        let plan = plans::build(self.pipeline, source, count, self.gpu().limits());
        self.executor.prepare(plan, &[(first_name, first), (second_name, second), ("nodes", nodes)])
    }

    /// Uploads a table and its live rows, and prepares a build into a buffer of its own.
    pub fn prepare_from_host(
        &mut self,
        table: &[Node],
        live_rows: &[Row],
    ) -> Result<Job, GpuError> {
        let gpu = self.gpu();
        let count = live_rows.len() as u32;
        let nodes = gpu.storage("nodes", Tlas::bytes_for(count))?;
        let (table, live_rows) = (&gpu.upload("table", table)?, &gpu.upload("rows", live_rows)?);
        self.prepare(Instances::Table { table, live_rows }, count, &nodes)
    }

    /// Lets go of the scratch buffers and of the last job's inputs and outputs, but keeps the
    /// compiled kernels. A job keeps its own buffers until it is dropped.
    pub fn release_buffers(&mut self) {
        self.executor.release_buffers();
    }
}
