//! Times ray views with no window.

use std::time::Instant;

use glam::DVec2;

use super::{RayFrame, RayMode, RayTree, RayView};
use crate::gpu::{Gpu, GpuError};
use crate::viz::timing::{CLOSER, SIZE, WARM_UP_FRAMES};
use crate::viz::{Camera, Colour, FrameTime, Lens};

/// The wall time of 1080p pictures with a ray for every pixel, while the camera goes once round.
/// Each time includes the call to `next_tree`, and lasts until the device has finished.
pub fn time_views<E: From<GpuError>>(
    gpu: &Gpu,
    mode: RayMode,
    frames: usize,
    mut next_tree: impl FnMut() -> Result<RayTree, E>,
) -> Result<Vec<FrameTime>, E> {
    let (mut view, mut orbit) = (RayView::new(gpu)?, Camera::default());
    let mut times = Vec::new();
    for _ in 0..WARM_UP_FRAMES + frames {
        orbit.orbit(DVec2::X * std::f64::consts::TAU / frames.max(1) as f64);
        let start = Instant::now();
        let tree = next_tree()?;
        let preparing = start.elapsed();
        let mut camera = orbit.framing(&tree.bounds, Lens::new(orbit, SIZE).aspect());
        camera.distance *= CLOSER;
        let (lens, background) = (Lens::new(camera, SIZE), Colour::hex(0));
        let frame = RayFrame { lens, mode, tree, subtracted: None, full_scale: None, background };
        view.restart();
        while !view.is_sharp() {
            view.draw(&frame)?;
        }
        gpu.wait()?;
        times.push(FrameTime { total: start.elapsed(), preparing });
    }
    Ok(times.split_off(WARM_UP_FRAMES))
}
