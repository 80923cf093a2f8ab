//! Writing files, whole or not at all.

use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::{bail, ensure};

use super::SourceError;
use crate::case::Fixture;
use crate::formats::{Format, csv, json, obj, raw};
use crate::oracle::Survey;
use crate::scene::InstanceSet;
use crate::tlas::{Aabb, Tlas};

/// Writes instances in the format of the path's extension.
pub fn save_instances(set: &InstanceSet, path: &Path) -> Result<(), SourceError> {
    write_atomically(path, |out| match Format::of(path) {
        Some(Format::Csv) => csv::write(set, b',', out),
        Some(Format::Tsv) => csv::write(set, b'\t', out),
        Some(Format::Json) if Fixture::is_named(path) => {
            bail!("that name is for fixtures, which `shrink` writes")
        }
        Some(Format::Json) => json::write(set, out),
        Some(Format::Raw) => raw::write(set, out),
        Some(Format::Obj) => obj::write_lines([("instances".into(), set.boxes().to_vec())], out),
        Some(Format::Tlas) => bail!("that name is for trees, which `build` writes"),
        Some(Format::Gltf) | None => {
            bail!("instances are written as .csv, .tsv, .json, .bin or .obj")
        }
    })
}

/// Writes a tree's bytes or, to an `.obj` file, its boxes as lines with one object for each depth.
pub fn save_tree(tlas: &Tlas, path: &Path) -> Result<(), SourceError> {
    write_atomically(path, |out| match Format::of(path) {
        Some(Format::Obj) => {
            let names = (0..).map(|depth| format!("depth_{depth}"));
            obj::write_lines(names.zip(boxes_by_depth(&Survey::of(tlas.clone()))), out)
        }
        Some(Format::Tlas | Format::Raw) | None => {
            out.write_all(&tlas.root_word().to_le_bytes())?;
            Ok(out.write_all(bytemuck::cast_slice(&tlas.nodes))?)
        }
        Some(_) => bail!("a tree is written as .tlas, or as .obj lines"),
    })
}

fn boxes_by_depth(tree: &Survey) -> Vec<Vec<Aabb>> {
    let mut levels = Vec::new();
    for &node in tree.order() {
        let depth = tree.depth(node).unwrap_or_default() as usize;
        levels.resize(levels.len().max(depth + 1), Vec::new());
        levels[depth].push(tree.node(node).bounds);
    }
    levels
}

/// Writes a file beside `path` and then renames it, so that a failure leaves what was there.
pub fn write_atomically<E: Into<anyhow::Error>>(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<(), E>,
) -> Result<(), SourceError> {
    replace(path, |out| write(out).map_err(Into::into))
        .map_err(|cause| SourceError::new(format_args!("cannot write {}", path.display()), &cause))
}

fn replace(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    // Through a link, it is the file that is replaced.
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let existing = path.metadata().ok();
    if let Some(existing) = &existing {
        ensure!(existing.is_file(), "it is not a regular file");
        ensure!(!existing.permissions().readonly(), "it is read-only");
    }
    // Created as any file is, because a temporary file's own permissions are private.
    let draft = tempfile::Builder::new()
        .prefix(".tlascope-")
        .make_in(path.parent().unwrap_or(&path), |name| std::fs::File::create_new(name))?;
    if let Some(existing) = existing {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    let mut out = BufWriter::with_capacity(1 << 16, draft.as_file());
    write(&mut out)?;
    out.into_inner().map_err(std::io::IntoInnerError::into_error)?.sync_data()?;
    draft.persist(&path).map_err(|failure| failure.error)?;
    Ok(())
}
