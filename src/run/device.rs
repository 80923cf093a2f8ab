//! The device and its compiled pipelines, as the runner's thread holds them.

use super::{BenchLoop, Primitive, Repeater};
use crate::case::passes::POISON_SEED;
use crate::case::{GpuBuilder, RunError, ShaderEdits};
use crate::gpu::traversal::Tracer;
use crate::gpu::{DeviceLimits, Gpu, Job, LbvhBuilder, Pipeline, RadixSort, Scan, Shaders};
use crate::scene::InstanceSet;

/// Both sides of the window, each with the pipelines from before its last edit.
const CACHED_BUILDERS: usize = 4;

/// The adapter that GPU builds run on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Adapter {
    pub name: String,
    /// Whether it is a CPU, whose timings say nothing about a GPU.
    pub is_software: bool,
    pub limits: DeviceLimits,
}

impl Adapter {
    pub fn of(gpu: &Gpu) -> Self {
        Self { name: gpu.name(), is_software: gpu.is_software(), limits: *gpu.limits() }
    }

    /// Its narrowest and its widest subgroup.
    pub fn subgroup_widths(&self) -> [u32; 2] {
        [self.limits.min_width, self.limits.max_width]
    }

    /// What a build of this many instances on it leaves unchecked about edited shaders.
    pub fn unchecked_edits(
        &self,
        gpu: &GpuBuilder,
        edits: &ShaderEdits,
        count: u32,
    ) -> Vec<String> {
        edits.not_checked(&[gpu.plan(count, &self.limits)], self.is_software)
    }
}

pub struct Device {
    pub gpu: Gpu,
    pub(super) bench_loop: BenchLoop,
    pub(super) tracer: Tracer,
    /// It needs subgroups, which rays do not.
    repeater: Option<Repeater>,
    /// The most recently used comes last, and only that one holds buffers.
    compiled: Vec<CompiledBuilder>,
}

struct CompiledBuilder {
    key: (Pipeline, Shaders),
    builder: LbvhBuilder,
    sort: RadixSort,
    scan: Scan,
}

impl Device {
    pub(super) fn new(gpu: Gpu) -> Self {
        let (bench_loop, tracer) = (BenchLoop::new(&gpu), Tracer::new(&gpu));
        Self { gpu, bench_loop, tracer, repeater: None, compiled: Vec::new() }
    }

    pub(super) fn is_lost(&self) -> bool {
        self.gpu.wait().is_err()
    }

    pub(super) fn repeater(&mut self) -> Result<&mut Repeater, RunError> {
        Ok(match &mut self.repeater {
            Some(repeater) => repeater,
            none => none.insert(Repeater::new(&self.gpu)?),
        })
    }

    /// A build over poisoned memory, to run, capture, repeat or time.
    pub(super) fn build_job(
        &mut self,
        builder: &GpuBuilder,
        edits: &ShaderEdits,
        instances: &InstanceSet,
    ) -> Result<Job, RunError> {
        let builder = &mut self.compiled(builder, edits)?.builder;
        let job = builder.prepare_from_host(&instances.table(), &instances.live_rows())?;
        self.poisoned(job)
    }

    /// A primitive's run on the input, over poisoned memory. The sort's values are the keys' indices.
    pub(super) fn primitive_job(
        &mut self,
        builder: &GpuBuilder,
        edits: &ShaderEdits,
        primitive: Primitive,
        input: &[u32],
    ) -> Result<Job, RunError> {
        let CompiledBuilder { sort, scan, .. } = self.compiled(builder, edits)?;
        let job = match primitive {
            Primitive::Sort => {
                sort.prepare_from_host(input, &Vec::from_iter(0..input.len() as u32))
            }
            Primitive::Scan => scan.prepare_from_host(input),
        };
        self.poisoned(job?)
    }

    fn poisoned(&mut self, job: Job) -> Result<Job, RunError> {
        self.repeater()?.poison(&job, POISON_SEED)?;
        Ok(job)
    }

    /// The cached pipelines for these shaders, or new ones in place of the stalest.
    fn compiled(
        &mut self,
        builder: &GpuBuilder,
        edits: &ShaderEdits,
    ) -> Result<&mut CompiledBuilder, RunError> {
        let key = (builder.pipeline, shaders(edits)?);
        if let Some(last) = self.compiled.last_mut().filter(|last| last.key != key) {
            last.builder.release_buffers();
            last.sort.release_buffers();
            last.scan.release_buffers();
        }
        let compiled = match self.compiled.iter().position(|cached| cached.key == key) {
            Some(cached) => self.compiled.remove(cached),
            None => CompiledBuilder {
                builder: LbvhBuilder::with_shaders(&self.gpu, key.0, key.1.clone())?,
                sort: RadixSort::with_shaders(&self.gpu, key.0, key.1.clone())?,
                scan: Scan::new(&self.gpu, key.1.clone())?,
                key,
            },
        };
        if self.compiled.len() == CACHED_BUILDERS {
            self.compiled.remove(0);
        }
        Ok(self.compiled.push_mut(compiled))
    }
}

/// The texts to compile, under the loop budget unless the user has lifted it.
pub fn shaders(edits: &ShaderEdits) -> Result<Shaders, RunError> {
    let shaders = Shaders::edited(edits.overrides()?);
    if edits.has_loop_budget() {
        return Ok(shaders);
    }
    // SAFETY: there is no edit but a specimen, whose loops all end, or the user vouches for theirs
    // with --unbounded-loops.
    Ok(unsafe { shaders.without_loop_budget() })
}
