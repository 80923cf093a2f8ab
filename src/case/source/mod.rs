//! What a SOURCE means, how it is loaded, and how instances and trees are saved.

mod dump;
mod options;
mod sample;
mod save;

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;

use anyhow::bail;

use super::Fixture;
pub use crate::formats::obj::ObjBoxes;
pub use crate::formats::raw::RawLayout;
pub use crate::formats::{EXTENSIONS, NodeLayout};
use crate::formats::{Format, csv, gltf, json, obj, raw, read_text};
use crate::scene::{GeneratorSpec, InstanceSet};
pub use dump::Dump;
pub use options::SourceOptions;
pub use sample::Sample;
pub use save::{save_instances, save_tree, write_atomically};

/// Where instances or a tree come from. It is parsed from, and shown as, what the user types.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    /// `gen:NAME,n=100k,seed=7`.
    Generator(GeneratorSpec),
    /// `sample:NAME`, a scene within the program.
    Sample(Sample),
    /// A scene, a table, a dump or a fixture, by its extension.
    File(PathBuf),
}

/// What a source held.
#[derive(Clone, Debug)]
pub enum Loaded {
    /// Instances, to build a tree over.
    Instances(InstanceSet),
    /// A tree that was built elsewhere.
    Dump(Dump),
    /// A recorded failure.
    Fixture(Box<Fixture>),
}

/// A source that could not be read, or a file that could not be written.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{name}: {cause}")]
pub struct SourceError {
    /// The source or the file.
    pub name: String,
    /// What is wrong, and where in it.
    pub cause: String,
}

impl SourceError {
    fn new(name: impl fmt::Display, cause: &anyhow::Error) -> Self {
        Self { name: name.to_string(), cause: format!("{cause:#}") }
    }
}

impl Source {
    /// Whether a file that is merely found in a folder counts as a source. Raw and `.txt` files do
    /// not: there they are far more often a glTF's buffer or a licence.
    pub fn can_open(path: &Path) -> bool {
        let is_text = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("txt"));
        Format::of(path).is_some_and(|format| format != Format::Raw && !is_text)
    }

    /// Generates or reads it.
    pub fn load(&self, options: &SourceOptions) -> Result<Loaded, SourceError> {
        let loaded = match self {
            Self::Generator(spec) => Ok(Loaded::Instances(spec.generate())),
            Self::Sample(sample) => sample.read().map(Loaded::Instances),
            Self::File(path) => read_file(path, options),
        };
        loaded.map_err(|cause| SourceError::new(self, &cause))
    }

    /// Whether it is the file at this path, by any name.
    pub fn is_at(&self, path: &Path) -> bool {
        let Self::File(own) = self else { return false };
        own.canonicalize().is_ok_and(|own| path.canonicalize().is_ok_and(|other| own == other))
    }

    /// Loads it and keeps the instances alone.
    pub fn instances(&self, options: &SourceOptions) -> Result<InstanceSet, SourceError> {
        self.load(options).map(Loaded::into_instances)
    }
}

impl Loaded {
    /// The instances, whatever came with them.
    pub fn into_instances(self) -> InstanceSet {
        match self {
            Self::Instances(instances) | Self::Dump(Dump { instances, .. }) => instances,
            Self::Fixture(fixture) => Arc::unwrap_or_clone(fixture.instances),
        }
    }
}

fn read_file(path: &Path, options: &SourceOptions) -> anyhow::Result<Loaded> {
    if Fixture::is_named(path) {
        return read_text(path, read_fixture);
    }
    let instances = match (Format::of(path), options.layout) {
        (Some(Format::Tlas), _) | (Some(Format::Raw) | None, Some(_)) => {
            return Dump::read(path, options).map(Loaded::Dump);
        }
        (Some(Format::Gltf), _) => gltf::read(path, options.scene.as_deref()),
        (Some(Format::Obj), _) => read_text(path, |text| obj::read(text, options.obj_boxes)),
        (Some(Format::Csv | Format::Tsv), _) => read_text(path, csv::read),
        (Some(Format::Json), _) => {
            // A browser saves a second download of a fixture as `a.case (1).json`.
            return read_text(path, |text| match json::read(text) {
                Ok(instances) => Ok(Loaded::Instances(instances)),
                Err(error) => read_fixture(text).or(Err(error)),
            });
        }
        (Some(Format::Raw), None) => raw::read(path, options.raw),
        (None, None) => bail!(
            "{}a source is a generator such as gen:uniform,n=100k, a file that ends in .{}, \
             or a dump with --layout",
            if path.exists() { "" } else { "there is no such file; " },
            EXTENSIONS.join(", .")
        ),
    };
    instances.map(Loaded::Instances)
}

fn read_fixture(text: &str) -> anyhow::Result<Loaded> {
    Ok(Loaded::Fixture(Box::new(Fixture::parse(text)?)))
}

impl Default for Source {
    fn default() -> Self {
        Self::Generator(GeneratorSpec::default())
    }
}

impl FromStr for Source {
    type Err = SourceError;

    fn from_str(text: &str) -> Result<Self, SourceError> {
        let source = if text.starts_with(GeneratorSpec::PREFIX) {
            text.parse().map(Self::Generator).map_err(Into::into)
        } else if let Some(name) = text.strip_prefix(Sample::PREFIX) {
            Sample::named(name).map(Self::Sample)
        } else {
            Ok(Self::File(text.into()))
        };
        source.map_err(|cause| SourceError::new(text, &cause))
    }
}

impl fmt::Display for Source {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Generator(spec) => spec.fmt(formatter),
            Self::Sample(sample) => write!(formatter, "{}{}", Sample::PREFIX, sample.name()),
            Self::File(path) => path.display().fmt(formatter),
        }
    }
}
