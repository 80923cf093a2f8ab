//! The A/B ray gate, as the window and `check --rays` run it.

use std::sync::Arc;

use super::{Progress, Runner};
use crate::case::{Builder, GateRun, Report, RunError};
use crate::oracle::traversal::{self, GateReport, GateTree, RayTree};
use crate::oracle::{Binarised, Strictness};
use crate::scene::InstanceSet;
use crate::tlas::{Query, Ray, RayResult, Tlas};

/// One tree of the gate, with the bytes that a tracer can read.
struct Side<'a> {
    tree: RayTree<'a>,
    traced: Arc<Tlas>,
    why_unjudged: Option<&'static str>,
}

impl<'a> Side<'a> {
    fn of(report: &'a Report) -> Self {
        let Report { case, tree, .. } = report;
        let why_unjudged = if case.strictness() == Strictness::Splits {
            Some("spatial splits clip its boxes to triangles that are not known")
        } else if case.instances_are_leaves() && tree.bvh().is_conservative() {
            // Such a leaf may stick out of its ancestors where no instance does.
            Some("its boxes are rounded outwards and no --against names the instances")
        } else {
            None
        };
        let traced = Binarised::of(tree, case.true_instances()).tlas;
        Self { tree: report.ray_tree(), traced, why_unjudged }
    }

    fn as_gate_tree(&self) -> GateTree<'_> {
        GateTree { tree: self.tree, traced: &self.traced, why_unjudged: self.why_unjudged }
    }
}

/// Sends the same `count` rays through A and B, which are trees of the same instances.
///
/// The CPU twin traces them where there is no adapter or it cannot hold the trees, and the result
/// says so. A GPU that fails is an error, unless a broken tree can explain that.
pub fn gate(
    runner: &mut Runner,
    [a, b]: [&Report; 2],
    count: u32,
    progress: &Progress,
) -> Result<GateRun, RunError> {
    against(runner, a, Side::of(b), count, progress)
}

fn against(
    runner: &mut Runner,
    a: &Report,
    b: Side<'_>,
    count: u32,
    progress: &Progress,
) -> Result<GateRun, RunError> {
    let (instances, trees) = (&*a.case.instances, [&Side::of(a), &b]);
    let problem = match on_device(runner, instances, trees, count, progress) {
        Ok(run) => return Ok(run),
        Err(RunError::NoGpu(why) | RunError::Refused(why)) => why,
        Err(RunError::BuildFailed { message, .. }) if a.is_broken() => message,
        Err(RunError::BuildFailed { message, .. }) => {
            return Err(RunError::NoGpu(format!("the GPU did not finish the rays: {message}")));
        }
        Err(error) => return Err(error),
    };
    let twin = |rays: &[Ray], query| {
        Ok(trees.map(|side| traversal::trace_all(&*side.traced, rays, query)))
    };
    let report = send_rays(instances, trees, count, progress, twin)?;
    Ok(GateRun { adapter: None, gpu_problem: Some(problem), report })
}

/// Runs the gate if the report's criteria ask for it. B is the legacy tree, or the oracle's where A is.
pub(super) fn add_to(
    runner: &mut Runner,
    mut report: Report,
    progress: &Progress,
) -> Result<Report, RunError> {
    let Some(count) = report.case.criteria.rays else { return Ok(report) };
    let is_legacy = report.case.builder() == Some(&Builder::LEGACY);
    let other = if is_legacy { Builder::ORACLE } else { Builder::LEGACY };
    let other = runner.build(&other, &report.case.instances, progress)?.into_tlas();
    let b = Side { tree: RayTree::Own(&other), traced: Arc::clone(&other), why_unjudged: None };
    let run = against(runner, &report, b, count, progress)?;
    let findings = run.findings(&report.case.instances, [report.is_broken(), false]);
    report.findings.extend(findings.into_iter().map(|(_, finding)| finding));
    Ok(Report { gate: Some(run), ..report })
}

fn on_device(
    runner: &mut Runner,
    instances: &InstanceSet,
    trees: [&Side<'_>; 2],
    count: u32,
    progress: &Progress,
) -> Result<GateRun, RunError> {
    let (size, [a, b]) = (instances.len(), trees.map(|side| Arc::clone(&side.traced)));
    let (adapter, buffers) = runner.on_device(size, move |device| {
        Ok((device.gpu.name(), [device.tracer.upload(&a)?, device.tracer.upload(&b)?]))
    })?;
    let report = send_rays(instances, trees, count, progress, |rays, query| {
        let ([a, b], rays) = (buffers.clone(), rays.to_vec());
        runner.on_device(size, move |device| {
            Ok([device.tracer.trace(&a, &rays, query)?, device.tracer.trace(&b, &rays, query)?])
        })
    })?;
    Ok(GateRun { adapter: Some(adapter), gpu_problem: None, report })
}

fn send_rays(
    instances: &InstanceSet,
    trees: [&Side<'_>; 2],
    count: u32,
    progress: &Progress,
    mut trace: impl FnMut(&[Ray], Query) -> Result<[Vec<RayResult>; 2], RunError>,
) -> Result<GateReport, RunError> {
    let mut done = 0;
    traversal::gate(instances, trees.map(Side::as_gate_tree), count, |rays, query| {
        progress.step("tracing rays", done, count.into())?;
        done += rays.len() as u64;
        trace(rays, query)
    })
}
