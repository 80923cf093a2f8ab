//! The import dialog, and layouts in the window.

use std::path::{Path, PathBuf};

use tlascope::app::Side;
use tlascope::formats::PRESETS;
use tlascope::oracle::lbvh;
use tlascope::scene::Generator;

use crate::driver::Driver;
use crate::writer::write;

const SCENE: &str = "gen:uniform,n=60,seed=1";

/// Returns the path of the nodes.
fn dump(folder: &Path, preset: &str) -> PathBuf {
    for (name, bytes) in write(preset, Generator::Uniform.generate(60, 1).boxes()) {
        std::fs::write(folder.join(format!("{name}.bin")), bytes).unwrap();
    }
    folder.join("nodes.bin")
}

fn layout_of(window: &Driver, side: Side) -> String {
    window.0.state().report(side).unwrap().dump.as_ref().unwrap().layout.to_string()
}

#[test]
fn a_tree_is_previewed_under_each_layout_and_then_opened() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Driver::open(&["gen:grid,n=8"]);
    window.click("File");
    window.click("Import a tree…");
    window.drop_file(&dump(folder.path(), "tinybvh"));
    window.expect("tinybvh fits");
    window.expect("Node 0: at byte 0, children");

    window.click("Preset");
    window.click("bullet");
    window.expect("make no sense");
    window.click("Preset");
    window.click("auto");
    window.click("Edit what was found");
    window.expect("They read as a tree.");
    window.enter("Instances", SCENE);
    window.click("Open");
    window.expect("✓ Valid");
    assert_eq!(layout_of(&window, Side::A), "tinybvh");

    // The layout was that file's, so one of ours keeps its own format.
    let ours = folder.path().join("ours.tlas");
    std::fs::write(&ours, lbvh::build(&Generator::Uniform.generate(60, 1)).to_bytes()).unwrap();
    window.drop_file(&ours);
    assert!(window.0.state().report(Side::A).unwrap().passed());
    assert!(layout_of(&window, Side::A).starts_with("header=4"));
}

#[test]
fn a_mistake_in_the_editor_gives_its_line_cannot_be_opened_and_is_kept() {
    let folder = tempfile::tempdir().unwrap();
    let nodes = dump(folder.path(), "tinybvh");
    let mut window = Driver::open(&[nodes.to_str().unwrap(), "--layout", "auto"]);
    window.click("File");
    window.click("Import a tree…");
    window.enter("Layout text", "fn node(n) { leaf( }");
    window.expect("line 1");
    window.click("Open");
    window.expect("First nodes");

    window.click("Close");
    window.click("File");
    window.click("Import a tree…");
    window.expect("line 1");
    window.click("Preset");
    window.click("tinybvh");
    assert!(!window.has("line 1"));
    window.click("Back to mine");
    window.expect("line 1");
}

#[test]
fn each_side_has_its_layout_and_a_saved_layout_file_is_read_again() {
    let [a, b] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let (nodes_a, nodes_b) = (dump(a.path(), "tinybvh"), dump(b.path(), "obvhs-cwbvh"));
    let (layout, text) =
        (a.path().join("mine.rhai"), PRESETS.iter().find(|it| it.name == "tinybvh").unwrap().text);
    std::fs::write(&layout, text).unwrap();
    let [nodes_a, nodes_b, file] = [&nodes_a, &nodes_b, &layout].map(|path| path.to_str().unwrap());
    let mut window = Driver::open(&[
        nodes_a,
        "--layout",
        file,
        "--against",
        SCENE,
        "--versus-dump",
        nodes_b,
        "--versus-layout",
        "auto",
    ]);
    window.expect("✓ Valid");
    assert_eq!(Side::BOTH.map(|side| layout_of(&window, side)), ["mine.rhai", "obvhs-cwbvh"]);
    std::fs::write(&layout, text.replace("f32x3(16)", "f32x3(12)")).unwrap();
    window.wait_for("wrong-layout");
}
