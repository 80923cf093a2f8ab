//! Side A: the acceleration structure that the animation drives.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use super::{FrameStats, SideStats};
use crate::accel::{Accel, InstanceTable};
use crate::case::{Builder, Case, Origin, Recipe, RunError};
use crate::gpu::{Gpu, Job, LbvhBuilder};
use crate::run::runner::kernels;
use crate::run::{Download, PendingTime, Timer};
use crate::scene::InstanceSet;
use crate::scene::animation::Animation;
use crate::tlas::Aabb;
use crate::viz::rays::GpuTlas;

pub struct Stage {
    animation: Arc<Animation>,
    coming: Receiver<(u32, Vec<Option<Aabb>>)>,
    bounds: Aabb,
    accel: Accel,
    frame: u32,
}

impl Stage {
    /// Also returns the case with the recipe that the frames are built by.
    pub fn new(
        gpu: &Gpu,
        case: &Case,
        animation: Arc<Animation>,
    ) -> Result<(Self, Case), RunError> {
        let (accel, recipe) = if gpu.require_subgroups().is_ok() {
            let recipe = case.recipe().filter(|recipe| recipe.builder.is_gpu());
            let recipe = recipe.cloned().unwrap_or(Recipe::of(Builder::Gpu));
            let kernels = kernels(&recipe)?;
            let builder = LbvhBuilder::with_shaders(gpu, kernels.pipeline, kernels.shaders)?;
            (Accel::with_builder(builder)?, recipe)
        } else {
            (Accel::legacy(gpu)?, Recipe::of(Builder::Legacy))
        };
        let coming = play_ahead(Arc::clone(&animation));
        let stage = Self { bounds: case.instances.bounds(), animation, coming, accel, frame: 0 };
        Ok((stage, Case { origin: Origin::Build(recipe), ..case.clone() }))
    }

    /// Submits the next frame's uploads and build.
    pub fn advance(
        &mut self,
        gpu: &Gpu,
        timer: Option<&Timer>,
    ) -> Result<(FrameStats, Option<PendingTime>), RunError> {
        let stopped = |_| RunError::build_failed("the animation stopped".into());
        let (frame, boxes) = self.coming.recv().map_err(stopped)?;
        let edit_time = edit(self.accel.instances_mut(), self.animation.instances(), &boxes);
        let plan = gpu.submit(|encoder| self.accel.record_uploads(encoder))?;
        let pending = match (self.accel.job(), timer) {
            (Some(job), Some(timer)) => Some(timer.start(job)),
            (job, _) => {
                job.into_iter().for_each(Job::submit);
                None
            }
        };
        self.frame = frame;
        let (instances, a) =
            (self.accel.instances().live_count(), SideStats::of_plan(&plan, edit_time));
        Ok((FrameStats { frame, instances, a, b: SideStats::default() }, pending))
    }

    pub fn frame(&self) -> u32 {
        self.frame
    }

    pub fn tree(&self) -> GpuTlas {
        GpuTlas::on_device(self.accel.tree().clone(), self.bounds)
    }

    pub fn download(&self, gpu: &Gpu) -> Download {
        Download::start(gpu, self.accel.tree().slice(..self.accel.tree_bytes()))
    }
}

/// Works each frame out while the one before is built and drawn, as an engine's simulation does.
/// The thread ends when the receiver is dropped.
fn play_ahead(animation: Arc<Animation>) -> Receiver<(u32, Vec<Option<Aabb>>)> {
    let (sender, coming) = mpsc::sync_channel(0);
    let mut frames = (0..=u32::MAX).cycle().map(move |frame| (frame, animation.boxes(frame)));
    std::thread::spawn(move || frames.try_for_each(|frame| sender.send(frame).ok()));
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
