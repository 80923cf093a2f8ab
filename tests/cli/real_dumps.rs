//! Real builders' buffers and the small cases that lie beside the project, through the command line.

use std::path::Path;

use serde_json::Value;

use crate::Desk;
use crate::shared::shared;

fn quoted(path: &Path) -> String {
    shlex::try_quote(path.to_str().unwrap()).unwrap().into()
}

#[test]
fn every_real_dump_gets_its_verdict_and_auto_is_never_wrong_in_silence() {
    let Some(dumps) = shared("dumps") else { return };
    let folders = dumps.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let (desk, mut found) = (Desk::new(), [0; 2]);
    for folder in folders.filter(|path| path.is_dir()) {
        let about: Value =
            serde_json::from_slice(&std::fs::read(folder.join("about.json")).unwrap()).unwrap();
        let [nodes, input] = ["nodes.bin", "input.csv"].map(|name| quoted(&folder.join(name)));
        let splits =
            if about["primitive_references"] == about["primitives"] { "" } else { "--splits" };
        let (check, against) = (format!("check {nodes} {splits}"), format!("--against {input}"));
        let is_right = |run: &Value| {
            let sah = run["sah"].as_f64().unwrap_or_default() / about["sah"].as_f64().unwrap();
            (sah - 1.0).abs() < 1e-9
                && (&run["instances"], &run["max_depth"])
                    == (&about["primitives"], &about["max_depth"])
        };
        let (status, preset) =
            (i32::from(about["has_real_defect"] == true), about["preset"].as_str().unwrap());
        let run =
            desk.json(status, &format!("{check} --layout {preset} {against}"))["runs"][0].take();
        assert!(is_right(&run), "{nodes}: {run}");

        for (found, against) in found.iter_mut().zip([against.as_str(), ""]) {
            let output =
                desk.command(&format!("{check} --layout auto {against} --json")).output().unwrap();
            let run = serde_json::from_slice::<Value>(&output.stdout).unwrap()["runs"][0].take();
            let is_unsure = run["not_checked"].to_string().contains("the layout is the right one");
            assert!(run.is_null() || is_unsure || is_right(&run), "{nodes}: {run}");
            assert!(
                run.is_null() || is_unsure || status == 1 || run["ok"] == true,
                "{nodes}: {run}"
            );
            *found += usize::from(is_right(&run));
        }
    }
    assert!(found.iter().all(|&count| count >= 16), "auto found {found:?}");
}

#[test]
fn the_small_cases_are_explained_in_their_first_finding() {
    let Some(cases) = shared("cases") else { return };
    let keys = "--layout header=0,root=0,max=16,left=12,right=adjacent,payload=12,leaf=28:nonzero";
    let relative =
        "--layout header=0,root=0,stride=36,left=0,right=4,payload=8,min=12,max=24,leaf=0:0";
    let desk = Desk::new();
    for (case, arguments, explanation) in [
        ("leaf-index-array", format!("one-a-leaf.bin {keys} --against boxes.csv"), "payloads"),
        (
            "leaf-index-array",
            format!("two-a-leaf.bin {keys} --against boxes.csv"),
            "several instances",
        ),
        ("leaf-index-array", format!("lost.bin {keys}"), "several instances"),
        ("relative-children", format!("tree.bin {relative} --against boxes.csv"), "links=relative"),
        ("payload-is-sorted-position", "tree.tlas --against boxes.csv".into(), "payloads"),
        ("wrong-layout-no-hint", "noroot.tlas".into(), "--layout header=0,"),
        ("wrong-layout-no-hint", "pad48.tlas".into(), "--layout header=16,stride=48,"),
        ("wrong-layout-no-hint", "padded.bin --builder oracle".into(), "--stride 32"),
        ("wrong-layout-no-hint", "f64.bin --builder oracle".into(), "never doubles"),
        ("rounded-against", "tree.tlas --against printed.csv".into(), "digits"),
        ("every-box-is-the-scene", "tree.tlas".into(), "--against"),
        ("nan-leaf-row-unnamed", "tree.tlas --against boxes.csv".into(), "row 2"),
    ] {
        let mut command = desk.command(&format!("check {arguments}"));
        let output = command.current_dir(cases.join(case)).output().unwrap();
        let text = String::from_utf8(output.stdout).unwrap();
        let first_finding = text.lines().nth(1).unwrap_or_default();
        assert!(first_finding.contains(explanation), "{case}: {arguments}\n{text}");
    }
}
