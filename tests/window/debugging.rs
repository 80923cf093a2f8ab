//! From a wrong build to a small fixture.

use std::path::{Path, PathBuf};

use egui::Key;

use crate::driver::Driver;

/// A window on the shaders in a folder, with the path and the text of one of them.
fn editing_emit(folder: &Path) -> (Driver, PathBuf, String) {
    tlascope::case::shader_folder::export(folder).unwrap();
    let emit = folder.join("emit.wgsl");
    let original = std::fs::read_to_string(&emit).unwrap();
    (Driver::open(&["gen:uniform,n=17", "--shaders", folder.to_str().unwrap()]), emit, original)
}

#[test]
fn the_passes_pane_opens_at_the_first_wrong_pass() {
    let mut window = Driver::open(&["gen:identical,n=9", "--fault", "midpoint-split"]);
    window.click("Passes tab");
    for text in ["✓  scatter 3", "✗  emit", "✗ nodes", "≠"] {
        window.expect(text);
    }
    window.click_containing("Next mismatch");
    window.click_containing("✓  scatter 3");
    window.expect("It wrote what the oracle does");
    assert!(!window.has("Next mismatch"));
}

#[test]
fn a_healthy_build_is_traced_on_demand_and_survives_a_race_hunt() {
    let mut window = Driver::open(&["gen:uniform,n=17"]);
    window.click("Passes tab");
    window.expect("✓  ");
    assert!(!window.has("✗"));
    window.enter("Builds in a race hunt", "20");
    window.press(Key::F7);
    window.expect("A: 0 of 20 builds were wrong");
    window.press(Key::Num2);
    window.expect("built here on the GPU");
}

#[test]
fn a_hunt_from_the_command_line_leaves_side_b_alone() {
    let window = Driver::open(&["gen:uniform,n=17", "--repeat", "20"]);
    window.expect("A: 0 of 20 builds were wrong");
    assert!(!window.has("B: 0 of 20"));
}

#[test]
fn a_failed_cell_of_the_sweep_opens_and_shrinks_to_a_fixture_that_replays() {
    let mut window = Driver::open(&["gen:grid,n=2", "--fault", "midpoint-split"]);
    window.0.key_press(Key::F6);
    window.wait_for("identical, N = 33 failed");
    window.0.key_press_modifiers(egui::Modifiers::COMMAND, Key::Period);
    window.settle();
    window.expect("sort, N = 17 passed");
    window.click_containing("identical, N = 33 failed");
    window.expect_label("33");

    window.press(Key::F8);
    window.expect("Shrunk to");
    window.expect("Stored tree");
    window.expect("Byte offset");
    window.click("Builder of A");
    window.click("Replay");
    window.expect("A has the fault midpoint-split planted");
    assert!(!window.has("Valid"));
}

#[test]
fn a_caught_race_opens_at_its_node_and_is_forgotten_once_the_shader_is_mended() {
    let folder = tempfile::tempdir().unwrap();
    let (mut window, emit, original) = editing_emit(folder.path());
    window.click("Passes tab");
    window.enter("Builds in a race hunt", "20");
    window.press(Key::F7);
    window.expect("A: 0 of 20 builds were wrong");

    // Node 7 goes wrong only where its memory held all ones, as some poison does.
    let stale = "Box(vec3(UNVISITED), vec3(select(UNVISITED, 0x50000000u, i == 7u && nodes[node_word(i, 6u)] == NO_NODE)))";
    std::fs::write(&emit, original.replace("Box(vec3(UNVISITED), vec3(UNVISITED))", stale))
        .unwrap();
    window.wait_until(|window| !window.has("A: 0 of 20"));
    assert!(!window.has("A: 0 of 20"), "that hunt was of other shaders");
    window.settle();
    window.press(Key::F7);
    window.expect("of 20 builds were wrong");
    window.expect_label("Node 7");
    window.expect("has an error");

    std::fs::write(&emit, original).unwrap();
    window.wait_for("✓ Valid");
    assert!(!window.has("builds were wrong") && !window.has("has an error"));
}

#[test]
fn a_shader_that_does_not_compile_leaves_the_last_good_tree_and_no_pass() {
    let folder = tempfile::tempdir().unwrap();
    let (mut window, emit, original) = editing_emit(folder.path());
    window.expect("✓ Valid");

    std::fs::write(&emit, format!("nonsense\n{original}")).unwrap();
    window.wait_for("A shows its last good build");
    window.expect("emit.wgsl:1");
    window.expect("Viewport A");
    assert!(!window.has("✓ Valid") && !window.has("There is no tree"));
}
