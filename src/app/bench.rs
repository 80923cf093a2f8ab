//! The benchmarks that draw. Each time is wall time, and ends when the device has finished the frame.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Context;
use clap::ValueEnum;

use super::command::{Action, Command};
use super::offscreen::Offscreen;
use super::preferences::Tab;
use super::side::Side;
use super::{Launch, Window};
use crate::case::RunError;
use crate::gpu::{Gpu, GpuError};
use crate::hunt::bench::Bench;
use crate::hunt::playback::Playback;
use crate::oracle::Binarised;
use crate::run::{BenchLoop, Runner, Timing, unparker};
use crate::viz::rays::{GpuTlas, RayMode};
use crate::viz::time_ray_frames;
use crate::viz::{FrameTime, Orbit, time_box_frames};

/// One orbit of the camera. The quota's time cannot end an orbit, so software gets a short one.
const FRAMES: u32 = 60;
const SOFTWARE_FRAMES: u32 = 5;
const MOST_WINDOW_STEPS: usize = 10;
const ANIMATION_SEED: u64 = 1;

pub fn viewport(bench: &mut Bench<'_>) -> anyhow::Result<Timing> {
    let tree = bench.tree()?;
    let (gpu, frames) = device_and_frames(bench)?;
    let time = |orbit| {
        BenchLoop::new(&gpu)
            .when_warm(|| time_box_frames(&gpu.device, &gpu.queue, &tree, orbit, frames))
    };
    let (whole, close) = (time(Orbit::Whole)?, time(Orbit::CloseWithSelection)?);
    Ok(Timing::of(totals(&whole))
        .with("choosing boxes", whole.iter().map(|time| time.preparing))
        .with("close, selected", totals(&close)))
}

pub fn heatmap(bench: &mut Bench<'_>) -> anyhow::Result<Timing> {
    let tree = bench.tree()?;
    let (gpu, frames) = device_and_frames(bench)?;
    let tree = GpuTlas::upload(&gpu, &tree, &Binarised::of(&tree, bench.case.true_instances()))?;
    let orbit =
        || time_ray_frames(&gpu, RayMode::NodesVisited, frames, || Ok::<_, GpuError>(tree.clone()));
    Ok(Timing::of(totals(&BenchLoop::new(&gpu).when_warm(orbit)?)))
}

/// Frames that are stepped, rebuilt and traced with shadows, while the judge follows.
pub fn animation(bench: &mut Bench<'_>) -> anyhow::Result<Timing> {
    let (gpu, frames) = device_and_frames(bench)?;
    let runner = Runner::on(&gpu, bench.runner.options().clone());
    let mut playback = Playback::new(runner, bench.case, ANIMATION_SEED, &unparker());
    let bounds = bench.case.instances.bounds();
    let mut next_tree = || {
        playback.goal += 1;
        playback.run_until(|it| it.newest().is_some_and(|(frame, _)| frame == it.goal))?;
        let error = playback.failure().and_then(|report| report.findings.first_error());
        let buffer = playback.newest().and_then(|(_, buffer)| buffer).filter(|_| error.is_none());
        let failure = || error.map_or("a frame's build failed".into(), |it| it.message.clone());
        let buffer = buffer.with_context(|| RunError::build_failed(failure()))?;
        anyhow::Ok(GpuTlas::on_device(buffer.clone(), bounds))
    };
    let orbit = || time_ray_frames(&gpu, RayMode::Picture, frames, &mut next_tree);
    let times = BenchLoop::new(&gpu).when_warm(orbit)?;
    let on_host = playback.history().frames().rev().take(frames).map(|stats| stats.host_time);
    Ok(Timing::of(totals(&times)).with("edits and uploads", on_host))
}

/// The whole 1080p window. The whole is a step of N, until A's new judged tree is drawn. The first
/// picture starts from nothing, devices and pipelines included.
pub fn window(bench: &mut Bench<'_>, launch: &Launch) -> anyhow::Result<Timing> {
    let samples =
        device_and_frames(bench)?.1.min(MOST_WINDOW_STEPS).min(bench.case.instances.len());
    let start = Instant::now();
    let (mut screen, mut window) = Offscreen::open(launch, [1920, 1080], 1)?;
    until_a_is_drawn(&mut screen, &mut window, Vec::new())?;
    let first_picture = start.elapsed();

    let mut sample =
        |open: Option<Tab>, act: fn(&mut Offscreen, &mut Window) -> anyhow::Result<()>| {
            screen.work_until(&mut window, Vec::from_iter(open.map(Action::OpenTab)), |_| true)?;
            let time = |_| {
                screen.settle(&mut window)?;
                let start = Instant::now();
                act(&mut screen, &mut window).map(|()| start.elapsed())
            };
            (0..samples).map(time).collect::<anyhow::Result<Vec<_>>>()
        };
    let steps = sample(None, |screen, window| {
        until_a_is_drawn(screen, window, vec![Command::PreviousCount.into()])
    })?;
    let selections = sample(None, |screen, window| {
        window.step(|tree, node| tree.children(node).next());
        screen.draw(window).map(drop)
    })?;
    let mut timing =
        Timing::of(steps).with("first picture", [first_picture]).with("selection", selections);
    for &tab in Tab::value_variants() {
        let frames = sample(Some(tab), |screen, window| screen.draw(window).map(drop))?;
        timing = timing.with(&format!("still, {tab:?} tab"), frames);
    }
    Ok(timing)
}

fn until_a_is_drawn(
    screen: &mut Offscreen,
    window: &mut Window,
    actions: Vec<Action>,
) -> anyhow::Result<()> {
    let old = window.state.tree(Side::A).cloned();
    screen.work_until(window, actions, |window| {
        window.state.tree(Side::A).map(Arc::as_ptr) != old.as_ref().map(Arc::as_ptr)
    })?;
    screen.draw(window).map(drop)
}

fn device_and_frames(bench: &mut Bench<'_>) -> Result<(Gpu, usize), RunError> {
    let gpu = bench.runner.gpu()?;
    let frames = if gpu.is_software() { SOFTWARE_FRAMES } else { FRAMES };
    Ok((gpu, frames.min(bench.quota.samples) as usize))
}

fn totals(times: &[FrameTime]) -> impl Iterator<Item = Duration> {
    times.iter().map(|time| time.total)
}
