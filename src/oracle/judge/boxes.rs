//! Checks that every box is valid, and every exact internal box the union of its children.
//!
//! One wrong box also puts its parent at odds with its children. Comparing both with the union of
//! the leaves below them tells the cause from the consequence.

use std::cmp::Reverse;
use std::collections::HashSet;

use rayon::prelude::*;

use super::extents::{Extents, instances_of};
use super::leaves::WrongLeaves;
use super::padding::summed_padding;
use super::sides::{why_invalid, worst_side};
use crate::oracle::traversal::witness;
use crate::oracle::{Finding, Findings, Kind, LinkDefect, Strictness, Survey};
use crate::scene::InstanceSet;
use crate::tlas::{Aabb, NodeIndex, Tlas};

/// `lost` is the box around the instances that are in no leaf.
pub(super) fn check(
    extents: &Extents<'_>,
    instances: &InstanceSet,
    wrong_leaves: &WrongLeaves,
    lost: &Aabb,
    strictness: Strictness,
    findings: &mut Findings,
) {
    let tree = extents.tree;
    let with_defect = |node, strictness| Some((node, defect(extents, node, strictness)?));
    let stored = (0..tree.bvh().node_count() as u32).into_par_iter().with_min_len(4096);
    let tlas = tree.bvh().as_tlas();
    let may_be_wrong = |&node: &NodeIndex| !tlas.is_some_and(|tlas| is_plainly_right(tlas, node));
    let reached = stored.map(NodeIndex).filter(|&node| tree.is_reached(node)).filter(may_be_wrong);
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
    let summed_padding = summed_padding(extents, instances, strictness, wrong_nodes);
    report(extents, instances, wrong_leaves, lost, strictness, defects, findings);
    findings.extend(summed_padding);
}

fn report(
    extents: &Extents<'_>,
    instances: &InstanceSet,
    wrong_leaves: &WrongLeaves,
    lost: &Aabb,
    strictness: Strictness,
    mut defects: Vec<(NodeIndex, Kind)>,
    findings: &mut Findings,
) {
    let tree = extents.tree;
    if defects.is_empty() {
        return;
    }
    // Deeper boxes are computed first, so they are listed first.
    defects.sort_by_cached_key(|&(node, _)| Reverse(tree.depth(node)));

    let true_bounds = tree.unions(|leaf| {
        *wrong_leaves.get(&leaf).or(extents.of_node(leaf)).unwrap_or(tree.bounds(leaf))
    });
    let relinked = relinked_nodes(tree);
    let is_garbage = |node| relinked.contains(&node) && defect(extents, node, strictness).is_some();
    let is_invalid = |node| extents.box_to_judge(node).is_some_and(|it| !it.is_valid());
    // Only a decoded node can lose a child or an instance and keep a proper shape.
    let has_lost_one =
        |node| tree.bvh().as_tlas().is_none() && tree.bounds(node).intersection(lost).is_some();
    let is_consequence = |&(node, kind): &(NodeIndex, Kind)| match kind {
        Kind::InvalidBox => tree.children(node).any(is_invalid),
        _ => {
            relinked.contains(&node)
                || tree.children(node).any(is_garbage)
                || kind == Kind::LooseBox && has_lost_one(node)
                || strictness.fits(tree.bounds(node), &true_bounds[node.get()])
        }
    };
    let (consequences, causes): (Vec<_>, Vec<_>) = defects.into_iter().partition(is_consequence);
    for (defects, consequence) in [(causes, false), (consequences, true)] {
        for (node, kind) in defects {
            let finding = || describe(extents, instances, strictness, node, kind);
            findings.push_with(kind, Some(node), || Finding { consequence, ..finding() });
        }
    }
}

/// A short cut for our own nodes: a valid box that is a leaf's, or its children's union to the bit.
#[inline]
fn is_plainly_right(tlas: &Tlas, node: NodeIndex) -> bool {
    let node = &tlas.nodes[node.get()];
    let is_union = |[a, b]: [NodeIndex; 2]| {
        let union = tlas.node(a).zip(tlas.node(b)).map(|(a, b)| a.bounds.union(&b.bounds));
        union.is_some_and(|union| union.to_bits() == node.bounds.to_bits())
    };
    node.bounds.is_valid() && node.children().is_none_or(is_union)
}

#[inline]
fn defect(extents: &Extents<'_>, node: NodeIndex, strictness: Strictness) -> Option<Kind> {
    let stored = extents.box_to_judge(node)?;
    if !stored.is_valid() {
        return Some(Kind::InvalidBox);
    }
    if extents.tree.bvh().is_conservative() {
        return None;
    }
    let needed = extents.of_children(node).filter(|needed| !strictness.fits(stored, needed))?;
    if !strictness.covers(stored, &needed) {
        return Some(Kind::BoxTooSmall);
    }
    strictness.holds_tight(extents.tree).then_some(Kind::LooseBox)
}

fn describe(
    extents: &Extents<'_>,
    instances: &InstanceSet,
    strictness: Strictness,
    node: NodeIndex,
    kind: Kind,
) -> Finding {
    let tree = extents.tree;
    let (stored, name) = (tree.bounds(node), tree.name(node));
    let side = || worst_side(stored, &extents.of_children(node).unwrap_or(Aabb::EMPTY));
    let rows = || tree.payloads(node).iter().filter_map(|&payload| instances.row_of(payload));
    let row = rows().find(|row| !instances.boxes()[row.get()].is_valid()).or(rows().next());
    let message = match (kind, row) {
        (Kind::BoxTooSmall, _) => format!("node {name} does not contain its children: {}", side()),
        (Kind::LooseBox, _) => format!("node {name} is larger than its children: {}", side()),
        (_, Some(row)) => {
            format!("node {name}, the leaf of row {row}, has no valid box: {}", why_invalid(stored))
        }
        (_, None) => format!("node {name} has no valid box: {}", why_invalid(stored)),
    };
    let finding = Finding::new(kind, message).at(tree.bvh(), node).at_row(row);
    if kind != Kind::BoxTooSmall {
        return finding;
    }

    let below = || {
        let leaves = tree.leaves()[tree.leaf_range(node)].iter();
        leaves.flat_map(|&leaf| instances_of(tree, instances, leaf).map(move |it| (leaf, it)))
    };
    let of_instance = below().find_map(|(leaf, (row, own))| {
        let clip = extents.box_to_judge(leaf).filter(|_| strictness == Strictness::Splits);
        let piece = clip.map_or(Some(*own), |clip| clip.intersection(own))?;
        Some((leaf, row, witness(&piece, stored)?))
    });
    // A leaf that is padded or wrong can stick out where its instances do not.
    let of_leaf = || {
        let mut firsts = below().filter(|&(leaf, _)| tree.bounds(leaf).is_valid());
        firsts.find_map(|(leaf, (row, _))| Some((leaf, row, witness(tree.bounds(leaf), stored)?)))
    };
    let Some((leaf, row, ray)) = of_instance.or_else(of_leaf) else { return finding };
    let message = format!("{}; leaf {} sticks out (row {row})", finding.message, tree.name(leaf));
    Finding { message, ray: Some(ray), ..finding.at_row(row) }
}

/// The nodes whose boxes may have been computed for other children than they have now.
fn relinked_nodes(tree: &Survey) -> HashSet<NodeIndex> {
    let links = tree.broken_links().iter().filter(|link| link.defect != LinkDefect::OutOfRange);
    let other_parents = links.clone().filter(|link| link.defect == LinkDefect::Shared);
    let other_parents = other_parents.filter_map(|link| tree.parent(link.to));
    links.map(|link| link.from).chain(other_parents).collect()
}
