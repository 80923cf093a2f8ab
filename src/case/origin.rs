//! Where a case's tree comes from.

use std::sync::Arc;

use super::{Builder, Dump};
use crate::oracle::{Binarised, Finding, Kind, Survey};
use crate::tlas::Tlas;

#[derive(Clone, Debug)]
pub enum Origin {
    /// It is built now.
    Build(Builder),
    /// It was built elsewhere.
    Dump(Dump),
    /// A fixture holds it, with what was found then.
    Saved(Arc<SavedRun>),
}

/// A tree as its builder gave it.
#[derive(Clone, Debug)]
pub enum Built {
    Ours(Arc<Tlas>),
    Elsewhere(Dump),
}

impl Built {
    /// The tree in our format, binarised if need be.
    pub fn into_tlas(self) -> Arc<Tlas> {
        match self {
            Self::Ours(tlas) => tlas,
            Self::Elsewhere(dump) => Binarised::of(&dump.tree, None).tlas,
        }
    }

    pub fn survey(self) -> Arc<Survey> {
        match self {
            Self::Ours(tlas) => Arc::new(Survey::of(tlas)),
            Self::Elsewhere(dump) => dump.tree,
        }
    }
}

impl From<Tlas> for Built {
    fn from(tlas: Tlas) -> Self {
        Self::Ours(Arc::new(tlas))
    }
}

/// The run that a fixture was made from.
#[derive(Clone, Debug)]
pub struct SavedRun {
    /// `None` for a dump and for the user's program, so that no file can make us start one.
    pub builder: Option<Builder>,
    pub adapter: Option<String>,
    /// The bytes that were judged, unless the builder's reference gives them or the build failed.
    pub tree: Option<Built>,
    pub findings: Vec<Finding>,
    /// See [`Dump::instances_are_leaves`].
    pub instances_are_leaves: bool,
}

impl SavedRun {
    pub fn build_failed(&self) -> bool {
        self.findings.iter().any(|finding| finding.kind == Kind::BuildFailed)
    }
}
