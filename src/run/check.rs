//! From a case to its report.

use super::{Progress, Runner, gate, passes, race};
use crate::case::{Builder, Built, Case, Origin, Report, RunError};

/// Builds and judges. A build that gives no tree is a finding, not an error.
pub fn check(runner: &mut Runner, case: &Case, progress: &Progress) -> Result<Report, RunError> {
    let builder = match &case.origin {
        Origin::Build(builder) => builder,
        Origin::Saved(run) => return Ok(Report::of_saved(case, run)),
        Origin::Dump(dump) => {
            progress.step("judging", 0, 0)?;
            let report = Report::of_built(case, Built::Elsewhere(dump.clone()));
            return gate::add_to(runner, report, progress);
        }
    };
    let adapter = builder.is_gpu().then(|| runner.adapter()).transpose()?;
    let judged =
        runner.under(&case.criteria, |runner| build_and_judge(runner, case, builder, progress));
    let mut report = match judged {
        Ok(report) => report,
        Err(error) => Report::of_failed_build(case, error)?,
    };
    if let (Builder::Gpu(gpu, edits), Some(adapter)) = (builder, adapter) {
        report.unchecked_edits = adapter.unchecked_edits(gpu, edits, case.live_count());
        report.adapter = Some(adapter.name);
    }
    if report.build_failed() { Ok(report) } else { gate::add_to(runner, report, progress) }
}

fn build_and_judge(
    runner: &mut Runner,
    case: &Case,
    builder: &Builder,
    progress: &Progress,
) -> Result<Report, RunError> {
    progress.step("building", 0, 0)?;
    let (built, checks) = match builder {
        // A pass can be wrong without harm to this tree, so those being debugged are always checked.
        Builder::Gpu(gpu, edits) if gpu.is_always_captured || !edits.is_empty() => {
            let (tlas, checks) = passes::check_build(runner, gpu, edits, &case.instances)?;
            (tlas.into(), Some(checks))
        }
        _ => (runner.build(builder, &case.instances, progress)?, None),
    };

    progress.step("judging", 0, 0)?;
    let mut report = Report::of_built(case, built);
    if let Some(builds) = case.criteria.repeat {
        report = race::hunt(runner, report, builder, builds, progress)?;
    }
    if let Builder::Gpu(gpu, edits) = builder {
        let checks = match checks {
            Some(checks) => checks,
            None if report.findings.first_defect().is_none() => return Ok(report),
            None => passes::check_build(runner, gpu, edits, &case.instances)?.1,
        };
        passes::blame_tree(&mut report, gpu, checks);
    }
    Ok(report)
}
