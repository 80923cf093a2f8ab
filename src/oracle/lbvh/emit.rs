//! Emit: the hierarchy over sorted keys (Karras 2012).

use std::hint::select_unpredictable;

use glam::Vec3;
use rayon::prelude::*;

use super::Pairs;
use super::parallel::MIN_ITEMS_PER_THREAD;
use crate::tlas::{Aabb, NULL, Node, NodeIndex, SortedPosition, Tlas};

/// What emit leaves in an internal node's bounds: all bits set, which no valid box has.
pub const UNSET_BOUNDS: Aabb = {
    let corner = Vec3::splat(f32::from_bits(u32::MAX));
    Aabb::new(corner, corner)
};

/// What emit writes.
#[derive(Clone, Debug, Default)]
pub struct Hierarchy {
    /// The tree, with [`UNSET_BOUNDS`] in its internal nodes.
    pub tlas: Tlas,
    /// Each node's parent, and [`NULL`] for the root.
    pub parents: Vec<u32>,
}

/// Writes the leaves in sorted order and the internal nodes over them.
pub fn emit(sorted: &Pairs, boxes: &[Aabb], payloads: &[u32]) -> Hierarchy {
    let Some(first_leaf) = (sorted.keys.len() as u32).checked_sub(1) else {
        return Hierarchy::default();
    };
    let internal = |i| {
        let [first, last] = range(&sorted.keys, SortedPosition(i));
        let left = split(&sorted.keys, [first, last]);
        let right = SortedPosition(left.0 + 1);
        let child = |inner: SortedPosition, outer| {
            NodeIndex(inner.0 + select_unpredictable(inner == outer, first_leaf, 0))
        };
        Node::internal(UNSET_BOUNDS, [child(left, first), child(right, last)])
    };
    let node = |i: u32| match i.checked_sub(first_leaf) {
        Some(position) => leaf(sorted.values[position as usize], boxes, payloads),
        None => internal(i),
    };
    let nodes: Vec<Node> = (0..2 * first_leaf + 1)
        .into_par_iter()
        .with_min_len(MIN_ITEMS_PER_THREAD)
        .map(node)
        .collect();

    let mut parents = vec![NULL; nodes.len()];
    for (parent, node) in (0..first_leaf).zip(&nodes) {
        for child in [node.child_1, node.child_2] {
            if let Some(link) = parents.get_mut(child as usize) {
                *link = parent;
            }
        }
    }
    Hierarchy { tlas: Tlas { root: Some(NodeIndex(0)), nodes }, parents }
}

#[inline]
pub(super) fn leaf(value: u32, boxes: &[Aabb], payloads: &[u32]) -> Node {
    let bounds = boxes.get(value as usize).unwrap_or(&Aabb::EMPTY);
    Node::leaf(*bounds, payloads.get(value as usize).copied().unwrap_or(NULL))
}

/// The length of the common prefix of keys `i` and `j`, or −1 where `j` is out of range. Equal
/// keys go on with the bits of their positions, which makes every key distinct.
#[inline]
pub fn delta(keys: &[u32], i: SortedPosition, j: i64) -> i32 {
    let Some(other) = usize::try_from(j).ok().and_then(|j| keys.get(j)) else { return -1 };
    let differing = u64::from(keys[i.get()] ^ other) << 32 | u64::from(i.0 ^ j as u32);
    differing.leading_zeros().cast_signed()
}

/// The first and last position under internal node `i`. One of them is `i`.
#[inline]
pub fn range(keys: &[u32], i: SortedPosition) -> [SortedPosition; 2] {
    let at = |offset: i64| delta(keys, i, i64::from(i.0) + offset);
    let (before, after) = (at(-1), at(1));
    let direction = select_unpredictable(after > before, 1, -1);
    let outside = before.min(after);

    let is_inside = |length: i64| at(length * direction) > outside;
    let mut known = 1;
    while is_inside(2 * known) {
        known *= 2;
    }
    let length = known + longest(known, |more| is_inside(known + more));
    let j = SortedPosition((i64::from(i.0) + length * direction) as u32);
    [i.min(j), i.max(j)]
}

/// The last position of the first child of the node over `first..=last`.
#[inline]
pub fn split(keys: &[u32], [first, last]: [SortedPosition; 2]) -> SortedPosition {
    let at = |offset: i64| delta(keys, first, i64::from(first.0) + offset);
    let length = i64::from(last.0 - first.0);
    let common = at(length);
    SortedPosition(first.0 + longest(length, |offset| at(offset) > common) as u32)
}

/// Binary search for the greatest length below `bound` that `holds`, given that 0 does.
#[inline]
fn longest(bound: i64, holds: impl Fn(i64) -> bool) -> i64 {
    let (mut length, mut step) = (0, bound);
    while step > 1 {
        step = (step + 1) / 2;
        length += select_unpredictable(holds(length + step), step, 0);
    }
    length
}
