//! Rays from the host, traced on the device.

use std::sync::OnceLock;

use glam::UVec2;

use super::WGSL;
use crate::gpu::{Gpu, GpuError, compute_pipeline, dispatch};
use crate::tlas::{Query, Ray, RayResult, Tlas};

const WORKGROUP_SIZE: u32 = 64;
/// Keeps each dispatch and its buffers within WebGPU's default limits.
const RAYS_PER_DISPATCH: usize = 1 << 20;

/// Traces lists of rays and waits for the results. It needs no device feature.
#[derive(Debug)]
pub struct Tracer {
    gpu: Gpu,
    /// One for each kind of query.
    pipelines: [OnceLock<wgpu::ComputePipeline>; 2],
}

impl Tracer {
    /// A tracer that compiles the traversal when it is first needed.
    pub fn new(gpu: &Gpu) -> Self {
        Self { gpu: gpu.clone(), pipelines: Default::default() }
    }

    /// Copies a tree into a buffer that [`Tracer::trace`] can read.
    pub fn upload(&self, tlas: &Tlas) -> Result<wgpu::Buffer, GpuError> {
        self.gpu.upload("nodes", &tlas.to_bytes())
    }

    /// Each ray's result in the tree that a storage buffer holds.
    pub fn trace(
        &self,
        tree: &wgpu::Buffer,
        rays: &[Ray],
        query: Query,
    ) -> Result<Vec<RayResult>, GpuError> {
        let pipeline = self.pipelines[query as usize].get_or_init(|| {
            let files = [WGSL, include_str!("../../../shaders/rays/batch.wgsl")];
            let constants = [("WORKGROUP_SIZE", WORKGROUP_SIZE), ("QUERY", query as u32)];
            compute_pipeline(&self.gpu.device, "rays", &files, &constants)
        });
        let mut all = Vec::with_capacity(rays.len());
        for rays in rays.chunks(RAYS_PER_DISPATCH) {
            let bytes = (rays.len() * size_of::<RayResult>()) as u64;
            let (input, results) =
                (self.gpu.upload("rays", rays)?, self.gpu.storage("hits", bytes)?);
            let bound = [tree, &input, &results].map(wgpu::Buffer::as_entire_binding);
            let workgroups = UVec2::new((rays.len() as u32).div_ceil(WORKGROUP_SIZE), 1);
            self.gpu
                .submit(|encoder| dispatch(&self.gpu.device, encoder, pipeline, bound, workgroups));
            let read = |bytes: &[u8]| {
                bytemuck::checked::try_cast_slice(bytes).map(|read| all.extend(read))
            };
            self.gpu
                .read_with(&results, bytes, read)?
                .map_err(|_| GpuError::Device("a ray came back with an unknown status".into()))?;
        }
        Ok(all)
    }
}
