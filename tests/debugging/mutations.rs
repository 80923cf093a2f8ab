//! Mechanical mutations of the staged shaders: each that matters is caught, and blamed rightly.

use std::io::Write;

use tlascope::case::{Builder, Recipe, RunError};
use tlascope::gpu::{DeviceLimits, Pipeline, Plan, ShaderFile, SourceKind, plans};
use tlascope::oracle::{Pass, lbvh};
use tlascope::run::{Progress, Runner, RunnerOptions};

use crate::{case, runner};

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

/// A mutation can make a shader endless, which would hang a real GPU. A machine that has only such
/// a GPU is told so past the test harness's capture; one with no adapter at all fails.
fn lavapipe() -> Option<Runner> {
    let mut software =
        Runner::new(RunnerOptions { adapter: Some("llvmpipe".into()), deadline: None });
    if software.adapter().is_ok() {
        return Some(software);
    }
    let name = runner().adapter().unwrap().name;
    writeln!(std::io::stderr(), "NOT RUN: shader mutations need lavapipe, and could hang {name}")
        .unwrap();
    None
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

/// Tries this many mutations, evenly spread, and returns how many changed the tree.
fn try_mutations(mut runner: Runner, count: usize) -> usize {
    let mutations = all_mutations();
    let stride = (mutations.len() / count).max(1);
    let mut changed = 0;
    for Mutation { file, line, swap, text } in mutations.into_iter().step_by(stride) {
        let recipe =
            Recipe { shaders: [(file.to_owned(), text)].into(), ..Recipe::of(Builder::GpuStaged) };
        let case = case("gen:duplicates,n=2100", &recipe);
        let tree = match runner.build(&case) {
            Err(RunError::Shader(_)) => continue,
            built => built.unwrap(),
        };
        let is_changed = tree.tlas().to_bytes() != lbvh::build(&case.instances).to_bytes();
        changed += usize::from(is_changed);

        let report = runner.check(&case, &Progress::default()).unwrap();
        let Some(first) = report.findings.first_error() else {
            assert!(!is_changed, "{file}:{line} {swap:?} changed the tree and passed");
            continue;
        };
        let steps = plan().steps.into_iter().filter(|step| step.kernel.files().contains(&file));
        let users: Vec<_> = steps.map(|step| Pass::named(step.pass)).collect();
        assert!(users.contains(&first.pass), "{file}:{line} {swap:?} was blamed on: {first:?}");
    }
    changed
}

#[test]
fn a_sample_of_mutations() {
    assert!(lavapipe().is_none_or(|runner| try_mutations(runner, 48) >= 30));
}

#[test]
#[ignore = "takes minutes"]
fn every_mutation() {
    assert!(lavapipe().is_none_or(|runner| try_mutations(runner, usize::MAX) >= 30));
}
