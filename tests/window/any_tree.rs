//! The viewport and the panes on wide trees and large leaves.

use std::path::Path;

use egui::Key;
use glam::{DVec2, Vec3};
use tlascope::scene::{Generator, InstanceSet};
use tlascope::tlas::{Aabb, Bvh, BvhDraft, BytePlace, NodeContents, NodeName};
use tlascope::viz::{Camera, Filter, Show, View};

use crate::driver::Driver;
use crate::viewport::{Drawable, framing};

/// Unit cubes along x, one side apart.
fn cubes(count: u8) -> Vec<Aabb> {
    let corner = |place: u8| Vec3::X * 2.0 * f32::from(place);
    (0..count).map(|place| Aabb::new(corner(place), corner(place) + 1.0)).collect()
}

fn slot(slot: u8) -> NodeName {
    NodeName { address: 0, slot: Some(slot) }
}

/// A root with no stored box, and these leaves in its slots.
fn one_level(leaves: &[(Aabb, Vec<u32>)]) -> Bvh {
    let mut draft = BvhDraft::default();
    let slots = Vec::from_iter((0..leaves.len() as u8).map(slot));
    draft.add(0.into(), BytePlace::default(), None, NodeContents::Children(&slots));
    for (&name, (bounds, payloads)) in slots.iter().zip(leaves) {
        draft.add(name, BytePlace::default(), Some(*bounds), NodeContents::Instances(payloads));
    }
    draft.finish(Some(0.into()), false)
}

fn leaf_of(boxes: &[Aabb], rows: std::ops::Range<usize>) -> (Aabb, Vec<u32>) {
    (Aabb::around(&boxes[rows.clone()]), rows.map(|row| row as u32).collect())
}

fn whole_view(drawable: &Drawable) -> View {
    framing(&drawable.tree().extent(), Camera::default())
}

fn name_at(drawable: &Drawable, place: &Aabb, view: &View) -> Option<NodeName> {
    drawable.picked_in(place, &drawable.leaves(), view).map(|node| drawable.0.name(node))
}

#[test]
fn every_instance_of_a_wide_node_picks_its_leaf() {
    let boxes = cubes(10);
    let leaves = Vec::from_iter((0..5).map(|leaf| leaf_of(&boxes, 2 * leaf..2 * leaf + 2)));
    let drawable = Drawable::over(one_level(&leaves), Some(&InstanceSet::new(boxes.clone())));
    let view = whole_view(&drawable);
    for (row, instance) in (0..).zip(&boxes) {
        assert_eq!(name_at(&drawable, instance, &view), Some(slot(row / 2)));
    }
    assert_eq!(drawable.draw_list(&drawable.leaves(), &view, 1_000).boxes(), 10);
    let with_wires = Filter { show: Show::Tree, depths: [0, 1], ..drawable.leaves() };
    assert_eq!(drawable.draw_list(&with_wires, &view, 1_000).boxes(), 10 + 5 + 1);
}

#[test]
fn a_huge_leaf_keeps_to_the_budget_and_opens_in_a_close_view() {
    let instances = Generator::Uniform.generate(50_000, 1);
    let tree = one_level(&[leaf_of(instances.boxes(), 0..50_000)]);
    let drawable = Drawable::over(tree, Some(&instances));
    let (filter, view) = (drawable.leaves(), whole_view(&drawable));
    let coarse = drawable.draw_list(&filter, &view, 2_000);
    assert!((1_900..=2_001).contains(&(coarse.boxes() + coarse.culled)), "{}", coarse.boxes());
    assert!(coarse.merged > 0 && coarse.merged_groups == coarse.merged);
    let pick = coarse.pick(drawable.tree(), &view, DVec2::new(600.0, 400.0)).unwrap();
    assert_eq!(drawable.0.name(pick.node), slot(0));

    let by_x = |a: &&Aabb, b: &&Aabb| a.min.x.total_cmp(&b.min.x);
    let outermost = instances.boxes().iter().min_by(by_x).unwrap();
    let outwards = Camera { yaw: std::f64::consts::FRAC_PI_2, pitch: 0.0, ..Camera::default() };
    let close = drawable.draw_list(&filter, &framing(outermost, outwards), 2_000);
    assert!(close.boxes() > 1 && close.merged == 0, "{} merged", close.merged);
}

#[test]
fn a_large_leaf_of_unknown_instances_hides_nothing() {
    let small = Aabb::new(Vec3::splat(-1.0), Vec3::new(1.0, 2.0, 3.0));
    let large = Aabb::new(Vec3::splat(-20.0), Vec3::splat(20.0));
    let drawable = Drawable::over(one_level(&[(large, vec![0, 1]), (small, vec![2, 3])]), None);
    let view = whole_view(&drawable);
    assert_eq!(drawable.draw_list(&drawable.leaves(), &view, 1_000).boxes(), 2);
    assert_eq!(name_at(&drawable, &small, &view), Some(slot(1)));
}

#[test]
fn an_instance_outside_its_leaf_is_still_drawn() {
    let mut boxes = cubes(2);
    let tree = one_level(&[leaf_of(&boxes, 0..2)]);
    boxes[1] = Aabb::new(Vec3::splat(500.0), Vec3::splat(501.0));
    let drawable = Drawable::over(tree, Some(&InstanceSet::new(boxes.clone())));
    let view = framing(&boxes[1], Camera { pitch: -0.5, yaw: 4.0, ..Camera::default() });
    assert_eq!(name_at(&drawable, &boxes[1], &view), Some(slot(0)));
}

#[test]
fn each_leaf_shows_its_own_part_of_a_split_instance() {
    let mut boxes = cubes(4);
    let [left, right] = [0..2, 2..4].map(|rows| Aabb::around(&boxes[rows]));
    let gaps = [left, right].map(|half| Aabb::new(half.min + Vec3::X, half.max - Vec3::X));
    boxes.push(left.union(&right));
    let tree = one_level(&[(left, vec![0, 1, 4]), (right, vec![2, 3, 4])]);
    let drawable = Drawable::over(tree, Some(&InstanceSet::new(boxes)));
    let picked = gaps.map(|gap| name_at(&drawable, &gap, &whole_view(&drawable)));
    assert_eq!(picked, [Some(slot(0)), Some(slot(1))]);
}

/// What a slot of an 8-wide node holds: a number of instances, or else the next node.
struct Slot {
    x: [u8; 2],
    instances: Option<u8>,
}

/// A node of obvhs's CWBVH, on a grid of unit steps from the origin.
fn wide_node(first_child: u32, first_index: u32, slots: &[Slot]) -> [u8; 80] {
    let (mut node, mut used) = ([0; 80], 0);
    node[12..15].fill(127);
    node[16..20].copy_from_slice(&first_child.to_le_bytes());
    node[20..24].copy_from_slice(&first_index.to_le_bytes());
    for (place, Slot { x, instances }) in slots.iter().enumerate() {
        node[15] |= u8::from(instances.is_none()) << place;
        node[24 + place] = instances.map_or(0x38 + place as u8, |n| ((1 << n) - 1) << 5 | used);
        used += instances.unwrap_or(0);
        for (plane, steps) in [x[0], x[1], 0, 1, 0, 1].into_iter().enumerate() {
            node[32 + 8 * plane + place] = steps;
        }
    }
    node
}

/// Nine cubes under two nodes. Leaf 0.1 is one step too long.
fn write_wide_dump(folder: &Path) {
    let slot = |x, instances| Slot { x, instances };
    let root = [
        slot([0, 5], Some(3)),
        slot([6, 8], Some(1)),
        slot([8, 11], Some(2)),
        slot([12, 17], None),
    ];
    let child = [slot([12, 13], Some(1)), slot([14, 17], Some(2))];
    let nodes = [wide_node(1, 0, &root), wide_node(0, 6, &child)];
    std::fs::write(folder.join("nodes.bin"), nodes.concat()).unwrap();
    let indices = Vec::from_iter((0..9_u32).flat_map(u32::to_le_bytes));
    std::fs::write(folder.join("indices.bin"), indices).unwrap();
    let rows = (0..9).map(|row| format!("cube{row},{},0,0,{},1,1\n", 2 * row, 2 * row + 1));
    let table = format!("name,min_x,min_y,min_z,max_x,max_y,max_z\n{}", String::from_iter(rows));
    std::fs::write(folder.join("input.csv"), table).unwrap();
}

fn open_wide_dump(folder: &Path, more: &[&str]) -> Driver {
    write_wide_dump(folder);
    let nodes = folder.join("nodes.bin");
    Driver::open(&[&[nodes.to_str().unwrap(), "--layout", "obvhs-cwbvh"], more].concat())
}

#[test]
fn the_panes_speak_of_a_wide_dump_in_its_own_terms() {
    let folder = tempfile::tempdir().unwrap();
    let table = folder.path().join("input.csv");
    let mut window = open_wide_dump(folder.path(), &["--against", table.to_str().unwrap()]);
    assert!(!window.has("takes the instances"));
    window.press(Key::ArrowRight);
    for label in ["Node 0", "4 children", "not stored", "0   9 instances"] {
        window.expect_label(label);
    }
    window.press(Key::ArrowRight);
    for label in ["Leaf 0.0", "Its 3 instances", "row 2 · cube2", "conservative"] {
        window.expect_label(label);
    }
    assert!(!window.has("Morton code"));
    for label in ["Leaf 0.1", "Leaf 0.2", "Node 1", "Node 1"] {
        window.press(Key::ArrowDown);
        window.expect_label(label);
    }
    window.expect_label("80  (0x50)");
    window.press(Key::ArrowUp);
    window.expect_label("Leaf 0.2");

    window.enter("Go to node or row", "0.1");
    window.expect_label("+66.7%");
    window.enter("Go to node or row", "0.7");
    window.expect("the root reaches no node 0.7");
    window.enter("Go to node or row", "row 8");
    window.expect_label("Leaf 1.1");

    window.click("Count leaves by size");
    window.expect_label("With 1 instance: 2 in A, 9 in B");
    window.expect_label("With 3 instances: 1 in A, 0 in B");
    window.click("Count nodes by arity");
    window.expect_label("With 2 children: 1 in A, 8 in B");
    window.expect_label("With 4 children: 1 in A, 0 in B");
    window.click("Cost tab");
    window.expect("leaf 0.0   3 instances");
}

#[test]
fn the_selection_keeps_its_name_when_a_reload_drops_a_node() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = open_wide_dump(folder.path(), &[]);
    window.expect("Import a tree takes the instances");
    window.expect("built over A's leaf boxes");
    window.enter("Go to node or row", "1");
    window.expect_label("0.2   2 instances");
    let nodes = folder.path().join("nodes.bin");
    let mut bytes = std::fs::read(&nodes).unwrap();
    // Empties slot 2 of the root.
    bytes[26] = 0;
    std::fs::write(nodes, bytes).unwrap();
    window.press(Key::F5);
    assert!(!window.has("0.2   2 instances"));
    window.expect_label("Node 1");
}
