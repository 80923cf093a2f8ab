//! What a set of rays cost.

use crate::tlas::RayResult;

/// Totals over many rays through one tree. An unfinished ray counts as far as it got.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct RayCost {
    /// How many rays there were.
    pub rays: u64,
    /// How many of them came to neither a hit nor a miss.
    pub unfinished: u64,
    /// The nodes that all of them visited.
    pub visited: u64,
    /// The most nodes that one of them visited.
    pub worst_visited: u32,
    /// The deepest stack that one of them needed.
    pub worst_stack: u32,
}

impl RayCost {
    /// Nodes visited for each ray, unless there were no rays.
    pub fn mean_visited(&self) -> Option<f64> {
        (self.rays > 0).then(|| self.visited as f64 / self.rays as f64)
    }

    /// Counts more rays in.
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
