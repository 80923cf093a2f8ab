//! From a case to its report.

use std::sync::Arc;

use super::Runner;
use crate::case::{Builder, Case, Recipe, Report, RunError};
use crate::oracle::{Pass, Survey, lbvh};
use crate::run::Progress;
use crate::run::passes::Trace;
use crate::tlas::{Node, Tlas};

impl Runner {
    /// Builds and judges. A build that gives no tree is a finding, not an error.
    pub fn check(&mut self, case: &Case, progress: &Progress) -> Result<Report, RunError> {
        self.report(case, None, progress)
    }

    /// Judges the tree that [`Runner::build`] gave for the case.
    pub fn judge(
        &mut self,
        case: &Case,
        tree: Arc<Survey>,
        progress: &Progress,
    ) -> Result<Report, RunError> {
        self.report(case, Some(tree), progress)
    }

    fn report(
        &mut self,
        case: &Case,
        tree: Option<Arc<Survey>>,
        progress: &Progress,
    ) -> Result<Report, RunError> {
        let adapter =
            case.recipe().filter(|recipe| recipe.builder.is_gpu()).map(|_| self.adapter());
        let adapter = adapter.transpose()?.map(|adapter| adapter.name);
        let report = match self.examine(case, tree, progress) {
            Ok(report) => report,
            Err(error) => Report::of_failure(case, error.into_finding()?),
        };
        Ok(Report { adapter, ..report })
    }

    fn examine(
        &mut self,
        case: &Case,
        mut tree: Option<Arc<Survey>>,
        progress: &Progress,
    ) -> Result<Report, RunError> {
        progress.step("building", 0, 0)?;
        // A pass can be wrong without harm to this tree, so those being debugged are always checked.
        let is_debugged =
            |recipe: &&Recipe| recipe.builder == Builder::GpuStaged || recipe.has_overrides();
        let mut trace = None;
        if let Some(recipe) = case.recipe().filter(is_debugged) {
            let (tlas, steps) = self.trace(&case.instances, recipe)?;
            tree.get_or_insert_with(|| Arc::new(Survey::of(tlas)));
            trace = Some(steps);
        }
        let tree = tree.map_or_else(|| self.build(case), Ok)?;

        progress.step("judging", 0, 0)?;
        let mut report = Report::of(case, tree);
        if let Some((recipe, builds)) = case.recipe().zip(case.criteria.repeat) {
            report = self.repeat(report, recipe, builds, progress)?;
        }
        if let Some(rays) = case.criteria.rays {
            self.add_gate(&mut report, rays, progress)?;
        }
        if let Some(recipe) = case.recipe() {
            self.blame(&mut report, recipe, trace)?;
        }
        Ok(report)
    }

    /// Adds the verdicts on the passes, and names the first wrong one in every defect.
    fn blame(
        &mut self,
        report: &mut Report,
        recipe: &Recipe,
        trace: Option<Trace>,
    ) -> Result<(), RunError> {
        let is_wrong = report.findings.first_defect().is_some();
        let trace = match trace {
            Some(trace) => trace,
            None if is_wrong && recipe.builder.is_gpu() => {
                self.trace(&report.case.instances, recipe)?.1
            }
            None => return Ok(()),
        };
        let first_wrong = trace.first_wrong().and_then(|step| step.finding.as_ref()?.pass);
        report.findings.extend(trace.findings());
        let suspect =
            || is_wrong.then(|| suspect(report.tree.tlas(), &lbvh::build(&report.case.instances)));
        if let Some(pass) = first_wrong.or_else(suspect) {
            report.findings.blame(pass);
        }
        report.trace = Some(Arc::new(trace));
        Ok(())
    }
}

/// The pass to suspect when the captured run was right and this tree is not, as after a race: the
/// last one that writes the earliest thing that is wrong.
fn suspect(actual: &Tlas, expected: &Tlas) -> Pass {
    let pairs = || actual.nodes.iter().zip(&expected.nodes);
    let links = |node: &Node| (node.child_1, node.child_2);
    if pairs()
        .any(|(a, b)| b.payload().is_some() && a.payload().is_some() && a.payload() != b.payload())
    {
        Pass::Scatter
    } else if actual.root != expected.root || pairs().any(|(a, b)| links(a) != links(b)) {
        Pass::Emit
    } else {
        Pass::Refit
    }
}
