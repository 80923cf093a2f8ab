//! The textures and buffers that the renderers allocate.

use glam::UVec2;
use wgpu::TextureUsages as Usages;

use super::Colour;

/// Colours are stored as they are shown, sRGB-encoded, and blended that way.
pub(super) const COLOUR_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
pub(super) const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
/// The ray caster writes a packed colour and the bits of a depth for each pixel.
const CAST_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rg32Uint;

const ATTACHMENT_USAGE: Usages = Usages::RENDER_ATTACHMENT;
const PICTURE_USAGE: Usages =
    ATTACHMENT_USAGE.union(Usages::TEXTURE_BINDING).union(Usages::COPY_SRC);
pub(super) const STORAGE_USAGE: Usages =
    Usages::STORAGE_BINDING.union(Usages::TEXTURE_BINDING).union(Usages::COPY_SRC);

/// The textures of one picture, kept from frame to frame.
#[derive(Default)]
pub struct RenderTargets {
    picture: Option<wgpu::TextureView>,
    multisampled: Option<wgpu::TextureView>,
    cast: Option<wgpu::TextureView>,
    depth: Option<wgpu::TextureView>,
}

impl RenderTargets {
    /// The ray caster's output.
    pub(super) fn cast_target(&mut self, device: &wgpu::Device, size: UVec2) -> wgpu::TextureView {
        ensure_texture(device, &mut self.cast, size, (CAST_FORMAT, 1), STORAGE_USAGE)
    }

    /// Begins a pass that clears the picture. Returns the pass and the picture.
    pub(super) fn begin<'a>(
        &mut self,
        device: &wgpu::Device,
        encoder: &'a mut wgpu::CommandEncoder,
        size: UVec2,
        background: Colour,
        samples: u32,
    ) -> (wgpu::RenderPass<'a>, wgpu::TextureView) {
        let picture =
            ensure_texture(device, &mut self.picture, size, (COLOUR_FORMAT, 1), PICTURE_USAGE);
        let depth = ensure_texture(
            device,
            &mut self.depth,
            size,
            (DEPTH_FORMAT, samples),
            ATTACHMENT_USAGE,
        );
        let multisampled = (samples > 1).then(|| {
            ensure_texture(
                device,
                &mut self.multisampled,
                size,
                (COLOUR_FORMAT, samples),
                ATTACHMENT_USAGE,
            )
        });
        let [r, g, b, a] = background.0.map(|channel| f64::from(channel) / 255.0);
        let pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("boxes"),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: multisampled.as_ref().unwrap_or(&picture),
                resolve_target: multisampled.is_some().then_some(&picture),
                depth_slice: None,
                ops: wgpu::Operations {
                    load: wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a }),
                    store: wgpu::StoreOp::Store,
                },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &depth,
                depth_ops: Some(wgpu::Operations {
                    load: wgpu::LoadOp::Clear(0.0),
                    store: wgpu::StoreOp::Discard,
                }),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        (pass, picture)
    }
}

/// The texture in `slot`, replaced first unless it has this size and sample count.
pub(super) fn ensure_texture(
    device: &wgpu::Device,
    slot: &mut Option<wgpu::TextureView>,
    size: UVec2,
    (format, samples): (wgpu::TextureFormat, u32),
    usage: Usages,
) -> wgpu::TextureView {
    let size = wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 };
    slot.take_if(|old| old.texture().size() != size || old.texture().sample_count() != samples);
    let descriptor = wgpu::TextureDescriptor {
        label: Some("picture"),
        size,
        mip_level_count: 1,
        sample_count: samples,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    };
    slot.get_or_insert_with(|| device.create_texture(&descriptor).create_view(&Default::default()))
        .clone()
}

pub(super) fn buffer(
    device: &wgpu::Device,
    bytes: usize,
    usage: wgpu::BufferUsages,
) -> wgpu::Buffer {
    device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("boxes"),
        size: bytes as u64,
        usage: usage | wgpu::BufferUsages::COPY_DST,
        mapped_at_creation: false,
    })
}
