//! Binds plans to a device, and keeps what the next plan can reuse.

use std::collections::HashMap;

use super::job::{Dispatch, NamedBuffers};
use super::loop_monitor::LoopMonitor;
use super::params::ParamsPool;
use super::shader::Compiled;
use super::{BufferSpec, Gpu, GpuError, Job, Kernel, Owner, Plan, Shaders, Step};

/// A bind group is the same while its layout and its buffers are.
type BindGroups = Vec<((wgpu::BindGroupLayout, Vec<wgpu::Buffer>), wgpu::BindGroup)>;

#[derive(Debug)]
pub struct Executor {
    pub gpu: Gpu,
    shaders: Shaders,
    kernels: HashMap<Kernel, Compiled>,
    scratch: HashMap<&'static str, wgpu::Buffer>,
    bind_groups: BindGroups,
    params: ParamsPool,
}

impl Executor {
    pub fn new(gpu: &Gpu, shaders: Shaders) -> Result<Self, GpuError> {
        gpu.require_subgroups()?;
        Ok(Self {
            gpu: gpu.clone(),
            shaders,
            kernels: HashMap::new(),
            scratch: HashMap::new(),
            bind_groups: Vec::new(),
            params: ParamsPool::new(&gpu.device),
        })
    }

    /// Compiles the plan's kernels, unless an earlier plan had them.
    pub fn compile(&mut self, plan: &Plan) -> Result<(), GpuError> {
        for step in &plan.steps {
            if !self.kernels.contains_key(&step.kernel) {
                let compiled = Compiled::new(&self.gpu, step, &self.shaders, &self.params.layout)?;
                self.kernels.insert(step.kernel.clone(), compiled);
            }
        }
        Ok(())
    }

    /// `given` must hold each buffer that the plan leaves to the caller.
    pub fn prepare(
        &mut self,
        plan: Plan,
        given: &[(&'static str, &wgpu::Buffer)],
    ) -> Result<Job, GpuError> {
        // All sizes first, so that a refusal comes before any large allocation.
        plan.buffers.iter().try_for_each(|spec| self.gpu.check_size(spec.name, spec.bytes))?;
        self.compile(&plan)?;
        let mut buffers = NamedBuffers::new();
        for spec in &plan.buffers {
            let buffer = match spec.owner {
                Owner::Caller => callers_buffer(spec, given)?,
                Owner::Scratch => self.scratch_buffer(spec)?,
            };
            buffers.push((spec.name, buffer));
        }
        // Only this job's bind groups stay, or they would keep replaced buffers alive.
        let earlier = std::mem::take(&mut self.bind_groups);
        let dispatches = plan
            .steps
            .iter()
            .map(|step| self.bind(step, &buffers, &earlier))
            .collect::<Result<_, _>>()?;
        let params = self.params.lease(&self.gpu, &plan.steps);
        let monitor = self.monitor(&plan.steps)?;
        Ok(Job::new(self.gpu.clone(), plan, buffers, dispatches, params, monitor))
    }

    /// Drops the scratch buffers, and the bind groups that keep the caller's buffers alive.
    pub fn release_buffers(&mut self) {
        self.scratch.clear();
        self.bind_groups.clear();
    }

    /// Each job has its own, so that none sees another's overrun.
    fn monitor(&self, steps: &[Step]) -> Result<Option<LoopMonitor>, GpuError> {
        let loops = steps.iter().map(|step| self.kernels[&step.kernel].loops.clone());
        if loops.clone().all(|loops| loops.is_none()) {
            return Ok(None);
        }
        LoopMonitor::new(&self.gpu, steps, loops.map(Option::unwrap_or_default).collect()).map(Some)
    }

    fn scratch_buffer(&mut self, spec: &BufferSpec) -> Result<wgpu::Buffer, GpuError> {
        let bytes = match self.scratch.get(spec.name) {
            Some(buffer) if buffer.size() >= spec.bytes => return Ok(buffer.clone()),
            // A scene that grew once will grow again.
            Some(_) => (spec.bytes + spec.bytes / 4).min(self.gpu.limits().binding_bytes),
            None => spec.bytes,
        };
        let buffer = self.gpu.storage(spec.name, bytes)?;
        self.scratch.insert(spec.name, buffer.clone());
        Ok(buffer)
    }

    fn bind(
        &mut self,
        step: &Step,
        buffers: &NamedBuffers,
        earlier: &BindGroups,
    ) -> Result<Dispatch, GpuError> {
        let compiled = &self.kernels[&step.kernel];
        let behind = |variable: &str| {
            let found = buffers.iter().find(|(name, _)| Some(*name) == step.buffer(variable));
            found.expect("a plan declares each buffer that it binds").1.clone()
        };
        let bound = compiled.variables.iter().map(|variable| behind(&variable.name)).collect();
        let key = (compiled.layout.clone(), bound);
        let bind_group =
            match earlier.iter().chain(&self.bind_groups).find(|(known, _)| *known == key) {
                Some((_, known)) => known.clone(),
                None => compiled.bind_group(&self.gpu, &key.1)?,
            };
        self.bind_groups.push((key, bind_group.clone()));
        let has_loop_budget = compiled.loops.is_some();
        Ok(Dispatch { pipeline: compiled.pipeline.clone(), bind_group, has_loop_budget })
    }
}

fn callers_buffer(
    spec: &BufferSpec,
    given: &[(&'static str, &wgpu::Buffer)],
) -> Result<wgpu::Buffer, GpuError> {
    let (_, buffer) = given
        .iter()
        .find(|(name, _)| *name == spec.name)
        .expect("the caller's buffers are all given");
    if buffer.size() < spec.bytes || !buffer.usage().contains(wgpu::BufferUsages::STORAGE) {
        return Err(GpuError::UnfitBuffer {
            buffer: spec.name,
            needed: spec.bytes,
            size: buffer.size(),
        });
    }
    Ok((*buffer).clone())
}
