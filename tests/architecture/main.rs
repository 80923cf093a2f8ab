//! Imports point down the table of rooms, and no files import each other in a circle.
#![cfg(test)]

mod imports;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use imports::Crate;

const WINDOW: &[&str] = &["egui", "egui_wgpu", "egui_plot", "eframe", "rfd"];
const DEVICE: &[&str] = &["wgpu", "naga", "crate::gpu::Gpu", "crate::gpu::Job"];
const FILES: &[&str] = &["std::fs"];
const CLAP: &[&str] = &["clap"];
const ORACLE: &[&str] = &["crate::oracle"];
/// What a front end would need to put a run together by itself.
const RUN_PARTS: &[&str] =
    &["crate::accel", "crate::gpu::LbvhBuilder", "crate::gpu::plans", "crate::oracle::judge"];

/// The rooms from the top down, each with what it may not know of those below it and of other crates.
const ROOMS: [(&str, &[&[&str]]); 12] = [
    ("cli", &[RUN_PARTS, WINDOW, DEVICE]),
    ("app", &[RUN_PARTS]),
    ("viz", &[WINDOW, CLAP]),
    ("hunt", &[WINDOW]),
    ("run", &[WINDOW]),
    ("case", &[WINDOW, DEVICE]),
    ("formats", &[WINDOW, DEVICE, CLAP]),
    ("accel", &[WINDOW, CLAP, FILES, ORACLE]),
    ("gpu", &[WINDOW, CLAP, FILES, ORACLE]),
    ("oracle", &[WINDOW, CLAP, FILES, DEVICE]),
    ("scene", &[WINDOW, CLAP, FILES, DEVICE]),
    ("tlas", &[WINDOW, CLAP, FILES, DEVICE]),
];

fn this_crate() -> Crate {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let entries = walkdir::WalkDir::new(&source).min_depth(2).into_iter().map(Result::unwrap);
    let read = |entry: walkdir::DirEntry| {
        let name = entry.path().strip_prefix(&source).unwrap().to_str().unwrap().replace('\\', "/");
        (name, std::fs::read_to_string(entry.path()).unwrap())
    };
    let files: Vec<_> = entries.filter(|entry| entry.file_type().is_file()).map(read).collect();
    assert!(files.len() > ROOMS.len());
    Crate::parse(files.iter().map(|(name, text)| (name.as_str(), text.as_str())))
}

/// Each path that a file may not name.
fn offences(code: &Crate) -> Vec<String> {
    let floor = |room: &str| {
        let floor = ROOMS.iter().position(|(name, _)| *name == room);
        floor.unwrap_or_else(|| panic!("{room} is no room"))
    };
    let mut offences = Vec::new();
    for (module, file) in &code.0 {
        let own = floor(&module[0]);
        let is_unknown = |path: &String| {
            let mut unknown = ROOMS[own].1.iter().copied().flatten();
            unknown.any(|name| format!("{path}::").starts_with(&format!("{name}::")))
        };
        let in_full = |item: &Vec<String>| format!("crate::{}", item.join("::"));
        let upwards = file.items.iter().filter(|item| floor(&item[0]) < own).map(in_full);
        let unknown = file.items.iter().map(in_full).chain(file.foreign.clone()).filter(is_unknown);
        offences.extend(upwards.chain(unknown).map(|path| format!("{}: {path}", file.name)));
    }
    offences
}

/// Each import that lies on a circle.
fn circles(code: &Crate) -> Vec<String> {
    let mut imports = BTreeMap::new();
    for file in code.0.values() {
        let definers = file.items.iter().filter_map(|item| Some(code.definer(item)?.name.as_str()));
        imports.insert(&*file.name, BTreeSet::from_iter(definers.filter(|it| *it != file.name)));
    }
    let leads = |from, to| {
        let (mut seen, mut waiting) = (BTreeSet::new(), vec![from]);
        while let Some(file) = waiting.pop() {
            waiting.extend(imports[file].iter().copied().filter(|next| seen.insert(*next)));
        }
        seen.contains(to)
    };
    let edges = imports.iter().flat_map(|(from, all)| all.iter().map(move |to| (*from, *to)));
    edges
        .filter(|(from, to)| leads(*to, *from))
        .map(|(from, to)| format!("{from} > {to}"))
        .collect()
}

#[test]
fn every_room_imports_only_what_it_may_know() {
    let offences = offences(&this_crate());
    assert!(offences.is_empty(), "{}", offences.join("\n"));
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let circles = circles(&this_crate());
    assert!(circles.is_empty(), "{}", circles.join("\n"));
}

#[test]
fn an_import_that_points_the_wrong_way_is_seen() {
    let wrong = [
        ("gpu/sort.rs", "use crate::oracle::lbvh;"),
        ("gpu/mod.rs", "use super::oracle;"),
        ("gpu/plans/staged.rs", "fn f() { super::super::super::app::build(); }"),
        ("oracle/diff.rs", "use crate::{gpu::Timer, tlas::Tlas};"),
        ("oracle/diff.rs", "fn upload(device: &wgpu::Device) {}"),
        ("accel/plan.rs", "fn f() { assert!(crate::formats::csv::read()); }"),
        ("formats/obj.rs", "#[derive(clap::ValueEnum)] enum Unit {}"),
        ("case/report.rs", "pub use crate::run::Runner;"),
        ("case/open.rs", "use crate::gpu; fn open(device: gpu::Gpu) {}"),
        ("cli/check.rs", "use crate::gpu::plans;"),
    ];
    for file in wrong {
        assert_eq!(offences(&Crate::parse([file])).len(), 1, "{file:?}");
    }
}

#[test]
fn a_circle_is_seen_through_a_reexport_and_a_reexport_alone_is_none() {
    let parent = ("gpu/mod.rs", "mod job; mod plan; pub use job::Job; pub use plan::Plan;");
    let job = ("gpu/job.rs", "use super::Plan;");
    assert!(circles(&Crate::parse([parent, job, ("gpu/plan.rs", "")])).is_empty());
    let plan = ("gpu/plan.rs", "fn run(job: crate::gpu::Job) {}");
    assert_eq!(
        circles(&Crate::parse([parent, job, plan])),
        ["gpu/job.rs > gpu/plan.rs", "gpu/plan.rs > gpu/job.rs"]
    );
}
