//! The render pipelines of `shaders/viz/boxes.wgsl`, and the index lists that make its meshes.

use std::ops::Range;

use wgpu::util::DeviceExt;

use super::Shape;
use super::resources::{COLOUR_FORMAT, DEPTH_FORMAT};

pub(super) const SHADING: &str = include_str!("../../shaders/viz/shading.wgsl");

/// The pipelines for one sample count.
pub(super) struct BoxPipelines {
    pub solid: wgpu::RenderPipeline,
    pub line: wgpu::RenderPipeline,
    pub hidden_line: wgpu::RenderPipeline,
    pub line_on_top: wgpu::RenderPipeline,
}

impl BoxPipelines {
    pub fn new(device: &wgpu::Device, view: &wgpu::BindGroupLayout, samples: u32) -> Self {
        let source = [SHADING, include_str!("../../shaders/viz/boxes.wgsl")].concat();
        let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: Some("boxes"),
            source: wgpu::ShaderSource::Wgsl(source.into()),
        });
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(view)],
            ..Default::default()
        });
        let pipeline = |vertex, fragment, compare, blend: Option<wgpu::BlendState>| {
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(fragment),
                layout: Some(&layout),
                vertex: wgpu::VertexState {
                    module: &module,
                    entry_point: Some(vertex),
                    compilation_options: Default::default(),
                    buffers: &[Some(Shape::LAYOUT)],
                },
                primitive: Default::default(),
                depth_stencil: Some(depth_test(compare, blend)),
                multisample: wgpu::MultisampleState { count: samples, ..Default::default() },
                fragment: Some(wgpu::FragmentState {
                    module: &module,
                    entry_point: Some(fragment),
                    compilation_options: Default::default(),
                    targets: &[Some(wgpu::ColorTargetState { blend, ..COLOUR_FORMAT.into() })],
                }),
                multiview_mask: None,
                cache: None,
            })
        };
        // Depth is reversed: greater is nearer.
        let (in_front, behind) = (wgpu::CompareFunction::Greater, wgpu::CompareFunction::LessEqual);
        let blend = Some(wgpu::BlendState::ALPHA_BLENDING);
        Self {
            solid: pipeline("solid_vertex", "solid_fragment", in_front, None),
            line: pipeline("line_vertex", "line_fragment", in_front, blend),
            hidden_line: pipeline("line_vertex", "hidden_line_fragment", behind, blend),
            line_on_top: pipeline(
                "line_vertex",
                "line_fragment",
                wgpu::CompareFunction::Always,
                blend,
            ),
        }
    }
}

/// Blended draws write no depth.
pub(super) fn depth_test(
    compare: wgpu::CompareFunction,
    blend: Option<wgpu::BlendState>,
) -> wgpu::DepthStencilState {
    wgpu::DepthStencilState {
        format: DEPTH_FORMAT,
        depth_write_enabled: Some(blend.is_none()),
        depth_compare: Some(compare),
        stencil: Default::default(),
        bias: Default::default(),
    }
}

/// One index buffer for the three meshes. The shader makes a vertex from its index alone.
pub(super) struct Meshes {
    pub indices: wgpu::Buffer,
    /// The three faces of a box that face the eye.
    pub solid: Range<u32>,
    /// A quad for each edge of a box.
    pub wire: Range<u32>,
    /// One quad from corner to opposite corner.
    pub line: Range<u32>,
}

impl Meshes {
    pub fn new(device: &wgpu::Device) -> Self {
        let face = |(u, v): (u16, u16)| [u | v, u, 0, u | v, 0, v];
        let quad = |(from, to): (u16, u16)| {
            let [a, b] = [from << 1 | to << 4, to << 1 | from << 4];
            [a, a | 1, b, b, a | 1, b | 1]
        };
        let mut indices = Vec::new();
        let mut add = |quads: Vec<[u16; 6]>| {
            let start = indices.len() as u32;
            indices.extend(quads.into_flattened());
            start..indices.len() as u32
        };
        let solid = add([(2, 4), (4, 1), (1, 2)].map(face).into());
        let wire = add(super::camera::edges().map(|(a, b)| quad((a as u16, b as u16))).collect());
        let line = add(vec![quad((0, 7))]);
        let indices = device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: Some("box meshes"),
            contents: bytemuck::cast_slice(&indices),
            usage: wgpu::BufferUsages::INDEX,
        });
        Self { indices, solid, wire, line }
    }
}
