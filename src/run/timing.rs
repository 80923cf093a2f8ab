//! How long a builder takes, whole and phase by phase.

use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::Serialize;

use super::{BenchLoop, Device, Progress, Quota, Runner, Spread, Timer};
use crate::case::{Builder, Built, CpuBuilder, RunError};
use crate::gpu::{GpuError, Job, Step};
use crate::scene::InstanceSet;
use crate::tlas::Tlas;

/// Repeated times of one thing, and of its parts.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Timing {
    /// A GPU build has no timestamp inside it, so it takes less than the sum of its parts.
    pub whole: Spread,
    /// The GPU's dispatches, a CPU builder's phases, or other times that go with the whole.
    pub parts: Vec<TimedPart>,
    /// A GPU build's dispatches, with the rounds of each added up.
    #[serde(skip)]
    pub passes: Vec<TimedPart>,
    /// What the CPU spends on encoding one GPU build.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recording: Option<Spread>,
    /// The device memory that a GPU build needs besides its input and its tree.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scratch_bytes: Option<u64>,
    /// Whether the shaders ran under the loop budget, which slows them.
    pub loops_bounded: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct TimedPart {
    pub name: String,
    #[serde(flatten)]
    pub times: Spread,
}

impl Timing {
    pub fn of(times: impl IntoIterator<Item = Duration>) -> Self {
        Self { whole: Spread::of(times), ..Self::default() }
    }

    #[must_use]
    pub fn with(mut self, name: &str, times: impl IntoIterator<Item = Duration>) -> Self {
        self.parts.push(TimedPart { name: name.into(), times: Spread::of(times) });
        self
    }
}

/// Times builds with nothing captured, and returns the last one's tree too.
pub fn time_build(
    runner: &mut Runner,
    builder: &Builder,
    instances: &Arc<InstanceSet>,
    quota: &Quota,
    progress: &Progress,
) -> Result<(Timing, Built), RunError> {
    match builder {
        &Builder::Gpu(gpu, ref edits) => {
            let (edits, shared, quota) = (edits.clone(), Arc::clone(instances), quota.clone());
            let allowance = BenchLoop::LONGEST_WARM_UP.saturating_add(quota.time);
            let deadline = runner.deadline(instances.len()).saturating_add(allowance);
            runner.on_device_within(deadline, move |device| {
                let job = device.build_job(gpu, &edits, &shared)?;
                let timing = time_job(device, &job, &quota)?;
                Ok((
                    Timing { loops_bounded: edits.has_loop_budget(), ..timing },
                    job.read_tree()?.into(),
                ))
            })
        }
        Builder::Cpu(cpu) => {
            time_on_host(runner, cpu, instances, quota).map(|(timing, tlas)| (timing, tlas.into()))
        }
        Builder::Program(_) => {
            let (times, tree) = quota.time(|| runner.build(builder, instances, progress))?;
            Ok((Timing::of(times), tree.unwrap_or_else(|| Tlas::default().into())))
        }
    }
}

fn time_job(device: &mut Device, job: &Job, quota: &Quota) -> Result<Timing, RunError> {
    let untimed = || format!("{} has no timestamp queries to time with", device.gpu.name());
    let timer = Timer::new(&device.gpu).ok_or_else(|| RunError::NoGpu(untimed()))?;
    // The whole build comes second, so that it is its tree that stays.
    let measure = || Ok((timer.steps(job)?, timer.whole(job)?));
    let samples = device.bench_loop.sample(quota, |encoder| job.record(encoder), measure)?;
    let steps = &job.plan().steps;
    let parts_by = |name_of: fn(&Step) -> String| {
        let names = Vec::from_iter(steps.iter().map(name_of));
        let firsts = names.iter().enumerate().filter(|(at, name)| !names[..*at].contains(name));
        let part = |(_, name): (usize, &String)| {
            let sum = |(times, _): &(Vec<Duration>, _)| {
                times
                    .iter()
                    .zip(&names)
                    .filter(|(_, own)| *own == name)
                    .map(|(time, _)| *time)
                    .sum()
            };
            TimedPart { name: name.clone(), times: Spread::of(samples.iter().map(sum)) }
        };
        firsts.map(part).collect()
    };
    // wgpu does most of its encoding in `finish`.
    let (recording, _) = quota.time(|| {
        let mut encoder = device.gpu.device.create_command_encoder(&Default::default());
        job.record(&mut encoder);
        Ok::<_, GpuError>(encoder.finish())
    })?;
    Ok(Timing {
        parts: parts_by(Step::label),
        passes: parts_by(|step| Step { round: None, ..step.clone() }.label()),
        recording: Some(Spread::of(recording)),
        scratch_bytes: Some(job.plan().scratch_bytes()),
        ..Timing::of(samples.iter().map(|(_, whole)| *whole))
    })
}

/// A builder that keeps phases is an engine's, so the upload of its tree counts too.
fn time_on_host(
    runner: &mut Runner,
    builder: &CpuBuilder,
    instances: &InstanceSet,
    quota: &Quota,
) -> Result<(Timing, Tlas), RunError> {
    let mut tree = Tlas::default();
    let samples = quota.collect(|_| {
        tree = Tlas::default();
        let start = Instant::now();
        let mut phases;
        (tree, phases) = (builder.build)(instances);
        if phases.is_empty() {
            return Ok((start.elapsed(), phases));
        }
        phases.extend(time_upload(runner, &tree)?.map(|time| ("upload", time)));
        Ok::<_, RunError>((phases.iter().map(|(_, time)| *time).sum(), phases))
    })?;
    let mut timing = Timing::of(samples.iter().map(|(whole, _)| *whole));
    for (at, (name, _)) in samples[0].1.iter().enumerate() {
        timing = timing.with(name, samples.iter().filter_map(|(_, all)| Some(all.get(at)?.1)));
    }
    Ok((timing, tree))
}

/// `None` where no device can take the tree.
fn time_upload(runner: &mut Runner, tree: &Tlas) -> Result<Option<Duration>, RunError> {
    let bytes = tree.to_bytes();
    let upload = runner.on_device(tree.nodes.len() / 2, move |Device { gpu, .. }| {
        let buffer = gpu.storage("nodes", bytes.len() as u64)?;
        let start = Instant::now();
        gpu.queue.write_buffer(&buffer, 0, &bytes);
        gpu.submit(|_| ());
        gpu.wait()?;
        Ok(start.elapsed())
    });
    match upload {
        Err(RunError::NoGpu(_) | RunError::Refused(_)) => Ok(None),
        other => other.map(Some),
    }
}
