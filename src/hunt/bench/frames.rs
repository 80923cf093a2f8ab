//! The tasks that draw. Each time is wall time, and ends when the device has finished the frame.

use std::time::Duration;

use super::{Bench, Measurement};
use crate::app::{Launch, ResponseTimes};
use crate::case::RunError;
use crate::gpu::{Gpu, GpuError};
use crate::hunt::playback::Playback;
use crate::run::Sampler;
use crate::viz::rays::{GpuTlas, RayMode};
use crate::viz::time_ray_frames;
use crate::viz::{FrameTime, Orbit, time_box_frames};

/// One orbit of the camera. The quota's time cannot end an orbit, so software gets a short one.
const FRAMES: u32 = 60;
const SOFTWARE_FRAMES: u32 = 5;
const ANIMATION_SEED: u64 = 1;

impl Bench<'_> {
    pub(super) fn viewport(&mut self) -> anyhow::Result<Measurement> {
        let tree = self.runner.build(self.case)?;
        let (gpu, frames) = self.device_and_frames()?;
        let time = |orbit| {
            Sampler::new(&gpu)
                .when_warm(|| time_box_frames(&gpu.device, &gpu.queue, &tree, orbit, frames))
        };
        let (whole, close) = (time(Orbit::Whole)?, time(Orbit::CloseWithSelection)?);
        Ok(Measurement::of(totals(&whole))
            .with("choosing boxes", whole.iter().map(|time| time.preparing))
            .with("close, selected", totals(&close)))
    }

    pub(super) fn heatmap(&mut self) -> anyhow::Result<Measurement> {
        let tree = self.runner.build(self.case)?;
        let (gpu, frames) = self.device_and_frames()?;
        let tree = GpuTlas::upload(&gpu, &tree)?;
        let orbit = || {
            time_ray_frames(&gpu, RayMode::NodesVisited, frames, || Ok::<_, GpuError>(tree.clone()))
        };
        Ok(Measurement::of(totals(&Sampler::new(&gpu).when_warm(orbit)?)))
    }

    pub(super) fn animation(&mut self) -> anyhow::Result<Measurement> {
        let (gpu, frames) = self.device_and_frames()?;
        let mut playback = Playback::new(&gpu, self.case, ANIMATION_SEED)?;
        let times = Sampler::new(&gpu).when_warm(|| playback.time_frames(frames))?;
        Ok(Measurement::of(totals(&times))
            .with("edits and uploads", times.iter().map(|time| time.preparing)))
    }

    pub(super) fn window(&mut self) -> anyhow::Result<Measurement> {
        const MOST_STEPS: usize = 10;
        let steps = self.device_and_frames()?.1.min(MOST_STEPS).min(self.case.instances.len());
        let launch = Launch { source: Some(self.source.clone()), ..self.launch.clone() };
        let times = ResponseTimes::measure(&launch, steps)?;
        let measurement = Measurement::of(times.steps)
            .with("first picture", [times.first_picture])
            .with("selection", times.selections);
        let with_tab =
            |all: Measurement, (tab, frames)| all.with(&format!("still, {tab} tab"), frames);
        Ok(times.still_frames.into_iter().fold(measurement, with_tab))
    }

    fn device_and_frames(&mut self) -> Result<(Gpu, usize), RunError> {
        let gpu = self.runner.on_device(0, |session| Ok(session.gpu.clone()))?;
        let frames = if gpu.is_software() { SOFTWARE_FRAMES } else { FRAMES };
        Ok((gpu, frames.min(self.quota.samples) as usize))
    }
}

fn totals(times: &[FrameTime]) -> impl Iterator<Item = Duration> {
    times.iter().map(|time| time.total)
}
