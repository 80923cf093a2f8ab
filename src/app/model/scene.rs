//! The open source.

use std::sync::Arc;

use crate::case::{Input, Report, RunError, Source, SourceOptions, Stored};
use crate::scene::InstanceSet;
use crate::tlas::Aabb;

/// Everything that decides a [`Scene`].
#[derive(Clone, Debug, PartialEq)]
pub struct SceneKey {
    pub source: Source,
    pub reading: SourceOptions,
    /// Whether the layout was given for another file, so that a `.tlas` file keeps its own format.
    pub layout_is_taken: bool,
    /// Counts reloads.
    pub revision: u32,
    /// N, where it is less than what a file holds.
    pub first_rows: Option<u32>,
}

impl SceneKey {
    /// How the source is read, or a dump beside it.
    pub fn reading_of(&self, source: &Source) -> SourceOptions {
        let is_taken = self.layout_is_taken || self.reading.is_needed_by(&self.source);
        self.reading.for_source(source, is_taken)
    }

    /// The key of what does not change with N.
    pub fn at_any_count(&self) -> Self {
        let mut key = Self { first_rows: None, ..self.clone() };
        if let Source::Generator(spec) = &mut key.source {
            spec.count = 0;
        }
        key
    }

    /// Whether it is the other scene with another N or seed, so that the camera should stay.
    pub fn continues(&self, other: &Self) -> bool {
        match (&self.source, &other.source) {
            (Source::Generator(a), Source::Generator(b)) => a.generator == b.generator,
            (a, b) => a == b && self.reading == other.reading,
        }
    }
}

pub struct Scene {
    pub key: SceneKey,
    /// What both sides open their cases from.
    pub input: Input,
    pub instances: Arc<InstanceSet>,
    pub bounds: Aabb,
    pub stored: Option<Stored>,
    /// The source with every row.
    whole: Input,
}

impl Scene {
    /// Reads the source, unless `last` holds it already. The import options stay from file to file,
    /// so an `--against` that is of no use here is passed on, to be refused, only if `is_strict`.
    pub fn load(key: SceneKey, last: Option<&Self>, is_strict: bool) -> Result<Self, RunError> {
        let has_source =
            |last: &&Self| key == SceneKey { first_rows: key.first_rows, ..last.key.clone() };
        let whole = last.filter(has_source).map(|last| last.whole.clone()).unwrap_or_else(|| {
            let mut reading = key.reading_of(&key.source);
            reading.against.take_if(|_| !is_strict && !key.source.is_dump(&key.reading));
            Input::new(key.source.clone(), reading)
        });
        whole.contents()?;
        let input =
            key.first_rows.map_or(Ok(whole.clone()), |rows| whole.first_rows(rows as usize))?;
        let contents = input.contents()?.clone();
        let (instances, stored) = (contents.instances, contents.stored);
        Ok(Self { key, input, bounds: instances.bounds(), instances, stored, whole })
    }

    pub fn all_rows(&self) -> &InstanceSet {
        self.whole.contents().map_or(&self.instances, |contents| &contents.instances)
    }

    pub fn is_fixture(&self) -> bool {
        matches!(self.stored, Some(Stored::Fixture(_)))
    }

    /// Whether a tree was made of just these instances.
    pub fn is_under(&self, tree: &Report) -> bool {
        Arc::ptr_eq(&self.instances, &tree.case.instances)
    }
}
