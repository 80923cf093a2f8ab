//! The pipelines of `shaders/rays/trace.wgsl` and `paint.wgsl`, and what they read.

use bytemuck::{Pod, Zeroable};
use glam::{Mat3, UVec2, Vec3, Vec4};

use super::frame::rays_from_pixels;
use super::refinement::Band;
use super::{Legend, RayFrame, RayMode};
use crate::gpu::{compute_pipeline, traversal};
use crate::viz::{Colour, UpAxis};

/// The side of a workgroup's square of samples.
const TILE: u32 = 8;

pub struct RayKernels {
    pub trace: wgpu::ComputePipeline,
    pub paint: wgpu::ComputePipeline,
}

impl RayKernels {
    pub fn new(device: &wgpu::Device) -> Self {
        let constants = [
            ("TILE", TILE),
            ("MODE_PICTURE", RayMode::Picture as u32),
            ("MODE_STACK_DEPTH", RayMode::StackDepth as u32),
            ("MODE_DIFFERENCE", RayMode::Difference as u32),
            ("UNFINISHED_COLOUR", bytemuck::cast(Legend::UNFINISHED)),
        ];
        let view = include_str!("../../../shaders/rays/view.wgsl");
        let trace = include_str!("../../../shaders/rays/trace.wgsl");
        let paint = include_str!("../../../shaders/rays/paint.wgsl");
        Self {
            trace: compute_pipeline(device, "trace", &[view, traversal::WGSL, trace], &constants),
            paint: compute_pipeline(device, "paint", &[view, paint], &constants),
        }
    }
}

/// The workgroups that cover a grid of samples.
pub fn tiles(samples: UVec2) -> UVec2 {
    samples.map(|count| count.div_ceil(TILE))
}

/// `RayUniforms` in `view.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct RayUniforms {
    origin: [Vec4; 3],
    direction: [Vec4; 3],
    up: Vec3,
    scene_size: f32,
    sun: Vec3,
    mode: u32,
    size: UVec2,
    stride: u32,
    first_row: u32,
    end_row: u32,
    refining: u32,
    low: f32,
    high: f32,
    background: Colour,
    padding: [u32; 3],
}

impl RayUniforms {
    pub fn new(frame: &RayFrame, band: &Band, legend: Option<Legend>) -> Self {
        let padded = |matrix: Mat3| [0, 1, 2].map(|column| matrix.col(column).extend(0.0));
        let [origin, direction] = rays_from_pixels(&frame.view, &frame.tree.bounds).map(padded);
        // The sun stands to the left of the first view, so that shadows fall across it.
        let (up, sun) = match frame.view.camera().up {
            UpAxis::Y => (Vec3::Y, Vec3::new(-0.45, 0.72, 0.53)),
            UpAxis::Z => (Vec3::Z, Vec3::new(-0.45, -0.53, 0.72)),
        };
        Self {
            origin,
            direction,
            up,
            scene_size: frame.scene_size(),
            sun,
            mode: frame.mode as u32,
            size: frame.view.size(),
            stride: 1 << band.level,
            first_row: band.rows.start,
            end_row: band.rows.end,
            refining: band.refining.into(),
            low: legend.map_or(0.0, |legend| legend.low as f32),
            high: legend.map_or(1.0, |legend| legend.high as f32),
            background: frame.background,
            padding: [0; 3],
        }
    }
}
