//! Trees built elsewhere, in `check`, `diff`, `sweep` and `shrink`.

use serde_json::json;
use tlascope::oracle::lbvh;
use tlascope::scene::GeneratorSpec;
use tlascope::tlas::Tlas;

use crate::Desk;

const SCENE: &str = "gen:uniform,n=50";

/// Writes `good.tlas`, and `bad.tlas` with the damage done to it.
fn with_dumps(damage: impl FnOnce(&mut Tlas)) -> Desk {
    let desk = Desk::new();
    desk.run(0, &format!("build {SCENE} --builder oracle -o good.tlas"));
    let mut tlas = Tlas::from_bytes(&desk.read("good.tlas")).unwrap();
    damage(&mut tlas);
    desk.write("bad.tlas", tlas.to_bytes());
    desk
}

#[test]
fn a_too_small_box_has_its_node_its_offset_and_a_ray() {
    let desk = with_dumps(|tlas| tlas.nodes[7].bounds.max.x -= 1.0);
    let finding = &desk.json(1, "check bad.tlas")["runs"][0]["findings"][0];
    assert_eq!([&finding["kind"], &finding["node"]], [&json!("box-too-small"), &json!(7)]);
    assert_eq!(finding["byte_offset"], 4 + 32 * 7);
    assert_eq!(finding["ray"]["direction"].as_array().unwrap().len(), 3);

    let diff = desk.json(1, "diff good.tlas bad.tlas");
    assert_eq!(
        (&diff["by_leaf_set"]["resized"], &diff["differences"][0]["node_b"]),
        (&json!(1), &json!(7))
    );
}

#[test]
fn padding_needs_a_tolerance() {
    let desk = with_dumps(|tlas| tlas.nodes[0].bounds.max.x += 0.5);
    desk.run(1, "check bad.tlas");
    desk.run(0, "check bad.tlas --tolerance 0.5");
}

#[test]
fn only_the_true_instances_show_that_one_is_lost() {
    let desk = with_dumps(|tlas| {
        *tlas = lbvh::build(&SCENE.parse::<GeneratorSpec>().unwrap().generate().first(49))
    });
    desk.run(0, "check bad.tlas");
    let json = desk.json(1, &format!("check bad.tlas --against {SCENE}"));
    assert_eq!(desk.reproduce(&json["runs"][0])["findings"][0]["kind"], "missing-instance");
    assert_eq!(desk.json(1, "diff good.tlas bad.tlas")["same_leaves"], false);
}

#[test]
fn offsets_are_those_of_the_files_own_layout() {
    let desk = with_dumps(|tlas| tlas.nodes[7].child_2 = 9999);
    desk.write("bad.bin", &desk.read("bad.tlas")[4..]);
    let json = desk.json(1, "check bad.bin --layout header=0,root=0");
    assert_eq!(json["runs"][0]["findings"][0]["byte_offset"], 32 * 7);
}

#[test]
fn another_topology_is_a_difference_and_no_error() {
    let desk = with_dumps(|_| ());
    assert_eq!(
        desk.json(0, &format!("diff good.tlas {SCENE} --builder oracle --exact"))["identical"],
        true
    );
    let against_legacy = format!("diff {SCENE} {SCENE} --builder oracle --builder-b legacy");
    assert_eq!(desk.json(0, &against_legacy)["identical"], false);
    desk.run(1, &format!("{against_legacy} --exact"));
}

#[test]
fn a_fault_that_no_build_would_use_is_refused() {
    with_dumps(|_| ()).refuses("check good.tlas --fault tile-edge", "would not be used");
}

#[cfg(unix)]
#[test]
fn an_external_builder_is_swept_and_shrunk_and_never_run_by_a_fixture() {
    let desk = Desk::new();
    let program = env!("CARGO_BIN_EXE_tlascope");
    // Drops the fifth instance.
    let script = format!(
        "touch ran; sed 6d \"$1\" > cut.csv; '{program}' build cut.csv --builder legacy -o \"$2\""
    );
    desk.write("builder.sh", script);
    let builder = "--builder-cmd 'sh builder.sh'";

    let sweep = desk.json(1, &format!("sweep --only grid --n 0,4,5 {builder}"));
    assert_eq!(sweep["failures"], 1);
    assert_eq!(desk.reproduce(&sweep["runs"][2])["findings"][0]["kind"], "missing-instance");
    let shrunk = desk.json(1, &format!("shrink gen:grid,n=12 {builder} -o lost.case.json"));
    assert_eq!(desk.reproduce(&shrunk["runs"][0])["instances"], 5);

    std::fs::remove_file(desk.path("ran")).unwrap();
    assert_eq!(desk.json(1, "check lost.case.json")["runs"][0]["builder"], "dump");
    desk.run(0, "check lost.case.json --builder oracle");
    assert!(!desk.path("ran").exists());
}

#[test]
fn a_dump_is_compared_with_a_build_of_its_own_instances() {
    let desk = with_dumps(|_| ());
    let json = desk.json(0, "diff good.tlas good.tlas --builder-b legacy");
    assert_eq!(
        (&json["runs"][1]["builder"], &json["identical"]),
        (&json!("legacy"), &json!(false))
    );
}

#[test]
fn a_damaged_dump_is_not_shrunk_by_a_builder_that_nobody_chose() {
    let desk = with_dumps(|tlas| tlas.nodes[7].child_2 = 0);
    desk.refuses("shrink bad.tlas -o bad.case.json", "name its builder");
    desk.run(1, "shrink bad.tlas --builder oracle --max-depth 1 -o deep.case.json");
}

#[test]
fn a_build_never_replaces_what_it_reads() {
    let desk = with_dumps(|tlas| tlas.nodes[7].child_2 = 0);
    let before = desk.read("bad.tlas");
    desk.refuses("build bad.tlas --builder oracle -o ./bad.tlas", "is the source");
    desk.refuses("convert good.tlas --against bad.tlas -o bad.tlas", "is the source");
    assert_eq!(desk.read("bad.tlas"), before);
}
