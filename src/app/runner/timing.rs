//! How long a builder takes, whole and phase by phase.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::Runner;
use crate::accel::legacy;
use crate::app::{Builder, Recipe, RunError};
use crate::gpu::{GpuError, Job, Timer};
use crate::scene::InstanceSet;

/// Repeated measurements of one builder on one input.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Timings {
    /// Whole builds. On the GPU these have no timestamp inside them, so they take less than the
    /// sum of the phases.
    pub whole: Vec<Duration>,
    /// The GPU's dispatches, or the legacy path's CPU phases and upload.
    pub phases: Vec<Phase>,
    /// Whether the shaders ran with forced loop bounding, which slows them.
    pub loops_bounded: bool,
}

/// One part of a build.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Phase {
    /// What it is called.
    pub name: String,
    /// One time for each sample.
    pub samples: Vec<Duration>,
}

impl Timings {
    fn add(&mut self, whole: Duration, phases: impl IntoIterator<Item = (String, Duration)>) {
        self.whole.push(whole);
        for (index, (name, time)) in phases.into_iter().enumerate() {
            if index == self.phases.len() {
                self.phases.push(Phase { name, samples: Vec::new() });
            }
            self.phases[index].samples.push(time);
        }
    }
}

impl Runner {
    /// Times this many builds, with nothing captured. `None` for a GPU builder on a device without
    /// timestamp queries.
    pub fn time(
        &mut self,
        instances: &Arc<InstanceSet>,
        recipe: &Recipe,
        samples: u32,
    ) -> Result<Option<Timings>, RunError> {
        let mut timings = Timings { loops_bounded: recipe.bounds_loops(), ..Timings::default() };
        if recipe.builder.is_gpu() {
            return self.with_build_job(instances, recipe, move |session, job| {
                Timer::new(&session.gpu)
                    .map(|timer| time_job(&timer, &job, samples, timings))
                    .transpose()
            });
        }
        for _ in 0..samples {
            if recipe.builder == Builder::Legacy {
                let phases = self.legacy_phases(instances)?;
                timings.add(phases.iter().map(|(_, time)| *time).sum(), phases);
            } else {
                let start = Instant::now();
                self.build_tlas(instances, recipe)?;
                timings.add(start.elapsed(), []);
            }
        }
        Ok(Some(timings))
    }

    /// The upload is left out where no device can take the tree.
    fn legacy_phases(
        &mut self,
        instances: &InstanceSet,
    ) -> Result<Vec<(String, Duration)>, RunError> {
        let built = legacy::build(instances);
        let phases = built.times.phases().into_iter();
        let upload = self.on_device(instances.len(), move |session| {
            let (gpu, bytes) = (&session.gpu, built.tlas.to_bytes());
            let buffer = gpu.storage("nodes", bytes.len() as u64)?;
            let start = Instant::now();
            gpu.queue.write_buffer(&buffer, 0, &bytes);
            gpu.submit(|_| ());
            gpu.wait().map(|()| ("upload", start.elapsed()))
        });
        let upload = match upload {
            Err(RunError::NoGpu(_) | RunError::Refused(_)) => None,
            other => Some(other?),
        };
        Ok(phases.chain(upload).map(|(name, time)| (name.to_owned(), time)).collect())
    }
}

fn time_job(
    timer: &Timer,
    job: &Job,
    samples: u32,
    mut timings: Timings,
) -> Result<Timings, GpuError> {
    // The first run pays for cold caches and for memory that is mapped on first use.
    timer.whole(job)?;
    for _ in 0..samples {
        let names = job.plan().steps.iter().map(|step| step.label());
        timings.add(timer.whole(job)?, names.zip(timer.steps(job)?));
    }
    Ok(timings)
}
