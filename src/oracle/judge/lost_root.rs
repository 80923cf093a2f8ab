//! A root that misses a tree which is evidently there.
//!
//! Counting unreached nodes would blame spare capacity, and so would finding a tree among them: an
//! older, larger build leaves whole subtrees behind a smaller one. Here the other tree must also
//! have the root as one of its own nodes, unless the root reaches nothing.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::boxes::union_of_children;
use crate::oracle::{Finding, Kind, Survey};
use crate::tlas::{Node, NodeIndex};

/// The freed nodes of a pool keep their links, and by chance form trees of fewer leaves than this.
const BEYOND_CHANCE: usize = 16;

/// Names the likely root, where the given one misses much of a tree that the nodes hold.
///
/// A buffer that was emptied by its root word alone has the same bytes as one that lost its root,
/// so this is only for a tree whose instances are unknown, or known to be missing.
pub fn lost_root(tree: &Survey) -> Option<Finding> {
    let nodes = &tree.tlas().nodes;
    if tree.order().len() == nodes.len() || !tree.broken_links().is_empty() {
        return None;
    }
    let stored = nodes.iter().filter(|node| is_written_leaf(node)).count();
    if stored == written_leaves(tree) {
        return None;
    }
    // Older nodes can link into the tree and so outgrow it, but most builders put the root first.
    let roots = [largest_tree(nodes, stored)?, NodeIndex(0)];
    let mut others =
        roots.into_iter().map(|root| Survey::from_root(Some(root), tree.bvh().clone()));
    describe(tree, &others.find(|other| is_missed(tree, other, stored))?)
}

fn describe(tree: &Survey, whole: &Survey) -> Option<Finding> {
    let (likely, leaves) = (whole.root()?, whole.leaves().len());
    let given = match tree.tlas().root {
        Some(root) => format!("the root, node {root}, reaches {}", in_leaves(tree.leaves().len())),
        None => "the root word says that the tree is empty".into(),
    };
    let message = format!(
        "{given}, but node {likely} is likely the root: it has a whole tree of {}",
        in_leaves(leaves)
    );
    // A root word that is out of range has its own finding.
    let consequence = tree.root() != tree.tlas().root;
    Some(Finding { consequence, ..Finding::new(Kind::LostRoot, message).at_node(likely) })
}

fn in_leaves(count: usize) -> String {
    format!("{count} {}", if count == 1 { "leaf" } else { "leaves" })
}

/// Memory that was filled with 0xFF can read as a leaf, and in some layouts zeroed memory can.
fn is_written_leaf(node: &Node) -> bool {
    let is_zeroed = |payload| payload == 0 && node.bounds.to_bits() == [0; 6];
    node.payload().is_some_and(|payload| node.bounds.is_valid() && !is_zeroed(payload))
}

fn written_leaves(tree: &Survey) -> usize {
    tree.leaves().iter().filter(|&&leaf| is_written_leaf(tree.node(leaf))).count()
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
    let is_tight = |node| union_of_children(tree, node) == Some(tree.node(node).bounds);
    let internal = tree.order().len() - tree.leaves().len();
    let is_padded = 2 * tree.reached().filter(|&node| is_tight(node)).count() < internal;
    let holds_children = |node| {
        union_of_children(tree, node).is_some_and(|union| tree.node(node).bounds.contains(&union))
    };
    tree.ancestors(node)
        .all(|above| if is_padded { holds_children(above) } else { is_tight(above) })
}

/// Whether `whole` has a payload of `part` in a further leaf, as two builds of one scene do.
fn repeats_payloads(part: &Survey, whole: &Survey) -> bool {
    let payload = |&leaf: &NodeIndex| whole.node(leaf).payload();
    let taken: HashSet<_> = part.leaves().iter().map(payload).collect();
    let further = whole.leaves().iter().filter(|&&leaf| !part.is_reached(leaf));
    further.map(payload).any(|payload| taken.contains(&payload))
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
fn largest_tree(nodes: &[Node], stored: usize) -> Option<NodeIndex> {
    let mut below = vec![Below::Unvisited; nodes.len()];
    let mut path = Vec::new();
    for start in 0..nodes.len() {
        path.extend(matches!(below[start], Below::Unvisited).then_some(start));
        while let Some(&node) = path.last() {
            below[node] = Below::NoTree;
            let children = nodes[node].children().map(|both| both.map(NodeIndex::get));
            let states = children.map(|both| both.map(|child| (child, below.get(child).copied())));
            below[node] = match states {
                None => Below::Leaves(is_written_leaf(&nodes[node]).into()),
                Some(
                    [(child, Some(Below::Unvisited)), _] | [_, (child, Some(Below::Unvisited))],
                ) => {
                    path.push(child);
                    continue;
                }
                Some([(a, Some(Below::Leaves(left))), (b, Some(Below::Leaves(right)))])
                    if a != b =>
                {
                    Below::Leaves(left.saturating_add(right))
                }
                Some(_) => Below::NoTree,
            };
            path.pop();
        }
    }
    let sizes = (0..).map(NodeIndex).zip(below).filter_map(|(node, below)| match below {
        Below::Leaves(leaves) if leaves as usize <= stored => Some((leaves, Reverse(node))),
        _ => None,
    });
    sizes.max().map(|(_, Reverse(node))| node)
}
