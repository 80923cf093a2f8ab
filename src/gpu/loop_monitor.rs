//! The host's side of the loop budget: gives each step its budget, and reads back an overrun.

use std::sync::{Mutex, MutexGuard, PoisonError};

use wgpu::util::DeviceExt;

use super::params::STRIDE;
use super::shader::Place;
use super::{Gpu, GpuError, Step};

/// Mirrors `TlascopeLimits` in shaders/tools/loop_budget.wgsl.
type StepLimits = [u32; 4];

const PROBE_ROUNDS: u32 = 4;
/// The step, and a suspect loop for each bit of a score.
const REPORT_TEXELS: usize = 1 + u32::BITS as usize;
const REPORT_SIZE: wgpu::Extent3d =
    wgpu::Extent3d { width: REPORT_TEXELS as u32, height: 1, depth_or_array_layers: 1 };
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::R32Uint;

type OverrunTexels = [u32; REPORT_TEXELS];

/// Watches the budgeted steps of one job.
#[derive(Debug)]
pub struct LoopMonitor {
    /// Step i takes the dynamic offset i times [`STRIDE`].
    pub bind_group: wgpu::BindGroup,
    report: wgpu::Texture,
    readback: wgpu::Buffer,
    /// For each step, where its loops are.
    loops: Vec<Vec<Place>>,
    /// The overrun that was read last. It stands until the job starts again.
    overrun: Mutex<Option<GpuError>>,
}

impl LoopMonitor {
    pub fn layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
        let report = wgpu::BindingType::StorageTexture {
            access: wgpu::StorageTextureAccess::ReadWrite,
            format: FORMAT,
            view_dimension: wgpu::TextureViewDimension::D2,
        };
        let limits = wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: true,
            min_binding_size: wgpu::BufferSize::new(size_of::<StepLimits>() as u64),
        };
        let visibility = wgpu::ShaderStages::COMPUTE;
        let entry =
            |binding, ty| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
        device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: Some("loop budget"),
            entries: &[entry(0, report), entry(1, limits)],
        })
    }

    pub fn new(gpu: &Gpu, steps: &[Step], loops: Vec<Vec<Place>>) -> Result<Self, GpuError> {
        let label = Some("loop budget");
        let mut slots =
            vec![[StepLimits::default(); STRIDE as usize / size_of::<StepLimits>()]; steps.len()];
        for (index, (slot, step)) in (0..).zip(slots.iter_mut().zip(steps)) {
            slot[0] = [step.loop_budget, index, PROBE_ROUNDS, 0];
        }
        let readback = gpu.storage("loop report", size_of::<OverrunTexels>() as u64)?;
        gpu.catching(|device| {
            let limits = device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
                label,
                contents: bytemuck::cast_slice(&slots),
                usage: wgpu::BufferUsages::UNIFORM,
            });
            let report = device.create_texture(&wgpu::TextureDescriptor {
                label,
                size: REPORT_SIZE,
                mip_level_count: 1,
                sample_count: 1,
                dimension: wgpu::TextureDimension::D2,
                format: FORMAT,
                usage: wgpu::TextureUsages::STORAGE_BINDING
                    | wgpu::TextureUsages::COPY_SRC
                    | wgpu::TextureUsages::COPY_DST,
                view_formats: &[],
            });
            let view = report.create_view(&Default::default());
            let size = wgpu::BufferSize::new(size_of::<StepLimits>() as u64);
            let limits = wgpu::BufferBinding { buffer: &limits, offset: 0, size };
            let entry = |binding, resource| wgpu::BindGroupEntry { binding, resource };
            let bind_group = device.create_bind_group(&wgpu::BindGroupDescriptor {
                label,
                layout: &Self::layout(device),
                entries: &[
                    entry(0, wgpu::BindingResource::TextureView(&view)),
                    entry(1, wgpu::BindingResource::Buffer(limits)),
                ],
            });
            Self { bind_group, report, readback, loops, overrun: Mutex::default() }
        })
    }

    /// Forgets an overrun that has been reported, because the job starts again.
    pub fn restart(&self) {
        *self.overrun() = None;
    }

    /// Waits for all submitted work, and fails if a step overran.
    pub fn wait(&self, gpu: &Gpu, steps: &[Step]) -> Result<(), GpuError> {
        let (texels, layout) = (self.report.as_image_copy(), Default::default());
        let target = wgpu::TexelCopyBufferInfo { buffer: &self.readback, layout };
        gpu.submit(|encoder| encoder.copy_texture_to_buffer(texels, target, REPORT_SIZE));
        let report: Vec<u32> = gpu.read(&self.readback, REPORT_TEXELS)?;
        if let Some(error) = self.decode(&report, steps) {
            // Budgeted steps do nothing while the device's report is set.
            gpu.queue.write_texture(texels, &[0; size_of::<OverrunTexels>()], layout, REPORT_SIZE);
            *self.overrun() = Some(error);
        }
        self.overrun().clone().map_or(Ok(()), Err)
    }

    fn decode(&self, report: &[u32], steps: &[Step]) -> Option<GpuError> {
        let index = |texel: &u32| (*texel as usize).checked_sub(1);
        let (step, suspects) = report.split_first()?;
        let (step, loops) = steps.iter().zip(&self.loops).nth(index(step)?)?;
        let place = loops.get(suspects.iter().rev().find_map(index)?)?;
        Some(GpuError::EndlessLoop {
            file: place.file.to_owned(),
            line: place.line,
            pass: step.pass,
            step: step.label(),
        })
    }

    fn overrun(&self) -> MutexGuard<'_, Option<GpuError>> {
        self.overrun.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
