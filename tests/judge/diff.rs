//! Comparing trees.

use std::collections::{BTreeSet, HashMap};

use tlascope::accel::legacy;
use tlascope::oracle::{
    Diff, DiffCounts, HeldInstances, Relation, Strictness, Survey, lbvh, same_instances,
};
use tlascope::scene::{Generator, InstanceSet};
use tlascope::tlas::{Node, NodeIndex, Tlas};

use crate::cubes;
use crate::grouped::{Family, Grouped};

pub fn payloads(tree: &Survey, node: NodeIndex) -> Vec<u32> {
    let mut payloads: Vec<_> = tree.leaves()[tree.leaf_range(node)]
        .iter()
        .flat_map(|&leaf| tree.payloads(leaf))
        .copied()
        .collect();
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

/// A tree of each family, one with payloads in several leaves, and our own.
fn every_family(instances: &InstanceSet) -> Vec<Survey> {
    let mut split = Grouped::of(instances, Family::WIDE);
    for (leaf, from) in [(0, 1), (2, 1), (9, 1), (3, 3)] {
        let repeated = split.nodes[from].payloads[0];
        split.nodes[leaf].payloads.push(repeated);
    }
    let decoded = Family::ALL.map(|family| Grouped::of(instances, family)).into_iter();
    let decoded = decoded.chain([split]).map(|tree| tree.survey());
    decoded.chain([Survey::of(lbvh::build(instances))]).collect()
}

#[test]
fn in_any_two_families_as_many_nodes_pair_up_as_share_a_set() {
    let trees = every_family(&Generator::City.generate(60, 1));
    let set = |tree: &Survey, node| BTreeSet::from_iter(payloads(tree, node));
    let with_set = |tree: &Survey, wanted: &BTreeSet<u32>| {
        Vec::from_iter(tree.order().iter().copied().filter(|&node| set(tree, node) == *wanted))
    };
    for (a, b) in trees.iter().flat_map(|a| trees.iter().map(move |b| (a, b))) {
        let diff = Diff::by_leaf_set(a, b, Strictness::Exact);
        for shared in a.order().iter().map(|&node| set(a, node)) {
            let (ours, theirs) = (with_set(a, &shared), with_set(b, &shared));
            let partners =
                BTreeSet::from_iter(ours.iter().filter_map(|it| diff.a[it.get()].partner()));
            assert_eq!(partners.len(), ours.len().min(theirs.len()));
            assert!(partners.iter().all(|partner| theirs.contains(partner)));
        }
        assert_eq!(diff.counts.differences() == 0, std::ptr::eq(a, b));
    }
}

#[test]
fn fingerprints_and_intervals_give_one_result() {
    for generator in Generator::ALL {
        let instances = generator.generate(200, 2);
        let [a, b] = [lbvh::build(&instances), legacy::build(&instances).tlas].map(Survey::of);
        let diff = |strictness| Diff::by_leaf_set(&a, &b, strictness);
        assert_eq!(diff(Strictness::Splits), diff(Strictness::Foreign { tolerance: 0.0 }));
    }
}

#[test]
fn a_large_leaf_is_reshaped_against_a_subtree_and_a_wide_node_against_a_binary_one() {
    let instances = cubes((0..16).map(|x| 2.0 * x as f32));
    let a = Grouped::of(&instances, Family { leaf_size: 4, ..Family::WIDE }).survey();
    let diff = Diff::by_leaf_set(&a, &Survey::of(lbvh::build(&instances)), Strictness::Exact);
    assert_eq!(diff.counts, DiffCounts { reshaped: 5, unmatched_b: 26, ..DiffCounts::default() });
}

#[test]
fn in_any_family_order_matters_only_by_index_and_one_changed_box_is_one_difference() {
    let instances = Generator::City.generate(40, 1);
    for family in Family::ALL {
        let tree = Grouped::of(&instances, family);
        let (a, mut other) = (tree.survey(), tree.clone());
        assert_eq!(Diff::by_index(&a, &tree.survey(), Strictness::Exact).counts.differences(), 0);
        for node in &mut other.nodes {
            node.children.reverse();
            node.payloads.reverse();
        }
        assert!(Diff::by_index(&a, &other.survey(), Strictness::Exact).counts.reshaped > 0);
        other.nodes[0].bounds.max.x += 1.0;
        let diff = Diff::by_leaf_set(&a, &other.survey(), Strictness::Exact);
        assert_eq!((diff.counts.differences(), diff.a[0].relation), (1, Relation::Resized));
    }
}

#[test]
fn by_index_pairs_the_files_own_names() {
    let tree = Grouped::of(&cubes((0..9).map(|x| x as f32)), Family::WIDE);
    // A spare node gives the root another name.
    let mut other = tree.clone();
    other.nodes.insert(3, tree.nodes[0].clone());
    let (a, b) = (tree.survey(), other.survey());
    let diff = Diff::by_index(&a, &b, Strictness::Exact);
    assert_eq!((diff.counts.same, diff.counts.unmatched_a, diff.counts.unmatched_b), (3, 1, 1));
    let own = Survey::of(lbvh::build(&cubes((0..40).map(|x| x as f32))));
    let partner = Diff::by_index(&a, &own, Strictness::Exact).a[0].partner();
    assert_eq!(partner, Some(NodeIndex(Grouped::name(0).address)));
}

#[test]
fn the_same_instances_pass_however_they_are_grouped_and_others_fail() {
    let places = || (0..40).map(|x| 2.0 * x as f32);
    let (instances, fewer) = (cubes(places()), cubes(places().take(39)));
    let (far, near) = (cubes(places().map(|x| x + 500.0)), cubes(places().map(|x| x + 0.125)));
    let same = |sets: [&InstanceSet; 2], known: [bool; 2]| {
        let [ours, theirs] = sets.map(every_family);
        let held = |side: usize, (place, tree)| HeldInstances {
            tree,
            truth: known[side].then_some(sets[side]),
            has_splits: place == Family::ALL.len(),
        };
        let pairs =
            ours.iter().enumerate().flat_map(|a| theirs.iter().enumerate().map(move |b| (a, b)));
        let strictness = Strictness::Foreign { tolerance: 0.0 };
        BTreeSet::from_iter(pairs.map(|(a, b)| {
            let both = [held(0, a), held(1, b)];
            (same_instances(both, strictness), both.iter().all(HeldInstances::has_exact_boxes))
        }))
    };
    for known in [[true, true], [true, false], [false, true], [false, false]] {
        assert!(same([&instances, &instances], known).iter().all(|&(same, _)| same));
        assert!(same([&instances, &fewer], known).iter().all(|&(same, _)| !same));
        assert!(same([&instances, &far], known).iter().all(|&(same, _)| !same));
        // A small move can hide in a leaf, but only where the boxes are said to be unknown.
        assert!(!same([&instances, &near], known).contains(&(true, true)));
    }
}
