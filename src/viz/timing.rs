//! Times the viewport with no window.

use std::time::{Duration, Instant};

use glam::{DVec2, UVec2};

use super::{
    Camera, Canvas, Colour, ColourMap, Cut, Filter, Frame, Hulls, Lens, Pace, Renderer, Tree,
    ground_grid,
};
use crate::oracle::{Metrics, Survey};

pub(super) const SIZE: UVec2 = UVec2::new(1920, 1080);
/// These compile the pipelines and allocate the textures.
pub(super) const WARM_UP_FRAMES: usize = 3;

/// One timed frame.
#[derive(Clone, Copy, Debug)]
pub struct FrameTime {
    /// From choosing the boxes until the device has finished the picture.
    pub total: Duration,
    /// The part of that spent choosing.
    pub select: Duration,
    /// The boxes drawn.
    pub boxes: usize,
}

/// Times 1080p frames of the window's first view of a tree, while the camera goes once round it.
pub fn time_frames(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    survey: &Survey,
    frames: usize,
) -> Result<Vec<FrameTime>, wgpu::PollError> {
    let (hulls, metrics) = (Hulls::of(survey), Metrics::of(survey));
    let (tree, filter) = (Tree { survey, hulls: &hulls }, Filter::readable(&metrics));
    let (mut renderer, mut canvas) = (Renderer::new(device, queue), Canvas::default());
    let aspect = Lens::new(Camera::default(), SIZE).aspect();
    let mut camera = Camera::default().framing(&tree.extent(), aspect);
    let colour = |node| {
        let depth = survey.depth(node).unwrap_or_default();
        ColourMap::VIRIDIS.at(depth as f32 / metrics.max_depth() as f32)
    };

    let mut times = Vec::new();
    for _ in 0..WARM_UP_FRAMES + frames {
        camera.orbit(DVec2::X * std::f64::consts::TAU / frames.max(1) as f64);
        let start = Instant::now();
        let lens = Lens::new(camera, SIZE);
        let cut = Cut::select(tree, &filter, &lens, renderer.budget(Pace::Moving), colour);
        let (select, boxes) = (start.elapsed(), cut.boxes());
        let frame = Frame {
            lens: &lens,
            cuts: &[cut],
            ground: &ground_grid(&lens, &tree.extent(), Colour::hex(0x404040)),
            paths: &[],
            background: Colour::hex(0),
            line_width: 1.0,
            pace: Pace::Moving,
        };
        renderer.draw(&mut canvas, &frame);
        device.poll(wgpu::PollType::wait_indefinitely())?;
        times.push(FrameTime { total: start.elapsed(), select, boxes });
    }
    Ok(times.split_off(WARM_UP_FRAMES))
}
