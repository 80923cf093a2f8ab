use std::convert::Infallible;

use tlascope::accel::legacy;
use tlascope::oracle::lbvh;
use tlascope::oracle::traversal::{Answer, Culprit, GateReport, gate, trace_all};
use tlascope::scene::{Generator, InstanceSet};
use tlascope::tlas::{Aabb, Node, NodeIndex, Query, Ray, RayResult, RayStatus, Row, Tlas};

use crate::{broken_trees, cube, deep_scene, hard_scenes};

fn on_the_cpu(instances: &InstanceSet, trees: [&Tlas; 2], rays: u32) -> GateReport {
    let trace = |rays: &[_], query| Ok(trees.map(|tree| trace_all(tree, rays, query)));
    gate::<Infallible>(instances, trees, rays, trace).unwrap()
}

/// The gate over right trees, with a tracer that changes each of the twin's results in A and in B.
fn with_faulty_tracer(
    instances: &InstanceSet,
    fault: impl Fn(&Tlas, &Ray, RayResult) -> RayResult,
) -> GateReport {
    let trees = [&lbvh::build(instances), &legacy::build(instances).tlas];
    let trace = |rays: &[Ray], query| {
        Ok(trees.map(|tree| {
            let results = rays.iter().zip(trace_all(tree, rays, query));
            results.map(|(ray, result)| fault(tree, ray, result)).collect()
        }))
    };
    gate::<Infallible>(instances, trees, 1_000, trace).unwrap()
}

#[track_caller]
fn assert_traversal_is_blamed(instances: &InstanceSet, report: &GateReport) {
    let [wrong] = report.disagreements[..] else { panic!("{report:#?}") };
    assert_eq!(wrong.culprit, Culprit::Traversal);
    assert!(wrong.finding(instances).message.starts_with("the traversal is wrong, not the tree"));
    assert!(report.summary().contains("brute force: the traversal is wrong"), "{report:?}");
}

fn blamed_sides(report: &GateReport) -> [bool; 2] {
    assert!(report.disagreements.iter().all(|wrong| wrong.culprit == Culprit::Tree), "{report:#?}");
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
        assert!(report.summary().contains(" against brute force: all agree"));
        assert_eq!(report.not_checked(), [""; 0]);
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
    let [wrong] = report.disagreements[..] else { panic!("one cause: {report:#?}") };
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

#[test]
fn a_tracer_that_always_misses_or_gives_up_is_blamed_on_every_scene() {
    use RayStatus::{BadIndex, Miss, OutOfStack, OutOfSteps};
    for (_, instances) in hard_scenes(40) {
        for status in [Miss, OutOfStack, OutOfSteps, BadIndex] {
            let report =
                with_faulty_tracer(&instances, |_, _, right| RayResult { status, ..right });
            assert_traversal_is_blamed(&instances, &report);
            assert_eq!(report.not_checked().len(), if status == Miss { 0 } else { 2 });
        }
    }
}

#[test]
fn a_tracer_with_a_wrong_payload_distance_or_leaf_is_blamed() {
    let faults: [fn(&Tlas, &Ray, RayResult) -> RayResult; 6] = [
        |_, _, right| RayResult { payload: right.payload ^ 1, ..right },
        |_, _, right| RayResult { t: right.t * 1.000_01, ..right },
        |_, _, right| RayResult { t: right.t * 0.999_99, ..right },
        |_, _, right| RayResult { t: f32::NAN, ..right },
        |_, _, right| RayResult { status: RayStatus::Hit, ..right },
        // A true hit, but not the nearest.
        |tree, ray, _| trace_all(tree, &[*ray], Query::Any)[0],
    ];
    let instances = Generator::City.generate(300, 1);
    for fault in faults {
        assert_traversal_is_blamed(&instances, &with_faulty_tracer(&instances, fault));
    }
}

#[test]
fn a_tracer_that_is_wrong_in_one_tree_only_is_blamed_there() {
    let instances = Generator::Uniform.generate(100, 1);
    let tree = lbvh::build(&instances);
    for side in 0..2 {
        let report = gate::<Infallible>(&instances, [&tree; 2], 400, |rays, query| {
            let mut results = [(); 2].map(|()| trace_all(&tree, rays, query));
            results[side].iter_mut().for_each(|result| result.status = RayStatus::Miss);
            Ok(results)
        });
        let report = report.unwrap();
        assert_traversal_is_blamed(&instances, &report);
        assert_eq!(report.disagreements[0].side, side);
    }
}

#[test]
fn a_tracer_that_flushes_denormals_and_rounds_otherwise_is_not_blamed() {
    // Halving a position in the box test makes a denormal of anything below this.
    let flush = |x: f32| if x.abs() < 2.0 * f32::MIN_POSITIVE { 0.0 } else { x };
    let mut too_close = 0;
    for (name, instances) in [2, 17, 500].into_iter().flat_map(hard_scenes) {
        let tree = lbvh::build(&instances);
        let mut flushed = tree.clone();
        for Node { bounds, .. } in &mut flushed.nodes {
            *bounds = Aabb::new(bounds.min.map(flush), bounds.max.map(flush));
        }
        let report = gate::<Infallible>(&instances, [&tree; 2], 2_000, |rays, query| {
            Ok([1.0 - 2.0 * f32::EPSILON, 1.0 + 2.0 * f32::EPSILON].map(|error| {
                let errors = glam::Vec3::new(error, 1.0 / error, 1.0);
                let moved = |ray: &Ray| Ray::new(ray.origin.map(flush), ray.direction * errors);
                trace_all(&flushed, &Vec::from_iter(rays.iter().map(moved)), query)
            }))
        });
        let report = report.unwrap();
        assert_eq!(report.disagreements, [], "{name}, {}", instances.len());
        assert_eq!(report.summary().contains("too close to call"), report.too_close > 0);
        too_close += report.too_close;
    }
    assert!(too_close > 0);
}

#[test]
fn a_right_tree_that_overflows_the_stack_passes_and_says_so() {
    let (deep, instances) = deep_scene();
    let report = on_the_cpu(&instances, [&deep, &lbvh::build(&instances)], 1_000);
    let [overflowed, in_b] = report.unfinished.map(|rays| rays.out_of_stack);
    assert!(report.disagreements.is_empty() && overflowed >= 250 && in_b == 0, "{report:?}");
    assert_eq!(
        report.summary(),
        format!(
            "1000 against brute force: those that finished agree; {overflowed} in A did not finish"
        )
    );
    assert_eq!(
        report.not_checked(),
        [format!("{overflowed} of 1000 rays in A, which overflowed the traversal's stack of 64")]
    );
}

#[test]
fn a_right_tree_that_reaches_the_step_limit_passes_and_says_so() {
    let instances = Generator::Uniform.generate(30_000, 1);
    let tight = lbvh::build(&instances);
    let mut loose = tight.clone();
    for node in loose.nodes.iter_mut().filter(|node| node.payload().is_none()) {
        node.bounds = tight.node(NodeIndex(0)).unwrap().bounds;
    }
    let report = on_the_cpu(&instances, [&tight, &loose], 40);
    assert_eq!(report.disagreements, []);
    let [phrase] = &report.not_checked()[..] else { panic!("{report:?}") };
    assert!(
        phrase.ends_with("of 40 rays in B, which reached the traversal's limit of 16384 steps")
    );
}
