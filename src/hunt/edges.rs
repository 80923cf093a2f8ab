//! The instance counts at which builders break.

use crate::gpu::{DeviceLimits, Pipeline, plans};

/// Every edge case up to `max`, ascending: 0 to 3, and the counts around each power of two and
/// each size at which a GPU build starts another tile or takes another path.
pub fn edge_counts(max: u32) -> Vec<u32> {
    let powers = (0..u32::BITS - 1).map(|exponent| 1 << exponent);
    let of_pipeline = |pipeline| plans::edges(pipeline, &DeviceLimits::webgpu_default());
    let edges = powers.chain([Pipeline::Fused, Pipeline::Staged].into_iter().flat_map(of_pipeline));
    let mut counts: Vec<u32> = edges
        .flat_map(|edge| edge.saturating_sub(1)..=edge + 1)
        .filter(|&count| count <= max)
        .collect();
    counts.sort_unstable();
    counts.dedup();
    counts
}
