//! The pipelines of `shaders/viz/cast.wgsl` and `backdrop.wgsl`, and what they read.

use glam::UVec2;

use super::casting::Casting;
use super::{Cast, DEEPEST, HAS_LEAVES};
use crate::gpu::{compute_pipeline, dispatch};
use crate::tlas::NULL;
use crate::viz::cut::THINNEST_PIXELS;
use crate::viz::lens::REACH;
use crate::viz::pipelines::{COLOUR_FORMAT, SHADING, depth_test};
use crate::viz::renderer::buffer;
use crate::viz::walk::MERGE_PIXELS;
use crate::viz::{Pace, Spotlight};

/// The side of a workgroup's square of pixels.
const TILE: u32 = 8;

pub struct Caster {
    casting: wgpu::Buffer,
    cast: wgpu::ComputePipeline,
    backdrop: wgpu::RenderPipeline,
}

impl Caster {
    /// Holds a colour and a depth for each pixel.
    pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rg32Uint;

    pub fn new(device: &wgpu::Device) -> Self {
        let constants = [
            ("TILE", TILE),
            ("NO_NODE", NULL),
            ("DEEPEST", DEEPEST),
            ("HAS_LEAVES", HAS_LEAVES.into()),
        ];
        let sizes = format!(
            "const REACH = {REACH:?}; const THINNEST_PIXELS = {THINNEST_PIXELS:?};
            const MERGE_PIXELS = {MERGE_PIXELS:?}; const DIMMING = {:?};",
            Spotlight::DIMMING
        );
        let files = [&sizes, SHADING, include_str!("../../../shaders/viz/cast.wgsl")];
        Self {
            casting: buffer(device, size_of::<Casting>(), wgpu::BufferUsages::UNIFORM),
            cast: compute_pipeline(device, "cast", &files, &constants),
            backdrop: backdrop(device),
        }
    }

    /// Records the rays of one picture into `pixels`. `view` is the renderer's uniform buffer.
    pub fn record(
        &self,
        (device, queue): (&wgpu::Device, &wgpu::Queue),
        encoder: &mut wgpu::CommandEncoder,
        view: &wgpu::Buffer,
        (cast, pace): (&Cast, Pace),
        pixels: &wgpu::TextureView,
    ) {
        let size = UVec2::new(pixels.texture().width(), pixels.texture().height());
        let casting = cast.casting(pace, size);
        queue.write_buffer(&self.casting, 0, bytemuck::bytes_of(&casting));
        let buffers = [view, &self.casting].into_iter().chain(cast.tree.buffers());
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
