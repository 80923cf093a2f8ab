use std::convert::Infallible;

use tlascope::accel::legacy;
use tlascope::oracle::lbvh;
use tlascope::oracle::traversal::{Answer, GateReport, gate, trace_all};
use tlascope::scene::{Generator, InstanceSet};
use tlascope::tlas::{Aabb, Row, Tlas};

use crate::{broken_trees, cube, hard_scenes};

fn on_the_cpu(instances: &InstanceSet, trees: [&Tlas; 2], rays: u32) -> GateReport {
    let trace = |rays: &[_], query| Ok(trees.map(|tree| trace_all(tree, rays, query)));
    gate::<Infallible>(instances, trees, rays, trace).unwrap()
}

fn blamed_sides(report: &GateReport) -> [bool; 2] {
    [0, 1].map(|side| report.disagreements.iter().any(|wrong| wrong.side == side))
}

#[test]
fn right_trees_raise_no_alarm() {
    for (name, instances) in [0, 1, 2, 17, 1_500].into_iter().flat_map(hard_scenes) {
        let trees = [&lbvh::build(&instances), &legacy::build(&instances).tlas];
        let report = on_the_cpu(&instances, trees, 2_001);
        assert_eq!(report.disagreements, [], "{name}, {}", instances.len());
        assert_eq!((report.rays, report.costs[0].rays), (2_001, 1_500));
        assert!(report.brute_forced > 0);
    }
}

#[test]
fn padding_raises_no_alarm() {
    let instances = Generator::City.generate(500, 1);
    let tight = lbvh::build(&instances);
    let mut padded = tight.clone();
    for node in &mut padded.nodes {
        node.bounds = Aabb::new(node.bounds.min - 0.25, node.bounds.max + 0.25);
    }
    let report = on_the_cpu(&instances, [&padded, &tight], 4_000);
    assert_eq!(report.disagreements, []);
    assert!(report.retraced > 0);
}

#[test]
fn any_box_that_is_one_bit_too_small_fails_its_tree() {
    let instances = Generator::Grid.generate(27, 1);
    let right = lbvh::build(&instances);
    for node in 0..right.nodes.len() {
        let mut wrong = right.clone();
        let side = &mut wrong.nodes[node].bounds.max[node % 3];
        *side = side.next_down();
        assert_eq!(blamed_sides(&on_the_cpu(&instances, [&right, &wrong], 8 * 27)), [false, true]);
    }
}

#[test]
fn a_dropped_leaf_is_named_with_a_ray_that_hits_it() {
    let instances = Generator::Uniform.generate(20_000, 1);
    let kept: Vec<_> = instances.rows().filter(|&row| row != Row(12_345)).collect();
    let trees = [&lbvh::build(&instances.subset(&kept)), &lbvh::build(&instances)];
    let report = on_the_cpu(&instances, trees, 8 * 20_000);
    assert_eq!(blamed_sides(&report), [true, false]);
    let wrong = report.disagreements[0];
    assert!(matches!(wrong.expected, Answer::Hit { payload: 12_345, .. }), "{wrong}");
    assert!(wrong.ray.entry(&instances.boxes()[12_345]).is_some());
}

#[test]
fn brute_force_finds_what_both_trees_lack() {
    let instances = Generator::Grid.generate(30, 1);
    let short = lbvh::build(&instances.first(29));
    assert_eq!(blamed_sides(&on_the_cpu(&instances, [&short, &short], 1_000)), [true, true]);
}

#[test]
fn a_tree_that_ends_no_walk_fails_at_once() {
    let instances = InstanceSet::new(vec![cube(0.0)]);
    for broken in broken_trees() {
        let report = on_the_cpu(&instances, [&broken, &lbvh::build(&instances)], 1_000_000);
        assert_eq!(blamed_sides(&report), [true, false]);
        assert!(matches!(report.disagreements[0].found, Answer::Unfinished(_)));
        assert!(report.rays < 1_000);
    }
}
