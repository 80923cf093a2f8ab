//! A plan bound to a device, ready to record any number of times.

use std::ops::Range;
use std::sync::Arc;

use super::loop_monitor::LoopMonitor;
use super::params::{self, ParamsLease};
use super::shader::LOOP_BUDGET_GROUP;
use super::{Gpu, GpuError, Plan};

/// Buffers by their names in a plan.
pub type NamedBuffers = Vec<(&'static str, wgpu::Buffer)>;

#[derive(Debug)]
pub(crate) struct Dispatch {
    pub pipeline: wgpu::ComputePipeline,
    pub bind_group: wgpu::BindGroup,
    pub has_loop_budget: bool,
}

/// A [`Plan`] with its pipelines and buffers. Keep it while N and the buffers stay the same:
/// recording it again creates nothing on the device.
#[derive(Debug)]
pub struct Job {
    pub(crate) gpu: Gpu,
    plan: Plan,
    buffers: NamedBuffers,
    dispatches: Vec<Dispatch>,
    params: Arc<ParamsLease>,
    /// Only where a step has a loop budget.
    monitor: Option<LoopMonitor>,
}

impl Job {
    pub(crate) fn new(
        gpu: Gpu,
        plan: Plan,
        buffers: NamedBuffers,
        dispatches: Vec<Dispatch>,
        params: Arc<ParamsLease>,
        monitor: Option<LoopMonitor>,
    ) -> Self {
        Self { gpu, plan, buffers, dispatches, params, monitor }
    }

    /// The buffers and dispatches that the job was made from.
    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// The buffer of that name in the plan. It may be larger than the plan says.
    pub fn buffer(&self, name: &str) -> Option<&wgpu::Buffer> {
        self.buffers.iter().find(|(known, _)| *known == name).map(|(_, buffer)| buffer)
    }

    /// Records every step in one compute pass. Nothing is submitted or awaited.
    pub fn record(&self, encoder: &mut wgpu::CommandEncoder) {
        self.record_timed(encoder, None);
    }

    /// Like [`Job::record`], with timestamps around the pass.
    pub fn record_timed(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        timestamps: Option<wgpu::ComputePassTimestampWrites<'_>>,
    ) {
        self.record_steps(encoder, 0..self.dispatches.len(), timestamps);
    }

    /// Waits for all submitted work. Fails with [`GpuError::EndlessLoop`] if a run of this job
    /// passed its loop budget, and goes on failing so until the job is recorded again.
    ///
    /// From an overrun until this call, the job's edited kernels do nothing, in later runs too.
    pub fn wait(&self) -> Result<(), GpuError> {
        match &self.monitor {
            Some(monitor) => monitor.wait(&self.gpu, &self.plan.steps),
            None => self.gpu.wait(),
        }
    }

    pub(crate) fn record_steps(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        steps: Range<usize>,
        timestamp_writes: Option<wgpu::ComputePassTimestampWrites<'_>>,
    ) {
        if let Some(monitor) = self.monitor.as_ref().filter(|_| steps.start == 0) {
            monitor.restart();
        }
        let lease = Arc::clone(&self.params);
        encoder.on_submitted_work_done(move || drop(lease));
        let descriptor = wgpu::ComputePassDescriptor { label: Some("tlascope"), timestamp_writes };
        let mut pass = encoder.begin_compute_pass(&descriptor);
        for index in steps {
            let Dispatch { pipeline, bind_group, has_loop_budget } = &self.dispatches[index];
            let offset = [index as u32 * params::STRIDE];
            let [width, height] =
                self.plan.steps[index].grid(self.gpu.limits().workgroups_per_dimension);
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, bind_group, &[]);
            pass.set_bind_group(1, &self.params.bind_group, &offset);
            if let Some(monitor) = self.monitor.as_ref().filter(|_| *has_loop_budget) {
                pass.set_bind_group(LOOP_BUDGET_GROUP, &monitor.bind_group, &offset);
            }
            pass.dispatch_workgroups(width, height, 1);
        }
    }
}
