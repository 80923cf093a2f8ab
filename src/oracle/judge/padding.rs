//! Padding, measured from the instances: an error past the tolerance, or a figure where allowed.

use super::extents::{Extents, instances_of, union_of_instances};
use super::sides::{overhang, worst_side};
use crate::oracle::{Finding, Kind, SahCosts, Strictness, Survey};
use crate::scene::InstanceSet;
use crate::tlas::{Aabb, NodeIndex};

/// One finding for all boxes that are within the tolerance of their children, but not of their
/// instances. `wrong_nodes` have findings of their own, which also explain the boxes above them.
pub fn summed_padding(
    extents: &Extents<'_>,
    instances: &InstanceSet,
    strictness: Strictness,
    wrong_nodes: impl Iterator<Item = NodeIndex>,
) -> Option<Finding> {
    let tree = extents.tree;
    let Strictness::Foreign { tolerance } = strictness else { return None };
    if tolerance == 0.0 || !strictness.holds_tight(tree) {
        return None;
    }
    let mut is_explained = vec![false; tree.bvh().node_count()];
    for wrong in wrong_nodes.chain(tree.broken_links().iter().map(|link| link.from)) {
        for node in std::iter::once(wrong).chain(tree.ancestors(wrong)) {
            if std::mem::replace(&mut is_explained[node.get()], true) {
                break;
            }
        }
    }

    let needed = tree.unions(|leaf| {
        let own = union_of_instances(tree, instances, leaf);
        // A leaf with another's payload is reported as that, and its box is taken as it is.
        *extents.box_to_judge(leaf).filter(|it| !strictness.fits(it, &own)).unwrap_or(&own)
    });
    let is_loose = |&node: &NodeIndex| {
        let stored = extents.box_to_judge(node).filter(|_| !is_explained[node.get()]);
        stored.is_some_and(|stored| !strictness.fits(stored, &needed[node.get()]))
    };
    let loose = Vec::from_iter(tree.reached().filter(is_loose));
    let worst = most_padded(tree, &needed, &loose)?;
    let message = format!(
        "padding adds up level by level, past the tolerance of {tolerance:?} in {} of {} nodes; \
         node {} is furthest from its instances: {}",
        loose.len(),
        tree.order().len(),
        tree.name(worst),
        worst_side(tree.bounds(worst), &needed[worst.get()])
    );
    Some(Finding::new(Kind::LooseBox, message).at(tree.bvh(), worst))
}

/// The note on a right tree whose boxes are larger than they need be, and may be.
pub fn allowed_padding(tree: &Survey, instances: &InstanceSet) -> Option<Finding> {
    let has_box = |node| tree.bvh().has_stored_box(node);
    // Only a piece of a split instance is larger than its leaf.
    let needed = tree.unions(|leaf| {
        let piece = |own: &Aabb| {
            if has_box(leaf) { own.intersection(tree.bounds(leaf)) } else { Some(*own) }
        };
        let pieces = instances_of(tree, instances, leaf).filter_map(|(_, own)| piece(own));
        pieces.fold(Aabb::EMPTY, |all, one| all.union(&one))
    });
    let used = || tree.reached().filter(|&node| needed[node.get()].is_valid());
    let padding = |node: NodeIndex| overhang(tree.bounds(node), &needed[node.get()]);
    let padded = Vec::from_iter(used().filter(|&node| has_box(node) && padding(node) > 0.0));
    let worst = most_padded(tree, &needed, &padded)?;

    let cost = |node, bounds: &Aabb| SahCosts::default().weight(tree, node) * bounds.area();
    let tight: f64 = used().map(|node| cost(node, &needed[node.get()])).sum();
    let added = |&node: &NodeIndex| cost(node, tree.bounds(node)) - cost(node, &needed[node.get()]);
    let percent = Some(100.0 * padded.iter().map(added).sum::<f64>() / tight);
    let sah = percent
        .filter(|it| it.is_finite())
        .map(|it| format!(", which adds {it:.2}% to the SAH cost"));
    let message = format!(
        "{} of {} boxes are larger than their instances need{}; the largest padding is {:?}, at node {}",
        padded.len(),
        tree.order().len(),
        sah.unwrap_or_default(),
        padding(worst) as f32,
        tree.name(worst)
    );
    Some(Finding::new(Kind::Padding, message).at(tree.bvh(), worst))
}

fn most_padded(tree: &Survey, needed: &[Aabb], nodes: &[NodeIndex]) -> Option<NodeIndex> {
    let padding = |node: NodeIndex| overhang(tree.bounds(node), &needed[node.get()]);
    nodes.iter().copied().max_by(|&a, &b| padding(a).total_cmp(&padding(b)))
}
