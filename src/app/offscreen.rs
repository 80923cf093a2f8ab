//! Runs the window's frames into a texture, with no display.

use std::time::Duration;

use egui::{ColorImage, Event, FullOutput, PointerButton, Pos2, RawInput, Rect, ViewportId};
use egui_wgpu::{RenderState, RendererOptions, ScreenDescriptor};

use super::command::Action;
use super::preferences::Preferences;
use super::side::Side;
use super::state::Notice;
use super::{Launch, Window, native};
use crate::case::RunError;
use crate::gpu::Gpu;

/// Each frame pretends to take this long, so that every animation ends at once.
const FRAME_SECONDS: f32 = 1.0;
/// egui lays some things out from the sizes of the frame before.
const STILL_FRAMES: u32 = 2;

pub struct Offscreen {
    pub context: egui::Context,
    gpu: RenderState,
    screen: ScreenDescriptor,
    /// What the next frame is told that the user did.
    events: Vec<Event>,
}

impl Offscreen {
    /// A screen of this many points, and a window on it that remembers nothing.
    pub fn open(launch: &Launch, points: [u32; 2], scale: u32) -> Result<(Self, Window), RunError> {
        let configuration = native::device(launch.device.adapter.clone());
        let gpu = pollster::block_on(async {
            let instance = configuration.wgpu_setup.new_instance().await;
            let options = RendererOptions { dithering: false, ..RendererOptions::default() };
            RenderState::create(&configuration, &instance, None, options).await
        });
        let screen = Self {
            context: egui::Context::default(),
            events: Vec::new(),
            gpu: gpu.map_err(|error| RunError::NoGpu(error.to_string()))?,
            screen: ScreenDescriptor {
                size_in_pixels: points.map(|side| side * scale),
                pixels_per_point: scale as f32,
            },
        };
        let window = Window::on(&screen.context, &screen.gpu, launch, Preferences::default());
        Ok((screen, window))
    }

    /// Applies actions, and waits until `is_done` or until no work is left. It draws nothing.
    pub fn work_until(
        &self,
        window: &mut Window,
        actions: Vec<Action>,
        is_done: impl Fn(&Window) -> bool,
    ) -> anyhow::Result<()> {
        window.respond(&self.context, actions);
        while window.state.model.is_busy() && !is_done(window) {
            std::thread::sleep(Duration::from_micros(200));
            window.respond(&self.context, Vec::new());
        }
        let problem = match &window.state.notice {
            Some(Notice::Error(message) | Notice::NoPlayback(message)) => Some(message.as_str()),
            _ => Side::BOTH.into_iter().find_map(|side| window.state.model.problem(side)),
        };
        problem.map_or(Ok(()), |problem| Err(anyhow::anyhow!("{problem}")))
    }

    /// Runs frames until nothing has been left to happen for a few of them.
    pub fn settle(&mut self, window: &mut Window) -> anyhow::Result<()> {
        let mut still = 0;
        while still < STILL_FRAMES {
            self.work_until(window, Vec::new(), |_| false)?;
            self.lay_out(window);
            still = if window.is_settled() { still + 1 } else { 0 };
        }
        Ok(self.device().wait()?)
    }

    /// Clicks a point of the settled window, and leaves the pointer there.
    pub fn click(&mut self, window: &mut Window, pos: Pos2) -> anyhow::Result<()> {
        self.events.push(Event::PointerMoved(pos));
        self.settle(window)?;
        let (button, modifiers) = (PointerButton::Primary, egui::Modifiers::NONE);
        let press = |pressed| Event::PointerButton { pos, button, pressed, modifiers };
        self.events.extend([true, false].map(press));
        self.settle(window)
    }

    fn device(&self) -> Gpu {
        Gpu::new(&self.gpu.device, &self.gpu.queue)
    }

    fn input(&mut self) -> RawInput {
        let ScreenDescriptor { size_in_pixels, pixels_per_point } = self.screen;
        let size = size_in_pixels.map(|side| side as f32 / pixels_per_point);
        let mut input = RawInput {
            screen_rect: Some(Rect::from_min_size(Pos2::ZERO, size.into())),
            events: std::mem::take(&mut self.events),
            predicted_dt: FRAME_SECONDS,
            ..RawInput::default()
        };
        input.viewports.entry(ViewportId::ROOT).or_default().native_pixels_per_point =
            Some(pixels_per_point);
        input
    }

    fn lay_out(&mut self, window: &mut Window) -> FullOutput {
        let input = self.input();
        let mut output = self.context.run_ui(input, |ui| window.show(ui));
        let RenderState { device, queue, renderer, .. } = &self.gpu;
        for (id, changes) in output.textures_delta.set.drain() {
            changes
                .iter()
                .for_each(|change| renderer.write().update_texture(device, queue, id, change));
        }
        output.textures_delta.free.clear();
        output
    }

    /// Runs one frame, and waits until the device has drawn it.
    pub fn draw(&mut self, window: &mut Window) -> anyhow::Result<wgpu::Texture> {
        let output = self.lay_out(window);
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
        let [r, g, b, a] =
            eframe::App::clear_color(window, &self.context.global_style().visuals).map(f64::from);
        let pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &texture.create_view(&Default::default()),
                resolve_target: None,
                depth_slice: None,
                ops: wgpu::Operations {
                    load: wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a }),
                    ..Default::default()
                },
            })],
            ..Default::default()
        });
        renderer.read().render(&mut pass.forget_lifetime(), &meshes, &self.screen);

        queue.submit(uploads.into_iter().chain([encoder.finish()]));
        self.device().wait()?;
        Ok(texture)
    }

    pub fn read(&self, texture: &wgpu::Texture) -> anyhow::Result<ColorImage> {
        let (gpu, [width, height]) = (self.device(), self.screen.size_in_pixels);
        let row_bytes = (4 * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let bytes = u64::from(row_bytes) * u64::from(height);
        let buffer = gpu.storage("picture", bytes)?;
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row_bytes), ..Default::default() };
        let target = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        gpu.submit(|encoder| {
            encoder.copy_texture_to_buffer(texture.as_image_copy(), target, texture.size())
        });
        Ok(gpu.read_with(&buffer, bytes, |padded| {
            let rows = padded.chunks(row_bytes as usize).flat_map(|row| &row[..4 * width as usize]);
            ColorImage::from_rgba_premultiplied(
                [width as usize, height as usize],
                &rows.copied().collect::<Vec<_>>(),
            )
        })?)
    }
}
