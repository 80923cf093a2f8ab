//! Writing files, whole or not at all.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::{Cleanup, Format, csv, is_fixture_name, json, obj, raw};
use crate::oracle::{Binarised, Survey};
use crate::scene::InstanceSet;
use crate::tlas::Aabb;

/// The most links that are followed to a target, as in Linux.
const MOST_LINKS: usize = 40;

/// Writes instances in the format of the path's extension.
pub fn save_instances(set: &InstanceSet, path: &Path) -> Result<()> {
    write_atomically(path, |out| match Format::of(path) {
        Some(Format::Csv) => csv::write(set, b',', out),
        Some(Format::Tsv) => csv::write(set, b'\t', out),
        Some(Format::Json) if is_fixture_name(path) => {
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

/// Writes a tree in our format or, to an `.obj` file, its boxes as lines with one object for each
/// depth. Returns the nodes written, and whether they are those of a [`Binarised`] copy.
pub fn save_tree(
    tree: &Survey,
    instances: Option<&InstanceSet>,
    path: &Path,
) -> Result<(usize, bool)> {
    if tree_format(path)? == Format::Obj {
        let names = (0..).map(|depth| format!("depth_{depth}"));
        write_atomically(path, |out| obj::write_lines(names.zip(boxes_by_depth(tree)), out))?;
        return Ok((tree.bvh().node_count(), false));
    }
    let binary = Binarised::of(tree, instances);
    write_atomically(path, |out| {
        out.write_all(&binary.tlas.root_word().to_le_bytes())?;
        out.write_all(bytemuck::cast_slice(&binary.tlas.nodes))
    })?;
    Ok((binary.tlas.nodes.len(), binary.is_copy()))
}

/// What to say of a tree that [`save_tree`] had to binarise.
pub const SAVED_AS_COPY: &str = "a binarised copy with one instance a leaf, whose SAH and depth differ and which needs --tolerance for any padding";

/// The format that a tree gets under this name. Any other name is likely a slip, and another file's.
pub fn tree_format(path: &Path) -> Result<Format> {
    let holds_trees = |format: &Format| matches!(format, Format::Tlas | Format::Raw | Format::Obj);
    let format = Format::of(path).filter(holds_trees);
    let format = format.context("a tree is written as .tlas, .bin or .raw, or as .obj lines");
    format.with_context(|| cannot_write(path))
}

fn boxes_by_depth(tree: &Survey) -> Vec<Vec<Aabb>> {
    let mut levels = Vec::new();
    for &node in tree.order() {
        let depth = tree.depth(node).unwrap_or_default() as usize;
        levels.resize(levels.len().max(depth + 1), Vec::new());
        levels[depth].push(*tree.bounds(node));
    }
    levels
}

/// Fails where [`write_atomically`] could not start, so that long work need not be done in vain.
pub fn check_writable(path: &Path) -> Result<()> {
    Draft::beside(path).map(drop).with_context(|| cannot_write(path))
}

/// Writes a file beside `path` and then renames it, so that a failure leaves what was there.
pub fn write_atomically<E: Into<anyhow::Error>>(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<(), E>,
) -> Result<()> {
    let replace = || {
        let draft = Draft::beside(path)?;
        let mut out = BufWriter::with_capacity(1 << 16, draft.file);
        write(&mut out).map_err(Into::into)?;
        out.into_inner().map_err(std::io::IntoInnerError::into_error)?.sync_data()?;
        anyhow::Ok(fs::rename(draft.path, draft.target)?)
    };
    replace().with_context(|| cannot_write(path))
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

/// A hidden file that is to take a target's place, and is removed if it does not.
struct Draft {
    file: File,
    path: PathBuf,
    target: PathBuf,
    _removal: Cleanup,
}

impl Draft {
    fn beside(path: &Path) -> Result<Self> {
        let target = behind_links(std::path::absolute(path)?)?;
        let existing = target.metadata().ok();
        if let Some(existing) = &existing {
            ensure!(existing.is_file(), "it is not a regular file");
            ensure!(!existing.permissions().readonly(), "it is read-only");
        }
        let folder = target.parent().filter(|it| it.is_dir()).context("there is no such folder")?;
        let ((file, path), _removal) = Cleanup::register(|| {
            // Created as any file is, because a temporary file's own permissions are private.
            let create = |name: &Path| File::create_new(name);
            let draft = tempfile::Builder::new().prefix(".tlascope-").make_in(folder, create)?;
            let (file, path) = draft.into_parts();
            anyhow::Ok(((file, path.to_path_buf()), move || drop(path)))
        })?;
        if let Some(existing) = existing {
            file.set_permissions(existing.permissions())?;
        }
        Ok(Self { file, path, target, _removal })
    }
}

/// The file that a link stands for, also one that does not exist yet.
fn behind_links(mut path: PathBuf) -> Result<PathBuf> {
    for _ in 0..MOST_LINKS {
        let Ok(target) = path.read_link() else { return Ok(path) };
        path.pop();
        path.push(target);
    }
    bail!("its links go round in a circle")
}
