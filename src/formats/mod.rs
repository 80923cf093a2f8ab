//! The files that hold instances or trees. `docs/formats.md` describes each one.
//!
//! A reader's errors are only ever shown to a person, so they are messages: each names the place in
//! the file and the cause, and the caller adds the file's name.

mod cleanup;
pub mod csv;
pub mod dump;
mod file;
mod folder;
pub mod gltf;
pub mod json;
mod layout;
pub mod obj;
pub mod raw;
mod runs;
mod save;
mod table;

use std::path::Path;

use anyhow::{Result, ensure};

use crate::scene::MAX_INSTANCES;
pub use cleanup::{Cleanup, temporary_folder};
pub use file::{decode, read_bytes, read_text};
pub use folder::visible_files;
pub use layout::{Buffers, LayoutScript, NODES, NOT_DECODED, NodeLayout, PRESETS, Preset};
pub use save::{
    SAVED_AS_COPY, check_writable, save_instances, save_tree, tree_format, write_atomically,
};
pub use table::{ExactFloat, parse_f32};

/// How a fixture's file name ends.
pub const FIXTURE_SUFFIX: &str = ".case.json";

/// The extension of a layout file.
pub const LAYOUT_EXTENSION: &str = "rhai";

/// Whether a file's name says that it is a fixture.
pub fn is_fixture_name(path: &Path) -> bool {
    path.to_string_lossy().to_ascii_lowercase().ends_with(FIXTURE_SUFFIX)
}

/// What a file's extension says that it holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Gltf,
    Obj,
    Csv,
    Tsv,
    Json,
    Raw,
    Tlas,
}

/// The extensions of the files that load, in lower case.
pub const EXTENSIONS: [&str; 10] =
    ["gltf", "glb", "obj", "csv", "tsv", "txt", "json", "bin", "raw", "tlas"];

impl Format {
    pub fn of(path: &Path) -> Option<Self> {
        Some(match path.extension()?.to_ascii_lowercase().to_str()? {
            "gltf" | "glb" => Self::Gltf,
            "obj" => Self::Obj,
            "csv" | "txt" => Self::Csv,
            "tsv" => Self::Tsv,
            "json" => Self::Json,
            "bin" | "raw" => Self::Raw,
            "tlas" => Self::Tlas,
            _ => return None,
        })
    }
}

pub fn check_instance_count(count: u64) -> Result<()> {
    ensure!(
        count <= MAX_INSTANCES.into(),
        "{count} instances are past the limit of {MAX_INSTANCES}"
    );
    Ok(())
}

/// A user's text for a message: in quotes, short, and with control characters escaped.
fn quoted(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}
