//! A tolerance is measured from the instances, whatever the depth.

use tlascope::oracle::{Findings, Kind, Strictness, Survey, judge, lbvh};
use tlascope::scene::InstanceSet;
use tlascope::tlas::{Aabb, NodeIndex, Tlas};

use crate::cubes;

/// Five full levels, with each leaf padded beyond its instance and each other node beyond its children.
fn padded(leaves: f32, internals: f32) -> (Tlas, InstanceSet) {
    let instances = cubes((0..16).map(|i| 2.0 * i as f32));
    let mut tlas = lbvh::build(&instances);
    for node in Survey::of(tlas.clone()).order().iter().rev() {
        let (needed, padding) = match tlas.nodes[node.get()].children() {
            Some([a, b]) => {
                (tlas.nodes[a.get()].bounds.union(&tlas.nodes[b.get()].bounds), internals)
            }
            None => (tlas.nodes[node.get()].bounds, leaves),
        };
        tlas.nodes[node.get()].bounds = Aabb::new(needed.min - padding, needed.max + padding);
    }
    (tlas, instances)
}

fn within(tolerance: f32, (tlas, instances): &(Tlas, InstanceSet)) -> Findings {
    judge(&Survey::of(tlas.clone()), instances, Strictness::Foreign { tolerance })
}

#[test]
fn padding_that_adds_up_is_one_finding_at_the_worst_node() {
    let scene = padded(0.5, 0.5);
    for (tolerance, count) in [(0.5, "in 15 of 31 nodes"), (2.4, "in 1 of 31 nodes")] {
        let findings = within(tolerance, &scene);
        let [only] = findings.listed() else { panic!("{findings:#?}") };
        assert_eq!((only.kind, only.node), (Kind::LooseBox, Some(NodeIndex(0))));
        assert!(only.message.contains(count) && only.message.contains("off by 2.5"), "{only:?}");
    }
    assert_eq!(within(2.5, &scene).listed(), []);
}

#[test]
fn padding_of_the_leaves_alone_does_not_add_up() {
    assert_eq!(within(0.5, &padded(0.5, 0.0)).listed(), []);
}

#[test]
fn where_the_leaves_are_the_instances_padding_is_measured_from_them() {
    let (tlas, _) = padded(0.5, 0.5);
    let leaves = InstanceSet::new(tlas.nodes[15..].iter().map(|leaf| leaf.bounds).collect());
    let scene = (tlas, leaves);
    assert_eq!(within(2.0, &scene).listed(), []);
    assert_eq!(within(1.9, &scene).counts()[&Kind::LooseBox], 1);
}

#[test]
fn one_wrong_box_is_not_reported_again_in_the_boxes_above_it() {
    for (wrong, kind) in [(1, Kind::LooseBox), (15, Kind::WrongLeafBox)] {
        let (mut tlas, instances) = padded(0.0, 0.1);
        let tree = Survey::of(tlas.clone());
        for node in tree.ancestors(NodeIndex(wrong)).chain([NodeIndex(wrong)]) {
            tlas.nodes[node.get()].bounds.max.y = 9.0;
        }
        let findings = within(0.5, &(tlas, instances));
        let [only] = findings.listed() else { panic!("{findings:#?}") };
        assert_eq!((only.kind, only.node), (kind, Some(NodeIndex(wrong))));
    }
}
