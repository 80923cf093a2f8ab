//! The uniform that tells each dispatch its sizes.
//!
//! `Queue::write_buffer` takes effect before the next submission as a whole, so one shared buffer
//! would give two builds in one encoder the same N. Each job leases a buffer instead, and it is
//! reused only once the job is dropped and all work recorded from it has run.

use std::sync::Arc;

use super::{Gpu, Step};

/// Mirrors `Params` in shaders/common/params.wgsl.
type Params = [u32; 4];

/// The largest alignment that a device may ask of a dynamic offset.
pub const STRIDE: u32 = 256;
const MAX_STEPS: usize = 32;

/// One job's parameters.
#[derive(Debug)]
pub struct ParamsLease {
    buffer: wgpu::Buffer,
    pub bind_group: wgpu::BindGroup,
}

#[derive(Debug)]
pub struct ParamsPool {
    pub layout: wgpu::BindGroupLayout,
    leases: Vec<Arc<ParamsLease>>,
}

impl ParamsPool {
    pub fn new(device: &wgpu::Device) -> Self {
        let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: Some("params"),
            entries: &[wgpu::BindGroupLayoutEntry {
                binding: 0,
                visibility: wgpu::ShaderStages::COMPUTE,
                ty: wgpu::BindingType::Buffer {
                    ty: wgpu::BufferBindingType::Uniform,
                    has_dynamic_offset: true,
                    min_binding_size: wgpu::BufferSize::new(size_of::<Params>() as u64),
                },
                count: None,
            }],
        });
        Self { layout, leases: Vec::new() }
    }

    /// A buffer with step i's parameters at i times [`STRIDE`].
    pub fn lease(&mut self, gpu: &Gpu, steps: &[Step]) -> Arc<ParamsLease> {
        let free = self.leases.iter().find(|lease| Arc::strong_count(lease) == 1).cloned();
        let lease = free.unwrap_or_else(|| self.grow(&gpu.device));
        let mut slots =
            vec![[Params::default(); STRIDE as usize / size_of::<Params>()]; steps.len()];
        for (slot, step) in slots.iter_mut().zip(steps) {
            let [grid_width, _] = step.grid(gpu.limits().workgroups_per_dimension);
            slot[0] = [step.count, step.shift, step.workgroups, grid_width];
        }
        gpu.queue.write_buffer(&lease.buffer, 0, bytemuck::cast_slice(&slots));
        lease
    }

    fn grow(&mut self, device: &wgpu::Device) -> Arc<ParamsLease> {
        let buffer = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("params"),
            size: u64::from(STRIDE) * MAX_STEPS as u64,
            usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let size = wgpu::BufferSize::new(size_of::<Params>() as u64);
        let resource =
            wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer: &buffer, offset: 0, size });
        let bind_group = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("params"),
            layout: &self.layout,
            entries: &[wgpu::BindGroupEntry { binding: 0, resource }],
        });
        let lease = Arc::new(ParamsLease { buffer, bind_group });
        self.leases.push(Arc::clone(&lease));
        lease
    }
}
