//! From a wrong GPU build to its pass and its fixture, on a real adapter.
#![cfg(test)]

mod fixtures;
mod mutations;
mod own_shaders;
mod races;
mod specimens;

use tlascope::case::{Builder, Case, CaseOptions, Origin, Recipe, Report};
use tlascope::gpu::ShaderFile;
use tlascope::run::{Progress, Runner, RunnerOptions};

fn runner() -> Runner {
    Runner::new(RunnerOptions::default())
}

fn case(source: &str, recipe: &Recipe) -> Case {
    let opened = Case::open(&source.parse().unwrap(), &CaseOptions::default()).unwrap();
    Case { origin: Origin::Build(recipe.clone()), ..opened }
}

fn check(runner: &mut Runner, case: &Case) -> Report {
    runner.check(case, &Progress::default()).unwrap()
}

/// The staged builder, with one piece of one file replaced.
fn edited(file: &str, old: &str, new: &str) -> Recipe {
    let text = ShaderFile::find(file).unwrap().text;
    assert!(text.contains(old), "{file} has no `{old}`");
    let shaders = [(file.to_owned(), text.replacen(old, new, 1))].into();
    Recipe { shaders, ..Recipe::of(Builder::GpuStaged) }
}
