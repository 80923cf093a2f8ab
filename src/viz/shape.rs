//! The instance data of one box or line.

use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec3A};

use super::Colour;
use crate::tlas::{NULL, NodeIndex};

/// Two opposite corners of a box, or the two ends of a line, in eye units.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Shape {
    pub(super) near: Vec3,
    colour: Colour,
    pub(super) far: Vec3,
    pub(super) node: NodeIndex,
}

impl Shape {
    pub(super) const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Self>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Unorm8x4, 2 => Float32x3],
    };

    pub(super) fn new([near, far]: [Vec3A; 2], colour: Colour, node: NodeIndex) -> Self {
        Self { near: near.into(), colour, far: far.into(), node }
    }

    pub(super) fn line(ends: [Vec3A; 2], colour: Colour) -> Self {
        Self::new(ends, colour, NodeIndex(NULL))
    }
}
