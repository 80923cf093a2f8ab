//! Opening files, good and bad.

use egui::Key;
use tlascope::oracle::lbvh;
use tlascope::scene::Generator;

use crate::driver::Driver;

#[test]
fn a_dropped_file_opens_and_an_unreadable_one_loses_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let (good, bad) = (folder.path().join("good.csv"), folder.path().join("bad.csv"));
    let header = "name,min_x,min_y,min_z,max_x,max_y,max_z\n";
    std::fs::write(
        &good,
        format!("{header}crate,0,0,0,1,1,1\nlamp,2,0,0,3,1,1\nrug,4,0,0,5,1,1\n"),
    )
    .unwrap();
    std::fs::write(&bad, format!("{header}crate,0,0,zero,1,1,1\n")).unwrap();

    let mut window = Driver::open(&["gen:grid,n=8"]);
    window.drop_file(&good);
    window.click_containing("row 1 · lamp");
    window.drop_file(&bad);
    window.expect("bad.csv");
    window.expect_label("lamp");
    window.expect("row 2 · rug");

    window.press(Key::Comma);
    window.expect_label("lamp");
    assert!(!window.has("rug"), "N takes the first rows");
    window.click("File");
    window.click_containing("Open recent");
    window.expect_label("good.csv");
}

#[test]
fn a_damaged_dump_opens_beside_our_build_of_its_leaves() {
    let mut tlas = lbvh::build(&Generator::Uniform.generate(40, 1));
    tlas.nodes[5].child_1 = 0;
    tlas.nodes[9].child_2 = 4_000_000;
    tlas.nodes[20].bounds.min.x = f32::NAN;
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("frame.tlas");
    std::fs::write(&path, tlas.to_bytes()).unwrap();

    let mut window = Driver::open(&[path.to_str().unwrap()]);
    window.expect("Stored tree");
    window.click_containing("✗ child-out-of-range");
    window.expect_label("Node 9");
    window.expect_label("4000000");
    window.click_containing("✗ cycle");
    window.expect_label("Node 5");
    window.click("Rays tab");
    window.expect("has a cycle, so no stack is enough");
    for tab in ["Passes tab", "Sweep tab", "Scaling tab", "Motion tab", "Cost tab", "Topology tab"]
    {
        window.click(tab);
    }
    window.expect("By leaf set");
}

#[test]
fn the_open_dump_is_judged_again_once_its_instances_are_named() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("frame.tlas");
    std::fs::write(&path, lbvh::build(&Generator::Uniform.generate(8, 1)).to_bytes()).unwrap();
    let path = path.to_str().unwrap();

    let mut window = Driver::open(&[path, "--versus-dump", path]);
    window.expect("Partly checked");
    window.click("File");
    window.click("Import a tree…");
    window.enter("Instances", "gen:uniform,n=9");
    window.click("Open");
    window.expect("✗ missing-instance");
}

#[cfg(unix)]
#[test]
fn a_program_is_chosen_as_a_side() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("ready.tlas");
    std::fs::write(&path, lbvh::build(&Generator::Uniform.generate(8, 1)).to_bytes()).unwrap();

    let mut window = Driver::open(&["gen:uniform,n=8"]);
    window.click("Builder of B");
    window.click("Your program…");
    window.enter("Program", &format!(r#"sh -c 'cp "$0" "$2"' '{}'"#, path.display()));
    window.expect("Your program");
    window.expect("✓ Valid");
    window.press(Key::Period);
    window.expect("✗ missing-instance");
    std::fs::remove_file(&path).unwrap();
    window.press(Key::F5);
    window.expect("The build gave no tree");
}
