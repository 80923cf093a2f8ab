//! Side A: the acceleration structure that the animation drives.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::{FrameStats, SideStats};
use crate::accel::{Accel, InstanceTable};
use crate::app::runner::kernels;
use crate::app::{Builder, Case, Origin, Recipe, RunError};
use crate::gpu::{Download, Gpu, Job, LbvhBuilder, PendingTime, Timer};
use crate::scene::animation::Animation;
use crate::tlas::Aabb;
use crate::viz::rays::RayTree;

pub struct Stage {
    animation: Arc<Animation>,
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
        let stage = Self { bounds: case.instances.bounds(), animation, accel, frame: 0 };
        Ok((stage, Case { origin: Origin::Build(recipe), ..case.clone() }))
    }

    /// Submits a frame's uploads and build.
    pub fn show(
        &mut self,
        gpu: &Gpu,
        frame: u32,
        timer: Option<&Timer>,
    ) -> Result<(FrameStats, Option<PendingTime>), RunError> {
        let edit_time = edit_to_frame(self.accel.instances_mut(), &self.animation, frame);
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

    pub fn tree(&self) -> RayTree {
        RayTree::on_device(self.accel.tree().clone(), self.bounds)
    }

    pub fn download(&self, gpu: &Gpu) -> Download {
        Download::start(gpu, self.accel.tree().slice(..self.accel.tree_bytes()))
    }
}

/// Adds, removes and updates whatever differs from the frame, and returns how long that took.
pub fn edit_to_frame(instances: &mut InstanceTable, animation: &Animation, frame: u32) -> Duration {
    let start = Instant::now();
    for row in animation.instances().rows() {
        let edited = match (instances.bounds(row), animation.bounds(row, frame)) {
            (Some(_), Some(bounds)) => instances.update(row, bounds),
            (None, Some(bounds)) => {
                instances.add_with_payload(row, bounds, animation.instances().payload(row))
            }
            (Some(_), None) => instances.remove(row),
            (None, None) => Ok(()),
        };
        // Were one refused, the judge would miss its instance in the frame's tree.
        debug_assert_eq!(edited, Ok(()));
    }
    start.elapsed()
}
