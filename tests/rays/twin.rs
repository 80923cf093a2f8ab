use glam::Vec3;
use tlascope::oracle::traversal::{Decision, STACK_SIZE, inspect, trace};
use tlascope::oracle::{Metrics, Survey};
use tlascope::tlas::{NodeIndex, Query, Ray, RayStatus, Tlas};

use crate::{along_x, broken_trees, comb};

#[test]
fn the_inspector_tells_every_step() {
    let walk = inspect(&comb(2), &along_x(), Query::Nearest);
    let steps: Vec<_> =
        walk.steps.iter().map(|step| (step.subject.node.0, step.decision)).collect();
    let expected = [
        (4, Decision::Entered(1.0)),
        (3, Decision::Entered(5.0)),
        (2, Decision::Entered(1.0)),
        (3, Decision::Pushed(5.0)),
        (1, Decision::Entered(3.0)),
        (0, Decision::Entered(1.0)),
        (1, Decision::Pushed(3.0)),
        (0, Decision::Hit(1.0)),
        (1, Decision::Dropped(3.0)),
        (3, Decision::Dropped(5.0)),
    ];
    assert_eq!(steps, expected);
    assert_eq!(*walk.steps[7].stack, [NodeIndex(3), NodeIndex(1)]);
    assert_eq!((walk.steps[6].best, walk.steps[7].best), (None, Some(NodeIndex(0).into())));
    assert_eq!((walk.result.visited, walk.result.stack_depth), (5, 2));
}

#[test]
fn boxes_are_closed_and_a_ray_ends_before_t_max() {
    let status = |ray: Ray| trace(&comb(1), &ray, Query::Any).status;
    let along_the_edge = |y: f32| Ray::new(Vec3::new(-1.0, y, 0.0), Vec3::X);
    assert_eq!(status(along_the_edge(1.0)), RayStatus::Hit);
    assert_eq!(status(along_the_edge(1_f32.next_up())), RayStatus::Miss);
    assert_eq!(status(along_x().until(1.0)), RayStatus::Miss);
    assert_eq!(status(along_x().until(1.001)), RayStatus::Hit);
    assert_eq!(trace(&Tlas::default(), &along_x(), Query::Any).status, RayStatus::Miss);
}

#[test]
fn the_stack_need_is_reached_and_one_more_level_overflows() {
    let fits = comb(STACK_SIZE as u32);
    let result = trace(&fits, &along_x(), Query::Nearest);
    assert_eq!(result.status, RayStatus::Hit);
    assert_eq!(result.stack_depth, Metrics::of(&Survey::of(fits)).stack_need());
    let too_deep = comb(STACK_SIZE as u32 + 1);
    assert_eq!(trace(&too_deep, &along_x(), Query::Nearest).status, RayStatus::OutOfStack);
}

#[test]
fn a_broken_tree_gives_a_status_and_never_a_miss() {
    use RayStatus::{BadIndex, OutOfStack, OutOfSteps};
    let statuses = broken_trees().map(|tree| trace(&tree, &along_x(), Query::Nearest).status);
    assert_eq!(statuses, [BadIndex, BadIndex, OutOfStack, OutOfSteps]);
}
