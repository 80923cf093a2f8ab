//! The race hunt: many builds of one input.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::Runner;
use crate::case::{Case, Recipe, Repeats, Report, RunError};
use crate::oracle::{Finding, Kind, Survey, judge, lbvh};
use crate::run::Progress;
use crate::tlas::Tlas;

/// Batches grow until one takes this long, which keeps progress moving and cancelling prompt.
const BATCH_TIME: Duration = Duration::from_millis(100);

/// The score, and the first wrong tree.
type Hunt = (Repeats, Option<Tlas>);

impl Runner {
    /// Builds again until there are `builds` in all, and reports on the first wrong tree.
    pub(super) fn repeat(
        &mut self,
        first: Report,
        recipe: &Recipe,
        builds: u32,
        progress: &Progress,
    ) -> Result<Report, RunError> {
        let more = builds.saturating_sub(1);
        let (later, wrong_tree) = if recipe.builder.is_gpu() {
            self.repeat_on_device(&first.case, recipe, more, progress)?
        } else {
            self.repeat_on_host(&first.case, recipe, more, progress)?
        };

        let first_failed = first.findings.first_defect().is_some();
        let repeats = Repeats {
            builds: 1 + later.builds,
            failures: u32::from(first_failed) + later.failures,
            first_failure: if first_failed {
                Some(1)
            } else {
                later.first_failure.map(|build| 1 + build)
            },
        };
        let mut report = match wrong_tree.filter(|_| !first_failed) {
            Some(tlas) => Report::of(&first.case, Arc::new(Survey::of(tlas))),
            None => first,
        };
        if (1..repeats.builds).contains(&repeats.failures) {
            let node = report.findings.listed().iter().find_map(|finding| finding.node);
            let message =
                format!("{repeats}: the build depends on timing, or on what its memory held");
            report.findings.push(Finding::new(Kind::Race, message).at_node(node));
        }
        Ok(Report { repeats: Some(repeats), ..report })
    }

    /// Each build is over other garbage, and is compared with the oracle's bytes on the device.
    fn repeat_on_device(
        &mut self,
        case: &Case,
        recipe: &Recipe,
        builds: u32,
        progress: &Progress,
    ) -> Result<Hunt, RunError> {
        let (expected, size) = (lbvh::build(&case.instances), case.instances.len());
        let job = self.with_build_job(&case.instances, recipe, move |session, job| {
            session.repeater.expect(&job, &expected)?;
            Ok(Arc::new(job))
        })?;

        let (mut repeats, mut batch) = (Repeats::default(), 1);
        while repeats.builds < builds {
            post(progress, repeats, builds)?;
            let (start, count) = (Instant::now(), batch.min(builds - repeats.builds));
            let job = Arc::clone(&job);
            let score = self.on_device(size, move |session| session.repeater.run(&job, count))?;
            let first_failure = score.first_failure.map(|build| build + 1);
            repeats = Repeats { builds: score.builds, failures: score.failures, first_failure };
            batch *= if start.elapsed() < BATCH_TIME { 2 } else { 1 };
        }
        let wrong_tree = self.on_device(size, move |session| {
            repeats.first_failure.map(|_| session.repeater.first_wrong_tree()).transpose()
        })?;
        Ok((repeats, wrong_tree))
    }

    /// Each build is judged, since another valid tree is no failure.
    fn repeat_on_host(
        &mut self,
        case: &Case,
        recipe: &Recipe,
        builds: u32,
        progress: &Progress,
    ) -> Result<Hunt, RunError> {
        let (mut repeats, mut wrong_tree) = (Repeats::default(), None);
        while repeats.builds < builds {
            post(progress, repeats, builds)?;
            let tree = Survey::of(self.build_tlas(&case.instances, recipe)?);
            repeats.builds += 1;
            if judge(&tree, &case.instances, case.strictness()).first_error().is_some() {
                repeats.failures += 1;
                repeats.first_failure.get_or_insert(repeats.builds);
                wrong_tree.get_or_insert_with(|| Tlas::clone(tree.tlas()));
            }
        }
        Ok((repeats, wrong_tree))
    }
}

fn post(progress: &Progress, so_far: Repeats, builds: u32) -> Result<(), RunError> {
    progress.step(
        format!("repeating: {} wrong", so_far.failures),
        so_far.builds.into(),
        builds.into(),
    )
}
