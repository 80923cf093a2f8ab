//! A verdict claims no more than was checked.

use crate::Desk;

const BOXES: &str = "0,0,0,1,1,1\n2,0,0,3,1,1\n";
const INVALID_BOX: &str = "0,0,0,1,1,1\n2,0,0,1,1,1\n";

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in:\n{text}");
}

#[test]
fn a_run_that_uses_no_edited_file_is_refused_and_one_that_uses_some_names_the_rest() {
    let desk = Desk::new();
    desk.write("edits/fused_scatter.wgsl", "this is not wgsl");
    for command in ["check", "build -o a.tlas", "shrink -o a.case.json", "bench", "shot -o a.png"] {
        let command = format!("{command} gen:grid,n=100 --shaders edits");
        desk.refuses(&command, "fused_scatter.wgsl is overridden, but the builder gpu does not");
    }
    desk.refuses("sweep --n 3,100 --only grid --shaders edits", "does not use it at this N");

    desk.edit("edits", "fused_tile.wgsl", "//", "// ");
    desk.edit("edits", "refit.wgsl", "//", "// ");
    let run = desk.run(0, "check gen:grid,n=100 --shaders edits");
    assert_has(run.first_line(), "not checked: the edited fused_scatter.wgsl, refit.wgsl,");
    let sweep = desk.run(0, "sweep --n 0,100 --only grid --shaders edits").stdout;
    assert_has(&sweep, "grid -.\n");
    assert_has(&sweep, "not checked: the edited fused_scatter.wgsl, refit.wgsl,");
}

#[test]
fn a_shader_in_another_encoding_still_compiles() {
    let desk = Desk::new();
    let text = tlascope::gpu::ShaderFile::find("refit.wgsl").unwrap().text;
    desk.write("latin/refit.wgsl", [b"// T\xfcr\n", text.as_bytes()].concat());
    let wide = format!("\u{feff}// wide\r\n{text}");
    desk.write("wide/refit.wgsl", Vec::from_iter(wide.encode_utf16().flat_map(u16::to_le_bytes)));
    for folder in ["latin", "wide"] {
        let run = desk.json(0, &format!("check gen:grid,n=9 --shaders {folder}"));
        assert_eq!(run["runs"][0]["shaders"][0], "refit.wgsl");
    }
}

#[test]
fn a_root_that_misses_its_tree_fails_and_a_dump_alone_says_what_it_cannot_show() {
    let desk = Desk::new();
    desk.run(0, "build gen:uniform,n=100 --builder oracle -o good.tlas");
    assert_has(desk.run(0, "check good.tlas").first_line(), "not checked: completeness");
    let whole = desk.run(0, "check good.tlas --against gen:uniform,n=100");
    assert!(!whole.stdout.contains("not checked"), "{}", whole.stdout);

    for root in [u32::MAX, 150] {
        desk.write("lost.tlas", [&root.to_le_bytes(), &desk.read("good.tlas")[4..]].concat());
        let finding = &desk.json(1, "check lost.tlas")["runs"][0]["findings"][0];
        assert_eq!((&finding["kind"], &finding["node"]), (&"lost-root".into(), &0.into()));
    }
    desk.write("empty.tlas", [0xFF; 6372]);
    assert_has(desk.run(0, "check empty.tlas").first_line(), "the tree is empty");
}

#[test]
fn a_damaged_dump_gives_its_instances_only_with_an_error() {
    let desk = Desk::new();
    desk.run(0, "build gen:uniform,n=100 --builder oracle -o good.tlas");
    desk.write("cut.tlas", &desk.read("good.tlas")[..5000]);
    for command in ["convert cut.tlas -o cut.csv", "build cut.tlas --builder oracle -o new.tlas"] {
        assert_has(&desk.run(1, command).stdout, "instances may be missing");
    }
    desk.refuses("check good.tlas --against cut.tlas", "instances may be missing");
    desk.run(0, "convert cut.tlas --against good.tlas -o whole.csv");
}

#[test]
fn a_budget_that_cannot_be_applied_is_named() {
    let run = Desk::new().run(0, "check gen:line,n=100 --builder oracle --max-sah 0");
    assert_has(run.first_line(), "not checked: the budget --max-sah");
}

#[test]
fn a_folder_has_every_file_checked_or_named() {
    let desk = Desk::new();
    desk.write("all/good.csv", BOXES);
    desk.write("all/LICENSE.txt", "Permission is granted.");
    desk.write("all/notes.md", "");
    desk.run(0, "build all/good.csv --builder oracle -o all/tree.bin");
    let text = desk.run(0, "check all --builder oracle").stdout;
    for name in ["LICENSE.txt", "notes.md", "tree.bin"] {
        assert_has(&text, &format!("skip all/{name}: "));
    }
    assert_has(&text, "1 of 1 passed; skipped files: 3");
    assert_eq!(desk.json(0, "check all --layout header=4")["runs"][1]["builder"], "dump");

    desk.write("all/table.txt", INVALID_BOX);
    assert_has(&desk.run(1, "check all --builder oracle").stdout, "FAIL all/table.txt");
    std::fs::create_dir(desk.path("empty")).unwrap();
    assert_has(&desk.run(2, "check empty all/good.csv --builder oracle").stdout, "1 of 2 passed");
}

#[cfg(unix)]
#[test]
fn a_folder_is_searched_behind_its_links() {
    let desk = Desk::new();
    desk.write("all/good.csv", BOXES);
    desk.write("elsewhere/bad.csv", INVALID_BOX);
    for (target, link) in [("../elsewhere", "all/linked"), (".", "all/circle")] {
        std::os::unix::fs::symlink(target, desk.path(link)).unwrap();
    }
    assert_has(&desk.run(1, "check all --builder oracle").stdout, "1 of 2 passed");
}

#[cfg(unix)]
#[test]
fn a_failed_build_replays_as_that_and_its_fixture_keeps_no_command() {
    let desk = Desk::new();
    desk.run(
        1,
        r#"shrink gen:uniform,n=9 --builder-cmd 'sh -c "echo secret; exit 3"' -o a.case.json"#,
    );
    assert!(!String::from_utf8(desk.read("a.case.json")).unwrap().contains("secret"));
    desk.run(1, "shrink gen:uniform,n=9 --deadline 0.000000001 -o b.case.json");
    for name in ["a", "b"] {
        let run = &desk.json(1, &format!("check {name}.case.json"))["runs"][0];
        assert_eq!(run["finding_counts"], serde_json::json!({ "build-failed": 1 }));
    }
    desk.run(0, "check a.case.json --builder oracle");
    desk.run(0, "check b.case.json --deadline 60");
}

#[test]
fn only_the_user_lifts_the_loop_budget() {
    let desk = Desk::new();
    let start = "var node = parents";
    desk.edit(
        "edits",
        "refit.wgsl",
        start,
        &format!("while atomicLoad(&nodes[0]) == 0u {{ }} {start}"),
    );
    desk.run(1, "shrink gen:uniform,n=3 --shaders edits -o loop.case.json");
    let fixture = String::from_utf8(desk.read("loop.case.json")).unwrap();
    let lifted = fixture.replace(r#""unbounded_loops": false"#, r#""unbounded_loops": true"#);
    assert_ne!(lifted, fixture);
    desk.write("loop.case.json", lifted);
    let run = desk.run(1, "check loop.case.json");
    assert_has(&run.stdout, "error[build-failed] refit: the loop at refit.wgsl:");
    assert_has(run.first_line(), "only --unbounded-loops lifts it");
}

#[test]
fn a_fixture_whose_shader_has_no_namesake_never_passes() {
    let desk = Desk::new();
    let fixture = include_str!("../fixtures/released/edited-fused.case.json");
    desk.write("old.case.json", fixture.replace("\"fused_crossing.wgsl\"", "\"gone.wgsl\""));
    desk.refuses("check old.case.json", "gone.wgsl");
    desk.run(0, "shot old.case.json --size 640x480 -o old.png");
}

#[test]
fn a_sweep_keeps_its_results_when_it_meets_a_limit() {
    let run = Desk::new().run(2, "sweep --only grid --n 2,33554432,3");
    assert_has(&run.stdout, "grid .?.\n");
    assert_has(&run.stdout, "2 of 3 cases passed");
}

#[test]
fn an_exact_diff_sees_swapped_children_and_a_failing_side_has_its_command() {
    let desk = Desk::new();
    desk.run(0, "build gen:uniform,n=9 --builder oracle -o a.tlas");
    let mut bytes = desk.read("a.tlas");
    bytes[28..36].rotate_left(4);
    desk.write("swapped.tlas", &bytes);
    desk.run(0, "diff a.tlas swapped.tlas");
    assert_has(&desk.run(1, "diff a.tlas swapped.tlas --exact").stdout, "order of some children");

    let diff = desk.json(1, "diff a.tlas gen:duplicates,n=300 --fault midpoint-split");
    assert_eq!(desk.reproduce(&diff["runs"][1])["findings"], diff["runs"][1]["findings"]);
}

#[test]
fn the_printed_command_fails_in_the_same_way() {
    let desk = Desk::new();
    desk.run(0, "build gen:duplicates,n=300 --builder oracle -o ./-good.tlas");
    desk.write("-bad.csv", INVALID_BOX);
    for command in [
        "build ./-good.tlas --fault midpoint-split -o out.tlas",
        "build ./-good.tlas --builder oracle --max-depth 2 --output=-out.tlas",
        "check ./-good.tlas --against=-bad.csv",
        "shrink gen:duplicates,n=30 --builder oracle --max-depth 2 --output=-small.case.json",
    ] {
        let run = &desk.json(1, command)["runs"][0];
        assert_eq!(desk.reproduce(run)["findings"], run["findings"], "{command}");
    }
    assert_has(&desk.run(1, "check --builder oracle -- -bad.csv").stdout, "check ./-bad.csv");
}
