//! Side B of playback, and the verdict on both trees of a frame.

use std::sync::Arc;

use super::SideStats;
use super::builder::{Readback, edit};
use crate::accel::{BuildMethod, Planner};
use crate::case::{Builder, Case, Origin, Report, RunError};
use crate::oracle::{Metrics, Severity, Survey, judge};
use crate::scene::animation::Animation;

#[derive(Debug)]
pub struct JudgedFrame {
    pub number: u32,
    /// The rebuilt tree. Its case holds the frame's instances.
    pub a: Report,
    /// The legacy tree.
    pub b: Arc<Survey>,
    pub(super) b_stats: SideStats,
    b_failure: Option<Report>,
}

impl JudgedFrame {
    /// Judges the legacy tree in full, which playback itself does only for a wrong one.
    pub fn report_of_b(&self) -> Report {
        self.b_failure.clone().unwrap_or_else(|| legacy_report(&self.a.case, &self.b))
    }

    pub(super) fn failure(&self) -> Option<&Report> {
        Some(&self.a).filter(|report| !report.passed()).or(self.b_failure.as_ref())
    }
}

fn legacy_report(case: &Case, tree: &Arc<Survey>) -> Report {
    Report::of(&Case { origin: Origin::Build(Builder::LEGACY), ..case.clone() }, Arc::clone(tree))
}

pub struct FrameJudge {
    case: Case,
    animation: Arc<Animation>,
    planner: Planner,
    legacy: Arc<Survey>,
}

impl FrameJudge {
    pub fn new(case: Case, animation: Arc<Animation>) -> Self {
        let mut planner = Planner::new(u64::MAX);
        planner.method = BuildMethod::Legacy;
        Self { case, animation, planner, legacy: Arc::default() }
    }

    pub fn judge(&mut self, number: u32, built: &Readback) -> Result<JudgedFrame, RunError> {
        // Side B is timed before anything else runs beside it.
        let boxes = self.animation.boxes(number);
        let edit_time = edit(&mut self.planner.instances, self.animation.instances(), &boxes);
        let plan = self.planner.plan()?;
        if let Some(tlas) = plan.host_tree() {
            self.legacy = Arc::new(Survey::of(tlas.clone()));
        }
        let b = Arc::clone(&self.legacy);
        let b_metrics = Metrics::with_costs(&b, self.case.criteria.costs.unwrap_or_default());
        let b_stats = SideStats { sah: b_metrics.sah, ..SideStats::of_plan(&plan, edit_time) };

        let case = Case {
            source: format!("frame {number} of {}", self.case.source),
            instances: Arc::new(self.animation.frame(number)),
            origin: Origin::Build(built.builder.clone()),
            ..self.case.clone()
        };
        // The note on how a legacy tree differs from an LBVH costs more than its verdict.
        let is_over_budget = case
            .criteria
            .budgets()
            .check(&b_metrics, b.bvh())
            .any(|it| it.severity == Severity::Error);
        let is_wrong = judge(&b, &case.instances, case.strictness()).first_error().is_some();
        let b_failure = (is_wrong || is_over_budget).then(|| legacy_report(&case, &b));

        let mut a = match built.tree.clone() {
            Ok(tlas) => Report::of(&case, Arc::new(Survey::of(tlas))),
            Err(error) => Report::of_failed_build(&case, error)?,
        };
        a.adapter = Some(built.adapter.name.clone());
        if let Builder::Gpu(gpu, edits) = &built.builder {
            a.unchecked_edits = match case.live_count() {
                // The acceleration structure writes such a tree on the host.
                0 | 1 => edits.not_checked(&[], false),
                count => built.adapter.unchecked_edits(gpu, edits, count),
            };
            if gpu.is_always_captured || !edits.is_empty() {
                a.unchecked_edits.push("the passes, which playback does not capture".into());
            }
        }
        Ok(JudgedFrame { number, a, b, b_stats, b_failure })
    }
}
