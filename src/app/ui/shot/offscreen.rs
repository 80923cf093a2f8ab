//! Runs egui frames into a texture, and reads the last one back.

use egui::{ColorImage, FullOutput, RawInput, Rect, Ui, ViewportId};
use egui_wgpu::{RenderState, RendererOptions, ScreenDescriptor};

use crate::app::RunError;
use crate::app::ui::native;
use crate::gpu::Gpu;

/// Each frame pretends to take this long, so that every animation ends at once.
const FRAME_SECONDS: f32 = 1.0;
/// egui lays some things out from the sizes of the frame before.
const STILL_FRAMES: u32 = 3;

pub struct Offscreen {
    pub context: egui::Context,
    pub gpu: RenderState,
    screen: ScreenDescriptor,
}

impl Offscreen {
    pub fn new(points: [u32; 2], scale: u32, adapter: Option<String>) -> Result<Self, RunError> {
        let configuration = native::device(adapter);
        let gpu = pollster::block_on(async {
            let instance = configuration.wgpu_setup.new_instance().await;
            let options = RendererOptions { dithering: false, ..RendererOptions::default() };
            RenderState::create(&configuration, &instance, None, options).await
        });
        Ok(Self {
            context: egui::Context::default(),
            gpu: gpu.map_err(|error| RunError::NoGpu(error.to_string()))?,
            screen: ScreenDescriptor {
                size_in_pixels: points.map(|side| side * scale),
                pixels_per_point: scale as f32,
            },
        })
    }

    /// Runs frames until `show` has said for a few of them that nothing is left to happen.
    pub fn settle(&mut self, mut show: impl FnMut(&mut Ui) -> bool) -> anyhow::Result<ColorImage> {
        let mut still = 0;
        loop {
            let mut settled = false;
            let mut output = self.context.run_ui(self.input(), |ui| settled = show(ui));
            self.update_textures(&mut output);
            still = if settled { still + 1 } else { 0 };
            if still == STILL_FRAMES {
                return self.paint(output);
            }
        }
    }

    fn input(&self) -> RawInput {
        let ScreenDescriptor { size_in_pixels, pixels_per_point } = self.screen;
        let size = size_in_pixels.map(|side| side as f32 / pixels_per_point);
        let mut input = RawInput {
            screen_rect: Some(Rect::from_min_size(egui::Pos2::ZERO, size.into())),
            predicted_dt: FRAME_SECONDS,
            ..RawInput::default()
        };
        input.viewports.entry(ViewportId::ROOT).or_default().native_pixels_per_point =
            Some(pixels_per_point);
        input
    }

    fn update_textures(&self, output: &mut FullOutput) {
        let RenderState { device, queue, renderer, .. } = &self.gpu;
        for (id, changes) in output.textures_delta.set.drain() {
            changes
                .iter()
                .for_each(|change| renderer.write().update_texture(device, queue, id, change));
        }
        output.textures_delta.free.clear();
    }

    fn paint(&self, output: FullOutput) -> anyhow::Result<ColorImage> {
        let RenderState { device, queue, renderer, target_format, .. } = &self.gpu;
        let [width, height] = self.screen.size_in_pixels;
        let texture = device.create_texture(&wgpu::TextureDescriptor {
            label: Some("shot"),
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: *target_format,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
            view_formats: &[],
        });
        let meshes = self.context.tessellate(output.shapes, output.pixels_per_point);
        let mut encoder = device.create_command_encoder(&Default::default());
        let uploads =
            renderer.write().update_buffers(device, queue, &mut encoder, &meshes, &self.screen);
        let pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &texture.create_view(&Default::default()),
                resolve_target: None,
                depth_slice: None,
                ops: Default::default(),
            })],
            ..Default::default()
        });
        renderer.read().render(&mut pass.forget_lifetime(), &meshes, &self.screen);

        let gpu = Gpu::new(device, queue);
        let row_bytes = (4 * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let bytes = u64::from(row_bytes) * u64::from(height);
        let buffer = gpu.storage("picture", bytes)?;
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row_bytes), ..Default::default() };
        let target = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(texture.as_image_copy(), target, texture.size());
        queue.submit(uploads.into_iter().chain([encoder.finish()]));
        Ok(gpu.read_with(&buffer, bytes, |padded| {
            let rows = padded.chunks(row_bytes as usize).flat_map(|row| &row[..4 * width as usize]);
            ColorImage::from_rgba_premultiplied(
                [width as usize, height as usize],
                &rows.copied().collect::<Vec<_>>(),
            )
        })?)
    }
}
