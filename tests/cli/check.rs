//! `check` and `build`: output, exit statuses and the CI gate.

use std::process::Stdio;

use serde_json::{Value, json};

use crate::Desk;

const HEADER: &str = "min_x,min_y,min_z,max_x,max_y,max_z\n";

#[test]
fn every_builder_passes_and_the_lbvh_builders_write_the_same_bytes() {
    let desk = Desk::new();
    for builder in ["gpu", "gpu-staged", "oracle", "legacy"] {
        let json =
            desk.json(0, &format!("build gen:city,n=1k --builder {builder} -o {builder}.tlas"));
        let run = &json["runs"][0];
        assert_eq!((&run["builder"], &run["instances"]), (&json!(builder), &json!(1000)));
        assert!(run["sah"].as_f64().unwrap() > 1.0 && run["max_depth"].as_u64().unwrap() >= 10);
    }
    assert_eq!(desk.read("oracle.tlas").len(), 4 + 32 * 1999);
    assert_eq!(desk.read("gpu.tlas"), desk.read("oracle.tlas"));
    assert_eq!(desk.read("gpu-staged.tlas"), desk.read("oracle.tlas"));
}

#[test]
fn a_header_alone_is_the_empty_tree() {
    let desk = Desk::new();
    desk.write("empty.csv", HEADER);
    assert_eq!(desk.json(0, "build empty.csv -o empty.tlas")["runs"][0]["sah"], Value::Null);
    assert_eq!(desk.read("empty.tlas"), [0xFF; 4]);
}

#[test]
fn an_invalid_row_fails_and_the_others_are_still_built() {
    let desk = Desk::new();
    desk.write("nan.csv", format!("{HEADER}0,0,0,1,1,1\n0,nan,0,1,1,1\n2,2,2,3,3,3\n"));
    let run = &desk.json(1, "build nan.csv -o nan.tlas")["runs"][0];
    assert_eq!((&run["instances"], &run["findings"][0]["row"]), (&json!(2), &json!(1)));
    desk.run(0, "check nan.tlas");
    assert_eq!(desk.read("nan.tlas").len(), 4 + 32 * 3);
}

#[test]
fn a_folder_is_held_to_budgets_and_each_failure_has_its_command() {
    let desk = Desk::new();
    desk.run(0, "build gen:uniform,n=4 --builder oracle -o small.tlas");
    desk.write("scenes/small.tlas", desk.read("small.tlas"));
    let row = |i| format!("{i},0,0,{i},1,1\n");
    desk.write(
        "scenes/sub/it's deep.CSV",
        HEADER.to_owned() + (0..64).map(row).collect::<String>().as_str(),
    );
    desk.write("scenes/notes.md", "not a scene");

    let json = desk.json(1, "check scenes --builder oracle --max-depth 4");
    let [small, deep] = &json["runs"].as_array().unwrap()[..] else { panic!("{json}") };
    assert_eq!(
        (&small["ok"], &deep["findings"][0]["kind"]),
        (&json!(true), &json!("depth-budget"))
    );
    assert_eq!(&desk.reproduce(deep), deep);
    desk.run(0, "check scenes --builder oracle --max-depth 6 --stack 6 --max-sah 1e3");
    desk.run(1, "check scenes --builder oracle --stack 5");
    desk.run(1, "check scenes --builder oracle --max-sah 1");
}

#[test]
fn an_unreadable_source_does_not_stop_the_others() {
    let json = Desk::new().json(2, "check missing.csv gen:grid,n=8 --builder legacy");
    assert_eq!(
        (&json["errors"][0]["source"], &json["runs"][0]["ok"]),
        (&json!("missing.csv"), &json!(true))
    );
}

#[test]
fn bad_usage_names_its_cause() {
    let desk = Desk::new();
    desk.refuses("", "no display");
    desk.refuses("chekc x", "'check'");
    desk.refuses("swep", "'sweep'");
    desk.refuses("check .", "no scene, dump or fixture");
    desk.refuses("check gen:grid --max-sah nan", "0 or more");
    desk.refuses("check gen:grid --fault tile-edge --builder gpu", "gpu does not use");
    desk.refuses("check gen:grid --against gen:line", "no source is one");
    desk.refuses("shrink gen:grid -o small.json", ".case.json");
    desk.refuses("sweep --only sort --builder oracle", "no sort");
}

#[test]
fn without_a_gpu_only_the_gpu_builders_fail() {
    let desk = Desk::new();
    desk.run(3, "check gen:grid,n=8 --adapter nonesuch");
    desk.run(0, "check gen:grid,n=8 --adapter nonesuch --builder oracle");
}

#[test]
fn a_closed_pipe_changes_nothing() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let desk = Desk::new();
    let mut command = desk.command("check gen:grid --builder oracle --max-depth 1");
    let output = command.stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(1), Vec::new()));
}
