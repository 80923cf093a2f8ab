//! Each kind of defect is planted, and must come first among the findings.

use glam::Vec3;
use tlascope::oracle::{
    Finding, Findings, Kind, Strictness, Survey, invalid_instances, judge, lbvh,
};
use tlascope::scene::{Generator, InstanceSet};
use tlascope::tlas::{Aabb, Node, NodeIndex, Row, Tlas};

use crate::{cubes, judged};

/// A balanced tree: node 0 over 3 and 4; 3 over 1 and 2; 4 over 5 and 6; leaves 7 to 14 in row order.
fn eight() -> (Tlas, InstanceSet) {
    let instances = cubes((0..8).map(|i| 2.0 * i as f32));
    (lbvh::build(&instances), instances)
}

fn planted(damage: impl FnOnce(&mut Tlas)) -> Findings {
    let (mut tlas, instances) = eight();
    damage(&mut tlas);
    judged(&tlas, &instances)
}

#[track_caller]
fn assert_first(findings: &Findings, kind: Kind, node: Option<u32>) -> Finding {
    let first = findings.first_error().expect("an error");
    assert_eq!((first.kind, first.node), (kind, node.map(NodeIndex)), "{findings:#?}");
    assert!(!first.consequence);
    first.clone()
}

#[test]
fn bad_roots() {
    let past_the_end = planted(|tlas| tlas.root = Some(NodeIndex(15)));
    assert_eq!(assert_first(&past_the_end, Kind::BadRoot, None).byte_offset, Some(0));
    assert_eq!(planted(|tlas| tlas.root = None).counts()[&Kind::MissingInstance], 8);
    assert_eq!(planted(|tlas| tlas.root = Some(NodeIndex(3))).counts()[&Kind::MissingInstance], 4);
}

#[test]
fn a_child_out_of_range_comes_before_the_instances_that_it_loses() {
    let findings = planted(|tlas| tlas.nodes[3].child_2 = 15);
    let first = assert_first(&findings, Kind::ChildOutOfRange, Some(3));
    assert_eq!(first.byte_offset, Some(4 + 32 * 3));
    let lost: Vec<_> = findings.listed()[1..].iter().map(|f| (f.kind, f.row)).collect();
    assert_eq!(lost, [2, 3].map(|row| (Kind::MissingInstance, Some(Row(row)))));
}

#[test]
fn a_cut_off_tree() {
    assert_first(&planted(|tlas| tlas.nodes.truncate(10)), Kind::CutOff, Some(6));
}

#[test]
fn cycles() {
    assert_first(&planted(|tlas| tlas.nodes[5].child_1 = 0), Kind::Cycle, Some(5));
    assert_first(&planted(|tlas| tlas.nodes[5].child_2 = 5), Kind::Cycle, Some(5));
}

#[test]
fn a_shared_node_is_blamed_on_the_false_parent_whichever_is_walked_first() {
    assert_first(&planted(|tlas| tlas.nodes[3].child_1 = 6), Kind::SharedNode, Some(3));
    assert_first(&planted(|tlas| tlas.nodes[4].child_2 = 1), Kind::SharedNode, Some(4));
    assert_first(&planted(|tlas| tlas.nodes[4].child_2 = 5), Kind::SharedNode, Some(4));
}

#[test]
fn a_nan_is_traced_to_where_it_starts() {
    let findings =
        planted(|tlas| [0, 3, 1, 8].iter().for_each(|&n| tlas.nodes[n].bounds.max.y = f32::NAN));
    assert_eq!(assert_first(&findings, Kind::InvalidBox, Some(8)).row, Some(Row(1)));
    assert!(findings.listed()[1..].iter().all(|finding| finding.consequence));
}

#[test]
fn wrong_payloads() {
    assert_first(&planted(|tlas| tlas.nodes[9].child_2 = 99), Kind::UnknownInstance, Some(9));
    assert_first(&planted(|tlas| tlas.nodes[9].child_2 = 5), Kind::DuplicateInstance, Some(9));
    let swapped = planted(|tlas| (tlas.nodes[7].child_2, tlas.nodes[8].child_2) = (1, 0));
    assert_eq!(swapped.counts()[&Kind::WrongLeafBox], 2);
}

#[test]
fn a_wrong_leaf_box_comes_before_the_parent_that_it_outgrows() {
    let findings = planted(|tlas| tlas.nodes[9].bounds.max.z = 5.0);
    assert_eq!(assert_first(&findings, Kind::WrongLeafBox, Some(9)).row, Some(Row(2)));
    assert!(findings.listed()[1].consequence);
}

#[test]
fn a_box_one_bit_too_small_comes_with_a_ray_that_shows_it() {
    let (mut tlas, instances) = eight();
    tlas.nodes[6].bounds.max.x = 15.0_f32.next_down();
    let findings = judged(&tlas, &instances);
    let first = assert_first(&findings, Kind::BoxTooSmall, Some(6));
    assert!(first.message.contains("max x is 14.999999, expected 15.0"), "{}", first.message);
    let ray = first.ray.expect("a witness");
    assert!(
        ray.entry(&tlas.nodes[14].bounds).is_some() && ray.entry(&tlas.nodes[6].bounds).is_none()
    );
    assert_eq!(
        (findings.listed()[1].node, findings.listed()[1].consequence),
        (Some(NodeIndex(4)), true)
    );
}

#[test]
fn loose_boxes() {
    assert_first(&planted(|tlas| tlas.nodes[2].bounds.max.y = 9.0), Kind::LooseBox, Some(2));
    let all_as_the_root =
        planted(|tlas| (1..7).for_each(|n| tlas.nodes[n].bounds = tlas.nodes[0].bounds));
    assert_eq!(all_as_the_root.counts().keys().collect::<Vec<_>>(), [&Kind::LooseBox]);
}

#[test]
fn spare_capacity_is_no_defect() {
    let garbage = Node::internal(Aabb::new(Vec3::NAN, Vec3::ZERO), [NodeIndex(0), NodeIndex(999)]);
    assert_eq!(planted(|tlas| tlas.nodes.extend([garbage; 3])).listed(), []);
}

#[test]
fn the_sign_of_zero_and_padding_are_forgiven_only_in_foreign_trees() {
    let (mut tlas, instances) = eight();
    let passes = |tlas: &Tlas, strictness| {
        judge(&Survey::of(tlas.clone()), &instances, strictness).listed().is_empty()
    };
    tlas.nodes[0].bounds.min.y = -0.0;
    assert!(!passes(&tlas, Strictness::Exact));
    assert!(passes(&tlas, Strictness::Foreign { tolerance: 0.0 }));

    for node in &mut tlas.nodes {
        node.bounds = Aabb::new(node.bounds.min - 0.001, node.bounds.max + 0.001);
    }
    assert!(!passes(&tlas, Strictness::Foreign { tolerance: 0.0009 }));
    assert!(passes(&tlas, Strictness::Foreign { tolerance: 0.001 }));

    tlas.nodes[4].bounds.max.x -= 0.0001;
    assert!(!passes(&tlas, Strictness::Foreign { tolerance: 1.0 }), "tolerance allows no gap");
}

#[test]
fn ids_are_payloads_and_findings_name_rows() {
    let instances = cubes([0.0, 2.0, 4.0]).with_ids(vec![u32::MAX, 0, 70]).unwrap();
    assert_eq!(judged(&lbvh::build(&instances), &instances).listed(), []);
    let findings = judged(&lbvh::build(&instances.first(2)), &instances);
    assert_eq!(assert_first(&findings, Kind::MissingInstance, None).row, Some(Row(2)));
}

#[test]
fn invalid_instances_are_named_and_not_missed() {
    let mut instances = cubes([0.0, f32::NAN, 4.0, 6.0]);
    instances.boxes_mut()[3].max.z = -1.0;
    let mut findings = judged(&lbvh::build(&instances), &instances);
    invalid_instances(&instances, &mut findings);
    let messages: Vec<_> = findings.listed().iter().map(|finding| &finding.message).collect();
    assert_eq!(
        messages,
        [
            "row 1 is left out: its min x is NaN",
            "row 3 is left out: its min z 0.0 is above its max z -1.0"
        ]
    );
}

#[test]
fn findings_are_capped_and_counted() {
    let instances = Generator::Uniform.generate(1000, 1);
    let findings = judged(&Tlas::default(), &instances);
    assert_eq!(findings.listed().len(), Findings::LISTED_PER_KIND);
    assert_eq!(findings.counts()[&Kind::MissingInstance], 1000);
}

#[test]
fn a_chain_of_any_depth_is_a_valid_tree() {
    let instances = cubes(std::iter::repeat_n(0.0, 200_000));
    let mut nodes = instances.table();
    for leaf in 1..200_000 {
        let below = if leaf == 1 { 0 } else { nodes.len() as u32 - 1 };
        nodes.push(Node::internal(nodes[0].bounds, [below, leaf].map(NodeIndex)));
    }
    let tlas = Tlas { root: Some(NodeIndex(nodes.len() as u32 - 1)), nodes };
    assert_eq!(judged(&tlas, &instances).listed(), []);
}

#[test]
fn of_two_equal_leaves_the_one_outside_its_parent_is_the_copy() {
    for (copy, original) in [(8, 13), (13, 8)] {
        let findings = planted(|tlas| tlas.nodes[copy] = tlas.nodes[original]);
        assert_first(&findings, Kind::DuplicateInstance, Some(copy as u32));
    }
}

#[test]
fn a_zeroed_node_and_a_lost_tail_are_each_one_cause() {
    let zeroed = planted(|tlas| tlas.nodes[6] = bytemuck::Zeroable::zeroed());
    for findings in [zeroed, planted(|tlas| tlas.nodes.truncate(10))] {
        let causes = findings.listed().iter().filter(|finding| !finding.consequence);
        assert_eq!(causes.count(), 1, "{findings:#?}");
    }
}
