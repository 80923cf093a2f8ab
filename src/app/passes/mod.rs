//! The first wrong pass: each step's output beside the oracle's for that step's real input.

mod contracts;
mod primitive;
mod table;

use std::fmt;

use serde::Serialize;

use crate::gpu::{self, Access, GpuError, Job};
use crate::oracle::{Finding, Kind, Pass};
use crate::scene::InstanceSet;
use crate::tlas::NodeIndex;
use contracts::{Buffers, Checked};
pub use primitive::Primitive;
pub use table::{Column, Scalar, Table};

/// A verdict on every step of one run.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    /// The dispatches, in order.
    pub steps: Vec<TracedStep>,
}

/// One dispatch and what it wrote. It shows as its name, such as `scatter, round 2`.
#[derive(Clone, Debug)]
pub struct TracedStep {
    /// The pass that it belongs to.
    pub pass: Option<Pass>,
    /// The name of the shader that holds its `main`.
    pub kernel: &'static str,
    /// The round of the sort, from 0.
    pub round: Option<u32>,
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
    /// The oracle has no twin for it.
    Unchecked,
}

/// One dispatch, with the buffers that it may have changed.
pub(super) struct Capture {
    step: gpu::Step,
    written: Buffers,
}

/// Runs a job a step at a time. `on_step` hears of each before it starts.
pub(super) fn capture(
    job: &Job,
    mut on_step: impl FnMut(Option<Pass>),
) -> Result<Vec<Capture>, GpuError> {
    let capture_step = |(index, step): (usize, &gpu::Step)| {
        on_step(Pass::named(step.pass));
        job.submit_step(index);
        let written = step.bindings.iter().filter(|binding| binding.access == Access::Write);
        let written = written.map(|binding| Ok((binding.buffer, job.read(binding.buffer)?)));
        Ok(Capture { step: step.clone(), written: written.collect::<Result<_, GpuError>>()? })
    };
    job.plan().steps.iter().enumerate().map(capture_step).collect()
}

impl Trace {
    /// Judges the captures of a build.
    pub(super) fn of_build(captures: Vec<Capture>, instances: &InstanceSet) -> Self {
        Self::judge(captures, Buffers::new(), instances)
    }

    fn judge(captures: Vec<Capture>, mut buffers: Buffers, instances: &InstanceSet) -> Self {
        let mut steps: Vec<TracedStep> = Vec::new();
        let mut odd_preparation = None;
        for Capture { step, written } in captures {
            let Checked { tables, verdict, mismatch, preparation } =
                contracts::check(&step, &buffers, &written, instances);
            buffers.extend(written);
            let (pass, kernel) = (Pass::named(step.pass), step.kernel.name());
            let mut traced =
                TracedStep { pass, kernel, round: step.round, verdict, finding: None, tables };
            traced.finding = mismatch.map(|mismatch| traced.word(mismatch));

            // How one step prepares the next is between those two, and counts only if the next fails.
            if let Some((finding, before)) = odd_preparation.zip(steps.last_mut())
                && traced.verdict == Verdict::Wrong
            {
                before.verdict = Verdict::Wrong;
                before.finding.get_or_insert(finding);
                (traced.verdict, traced.finding) = (Verdict::BadInput, None);
            }
            odd_preparation = preparation.map(|mismatch| traced.word(mismatch));
            steps.push(traced);
        }
        Self { steps }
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

/// The element of a table that says most about what went wrong.
struct Mismatch {
    message: String,
    node: Option<NodeIndex>,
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
        match self.pass.map(|pass| pass.to_string()) {
            Some(pass) if pass != self.kernel => write!(out, "{pass} ({})", self.kernel)?,
            _ => write!(out, "{}", self.kernel)?,
        }
        self.round.iter().try_for_each(|round| write!(out, ", round {round}"))
    }
}
