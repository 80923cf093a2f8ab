//! `check --rays` and `--stack`, as users run them.

use std::io::Write;
use std::path::Path;
use std::process::Command;

use serde_json::Value;
use tlascope::oracle::lbvh;
use tlascope::scene::Generator;
use tlascope::tlas::{Ray, Row, Tlas};

use crate::grouped::{Family, Grouped};

const SOURCE: &str = "gen:uniform,n=200,seed=1";

/// The exit status and the runs.
fn check<'a>(arguments: impl IntoIterator<Item = &'a str>) -> (i32, Vec<Value>) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tlascope"));
    let output = command.args(["check", "--json"]).args(arguments).output().unwrap();
    let summary: Value = serde_json::from_slice(&output.stdout).unwrap();
    (output.status.code().unwrap(), summary["runs"].as_array().unwrap().clone())
}

fn failed_dump(tlas: &Tlas) -> Value {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("wrong.tlas");
    std::fs::write(&path, tlas.to_bytes()).unwrap();
    let (status, mut runs) = check([path.to_str().unwrap(), "--against", SOURCE, "--rays", "2k"]);
    assert_eq!(status, 1);
    runs.remove(0)
}

fn ray_of(run: &Value, kind: &str) -> Ray {
    let finding =
        run["findings"].as_array().unwrap().iter().find(|finding| finding["kind"] == kind);
    serde_json::from_value(finding.unwrap()["ray"].clone()).unwrap()
}

#[test]
fn the_gate_passes_on_the_gpu_for_every_generator_and_every_shared_scene() {
    let mut sources = Generator::ALL.map(|generator| format!("gen:{generator},n=2k")).to_vec();
    let shared = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/scenes");
    let folders = ["gltf", "json_only", "obj"].map(|folder| shared.join(folder));
    sources.extend(folders.iter().filter(|_| shared.exists()).map(|f| f.display().to_string()));

    if !shared.exists() {
        // The test harness would swallow `eprintln!`.
        writeln!(
            std::io::stderr(),
            "NOT RUN: the gate on public scenes, as ../shared/scenes is absent"
        )
        .unwrap();
    }
    let (status, runs) = check(sources.iter().map(String::as_str).chain(["--rays", "2k"]));
    assert!(status == 0 && runs.len() >= sources.len(), "{runs:#?}");
    assert!(
        runs.iter().all(|run| run["gate"]["rays"] == 2_000 && run["gate"]["adapter"].is_string())
    );
}

#[test]
fn with_no_adapter_the_twin_traces() {
    let (status, runs) =
        check([SOURCE, "--builder", "legacy", "--adapter", "none such", "--rays", "100"]);
    assert!(status == 0 && runs[0]["gate"]["rays"] == 100 && runs[0]["gate"]["adapter"].is_null());
    assert!(
        runs[0]["not_checked"][0].as_str().unwrap().starts_with("the GPU's traversal (no adapter")
    );
}

#[test]
fn a_gpu_that_does_not_finish_the_rays_is_no_pass() {
    let (status, runs) =
        check([SOURCE, "--builder", "oracle", "--rays", "100", "--deadline", "0.000000001"]);
    assert_eq!((status, runs.len()), (3, 0));
}

#[test]
fn a_too_small_box_comes_with_a_witness_and_fails_the_gate() {
    let right = lbvh::build(&Generator::Uniform.generate(200, 1));
    let mut wrong = right.clone();
    wrong.nodes[0].bounds.max.x -= 1.0;
    let run = failed_dump(&wrong);
    for ray in [ray_of(&run, "box-too-small"), ray_of(&run, "ray-disagreement")] {
        let mut leaves = right.nodes.iter().filter(|node| node.payload().is_some());
        let entry = |bounds| ray.entry(bounds).unwrap_or(f64::INFINITY);
        assert!(leaves.any(|leaf| entry(&leaf.bounds) < entry(&wrong.nodes[0].bounds)));
    }
}

#[test]
fn a_dropped_leaf_fails_the_gate_with_a_ray_that_hits_it() {
    let instances = Generator::Uniform.generate(200, 1);
    let kept = Vec::from_iter(instances.rows().filter(|&row| row != Row(77)));
    let run = failed_dump(&lbvh::build(&instances.subset(&kept)));
    assert!(ray_of(&run, "ray-disagreement").entry(&instances.boxes()[77]).is_some());
}

#[test]
fn a_stack_one_entry_short_of_the_need_fails() {
    let with_stack =
        |size: u64| check([SOURCE, "--builder", "oracle", "--stack", &size.to_string()]);
    let need = with_stack(64).1[0]["stack_need"].as_u64().unwrap();
    assert_eq!([with_stack(need).0, with_stack(need - 1).0], [0, 1]);
}

/// Writes a complete binary tree as tinybvh stores one, and returns the path of its nodes.
fn as_tinybvh(folder: &Path, tree: &Grouped) -> String {
    let (mut words, mut indices) = (Vec::new(), Vec::<u32>::new());
    for node in tree.nodes.iter().rev() {
        let first = node.children.last().map_or(indices.len(), |last| tree.nodes.len() - 1 - last);
        let [a, b, c, d, e, f] = node.bounds.to_bits();
        words.extend([a, b, c, first as u32, d, e, f, node.payloads.len() as u32]);
        indices.extend(&node.payloads);
    }
    std::fs::write(folder.join("indices.bin"), bytemuck::cast_slice(&indices)).unwrap();
    std::fs::write(folder.join("nodes.bin"), bytemuck::cast_slice(&words)).unwrap();
    folder.join("nodes.bin").display().to_string()
}

#[test]
fn a_decoded_tree_is_gated_through_its_copy_and_is_not_blamed_under_splits() {
    let (folder, instances) = (tempfile::tempdir().unwrap(), Generator::Uniform.generate(200, 1));
    let gated = |tree: &Grouped, more: &[&str]| {
        let path = as_tinybvh(folder.path(), tree);
        let arguments = [&path, "--layout", "tinybvh", "--against", SOURCE, "--rays", "2k"];
        let (status, mut runs) = check(arguments.into_iter().chain(more.iter().copied()));
        (status, runs.remove(0))
    };
    let mut tree = Grouped::of(&instances, Family { leaf_size: 25, ..Family::BINARY });
    let (status, run) = gated(&tree, &[]);
    assert!(status == 0 && run["gate"]["adapter"].is_string(), "{run:#}");
    assert_eq!(run["gate"]["binarised"], serde_json::json!([true, false]));

    let bounds = &mut tree.nodes[0].bounds;
    bounds.min.x = bounds.min.x.next_up();
    let (status, run) = gated(&tree, &[]);
    assert!(status == 1 && run["finding_counts"]["ray-disagreement"].is_u64(), "{run:#}");
    let (_, run) = gated(&tree, &["--splits"]);
    assert!(run["finding_counts"]["ray-disagreement"].is_null(), "{run:#}");
    assert!(run["not_checked"].to_string().contains("what rays hit in A, as spatial splits"));
}
