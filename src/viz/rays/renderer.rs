//! Traces a picture progressively, over as many draws as the device needs.

use super::kernels::{RayKernels, RayUniforms, tiles};
use super::refinement::{Band, LEVELS, Refinement, grid};
use super::totals::{Totals, TotalsReadback};
use super::{Legend, RayFrame, RayMode};
use crate::gpu::dispatch;
use crate::gpu::{Gpu, GpuError};
use crate::oracle::traversal::{MAX_STEPS, RayCost};
use crate::viz::Colour;
use crate::viz::resources::{COLOUR_FORMAT, STORAGE_USAGE, buffer, ensure_texture};

const COLOUR_MAP_STEPS: usize = 256;
/// The nodes that a ray is assumed to visit until some have been traced.
const DEFAULT_VISITS: f64 = 60.0;

/// The picture is coloured again only when these change.
#[derive(Clone, Copy, PartialEq)]
struct PaintInputs {
    level: usize,
    legend: Option<Legend>,
    background: Colour,
}

/// Traces and colours one picture. Two pictures side by side need two renderers.
pub struct RayRenderer {
    gpu: Gpu,
    kernels: RayKernels,
    uniforms: wgpu::Buffer,
    colour_map: wgpu::Buffer,
    /// One word a pixel, for each traced tree.
    records: [wgpu::Buffer; 2],
    totals: TotalsReadback,
    pictures: [Option<wgpu::TextureView>; LEVELS],
    frame: Option<RayFrame>,
    refinement: Refinement,
    inputs: Option<PaintInputs>,
}

impl RayRenderer {
    /// Needs no feature, and no more than WebGPU's default limits.
    pub fn new(gpu: &Gpu) -> Result<Self, GpuError> {
        Ok(Self {
            gpu: gpu.clone(),
            kernels: RayKernels::new(&gpu.device),
            uniforms: buffer(&gpu.device, size_of::<RayUniforms>(), wgpu::BufferUsages::UNIFORM),
            colour_map: gpu.upload("colour map", &[Colour::hex(0); COLOUR_MAP_STEPS])?,
            records: [gpu.storage("pixels", 0)?, gpu.storage("pixels", 0)?],
            totals: TotalsReadback::new(gpu)?,
            pictures: Default::default(),
            frame: None,
            refinement: Refinement::default(),
            inputs: None,
        })
    }

    /// Submits one draw's worth of work, without waiting, and returns the picture so far:
    /// `Rgba8Unorm`, holding sRGB values, and smaller than the view while it is coarse.
    pub fn draw(&mut self, frame: &RayFrame) -> Result<wgpu::TextureView, GpuError> {
        let size = frame.view.size();
        if !self.frame.as_ref().is_some_and(|last| last.has_same_rays(frame)) {
            self.grow_records(frame)?;
            self.frame = Some(frame.clone());
            self.restart();
        }
        if let Some(band) = self.refinement.advance(size, self.ray_budget(frame)) {
            self.trace(frame, &band);
        }
        self.totals.refresh(&self.gpu)?;

        let level = self.refinement.level().unwrap_or_default();
        let picture = ensure_texture(
            &self.gpu.device,
            &mut self.pictures[level],
            grid(size, level),
            (COLOUR_FORMAT, 1),
            STORAGE_USAGE,
        );
        let legend = Legend::fitting(frame, self.totals.latest());
        let inputs = PaintInputs { level, legend, background: frame.background };
        if self.inputs.replace(inputs) != Some(inputs) {
            self.paint(frame, inputs, &picture);
        }
        Ok(picture)
    }

    /// Makes the next draw trace again: a tree's buffer has new contents.
    pub fn restart(&mut self) {
        (self.refinement, self.inputs) = Default::default();
    }

    /// Whether drawing the same frame again would change nothing.
    pub fn is_final(&self) -> bool {
        self.is_sharp() && self.totals.is_current()
    }

    /// Whether every pixel has a ray of its own.
    pub fn is_sharp(&self) -> bool {
        self.refinement.level() == Some(0)
    }

    /// What the picture's colours stand for, unless it is [`RayMode::Picture`].
    pub fn legend(&self) -> Option<Legend> {
        self.inputs?.legend
    }

    /// The top of the scale that would suit this frame's rays alone.
    pub fn fitting_scale(&self, frame: &RayFrame) -> Option<u32> {
        let alone = RayFrame { full_scale: None, ..frame.clone() };
        Legend::fitting(&alone, self.totals.latest())?.high.try_into().ok()
    }

    /// The cost of the pixels' rays in the frame's tree and then, if traced, in the subtracted one.
    pub fn costs(&self) -> impl Iterator<Item = RayCost> {
        self.totals.latest().iter().map(Totals::cost)
    }

    fn grow_records(&mut self, frame: &RayFrame) -> Result<(), GpuError> {
        let bytes = u64::from(frame.view.size().element_product()) * size_of::<u32>() as u64;
        for (records, _) in self.records.iter_mut().zip(frame.traced_trees()) {
            if records.size() < bytes {
                *records = self.gpu.storage("pixels", bytes)?;
            }
        }
        Ok(())
    }

    /// As many rays as take some tens of milliseconds on this kind of device.
    fn ray_budget(&self, frame: &RayFrame) -> u32 {
        let visits = match self.gpu.device.adapter_info().device_type {
            wgpu::DeviceType::Cpu => 1.5e6,
            wgpu::DeviceType::DiscreteGpu => 5e8,
            _ => 5e7,
        };
        let seen = |side: usize| self.totals.latest().get(side).map(Totals::mean_of_entered);
        let visits_each = frame.traced_trees().enumerate().map(|(side, tree)| match seen(side) {
            _ if tree.has_broken_links && self.refinement.level().is_none() => MAX_STEPS as f64,
            // The last view may have shown next to nothing.
            Some(mean) => mean.max(DEFAULT_VISITS / 2.0),
            None => DEFAULT_VISITS,
        });
        let shadows = if frame.mode == RayMode::Picture { 1.5 } else { 1.0 };
        (visits / (visits_each.sum::<f64>() * shadows)) as u32
    }

    fn trace(&mut self, frame: &RayFrame, band: &Band) {
        let Self { gpu, kernels, uniforms, records, totals, .. } = self;
        gpu.queue.write_buffer(
            uniforms,
            0,
            bytemuck::bytes_of(&RayUniforms::new(frame, band, None)),
        );
        let samples = grid(frame.view.size(), band.level).with_y(band.rows.len() as u32);
        gpu.submit(|encoder| {
            if !band.refining {
                totals.clear(encoder);
            }
            for ((side, records), tree) in (0..).zip(&*records).zip(frame.traced_trees()) {
                let buffers =
                    [uniforms, &tree.buffer, records].map(wgpu::Buffer::as_entire_binding);
                let bound = buffers.into_iter().chain([totals.binding_to_write(side)]);
                dispatch(&gpu.device, encoder, &kernels.trace, bound, tiles(samples));
            }
        });
    }

    fn paint(&self, frame: &RayFrame, inputs: PaintInputs, picture: &wgpu::TextureView) {
        let Self { gpu, kernels, uniforms, records, colour_map, .. } = self;
        let PaintInputs { level, legend, .. } = inputs;
        let samples = grid(frame.view.size(), level);
        let whole = Band { level, rows: 0..samples.y, refining: false };
        gpu.queue.write_buffer(
            uniforms,
            0,
            bytemuck::bytes_of(&RayUniforms::new(frame, &whole, legend)),
        );
        if let Some(Legend { map, .. }) = legend {
            let colours: [_; COLOUR_MAP_STEPS] =
                std::array::from_fn(|step| map.at(step as f32 / (COLOUR_MAP_STEPS - 1) as f32));
            gpu.queue.write_buffer(colour_map, 0, bytemuck::cast_slice(&colours));
        }
        let subtracted = &records[frame.traced_trees().count() - 1];
        let buffers =
            [uniforms, &records[0], subtracted, colour_map].map(wgpu::Buffer::as_entire_binding);
        let bound = buffers.into_iter().chain([wgpu::BindingResource::TextureView(picture)]);
        gpu.submit(|encoder| dispatch(&gpu.device, encoder, &kernels.paint, bound, tiles(samples)));
    }
}
