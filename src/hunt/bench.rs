//! Timing a builder, and the other commands by wall time. The tasks that draw are the window's.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use super::shrink;
use super::sweep::Sweep;
use crate::case::{Builder, Built, Case, Criteria, Input, Report, RunError, Source, SourceOptions};
use crate::formats::{save_instances, save_tree, temporary_folder};
use crate::oracle::{Diff, Finding, Strictness, Survey, lbvh};
use crate::run::{Progress, Quota, Runner, Timing, check, time_build};

/// Any tree of more than 16 leaves breaks it, so any builder has a failure to shrink.
const SHRINK_DEPTH_BUDGET: u32 = 4;
const TABLE_FORMATS: [&str; 3] = ["csv", "json", "bin"];

/// What tasks are measured on.
pub struct Bench<'a> {
    pub runner: &'a mut Runner,
    pub input: &'a Input,
    pub case: &'a Case,
    pub builder: &'a Builder,
    pub quota: &'a Quota,
    pub progress: &'a Progress,
}

impl Bench<'_> {
    /// Also the first error in the tree that the last timed build gave.
    pub fn build(&mut self) -> Result<(Timing, Option<Finding>), RunError> {
        let (timing, tree) =
            time_build(self.runner, self.builder, &self.case.instances, self.quota, self.progress)?;
        let report = Report::of_built(self.case, tree);
        // A wrong pass can leave this tree right, and only `check` looks at the passes.
        let has_passes_to_check = report.passed() && self.builder.edits().is_some();
        let report = if has_passes_to_check {
            check(self.runner, self.case, self.progress)?
        } else {
            report
        };
        Ok((timing, report.findings.first_error().cloned()))
    }

    pub fn load(&self) -> Result<Timing, RunError> {
        self.time_reading(&self.input.source, &self.input.reading).map(Timing::of)
    }

    pub fn judge(&mut self) -> Result<Timing, RunError> {
        let tree = self.tree()?.bvh().clone();
        let judge = || Report::of(self.case, Arc::new(Survey::of(tree.clone())));
        Ok(Timing::of(self.times_of(judge)))
    }

    pub fn diff(&mut self) -> Result<Timing, RunError> {
        let (a, b) = (self.tree()?, Survey::of(lbvh::build(&self.case.instances)));
        Ok(Timing::of(self.times_of(|| Diff::by_leaf_set(&a, &b, Strictness::Exact)))
            .with("by index", self.times_of(|| Diff::by_index(&a, &b, Strictness::Exact))))
    }

    pub fn save(&mut self) -> anyhow::Result<Timing> {
        let (tree, (folder, _removal)) = (self.tree()?, temporary_folder()?);
        let path = folder.join("tree.tlas");
        let mut timing =
            Timing::of(self.quota.time(|| save_tree(&tree, self.case.true_instances(), &path))?.0);
        for format in TABLE_FORMATS {
            let path = path.with_extension(format);
            let (writing, _) = self.quota.time(|| save_instances(&self.case.instances, &path))?;
            let reading = self.time_reading(&Source::File(path), &SourceOptions::default())?;
            timing = timing
                .with(&format!("write .{format}"), writing)
                .with(&format!("read .{format}"), reading);
        }
        Ok(timing)
    }

    /// Also the first error of any cell.
    pub fn sweep(&mut self) -> Result<(Timing, Option<Finding>), RunError> {
        let (sweep, mut error) = (Sweep::new(self.builder.clone(), Criteria::default()), None);
        let (times, _) = self.quota.time(|| {
            sweep.run(self.runner, self.progress, &mut |cell| {
                error = error.take().or(cell.outcome.failure().cloned());
            })
        })?;
        Ok((Timing::of(times), error))
    }

    pub fn shrink(&mut self) -> Result<Timing, RunError> {
        let criteria = Criteria { max_depth: Some(SHRINK_DEPTH_BUDGET), ..Criteria::default() };
        let case = Case { criteria, ..self.case.clone() };
        Ok(Timing::of(self.quota.time(|| shrink(self.runner, &case, self.progress))?.0))
    }

    pub fn tree(&mut self) -> Result<Arc<Survey>, RunError> {
        self.runner.build(self.builder, &self.case.instances, self.progress).map(Built::survey)
    }

    fn time_reading(
        &self,
        source: &Source,
        reading: &SourceOptions,
    ) -> Result<Vec<Duration>, RunError> {
        let read = || Input::new(source.clone(), reading.clone()).contents().cloned();
        Ok(self.quota.time(read)?.0)
    }

    fn times_of<T>(&self, mut work: impl FnMut() -> T) -> Vec<Duration> {
        let Ok((times, _)) = self.quota.time(|| Ok::<_, Infallible>(work()));
        times
    }
}
