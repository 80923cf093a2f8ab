//! The instances that a tree's own leaves stand for, where nothing else names them.

use bytemuck::Zeroable;
use rayon::prelude::*;

use super::extents::{EVERYWHERE, Regions};
use crate::oracle::Survey;
use crate::oracle::pairing::PayloadEntry;
use crate::scene::InstanceSet;
use crate::tlas::Aabb;

/// The instances that the leaves claim, in the order of their payloads.
///
/// Each gets the largest box that a right tree allows: its leaf's, clipped to the ancestors in a
/// conservative tree. One that is in several leaves gets their union, as the pieces of a split do.
pub fn claimed_instances(tree: &Survey) -> InstanceSet {
    let regions = Regions::of(tree);
    let claim = |entry: &PayloadEntry| match regions.of_leaf(entry.leaf()) {
        &EVERYWHERE if !tree.bvh().has_stored_box(entry.leaf()) => Aabb::zeroed(),
        region if region.is_valid() => *region,
        // The judge is to find that no ray gets to this box.
        _ => *tree.bounds(entry.leaf()),
    };
    let entries = tree.leaves_by_payload();
    let runs = || entries.chunk_by(PayloadEntry::has_payload_of);
    let count = runs().count();
    let boxes = if count == entries.len() && tree.bvh().as_tlas().is_some() {
        // With no branch on the box, many cache misses overlap.
        entries.par_iter().map(|entry| *tree.bounds(entry.leaf())).collect()
    } else if count == entries.len() {
        entries.par_iter().map(claim).collect()
    } else {
        let union = |run: &[PayloadEntry]| {
            let pieces = run.iter().map(claim).filter(Aabb::is_valid);
            pieces.reduce(|all, one| all.union(&one)).unwrap_or_else(|| claim(&run[0]))
        };
        runs().map(union).collect()
    };
    let set = InstanceSet::new(boxes);
    if entries.last().is_none_or(|last| last.payload() as usize == count - 1) {
        return set;
    }
    set.with_ids(runs().map(|run| run[0].payload()).collect()).expect("one id for each payload")
}
