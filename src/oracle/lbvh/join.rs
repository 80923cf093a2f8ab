//! Emit and refit in one walk over the sorted leaves, for whole builds.
//!
//! Karras's searches let every node be built alone, which a GPU needs. One CPU thread does better
//! to keep the subtrees that still lack a right sibling, and join them as it passes their ends.

use bytemuck::Zeroable;
use rayon::prelude::*;

use super::Pairs;
use super::emit::{delta, leaf};
use super::parallel::MIN_ITEMS_PER_THREAD;
use crate::tlas::{Aabb, Node, NodeIndex, SortedPosition, Tlas};

struct PendingSubtree {
    root: NodeIndex,
    first: u32,
    /// The prefix that its last key shares with the next one.
    prefix_after: i32,
}

/// The tree that [`emit`](super::emit()) and [`refit`](super::refit()) make of sorted keys.
pub fn join(sorted: &Pairs, boxes: &[Aabb], payloads: &[u32]) -> Tlas {
    let Some(first_leaf) = (sorted.keys.len() as u32).checked_sub(1) else {
        return Tlas::default();
    };
    let mut nodes = Vec::with_capacity(2 * sorted.keys.len());
    nodes.resize(first_leaf as usize, Node::zeroed());
    let values = sorted.values.par_iter().with_min_len(MIN_ITEMS_PER_THREAD);
    nodes.par_extend(values.map(|&value| leaf(value, boxes, payloads)));

    let mut waiting: Vec<PendingSubtree> = Vec::new();
    for last in 0..=first_leaf {
        let prefix_after = delta(&sorted.keys, SortedPosition(last), i64::from(last) + 1);
        let mut right =
            PendingSubtree { root: NodeIndex(first_leaf + last), first: last, prefix_after };
        while let Some(left) = waiting.pop_if(|left| left.prefix_after > prefix_after) {
            // A node is numbered after the end at which it meets its sibling.
            let prefix_before = waiting.last().map_or(-1, |before| before.prefix_after);
            let root = NodeIndex(if prefix_after > prefix_before { last } else { left.first });
            let bounds = nodes[left.root.get()].bounds.union(&nodes[right.root.get()].bounds);
            nodes[root.get()] = Node::internal(bounds, [left.root, right.root]);
            right = PendingSubtree { root, first: left.first, prefix_after };
        }
        waiting.push(right);
    }
    Tlas { root: Some(NodeIndex(0)), nodes }
}
