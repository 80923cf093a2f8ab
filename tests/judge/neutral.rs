//! Trees of every family: right ones pass, and a defect is found once, under the file's own name.

use glam::Vec3;
use tlascope::oracle::{Finding, Kind, Metrics, Strictness, hides_instances, lost_root};
use tlascope::tlas::{Aabb, Row};

use crate::families::{FOREIGN, Family, TestTree, causes, grown, kinds};

#[track_caller]
fn only_cause(tree: &TestTree, kind: Kind, node: usize) -> Finding {
    let (findings, name, family) = (tree.judged(), tree.nodes[node].name, tree.family);
    let [only] = causes(&findings)[..] else { panic!("{family:?}: {findings:#?}") };
    assert_eq!((only.kind, only.node_name()), (kind, Some(name)), "{family:?}: {only:?}");
    assert_eq!(only.byte_offset, Some(16 * u64::from(name.address)));
    assert!(kind == Kind::CutOff || only.message.contains(&name.to_string()), "{only:?}");
    assert!(findings.flagged_nodes().contains(&only.node_in(tree.survey().bvh()).unwrap()));
    only.clone()
}

fn each_family() -> impl Iterator<Item = TestTree> {
    Family::ALL.into_iter().map(|family| TestTree::of(family, 72))
}

#[test]
fn right_trees_pass_with_and_without_their_instances() {
    for (family, count) in Family::ALL.into_iter().flat_map(|it| [1, 2, 7, 73].map(|n| (it, n))) {
        let tree = TestTree::of(family, count);
        assert_eq!(tree.judged().first_error(), None, "{family:?} {count}");
        assert_eq!(tree.judged_alone(family.strictness()).first_error(), None, "{family:?}");
        assert_eq!(hides_instances(&tree.survey(), family == Family::Splits), None);
        assert!(Metrics::of(&tree.survey()).sah.is_some());
        let gaps = family.strictness().not_checked(&tree.survey());
        assert_eq!(gaps.len(), usize::from(family == Family::Splits));
    }
}

#[test]
fn a_box_that_is_one_bit_short_names_the_row_and_has_a_witness() {
    for right in each_family() {
        for node in [0, right.parent(0)] {
            let mut tree = right.clone();
            tree.bounds(node).min.z = 0.0_f32.next_up();
            if (tree.family, node) == (Family::Single, 0) {
                assert_eq!(only_cause(&tree, Kind::WrongLeafBox, node).row, Some(Row(0)));
                continue;
            }
            if (tree.family, node) == (Family::Splits, 0) {
                // Clipping may lose a few bits.
                tree.bounds(node).min.z = 1e-5;
            }
            let finding = only_cause(&tree, Kind::BoxTooSmall, node);
            let (row, ray) = (finding.row.unwrap(), finding.ray.unwrap());
            assert!(finding.message.contains(&format!("row {row}")), "{finding:?}");
            assert!(ray.entry(&tree.instances.boxes()[row.get()]).is_some());
            assert!(ray.entry(tree.bounds(node)).is_none());
        }
    }
}

#[test]
fn an_instance_that_moved_out_of_all_its_ancestors_is_one_finding() {
    for mut tree in each_family() {
        tree.instances.boxes_mut()[1] = Aabb::new(Vec3::splat(-9.0), Vec3::splat(-8.0));
        let finding = match tree.family {
            Family::Single => only_cause(&tree, Kind::WrongLeafBox, 1),
            _ => only_cause(&tree, Kind::BoxTooSmall, 0),
        };
        assert_eq!(finding.row, Some(Row(1)));
    }
}

#[test]
fn a_loose_box_is_an_error_only_where_boxes_are_exact() {
    for right in each_family() {
        let mut tree = right.clone();
        let node = tree.parent(0);
        tree.bounds(node).max.x += 1.5;
        if matches!(tree.family, Family::Conservative | Family::Splits) {
            // The next node along x covers the extra room.
            let findings = tree.judged();
            let [note] = findings.listed() else { panic!("{findings:#?}") };
            assert_eq!((note.kind, note.node_name()), (Kind::Padding, Some(tree.nodes[node].name)));
            let padding = if tree.family == Family::Splits { "is 1.5," } else { "is 1.625," };
            assert!(note.message.contains(padding) && note.message.contains("% to the SAH"));
            continue;
        }
        only_cause(&tree, Kind::LooseBox, node);
        assert_eq!(tree.judged_as(Strictness::Foreign { tolerance: 1.5 }).listed(), []);
        let mut tree = right;
        tree.bounds(0).max.x += 0.5;
        let is_single = tree.family == Family::Single;
        only_cause(&tree, if is_single { Kind::WrongLeafBox } else { Kind::LooseBox }, 0);
    }
}

#[test]
fn broken_links_and_invalid_boxes() {
    for right in each_family() {
        let (parent, last) = (right.parent(0), right.parent(15));
        let planted = |damage: &dyn Fn(&mut TestTree)| {
            let mut tree = right.clone();
            damage(&mut tree);
            tree
        };
        only_cause(&planted(&|it| it.nodes[parent].children[0] = it.root), Kind::Cycle, parent);
        only_cause(&planted(&|it| it.nodes[parent].children[0] = 15), Kind::SharedNode, parent);
        only_cause(&planted(&|it| it.nodes[last].children.push(15)), Kind::SharedNode, last);
        let unreadable = planted(&|it| it.nodes[0].problem = Some("its count is negative"));
        let finding = only_cause(&unreadable, Kind::ChildOutOfRange, parent);
        assert!(finding.message.ends_with("its count is negative"));
        let past = Some("it lies past the end of the file");
        let cut = planted(&|it| it.nodes[9..16].iter_mut().for_each(|node| node.problem = past));
        only_cause(&cut, Kind::CutOff, last);
        assert_eq!(
            kinds(&planted(&|it| it.nodes[it.root].problem = past).judged()),
            [Kind::BadRoot]
        );
        let nan = planted(&|it| it.bounds(0).max.y = f32::NAN);
        assert!(only_cause(&nan, Kind::InvalidBox, 0).message.contains("row 0"));
    }
}

#[test]
fn instances_that_are_unknown_repeated_or_lost() {
    for right in each_family() {
        let first = right.nodes[0].payloads[0];
        for (payload, kind) in [(999, Kind::UnknownInstance), (first, Kind::DuplicateInstance)] {
            let mut tree = right.clone();
            tree.nodes[0].payloads.push(payload);
            only_cause(&tree, kind, 0);
        }
        let mut tree = right.clone();
        tree.nodes[0].payloads.push(71);
        let is_split = tree.family == Family::Splits;
        only_cause(&tree, if is_split { Kind::BoxTooSmall } else { Kind::DuplicateInstance }, 0);

        let mut tree = right;
        tree.nodes[0].payloads.remove(0);
        if is_split {
            assert_eq!(only_cause(&tree, Kind::BoxTooSmall, 1).row, Some(Row(0)));
            tree.nodes[1].payloads.remove(0);
        }
        assert_eq!(kinds(&tree.judged()), [Kind::MissingInstance], "{:?}", tree.family);
    }
}

#[test]
fn leaves_with_no_box_are_held_to_their_parents() {
    let mut tree = TestTree::of(Family::Multi, 24);
    tree.nodes[..8].iter_mut().for_each(|leaf| leaf.bounds = None);
    assert_eq!(tree.judged().listed(), []);
    assert_eq!(tree.judged_alone(FOREIGN).listed(), []);
    tree.bounds(8).min.x = 0.5;
    assert_eq!(only_cause(&tree, Kind::BoxTooSmall, 8).row, Some(Row(0)));
}

#[test]
fn a_lost_root_is_found_and_spare_capacity_is_not_blamed() {
    for right in each_family() {
        let mut tree = right.clone();
        tree.root = tree.parent(0);
        let finding = lost_root(&tree.survey()).expect("a lost root");
        assert_eq!(finding.node_name(), Some(right.nodes[right.root].name));

        let mut tree = right;
        let zero = Aabb::new(Vec3::ZERO, Vec3::ZERO);
        tree.add(zero, &[0], &[]);
        tree.add(zero, &[], &[tree.root, tree.root]);
        let stale = Vec::from_iter((0..200).map(|payload| tree.add(zero, &[payload], &[])));
        tree.add(grown(zero, 1.0), &[], &stale);
        assert_eq!(lost_root(&tree.survey()), None, "{:?}", tree.family);
    }
}

#[test]
fn huge_leaves_wide_nodes_and_long_chains_take_linear_time() {
    const COUNT: u32 = 200_000;
    for family in [Family::Multi, Family::Conservative, Family::Splits] {
        let mut bare = TestTree::of(family, 1);
        bare.nodes.clear();
        bare.instances = crate::cubes(std::iter::repeat_n(0.0, COUNT as usize));
        let (cube, rows) = (bare.instances.boxes()[0], Vec::from_iter(0..COUNT));

        let mut chain = bare.clone();
        chain.add(cube, &rows, &[]);
        (0..COUNT as usize).for_each(|below| chain.root = chain.add(cube, &[], &[below]));
        assert_eq!(chain.judged().listed(), []);

        let mut wide = bare;
        let leaves = Vec::from_iter(rows.iter().map(|&row| wide.add(cube, &[row], &[])));
        wide.root = wide.add(cube, &[], &leaves.repeat(2));
        assert_eq!(wide.judged().counts()[&Kind::SharedNode], COUNT as usize);
        let tree = wide.survey();
        assert_eq!(tree.children(tree.root().unwrap()).count(), COUNT as usize);
    }
}
