//! Rays through wide nodes and large leaves, and through their binarised copies.

use std::convert::Infallible;

use glam::Vec3;
use tlascope::oracle::traversal::{
    Answer, Culprit, Decision, Disagreement, GateReport, GateTree, RayCost, RayTree, gate, inspect,
    trace, trace_all,
};
use tlascope::oracle::{Binarised, Metrics, Survey, lbvh};
use tlascope::scene::{Generator, InstanceSet};
use tlascope::tlas::{Aabb, Query, Ray, RayStatus};

use crate::grouped::{Family, Grouped, GroupedNode};
use crate::{along_x, cube, hard_scenes};

fn row_of_cubes(count: u32) -> InstanceSet {
    InstanceSet::new((0..count).map(|place| cube(2.0 * place as f32)).collect())
}

/// The gate between a decoded tree and the oracle's, with eight rays for each instance.
fn gated(tree: &Survey, instances: &InstanceSet, why_unjudged: Option<&'static str>) -> GateReport {
    let (copy, oracle) = (Binarised::of(tree, instances), lbvh::build(instances));
    let a =
        GateTree { tree: RayTree::new(tree, Some(instances)), traced: &copy.tlas, why_unjudged };
    let trees = [a, GateTree::from(&oracle)];
    let trace = |rays: &[Ray], query| Ok(trees.map(|side| trace_all(side.traced, rays, query)));
    gate::<Infallible>(instances, trees, 8 * instances.len() as u32, trace).unwrap()
}

#[track_caller]
fn assert_only_a_is_blamed(report: &GateReport) {
    let blames_a = |wrong: &Disagreement| (wrong.side, wrong.culprit) == (0, Culprit::Tree);
    assert!(
        !report.disagreements.is_empty() && report.disagreements.iter().all(blames_a),
        "{report:#?}"
    );
}

#[test]
fn a_wide_node_enters_its_children_nearest_first_and_a_leaf_tests_its_instances() {
    let instances = row_of_cubes(6);
    let mut tree = Grouped::of(&instances, Family { leaf_size: 2, ..Family::WIDE });
    tree.nodes[3].children = vec![1, 2, 0];
    tree.nodes[0].payloads = vec![1, 0];
    let survey = tree.survey();
    let walk = inspect(RayTree::new(&survey, Some(&instances)), &along_x(), Query::Nearest);
    let steps = walk.steps.iter().map(|it| (it.subject.node.0, it.subject.instance, it.decision));
    let expected = [
        (3, None, Decision::Entered(1.0)),
        (1, None, Decision::Entered(5.0)),
        (2, None, Decision::Entered(9.0)),
        (0, None, Decision::Entered(1.0)),
        (2, None, Decision::Pushed(9.0)),
        (1, None, Decision::Pushed(5.0)),
        (0, Some(1), Decision::Hit(3.0)),
        (0, Some(0), Decision::Hit(1.0)),
        (1, None, Decision::Dropped(5.0)),
        (2, None, Decision::Dropped(9.0)),
    ];
    assert_eq!(Vec::from_iter(steps), expected);
    assert_eq!(
        Vec::from_iter(walk.steps.iter().map(|it| it.stack.len())),
        [0, 0, 0, 0, 1, 2, 2, 2, 1, 0]
    );
    let result = walk.result;
    assert_eq!(
        (result.payload, result.visited, result.stack_depth, walk.instances_tested),
        (0, 6, 2, 2)
    );

    let shadow = trace(RayTree::new(&survey, Some(&instances)), &along_x(), Query::Any);
    assert_eq!((shadow.payload, shadow.visited), (1, 5));
}

#[test]
fn unknown_instances_have_their_leafs_box_and_invalid_ones_have_none() {
    let mut instances = row_of_cubes(2);
    let survey = Grouped::of(&instances, Family::WIDE).survey();
    let statuses = |known: Option<&InstanceSet>, x: f32| {
        let ray = Ray::new(Vec3::new(x, -1.0, 0.5), Vec3::Y);
        let copy = Binarised::of(&survey, known);
        let trees = [RayTree::new(&survey, known), RayTree::Own(&copy.tlas)];
        trees.map(|tree| trace(tree, &ray, Query::Nearest).status)
    };
    assert_eq!(statuses(None, 1.5), [RayStatus::Hit; 2]);
    assert_eq!(statuses(Some(&instances), 1.5), [RayStatus::Miss; 2]);
    instances.boxes_mut()[0].max.x = f32::NAN;
    assert_eq!(statuses(Some(&instances), 0.5), [RayStatus::Miss; 2]);
    assert_eq!(statuses(Some(&instances), 2.5), [RayStatus::Hit; 2]);
}

#[test]
fn a_binary_tree_costs_the_same_in_either_form_and_one_large_leaf_costs_all_its_instances() {
    let instances = Generator::Uniform.generate(256, 1);
    let binary = Grouped::of(&instances, Family::BINARY).survey();
    let cost = |tree| RayCost::of_sample(tree, &instances);
    let copy = Binarised::of(&binary, &instances);
    assert_eq!(cost(RayTree::new(&binary, Some(&instances))), cost(RayTree::Own(&copy.tlas)));

    let flat = Grouped::of(&instances, Family { leaf_size: 256, ..Family::BINARY }).survey();
    assert_eq!(cost(RayTree::new(&flat, Some(&instances))).worst_visited, 257);
    assert_eq!(gated(&flat, &instances, None).costs[0].worst_visited, 257);
}

#[test]
fn the_copy_of_a_large_leaf_is_shallow_and_about_as_good_as_an_lbvh() {
    let instances = Generator::Uniform.generate(1_000, 1);
    let mut tree = Grouped::of(&instances, Family { leaf_size: 1_000, ..Family::BINARY });
    tree.nodes[0].payloads.sort_unstable();
    let copy = Metrics::of(&Survey::of(Binarised::of(&tree.survey(), &instances).tlas));
    let oracle = Metrics::of(&Survey::of(lbvh::build(&instances)));
    assert_eq!(copy.max_depth(), 10);
    assert!(copy.sah.unwrap() < 1.2 * oracle.sah.unwrap(), "{:?}, {:?}", copy.sah, oracle.sah);
}

#[test]
fn right_trees_of_every_family_pass_the_gate_and_name_the_copy() {
    for (name, instances) in [1, 2, 17, 200].into_iter().flat_map(hard_scenes) {
        for family in Family::ALL {
            let report = gated(&Grouped::of(&instances, family).survey(), &instances, None);
            assert_eq!(report.disagreements, [], "{name}, {}, {family:?}", instances.len());
            assert_eq!(report.not_checked(), [""; 0]);
            assert_eq!(report.copies().unwrap(), "a binarised copy of A");
        }
    }
}

#[test]
fn any_box_that_is_too_small_or_invalid_fails_the_gate_and_stops_rays_in_the_copy() {
    let instances = row_of_cubes(11);
    let defects: [fn(&mut Aabb, f32); 3] = [
        |bounds, needed| bounds.max.x = needed.next_down(),
        |bounds, _| bounds.min.y = f32::NAN,
        |bounds, _| *bounds = Aabb::new(bounds.max, bounds.min),
    ];
    for family in Family::ALL {
        let right = Grouped::of(&instances, family);
        for node in (0..right.nodes.len()).filter(|&node| right.nodes[node].bounds.is_valid()) {
            let needed = right.nodes[node].bounds.max.x.floor();
            let ray = Ray::new(Vec3::new(needed, -1.0, 0.5), Vec3::Y);
            let in_copy = |tree: &Survey| {
                trace(&*Binarised::of(tree, &instances).tlas, &ray, Query::Any).status
            };
            assert_eq!(in_copy(&right.survey()), RayStatus::Hit);
            for defect in defects {
                let mut wrong = right.clone();
                defect(&mut wrong.nodes[node].bounds, needed);
                assert_eq!(in_copy(&wrong.survey()), RayStatus::Miss, "{family:?}, node {node}");
                assert_only_a_is_blamed(&gated(&wrong.survey(), &instances, None));
            }
        }
    }
}

#[test]
fn an_instance_that_is_lost_or_in_the_wrong_leaf_fails_the_gate() {
    let instances = row_of_cubes(30);
    let mut tree = Grouped::of(&instances, Family::WIDE);
    let lost = tree.nodes[1].payloads.remove(1);
    let mut moved = tree.clone();
    moved.nodes[7].payloads.push(lost);
    for wrong in [tree, moved] {
        let report = gated(&wrong.survey(), &instances, None);
        assert_only_a_is_blamed(&report);
        assert!(
            matches!(report.disagreements[0].expected, Answer::Hit { payload, .. } if payload == lost)
        );
    }
}

#[test]
fn broken_links_end_the_walk_with_a_status_and_fail_the_gate() {
    let instances = InstanceSet::new(vec![cube(0.0); 20]);
    for (link, status) in [(99, RayStatus::BadIndex), (7, RayStatus::OutOfSteps)] {
        let mut tree = Grouped::of(&instances, Family::WIDE);
        tree.nodes[7].children.insert(0, link);
        let survey = tree.survey();
        assert_eq!(trace(RayTree::new(&survey, None), &along_x(), Query::Nearest).status, status);
        assert_only_a_is_blamed(&gated(&survey, &instances, None));
    }
}

#[test]
fn clipped_leaves_are_not_blamed_where_the_gate_is_told_of_splits() {
    let instances = row_of_cubes(9);
    let mut tree = Grouped::of(&instances, Family::WIDE);
    tree.nodes[0].bounds.max.y = 0.5;
    assert_only_a_is_blamed(&gated(&tree.survey(), &instances, None));
    let report = gated(&tree.survey(), &instances, Some("it has splits"));
    assert_eq!(report.disagreements, []);
    assert_eq!(report.not_checked(), ["what rays hit in A, as it has splits"]);
    assert!(report.summary().contains("no wrong answer; the hits in A were not judged"));
}

#[test]
fn a_copy_that_overflows_the_stack_is_not_the_trees_fault() {
    // Thirty levels of eight children are ninety levels in the copy.
    let instances = InstanceSet::new(vec![cube(0.0); 211]);
    let mut tree = Grouped::of(&instances, Family::BINARY);
    tree.nodes.truncate(211);
    for level in 0..30 {
        let below = [tree.nodes.len() - 1].into_iter();
        let children = below.chain(7 * level..7 * level + 7).collect();
        tree.nodes.push(GroupedNode { bounds: cube(0.0), children, payloads: Vec::new() });
    }
    let report = gated(&tree.survey(), &instances, None);
    assert_eq!((&report.disagreements[..], report.costs[0].unfinished), (&[][..], 0));
    let [phrase] = &report.not_checked()[..] else { panic!("{report:?}") };
    assert!(phrase.contains("rays in A's binarised copy, which overflowed"), "{phrase}");
}
