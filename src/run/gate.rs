//! The A/B ray gate, as the window and `check --rays` run it.

use std::fmt;
use std::sync::Arc;

use serde::Serialize;

use super::{Progress, Runner};
use crate::case::{Builder, Recipe, Report, RunError};
use crate::oracle::Finding;
use crate::oracle::traversal::{self, GateReport};
use crate::scene::InstanceSet;
use crate::tlas::{Query, Ray, RayResult, Tlas};

/// One run of the gate.
#[derive(Clone, Debug, Serialize)]
pub struct GateRun {
    /// The adapter that traced the rays. `None` where the CPU twin had to, because there is no
    /// adapter or the work is too much for it.
    pub adapter: Option<String>,
    /// What the rays found and what they cost.
    #[serde(flatten)]
    pub report: GateReport,
}

impl fmt::Display for GateRun {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let GateReport { rays, brute_forced, costs, disagreements, .. } = &self.report;
        let verdict = if disagreements.is_empty() { "all agree" } else { "some disagree" };
        let place = self.adapter.as_deref().unwrap_or("the CPU");
        write!(out, "{rays} rays on {place}, {brute_forced} against brute force: {verdict}")?;
        if let [Some(a), Some(b)] = costs.map(|cost| cost.mean_visited()) {
            let [worst_a, worst_b] = costs.map(|cost| cost.worst_visited);
            write!(out, "; nodes a ray: A {a:.1} (worst {worst_a}), B {b:.1} (worst {worst_b})")?;
        }
        Ok(())
    }
}

impl Runner {
    /// Sends the same `count` rays through trees A and B of the instances.
    pub fn gate(
        &mut self,
        instances: &InstanceSet,
        trees: [&Arc<Tlas>; 2],
        count: u32,
        progress: &Progress,
    ) -> Result<GateRun, RunError> {
        let run = |trace: &mut Trace<'_>| {
            let mut done = 0;
            traversal::gate(instances, trees.map(Arc::as_ref), count, |rays, query| {
                progress.step("tracing rays", done, count.into())?;
                done += rays.len() as u64;
                trace(rays, query)
            })
        };
        let size = instances.len();
        let on_device = self.upload_trees(size, trees).and_then(|(adapter, buffers)| {
            let report = run(&mut |rays, query| self.trace_rays(size, &buffers, rays, query))?;
            Ok(GateRun { adapter: Some(adapter), report })
        });
        on_device.or_else(|_| {
            let twin =
                |rays: &[Ray], query| trees.map(|tree| traversal::trace_all(tree, rays, query));
            Ok(GateRun { adapter: None, report: run(&mut |rays, query| Ok(twin(rays, query)))? })
        })
    }

    /// Runs the gate with the report's tree as A. B is the legacy tree, or the oracle's where A is.
    pub(crate) fn add_gate(
        &mut self,
        report: &mut Report,
        count: u32,
        progress: &Progress,
    ) -> Result<(), RunError> {
        let is_legacy =
            report.case.recipe().is_some_and(|recipe| recipe.builder == Builder::Legacy);
        let other = Recipe::of(if is_legacy { Builder::Oracle } else { Builder::Legacy });
        let instances = &report.case.instances;
        let other = Arc::new(self.build_tlas(instances, &other)?);
        let run = self.gate(instances, [report.tree.tlas(), &other], count, progress)?;

        let consequence = report.is_broken();
        let findings = run.report.disagreements.iter().map(|wrong| wrong.finding(instances));
        report.findings.extend(findings.map(|finding| Finding { consequence, ..finding }));
        report.gate = Some(run);
        Ok(())
    }

    fn upload_trees(
        &mut self,
        size: usize,
        trees: [&Arc<Tlas>; 2],
    ) -> Result<(String, [wgpu::Buffer; 2]), RunError> {
        let [a, b] = trees.map(Arc::clone);
        self.on_device(size, move |session| {
            Ok((session.gpu.name(), [session.tracer.upload(&a)?, session.tracer.upload(&b)?]))
        })
    }

    fn trace_rays(
        &mut self,
        size: usize,
        trees: &[wgpu::Buffer; 2],
        rays: &[Ray],
        query: Query,
    ) -> Traced {
        let ([a, b], rays) = (trees.clone(), rays.to_vec());
        self.on_device(size, move |session| {
            Ok([session.tracer.trace(&a, &rays, query)?, session.tracer.trace(&b, &rays, query)?])
        })
    }
}

/// A batch's results in A and in B.
type Traced = Result<[Vec<RayResult>; 2], RunError>;
type Trace<'a> = dyn FnMut(&[Ray], Query) -> Traced + 'a;
