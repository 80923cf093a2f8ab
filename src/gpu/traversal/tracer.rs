//! Rays from the host, traced on the device.

use glam::UVec2;

use super::{WGSL, dispatch, pipeline};
use crate::gpu::{Gpu, GpuError};
use crate::tlas::{Query, Ray, RayResult, Tlas};

const WORKGROUP_SIZE: u32 = 64;
/// Keeps each dispatch and its buffers within WebGPU's default limits.
const RAYS_PER_DISPATCH: usize = 1 << 20;

/// Traces lists of rays and waits for the results. It needs no device feature.
#[derive(Debug)]
pub struct Tracer {
    gpu: Gpu,
    nearest: wgpu::ComputePipeline,
    any: wgpu::ComputePipeline,
}

impl Tracer {
    /// Compiles the traversal.
    pub fn new(gpu: &Gpu) -> Self {
        let files = [WGSL, include_str!("../../../shaders/rays/batch.wgsl")];
        let [nearest, any] = [Query::Nearest, Query::Any].map(|query| {
            let constants = [("WORKGROUP_SIZE", WORKGROUP_SIZE), ("QUERY", query as u32)];
            pipeline(
                &gpu.device,
                "rays",
                &files,
                &constants.map(|(name, value)| (name, value.into())),
            )
        });
        Self { gpu: gpu.clone(), nearest, any }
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
        let pipeline = match query {
            Query::Nearest => &self.nearest,
            Query::Any => &self.any,
        };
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
