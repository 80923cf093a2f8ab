//! Times ray views with no window.

use std::time::Instant;

use glam::DVec2;

use super::{RayFrame, RayMode, RayRenderer, RayTree};
use crate::gpu::{Gpu, GpuError};
use crate::viz::timing::{CLOSE_DISTANCE, SIZE, WARM_UP_FRAMES};
use crate::viz::{Camera, Colour, FrameTime, View};

/// The wall time of 1080p pictures with a ray for every pixel, while the camera goes once round.
/// Each time includes the call to `next_tree`, and lasts until the device has finished.
pub fn time_views<E: From<GpuError>>(
    gpu: &Gpu,
    mode: RayMode,
    frames: usize,
    mut next_tree: impl FnMut() -> Result<RayTree, E>,
) -> Result<Vec<FrameTime>, E> {
    let (mut renderer, mut orbit) = (RayRenderer::new(gpu)?, Camera::default());
    let mut times = Vec::new();
    for _ in 0..WARM_UP_FRAMES + frames {
        orbit.orbit(DVec2::X * std::f64::consts::TAU / frames.max(1) as f64);
        let start = Instant::now();
        let tree = next_tree()?;
        let preparing = start.elapsed();
        let mut camera = orbit.framing(&tree.bounds, View::new(orbit, SIZE).aspect());
        camera.distance *= CLOSE_DISTANCE;
        let (view, background) = (View::new(camera, SIZE), Colour::hex(0));
        let frame = RayFrame { view, mode, tree, subtracted: None, full_scale: None, background };
        renderer.restart();
        while !renderer.is_sharp() {
            renderer.draw(&frame)?;
        }
        gpu.wait()?;
        times.push(FrameTime { total: start.elapsed(), preparing });
    }
    Ok(times.split_off(WARM_UP_FRAMES))
}
