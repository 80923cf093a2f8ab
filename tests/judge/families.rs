//! Wide trees, large leaves and conservative boxes: right ones pass, and each defect is found.

use glam::Vec3;
use proptest::prelude::*;
use tlascope::oracle::{Findings, Kind, Strictness, claimed_instances, explain, judge};
use tlascope::scene::{Generator, InstanceSet};
use tlascope::tlas::Aabb;

use crate::grouped::{Family, Grouped};
use crate::seeded;

const FOREIGN: Strictness = Strictness::Foreign { tolerance: 0.0 };

fn scene() -> InstanceSet {
    Generator::Uniform.generate(60, 1)
}

fn explained(tree: &Grouped, instances: &InstanceSet, strictness: Strictness) -> Findings {
    let tree = tree.survey();
    let mut findings = judge(&tree, instances, strictness);
    explain(&tree, instances, strictness, false, &mut findings);
    findings
}

fn first_error(tree: &Grouped, instances: &InstanceSet) -> Option<Kind> {
    explained(tree, instances, FOREIGN).first_error().map(|finding| finding.kind)
}

/// The definition of a right tree, with none of the judge's code. Returns the rows below a node.
fn rows_if_right(
    tree: &Grouped,
    node: usize,
    (boxes, is_tight): (&[Aabb], bool),
    is_seen: &mut [bool],
) -> Option<Vec<u32>> {
    (!std::mem::replace(is_seen.get_mut(node)?, true)).then_some(())?;
    let own = &tree.nodes[node];
    let mut rows = if own.children.is_empty() { own.payloads.clone() } else { Vec::new() };
    for &child in &own.children {
        rows.extend(rows_if_right(tree, child, (boxes, is_tight), is_seen)?);
    }
    let needed: Option<Vec<_>> = rows.iter().map(|&row| boxes.get(row as usize)).collect();
    let needed = Aabb::around(needed?);
    let fits = if is_tight { own.bounds == needed } else { own.bounds.contains(&needed) };
    (rows.is_empty() || fits).then_some(rows)
}

#[test]
fn a_right_tree_passes_against_its_instances_and_against_its_own_leaves() {
    for (family, count) in Family::ALL.into_iter().flat_map(|it| [1, 2, 9, 300].map(|n| (it, n))) {
        let instances = Generator::Clusters.generate(count, 3);
        let tree = Grouped::of(&instances, family);
        assert_eq!(first_error(&tree, &instances), None, "{family:?}");
        assert_eq!(first_error(&tree, &claimed_instances(&tree.survey())), None, "{family:?}");
        let has_figure =
            explained(&tree, &instances, FOREIGN).counts().contains_key(&Kind::Padding);
        assert_eq!(has_figure, family.padding > 0.0, "{family:?}");
    }
}

#[test]
fn each_defect_is_named_in_each_family() {
    type Plant = fn(&mut Grouped, usize);
    let defects: [(Plant, Kind); 8] = [
        (|it, root| it.nodes[root].children.push(root), Kind::Cycle),
        (|it, root| it.nodes[root].children.push(0), Kind::SharedNode),
        (|it, root| it.nodes[root].children.push(root + 9), Kind::ChildOutOfRange),
        (|it, root| it.nodes[root].bounds.max.x -= 1.0, Kind::BoxTooSmall),
        (|it, _| it.nodes[0].bounds.min.y = f32::NAN, Kind::InvalidBox),
        (|it, _| it.nodes[0].payloads.push(999), Kind::UnknownInstance),
        (|it, _| _ = it.nodes[0].payloads.pop(), Kind::MissingInstance),
        (|it, _| it.nodes[0].payloads.extend_from_within(..1), Kind::DuplicateInstance),
    ];
    for family in Family::ALL.into_iter().filter(|it| it.leaf_size < usize::MAX) {
        for (plant, kind) in defects {
            let mut tree = Grouped::of(&scene(), family);
            let root = tree.nodes.len() - 1;
            plant(&mut tree, root);
            assert_eq!(first_error(&tree, &scene()), Some(kind), "{family:?}");
        }
    }
}

#[test]
fn a_short_leaf_is_one_finding_with_the_files_name_its_row_and_a_ray() {
    let mut tree = Grouped::of(&scene(), Family { padding: 0.25, ..Family::WIDE });
    tree.nodes[3].bounds.max.x -= 0.5;
    let (findings, survey) = (explained(&tree, &scene(), FOREIGN), tree.survey());
    let [finding] = findings.listed() else { panic!("{findings:?}") };
    assert_eq!((finding.kind, finding.node_name()), (Kind::BoxTooSmall, Some(Grouped::name(3))));
    assert!(tree.nodes[3].payloads.contains(&finding.row.unwrap().0) && finding.ray.is_some());
    assert_eq!(findings.flagged_nodes(), [survey.bvh().find(Grouped::name(3)).unwrap()]);
}

#[test]
fn sorted_positions_for_payloads_are_one_finding() {
    for family in [Family::BINARY, Family::WIDE] {
        let mut tree = Grouped::of(&scene(), family);
        let payloads = tree.nodes.iter_mut().flat_map(|node| &mut node.payloads);
        payloads.zip(0..).for_each(|(payload, position)| *payload = position);
        let findings = explained(&tree, &scene(), FOREIGN);
        assert_eq!(Vec::from_iter(findings.counts().clone()), [(Kind::WrongPayloads, 1)]);
    }
}

#[test]
fn a_table_with_six_digits_is_named_and_hides_no_real_defect() {
    let (mut exact, mut printed) = (scene(), scene());
    for (bounds, short) in exact.boxes_mut().iter_mut().zip(printed.boxes_mut()) {
        *bounds = Aabb::new(bounds.min / 7.0, bounds.max / 7.0);
        let print = |corner: Vec3| corner.map(|it| format!("{it:.5e}").parse().unwrap());
        *short = Aabb::new(print(bounds.min), print(bounds.max));
    }
    let mut tree = Grouped::of(&exact, Family::BINARY);
    assert_eq!(first_error(&tree, &printed), Some(Kind::RoundedInstances));
    let tolerant = Strictness::Foreign { tolerance: 0.001 };
    assert_eq!(explained(&tree, &printed, tolerant).first_error(), None);
    tree.nodes[5].bounds.max.x -= 0.0005;
    assert!(explained(&tree, &printed, tolerant).counts().contains_key(&Kind::WrongLeafBox));
}

#[test]
fn spatial_splits_pass_only_when_allowed_and_when_the_pieces_span_the_instance() {
    let mut tree = Grouped::of(&scene(), Family::BINARY);
    for leaf in 0..10 {
        let (mut low, mut high) = (tree.nodes[leaf].clone(), tree.nodes[leaf].clone());
        let middle = low.bounds.min.x.midpoint(low.bounds.max.x);
        (low.bounds.max.x, high.bounds.min.x) = (middle, middle);
        // The root stays last.
        let root = tree.nodes.pop().unwrap();
        tree.nodes[leaf].children = vec![tree.nodes.len(), tree.nodes.len() + 1];
        tree.nodes.extend([low, high, root]);
    }
    assert_eq!(first_error(&tree, &scene()), Some(Kind::SpatialSplits));
    assert_eq!(explained(&tree, &scene(), Strictness::Splits).first_error(), None);
    let high = tree.nodes[0].children[1];
    tree.nodes[high].bounds.max.x -= 0.01;
    let findings = explained(&tree, &scene(), Strictness::Splits);
    assert_eq!(findings.first_error().map(|it| it.kind), Some(Kind::BoxTooSmall));
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn the_verdict_is_that_of_the_definition(
        family in prop::sample::select(&Family::ALL[..]),
        count in 1..40_u32,
        edits in prop::collection::vec((0..7, any::<usize>(), any::<usize>(), -2.0..2.0_f32), 0..3),
    ) {
        let instances = Generator::Uniform.generate(count, 1);
        let mut tree = Grouped::of(&instances, family);
        let nodes = tree.nodes.len();
        for (edit, node, other, amount) in edits {
            let (node, row) = (&mut tree.nodes[node % nodes], other as u32 % (count + 1));
            match edit {
                0 => node.bounds.min[other % 3] += amount,
                1 => node.bounds.max[other % 3] += amount,
                2 => node.children.push(other % (nodes + 1)),
                3 if node.children.len() > 1 => _ = node.children.pop(),
                4 => node.payloads.push(row),
                5 => node.payloads.iter_mut().take(1).for_each(|it| *it = row),
                _ => node.children.reverse(),
            }
        }
        let truth = (instances.boxes(), family.padding == 0.0);
        let mut rows = rows_if_right(&tree, nodes - 1, truth, &mut vec![false; nodes]);
        rows.iter_mut().for_each(|rows| rows.sort_unstable());
        let is_right = rows.is_some_and(|rows| rows.into_iter().eq(0..count));
        prop_assert_eq!(first_error(&tree, &instances).is_none(), is_right);
    }
}
