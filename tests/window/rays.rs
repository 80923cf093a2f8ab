//! Rays and moving scenes in the window.

use std::path::PathBuf;

use egui::{Key, Pos2};
use egui_kittest::kittest::Queryable;
use tlascope::oracle::lbvh;
use tlascope::scene::Generator;
use tlascope::tlas::Tlas;

use crate::driver::Driver;

const SCENE: &str = "gen:uniform,n=17,seed=1";

fn middle_of_a(window: &Driver) -> Pos2 {
    window.0.get_by_label("Viewport A").rect().center()
}

/// A dump of the scene's right tree, once `damage` has been done to it.
fn dump(folder: &tempfile::TempDir, damage: impl FnOnce(&mut Tlas)) -> PathBuf {
    let mut tlas = lbvh::build(&Generator::Uniform.generate(17, 1));
    damage(&mut tlas);
    let path = folder.path().join("wrong.tlas");
    std::fs::write(&path, tlas.to_bytes()).unwrap();
    path
}

fn assert_idle(window: &mut Driver) {
    window.settle();
    window.0.run();
    window.0.step();
    assert!(!window.0.ctx.has_requested_repaint(), "{:?}", window.0.ctx.repaint_causes());
}

#[test]
fn every_mode_says_what_its_colours_mean_and_then_rests() {
    let mut window = Driver::open(&[SCENE]);
    window.expect("Mean ray");
    for words in ["nodes a pixel", "nodes visited 0", "stack depth 0", "A visits", "Morton order"] {
        window.press(Key::R);
        window.expect(words);
        assert_idle(&mut window);
    }
}

#[test]
fn a_clicked_pixel_is_walked_step_by_step() {
    let mut window = Driver::open(&["gen:identical,n=2"]);
    window.press(Key::R);
    window.click_at(middle_of_a(&window));
    window.expect("The ray hits row 0  ·  3 nodes tested  ·  stack depth 1");
    window.expect("Step 1: node 0 entered");
    (0..3).for_each(|_| window.press(Key::K));
    window.expect("Step 4: node 2 pushed");
    window.click_containing("now too far");
    window.expect("Step 6: node 2 popped");
    window.click("Any hit");
    window.expect("Step 5: node 1 hit");
    window.press(Key::Escape);
    window.expect("Click a pixel in the viewport");
}

#[test]
fn a_too_small_box_has_a_witness_and_fails_the_gate() {
    let folder = tempfile::tempdir().unwrap();
    let path = dump(&folder, |tlas| tlas.nodes[0].bounds.max.x -= 0.01);
    let mut window = Driver::open(&[path.to_str().unwrap(), "--against", SCENE]);
    window.click_containing("box-too-small");
    window.click("Rays tab");
    window.expect("The ray hits nothing");
    window.expect("Step 1: node 0 missed");

    window.enter("Gate rays", "400");
    window.click("Run the A/B gate");
    window.click_containing("wrong answer");
    window.expect("ray-disagreement");
}

#[test]
fn a_cycle_shows_as_rays_that_did_not_finish() {
    let folder = tempfile::tempdir().unwrap();
    let path = dump(&folder, |tlas| (tlas.nodes[0].child_1, tlas.nodes[0].child_2) = (0, 0));
    let mut window = Driver::open(&[path.to_str().unwrap()]);
    window.press(Key::R);
    window.expect("did not finish");
    window.click_at(middle_of_a(&window));
    window.expect("The ray runs out of stack");
}

#[test]
fn the_gate_follows_the_trees_and_a_short_stack_is_an_error() {
    let mut window = Driver::open(&["gen:identical,n=4", "--rays", "200"]);
    window.click("Rays tab");
    window.expect("A and B agree on 200 rays");
    window.expect("needs 2: fits");
    window.enter("Stack size", "1");
    window.expect("needs 2: 1 too many");
    window.expect("2 errors");
    window.expect("A and B agree on 200 rays");
}

#[test]
fn a_scene_steps_plays_pauses_and_rewinds() {
    let mut window = Driver::open(&[SCENE]);
    window.press(Key::B);
    window.press(Key::B);
    window.expect("Frame 2  ·");
    window.expect_label("frame 2");
    window.expect("Uploaded");

    window.click("Judge every frame");
    window.0.key_press(Key::V);
    window.wait_for("Frame 9  ·");
    window.press(Key::V);
    window.expect("Valid");
    assert_idle(&mut window);

    window.click("Rewind");
    assert!(!window.has("Uploaded"));
    window.press(Key::B);
    window.press(Key::Comma);
    assert!(!window.has("Uploaded"), "another N is another scene");
}

#[test]
fn playback_stops_on_a_bad_frame_which_shrinks_to_a_fixture() {
    let mut window = Driver::open(&["gen:line,n=150", "--fault", "midpoint-split"]);
    window.click("Motion tab");
    window.expect("Valid");
    window.click("Judge every frame");
    window.press(Key::V);
    window.expect("is bad in A");
    window.expect_label("Save fixture…");
    window.press(Key::F8);
    window.expect("Shrunk to");
}

#[test]
fn a_large_leaf_is_walked_itself_and_traced_as_a_copy() {
    let folder = tempfile::tempdir().unwrap();
    let [a, b, c, d, e, f] = Generator::Identical.generate(3, 1).boxes()[0].to_bits();
    let path = folder.path().join("nodes.bin");
    std::fs::write(&path, bytemuck::cast_slice(&[a, b, c, 0, d, e, f, 3])).unwrap();
    std::fs::write(folder.path().join("indices.bin"), bytemuck::cast_slice(&[2, 0, 1])).unwrap();
    let options = ["--layout", "tinybvh", "--against", "gen:identical,n=3,seed=1", "--rays", "200"];
    let mut window = Driver::open(&[&[path.to_str().unwrap()], &options[..]].concat());
    window.click("Topology tab");
    window.expect("A 0: 3 instances, reshaped");

    window.press(Key::R);
    window.expect("traced in a binarised copy of A");
    window.click_at(middle_of_a(&window));
    window.expect("The ray hits row 2  ·  1 node and 3 instances tested");
    window.press(Key::K);
    window.expect("Step 2: row 2 in leaf 0 hit");
    window.expect("A and B agree on 200 rays");
    window.expect("Traced in a binarised copy of A");
}
