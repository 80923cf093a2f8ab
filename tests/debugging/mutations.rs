//! Mechanical mutations of the staged shaders: each that matters is caught, and blamed rightly.

use tlascope::case::{RunError, ShaderEdits};
use tlascope::gpu::{DeviceLimits, Pipeline, Plan, ShaderFile, SourceKind, plans};
use tlascope::oracle::{Pass, lbvh};
use tlascope::run::{Progress, Runner, RunnerOptions};

use crate::{case, check, staged};

const SWAPS: [(&str, &str); 12] = [
    (" + ", " - "),
    (" - ", " + "),
    (" * ", " + "),
    (" < ", " <= "),
    (" > ", " >= "),
    (" == ", " != "),
    (" << ", " >> "),
    (" | ", " & "),
    ("min(", "max("),
    ("max(", "min("),
    (" 0u", " 1u"),
    (" 1u", " 2u"),
];

struct Mutation {
    file: &'static str,
    line: usize,
    swap: (&'static str, &'static str),
    text: String,
}

/// A mutation can put a barrier in divergent flow, which no loop budget keeps from hanging a GPU.
fn lavapipe() -> Runner {
    let mut software =
        Runner::new(RunnerOptions { adapter: Some("llvmpipe".into()), deadline: None });
    software.adapter().expect("shader mutations need lavapipe (mesa-vulkan-drivers)");
    software
}

fn plan() -> Plan {
    plans::build(Pipeline::Staged, SourceKind::Table, 2, &DeviceLimits::webgpu_default())
}

/// Every swap at every place in the code of a staged build.
fn all_mutations() -> Vec<Mutation> {
    let mut mutations = Vec::new();
    for file in plan().shader_files() {
        let source = ShaderFile::find(file).unwrap().text;
        for swap @ (old, new) in SWAPS {
            for (at, _) in source.match_indices(old) {
                let (before, after) = (&source[..at], &source[at + old.len()..]);
                if !before.rsplit('\n').next().unwrap().contains("//") {
                    let line = before.matches('\n').count() + 1;
                    mutations.push(Mutation {
                        file,
                        line,
                        swap,
                        text: [before, new, after].concat(),
                    });
                }
            }
        }
    }
    mutations
}

/// Tries every `stride`th mutation.
fn try_mutations(stride: usize) {
    let (mut runner, mutations) = (lavapipe(), all_mutations());
    let (mut changed, tried) = (0, mutations.len().div_ceil(stride));
    for Mutation { file, line, swap, text } in mutations.into_iter().step_by(stride) {
        let builder =
            staged(ShaderEdits { files: [(file.to_owned(), text)].into(), ..ShaderEdits::NONE });
        let case = case("gen:duplicates,n=2100", &builder);
        let is_changed = match runner.build(&builder, &case.instances, &Progress::default()) {
            Err(RunError::Shader(_)) => continue,
            Err(RunError::BuildFailed { .. }) => true,
            tree => tree.unwrap().into_tlas().to_bytes() != lbvh::build(&case.instances).to_bytes(),
        };
        changed += usize::from(is_changed);

        let report = check(&mut runner, &case);
        let Some(first) = report.findings.first_error() else {
            assert!(!is_changed, "{file}:{line} {swap:?} changed the tree and passed");
            continue;
        };
        let steps = plan().steps.into_iter().filter(|step| step.kernel.files().contains(&file));
        let users: Vec<_> = steps.map(|step| Pass::named(step.pass)).collect();
        assert!(users.contains(&first.pass), "{file}:{line} {swap:?} was blamed on: {first:?}");
    }
    // The rest do not compile or do no harm. Fewer would mean that the edits are not all being run.
    assert!(100 * changed >= 55 * tried, "only {changed} of {tried} changed the build");
}

#[test]
fn a_sample_of_mutations() {
    try_mutations(5);
}

#[test]
#[ignore = "takes minutes"]
fn every_mutation() {
    try_mutations(1);
}
