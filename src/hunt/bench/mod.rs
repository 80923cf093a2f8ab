//! Timing the builders, and everything else that a user waits for.

mod frames;
mod task;
mod tools;

use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;
pub use task::Task;

use crate::app::Launch;
use crate::case::source::Source;
use crate::case::{Case, Report, RunError};
use crate::oracle::{Finding, Survey};
use crate::run::{Progress, Quota, Runner, Spread};

/// The times of one task on one case.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Measurement {
    /// All of the task.
    pub whole: Spread,
    /// Its passes or phases, or other times that go with it.
    pub parts: Vec<Part>,
    /// What the CPU spends on encoding one GPU build.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recording: Option<Spread>,
    /// The device memory that a GPU build needs besides its input and its tree.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scratch_bytes: Option<u64>,
    /// Whether the shaders ran with forced loop bounding, which slows them.
    pub loops_bounded: bool,
    /// The first error in the tree that a timed build gave.
    pub error: Option<Finding>,
}

/// A named time within a [`Measurement`].
#[derive(Clone, Debug, Serialize)]
pub struct Part {
    /// What it is called.
    pub name: String,
    /// How long it took.
    #[serde(flatten)]
    pub times: Spread,
}

impl Measurement {
    fn of(times: impl IntoIterator<Item = Duration>) -> Self {
        Self { whole: Spread::of(times), ..Self::default() }
    }

    fn with(mut self, name: &str, times: impl IntoIterator<Item = Duration>) -> Self {
        self.parts.push(Part { name: name.into(), times: Spread::of(times) });
        self
    }
}

/// What tasks are measured on.
pub struct Bench<'a> {
    /// Builds the trees.
    pub runner: &'a mut Runner,
    /// Where the case came from.
    pub source: &'a Source,
    /// The instances and their builder.
    pub case: &'a Case,
    /// The options that open the window on the same case.
    pub launch: &'a Launch,
    /// How much to measure.
    pub quota: &'a Quota,
}

impl Bench<'_> {
    /// Runs a task for as long as the quota allows.
    pub fn measure(&mut self, task: Task, progress: &Progress) -> anyhow::Result<Measurement> {
        progress.step(format!("timing {task} on {}", self.case.source), 0, 0)?;
        match task {
            Task::Build => Ok(self.build()?),
            Task::Viewport => self.viewport(),
            Task::Heatmap => self.heatmap(),
            Task::Animation => self.animation(),
            Task::Window => self.window(),
            Task::Load => self.load(),
            Task::Judge => self.judge(),
            Task::Diff => self.diff(),
            Task::Save => self.save(),
            Task::Sweep => self.sweep(progress),
            Task::Shrink => self.shrink(progress),
        }
    }

    fn build(&mut self) -> Result<Measurement, RunError> {
        let recipe = self.case.recipe().cloned().unwrap_or_default();
        let Some(timings) = self.runner.time(&self.case.instances, &recipe, self.quota)? else {
            let adapter = self.runner.adapter()?.name;
            return Err(RunError::NoGpu(format!(
                "{adapter} has no timestamp queries to time with"
            )));
        };
        let report = Report::of(self.case, Arc::new(Survey::of(timings.tree)));
        let whole = Measurement {
            recording: recipe.builder.is_gpu().then(|| Spread::of(timings.recording)),
            scratch_bytes: timings.scratch_bytes,
            loops_bounded: timings.loops_bounded,
            error: report.findings.first_error().cloned(),
            ..Measurement::of(timings.whole)
        };
        Ok(timings
            .phases
            .into_iter()
            .fold(whole, |all, phase| all.with(&phase.name, phase.samples)))
    }
}
