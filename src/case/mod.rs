//! A run as plain data: a source, who builds, the criteria, the report and the fixture.
//!
//! An [`Input`] and the options make a [`Case`], through [`Case::open`] and its guards. Judging a
//! case gives a [`Report`], and a [`Fixture`] keeps one in a file.

mod builder;
mod comparison;
mod criteria;
mod dump;
mod error;
mod fault;
mod fixture;
mod folder;
mod gate_run;
mod input;
mod layout;
mod open;
mod options;
mod origin;
mod output;
pub mod passes;
mod report;
mod sample;
mod settings;
mod shader_edits;
pub mod shader_folder;
mod source;
mod text;

use std::sync::Arc;

pub use builder::{Builder, CpuBuilder, GpuBuilder, NodePart, Program, edge_counts};
pub use comparison::{Comparison, Pairing};
pub use criteria::{Criteria, positive_count, seconds};
pub use dump::{Dump, DumpFiles, Misreading, PreviewNode, first_nodes};
pub use error::RunError;
pub(crate) use error::refuse;
pub use fault::Fault;
pub use fixture::Fixture;
pub use folder::{Listing, Skipped};
pub use gate_run::GateRun;
pub use input::{Contents, Input, Stored};
pub use layout::{BufferFile, Layout, LayoutChoice};
pub use open::TreeChoice;
pub use options::CaseOptions;
pub use origin::{Built, Origin, SavedRun};
pub use output::{check_output, ensure_not_referenced, export_texts};
pub use report::{Repeats, Report};
pub use sample::Sample;
pub use settings::Settings;
pub use shader_edits::ShaderEdits;
pub use source::{Source, SourceOptions};
pub use text::first_few;

use crate::oracle::{Finding, Strictness};
use crate::scene::InstanceSet;

/// One tree to judge, with everything that decides it.
#[derive(Clone, Debug)]
pub struct Case {
    /// Where the instances came from, in the words of the command line.
    pub source: String,
    /// What the tree should hold.
    pub instances: Arc<InstanceSet>,
    pub origin: Origin,
    pub criteria: Criteria,
    /// Why the instances may not be the user's: the leaves of a damaged dump, or misread raw boxes.
    pub damage: Option<Finding>,
    /// See [`Dump::has_stand_ins`].
    pub has_stand_ins: bool,
}

impl Case {
    /// A build of instances that the program made itself, as a sweep does.
    pub fn of_build(source: String, instances: Arc<InstanceSet>, builder: Builder) -> Self {
        let (origin, criteria) = (Origin::Build(builder), Criteria::default());
        Self { source, instances, origin, criteria, damage: None, has_stand_ins: false }
    }

    /// N: how many instances are valid, and so reach a builder.
    pub fn live_count(&self) -> u32 {
        self.instances.boxes().iter().filter(|bounds| bounds.is_valid()).count() as u32
    }

    /// Who builds the tree in this run, if anyone does.
    pub fn builder(&self) -> Option<&Builder> {
        match &self.origin {
            Origin::Build(builder) => Some(builder),
            Origin::Dump(_) | Origin::Saved(_) => None,
        }
    }

    /// Who builds the tree, or built it in the run that a fixture saved.
    pub fn author(&self) -> Option<&Builder> {
        match &self.origin {
            Origin::Saved(run) => run.builder.as_ref(),
            _ => self.builder(),
        }
    }

    /// The name of the builder, `external` or `dump`.
    pub fn builder_name(&self) -> &'static str {
        match &self.origin {
            Origin::Dump(_) => "dump",
            _ => self.author().map_or(Program::NAME, Builder::name),
        }
    }

    /// How closely the tree's boxes must agree with the true ones.
    pub fn strictness(&self) -> Strictness {
        if self.is_foreign() { self.criteria.foreign_strictness() } else { Strictness::Exact }
    }

    /// Whether none of our builders made the tree.
    pub fn is_foreign(&self) -> bool {
        matches!(self.author(), None | Some(Builder::Program(_)))
    }

    /// The instances, unless they are only what the tree's own leaves claim.
    pub fn true_instances(&self) -> Option<&InstanceSet> {
        (!self.instances_are_leaves()).then_some(&self.instances)
    }

    /// Whether the instances are only what the tree's own leaves claim.
    pub fn instances_are_leaves(&self) -> bool {
        match &self.origin {
            Origin::Build(_) => false,
            Origin::Dump(dump) => dump.instances_are_leaves,
            Origin::Saved(run) => run.instances_are_leaves,
        }
    }
}
