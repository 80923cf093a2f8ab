//! GPU times from timestamp queries.

use std::time::Duration;

use crate::gpu::{Gpu, GpuError, Job};

const MAX_SPANS: u32 = 32;

/// Times work on the device itself. Each call submits and waits.
#[derive(Debug)]
pub struct Timer {
    gpu: Gpu,
    queries: wgpu::QuerySet,
    resolved: wgpu::Buffer,
}

impl Timer {
    /// `None` on a device without timestamp queries.
    pub fn new(gpu: &Gpu) -> Option<Self> {
        let device = &gpu.device;
        device.features().contains(wgpu::Features::TIMESTAMP_QUERY).then(|| Self {
            gpu: gpu.clone(),
            queries: device.create_query_set(&wgpu::QuerySetDescriptor {
                label: Some("timer"),
                ty: wgpu::QueryType::Timestamp,
                count: 2 * MAX_SPANS,
            }),
            resolved: device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("timer"),
                size: u64::from(2 * MAX_SPANS * wgpu::QUERY_SIZE),
                usage: wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC,
                mapped_at_creation: false,
            }),
        })
    }

    /// Runs the job once, as an engine does: one pass, with no timestamp inside it.
    pub fn whole(&self, job: &Job) -> Result<Duration, GpuError> {
        let times =
            self.spans(1, |encoder, span| job.record_timed(encoder, Some(self.pass_writes(span))))?;
        job.wait().map(|()| times[0])
    }

    /// Runs the job once, and returns a time for each step. Each step is a pass of its own, which
    /// has a fixed cost, so these add up to more than [`Timer::whole`].
    pub fn steps(&self, job: &Job) -> Result<Vec<Duration>, GpuError> {
        let times = self.spans(job.plan().steps.len() as u32, |encoder, span| {
            let step = span as usize;
            job.record_steps(encoder, step..step + 1, Some(self.pass_writes(span)));
        })?;
        job.wait().map(|()| times)
    }

    /// Runs whatever `record` encodes, between two empty passes that take the timestamps.
    pub fn commands(
        &self,
        mut record: impl FnMut(&mut wgpu::CommandEncoder),
    ) -> Result<Duration, GpuError> {
        let times = self.spans(1, |encoder, span| {
            let writes = self.pass_writes(span);
            let start = wgpu::ComputePassTimestampWrites {
                beginning_of_pass_write_index: None,
                end_of_pass_write_index: writes.beginning_of_pass_write_index,
                ..writes
            };
            let end = wgpu::ComputePassTimestampWrites {
                beginning_of_pass_write_index: writes.end_of_pass_write_index,
                end_of_pass_write_index: None,
                ..writes
            };
            encoder.begin_compute_pass(&wgpu::ComputePassDescriptor {
                label: None,
                timestamp_writes: Some(start),
            });
            record(encoder);
            encoder.begin_compute_pass(&wgpu::ComputePassDescriptor {
                label: None,
                timestamp_writes: Some(end),
            });
        })?;
        Ok(times[0])
    }

    fn pass_writes(&self, span: u32) -> wgpu::ComputePassTimestampWrites<'_> {
        wgpu::ComputePassTimestampWrites {
            query_set: &self.queries,
            beginning_of_pass_write_index: Some(2 * span),
            end_of_pass_write_index: Some(2 * span + 1),
        }
    }

    fn spans(
        &self,
        count: u32,
        record: impl FnMut(&mut wgpu::CommandEncoder, u32),
    ) -> Result<Vec<Duration>, GpuError> {
        self.submit_spans(count, record);
        let spans = self.gpu.read(&self.resolved, count as usize)?;
        let nanoseconds_per_tick = self.gpu.queue.get_timestamp_period();
        Ok(spans.into_iter().map(|span| duration(span, nanoseconds_per_tick)).collect())
    }

    fn submit_spans(&self, count: u32, mut record: impl FnMut(&mut wgpu::CommandEncoder, u32)) {
        self.gpu.submit(|encoder| {
            (0..count).for_each(|span| record(encoder, span));
            encoder.resolve_query_set(&self.queries, 0..2 * count, &self.resolved, 0);
        });
    }
}

fn duration([start, end]: [u64; 2], nanoseconds_per_tick: f32) -> Duration {
    // WebGPU allows a timestamp counter to be reset between two readings.
    Duration::from_secs_f64(
        end.saturating_sub(start) as f64 * f64::from(nanoseconds_per_tick) * 1e-9,
    )
}
