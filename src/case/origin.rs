//! Where a case's tree comes from.

use std::sync::Arc;

use super::Builder;
use crate::formats::NodeLayout;
use crate::oracle::{self, Finding, Kind, Survey};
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

/// A tree that was built elsewhere, sound or not.
#[derive(Clone, Debug)]
pub struct Dump {
    /// The nodes in our form, each at the index that it has in the file.
    pub tree: Arc<Survey>,
    /// Where the nodes lie in the file.
    pub layout: NodeLayout,
    /// Set where no `--against` names the true instances.
    pub instances_are_leaves: bool,
}

impl Dump {
    /// The error for whoever takes the leaves as instances, if some may be missing.
    pub fn damage(&self) -> Option<Finding> {
        let cause =
            self.instances_are_leaves.then(|| oracle::hides_instances(&self.tree, false))??;
        let message =
            format!("the dump is damaged, so instances may be missing: {}", cause.message);
        Some(Finding::new(Kind::DamagedSource, message))
    }
}

/// The run that a fixture was made from.
#[derive(Clone, Debug)]
pub struct SavedRun {
    /// `None` for a dump and for the user's program, so that no file can make us start one.
    pub builder: Option<Builder>,
    pub adapter: Option<String>,
    /// The bytes that were judged, unless the builder's reference gives them or the build failed.
    pub tree: Option<Arc<Tlas>>,
    pub findings: Vec<Finding>,
    /// See [`Dump::instances_are_leaves`].
    pub instances_are_leaves: bool,
}

impl SavedRun {
    pub fn build_failed(&self) -> bool {
        self.findings.iter().any(|finding| finding.kind == Kind::BuildFailed)
    }
}
