//! Reading a source.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, bail};

use super::{Dump, Fixture, RunError, Source, SourceOptions};
use crate::formats::{
    EXTENSIONS, Format, csv, dump, gltf, is_fixture_name, json, obj, raw, read_text,
};
use crate::oracle::{Survey, claimed_instances};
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
}

impl From<InstanceSet> for Contents {
    fn from(instances: InstanceSet) -> Self {
        Self { instances: Arc::new(instances), stored: None }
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
        Some(Format::Raw) => raw::read(path, reading.raw_layout()),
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
    })
}

fn read_dump(path: &Path, reading: &SourceOptions) -> Result<Contents> {
    let layout = reading.layout.unwrap_or_default();
    let tree = Arc::new(Survey::of(dump::read(path, &layout)?.0));
    let instances = match &reading.against {
        Some(truth) => true_instances(truth, reading)?,
        None => Arc::new(claimed_instances(&tree)),
    };
    let dump = Dump { tree, layout, instances_are_leaves: reading.against.is_none() };
    Ok(Contents { instances, stored: Some(Stored::Dump(dump)) })
}

fn true_instances(truth: &Source, reading: &SourceOptions) -> Result<Arc<InstanceSet>> {
    // Without the layout, raw boxes can be the truth for a raw dump.
    let reading = SourceOptions { against: None, layout: None, ..reading.clone() };
    let contents = Input::new(truth.clone(), reading).read();
    let contents = contents.with_context(|| format!("--against {truth}"))?;
    if let Some(damage) = contents.dump().and_then(Dump::damage) {
        bail!("--against {truth}: {}", damage.message);
    }
    Ok(contents.instances)
}
