//! The verdict on each dispatch of a GPU run, with the buffers that it wrote.

mod poison;
pub mod table;
mod words;

pub use poison::{POISON_SEED, Unwritten};
use serde::Serialize;
pub use table::{BufferTable, Column, Scalar};
pub use words::Words;

use crate::oracle::{Finding, Pass};

#[derive(Clone, Debug, Default)]
pub struct PassChecks {
    /// The dispatches, in order.
    pub steps: Vec<CheckedStep>,
}

#[derive(Clone, Debug)]
pub struct CheckedStep {
    pub pass: Option<Pass>,
    /// Its name in the plan, such as `scatter 2`.
    pub label: String,
    /// Whether its kernel has a file that is not the built-in one.
    pub is_edited: bool,
    pub verdict: StepVerdict,
    /// What is wrong, if it is [`StepVerdict::Wrong`].
    pub finding: Option<Finding>,
    pub tables: Vec<BufferTable>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum StepVerdict {
    /// It wrote what the oracle does for the same input, even if that input was wrong.
    Right,
    /// It wrote something else.
    Wrong,
    /// Its input breaks its contract, so no output is expected of it.
    BadInput,
    /// The oracle has no twin for it. A fault here shows in the next step that has one.
    Unchecked,
}

impl PassChecks {
    pub fn first_wrong(&self) -> Option<&CheckedStep> {
        self.steps.iter().find(|step| step.verdict == StepVerdict::Wrong)
    }

    /// One finding for each wrong step, in order.
    pub fn findings(&self) -> impl Iterator<Item = Finding> {
        self.steps.iter().filter_map(|step| step.finding.clone())
    }
}
