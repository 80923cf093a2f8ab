//! The device and its compiled pipelines, as the worker thread holds them.

use super::Adapter;
use crate::accel::Accel;
use crate::gpu::traversal::Tracer;
use crate::gpu::{Gpu, GpuError, GpuOptions, Job, LbvhBuilder, Pipeline, RadixSort, Scan, Shaders};
use crate::run::passes::Primitive;
use crate::run::{Repeater, Sampler};
use crate::scene::InstanceSet;
use crate::tlas::Tlas;

/// Both sides of the window, each with the pipeline from before its last edit.
const CACHED_PROGRAMS: usize = 4;

/// The garbage under a single build. It is always the same, so that a fixture fails every time.
const POISON_SEED: u32 = 0;

/// Which kernels run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Kernels {
    pub pipeline: Pipeline,
    pub shaders: Shaders,
}

pub struct Session {
    pub gpu: Gpu,
    pub repeater: Repeater,
    pub sampler: Sampler,
    pub tracer: Tracer,
    /// The most recently used comes last.
    programs: Vec<Program>,
}

struct Program {
    kernels: Kernels,
    accel: Accel,
    builder: LbvhBuilder,
    sort: RadixSort,
    scan: Scan,
}

impl Session {
    pub fn open(options: &GpuOptions) -> Result<Self, GpuError> {
        let gpu = Gpu::open(options)?;
        Ok(Self {
            repeater: Repeater::new(&gpu)?,
            sampler: Sampler::new(&gpu),
            tracer: Tracer::new(&gpu),
            gpu,
            programs: Vec::new(),
        })
    }

    pub fn adapter(&self) -> Adapter {
        let limits = self.gpu.limits();
        Adapter {
            name: self.gpu.name(),
            subgroup_widths: [limits.min_width, limits.max_width],
            is_software: self.gpu.is_software(),
            limits: *limits,
        }
    }

    /// Builds as an engine does, through the acceleration structure, over poisoned memory.
    pub fn build(&mut self, kernels: &Kernels, instances: &InstanceSet) -> Result<Tlas, GpuError> {
        let accel = &mut program(&mut self.programs, &self.gpu, kernels)?.accel;
        accel.set_instances(instances);
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        accel.record_uploads(&mut encoder)?;
        self.gpu.queue.submit([encoder.finish()]);
        if let Some(job) = accel.job() {
            self.repeater.poison(job, POISON_SEED)?;
            job.submit();
            job.wait()?;
        }
        let parse = |bytes: &[u8]| Tlas::from_bytes(bytes).unwrap_or_default();
        self.gpu.read_with(accel.tree(), accel.tree_bytes(), parse)
    }

    /// The same build as a job to capture, repeat or time. It runs the kernels at N = 0 and 1 too.
    pub fn build_job(
        &mut self,
        kernels: &Kernels,
        instances: &InstanceSet,
    ) -> Result<Job, GpuError> {
        let builder = &mut program(&mut self.programs, &self.gpu, kernels)?.builder;
        let job = builder.prepare_from_host(&instances.table(), &instances.live_rows())?;
        self.poisoned(job)
    }

    /// A primitive's run on the input, over poisoned memory.
    pub fn primitive_job(
        &mut self,
        kernels: &Kernels,
        primitive: Primitive,
        input: &[u32],
    ) -> Result<Job, GpuError> {
        let program = program(&mut self.programs, &self.gpu, kernels)?;
        let job = match primitive {
            Primitive::Sort => {
                program.sort.prepare_from_host(input, &Vec::from_iter(0..input.len() as u32))
            }
            Primitive::Scan => program.scan.prepare_from_host(input),
        };
        self.poisoned(job?)
    }

    fn poisoned(&mut self, job: Job) -> Result<Job, GpuError> {
        self.repeater.poison(&job, POISON_SEED)?;
        Ok(job)
    }
}

/// The cached program for these kernels, or a new one in place of the stalest.
fn program<'a>(
    programs: &'a mut Vec<Program>,
    gpu: &Gpu,
    kernels: &Kernels,
) -> Result<&'a mut Program, GpuError> {
    let program = match programs.iter().position(|program| program.kernels == *kernels) {
        Some(cached) => programs.remove(cached),
        None => Program::new(gpu, kernels)?,
    };
    if programs.len() == CACHED_PROGRAMS {
        programs.remove(0);
    }
    Ok(programs.push_mut(program))
}

impl Program {
    fn new(gpu: &Gpu, kernels: &Kernels) -> Result<Self, GpuError> {
        let Kernels { pipeline, shaders } = kernels;
        let builder = || LbvhBuilder::with_shaders(gpu, *pipeline, shaders.clone());
        Ok(Self {
            kernels: kernels.clone(),
            accel: Accel::with_builder(builder()?)?,
            builder: builder()?,
            sort: RadixSort::with_shaders(gpu, *pipeline, shaders.clone())?,
            scan: Scan::new(gpu, shaders.clone())?,
        })
    }
}
