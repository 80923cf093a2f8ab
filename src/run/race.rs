//! The race hunt: many builds of one input.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::{Progress, Runner};
use crate::case::{Builder, Built, Case, GpuBuilder, Repeats, Report, RunError, ShaderEdits};
use crate::oracle::{Finding, Kind, judge};

/// Batches grow until one takes this long, which keeps progress moving and cancelling prompt.
const BATCH_TIME: Duration = Duration::from_millis(100);

/// The score, and the first wrong tree.
type Hunted = (Repeats, Option<Built>);

/// Builds again until there are `builds` in all, and reports on the first wrong tree.
pub(super) fn hunt(
    runner: &mut Runner,
    first: Report,
    builder: &Builder,
    builds: u32,
    progress: &Progress,
) -> Result<Report, RunError> {
    let more = builds.saturating_sub(1);
    let (later, wrong_tree) = match builder {
        Builder::Gpu(gpu, edits) => on_device(runner, &first.case, gpu, edits, more, progress)?,
        _ => on_host(runner, &first.case, builder, more, progress)?,
    };

    let first_failed = first.findings.first_defect().is_some();
    let repeats = Repeats {
        builds: 1 + later.builds,
        failures: u32::from(first_failed) + later.failures,
        first_failure: first_failed.then_some(1).or(later.first_failure.map(|build| 1 + build)),
    };
    let mut report = match wrong_tree.filter(|_| !first_failed) {
        Some(built) => Report::of_built(&first.case, built),
        None => first,
    };
    if (1..repeats.builds).contains(&repeats.failures) {
        let node = report.findings.listed().iter().find_map(|finding| finding.node);
        let message = format!("{repeats}: the build depends on timing, or on what its memory held");
        report.findings.push(Finding::new(Kind::Race, message).at_node(node));
    }
    Ok(Report { repeats: Some(repeats), ..report })
}

/// Each build is over other garbage, and is compared with the reference's bytes on the device.
fn on_device(
    runner: &mut Runner,
    case: &Case,
    builder: &'static GpuBuilder,
    edits: &ShaderEdits,
    builds: u32,
    progress: &Progress,
) -> Result<Hunted, RunError> {
    let (expected, size) = ((builder.reference)(&case.instances), case.instances.len());
    let (edits, instances) = (edits.clone(), Arc::clone(&case.instances));
    let job = runner.on_device(size, move |device| {
        let job = device.build_job(builder, &edits, &instances)?;
        device.repeater()?.expect(&job, &expected)?;
        Ok(Arc::new(job))
    })?;

    let (mut repeats, mut batch) = (Repeats::default(), 1);
    while repeats.builds < builds {
        post(progress, repeats, builds)?;
        let (start, count, job) = (Instant::now(), batch.min(builds - repeats.builds), job.clone());
        repeats =
            runner.on_device(size, move |device| Ok(device.repeater()?.run(&job, count)?))?;
        batch *= if start.elapsed() < BATCH_TIME { 2 } else { 1 };
    }
    let wrong_tree = runner.on_device(size, move |device| {
        let repeater = device.repeater()?;
        Ok(repeats.first_failure.map(|_| repeater.first_wrong_tree()).transpose()?)
    })?;
    Ok((repeats, wrong_tree.map(Built::from)))
}

/// Each build is judged, since another valid tree is no failure.
fn on_host(
    runner: &mut Runner,
    case: &Case,
    builder: &Builder,
    builds: u32,
    progress: &Progress,
) -> Result<Hunted, RunError> {
    let (mut repeats, mut wrong_tree) = (Repeats::default(), None);
    while repeats.builds < builds {
        post(progress, repeats, builds)?;
        let built = runner.build(builder, &case.instances, progress)?;
        let tree = built.clone().survey();
        repeats.builds += 1;
        if judge(&tree, &case.instances, case.strictness()).first_error().is_some() {
            repeats.failures += 1;
            repeats.first_failure.get_or_insert(repeats.builds);
            wrong_tree.get_or_insert(built);
        }
    }
    Ok((repeats, wrong_tree))
}

fn post(progress: &Progress, so_far: Repeats, builds: u32) -> Result<(), RunError> {
    let label = format!("repeating: {} wrong", so_far.failures);
    progress.step(label, so_far.builds.into(), builds.into())
}
