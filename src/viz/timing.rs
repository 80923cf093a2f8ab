//! Times the viewport with no window.

use std::time::{Duration, Instant};

use glam::{DVec2, UVec2};

use super::rays::{GpuTlas, RayFrame, RayMode, RayRenderer};
use super::{
    BoxFrame, BoxRenderer, Camera, Colour, ColourMap, ConservativeBounds, DrawList, DrawableTree,
    Filter, Focus, LeafShapes, Quality, RayCastTree, RenderTargets, View, ground_grid,
};
use crate::gpu::{Gpu, GpuError};
use crate::oracle::{Metrics, Survey};

const SIZE: UVec2 = UVec2::new(1920, 1080);
/// These compile the pipelines and allocate the textures.
const WARM_UP_FRAMES: usize = 3;

/// A close view is this much nearer than the first one, so that the scene fills the picture.
const CLOSE_DISTANCE: f64 = 0.4;

#[derive(Clone, Copy, Debug)]
pub struct FrameTime {
    /// From the start of its work until the device has finished the picture.
    pub total: Duration,
    /// The part of that which passed on the host before anything was drawn.
    pub preparing: Duration,
}

/// The view that is timed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Orbit {
    /// The window's first view.
    Whole,
    /// A close view with a subtree selected, so that its occluders have to be found.
    CloseWithSelection,
}

/// Times 1080p frames of a tree, while the camera goes once round it.
pub fn time_box_frames(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    survey: &Survey,
    orbit: Orbit,
    frames: usize,
) -> Result<Vec<FrameTime>, wgpu::PollError> {
    let leaf_shapes = LeafShapes::of(survey, None);
    let (conservative_bounds, metrics) =
        (ConservativeBounds::of(survey, &leaf_shapes), Metrics::of(survey));
    let (tree, mut filter) = (
        DrawableTree {
            survey,
            conservative_bounds: &conservative_bounds,
            leaf_shapes: &leaf_shapes,
        },
        Filter::readable(&metrics),
    );
    let (mut renderer, mut targets) = (BoxRenderer::new(device, queue), RenderTargets::default());
    let aspect = View::new(Camera::default(), SIZE).aspect();
    let mut camera = Camera::default().framing(&tree.extent(), aspect);
    let colour = |node| {
        let depth = survey.depth(node).unwrap_or_default();
        ColourMap::VIRIDIS.at(depth as f32 / metrics.max_depth() as f32)
    };
    if orbit == Orbit::CloseWithSelection {
        camera.distance *= CLOSE_DISTANCE;
        let middle = survey.leaves().get(survey.leaves().len() / 2);
        let is_large = |&node: &_| survey.leaf_range(node).len() * 100 >= survey.leaves().len();
        filter.focus =
            middle.and_then(|&leaf| survey.ancestors(leaf).find(is_large)).map(Focus::Subtree);
    }
    let resident = RayCastTree::is_worthwhile(device, tree, &metrics)
        .then(|| RayCastTree::upload(device, tree, &metrics));
    resident.iter().for_each(|resident| resident.set_colours(queue, tree, colour));
    let budget = renderer.budget(Quality::Interactive);

    time_orbit(camera, frames, |camera, start| {
        let view = View::new(camera, SIZE);
        let draw_list = match &resident {
            Some(resident) => {
                DrawList::ray_cast(resident, tree, &filter, None, &view, budget, colour)
            }
            None => DrawList::select(tree, &filter, &view, budget, colour),
        };
        let preparing = start.elapsed();
        let frame = BoxFrame {
            view: &view,
            draw_lists: &[draw_list],
            ground: &ground_grid(&view, &tree.extent(), Colour::hex(0x404040)),
            paths: &[],
            background: Colour::hex(0),
            line_width: 1.0,
            quality: Quality::Interactive,
        };
        renderer.draw(&mut targets, &frame);
        device.poll(wgpu::PollType::wait_indefinitely())?;
        Ok(preparing)
    })
}

/// Times 1080p pictures with a ray for every pixel, while the camera goes once round the tree.
/// Each time includes the call to `next_tree`.
pub fn time_ray_frames<E: From<GpuError>>(
    gpu: &Gpu,
    mode: RayMode,
    frames: usize,
    mut next_tree: impl FnMut() -> Result<GpuTlas, E>,
) -> Result<Vec<FrameTime>, E> {
    let mut renderer = RayRenderer::new(gpu)?;
    time_orbit(Camera::default(), frames, |camera, start| {
        let tree = next_tree()?;
        let preparing = start.elapsed();
        let mut camera = camera.framing(&tree.bounds, View::new(camera, SIZE).aspect());
        camera.distance *= CLOSE_DISTANCE;
        let (view, background) = (View::new(camera, SIZE), Colour::hex(0));
        let frame = RayFrame { view, mode, tree, subtracted: None, full_scale: None, background };
        renderer.restart();
        while !renderer.is_sharp() {
            renderer.draw(&frame)?;
        }
        gpu.wait()?;
        Ok(preparing)
    })
}

/// `draw` gets each frame's camera and start, waits for the device, and returns
/// [`FrameTime::preparing`].
fn time_orbit<E>(
    mut camera: Camera,
    frames: usize,
    mut draw: impl FnMut(Camera, Instant) -> Result<Duration, E>,
) -> Result<Vec<FrameTime>, E> {
    let mut times = Vec::new();
    for _ in 0..WARM_UP_FRAMES + frames {
        camera.orbit(DVec2::X * std::f64::consts::TAU / frames.max(1) as f64);
        let start = Instant::now();
        let preparing = draw(camera, start)?;
        times.push(FrameTime { total: start.elapsed(), preparing });
    }
    Ok(times.split_off(WARM_UP_FRAMES))
}
