//! Draws draw lists into a texture.

use std::cell::OnceCell;

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec2, Vec3, Vec4};

use super::camera::Projection;
use super::cast::RayCaster;
use super::pipelines::{BoxPipelines, Meshes};
use super::resources::buffer;
use super::view::NEAR;
use super::{Colour, DrawList, Quality, RenderTargets, Shape, View};

/// The one sample count above 1 that every device has.
const MULTISAMPLES: u32 = 4;

/// Everything in one picture.
pub struct BoxFrame<'a> {
    pub view: &'a View,
    /// One for each tree. At most one may be ray cast.
    pub draw_lists: &'a [DrawList],
    /// Lines that solids hide, such as the ground grid.
    pub ground: &'a [Shape],
    /// Lines over everything, such as the Morton curve.
    pub paths: &'a [Shape],
    pub background: Colour,
    /// The width of a line in pixels.
    pub line_width: f32,
    pub quality: Quality,
}

/// `ViewUniforms` in `shading.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct ViewUniforms {
    clip_from_eye: Mat4,
    background: Vec4,
    forward: Vec3,
    line_width: f32,
    up: Vec3,
    near: f32,
    size: Vec2,
    padding: Vec2,
}

impl ViewUniforms {
    fn new(frame: &BoxFrame<'_>) -> Self {
        let camera = frame.view.camera();
        Self {
            clip_from_eye: frame.view.clip_from_eye(),
            background: Vec4::from(frame.background.0.map(f32::from)) / 255.0,
            forward: frame.view.forward().into(),
            line_width: frame.line_width,
            up: Vec3::AXES[camera.up.index()],
            near: if camera.projection == Projection::Perspective { NEAR } else { 0.0 },
            size: frame.view.size().as_vec2(),
            padding: Vec2::ZERO,
        }
    }
}

/// The box renderer of one device.
pub struct BoxRenderer {
    device: wgpu::Device,
    queue: wgpu::Queue,
    software: bool,
    uniforms: wgpu::Buffer,
    layout: wgpu::BindGroupLayout,
    bind_group: wgpu::BindGroup,
    meshes: Meshes,
    shapes: wgpu::Buffer,
    plain: OnceCell<BoxPipelines>,
    multisampled: OnceCell<BoxPipelines>,
    caster: OnceCell<RayCaster>,
}

impl BoxRenderer {
    /// Needs no feature, and no more than the lowest limits.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let uniforms = buffer(device, size_of::<ViewUniforms>(), wgpu::BufferUsages::UNIFORM);
        let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: None,
            entries: &[wgpu::BindGroupLayoutEntry {
                binding: 0,
                visibility: wgpu::ShaderStages::VERTEX_FRAGMENT,
                ty: wgpu::BindingType::Buffer {
                    ty: wgpu::BufferBindingType::Uniform,
                    has_dynamic_offset: false,
                    min_binding_size: None,
                },
                count: None,
            }],
        });
        let bind_group = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &layout,
            entries: &[wgpu::BindGroupEntry { binding: 0, resource: uniforms.as_entire_binding() }],
        });
        Self {
            device: device.clone(),
            queue: queue.clone(),
            software: device.adapter_info().device_type == wgpu::DeviceType::Cpu,
            uniforms,
            layout,
            bind_group,
            meshes: Meshes::new(device),
            shapes: buffer(device, size_of::<Shape>(), wgpu::BufferUsages::VERTEX),
            plain: OnceCell::new(),
            multisampled: OnceCell::new(),
            caster: OnceCell::new(),
        }
    }

    /// How many boxes this device can draw in one frame.
    pub fn budget(&self, quality: Quality) -> usize {
        match (quality, self.software) {
            (Quality::Interactive, true) => 12_000,
            (Quality::Interactive, false) => 30_000,
            (Quality::Full, true) => 120_000,
            (Quality::Full, false) => 400_000,
        }
    }

    /// Submits a frame, and returns the picture: `Rgba8Unorm`, holding sRGB values.
    pub fn draw(&mut self, targets: &mut RenderTargets, frame: &BoxFrame<'_>) -> wgpu::TextureView {
        self.queue.write_buffer(&self.uniforms, 0, bytemuck::bytes_of(&ViewUniforms::new(frame)));
        let solids = frame.draw_lists.iter().map(|draw_list| &draw_list.solids[..]).collect();
        let wires = frame.draw_lists.iter().map(|draw_list| &draw_list.wires[..]).collect();
        let [solids, wires, ground, paths] =
            self.upload([solids, wires, vec![frame.ground], vec![frame.paths]]);

        let device = &self.device;
        let mut encoder = device.create_command_encoder(&Default::default());
        let cast =
            frame.draw_lists.iter().find_map(|draw_list| draw_list.cast.as_ref()).map(|cast| {
                let caster = self.caster.get_or_init(|| RayCaster::new(device));
                let pixels = targets.cast_target(device, frame.view.size());
                caster.record(
                    (device, &self.queue),
                    &mut encoder,
                    &self.uniforms,
                    (cast, frame.quality),
                    &pixels,
                );
                (caster, pixels)
            });
        // Lines smooth their own edges, and rays have several samples of their own.
        let is_plain = cast.is_some() || (self.software && frame.quality == Quality::Interactive);
        let (samples, pipelines) =
            if is_plain { (1, &self.plain) } else { (MULTISAMPLES, &self.multisampled) };
        let pipelines = pipelines.get_or_init(|| BoxPipelines::new(device, &self.layout, samples));
        let (mut pass, picture) =
            targets.begin(device, &mut encoder, frame.view.size(), frame.background, samples);
        if let Some((caster, pixels)) = cast {
            caster.fill(device, &mut pass, &pixels);
        }
        pass.set_bind_group(0, &self.bind_group, &[]);
        pass.set_index_buffer(self.meshes.indices.slice(..), wgpu::IndexFormat::Uint16);
        for (pipeline, mesh, shapes) in [
            (&pipelines.solid, &self.meshes.solid, &solids),
            (&pipelines.line, &self.meshes.line, &ground),
            (&pipelines.hidden_line, &self.meshes.wire, &wires),
            (&pipelines.line, &self.meshes.wire, &wires),
            (&pipelines.line_on_top, &self.meshes.line, &paths),
        ] {
            if !shapes.is_empty() {
                let count = (shapes.end - shapes.start) / Shape::LAYOUT.array_stride;
                pass.set_pipeline(pipeline);
                pass.set_vertex_buffer(0, self.shapes.slice(shapes.clone()));
                pass.draw_indexed(mesh.clone(), 0, 0..count as u32);
            }
        }
        drop(pass);
        self.queue.submit([encoder.finish()]);
        picture
    }

    /// Writes groups of shapes one after another, and returns each group's bytes.
    fn upload(&mut self, groups: [Vec<&[Shape]>; 4]) -> [std::ops::Range<u64>; 4] {
        let bytes: usize = groups.iter().flatten().map(|shapes| size_of_val(*shapes)).sum();
        if self.shapes.size() < bytes as u64 {
            self.shapes =
                buffer(&self.device, bytes.next_power_of_two(), wgpu::BufferUsages::VERTEX);
        }
        let mut end = 0;
        groups.map(|group| {
            let start = end;
            for shapes in group {
                self.queue.write_buffer(&self.shapes, end, bytemuck::cast_slice(shapes));
                end += size_of_val(shapes) as u64;
            }
            start..end
        })
    }
}
