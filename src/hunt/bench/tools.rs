//! The tasks of the other commands, by wall time.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use super::{Bench, Measurement};
use crate::case::source::{Source, SourceOptions, save_instances, save_tree};
use crate::case::{Case, Criteria, Report};
use crate::hunt::shrink;
use crate::hunt::sweep::Sweep;
use crate::oracle::{Diff, Strictness, Survey, lbvh};
use crate::run::Progress;

/// Any tree of more than 16 leaves breaks it, so any builder has a failure to shrink.
const SHRINK_DEPTH_BUDGET: u32 = 4;
const TABLE_FORMATS: [&str; 3] = ["csv", "json", "bin"];

impl Bench<'_> {
    pub(super) fn load(&self) -> anyhow::Result<Measurement> {
        let (times, _) = self.quota.time(|| self.source.load(&self.launch.options.reading))?;
        Ok(Measurement::of(times))
    }

    pub(super) fn judge(&mut self) -> anyhow::Result<Measurement> {
        let tlas = Arc::clone(self.runner.build(self.case)?.tlas());
        let judge = || Report::of(self.case, Arc::new(Survey::of(Arc::clone(&tlas))));
        Ok(Measurement::of(self.times_of(judge)))
    }

    pub(super) fn diff(&mut self) -> anyhow::Result<Measurement> {
        let (a, b) = (self.runner.build(self.case)?, Survey::of(lbvh::build(&self.case.instances)));
        Ok(Measurement::of(self.times_of(|| Diff::by_leaf_set(&a, &b, Strictness::Exact)))
            .with("by index", self.times_of(|| Diff::by_index(&a, &b, Strictness::Exact))))
    }

    pub(super) fn save(&mut self) -> anyhow::Result<Measurement> {
        let (tree, folder) = (self.runner.build(self.case)?, tempfile::tempdir()?);
        let path = folder.path().join("tree.tlas");
        let mut measurement = Measurement::of(self.quota.time(|| save_tree(tree.tlas(), &path))?.0);
        for format in TABLE_FORMATS {
            let path = path.with_extension(format);
            let (writing, _) = self.quota.time(|| save_instances(&self.case.instances, &path))?;
            let file = Source::File(path);
            let (reading, _) = self.quota.time(|| file.load(&SourceOptions::default()))?;
            measurement = measurement
                .with(&format!("write .{format}"), writing)
                .with(&format!("read .{format}"), reading);
        }
        Ok(measurement)
    }

    pub(super) fn sweep(&mut self, progress: &Progress) -> anyhow::Result<Measurement> {
        let sweep =
            Sweep::new(self.case.recipe().cloned().unwrap_or_default(), Criteria::default());
        let mut error = None;
        let (times, _) = self.quota.time(|| {
            sweep.run(self.runner, progress, &mut |cell| error = error.take().or(cell.failure))
        })?;
        Ok(Measurement { error, ..Measurement::of(times) })
    }

    pub(super) fn shrink(&mut self, progress: &Progress) -> anyhow::Result<Measurement> {
        let criteria = Criteria { max_depth: Some(SHRINK_DEPTH_BUDGET), ..Criteria::default() };
        let case = Case { criteria, ..self.case.clone() };
        let (times, _) = self.quota.time(|| shrink(self.runner, &case, progress))?;
        Ok(Measurement::of(times))
    }

    fn times_of<T>(&self, mut work: impl FnMut() -> T) -> Vec<Duration> {
        let Ok((times, _)) = self.quota.time(|| Ok::<_, Infallible>(work()));
        times
    }
}
