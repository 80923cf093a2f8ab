//! The window and `check` give the same verdict on the same sources and options.

use std::process::Command;

use serde_json::{Value, json};
use tlascope::app::Side;
use tlascope::oracle::lbvh;
use tlascope::scene::Generator;

use crate::driver::{Driver, edit};

/// Side A as `check --json` would put it, or the refusal.
fn in_window(arguments: &[&str]) -> Value {
    let driver = Driver::open(arguments);
    let window = driver.0.state();
    let report = match window.report(Side::A) {
        Ok(report) => report,
        Err(refusal) => {
            assert!(!driver.has("✓ Valid"), "{arguments:?}");
            return json!(refusal);
        }
    };
    let findings =
        Vec::from_iter(report.findings.listed().iter().chain(window.ray_findings(Side::A)));
    let ok = report.passed() && window.ray_findings(Side::A).next().is_none();
    assert_eq!(driver.has("✓ Valid"), ok && report.not_checked().is_empty(), "{arguments:?}");
    report.not_checked().iter().for_each(|gap| driver.expect(gap));
    verdict(ok, json!(findings), json!(report.not_checked()))
}

fn on_command_line(arguments: &[&str]) -> Value {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tlascope"));
    let output = command.args(["check", "--json"]).args(arguments).output().unwrap();
    let mut summary: Value = serde_json::from_slice(&output.stdout).unwrap();
    match summary["runs"].get_mut(0) {
        Some(run) => verdict(run["ok"] == true, run["findings"].take(), run["not_checked"].take()),
        None => summary["errors"][0]["message"].take(),
    }
}

/// The window lists the gate's findings apart from the tree's, so their order is left out. Through
/// text, an `f32` is the same on both sides.
fn verdict(ok: bool, findings: Value, not_checked: Value) -> Value {
    let exact = |finding: &Value| {
        let finding: tlascope::oracle::Finding = serde_json::from_value(finding.clone()).unwrap();
        serde_json::to_string(&finding).unwrap()
    };
    let mut findings = Vec::from_iter(findings.as_array().unwrap().iter().map(exact));
    findings.sort();
    json!({ "ok": ok, "findings": findings, "not_checked": not_checked.as_array().cloned().unwrap_or_default() })
}

#[test]
fn the_window_and_check_give_the_same_verdict_and_findings() {
    let folder = tempfile::tempdir().unwrap();
    let file = |name: &str, bytes: &[u8]| {
        std::fs::write(folder.path().join(name), bytes).unwrap();
        folder.path().join(name).to_str().unwrap().to_owned()
    };
    let (scene, right) = ("gen:uniform,n=60", lbvh::build(&Generator::Uniform.generate(60, 1)));
    let mut small = right.clone();
    small.nodes[0].bounds.max.x -= 300.0;
    let good = &file("good.tlas", &right.to_bytes());
    let small = &file("small.tlas", &small.to_bytes());
    let lost = &file("lost.tlas", &[&[0xFF; 4], &right.to_bytes()[4..]].concat());
    let table = &file("invalid.csv", b"0,0,0,1,1,1\n2,0,0,1,1,1\n3,0,0,4,1,1\n");
    let fixture =
        &file("a.case.json", include_bytes!("../fixtures/released/edited-refit.case.json"));
    let unused = &edit(&folder.path().join("unused"), "fused_scatter.wgsl", "fn ", "not wgsl ");
    let partly = &edit(&folder.path().join("partly"), "fused_scatter.wgsl", "fn ", "not wgsl ");
    edit(partly.as_ref(), "fused_tile.wgsl", "//", "// ");
    let wrong =
        &edit(&folder.path().join("wrong"), "refit.wgsl", "MAX_CLIMB = 64u", "MAX_CLIMB = 1u");
    let garbled = &edit(&folder.path().join("garbled"), "refit.wgsl", "fn ", "not wgsl ");

    let cases: [(Option<bool>, &[&str]); 18] = [
        (Some(true), &["sample:classroom"]),
        (Some(true), &[scene, "--repeat", "3", "--rays", "200"]),
        (Some(false), &[scene, "--builder", "legacy", "--max-depth", "2", "--stack", "2"]),
        (Some(true), &["gen:line,n=9", "--max-sah", "0"]),
        (Some(false), &[table]),
        (Some(false), &["gen:identical,n=9", "--fault", "midpoint-split"]),
        (None, &[scene, "--shaders", unused]),
        (Some(true), &[scene, "--shaders", partly]),
        (Some(false), &[scene, "--shaders", wrong]),
        (None, &[scene, "--shaders", garbled]),
        (None, &[scene, "--against", table]),
        (Some(false), &[scene, "--deadline", "0.000000001"]),
        (Some(true), &[good]),
        (None, &[good, "--repeat", "2"]),
        (Some(false), &[small, "--against", scene, "--rays", "200"]),
        (Some(false), &[lost]),
        (Some(false), &[fixture, "--fault", "stale-refit-state"]),
        (Some(true), &[fixture, "--built-in-shaders"]),
    ];
    for (passes, arguments) in cases {
        let expected = on_command_line(arguments);
        assert_eq!(expected["ok"].as_bool(), passes, "{arguments:?}: {expected}");
        assert_eq!(in_window(arguments), expected, "{arguments:?}");
    }
}
