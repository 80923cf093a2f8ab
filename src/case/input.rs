//! Reading a source.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, bail};

use super::{Built, Dump, Fixture, LayoutChoice, RunError, Source, SourceOptions};
use crate::formats::{EXTENSIONS, Format, csv, gltf, is_fixture_name, json, obj, raw, read_text};
use crate::oracle::{Finding, Kind, claimed_instances};
use crate::scene::InstanceSet;

/// A source with its reading options. It is read when it is first needed, and only once.
#[derive(Clone, Debug)]
pub struct Input {
    pub source: Source,
    pub reading: SourceOptions,
    contents: OnceLock<Result<Contents, RunError>>,
}

/// What a source holds.
#[derive(Clone, Debug)]
pub struct Contents {
    /// For a dump, those of `--against`, or else its own leaves.
    pub instances: Arc<InstanceSet>,
    pub stored: Option<Stored>,
    /// Why raw boxes seem to have been read at the wrong places.
    misreading: Option<String>,
}

/// The tree that came with the instances.
#[derive(Clone, Debug)]
pub enum Stored {
    Dump(Dump),
    Fixture(Arc<Fixture>),
}

impl Input {
    pub fn new(source: Source, reading: SourceOptions) -> Self {
        Self { source, reading, contents: OnceLock::new() }
    }

    pub fn contents(&self) -> Result<&Contents, RunError> {
        let read = || Ok(self.read().with_context(|| self.source.to_string())?);
        self.contents.get_or_init(read).as_ref().map_err(RunError::clone)
    }

    /// The same source, cut to its first rows.
    pub fn first_rows(&self, rows: usize) -> Result<Self, RunError> {
        let contents = Contents::from(self.contents()?.instances.first(rows));
        Ok(Self { contents: Ok(contents).into(), ..self.clone() })
    }

    fn read(&self) -> Result<Contents> {
        match &self.source {
            Source::Generator(spec) => Ok(spec.generate().into()),
            Source::Sample(sample) => sample.read().map(Into::into),
            Source::File(path) if self.source.is_dump(&self.reading) => {
                read_dump(path, &self.reading)
            }
            Source::File(path) if is_fixture_name(path) => read_text(path, read_fixture),
            Source::File(path) => read_scene(path, &self.reading),
        }
    }
}

impl Contents {
    pub fn dump(&self) -> Option<&Dump> {
        match &self.stored {
            Some(Stored::Dump(dump)) => Some(dump),
            _ => None,
        }
    }

    /// The error for whoever takes its instances, if they may not be the user's.
    pub fn damage(&self, splits: bool) -> Option<Finding> {
        let misread = self.misreading.clone().map(|why| Finding::new(Kind::WrongLayout, why));
        misread.or_else(|| self.dump()?.damage(splits))
    }

    /// The user's program writes the layout of the tree that it left here, unless another is named.
    pub(super) fn reading_for_program(&self, reading: &SourceOptions) -> SourceOptions {
        let dump = match &self.stored {
            Some(Stored::Fixture(fixture)) => match &fixture.run.tree {
                Some(Built::Elsewhere(dump)) => Some(dump),
                _ => None,
            },
            _ => self.dump(),
        };
        let named = reading.layout.clone().filter(|it| *it != LayoutChoice::Auto || dump.is_none());
        SourceOptions {
            layout: named.or(dump.map(|dump| (&dump.layout).into())),
            ..reading.clone()
        }
    }
}

impl From<InstanceSet> for Contents {
    fn from(instances: InstanceSet) -> Self {
        Self { instances: Arc::new(instances), stored: None, misreading: None }
    }
}

fn read_scene(path: &Path, reading: &SourceOptions) -> Result<Contents> {
    let instances = match Format::of(path) {
        Some(Format::Gltf) => gltf::read(path, reading.scene.as_deref()),
        Some(Format::Obj) => read_text(path, |text| obj::read(text, reading.obj_boxes)),
        Some(Format::Csv | Format::Tsv) => read_text(path, csv::read),
        Some(Format::Json) => {
            // A browser saves a second download of a fixture as `a.case (1).json`.
            return read_text(path, |text| match json::read(text) {
                Ok(instances) => Ok(instances.into()),
                Err(error) => read_fixture(text).or(Err(error)),
            });
        }
        Some(Format::Raw) => {
            let instances = raw::read(path, reading.raw_layout())?;
            let misreading = raw::why_misread(path, &instances);
            return Ok(Contents { misreading, ..instances.into() });
        }
        Some(Format::Tlas) | None => bail!(
            "{}a source is a generator such as gen:uniform,n=100k, a file that ends in .{}, \
             or a dump with --layout",
            if path.exists() { "" } else { "there is no such file; " },
            EXTENSIONS.join(", .")
        ),
    };
    instances.map(Into::into)
}

fn read_fixture(text: &str) -> Result<Contents> {
    let fixture = Arc::new(Fixture::parse(text)?);
    Ok(Contents {
        instances: Arc::clone(&fixture.instances),
        stored: Some(Stored::Fixture(fixture)),
        misreading: None,
    })
}

fn read_dump(path: &Path, reading: &SourceOptions) -> Result<Contents> {
    let truth = reading.against.as_ref().map(|truth| true_instances(truth, reading)).transpose()?;
    let layout = reading.layout.clone().unwrap_or_default();
    let dump = Dump::read(reading.dump_files(path), &layout, truth.as_deref())?;
    let instances = match truth {
        Some(instances) => instances,
        None => Arc::new(claimed_instances(&dump.tree)),
    };
    Ok(Contents { instances, stored: Some(Stored::Dump(dump)), misreading: None })
}

fn true_instances(truth: &Source, reading: &SourceOptions) -> Result<Arc<InstanceSet>> {
    // Without the layout, raw boxes can be the truth for a raw dump.
    let reading = SourceOptions { against: None, ..reading.without_layout() };
    let contents = Input::new(truth.clone(), reading).read();
    let contents = contents.with_context(|| format!("--against {truth}"))?;
    if let Some(damage) = contents.damage(false) {
        bail!("--against {truth}: {}", damage.message);
    }
    Ok(contents.instances)
}
