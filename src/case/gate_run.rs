//! The ray gate's result, with where it ran.

use std::fmt;

use serde::Serialize;

use crate::oracle::Finding;
use crate::oracle::traversal::{Culprit, Disagreement, GateReport};
use crate::scene::InstanceSet;

/// One run of the ray gate.
#[derive(Clone, Debug, Serialize)]
pub struct GateRun {
    /// The adapter that traced the rays. `None` where the CPU twin had to.
    pub adapter: Option<String>,
    /// Why the GPU traced none, or gave up.
    #[serde(skip)]
    pub gpu_problem: Option<String>,
    #[serde(flatten)]
    pub report: GateReport,
}

impl GateRun {
    pub fn not_checked(&self) -> Vec<String> {
        let on_gpu = self.gpu_problem.iter().map(|why| format!("the GPU's traversal ({why})"));
        on_gpu.chain(self.report.not_checked()).collect()
    }

    /// Each wrong ray with its side, 0 or 1. In a broken tree, it only follows from the damage.
    pub fn findings(&self, instances: &InstanceSet, is_broken: [bool; 2]) -> Vec<(usize, Finding)> {
        let wrong = self.report.disagreements.iter();
        let finding = |ray: &Disagreement| {
            let consequence = is_broken[ray.side] && ray.culprit == Culprit::Tree;
            (ray.side, Finding { consequence, ..ray.finding(instances) })
        };
        wrong.map(finding).collect()
    }
}

impl fmt::Display for GateRun {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let GateReport { rays, costs, .. } = &self.report;
        let place = self.adapter.as_deref().unwrap_or("the CPU");
        write!(out, "{rays} rays on {place}, {}", self.report.summary())?;
        if let [Some(a), Some(b)] = costs.map(|cost| cost.mean_visited()) {
            let [worst_a, worst_b] = costs.map(|cost| cost.worst_visited);
            write!(out, "; nodes a ray: A {a:.1} (worst {worst_a}), B {b:.1} (worst {worst_b})")?;
        }
        if let Some(copies) = self.report.copies() {
            write!(out, "; traced in {copies}, with exact answers and costs from the original")?;
        }
        Ok(())
    }
}
