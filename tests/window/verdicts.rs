//! The window shows green only for what it has checked, as that is now, and loses no work.

use std::path::{Path, PathBuf};

use egui::Key;
use tlascope::app::{Launch, Side};
use tlascope::oracle::lbvh;
use tlascope::scene::Generator;

use crate::driver::{Driver, edit};

const CLIMB: &str = "MAX_CLIMB = 64u";

fn break_refit(folder: &Path) -> String {
    edit(folder, "refit.wgsl", CLIMB, "MAX_CLIMB = 1u")
}

fn mend_refit(folder: &Path) {
    edit(folder, "refit.wgsl", CLIMB, CLIMB);
}

fn dump(folder: &Path, count: u32, is_broken: bool) -> PathBuf {
    let mut tree = lbvh::build(&Generator::Clusters.generate(count, 1));
    tree.nodes[0].bounds.max.x -= if is_broken { 1.0 } else { 0.0 };
    let path = folder.join(format!("{count}-{is_broken}.tlas"));
    std::fs::write(&path, tree.to_bytes()).unwrap();
    path
}

#[test]
fn a_shrunk_case_keeps_the_users_shaders_and_outlives_the_window() {
    let (shaders, kept) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let launch = Driver::launch(&["gen:uniform,n=17", "--shaders", &break_refit(shaders.path())]);
    let mut window = Driver::on(Launch { shrunk_folder: Some(kept.path().into()), ..launch });
    window.settle();
    window.press(Key::F8);
    window.expect("It is kept as");
    let shrunk = window.0.state().report(Side::A).unwrap();
    assert!(shrunk.case.instances.len() < 17 && !shrunk.passed() && shrunk.passes.is_some());
    mend_refit(shaders.path());
    window.wait_for("✓ Valid");

    // Through a stored tree and on to another scene, the shaders are still the user's.
    break_refit(shaders.path());
    window.click("Builder of A");
    window.click("Stored tree");
    window.click("Scene");
    window.click("Clusters");
    window.expect("Shaders in");
    assert!(!window.0.state().report(Side::A).unwrap().passed());
    drop(window);
    assert!(kept.path().join("shrunk-1.case.json").is_file());
}

#[cfg(unix)]
#[test]
fn saves_are_noticed_behind_a_link_and_in_a_folder_that_was_replaced() {
    let desk = tempfile::tempdir().unwrap();
    let (real, watched) = (desk.path().join("real"), desk.path().join("watched"));
    mend_refit(&real);
    std::fs::create_dir(&watched).unwrap();
    std::os::unix::fs::symlink(real.join("refit.wgsl"), watched.join("refit.wgsl")).unwrap();
    let mut window = Driver::open(&["gen:uniform,n=17", "--shaders", watched.to_str().unwrap()]);
    window.expect("✓ Valid");
    break_refit(&real);
    window.wait_for("✗ pass-mismatch");
    std::fs::remove_dir_all(&watched).unwrap();
    window.wait_for("A not judged");
    mend_refit(&watched);
    window.wait_for("✓ Valid");
}

#[test]
fn playback_does_not_hide_the_errors_of_the_still_scene() {
    let desk = tempfile::tempdir().unwrap();
    let table = desk.path().join("inverted.csv");
    std::fs::write(&table, "0,0,0,1,1,1\n2,0,0,3,1,1\n5,0,0,4,1,1\n").unwrap();
    let mut window = Driver::open(&[table.to_str().unwrap()]);
    window.press(Key::B);
    assert!(!window.0.state().report(Side::A).unwrap().passed() && !window.has("✓ Valid"));
}

#[test]
fn stepping_n_to_where_no_edit_is_used_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let shaders = edit(folder.path(), "refit.wgsl", "//", "// ");
    let mut window = Driver::open(&["gen:uniform,n=1", "--shaders", &shaders]);
    window.expect("✓ Valid");
    window.press(Key::Comma);
    window.expect("refit.wgsl is overridden, but the builder gpu-staged does not use it at this N");
    window.expect("A not judged");
}

#[test]
fn playback_does_not_take_the_place_of_a_dump() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Driver::open(&[dump(folder.path(), 30, true).to_str().unwrap()]);
    for key in [Key::B, Key::V] {
        window.press(key);
        window.expect("Playback would replace A (Stored tree)");
        window.expect("✗ 1 error");
    }
}

#[test]
fn a_dump_of_other_instances_is_called_that_and_goes_with_its_scene() {
    let folder = tempfile::tempdir().unwrap();
    let b = dump(folder.path(), 30, false);
    let mut window =
        Driver::open(&["gen:clusters,n=30", "--versus-dump", b.to_str().unwrap(), "--rays", "100"]);
    assert!(!window.has("different instances"));
    window.click("Rays tab");
    window.expect("A and B agree");
    window.press(Key::Period);
    window.expect("A and B hold different instances (31 in A and 30 in B)");
    assert!(!window.has("error") && !window.has("✓ Valid"));

    window.click_containing("Scene");
    window.click("Classroom");
    window.expect("✓ Valid");
    assert_eq!(window.0.state().report(Side::B).unwrap().case.builder_name(), "legacy");
}

#[test]
fn a_sweep_is_out_of_date_once_its_shaders_change() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Driver::open(&["gen:uniform,n=17", "--shaders", &break_refit(folder.path())]);
    window.0.key_press(Key::F6);
    window.wait_for("uniform, N = 9 failed");
    window.0.key_press_modifiers(egui::Modifiers::COMMAND, Key::Period);
    window.settle();
    window.expect("uniform, N = 0 uses none of the edited files");
    window.press(Key::Period);
    assert!(!window.has("Out of date"));
    mend_refit(folder.path());
    window.wait_for("✓ Valid");
    window.expect("Out of date");
}

#[cfg(unix)]
#[test]
fn a_side_that_is_still_building_is_not_valid_and_cancelling_stops_its_program() {
    let folder = tempfile::tempdir().unwrap();
    let (tree, script) = (dump(folder.path(), 30, false), folder.path().join("build.sh"));
    let text = format!("[ $(wc -l < \"$1\") = 31 ] || sleep 600; cp '{}' \"$2\"", tree.display());
    std::fs::write(&script, text).unwrap();
    let command = format!("sh '{}'", script.display());
    let mut window =
        Driver::open(&["gen:clusters,n=30", "--builder-cmd", &command, "--deadline", "600"]);
    window.expect("✓ Valid");

    window.0.key_press(Key::Period);
    window.0.step();
    assert!(!window.has("✓ Valid") && window.0.state().report(Side::A).is_err());
    window.wait_for("B valid, A building…");
    window.0.key_press_modifiers(egui::Modifiers::COMMAND, Key::Period);
    window.settle();
    window.press(Key::Comma);
    window.expect("✓ Valid");
}

#[test]
fn another_stack_size_keeps_a_caught_race() {
    let folder = tempfile::tempdir().unwrap();
    let old = "var node = parents[leaf_node(i)];";
    let flaky = format!("if parents[2u * params.count - 1u] == NO_NODE {{ return; }} {old}");
    let mut window = Driver::open(&[
        "gen:uniform,n=300",
        "--shaders",
        &edit(folder.path(), "refit.wgsl", old, &flaky),
    ]);
    window.click("Passes tab");
    window.enter("Builds in a race hunt", "20");
    window.press(Key::F7);
    window.click("Rays tab");
    window.enter("Stack size", "2");
    let kinds = window.0.state().report(Side::A).unwrap().findings.counts();
    let [race, stack] = [tlascope::oracle::Kind::Race, tlascope::oracle::Kind::StackBudget];
    assert!(kinds.contains_key(&race) && kinds.contains_key(&stack), "{kinds:?}");
}
