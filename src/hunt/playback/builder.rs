//! Side A of playback: the acceleration structure that the animation drives.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use super::{FrameStats, SideStats};
use crate::accel::{Accel, InstanceTable};
use crate::case::{Builder, RunError};
use crate::gpu::{Gpu, Job, LbvhBuilder};
use crate::run::{Adapter, Runner, Timer, shaders};
use crate::scene::InstanceSet;
use crate::scene::animation::Animation;
use crate::tlas::{Aabb, Tlas};

/// A frame as its build left it.
pub struct BuiltFrame {
    pub stats: FrameStats,
    /// The tree on the runner's device. The next build writes over it.
    pub buffer: Option<wgpu::Buffer>,
    /// There if it was asked for, and if the build failed.
    pub readback: Option<Arc<Readback>>,
}

pub struct Readback {
    pub builder: Builder,
    pub adapter: Adapter,
    pub tree: Result<Arc<Tlas>, RunError>,
}

pub struct FrameBuilder {
    runner: Runner,
    builder: Builder,
    animation: Arc<Animation>,
    coming: Receiver<Vec<Option<Aabb>>>,
    /// It travels to the device's thread and back, and is gone after a failed build.
    scene: Option<MovingScene>,
}

struct MovingScene {
    accel: Accel,
    timer: Option<Timer>,
    stats: Option<FrameStats>,
}

impl FrameBuilder {
    /// A builder that runs no shaders gives way to `gpu`, and that to `legacy` without subgroups.
    pub fn new(mut runner: Runner, wanted: Option<Builder>, animation: Arc<Animation>) -> Self {
        let on_gpu = wanted.filter(Builder::is_gpu).unwrap_or_default();
        let has_subgroups = runner.adapter().is_ok();
        let builder =
            if has_subgroups || on_gpu.edits().is_some() { on_gpu } else { Builder::LEGACY };
        Self { runner, builder, coming: play_ahead(Arc::clone(&animation)), animation, scene: None }
    }

    /// Builds a frame, which is the last one again or the one after it.
    pub fn build(&mut self, frame: u32, read_back: bool) -> Result<BuiltFrame, RunError> {
        let adapter = Adapter::of(&self.runner.gpu()?);
        let (scene, builder) = (self.scene.take(), self.builder.clone());
        let last = scene.as_ref().and_then(|scene| scene.stats).filter(|last| last.frame == frame);
        let stopped = |_| RunError::build_failed("the animation stopped".into());
        let boxes = last.is_none().then(|| self.coming.recv()).transpose().map_err(stopped)?;
        let animation = Arc::clone(&self.animation);
        let built = self.runner.on_device(animation.instances().len(), move |device| {
            let gpu = &device.gpu;
            let mut scene = scene.map_or_else(|| MovingScene::new(gpu, &builder), Ok)?;
            if let Some(boxes) = boxes {
                scene.stats = Some(scene.step(gpu, frame, animation.instances(), &boxes)?);
            }
            let parse = |bytes: &[u8]| Arc::new(Tlas::from_bytes(bytes).unwrap_or_default());
            let read = || gpu.read_with(scene.accel.tree(), scene.accel.tree_bytes(), parse);
            let tree = read_back.then(read).transpose()?;
            Ok((scene, tree))
        });
        let tree = match built {
            Ok((scene, tree)) => {
                self.scene = Some(scene);
                tree.map(Ok)
            }
            Err(error @ RunError::BuildFailed { .. }) => Some(Err(error)),
            Err(error) => return Err(error),
        };
        let (scene, builder) = (self.scene.as_ref(), self.builder.clone());
        Ok(BuiltFrame {
            stats: scene
                .and_then(|it| it.stats)
                .unwrap_or(FrameStats { frame, ..Default::default() }),
            buffer: scene.map(|scene| scene.accel.tree().clone()),
            readback: tree.map(|tree| Arc::new(Readback { builder, adapter, tree })),
        })
    }
}

impl MovingScene {
    fn new(gpu: &Gpu, builder: &Builder) -> Result<Self, RunError> {
        let accel =
            match builder {
                Builder::Gpu(description, edits) => Accel::with_builder(
                    LbvhBuilder::with_shaders(gpu, description.pipeline, shaders(edits)?)?,
                )?,
                _ => Accel::legacy(gpu)?,
            };
        Ok(Self { accel, timer: Timer::new(gpu), stats: None })
    }

    /// Edits, uploads and builds, and waits for the device.
    fn step(
        &mut self,
        gpu: &Gpu,
        frame: u32,
        scene: &InstanceSet,
        boxes: &[Option<Aabb>],
    ) -> Result<FrameStats, RunError> {
        let start = Instant::now();
        let edit_time = edit(self.accel.instances_mut(), scene, boxes);
        let plan = gpu.submit(|encoder| self.accel.record_uploads(encoder))?;
        let (host_time, mut a) = (start.elapsed(), SideStats::of_plan(&plan, edit_time));
        match (self.accel.job(), &self.timer) {
            (Some(job), Some(timer)) => a.build_time = Some(timer.whole(job)?),
            (job, _) => job.inspect(|job| job.submit()).map_or_else(|| gpu.wait(), Job::wait)?,
        }
        let instances = self.accel.instances().live_count();
        Ok(FrameStats { frame, instances, host_time, a, b: SideStats::default() })
    }
}

/// Works each frame out while the one before is built and drawn, as an engine's simulation does.
/// The thread ends when the receiver is dropped.
fn play_ahead(animation: Arc<Animation>) -> Receiver<Vec<Option<Aabb>>> {
    let (sender, coming) = mpsc::sync_channel(0);
    let mut frames = (0..=u32::MAX).map(move |frame| animation.boxes(frame));
    std::thread::spawn(move || frames.try_for_each(|boxes| sender.send(boxes).ok()));
    coming
}

/// Adds, removes and updates whatever differs from a frame's boxes, and returns how long that took.
pub fn edit(
    instances: &mut InstanceTable,
    scene: &InstanceSet,
    boxes: &[Option<Aabb>],
) -> Duration {
    let start = Instant::now();
    for (row, &bounds) in scene.rows().zip(boxes) {
        let edited = match (instances.bounds(row), bounds) {
            (Some(_), Some(bounds)) => instances.update(row, bounds),
            (None, Some(bounds)) => instances.add_with_payload(row, bounds, scene.payload(row)),
            (Some(_), None) => instances.remove(row),
            (None, None) => Ok(()),
        };
        // Were one refused, the judge would miss its instance in the frame's tree.
        debug_assert_eq!(edited, Ok(()));
    }
    start.elapsed()
}
