//! Builds trees and has them judged. It owns the device, which it opens when first needed.

mod judging;
mod repeating;
mod session;
mod timing;
mod worker;

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use crate::case::criteria::non_negative;
use crate::case::error::refuse;

use super::passes::{self, Capture, Primitive, Trace};
use crate::accel::legacy;
use crate::case::source::Source;
use crate::case::{Builder, Case, CaseOptions, Origin, Recipe, RunError};
use crate::gpu::{DeviceLimits, GpuError, GpuOptions, Job, Shaders};
use crate::oracle::{Survey, lbvh};
use crate::scene::{GeneratorSpec, InstanceSet};
use crate::tlas::Tlas;
use session::Kernels;
pub(crate) use session::Session;
pub use timing::{Phase, Timings};
use worker::Worker;

/// The default deadline, with room for compiling shaders on a busy software adapter.
const BASE_DEADLINE: Duration = Duration::from_secs(30);
const DEADLINE_AN_INSTANCE: Duration = Duration::from_micros(10);

/// Which device builds, and for how long.
#[derive(Clone, Debug, Default, PartialEq, clap::Args)]
#[command(next_help_heading = "Device")]
pub struct RunnerOptions {
    /// Use the adapter whose name contains this.
    #[arg(long, value_name = "NAME")]
    pub adapter: Option<String>,
    /// Give a build up after this long [default: 30, and 10 more for each million instances].
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub deadline: Option<Duration>,
}

pub(crate) fn seconds(text: &str) -> Result<Duration, &'static str> {
    Duration::try_from_secs_f64(non_negative(text)?).map_err(|_| "that is too long")
}

/// The adapter that GPU builds run on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Adapter {
    /// As its driver gives it.
    pub name: String,
    /// Its narrowest and its widest subgroup.
    pub subgroup_widths: [u32; 2],
    /// Whether it is a CPU, whose timings say nothing about a GPU.
    pub is_software: bool,
    /// What builds may use of it.
    pub limits: DeviceLimits,
}

/// Runs cases, one at a time. Every call blocks, so a window keeps it on a thread of its own.
///
/// A build that passes its deadline or loses its device is an error of that call alone: the next
/// one opens a fresh device.
pub struct Runner {
    options: RunnerOptions,
    worker: Worker<Option<Session>>,
}

impl Runner {
    /// A runner with no device yet.
    pub fn new(options: RunnerOptions) -> Self {
        Self { options, worker: Worker::default() }
    }

    /// The adapter, or why the GPU builders cannot run. Opening it counts towards no deadline.
    pub fn adapter(&mut self) -> Result<Adapter, RunError> {
        let options = GpuOptions { adapter: self.options.adapter.clone(), ..GpuOptions::default() };
        let opened = self.worker.run(BASE_DEADLINE, move |session| match session {
            Some(session) => Ok(session.adapter()),
            None => Session::open(&options).map(|opened| session.insert(opened).adapter()),
        });
        let opened =
            opened.map_err(|why| RunError::NoGpu(format!("the device did not open: {why}")))?;
        opened.map_err(|error| RunError::NoGpu(error.to_string()))
    }

    /// How long a build of this many instances may take.
    pub fn deadline(&self, instances: usize) -> Duration {
        self.options.deadline.unwrap_or(BASE_DEADLINE + DEADLINE_AN_INSTANCE * instances as u32)
    }

    /// As [`Case::open`], but a scene that is too large for the adapter is not generated first.
    pub fn open(&mut self, source: &Source, options: &CaseOptions) -> Result<Case, RunError> {
        self.admit(source, options)?;
        Case::open(source, options)
    }

    /// Refuses a generator whose tree the adapter could not hold.
    pub(crate) fn admit(&mut self, source: &Source, options: &CaseOptions) -> Result<(), RunError> {
        if let &Source::Generator(GeneratorSpec { count, .. }) = source
            && options.recipe()?.builder.is_gpu()
        {
            let limit = self.adapter()?.limits.binding_bytes;
            let needed = Tlas::bytes_for(count);
            if needed > limit {
                refuse!(
                    "{source}: its tree takes {needed} bytes, past the adapter's limit of {limit} for one buffer"
                );
            }
        }
        Ok(())
    }

    /// The case's tree, ready to draw and not yet judged.
    pub fn build(&mut self, case: &Case) -> Result<Arc<Survey>, RunError> {
        Ok(match &case.origin {
            Origin::Dump { tree, .. } => Arc::clone(tree),
            Origin::Build(recipe) => {
                Arc::new(Survey::of(self.build_tlas(&case.instances, recipe)?))
            }
        })
    }

    pub(crate) fn build_tlas(
        &mut self,
        instances: &Arc<InstanceSet>,
        recipe: &Recipe,
    ) -> Result<Tlas, RunError> {
        match (recipe.builder, &recipe.external) {
            (Builder::Oracle, _) => Ok(lbvh::build(instances)),
            (Builder::Legacy, _) => Ok(legacy::build(instances).tlas),
            (Builder::Gpu | Builder::GpuStaged, _) => {
                let (kernels, shared) = (kernels(recipe)?, Arc::clone(instances));
                self.on_device(instances.len(), move |session| session.build(&kernels, &shared))
            }
            (Builder::External, Some(program)) => {
                program.build(instances, self.deadline(instances.len()))
            }
            (Builder::External, None) => refuse!("name the external builder with --builder-cmd"),
        }
    }

    /// Builds on the GPU a step at a time, and returns the tree with a verdict on each step.
    pub fn trace(
        &mut self,
        instances: &Arc<InstanceSet>,
        recipe: &Recipe,
    ) -> Result<(Tlas, Trace), RunError> {
        let (kernels, shared) = (kernels(recipe)?, Arc::clone(instances));
        let prepare = move |session: &mut Session| session.build_job(&kernels, &shared);
        let (tlas, captures) = self.capture(instances.len(), prepare)?;
        Ok((tlas, Trace::of_build(captures, instances)))
    }

    /// Runs the builder's sort or scan on seeded input, with a verdict on each step.
    pub fn trace_primitive(
        &mut self,
        primitive: Primitive,
        count: u32,
        seed: u64,
        recipe: &Recipe,
    ) -> Result<Trace, RunError> {
        let (kernels, input) = (kernels(recipe)?, Primitive::input(count, seed));
        let uploaded = input.clone();
        let prepare =
            move |session: &mut Session| session.primitive_job(&kernels, primitive, &uploaded);
        let (_, captures) = self.capture(input.len(), prepare)?;
        Ok(primitive.trace(input, captures))
    }

    /// If the run fails, the error names the pass that it had come to.
    fn capture(
        &mut self,
        size: usize,
        prepare: impl FnOnce(&mut Session) -> Result<Job, GpuError> + Send + 'static,
    ) -> Result<(Tlas, Vec<Capture>), RunError> {
        let running = Arc::new(Mutex::new(None));
        let posted = Arc::clone(&running);
        let mut outcome = self.on_device(size, move |session| {
            let job = prepare(session)?;
            let post = |pass| *posted.lock().unwrap_or_else(PoisonError::into_inner) = pass;
            let captures = passes::capture(&job, post)?;
            Ok((job.read_tree()?, captures))
        });
        if let Err(RunError::BuildFailed { pass, .. }) = &mut outcome {
            *pass = *running.lock().unwrap_or_else(PoisonError::into_inner);
        }
        outcome
    }

    fn with_build_job<T: Send + 'static>(
        &mut self,
        instances: &Arc<InstanceSet>,
        recipe: &Recipe,
        work: impl FnOnce(&mut Session, Job) -> Result<T, GpuError> + Send + 'static,
    ) -> Result<T, RunError> {
        let (kernels, shared) = (kernels(recipe)?, Arc::clone(instances));
        self.on_device(instances.len(), move |session| {
            let job = session.build_job(&kernels, &shared)?;
            work(session, job)
        })
    }

    /// Does GPU work on the worker thread, under the deadline for `size` instances.
    pub(crate) fn on_device<T: Send + 'static>(
        &mut self,
        size: usize,
        work: impl FnOnce(&mut Session) -> Result<T, GpuError> + Send + 'static,
    ) -> Result<T, RunError> {
        self.on_device_within(self.deadline(size), work)
    }

    fn on_device_within<T: Send + 'static>(
        &mut self,
        deadline: Duration,
        work: impl FnOnce(&mut Session) -> Result<T, GpuError> + Send + 'static,
    ) -> Result<T, RunError> {
        self.adapter()?;
        let outcome = self
            .worker
            .run(deadline, |session| session.as_mut().map_or(Err(GpuError::NoAdapter), work));
        let outcome = outcome
            .map_err(|why| RunError::build_failed(format!("the build was given up: {why}")))?;
        if matches!(outcome, Err(GpuError::DeviceLost(_))) {
            self.worker.abandon();
        }
        Ok(outcome?)
    }
}

pub(crate) fn kernels(recipe: &Recipe) -> Result<Kernels, RunError> {
    let Some(pipeline) = recipe.builder.pipeline() else {
        refuse!("the builder {} runs no GPU passes", recipe.builder);
    };
    let mut shaders = Shaders::edited(recipe.overrides()?);
    if !recipe.bounds_loops() {
        // SAFETY: the loops of the specimens all end, and the user vouches for their own.
        shaders = unsafe { shaders.without_loop_budget() };
    }
    Ok(Kernels { pipeline, shaders })
}
