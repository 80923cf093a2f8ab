//! Comparing trees.

use std::collections::HashMap;

use tlascope::accel::legacy;
use tlascope::oracle::{Diff, DiffCounts, Relation, Strictness, Survey, lbvh};
use tlascope::scene::Generator;
use tlascope::tlas::{Node, NodeIndex, Tlas};

pub fn payloads(tree: &Survey, node: NodeIndex) -> Vec<u32> {
    let mut payloads: Vec<_> =
        tree.leaves()[tree.leaf_range(node)].iter().map(|&leaf| tree.node(leaf).child_2).collect();
    payloads.sort_unstable();
    payloads
}

/// The same tree with its nodes in reverse order and every pair of children swapped.
fn mirrored(tlas: &Tlas) -> Tlas {
    let moved = |node: NodeIndex| NodeIndex(tlas.nodes.len() as u32 - 1 - node.0);
    let mirror = |node: &Node| {
        node.children().map_or(*node, |[a, b]| Node::internal(node.bounds, [b, a].map(moved)))
    };
    Tlas { root: tlas.root.map(moved), nodes: tlas.nodes.iter().rev().map(mirror).collect() }
}

#[test]
fn node_order_matters_by_index_and_not_by_leaf_set() {
    let tlas = lbvh::build(&Generator::City.generate(300, 1));
    let (a, b) = (Survey::of(mirrored(&tlas)), Survey::of(tlas));
    let all_same = DiffCounts { same: 599, ..DiffCounts::default() };
    assert_eq!(Diff::by_leaf_set(&a, &b, Strictness::Exact).counts, all_same);
    // The node in the middle stays where it was.
    assert_eq!(Diff::by_index(&a, &b, Strictness::Exact).counts.same, 1);
}

#[test]
fn one_changed_box_is_one_difference() {
    let tlas = lbvh::build(&Generator::City.generate(300, 1));
    let mut changed = tlas.clone();
    changed.nodes[40].bounds.max.x += 1.0;
    let diff =
        Diff::by_leaf_set(&Survey::of(tlas), &Survey::of(mirrored(&changed)), Strictness::Exact);
    assert_eq!((diff.counts.differences(), diff.a[40].relation), (1, Relation::Resized));
}

#[test]
fn relations_are_those_of_comparing_the_sets_themselves() {
    for generator in Generator::ALL {
        let instances = generator.generate(400, 2);
        let (a, b) =
            (Survey::of(lbvh::build(&instances)), Survey::of(legacy::build(&instances).tlas));
        let diff = Diff::by_leaf_set(&a, &b, Strictness::Exact);
        let in_b: HashMap<_, _> =
            b.order().iter().map(|&node| (payloads(&b, node), node)).collect();
        let halves =
            |tree: &Survey, node| tree.children(node).map(|child| payloads(tree, child)).min();
        for &node in a.order() {
            let partner = in_b.get(&payloads(&a, node)).copied();
            let relation = match partner {
                None => Relation::Unmatched,
                Some(partner) if halves(&a, node) == halves(&b, partner) => Relation::Same,
                Some(_) => Relation::Reshaped,
            };
            let found = diff.a[node.get()];
            assert_eq!(
                (found.partner(), found.relation),
                (partner, relation),
                "{generator}, node {node}"
            );
        }
    }
}
