//! Imports point one way.
#![cfg(test)]

use std::path::Path;

/// These may import anything.
const DEBUGGER: [&str; 6] = ["cli", "app", "hunt", "run", "case", "formats"];

/// Each module with the others that it may import, and the names that it may not know.
const LAYERS: [(&str, &[&str], &[&str]); 6] = [
    ("viz", &["run", "accel", "gpu", "oracle", "scene", "tlas"], &["egui", "eframe"]),
    ("accel", &["gpu", "scene", "tlas"], &["egui", "eframe", "fs::", "format::"]),
    ("gpu", &["scene", "tlas"], &["egui", "eframe", "fs::", "format::"]),
    ("oracle", &["scene", "tlas"], &["egui", "eframe", "wgpu", "naga"]),
    ("scene", &["tlas"], &["egui", "eframe", "wgpu", "naga"]),
    ("tlas", &[], &["egui", "eframe", "wgpu", "naga", "fs::"]),
];

/// The lines of a file that break the rules. Its path is relative to `src`.
fn offences<'a>(path: &Path, text: &'a str) -> Vec<&'a str> {
    if DEBUGGER.iter().any(|room| path.starts_with(room)) {
        return Vec::new();
    }
    let layer = LAYERS.iter().find(|(name, ..)| path.starts_with(name));
    let (own, allowed, unknown) = layer.unwrap_or_else(|| panic!("{path:?} is in no layer"));
    let to_root = "super::".repeat(path.iter().count() - usize::from(path.ends_with("mod.rs")));
    let is_allowed = |path: &str| {
        let module = path.split(|letter: char| !letter.is_alphabetic()).next().unwrap_or_default();
        module == *own || allowed.contains(&module)
    };
    let offends = |code: &str| {
        let mut imports =
            ["crate::", &to_root].into_iter().flat_map(|root| code.split(root).skip(1));
        !imports.all(is_allowed) || unknown.iter().any(|name| code.contains(name))
    };
    text.lines().filter(|line| offends(line.split("//").next().unwrap_or_default())).collect()
}

#[test]
fn every_module_imports_only_those_below_it() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let entries = walkdir::WalkDir::new(&source).min_depth(2).into_iter().map(Result::unwrap);
    let files: Vec<_> = entries.filter(|entry| entry.file_type().is_file()).collect();
    assert!(files.len() > LAYERS.len());
    for file in files {
        let path = file.path().strip_prefix(&source).unwrap();
        let text = std::fs::read_to_string(file.path()).unwrap();
        assert_eq!(offences(path, &text), [""; 0], "in {path:?}");
    }
}

#[test]
fn an_import_that_points_the_wrong_way_is_seen() {
    let wrong = [
        ("gpu/sort.rs", "use crate::oracle::lbvh;"),
        ("gpu/mod.rs", "use super::oracle;"),
        ("gpu/plans/staged.rs", "let tree = super::super::super::app::build();"),
        ("oracle/diff.rs", "use crate::{gpu::Gpu, tlas::Tlas};"),
        ("oracle/diff.rs", "fn upload(device: &wgpu::Device) {}"),
        ("accel/plan.rs", "use crate::formats::csv;"),
    ];
    for (path, line) in wrong {
        assert_eq!(offences(Path::new(path), line), [line]);
    }
}
