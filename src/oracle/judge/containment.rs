//! Checks that every box of a conservative tree contains the instances below it.
//!
//! Its children's boxes prove nothing, since each is rounded on its own and may leave it. What
//! sticks out of one box is not held against those above, so that one stray instance is one finding.

use std::collections::HashSet;

use super::sides::{overhang, worst_side};
use crate::oracle::traversal::witness;
use crate::oracle::{Finding, Findings, Kind, LinkDefect, Survey};
use crate::scene::InstanceSet;
use crate::tlas::{Aabb, NodeIndex, Row};

pub(super) fn check(
    tree: &Survey,
    instances: &InstanceSet,
    held: &[(Row, NodeIndex)],
    findings: &mut Findings,
) {
    let own = |row: Row| &instances.boxes()[row.get()];
    // `held` is sorted by leaf.
    let rows_of = |leaf: NodeIndex| {
        let from = &held[held.partition_point(|it| it.1 < leaf)..];
        from.iter()
            .take_while(move |it| it.1 == leaf)
            .map(|it| it.0)
            .filter(|&it| own(it).is_valid())
    };
    // The walk may have come to a shared node through its false parent.
    let shared = tree.broken_links().iter().filter(|link| link.defect == LinkDefect::Shared);
    let shared: HashSet<_> = shared.map(|link| link.to).collect();
    let mut contained = vec![Aabb::EMPTY; tree.bvh().node_count()];
    for &node in tree.order().iter().rev() {
        let stored = tree.bounds(node);
        // An invalid box is reported with the other boxes.
        let is_judged = tree.bvh().has_stored_box(node) && stored.is_valid();
        let of_children = tree.children(node).map(|child| contained[child.get()]);
        let (mut inside, mut is_short) = (Aabb::EMPTY, false);
        for part in of_children.chain(rows_of(node).map(|row| *own(row))) {
            if is_judged && !stored.contains(&part) {
                is_short = true;
            } else {
                inside = inside.union(&part);
            }
        }
        if !shared.contains(&node) {
            contained[node.get()] = inside;
        }
        if is_short {
            findings.push_with(Kind::BoxTooSmall, Some(node), || {
                let below = tree.leaves()[tree.leaf_range(node)].iter();
                let outside = |&row: &Row| overhang(own(row), stored);
                let rows = below.flat_map(|&leaf| rows_of(leaf));
                let row = rows.max_by(|a, b| outside(a).total_cmp(&outside(b)));
                let row = row.expect("only an instance makes a box short");
                sticks_out(tree, node, row, own(row))
            });
        }
    }
}

/// The finding that an instance below a node is not all inside its box.
pub(super) fn sticks_out(tree: &Survey, node: NodeIndex, row: Row, own: &Aabb) -> Finding {
    let (stored, name) = (tree.bounds(node), tree.name(node));
    let noun = if tree.is_leaf(node) { "leaf" } else { "node" };
    let side = worst_side(stored, &stored.union(own));
    let message = format!("{noun} {name} does not contain row {row}: {side}");
    let finding = Finding::new(Kind::BoxTooSmall, message).at(tree.bvh(), node).at_row(row);
    Finding { ray: witness(own, stored), ..finding }
}
