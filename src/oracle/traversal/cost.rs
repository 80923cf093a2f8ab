//! What a set of rays cost.

use super::ray_generator::RayGenerator;
use super::{RayKind, RayTree, trace_all};
use crate::scene::InstanceSet;
use crate::tlas::RayResult;

/// How many rays of each kind a sample has.
const SAMPLE: u32 = 2_000;
/// A sample ends early once it has cost this many visits, as it does in a cycle.
const MAX_VISITS: u64 = 20_000_000;
const BATCH: usize = 250;

/// Totals over many rays through one tree. An unfinished ray counts as far as it got.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct RayCost {
    /// How many rays there were.
    pub rays: u64,
    /// How many of them came to neither a hit nor a miss.
    pub unfinished: u64,
    /// The boxes that all of them tested: of nodes, and of the instances in leaves.
    pub visited: u64,
    /// The most boxes that one of them tested.
    pub worst_visited: u32,
    /// The deepest stack that one of them needed.
    pub worst_stack: u32,
}

impl RayCost {
    /// The cost of a few thousand of the gate's primary, random and shadow rays. They depend on the
    /// instances alone, so two trees of one scene get the same.
    pub fn of_sample(tree: RayTree<'_>, instances: &InstanceSet) -> Self {
        let (generator, mut cost) = (RayGenerator::new(instances), Self::default());
        for first in (0..SAMPLE).step_by(BATCH) {
            for kind in [RayKind::Primary, RayKind::Random, RayKind::Shadow] {
                let rays = (first..).take(BATCH).map(|number| generator.ray(kind, number, SAMPLE));
                cost.include(&trace_all(tree, &Vec::from_iter(rays), kind.query()));
            }
            if cost.visited > MAX_VISITS {
                break;
            }
        }
        cost
    }

    /// Nodes visited for each ray, unless there were no rays.
    pub fn mean_visited(&self) -> Option<f64> {
        (self.rays > 0).then(|| self.visited as f64 / self.rays as f64)
    }

    /// Adds these results to the totals.
    pub fn include(&mut self, results: &[RayResult]) {
        for result in results {
            self.rays += 1;
            self.unfinished += u64::from(!result.status.is_finished());
            self.visited += u64::from(result.visited);
            self.worst_visited = self.worst_visited.max(result.visited);
            self.worst_stack = self.worst_stack.max(result.stack_depth);
        }
    }
}
