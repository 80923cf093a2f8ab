//! Checks that every box is valid, and every internal box the union of its children.
//!
//! One wrong box also puts its parent at odds with its children. Comparing both with the union of
//! the leaves below them tells the cause from the consequence.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use rayon::prelude::*;

use super::padding::summed_padding;
use super::sides::{why_invalid, worst_side};
use crate::oracle::traversal::witness;
use crate::oracle::{Finding, Findings, Kind, LinkDefect, Strictness, Survey};
use crate::scene::InstanceSet;
use crate::tlas::{Aabb, NodeIndex};

pub(super) fn check(
    tree: &Survey,
    instances: &InstanceSet,
    wrong_leaves: &HashMap<NodeIndex, Aabb>,
    strictness: Strictness,
    findings: &mut Findings,
) {
    let with_defect = |node, strictness| Some((node, defect(tree, node, strictness)?));
    let stored = (0..tree.tlas().nodes.len() as u32).into_par_iter().with_min_len(4096);
    let reached = stored.map(NodeIndex).filter(|&node| tree.is_reached(node));
    let mut defects: Vec<(NodeIndex, Kind)> =
        reached.filter_map(|node| with_defect(node, Strictness::Exact)).collect();
    if defects.is_empty() {
        return;
    }
    if strictness != Strictness::Exact {
        defects =
            defects.into_par_iter().filter_map(|(node, _)| with_defect(node, strictness)).collect();
    }
    let wrong_nodes = defects.iter().map(|&(node, _)| node).chain(wrong_leaves.keys().copied());
    let summed_padding = summed_padding(tree, instances, strictness, wrong_nodes);
    report(tree, instances, wrong_leaves, strictness, defects, findings);
    findings.extend(summed_padding);
}

fn report(
    tree: &Survey,
    instances: &InstanceSet,
    wrong_leaves: &HashMap<NodeIndex, Aabb>,
    strictness: Strictness,
    mut defects: Vec<(NodeIndex, Kind)>,
    findings: &mut Findings,
) {
    if defects.is_empty() {
        return;
    }
    // Deeper boxes are computed first, so they are listed first.
    defects.sort_by_cached_key(|&(node, _)| Reverse(tree.depth(node)));

    let true_bounds =
        tree.unions(|leaf| *wrong_leaves.get(&leaf).unwrap_or(&tree.node(leaf).bounds));
    let relinked = relinked_nodes(tree);
    let is_garbage = |node| relinked.contains(&node) && defect(tree, node, strictness).is_some();
    let is_consequence = |&(node, kind): &(NodeIndex, Kind)| match kind {
        Kind::InvalidBox => tree.children(node).any(|child| !tree.node(child).bounds.is_valid()),
        _ => {
            relinked.contains(&node)
                || tree.children(node).any(is_garbage)
                || strictness.fits(&tree.node(node).bounds, &true_bounds[node.get()])
        }
    };
    let (consequences, causes): (Vec<_>, Vec<_>) = defects.into_iter().partition(is_consequence);
    for (node, kind) in causes {
        findings.push_with(kind, Some(node), || describe(tree, instances, node, kind));
    }
    for (node, kind) in consequences {
        let finding = || Finding { consequence: true, ..describe(tree, instances, node, kind) };
        findings.push_with(kind, Some(node), finding);
    }
}

/// `None` for a leaf, and where a child is missing or has an invalid box.
#[inline]
pub(super) fn union_of_children(tree: &Survey, node: NodeIndex) -> Option<Aabb> {
    let valid_box = |child| Some(&tree.tlas().node(child)?.bounds).filter(|b| b.is_valid());
    let [first, second] = tree.node(node).children()?;
    Some(valid_box(first)?.union(valid_box(second)?))
}

#[inline]
fn defect(tree: &Survey, node: NodeIndex, strictness: Strictness) -> Option<Kind> {
    let stored = &tree.node(node).bounds;
    if !stored.is_valid() {
        return Some(Kind::InvalidBox);
    }
    let needed = union_of_children(tree, node).filter(|needed| !strictness.fits(stored, needed))?;
    Some(if strictness.covers(stored, &needed) { Kind::LooseBox } else { Kind::BoxTooSmall })
}

fn describe(tree: &Survey, instances: &InstanceSet, node: NodeIndex, kind: Kind) -> Finding {
    let stored = &tree.node(node).bounds;
    let side = || worst_side(stored, &union_of_children(tree, node).unwrap_or(Aabb::EMPTY));
    let message = match kind {
        Kind::BoxTooSmall => format!("node {node} does not contain its children: {}", side()),
        Kind::LooseBox => format!("node {node} is larger than its children: {}", side()),
        _ => format!("node {node} has no valid box: {}", why_invalid(stored)),
    };
    let finding = Finding::new(kind, message).at_node(node);
    let row_of = |leaf| instances.row_of(tree.node(leaf).payload()?);
    let mut below =
        tree.leaves()[tree.leaf_range(node)].iter().filter(|_| kind == Kind::BoxTooSmall);
    match below.find_map(|&leaf| Some((leaf, witness(&tree.node(leaf).bounds, stored)?))) {
        Some((leaf, ray)) => Finding {
            message: format!("{}; leaf {leaf} sticks out", finding.message),
            ray: Some(ray),
            ..finding.at_row(row_of(leaf))
        },
        None => finding.at_row(row_of(node)),
    }
}

/// The nodes whose boxes may have been computed for other children than they have now.
fn relinked_nodes(tree: &Survey) -> HashSet<NodeIndex> {
    let links = tree.broken_links().iter().filter(|link| link.defect != LinkDefect::OutOfRange);
    let other_parents = links.clone().filter(|link| link.defect == LinkDefect::Shared);
    let other_parents = other_parents.filter_map(|link| tree.parent(link.to));
    links.map(|link| link.from).chain(other_parents).collect()
}
