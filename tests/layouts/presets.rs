//! Each preset against a tree that was written in its format.

use std::path::Path;

use tlascope::formats::{Buffers, NOT_DECODED, PRESETS};
use tlascope::oracle::Survey;
use tlascope::tlas::{NodeIndex, NodeName};

use crate::support::{assert_same, boxes, buffers, nodes, preset};
use crate::writer::{Tree, encode, size, write};

#[test]
fn every_preset_reads_back_what_was_written() {
    // The last is large enough for several threads.
    for boxes in [1, 2, 7, 100, 5000].map(boxes) {
        for name in PRESETS.iter().map(|preset| preset.name) {
            let tree = Tree::for_preset(name, &boxes);
            assert_same(&preset(name).decode(&encode(name, &tree)).unwrap(), &tree, name);
        }
    }
}

#[test]
fn no_bytes_are_an_empty_tree() {
    for name in PRESETS.iter().map(|preset| preset.name) {
        let empty = write(name, &boxes(1)).into_keys().map(|name| (name, [].into()));
        let bvh = preset(name).decode(&Buffers::from_iter(empty)).unwrap();
        assert_eq!((bvh.root(), bvh.node_count()), (None, 0), "{name}");
    }
}

#[test]
fn every_file_is_a_preset_with_a_summary_and_a_row_in_the_manual() {
    let project = Path::new(env!("CARGO_MANIFEST_DIR"));
    assert_eq!(project.join("assets/layouts").read_dir().unwrap().count(), PRESETS.len());
    assert!(PRESETS.is_sorted_by(|a, b| a.name < b.name));
    let manual = std::fs::read_to_string(project.join("docs/layouts.md")).unwrap();
    for preset in PRESETS {
        assert!(preset.summary().ends_with('.'), "{}", preset.name);
        assert!(manual.contains(&format!("| `{}` |", preset.name)), "{}", preset.name);
    }
}

#[test]
fn nodes_keep_the_names_and_places_of_the_file() {
    let decode = |name| preset(name).decode(&write(name, &boxes(12))).unwrap();
    let bvh = decode("tinybvh");
    assert_eq!(bvh.byte_place(bvh.find(2.into()).unwrap()), (None, 64));

    let bvh = decode("jolt-mesh");
    assert_eq!(bvh.name(bvh.root().unwrap()), 14.into());
    let slot = bvh.find(NodeName { address: 14, slot: Some(3) }).unwrap();
    assert_eq!((bvh.payloads(slot).len(), bvh.byte_place(slot)), (3, (None, 56)));

    let bvh = decode("tinybvh-gpu");
    assert!(nodes(&bvh).all(|node| bvh.has_stored_box(node) == (Some(node) != bvh.root())));
}

#[test]
fn a_root_from_a_buffer_leaves_the_other_records_as_spare() {
    let tree = Tree::for_preset("warp", &boxes(20));
    let mut arrays = encode("warp", &tree);
    arrays.extend(buffers(&[("root", &[2])]));
    let bvh = preset("warp").decode(&arrays).unwrap();
    assert_same(&bvh, &tree.children[1], "warp");
    assert_eq!(nodes(&bvh).filter(|&node| bvh.exists(node)).count(), size(&tree) as usize);
    assert_eq!(bvh.links(NodeIndex(0)), [NodeIndex(1), NodeIndex(2)]);
}

#[test]
fn a_spare_record_takes_the_box_that_its_spare_parent_holds() {
    let tree = Tree::for_preset("tinybvh-gpu", &boxes(20));
    let text = format!("{}fn root() {{ 2 }}", preset("tinybvh-gpu").text());
    let bvh = crate::support::decode(&text, &encode("tinybvh-gpu", &tree)).unwrap();
    let lost = bvh.find(1.into()).unwrap();
    assert!(bvh.has_stored_box(lost));
    assert_eq!(bvh.bounds(lost), &tree.children[0].bounds);
}

#[test]
fn pbrt_without_indices_gives_positions() {
    let mut arrays = write("pbrt-v4", &boxes(20));
    arrays.remove("indices");
    let tree = Survey::of(preset("pbrt-v4").decode(&arrays).unwrap());
    assert!(tree.leaves().iter().flat_map(|&leaf| tree.payloads(leaf)).copied().eq(0..20));
}

#[test]
fn a_preview_is_the_top_of_the_tree() {
    for name in PRESETS.iter().map(|preset| preset.name) {
        let (layout, arrays) = (preset(name), write(name, &boxes(300)));
        let (whole, top) =
            (layout.decode(&arrays).unwrap(), layout.decode_first(&arrays, 20).unwrap());
        let mut order = Vec::from_iter(whole.root());
        for next in 0..20 {
            order.extend(whole.links(order[next]));
            assert!(top.find(whole.name(order[next])).is_some(), "{name}");
        }
        assert_eq!(top.node_count(), order.len(), "{name}");
        let problems = Vec::from_iter(nodes(&top).filter_map(|node| top.problem(node)));
        assert_eq!(problems, vec![NOT_DECODED; order.len() - 20], "{name}");
    }
}
