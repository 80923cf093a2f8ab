//! The device and its compiled pipelines, as the worker thread holds them.

use crate::app::passes::Primitive;
use crate::gpu::traversal::Tracer;
use crate::gpu::{
    Gpu, GpuError, GpuOptions, Job, LbvhBuilder, Pipeline, RadixSort, Repeater, Scan, Shaders,
};
use crate::scene::InstanceSet;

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
    pub tracer: Tracer,
    /// The most recently used comes last.
    programs: Vec<Program>,
}

struct Program {
    kernels: Kernels,
    builder: LbvhBuilder,
    sort: RadixSort,
    scan: Scan,
}

impl Session {
    pub fn open(options: &GpuOptions) -> Result<Self, GpuError> {
        let gpu = Gpu::open(options)?;
        Ok(Self {
            repeater: Repeater::new(&gpu)?,
            tracer: Tracer::new(&gpu),
            gpu,
            programs: Vec::new(),
        })
    }

    /// A build of the instances, over poisoned memory.
    pub fn build_job(
        &mut self,
        kernels: &Kernels,
        instances: &InstanceSet,
    ) -> Result<Job, GpuError> {
        let builder = &mut self.program(kernels)?.builder;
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
        let program = self.program(kernels)?;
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

    fn program(&mut self, kernels: &Kernels) -> Result<&mut Program, GpuError> {
        let program = match self.programs.iter().position(|program| program.kernels == *kernels) {
            Some(cached) => self.programs.remove(cached),
            None => Program::new(&self.gpu, kernels)?,
        };
        if self.programs.len() == CACHED_PROGRAMS {
            self.programs.remove(0);
        }
        Ok(self.programs.push_mut(program))
    }
}

impl Program {
    fn new(gpu: &Gpu, kernels: &Kernels) -> Result<Self, GpuError> {
        let Kernels { pipeline, shaders } = kernels;
        Ok(Self {
            kernels: kernels.clone(),
            builder: LbvhBuilder::with_shaders(gpu, *pipeline, shaders.clone())?,
            sort: RadixSort::with_shaders(gpu, *pipeline, shaders.clone())?,
            scan: Scan::new(gpu, shaders.clone())?,
        })
    }
}
