//! The timed phases that turn the dynamic tree into one to upload.

use std::time::{Duration, Instant};

use super::DynamicTree;
use crate::tlas::Tlas;

/// A flattened tree, and what it cost.
#[derive(Clone, Debug)]
pub struct LegacyBuild {
    /// Exactly tight, with any root and any node order.
    pub tlas: Tlas,
    /// The time of each phase.
    pub times: LegacyTimes,
}

/// CPU time of each phase of a legacy build.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LegacyTimes {
    /// Filling the dynamic tree. Next to nothing where edits have kept it up to date.
    pub insert: Duration,
    /// Reshaping treelets.
    pub treelets: Duration,
    /// Copying the pool into stored nodes.
    pub flatten: Duration,
}

impl LegacyTimes {
    /// Each phase's name and time, in order.
    pub fn phases(&self) -> [(&'static str, Duration); 3] {
        [("insert", self.insert), ("treelets", self.treelets), ("flatten", self.flatten)]
    }

    /// All phases together.
    pub fn total(&self) -> Duration {
        self.insert + self.treelets + self.flatten
    }
}

/// Reshapes and flattens a copy. `tree` fetches the dynamic tree, or fills it if there is none.
pub fn build_from<'a>(tree: impl FnOnce() -> &'a DynamicTree) -> LegacyBuild {
    let (tree, insert) = timed(tree);
    let (reshaped, treelets) = timed(|| tree.reshaped());
    let (tlas, flatten) = timed(|| reshaped.flatten());
    LegacyBuild { tlas, times: LegacyTimes { insert, treelets, flatten } }
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let start = Instant::now();
    (work(), start.elapsed())
}
