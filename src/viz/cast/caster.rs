//! The pipelines of `shaders/viz/cast.wgsl` and `backdrop.wgsl`, and what they read.

use glam::UVec2;

use super::uniforms::CastUniforms;
use super::{HAS_LEAVES, MAX_DEPTH, RayCast};
use crate::gpu::{compute_pipeline, dispatch};
use crate::tlas::NULL;
use crate::viz::draw_list::MIN_THICKNESS_PIXELS;
use crate::viz::lod::MERGE_PIXELS;
use crate::viz::pipelines::{SHADING, depth_test};
use crate::viz::resources::{COLOUR_FORMAT, buffer};
use crate::viz::view::MAX_COORDINATE;
use crate::viz::{Highlight, Quality};

/// The side of a workgroup's square of pixels.
const TILE: u32 = 8;

pub struct RayCaster {
    uniforms: wgpu::Buffer,
    cast: wgpu::ComputePipeline,
    backdrop: wgpu::RenderPipeline,
}

impl RayCaster {
    pub fn new(device: &wgpu::Device) -> Self {
        let constants = [
            ("TILE", TILE),
            ("NO_NODE", NULL),
            ("MAX_DEPTH", MAX_DEPTH),
            ("HAS_LEAVES", HAS_LEAVES.into()),
        ];
        let sizes = format!(
            "const MAX_COORDINATE = {MAX_COORDINATE:?}; const MIN_THICKNESS_PIXELS = {MIN_THICKNESS_PIXELS:?};
            const MERGE_PIXELS = {MERGE_PIXELS:?}; const DIMMING = {:?};",
            Highlight::DIMMING
        );
        let files = [&sizes, SHADING, include_str!("../../../shaders/viz/cast.wgsl")];
        Self {
            uniforms: buffer(device, size_of::<CastUniforms>(), wgpu::BufferUsages::UNIFORM),
            cast: compute_pipeline(device, "cast", &files, &constants),
            backdrop: backdrop(device),
        }
    }

    /// Records the rays of one picture into `pixels`. `view_uniforms` is the box renderer's.
    pub fn record(
        &self,
        (device, queue): (&wgpu::Device, &wgpu::Queue),
        encoder: &mut wgpu::CommandEncoder,
        view_uniforms: &wgpu::Buffer,
        (cast, quality): (&RayCast, Quality),
        pixels: &wgpu::TextureView,
    ) {
        let size = UVec2::new(pixels.texture().width(), pixels.texture().height());
        let uniforms = cast.uniforms(quality, size);
        queue.write_buffer(&self.uniforms, 0, bytemuck::bytes_of(&uniforms));
        let buffers = [view_uniforms, &self.uniforms].into_iter().chain(cast.tree.buffers());
        let buffers = buffers.map(wgpu::Buffer::as_entire_binding);
        let bound = buffers.chain([wgpu::BindingResource::TextureView(pixels)]);
        dispatch(device, encoder, &self.cast, bound, size.map(|side| side.div_ceil(TILE)));
    }

    /// Fills a pass of one sample with the colours and depths in `pixels`.
    pub fn fill(
        &self,
        device: &wgpu::Device,
        pass: &mut wgpu::RenderPass<'_>,
        pixels: &wgpu::TextureView,
    ) {
        let resource = wgpu::BindingResource::TextureView(pixels);
        let bind_group = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &self.backdrop.get_bind_group_layout(0),
            entries: &[wgpu::BindGroupEntry { binding: 0, resource }],
        });
        pass.set_pipeline(&self.backdrop);
        pass.set_bind_group(0, &bind_group, &[]);
        pass.draw(0..3, 0..1);
    }
}

fn backdrop(device: &wgpu::Device) -> wgpu::RenderPipeline {
    let module =
        device.create_shader_module(wgpu::include_wgsl!("../../../shaders/viz/backdrop.wgsl"));
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("backdrop"),
        layout: None,
        vertex: wgpu::VertexState {
            module: &module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[],
        },
        primitive: Default::default(),
        depth_stencil: Some(depth_test(wgpu::CompareFunction::Always, None)),
        multisample: Default::default(),
        fragment: Some(wgpu::FragmentState {
            module: &module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(COLOUR_FORMAT.into())],
        }),
        multiview_mask: None,
        cache: None,
    })
}
