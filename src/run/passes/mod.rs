//! The first wrong pass: each step's output beside the oracle's for that step's real input.

mod blame;
mod check;
mod codes;
mod fused;
mod staged;

use std::sync::{Arc, Mutex, PoisonError};

pub use blame::blame_tree;
use check::{CapturedBuffers, StepCheck};

use super::{Device, Primitive, Runner};
use crate::case::passes::PassChecks;
use crate::case::{GpuBuilder, RunError, ShaderEdits};
use crate::gpu::{Access, Job, Scan, Step};
use crate::oracle::Pass;
use crate::oracle::lbvh::Pairs;
use crate::scene::InstanceSet;
use crate::tlas::Tlas;

/// One dispatch, with the buffers that it may have changed.
struct CapturedStep {
    step: Step,
    written: CapturedBuffers,
}

/// Builds a step at a time, and returns the tree with a verdict on each step.
pub fn check_build(
    runner: &mut Runner,
    builder: &'static GpuBuilder,
    edits: &ShaderEdits,
    instances: &Arc<InstanceSet>,
) -> Result<(Tlas, PassChecks), RunError> {
    let (own_edits, shared) = (edits.clone(), Arc::clone(instances));
    let prepare = move |device: &mut Device| device.build_job(builder, &own_edits, &shared);
    let (tlas, steps) = capture(runner, instances.len(), prepare)?;
    let unsorted = || fused::codes_and_rows(instances);
    Ok((tlas, judge(steps, CapturedBuffers::new(), (builder, edits), instances, unsorted)))
}

/// Runs a builder's sort or scan on seeded input, with a verdict on each step.
pub fn check_primitive(
    runner: &mut Runner,
    builder: &'static GpuBuilder,
    edits: &ShaderEdits,
    (primitive, count): (Primitive, u32),
    seed: u64,
) -> Result<PassChecks, RunError> {
    let input = Primitive::input(count, seed);
    let (own_edits, uploaded) = (edits.clone(), input.clone());
    let prepare =
        move |device: &mut Device| device.primitive_job(builder, &own_edits, primitive, &uploaded);
    let (_, steps) = capture(runner, input.len(), prepare)?;
    let buffers = match primitive {
        Primitive::Sort => CapturedBuffers::from([
            ("values", Vec::from_iter(0..count).into()),
            ("keys", input.clone().into()),
        ]),
        Primitive::Scan => CapturedBuffers::from([(
            "counts",
            [&[count; Scan::HEADER_WORDS], &*input].concat().into(),
        )]),
    };
    let unsorted = || Pairs::indexed(input.clone());
    Ok(judge(steps, buffers, (builder, edits), &InstanceSet::default(), unsorted))
}

/// Runs a job a step at a time. If that fails, the error names the pass that it had come to.
fn capture(
    runner: &mut Runner,
    size: usize,
    prepare: impl FnOnce(&mut Device) -> Result<Job, RunError> + Send + 'static,
) -> Result<(Tlas, Vec<CapturedStep>), RunError> {
    let running = Arc::new(Mutex::new(None));
    let posted = Arc::clone(&running);
    let mut outcome = runner.on_device(size, move |device| {
        let (job, mut steps) = (prepare(device)?, Vec::new());
        for (index, step) in job.plan().steps.iter().enumerate() {
            *posted.lock().unwrap_or_else(PoisonError::into_inner) = Pass::named(step.pass);
            job.submit_step(index);
            let mut written = CapturedBuffers::new();
            for binding in step.bindings.iter().filter(|binding| binding.access == Access::Write) {
                written.insert(binding.buffer, job.read(binding.buffer)?.into());
            }
            steps.push(CapturedStep { step: step.clone(), written });
        }
        Ok((job.read_tree()?, steps))
    });
    if let Err(RunError::BuildFailed { pass, .. }) = &mut outcome {
        *pass = *running.lock().unwrap_or_else(PoisonError::into_inner);
    }
    outcome
}

/// `buffers` are as the run found them, and `unsorted` gives what its sort as a whole is fed.
fn judge(
    steps: Vec<CapturedStep>,
    mut buffers: CapturedBuffers,
    (builder, edits): (&GpuBuilder, &ShaderEdits),
    instances: &InstanceSet,
    unsorted: impl Fn() -> Pairs,
) -> PassChecks {
    let last_to_write = |name| steps.iter().rposition(|step| step.written.contains_key(name));
    let (sort_end, build_end) = (last_to_write("keys"), last_to_write("nodes"));

    let mut verdicts = blame::Verdicts::default();
    for (index, CapturedStep { step, written }) in steps.into_iter().enumerate() {
        let mut check = StepCheck::new(&step, &buffers, &written);
        if !check.staged(instances) {
            let (ends_sort, ends_build) = (Some(index) == sort_end, Some(index) == build_end);
            if ends_sort {
                check.ends_sort(unsorted(), instances);
            }
            if ends_build {
                check.ends_build(builder, instances);
            } else if !ends_sort {
                check.unchecked();
            }
        }
        let is_edited = step.kernel.files().iter().any(|file| edits.changes(file));
        verdicts.push(&step, is_edited, check.outcome);
        buffers.extend(written);
    }
    verdicts.checks
}
