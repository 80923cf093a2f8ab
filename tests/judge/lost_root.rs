//! A root that misses its tree is named, and spare capacity of any kind is not blamed.

use bytemuck::Zeroable;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use tlascope::accel::legacy;
use tlascope::oracle::{Finding, Kind, Survey, hides_instances, lbvh, lost_root};
use tlascope::scene::{Generator, InstanceSet};
use tlascope::tlas::{Aabb, NULL, Node, NodeIndex, Tlas};

use crate::judged;

fn built(count: u32) -> Tlas {
    lbvh::build(&Generator::Uniform.generate(count, 1))
}

fn lost(tlas: &Tlas, root: Option<NodeIndex>) -> Option<Finding> {
    lost_root(&Survey::of(Tlas { root, ..tlas.clone() }))
}

/// The same tree with every node after its children, and so the root last.
fn root_last(tlas: &Tlas) -> Tlas {
    let order = Vec::from_iter(Survey::of(tlas.clone()).order().iter().rev().copied());
    let mut places = vec![NodeIndex(0); order.len()];
    (0..).zip(&order).for_each(|(place, node)| places[node.get()] = NodeIndex(place));
    let moved = |node: Node| {
        let links = node.children().map(|both| both.map(|child| places[child.get()]));
        links.map_or(node, |links| Node::internal(node.bounds, links))
    };
    let nodes = order.iter().map(|node| moved(tlas.nodes[node.get()])).collect();
    Tlas { root: tlas.root.map(|root| places[root.get()]), nodes }
}

/// No tail, zeros, zeros in a layout that reads them as leaves, 0xFF, garbage and a free list.
fn with_each_tail(tlas: &Tlas) -> [Tlas; 6] {
    let mut random = Pcg32::seed_from_u64(1);
    let next_free = |i| Node { child_1: tlas.nodes.len() as u32 + i + 1, ..Node::zeroed() };
    let tails = [
        Vec::new(),
        vec![Node::zeroed(); 500],
        vec![Node::leaf(Aabb::zeroed(), 0); 500],
        vec![bytemuck::cast([NULL; 8]); 500],
        (0..500).map(|_| bytemuck::cast([(); 8].map(|()| random.next_u32()))).collect(),
        (0..499).map(next_free).chain([Node::leaf(Aabb::zeroed(), 0)]).collect(),
    ];
    tails.map(|tail| Tlas { nodes: [&tlas.nodes[..], &tail].concat(), ..*tlas })
}

fn overwritten(old: &Tlas, new: &Tlas) -> Tlas {
    let remains = old.nodes.get(new.nodes.len()..).unwrap_or_default();
    Tlas { root: new.root, nodes: [&new.nodes, remains].concat() }
}

#[test]
fn a_root_that_misses_most_of_its_tree_is_named_with_the_likely_one() {
    for count in [1, 2, 3, 10, 100] {
        let mut padded = built(count);
        for node in padded.nodes.iter_mut().filter(|node| node.payload().is_none()) {
            node.bounds = Aabb::new(node.bounds.min - 0.5, node.bounds.max + 0.5);
        }
        for right in [built(count), root_last(&built(count)), padded] {
            let tree = Survey::of(right.clone());
            let inner =
                tree.reached().filter(|&node| 2 * tree.leaf_range(node).len() < count as usize);
            let roots = Vec::from_iter(inner.map(Some).chain([None]));
            for tlas in with_each_tail(&right) {
                for &root in &roots {
                    let finding = lost(&tlas, root).unwrap_or_else(|| panic!("{count}, {root:?}"));
                    assert_eq!((finding.kind, finding.node), (Kind::LostRoot, right.root));
                    assert!(finding.message.contains(&format!("a whole tree of {count} lea")));
                }
            }
        }
    }
}

#[test]
fn either_half_of_a_large_tree_is_no_root() {
    let tlas = built(100);
    for half in tlas.nodes[0].children().unwrap() {
        assert_eq!(lost(&tlas, Some(half)).unwrap().node, tlas.root);
    }
}

#[test]
fn the_root_is_found_among_older_nodes_and_from_a_blank_tail() {
    let shrunk = overwritten(&built(1_000), &built(100));
    for root in [None, Some(NodeIndex(150))] {
        assert_eq!(lost(&shrunk, root).unwrap().node, Some(NodeIndex(0)));
    }
    for tlas in &with_each_tail(&built(100))[2..4] {
        let last = NodeIndex(tlas.nodes.len() as u32 - 1);
        assert_eq!(lost(tlas, Some(last)).unwrap().node, Some(NodeIndex(0)));
    }
}

#[test]
fn a_blank_or_garbage_tail_is_not_blamed() {
    for count in [0, 1, 2, 3, 100] {
        for tlas in [built(count), root_last(&built(count))].iter().flat_map(with_each_tail) {
            assert_eq!(hides_instances(&Survey::of(tlas), false), None, "{count}");
        }
    }
}

/// Builds ever smaller scenes into one buffer, and gives each state of it.
fn shrinking(round: usize, build: impl Fn(&InstanceSet) -> Tlas) -> Vec<Tlas> {
    let mut random = Pcg32::seed_from_u64(round as u64);
    let generator = Generator::ALL[round % Generator::ALL.len()];
    let (mut count, mut states) = (2 + random.next_u32() % 400, vec![Tlas::default()]);
    while count > 0 {
        let new = build(&generator.generate(count, (random.next_u32() % 2).into()));
        states.push(overwritten(states.last().unwrap(), &new));
        count = (random.next_u32() % count) >> (random.next_u32() % 4);
    }
    states
}

#[test]
fn the_remains_of_larger_lbvhs_are_not_blamed() {
    for round in 0..2_400 {
        for buffer in shrinking(round, lbvh::build) {
            assert_eq!(lost(&buffer, buffer.root), None, "round {round}");
        }
    }
}

/// Where the root is not first, the new tree can by chance complete the old one. Those bytes are a
/// right tree with a wrong root word, and nothing tells the two apart.
#[test]
fn the_remains_of_other_trees_are_blamed_only_if_they_are_a_right_tree() {
    let is_right = |tree: Survey| {
        let leaves = tree.leaves().iter();
        let (boxes, ids) = leaves.map(|&leaf| (*tree.bounds(leaf), tree.payloads(leaf)[0])).unzip();
        let instances = InstanceSet::new(boxes).with_ids(ids).unwrap();
        judged(tree.bvh().as_tlas().unwrap(), &instances).listed().is_empty()
    };
    for round in 0..600 {
        let legacy = shrinking(round, |instances| legacy::build(instances).tlas);
        let last = shrinking(round, |instances| root_last(&lbvh::build(instances)));
        for buffer in legacy.into_iter().chain(last) {
            let Some(finding) = lost(&buffer, buffer.root) else { continue };
            assert!(is_right(Survey::of(Tlas { root: finding.node, ..buffer })), "round {round}");
        }
    }
}

/// As a dynamic tree removes a leaf: its sibling takes its parent's place, and both freed nodes
/// keep their bytes.
fn remove(tlas: &mut Tlas, tree: &Survey, leaf: NodeIndex) {
    let Some(parent) = tree.parent(leaf) else { return tlas.root = None };
    let sibling = tree.children(parent).find(|&child| child != leaf).unwrap();
    for above in tree.ancestors(parent) {
        let links = tlas.nodes[above.get()].children().unwrap();
        let links = links.map(|child| if child == parent { sibling } else { child });
        let [a, b] = links.map(|child| tlas.nodes[child.get()].bounds);
        tlas.nodes[above.get()] = Node::internal(a.union(&b), links);
    }
    if tree.root() == Some(parent) {
        tlas.root = Some(sibling);
    }
}

#[test]
fn a_pool_of_freed_nodes_is_not_blamed() {
    let mut random = Pcg32::seed_from_u64(3);
    for (generator, in_order) in Generator::ALL.into_iter().flat_map(|it| [(it, false), (it, true)])
    {
        let mut tlas = lbvh::build(&generator.generate(20 + random.next_u32() % 200, 1));
        while tlas.root.is_some() {
            let tree = Survey::of(tlas.clone());
            let place = if in_order { 0 } else { random.next_u32() as usize % tree.leaves().len() };
            remove(&mut tlas, &tree, tree.leaves()[place]);
            assert_eq!(lost(&tlas, tlas.root), None, "{generator}, {}", tree.leaves().len());
        }
    }
}

#[test]
fn a_chain_of_any_depth_is_searched() {
    let bounds = built(1).nodes[0].bounds;
    let link = |i| Node::internal(bounds, [2 * i + 1, 2 * i + 2].map(NodeIndex));
    let levels = (0..200_000).flat_map(|i| [link(i), Node::leaf(bounds, i)]);
    let tlas = Tlas { root: None, nodes: levels.chain([Node::leaf(bounds, 200_000)]).collect() };
    assert!(lost(&tlas, Some(NodeIndex(400_000))).unwrap().message.ends_with("200001 leaves"));
}

#[test]
fn the_first_reason_for_hidden_instances_is_given() {
    let reason = |damage: fn(&mut Tlas)| {
        let mut tlas = built(100);
        damage(&mut tlas);
        hides_instances(&Survey::of(tlas), false).map(|finding| finding.kind)
    };
    assert_eq!(reason(|tlas| tlas.root = Some(NodeIndex(199))), Some(Kind::BadRoot));
    assert_eq!(reason(|tlas| tlas.nodes.truncate(150)), Some(Kind::CutOff));
    assert_eq!(reason(|tlas| tlas.nodes[5].child_2 = 0), Some(Kind::Cycle));
    assert_eq!(reason(|tlas| tlas.nodes[150] = tlas.nodes[151]), Some(Kind::DuplicateInstance));
    assert_eq!(reason(|tlas| tlas.root = None), Some(Kind::LostRoot));
    assert_eq!(reason(|tlas| tlas.nodes[5].bounds = Aabb::EMPTY), None);
}

#[test]
fn no_lbvh_over_a_larger_one_of_the_same_scene_is_blamed() {
    for generator in Generator::ALL {
        let instances = generator.generate(64, 1);
        let trees = Vec::from_iter((1..=64).map(|count| lbvh::build(&instances.first(count))));
        for (index, old) in trees.iter().enumerate() {
            for new in &trees[..index] {
                assert_eq!(lost(&overwritten(old, new), new.root), None, "{generator}, {index}");
            }
        }
    }
}
