//! Editing a shader, finding the fault, shrinking it, and seeing the fix pass.

use serde_json::json;

use crate::Desk;

#[test]
fn from_an_edit_to_a_fixture_and_back() {
    let desk = Desk::new();
    desk.run(0, "shaders wgsl");
    assert_eq!(
        desk.json(0, "check gen:city,n=99 --shaders wgsl")["runs"][0]["builder"],
        "gpu-staged"
    );

    let refit = String::from_utf8(desk.read("wgsl/refit.wgsl")).unwrap();
    desk.write("wgsl/refit.wgsl", refit.replace("MAX_CLIMB = 64u", "MAX_CLIMB = 1u"));
    desk.refuses("shaders wgsl", "refit.wgsl has been edited");
    let sweep = desk.json(1, "sweep --shaders wgsl --only line --n 2,99");
    assert_eq!(desk.reproduce(&sweep["runs"][1])["findings"][0]["pass"], "refit");

    let shrunk = desk.json(1, "shrink gen:city,n=99 --shaders wgsl -o climb.case.json");
    // As an editor on Windows would save the fix.
    desk.write("wgsl/refit.wgsl", format!("\u{FEFF}{}", refit.replace('\n', "\r\n")));
    let replayed = desk.reproduce(&shrunk["runs"][0]);
    assert_eq!((&replayed["instances"], &replayed["shaders"]), (&json!(3), &json!(["refit.wgsl"])));
    for fix in ["--shaders wgsl", "--built-in-shaders", "--builder oracle"] {
        desk.run(0, &format!("check climb.case.json {fix}"));
    }

    desk.run(0, "build climb.case.json --builder oracle -o expected.tlas");
    desk.run(0, "check expected.tlas --against climb.case.json");
}

#[test]
fn an_override_that_would_not_be_used_is_never_a_pass() {
    let desk = Desk::new();
    desk.refuses("check gen:grid --shaders .", "no .wgsl file");
    desk.run(0, "shaders wgsl");
    desk.refuses("check gen:grid --shaders wgsl --builder legacy", "uses none");
    desk.write("wgsl/source_boxes.wgsl", "");
    desk.refuses("check gen:grid --shaders wgsl", "source_boxes.wgsl is overridden");
    desk.write("typo/reift.wgsl", "");
    desk.refuses("check gen:grid --shaders typo", "reift.wgsl would not be used");
    desk.write("broken/emit.wgsl", "\nfn main( {");
    desk.refuses("check gen:grid --shaders broken", "emit.wgsl:2:");
}

#[test]
fn a_primitive_fails_on_its_own_and_has_its_command() {
    let desk = Desk::new();
    let sweep = desk.json(1, "sweep --only sort --n 2047,2048 --fault tile-edge");
    assert_eq!(sweep["failures"], 1);
    assert_eq!(desk.reproduce(&sweep["runs"][1]), sweep["runs"][1]);
}

#[test]
fn a_passing_case_gives_no_fixture() {
    let desk = Desk::new();
    desk.run(0, "shrink gen:grid,n=9 --builder oracle -o none.case.json");
    assert!(!desk.path("none.case.json").exists());
}
