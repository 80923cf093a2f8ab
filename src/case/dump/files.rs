//! Where the arrays of a dump lie on disk.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use crate::case::{BufferFile, Layout, LayoutChoice};
use crate::formats::{Buffers, NODES, read_bytes};

/// A dump, and the further arrays that the user has named.
#[derive(Clone, Copy)]
pub struct DumpFiles<'a> {
    pub nodes: &'a Path,
    pub named: &'a [BufferFile],
}

impl DumpFiles<'_> {
    /// The file that the user named, or else `DUMP.NAME.bin` or `NAME.bin` beside the dump. With the
    /// longer name, the dumps of several frames can share a folder.
    pub fn path_of(&self, name: &str) -> PathBuf {
        if let Some(named) = self.named.iter().rfind(|file| file.name == name) {
            return named.path.clone();
        }
        let own = self.nodes.with_extension(format!("{name}.bin"));
        if own.exists() { own } else { self.nodes.with_file_name(format!("{name}.bin")) }
    }

    /// The further files that a layout may read.
    pub fn further(&self, choice: &LayoutChoice) -> Vec<PathBuf> {
        let choices = match choice {
            LayoutChoice::Auto => LayoutChoice::presets().collect(),
            one => vec![one.clone()],
        };
        let layouts = choices.iter().filter_map(|choice| choice.load().ok()?);
        let arrays = layouts.flat_map(|it| it.buffer_names()).map(|name| self.path_of(&name));
        arrays.chain(choice.file().map(Into::into)).collect()
    }

    /// Adds the arrays of a layout that `buffers` lacks.
    pub fn read_into(&self, buffers: &mut Buffers, layout: &Layout) -> Result<()> {
        if !buffers.contains_key(NODES) {
            buffers.insert(NODES.into(), read_bytes(self.nodes)?);
        }
        for name in layout.buffer_names() {
            if buffers.contains_key(&name) {
                continue;
            }
            let path = self.path_of(&name);
            if !path.exists() {
                if !layout.needs(&name) && self.named.iter().all(|file| file.name != name) {
                    continue;
                }
                bail!(
                    "the layout {layout} also reads the array {name}, and there is no {}; put it \
                     there, or name its file (--buffer {name}=FILE)",
                    path.display()
                );
            }
            let bytes = read_bytes(&path).with_context(|| path.display().to_string())?;
            buffers.insert(name, bytes);
        }
        Ok(())
    }

    /// Refuses an array that would not be read, since a pass would seem to cover it.
    pub fn ensure_used_by(&self, layout: &Layout) -> Result<()> {
        let names = layout.buffer_names();
        let Some(BufferFile { name, .. }) = self.named.iter().find(|it| !names.contains(&it.name))
        else {
            return Ok(());
        };
        let read = if names.is_empty() { "no further array".into() } else { names.join(" and ") };
        bail!("--buffer {name} would not be used: the layout reads {read}")
    }
}
