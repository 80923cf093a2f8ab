//! SAH, depth, budgets and notes.

use tlascope::oracle::{Budgets, CodeStats, Kind, Metrics, Outlier, Survey, lbvh};
use tlascope::scene::{Generator, InstanceSet};
use tlascope::tlas::Row;

use crate::cubes;

fn measured(instances: &InstanceSet) -> Metrics {
    Metrics::of(&Survey::of(lbvh::build(instances)))
}

#[test]
fn sah_and_depth_of_three_cubes() {
    // Areas: the root 42, the node over the first two 14, each leaf 6.
    let metrics = measured(&cubes([0.0, 2.0, 9.0]));
    assert!((metrics.sah.unwrap() - (1.2 * (42.0 + 14.0) + 18.0) / 42.0).abs() < 1e-12);
    assert!((metrics.levels[2].sah - 12.0 / 42.0).abs() < 1e-12);
    let counts: Vec<_> =
        metrics.levels.iter().map(|level| (level.internals, level.leaves)).collect();
    assert_eq!(counts, [(1, 0), (1, 1), (0, 2)]);
    assert_eq!((metrics.max_depth(), metrics.mean_leaf_depth()), (2, Some(5.0 / 3.0)));
}

#[test]
fn there_is_no_sah_without_area_and_huge_boxes_still_have_one() {
    assert_eq!(measured(&InstanceSet::default()).sah, None);
    assert_eq!(measured(&Generator::Line.generate(50, 1)).sah, None);
    assert!(measured(&Generator::Extreme.generate(50, 1)).sah.is_some());
}

#[test]
fn a_budget_is_broken_only_past_its_limit() {
    let metrics = measured(&cubes([0.0, 2.0, 9.0]));
    let broken = |budgets: Budgets| {
        budgets.check(&metrics, &Default::default()).map(|f| f.kind).collect::<Vec<_>>()
    };
    assert_eq!(broken(Budgets { max_sah: metrics.sah, max_depth: Some(2), stack: Some(2) }), []);
    assert_eq!(
        broken(Budgets { max_sah: Some(2.0), max_depth: Some(1), stack: Some(1) }),
        [Kind::SahBudget, Kind::DepthBudget, Kind::StackBudget]
    );
}

#[test]
fn a_tree_deeper_than_the_usual_stack_gets_a_note() {
    let metrics = measured(&Generator::Exponential.generate(20_000, 1));
    assert_eq!(
        Budgets::default().check(&metrics, &Default::default()).map(|f| f.kind).collect::<Vec<_>>(),
        [Kind::StackNeed]
    );
}

#[test]
fn a_far_instance_is_named_with_the_equal_codes_that_it_causes() {
    let near = || (0..20).map(|i| 2.0 * i as f32);
    assert_eq!((Outlier::of(&cubes(near())), CodeStats::of(&cubes(near()))), (None, None));

    let stretched = cubes(near().chain([1e7]));
    assert_eq!(Outlier::of(&stretched).map(|outlier| outlier.row), Some(Row(20)));
    let expected = CodeStats { instances: 21, sharing: 20, longest_run: 20, row: Row(0) };
    assert_eq!(CodeStats::of(&stretched), Some(expected));
}

#[test]
fn ordinary_scenes_have_no_outlier() {
    for generator in [Generator::Uniform, Generator::City, Generator::Clusters, Generator::Grid] {
        assert_eq!(Outlier::of(&generator.generate(5000, 1)), None, "{generator}");
    }
    assert!(Outlier::of(&Generator::Outlier.generate(5000, 1)).is_some());
}
