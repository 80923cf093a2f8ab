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

#[test]
fn a_command_that_cannot_run_still_prints_its_json() {
    let desk = Desk::new();
    for (arguments, cause) in [
        ("build lost.csv -o a.tlas", "lost.csv"),
        ("diff gen:grid gen:gird", "no generator"),
        ("shot -o a.jpg", "must end in .png"),
    ] {
        let json = desk.json(2, arguments);
        assert!(json["errors"][0]["message"].as_str().unwrap().contains(cause), "{json}");
    }
}

#[test]
fn a_fixture_keeps_its_bits_under_the_name_that_a_browser_gives_it() {
    let desk = Desk::new();
    let row = "-nan(0x1234),-0.0,0.0,1.0,inf,1e-45";
    desk.write("a.csv", row);
    desk.run(1, "shrink a.csv --builder oracle -o a.case.json");
    let mut fixture: serde_json::Value = serde_json::from_slice(&desk.read("a.case.json")).unwrap();
    fixture["instances"][0] = row.replace(',', " ").into();
    desk.write("a.case (1).json", fixture.to_string());
    desk.run(0, "convert 'a.case (1).json' -o b.csv");
    assert!(desk.read("b.csv").trim_ascii_end().ends_with(row.as_bytes()));
}

#[test]
fn no_separator_in_a_name_can_start_a_formula() {
    let desk = Desk::new();
    desk.write("a.json", r#"[{"min": [0, 0, 0], "max": [1, 1, 1], "name": "a;=1+1"}]"#);
    desk.run(0, "convert a.json -o a.csv");
    assert!(desk.read("a.csv").ends_with(b",1.0,\"a;=1+1\"\n"));
}
