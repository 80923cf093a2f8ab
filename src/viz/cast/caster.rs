//! The pipelines of `shaders/viz/cast.wgsl` and `backdrop.wgsl`, and what they read.

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec3};

use super::{DEEPEST, MOST_STEPS, OPENS, SOLID, UNCOVERED};
use crate::gpu::traversal::{dispatch, pipeline};
use crate::tlas::NULL;
use crate::viz::cut::THINNEST_PIXELS;
use crate::viz::lens::REACH;
use crate::viz::pipelines::{COLOUR_FORMAT, SHADING, depth_test};
use crate::viz::renderer::buffer;
use crate::viz::sight::Sightline;
use crate::viz::walk::MERGE_PIXELS;
use crate::viz::{Filter, Lens, Pace, Show, Tree};

/// The side of a workgroup's square of pixels.
const TILE: u32 = 8;
const DENSE_PIXELS: u32 = 2560 * 1440;
/// The distances to the target at which the change to eye units can be made in `f32`.
const USUAL_DISTANCES: std::ops::Range<f64> = 1e-25..1e25;

/// One view of a device tree.
#[derive(Debug)]
pub struct Cast {
    pub filter: Filter,
    nodes_and_paints: [wgpu::Buffer; 2],
    casting: Casting,
}

/// `Casting` in `cast.wgsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Casting {
    anchor: Vec3,
    scale: f32,
    offset: Vec3,
    root: u32,
    right: Vec3,
    pixel: f32,
    down: Vec3,
    samples: u32,
    core_min: Vec3,
    has_sightline: u32,
    core_max: Vec3,
    start: f32,
    way: Vec3,
    padding: u32,
}

impl Cast {
    /// `None` if there is no solid to find, or the view is beyond `f32`.
    pub(super) fn new(
        nodes_and_paints: [&wgpu::Buffer; 2],
        tree: Tree<'_>,
        filter: &Filter,
        lens: &Lens,
    ) -> Option<Self> {
        let (camera, pixel) = (lens.camera(), lens.pixel_at(1.0));
        let root = filter.root(tree).filter(|&root| tree.hull(root).is_valid())?;
        let anchor = camera.target.as_vec3();
        let offset = Vec3::from(lens.within_reach(anchor.as_dvec3()));
        let fits = USUAL_DISTANCES.contains(&camera.distance) && offset.length() < 100.0;
        let line = Sightline::of(tree, filter, lens);
        let [right, up, _] = camera.basis().map(|axis| axis.as_vec3());
        let ([core_min, core_max], way) =
            line.as_ref().map(|line| (line.core.map(Vec3::from), line.way)).unwrap_or_default();
        let casting = Casting {
            anchor,
            scale: camera.distance.recip() as f32,
            offset,
            root: root.0,
            right: right * pixel,
            pixel,
            down: -up * pixel,
            samples: 0,
            core_min,
            has_sightline: line.is_some().into(),
            core_max,
            start: lens.least_depth(),
            // WGSL does not say what a division by zero gives.
            way: Vec3::from(way).map(|part| if part.abs() < 1e-20 { 1e-20 } else { part }),
            padding: 0,
        };
        let nodes_and_paints = nodes_and_paints.map(Clone::clone);
        (fits && filter.show != Show::Wires).then_some(Self {
            filter: *filter,
            nodes_and_paints,
            casting,
        })
    }
}

pub struct Caster {
    casting: wgpu::Buffer,
    cast: wgpu::ComputePipeline,
    backdrop: wgpu::RenderPipeline,
}

impl Caster {
    /// Holds a colour and a depth for each pixel.
    pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rg32Uint;

    pub fn new(device: &wgpu::Device) -> Self {
        let in_alpha = |flag| u32::from_le_bytes([0, 0, 0, flag]);
        let constants = [
            ("TILE", TILE),
            ("NO_NODE", NULL),
            ("DEEPEST", DEEPEST),
            ("MOST_STEPS", MOST_STEPS),
            ("SOLID", in_alpha(SOLID)),
            ("OPENS", in_alpha(OPENS)),
            ("UNCOVERED", in_alpha(UNCOVERED)),
        ];
        let sizes = format!(
            "const REACH = {REACH:?}; const THINNEST_PIXELS = {THINNEST_PIXELS:?};
            const MERGE_PIXELS = {MERGE_PIXELS:?};"
        );
        let files = [&sizes, SHADING, include_str!("../../../shaders/viz/cast.wgsl")];
        Self {
            casting: buffer(device, size_of::<Casting>(), wgpu::BufferUsages::UNIFORM),
            cast: pipeline(device, "cast", &files, &constants),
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
        let casting = Casting { samples: samples(pace, size), ..cast.casting };
        queue.write_buffer(&self.casting, 0, bytemuck::bytes_of(&casting));
        let [nodes, paints] = &cast.nodes_and_paints;
        let buffers = [view, &self.casting, nodes, paints].map(wgpu::Buffer::as_entire_binding);
        let bound = buffers.into_iter().chain([wgpu::BindingResource::TextureView(pixels)]);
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

/// The rays for each pixel, a power of two. A dense screen needs fewer, and can afford fewer.
fn samples(pace: Pace, size: UVec2) -> u32 {
    let usual = match pace {
        Pace::Moving => 2,
        Pace::Resting => 8,
    };
    if size.element_product() > DENSE_PIXELS { usual / 2 } else { usual }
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
