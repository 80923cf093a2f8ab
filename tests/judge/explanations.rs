//! An explanation takes the place of the errors that it explains, and of no others.

use glam::Vec3;
use tlascope::oracle::{Findings, Kind, Strictness};
use tlascope::scene::{Generator, InstanceSet};
use tlascope::tlas::Aabb;

use crate::families::{FOREIGN, Family, TestTree, grown, kinds};

const TOLERANT: Strictness = Strictness::Foreign { tolerance: 0.01 };

#[track_caller]
fn only(findings: &Findings, kind: Kind) -> &str {
    let [only] = findings.listed() else { panic!("{findings:#?}") };
    assert_eq!((only.kind, findings.counts().len()), (kind, 1), "{only:?}");
    &only.message
}

fn mapped(instances: &InstanceSet, map: impl Fn(f32) -> f32) -> InstanceSet {
    let corner = |corner: Vec3| corner.to_array().map(&map).into();
    let boxes = instances.boxes().iter().map(|it| Aabb::new(corner(it.min), corner(it.max)));
    InstanceSet::new(boxes.collect())
}

fn six_digits(value: f32) -> f32 {
    format!("{value:.5e}").parse().unwrap()
}

#[test]
fn payloads_that_are_sorted_positions_are_one_finding() {
    for family in Family::ALL {
        let mut tree = TestTree::of(family, 24);
        tree.instances.boxes_mut().rotate_left(7);
        if family == Family::Splits {
            // No leaf has a whole instance to know it by.
            assert!(kinds(&tree.judged()).iter().all(|&kind| kind == Kind::BoxTooSmall));
            continue;
        }
        let findings = tree.judged();
        let message = only(&findings, Kind::WrongPayloads);
        assert!(message.contains("sorted positions") && message.contains("index array"));
        assert_eq!(message.contains("exactly another row's box"), family == Family::Single);
    }
}

#[test]
fn wrong_payloads_hide_no_other_defect() {
    let mut tree = TestTree::of(Family::Single, 24);
    tree.instances.boxes_mut().reverse();
    tree.bounds(tree.root).max.y = 5.0;
    assert_eq!(kinds(&tree.judged()), [Kind::WrongPayloads, Kind::LooseBox]);
}

#[test]
fn a_stale_tree_or_one_swap_is_not_blamed_on_the_payloads() {
    for (family, kind) in [(Family::Single, Kind::WrongLeafBox), (Family::Wide, Kind::BoxTooSmall)]
    {
        let right = TestTree::of(family, 16);
        let stale = TestTree { instances: mapped(&right.instances, |x| x + 0.25), ..right.clone() };
        assert_eq!(stale.judged().first_error().unwrap().kind, kind);
        let mut swapped = right;
        swapped.instances.boxes_mut().swap(0, 9);
        assert_eq!(kinds(&swapped.judged()), [kind; 2]);
    }
}

#[test]
fn a_printed_table_passes_only_within_the_tolerance() {
    let three_decimals = |value: f32| format!("{value:.3}").parse().unwrap();
    let formats: [(&dyn Fn(f32) -> f32, _); 2] =
        [(&six_digits, "six digits"), (&three_decimals, "three decimals")];
    for family in [Family::Single, Family::Multi] {
        for (print, name) in formats {
            let mut tree = TestTree::over(family, Generator::Uniform.generate(40, 1));
            tree.instances = mapped(&tree.instances, print);
            assert!(only(&tree.judged(), Kind::RoundedInstances).contains(name));
            only(&tree.judged_as(Strictness::Foreign { tolerance: 1e-9 }), Kind::RoundedInstances);
            only(&tree.judged_as(TOLERANT), Kind::RoundingTolerated);

            // Short by less than the tolerance, but by more than rounding.
            tree.bounds(0).max.x -= 0.005;
            let short =
                if family == Family::Single { Kind::WrongLeafBox } else { Kind::BoxTooSmall };
            assert_eq!(kinds(&tree.judged_as(TOLERANT)), [Kind::RoundedInstances, short]);
        }
    }
}

#[test]
fn short_boxes_are_not_blamed_on_the_table() {
    let full = Generator::Uniform.generate(40, 1);
    let printed = mapped(&full, six_digits);
    let jitter = |x: f32| if x.to_bits().is_multiple_of(2) { x.next_up() } else { x.next_down() };
    let inwards = printed.boxes().iter().map(|&bounds| grown(bounds, -1e-4));
    let mut one_short = printed.clone();
    one_short.boxes_mut()[3].max.x = printed.boxes()[3].max.x.next_down();
    for (built_from, table) in [
        (mapped(&full, jitter), &full),
        (InstanceSet::new(inwards.collect()), &printed),
        (one_short, &printed),
    ] {
        let tree =
            TestTree { instances: table.clone(), ..TestTree::over(Family::Single, built_from) };
        assert_eq!(tree.judged_as(TOLERANT).first_error().unwrap().kind, Kind::WrongLeafBox);
    }
}

#[test]
fn splits_are_named_and_plain_repeats_are_not() {
    let mut split = TestTree::of(Family::Splits, 24);
    for findings in [split.judged_as(FOREIGN), split.judged_alone(FOREIGN)] {
        assert!(only(&findings, Kind::SpatialSplits).contains("--splits"));
    }
    split.bounds(0).min.z = 0.25;
    assert_eq!(kinds(&split.judged_as(FOREIGN)), [Kind::SpatialSplits, Kind::BoxTooSmall]);

    let mut halved = TestTree::of(Family::Single, 24);
    halved.nodes.iter_mut().flat_map(|node| &mut node.payloads).for_each(|payload| *payload &= !1);
    for findings in [halved.judged(), halved.judged_alone(FOREIGN)] {
        assert_eq!(findings.first_error().unwrap().kind, Kind::DuplicateInstance);
    }
}

#[test]
fn leaves_that_are_all_the_scene_are_a_note_until_the_instances_are_named() {
    let mut tree = TestTree::of(Family::Single, 8);
    assert_eq!(tree.judged_alone(FOREIGN).listed(), []);
    let scene = tree.instances.bounds();
    tree.nodes.iter_mut().for_each(|node| node.bounds = Some(scene));
    let alone = tree.judged_alone(FOREIGN);
    assert!(only(&alone, Kind::LeavesAreTheScene).contains("--against"));
    assert_eq!(alone.first_error(), None);
    assert_eq!(kinds(&tree.judged()), [Kind::WrongLeafBox; 8]);
    tree.instances.boxes_mut().fill(scene);
    assert_eq!(tree.judged().listed(), []);
}

#[test]
fn a_leaf_says_that_its_input_row_is_itself_invalid() {
    let mut tree = TestTree::of(Family::Single, 8);
    tree.instances.boxes_mut()[2].min.y = f32::NAN;
    tree.bounds(2).min.y = f32::NAN;
    let (named, alone) = (tree.judged(), tree.judged_alone(FOREIGN));
    let message = only(&named, Kind::InvalidBox);
    assert!(message.contains("leaf of row 2") && message.contains("row 2 is itself invalid"));
    assert!(!only(&alone, Kind::InvalidBox).contains("input"));
}
