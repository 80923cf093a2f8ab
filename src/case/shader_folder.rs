//! A user's folder of shaders: writing it out, and reading it back.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use super::{RunError, refuse};
use crate::formats::{decode, visible_files, write_atomically};
use crate::gpu::{
    DeviceLimits, Kernel, KernelSource, Pipeline, Plan, ShaderFile, Shaders, SourceKind, Step,
    plans, traversal,
};

/// Writes every built-in file into a folder, and returns their names.
pub fn export(folder: &Path) -> Result<Vec<String>, RunError> {
    let files = ShaderFile::BUILT_IN.iter().map(|file| (file.name.into(), file.text.into()));
    write(folder, files.collect())
}

/// Writes every kernel as one file that a browser compiles as it is, within WebGPU's default limits
/// and at any subgroup width, and returns their names. The traversal goes with them.
pub fn export_whole(folder: &Path) -> Result<Vec<String>, RunError> {
    let limits = &DeviceLimits::webgpu_default();
    let mut files = vec![("traversal.wgsl".into(), traversal::WGSL.into())];
    files.extend(whole_kernels("scan", [plans::scan(1, limits)]));
    for (name, pipeline) in [("gpu-staged", Pipeline::Staged), ("gpu", Pipeline::Fused)] {
        for (input, source) in [("table", SourceKind::Table), ("boxes", SourceKind::Boxes)] {
            let builds = plans::every_build_path(pipeline, source, limits);
            files.extend(whole_kernels(&format!("{name}/from-{input}"), builds));
        }
        let edges = plans::edges(pipeline, limits).into_iter();
        let sorts = edges.map(|edge| plans::sort(pipeline, edge + 1, limits));
        files.extend(whole_kernels(&format!("{name}/sort"), sorts));
    }
    write(folder, files)
}

/// The name and text of each kernel. A later one with the same `main` gets a number.
fn whole_kernels(folder: &str, plans: impl IntoIterator<Item = Plan>) -> Vec<(String, String)> {
    let (mut seen, mut files) = (Vec::<Kernel>::new(), Vec::new());
    for Step { kernel, .. } in plans.into_iter().flat_map(|plan| plan.steps) {
        if seen.contains(&kernel) {
            continue;
        }
        let name = match seen.iter().filter(|other| other.name() == kernel.name()).count() {
            0 => format!("{folder}/{}.wgsl", kernel.name()),
            earlier => format!("{folder}/{}-{}.wgsl", kernel.name(), earlier + 1),
        };
        files.push((name, KernelSource::new(&kernel, &Shaders::default()).for_browsers()));
        seen.push(kernel);
    }
    files
}

fn write(folder: &Path, files: Vec<(String, String)>) -> Result<Vec<String>, RunError> {
    for (name, text) in &files {
        let path = folder.join(name);
        if path.exists() && read_shader(&path)? != *text {
            refuse!(
                "{} has been edited, so nothing was written; move it away first",
                path.display()
            );
        }
    }
    for (name, text) in &files {
        let path = folder.join(name);
        let parent = path.parent().unwrap_or(folder);
        if let Err(cause) = fs::create_dir_all(parent) {
            refuse!("cannot create {}: {cause}", parent.display());
        }
        write_atomically(&path, |out| out.write_all(text.as_bytes()))?;
    }
    Ok(files.into_iter().map(|(name, _)| name).collect())
}

/// The WGSL files at any depth in a folder, by name. Each must have a built-in one's name.
pub fn read(folder: &Path) -> Result<BTreeMap<String, String>, RunError> {
    let mut files = BTreeMap::new();
    for path in visible_files(folder)?.iter().filter(|path| is_shader(path)) {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        if built_in(&name).is_none() {
            refuse!("{} would not be used: no built-in shader has that name", path.display());
        }
        if files.insert(name.clone(), read_shader(path)?).is_some() {
            refuse!("{} has two files named {name}", folder.display());
        }
    }
    if files.is_empty() {
        refuse!("{} has no .wgsl file; `tlascope shaders DIR` writes them", folder.display());
    }
    Ok(files)
}

/// Those of the files that differ from the built-in ones.
pub(super) fn edited(files: &BTreeMap<String, String>) -> impl Iterator<Item = (String, String)> {
    files.clone().into_iter().filter(|(name, text)| built_in(name) != Some(text))
}

pub(super) fn built_in(name: &str) -> Option<&'static str> {
    ShaderFile::BUILT_IN.iter().find(|file| file.name == name).map(|file| file.text)
}

fn is_shader(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("wgsl"))
}

/// A byte order mark or Windows line ends are no edit.
fn read_shader(path: &Path) -> Result<String, RunError> {
    match fs::read(path) {
        Ok(bytes) => Ok(decode(&bytes).replace("\r\n", "\n")),
        Err(cause) => refuse!("{}: {cause}", path.display()),
    }
}
