//! The instances that a tree's own leaves stand for, where nothing else names them.

use rayon::prelude::*;

use crate::oracle::Survey;
use crate::scene::InstanceSet;

/// The instances that the leaves claim, in the order of their payloads.
pub fn claimed_instances(tree: &Survey) -> InstanceSet {
    let mut leaves = tree.leaves_by_payload().to_vec();
    leaves.dedup_by_key(|entry| entry.payload());
    let set = InstanceSet::new(leaves.par_iter().map(|entry| *tree.bounds(entry.leaf())).collect());
    if leaves.last().is_none_or(|last| last.payload() as usize == leaves.len() - 1) {
        return set;
    }
    set.with_ids(leaves.iter().map(|entry| entry.payload()).collect()).expect("payloads differ")
}
