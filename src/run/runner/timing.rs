//! How long a builder takes, whole and phase by phase.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::{Runner, Session, kernels};
use crate::accel::legacy;
use crate::case::{Builder, Recipe, RunError};
use crate::gpu::{GpuError, Job};
use crate::run::{Quota, Sampler, Timer};
use crate::scene::InstanceSet;
use crate::tlas::Tlas;

/// Repeated measurements of one builder on one input.
#[derive(Clone, Debug, Default)]
pub struct Timings {
    /// Whole builds. On the GPU these have no timestamp inside them, so they take less than the
    /// sum of the phases.
    pub whole: Vec<Duration>,
    /// The GPU's dispatches, or the legacy path's CPU phases and upload.
    pub phases: Vec<Phase>,
    /// What the CPU spends on encoding one GPU build.
    pub recording: Vec<Duration>,
    /// The device memory that a GPU build needs besides its input and its tree.
    pub scratch_bytes: Option<u64>,
    /// Whether the shaders ran with forced loop bounding, which slows them.
    pub loops_bounded: bool,
    /// What the last whole build gave.
    pub tree: Tlas,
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
    /// Times builds, with nothing captured. `None` for a GPU builder on a device without timestamp
    /// queries.
    pub fn time(
        &mut self,
        instances: &Arc<InstanceSet>,
        recipe: &Recipe,
        quota: &Quota,
    ) -> Result<Option<Timings>, RunError> {
        let mut timings = Timings { loops_bounded: recipe.bounds_loops(), ..Timings::default() };
        if recipe.builder.is_gpu() {
            let (kernels, shared, quota) = (kernels(recipe)?, Arc::clone(instances), quota.clone());
            let allowance = Sampler::LONGEST_WARM_UP.saturating_add(quota.time);
            let deadline = self.deadline(instances.len()).saturating_add(allowance);
            return self.on_device_within(deadline, move |session| {
                let job = session.build_job(&kernels, &shared)?;
                let timer = Timer::new(&session.gpu);
                timer.map(|timer| time_job(session, &timer, &job, &quota, timings)).transpose()
            });
        }
        if recipe.builder == Builder::Legacy {
            quota.collect(|_| self.time_legacy(instances, &mut timings))?;
        } else {
            let (whole, tree) = quota.time(|| self.build_tlas(instances, recipe))?;
            (timings.whole, timings.tree) = (whole, tree.unwrap_or_default());
        }
        Ok(Some(timings))
    }

    /// The upload is left out where no device can take the tree.
    fn time_legacy(
        &mut self,
        instances: &InstanceSet,
        timings: &mut Timings,
    ) -> Result<(), RunError> {
        let built = legacy::build(instances);
        let bytes = built.tlas.to_bytes();
        let upload = self.on_device(instances.len(), move |session| {
            let gpu = &session.gpu;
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
        let phases = built.times.phases().into_iter().chain(upload);
        let whole = phases.clone().map(|(_, time)| time).sum();
        timings.add(whole, phases.map(|(name, time)| (name.to_owned(), time)));
        timings.tree = built.tlas;
        Ok(())
    }
}

fn time_job(
    session: &mut Session,
    timer: &Timer,
    job: &Job,
    quota: &Quota,
    mut timings: Timings,
) -> Result<Timings, GpuError> {
    // The whole build comes second, so that it is its tree that stays.
    let measure = || Ok((timer.steps(job)?, timer.whole(job)?));
    for (steps, whole) in session.sampler.sample(quota, |encoder| job.record(encoder), measure)? {
        timings.add(whole, job.plan().steps.iter().map(|step| step.label()).zip(steps));
    }
    // wgpu does most of its encoding in `finish`.
    (timings.recording, _) = quota.time(|| {
        let mut encoder = session.gpu.device.create_command_encoder(&Default::default());
        job.record(&mut encoder);
        Ok::<_, GpuError>(encoder.finish())
    })?;
    let scratch_bytes = Some(job.plan().scratch_bytes());
    Ok(Timings { scratch_bytes, tree: job.read_tree()?, ..timings })
}
