//! From a wrong GPU build to its pass and its fixture, on a real adapter.
#![cfg(test)]

mod blame;
#[cfg(unix)]
mod external;
mod fixtures;
mod mutations;
mod own_shaders;
mod races;
mod specimens;

use std::sync::Arc;

use tlascope::case::{
    Builder, Case, CaseOptions, Fixture, Input, Report, ShaderEdits, Source, SourceOptions,
    TreeChoice,
};
use tlascope::gpu::ShaderFile;
use tlascope::run::{self, Progress, Runner, RunnerOptions};

fn runner() -> Runner {
    Runner::new(RunnerOptions::default())
}

/// A build with none of the guards, so that an edit may be tried where it is not used.
fn case(source: &str, builder: &Builder) -> Case {
    let input = Input::new(source.parse().unwrap(), SourceOptions::default());
    Case::of_build(source.into(), Arc::clone(&input.contents().unwrap().instances), builder.clone())
}

fn check(runner: &mut Runner, case: &Case) -> Report {
    run::check(runner, case, &Progress::default()).unwrap()
}

/// One piece of one file replaced.
fn edit(file: &str, old: &str, new: &str) -> ShaderEdits {
    let text = ShaderFile::find(file).unwrap().text;
    assert!(text.contains(old), "{file} has no `{old}`");
    ShaderEdits {
        files: [(file.to_owned(), text.replacen(old, new, 1))].into(),
        ..ShaderEdits::NONE
    }
}

fn staged(edits: ShaderEdits) -> Builder {
    Builder::GPU_STAGED.with_edits(edits).unwrap()
}

/// The staged builder with an [`edit`].
fn edited(file: &str, old: &str, new: &str) -> Builder {
    staged(edit(file, old, new))
}

/// The fused builder with an [`edit`].
fn fused(file: &str, old: &str, new: &str) -> Builder {
    Builder::GPU.with_edits(edit(file, old, new)).unwrap()
}

/// A report as it comes back from its fixture's file.
fn reopened(runner: &mut Runner, report: &Report, choice: TreeChoice) -> Case {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("Saved.CASE.JSON");
    Fixture::of(report).save(&path).unwrap();
    runner.open(&Source::File(path), choice, &CaseOptions::default()).unwrap()
}
