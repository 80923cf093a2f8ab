//! Everything that decides a build, with no file left to read.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::error::refuse;

use super::{Builder, Fault, RunError, shaders};
use crate::run::ExternalBuilder;

/// A builder and its shaders. [`Settings`](super::Settings) make one, and a fixture holds one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Recipe {
    /// Who builds.
    pub builder: Builder,
    /// The specimen that is planted in the shaders.
    #[serde(default)]
    pub fault: Option<Fault>,
    /// The user's shader files that differ from the built-in ones, by name.
    #[serde(default)]
    pub shaders: BTreeMap<String, String>,
    /// Whether the user's shaders compile as built-in ones do, with no forced loop bounding.
    #[serde(default)]
    pub unbounded_loops: bool,
    /// The user's program. It is never stored, so that no file can make us run one.
    #[serde(skip)]
    pub external: Option<ExternalBuilder>,
}

impl Recipe {
    /// The builder as it ships.
    pub fn of(builder: Builder) -> Self {
        Self { builder, ..Self::default() }
    }

    /// Whether any shader differs from the built-in one.
    pub fn has_overrides(&self) -> bool {
        self.fault.is_some() || !self.shaders.is_empty()
    }

    /// Whether loops are bounded, which slows a build and can hide a race.
    pub fn bounds_loops(&self) -> bool {
        !self.shaders.is_empty() && !self.unbounded_loops
    }

    /// The user's files and the specimen's, by name.
    pub fn overrides(&self) -> Result<BTreeMap<String, String>, RunError> {
        let mut overrides = self.shaders.clone();
        if let Some(fault) = self.fault {
            let file = fault.file();
            let original = overrides.get(file).map(String::as_str).or(shaders::built_in(file));
            let Some(planted) = original.and_then(|original| fault.plant(original)) else {
                refuse!("the fault {fault} replaces code that the edited {file} no longer has");
            };
            overrides.insert(file.to_owned(), planted);
        }
        Ok(overrides)
    }

    /// The first overridden file that a builder has no use for.
    pub(crate) fn unused_by(&self, builder: Builder) -> Option<&str> {
        let mut files = self.shaders.keys().map(String::as_str).chain(self.fault.map(Fault::file));
        files.find(|file| !shaders::is_used_by(builder, file))
    }
}
