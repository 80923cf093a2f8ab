//! What `--layout` and `--buffer` mean.

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;

use anyhow::{Context, Result};

use crate::formats::{LayoutScript, NodeLayout, PRESETS, read_text};

/// How the user says that a dump stores its nodes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LayoutChoice {
    /// Whichever preset or plain layout fits.
    Auto,
    Keys(NodeLayout),
    /// It is read anew with each dump, so that an edit counts.
    File(PathBuf),
    /// A preset, a fixture's layout, or what was typed into the window.
    Text {
        name: Arc<str>,
        text: Arc<str>,
    },
}

/// A layout that is ready to read a dump.
#[derive(Clone, Debug)]
pub enum Layout {
    Keys(NodeLayout),
    Script(LayoutScript),
}

/// A further array of a dump, as in `indices=prims.bin`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BufferFile {
    pub name: String,
    pub path: PathBuf,
}

impl LayoutChoice {
    const AUTO: &str = "auto";

    pub fn presets() -> impl Iterator<Item = Self> {
        PRESETS.iter().map(|it| Self::Text { name: it.name.into(), text: it.text.into() })
    }

    /// `None` where the dump's bytes are to decide.
    pub fn load(&self) -> Result<Option<Layout>> {
        let script = match self {
            Self::Auto => return Ok(None),
            Self::Keys(keys) => return Ok(Some(Layout::Keys(*keys))),
            Self::Text { name, text } => LayoutScript::compile(name, text)?,
            Self::File(path) => {
                let name = path.file_name().unwrap_or_default().to_string_lossy();
                let text = read_text(path, |text| Ok(text.to_owned()));
                LayoutScript::compile(&name, &text.with_context(|| format!("--layout {self}"))?)?
            }
        };
        Ok(Some(Layout::Script(script)))
    }

    pub fn file(&self) -> Option<&Path> {
        if let Self::File(path) = self { Some(path) } else { None }
    }
}

impl Default for LayoutChoice {
    fn default() -> Self {
        Self::Keys(NodeLayout::default())
    }
}

impl FromStr for LayoutChoice {
    type Err = String;

    /// A name is a preset's before it is a file's, so that a command means the same in any folder.
    fn from_str(text: &str) -> Result<Self, String> {
        let is_named = |name: &str| name.eq_ignore_ascii_case(text);
        if is_named(Self::AUTO) {
            Ok(Self::Auto)
        } else if let Some(preset) = Self::presets().find(|it| is_named(&it.to_string())) {
            Ok(preset)
        } else if Path::new(text).is_file() {
            Ok(Self::File(text.into()))
        } else if text.contains('=') || text.trim().is_empty() {
            text.parse().map(Self::Keys)
        } else {
            let names = Vec::from_iter(PRESETS.iter().map(|preset| preset.name));
            Err(format!(
                "there is no such file or preset; write auto, a file, key=value pairs, or one of {}",
                names.join(", ")
            ))
        }
    }
}

impl fmt::Display for LayoutChoice {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Auto => formatter.write_str(Self::AUTO),
            Self::Keys(keys) => keys.fmt(formatter),
            Self::File(path) => path.display().fmt(formatter),
            Self::Text { name, .. } => name.fmt(formatter),
        }
    }
}

impl Layout {
    /// Whether it is the format of our `.tlas` files.
    pub fn is_ours(&self) -> bool {
        matches!(self, Self::Keys(keys) if *keys == NodeLayout::default())
    }

    /// The further arrays that it reads.
    pub fn buffer_names(&self) -> Vec<String> {
        match self {
            Self::Keys(_) => Vec::new(),
            Self::Script(script) => {
                [script.buffer_names(), script.optional_buffer_names()].concat()
            }
        }
    }

    /// Whether it cannot do without this array.
    pub fn needs(&self, name: &String) -> bool {
        matches!(self, Self::Script(script) if script.buffer_names().contains(name))
    }
}

impl From<&Layout> for LayoutChoice {
    fn from(layout: &Layout) -> Self {
        match layout {
            Layout::Keys(keys) => Self::Keys(*keys),
            Layout::Script(script) => {
                Self::Text { name: script.name().into(), text: script.text().into() }
            }
        }
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        LayoutChoice::from(self).fmt(formatter)
    }
}

impl FromStr for BufferFile {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parts =
            text.split_once('=').filter(|(name, path)| !name.is_empty() && !path.is_empty());
        let (name, path) = parts.ok_or("write NAME=FILE, as in indices=prims.bin")?;
        Ok(Self { name: name.into(), path: path.into() })
    }
}
