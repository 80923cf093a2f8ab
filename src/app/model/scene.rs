//! The loaded source, and the tree that each side makes of it.

use std::sync::Arc;

use anyhow::bail;

use super::{Inspected, SideRequest};
use crate::case::source::{Loaded, Source, SourceOptions};
use crate::case::{Case, CaseOptions, Criteria, Fixture, Origin};
use crate::run::{Progress, Runner};
use crate::scene::InstanceSet;
use crate::tlas::Aabb;

/// Everything that decides a [`Scene`].
#[derive(Clone, Debug, PartialEq)]
pub struct SceneKey {
    pub source: Source,
    pub reading: SourceOptions,
    /// Counts reloads.
    pub revision: u32,
    /// N, where it is less than what a file holds.
    pub first_rows: Option<u32>,
}

impl SceneKey {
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

/// The tree that came with the instances.
#[derive(Clone)]
pub enum Stored {
    Dump(Origin),
    Fixture(Arc<Fixture>),
}

#[derive(Clone)]
pub struct Scene {
    pub key: SceneKey,
    pub instances: Arc<InstanceSet>,
    pub bounds: Aabb,
    /// Every row of the source.
    pub whole: Arc<InstanceSet>,
    pub stored: Option<Stored>,
}

impl Scene {
    /// Reads the source, unless `last` holds it already.
    pub fn load(key: SceneKey, last: Option<&Self>) -> anyhow::Result<Self> {
        let has_source =
            |last: &&Self| key == SceneKey { first_rows: key.first_rows, ..last.key.clone() };
        let (whole, stored) = match last.filter(has_source) {
            Some(last) => (last.whole.clone(), last.stored.clone()),
            None => match key.source.load(&key.reading)? {
                Loaded::Instances(instances) => (Arc::new(instances), None),
                Loaded::Dump(dump) => {
                    let origin = Origin::Dump { tree: dump.tree, layout: dump.layout };
                    (Arc::new(dump.instances), Some(Stored::Dump(origin)))
                }
                Loaded::Fixture(fixture) => {
                    (fixture.instances.clone(), Some(Stored::Fixture(fixture.into())))
                }
            },
        };
        let instances =
            key.first_rows.map_or(whole.clone(), |rows| Arc::new(whole.first(rows as usize)));
        Ok(Self { key, bounds: instances.bounds(), instances, whole, stored })
    }

    /// Whether a tree was made of just these instances.
    pub fn is_under(&self, tree: &Inspected) -> bool {
        Arc::ptr_eq(&self.instances, &tree.case.instances)
    }

    /// What a side can show only of this scene, each with its tooltip.
    pub fn own_trees(&self) -> Vec<(SideRequest, &'static str)> {
        let stored = (SideRequest::Stored, "The tree as the file holds it.");
        let replay = (
            SideRequest::Replay(Default::default()),
            "A fresh build with the fixture's builder and shaders.",
        );
        match self.stored {
            None => Vec::new(),
            Some(Stored::Dump(_)) => vec![stored],
            Some(Stored::Fixture(_)) => vec![stored, replay],
        }
    }

    /// Builds or reads a side's tree, and has it judged.
    pub fn inspect(
        &self,
        request: SideRequest,
        criteria: Criteria,
        runner: &mut Runner,
        progress: &Progress,
    ) -> anyhow::Result<Inspected> {
        let settings = request.settings().cloned().unwrap_or_default();
        let options = CaseOptions { settings, criteria, reading: self.key.reading.clone() };
        let source = self.key.source.to_string();
        let over_scene =
            |origin| Case { source, instances: self.instances.clone(), origin, criteria };
        let case = match (&request, &self.stored) {
            (SideRequest::Build(_), _) => over_scene(Origin::Build(options.recipe()?)),
            (SideRequest::Stored, Some(Stored::Dump(origin))) => over_scene(origin.clone()),
            (SideRequest::Stored, Some(Stored::Fixture(fixture))) => {
                return Ok(Inspected::new(request, fixture.stored_report()));
            }
            (SideRequest::Replay(_), Some(Stored::Fixture(fixture))) => fixture.replay(&options)?,
            (SideRequest::Dump(path), _) => {
                match Case::open(&Source::File(path.clone()), &options)? {
                    case if case.recipe().is_none() => case,
                    _ => bail!(
                        "{} is no tree dump; one that is not a .tlas file needs a layout",
                        path.display()
                    ),
                }
            }
            _ => bail!("{} holds no such tree", self.key.source),
        };
        Ok(Inspected::new(request, runner.check(&case, progress)?))
    }
}
