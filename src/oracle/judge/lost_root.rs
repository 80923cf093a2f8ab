//! A root that misses a tree which is evidently there.
//!
//! Counting unreached nodes would blame spare capacity, and so would finding a tree among them: an
//! older, larger build leaves whole subtrees behind a smaller one. Here the other tree must also
//! have the root as one of its own nodes, unless the root reaches nothing.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::extents::Extents;
use crate::oracle::{Finding, Kind, Survey};
use crate::tlas::{Bvh, NodeIndex};

/// The freed nodes of a pool keep their links, and by chance form trees of fewer leaves than this.
const BEYOND_CHANCE: usize = 16;

/// Names the likely root, where the given one misses much of a tree that the nodes hold.
///
/// A buffer that was emptied by its root word alone has the same bytes as one that lost its root,
/// so this is only for a tree whose instances are unknown, or known to be missing.
pub fn lost_root(tree: &Survey) -> Option<Finding> {
    let bvh = tree.bvh();
    if tree.order().len() == bvh.node_count() || !tree.broken_links().is_empty() {
        return None;
    }
    let stored =
        (0..bvh.node_count() as u32).filter(|&node| is_written_leaf(bvh, NodeIndex(node))).count();
    if stored == written_leaves(tree) {
        return None;
    }
    // Older nodes can link into the tree and so outgrow it, but most builders put the root first.
    let roots = [largest_tree(bvh, stored)?, NodeIndex(0)];
    let mut others =
        roots.into_iter().map(|root| Survey::from_root(Some(root), tree.bvh().clone()));
    describe(tree, &others.find(|other| is_missed(tree, other, stored))?)
}

fn describe(tree: &Survey, whole: &Survey) -> Option<Finding> {
    let (likely, leaves) = (whole.root()?, whole.leaves().len());
    let given = match tree.bvh().root().map(|root| tree.name(root)) {
        Some(root) => format!("the root, node {root}, reaches {}", in_leaves(tree.leaves().len())),
        None => "the root word says that the tree is empty".into(),
    };
    let message = format!(
        "{given}, but node {} is likely the root: it has a whole tree of {}",
        tree.name(likely),
        in_leaves(leaves)
    );
    // A root word that is out of range has its own finding.
    let consequence = tree.root() != tree.bvh().root();
    Some(Finding { consequence, ..Finding::new(Kind::LostRoot, message).at(tree.bvh(), likely) })
}

fn in_leaves(count: usize) -> String {
    format!("{count} {}", if count == 1 { "leaf" } else { "leaves" })
}

/// Memory that was filled with 0xFF can read as a leaf, and in some layouts zeroed memory can.
fn is_written_leaf(bvh: &Bvh, node: NodeIndex) -> bool {
    if !bvh.exists(node) || bvh.payloads(node).is_empty() {
        return false;
    }
    let (bounds, has_box) = (bvh.bounds(node), bvh.has_stored_box(node));
    let is_zeroed = bvh.payloads(node).iter().all(|&payload| payload == 0)
        && (!has_box || bounds.to_bits() == [0; 6]);
    (!has_box || bounds.is_valid()) && !is_zeroed
}

fn written_leaves(tree: &Survey) -> usize {
    tree.leaves().iter().filter(|&&leaf| is_written_leaf(tree.bvh(), leaf)).count()
}

/// Whether `other` is the tree that the root should have reached. `stored` counts all the leaves.
fn is_missed(tree: &Survey, other: &Survey, stored: usize) -> bool {
    let (reached, leaves) = (written_leaves(tree), written_leaves(other));
    let missed = leaves.saturating_sub(reached);
    let fills_the_start =
        || other.reached().last().is_some_and(|last| last.get() < other.order().len());
    let is_evident =
        leaves == stored || leaves >= BEYOND_CHANCE && (2 * leaves > stored || fills_the_start());
    let misses_much = missed > reached || missed >= BEYOND_CHANCE;
    other.broken_links().is_empty()
        && is_evident
        && misses_much
        && match tree.root() {
            None => true,
            Some(root) if other.is_reached(root) => {
                boxes_above_fit(other, root) && !repeats_payloads(tree, other)
            }
            Some(_) => reached == 0 && leaves == stored,
        }
}

/// Whether the boxes above a node were made for it, and not for what was in its place before.
fn boxes_above_fit(tree: &Survey, node: NodeIndex) -> bool {
    let extents = Extents::stored(tree);
    let is_tight = |node| extents.of_children(node) == Some(*tree.bounds(node));
    let internal = tree.order().len() - tree.leaves().len();
    let is_padded = tree.bvh().is_conservative()
        || 2 * tree.reached().filter(|&node| is_tight(node)).count() < internal;
    let holds_children = |node| {
        let stored = tree.bounds(node);
        extents.of_children(node).is_some_and(|union| {
            stored.contains(&union)
                || tree.bvh().is_conservative() && stored.intersection(&union).is_some()
        })
    };
    tree.ancestors(node)
        .all(|above| if is_padded { holds_children(above) } else { is_tight(above) })
}

/// Whether `whole` has a payload of `part` in a further leaf, as two builds of one scene do.
fn repeats_payloads(part: &Survey, whole: &Survey) -> bool {
    let payloads = |&leaf: &NodeIndex| whole.payloads(leaf);
    let taken: HashSet<_> = part.leaves().iter().flat_map(payloads).collect();
    let further = whole.leaves().iter().filter(|&&leaf| !part.is_reached(leaf));
    further.flat_map(payloads).any(|payload| taken.contains(payload))
}

#[derive(Clone, Copy)]
enum Below {
    Unvisited,
    /// The search has not left the node yet, or it found a cycle or a bad link there.
    NoTree,
    /// The written leaves. One that two paths lead to counts twice.
    Leaves(u32),
}

/// The first node with the most leaves below it, of those that have at most `stored`.
fn largest_tree(bvh: &Bvh, stored: usize) -> Option<NodeIndex> {
    let mut below = vec![Below::Unvisited; bvh.node_count()];
    let mut pending = Vec::new();
    for start in (0..bvh.node_count() as u32).map(NodeIndex) {
        pending.push((start, false));
        while let Some((node, are_children_done)) = pending.pop() {
            if are_children_done {
                let links = bvh.links(node);
                let add = |sum: u32, child: &NodeIndex| match below.get(child.get()) {
                    Some(&Below::Leaves(leaves)) => Some(sum.saturating_add(leaves)),
                    _ => None,
                };
                // Cleared memory names one child over and over.
                let is_cleared = links.array_windows().any(|[a, b]| a == b);
                let leaves = links.iter().try_fold(is_written_leaf(bvh, node).into(), add);
                below[node.get()] =
                    leaves.filter(|_| !is_cleared).map_or(Below::NoTree, Below::Leaves);
            } else if bvh.exists(node) && matches!(below[node.get()], Below::Unvisited) {
                below[node.get()] = Below::NoTree;
                pending.push((node, true));
                pending.extend(bvh.links(node).iter().map(|&child| (child, false)));
            }
        }
    }
    let sizes = (0..).map(NodeIndex).zip(below).filter_map(|(node, below)| match below {
        Below::Leaves(leaves) if leaves as usize <= stored => Some((leaves, Reverse(node))),
        _ => None,
    });
    sizes.max().map(|(_, Reverse(node))| node)
}
