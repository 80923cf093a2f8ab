//! The first wrong pass: each step's output beside the oracle's for that step's real input.

mod check;
mod fused;
mod primitive;
mod staged;
mod table;
mod words;

use std::fmt;

use serde::Serialize;

use crate::gpu::{self, Access, GpuError, Job};
use crate::oracle::lbvh::Pairs;
use crate::oracle::{Finding, Kind, Pass};
use crate::scene::InstanceSet;
use check::{Buffers, Check, Checked, Mismatch};
pub use primitive::Primitive;
pub use table::{Column, Scalar, Table};

/// A verdict on every step of one run.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    /// The dispatches, in order.
    pub steps: Vec<TracedStep>,
}

/// One dispatch and what it wrote. It shows as its name, such as `scatter 2`.
#[derive(Clone, Debug)]
pub struct TracedStep {
    /// The pass that it belongs to.
    pub pass: Option<Pass>,
    /// Its [`gpu::Step::label`].
    pub label: String,
    /// How it did.
    pub verdict: Verdict,
    /// What is wrong, if it is [`Verdict::Wrong`].
    pub finding: Option<Finding>,
    /// The buffers that it wrote.
    pub tables: Vec<Table>,
}

/// How a step did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// It wrote what the oracle does for the same input, even if that input was wrong.
    Right,
    /// It did not.
    Wrong,
    /// Its input breaks its contract, so no output is expected of it.
    BadInput,
    /// The oracle has no twin for it. A fault here shows in the next step that has one.
    Unchecked,
}

/// One dispatch, with the buffers that it may have changed.
pub(crate) struct Capture {
    step: gpu::Step,
    written: Buffers,
}

/// Runs a job a step at a time. `on_step` hears of each before it starts.
pub(crate) fn capture(
    job: &Job,
    mut on_step: impl FnMut(Option<Pass>),
) -> Result<Vec<Capture>, GpuError> {
    let capture_step = |(index, step): (usize, &gpu::Step)| {
        on_step(Pass::named(step.pass));
        job.submit_step(index);
        let written = step.bindings.iter().filter(|binding| binding.access == Access::Write);
        let written = written.map(|binding| Ok((binding.buffer, job.read(binding.buffer)?.into())));
        Ok(Capture { step: step.clone(), written: written.collect::<Result<_, GpuError>>()? })
    };
    job.plan().steps.iter().enumerate().map(capture_step).collect()
}

impl Trace {
    /// Judges the captures of a build.
    pub(crate) fn of_build(captures: Vec<Capture>, instances: &InstanceSet) -> Self {
        Self::judge(captures, Buffers::new(), instances, || fused::codes_and_rows(instances))
    }

    /// `buffers` are as the run found them, and `unsorted` gives what its sort as a whole is fed.
    fn judge(
        captures: Vec<Capture>,
        mut buffers: Buffers,
        instances: &InstanceSet,
        unsorted: impl Fn() -> Pairs,
    ) -> Self {
        let last_to_write =
            |name| captures.iter().rposition(|capture| capture.written.contains_key(name));
        let (sort_end, build_end) = (last_to_write("keys"), last_to_write("nodes"));

        let (mut trace, mut odd_preparation) = (Self::default(), None);
        for (index, Capture { step, written }) in captures.into_iter().enumerate() {
            let mut check = Check::new(&step, &buffers, &written);
            if !check.staged(instances) {
                let (ends_sort, ends_build) = (Some(index) == sort_end, Some(index) == build_end);
                if ends_sort {
                    check.ends_sort(unsorted());
                    check.suspects_codes(instances);
                }
                if ends_build {
                    check.ends_build(instances);
                } else if !ends_sort {
                    check.unchecked();
                }
            }
            odd_preparation = trace.push(&step, check.checked, odd_preparation);
            buffers.extend(written);
        }
        trace
    }

    /// How one step prepares the next is between those two, and counts only if the next one fails.
    /// So this takes what was odd about the last step's preparation, and returns the same of this one.
    fn push(
        &mut self,
        step: &gpu::Step,
        checked: Checked,
        odd_preparation: Option<Finding>,
    ) -> Option<Finding> {
        let Checked { tables, verdict, mismatch, preparation, culprit } = checked;
        let (pass, label) = (Pass::named(step.pass), step.label());
        let mut traced = TracedStep { pass, label, verdict, finding: None, tables };
        traced.finding = mismatch.map(|mismatch| traced.word(mismatch).in_pass(culprit.or(pass)));

        if let Some((finding, before)) = traced.finding.as_mut().zip(self.steps.last_mut()) {
            if let Some(cause) = odd_preparation {
                before.verdict = Verdict::Wrong;
                before.finding.get_or_insert(cause);
                finding.consequence = true;
            } else if before.verdict == Verdict::Unchecked && culprit.is_none() {
                finding.message += "; the fault may lie in the unchecked steps before it";
            }
        }
        let odd_preparation = preparation.map(|mismatch| traced.word(mismatch));
        self.steps.push(traced);
        odd_preparation
    }

    /// The step to look at first.
    pub fn first_wrong(&self) -> Option<&TracedStep> {
        self.steps.iter().find(|step| step.verdict == Verdict::Wrong)
    }

    /// One finding for each wrong step, in order.
    pub fn findings(&self) -> impl Iterator<Item = Finding> {
        self.steps.iter().filter_map(|step| step.finding.clone())
    }
}

impl TracedStep {
    fn word(&self, Mismatch { message, node }: Mismatch) -> Finding {
        Finding::new(Kind::PassMismatch, format!("{self}: {message}"))
            .in_pass(self.pass)
            .at_node(node)
    }
}

impl fmt::Display for TracedStep {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.label)
    }
}
