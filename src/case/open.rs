//! One tree to judge, with everything that decides it.

use std::sync::Arc;

use super::source::{Loaded, NodeLayout, Source, SourceOptions};
use super::{Criteria, Recipe, RunError, Settings};
use crate::oracle::{Strictness, Survey};
use crate::scene::InstanceSet;

/// The input of a run.
#[derive(Clone, Debug)]
pub struct Case {
    /// Where the instances came from, in the words of the command line.
    pub source: String,
    /// What the tree should hold.
    pub instances: Arc<InstanceSet>,
    /// Where the tree comes from.
    pub origin: Origin,
    /// What it is held to.
    pub criteria: Criteria,
}

/// Where a tree comes from.
#[derive(Clone, Debug)]
pub enum Origin {
    /// It is built now.
    Build(Recipe),
    /// It was built elsewhere.
    Dump {
        /// The tree.
        tree: Arc<Survey>,
        /// Where its nodes lay in the file.
        layout: NodeLayout,
    },
}

/// All the options that turn a source into a [`Case`].
#[derive(Clone, Debug, Default, PartialEq, clap::Args)]
pub struct CaseOptions {
    /// How to build.
    #[command(flatten)]
    pub settings: Settings,
    /// How to judge.
    #[command(flatten)]
    pub criteria: Criteria,
    /// How to read.
    #[command(flatten)]
    pub reading: SourceOptions,
}

impl Case {
    /// Loads a source. A dump is taken as it is; a fixture brings settings that the options override.
    pub fn open(source: &Source, options: &CaseOptions) -> Result<Self, RunError> {
        let loaded = source.load(&options.reading)?;
        let (source, criteria) = (source.to_string(), options.criteria);
        let (instances, origin) = match loaded {
            Loaded::Instances(instances) => (instances, Origin::Build(options.recipe()?)),
            Loaded::Dump(dump) => {
                (dump.instances, Origin::Dump { tree: dump.tree, layout: dump.layout })
            }
            Loaded::Fixture(fixture) => return Ok(Self { source, ..fixture.replay(options)? }),
        };
        Ok(Self { source, instances: Arc::new(instances), origin, criteria })
    }

    /// The same case, except that a dump gives only its instances, which the options build.
    pub fn rebuilt(self, options: &CaseOptions) -> Result<Self, RunError> {
        match self.origin {
            Origin::Build(_) => Ok(self),
            Origin::Dump { .. } => Ok(Self { origin: Origin::Build(options.recipe()?), ..self }),
        }
    }

    /// How the tree is built, unless it is a dump.
    pub fn recipe(&self) -> Option<&Recipe> {
        match &self.origin {
            Origin::Build(recipe) => Some(recipe),
            Origin::Dump { .. } => None,
        }
    }

    /// The name of the builder, or `dump`.
    pub fn builder_name(&self) -> String {
        self.recipe().map_or("dump".into(), |recipe| recipe.builder.to_string())
    }

    /// How closely the tree's boxes must agree with the true ones.
    pub fn strictness(&self) -> Strictness {
        self.foreign_layout().map_or(Strictness::Exact, |_| self.criteria.foreign_strictness())
    }

    /// The node layout of a tree that was built elsewhere.
    pub fn foreign_layout(&self) -> Option<&NodeLayout> {
        match &self.origin {
            Origin::Build(recipe) => recipe.external.as_ref().map(|program| &program.layout),
            Origin::Dump { layout, .. } => Some(layout),
        }
    }
}

impl CaseOptions {
    /// Reads the shaders that the settings name.
    pub fn recipe(&self) -> Result<Recipe, RunError> {
        self.settings.recipe(&self.reading)
    }
}
