//! A dump as one layout reads it.

use std::sync::Arc;

use anyhow::{Context, Result};

use crate::case::Layout;
use crate::formats::{Buffers, NODES, NodeLayout, dump};
use crate::oracle::{self, Finding, HeldInstances, Kind, Survey};
use crate::tlas::{Bvh, Node};

/// A tree that was built elsewhere, sound or not.
#[derive(Clone, Debug)]
pub struct Dump {
    pub tree: Arc<Survey>,
    pub layout: Layout,
    /// What the layout read, for a fixture to carry. Empty for our own format, which the tree keeps.
    pub buffers: Buffers,
    /// Set where `auto` chose the layout, with any reason to doubt it.
    pub guess: Option<Option<&'static str>>,
    pub misreading: Option<Misreading>,
    /// Set where no `--against` names the true instances.
    pub instances_are_leaves: bool,
    /// The size of the file.
    pub(super) bytes: u64,
}

/// Why the layout seems not to be the dump's.
#[derive(Clone, Debug)]
pub enum Misreading {
    /// The leaves hold several instances, which `key=value` cannot say.
    LargeLeaves(String),
    /// These layouts fit far better.
    OthersFit(Vec<String>),
    /// No layout that we know gives a tree.
    NothingFits,
}

impl Dump {
    #[must_use]
    pub fn with_leaves_as_instances(self, instances_are_leaves: bool) -> Self {
        Self { instances_are_leaves, ..self }
    }

    /// A tree in our own format.
    pub fn ours(tree: impl Into<Bvh>) -> Self {
        let tree = Arc::new(Survey::of(tree));
        Self {
            bytes: (tree.bvh().node_count() * Node::BYTES) as u64,
            tree,
            layout: Layout::Keys(NodeLayout::default()),
            buffers: Buffers::new(),
            guess: None,
            misreading: None,
            instances_are_leaves: false,
        }
    }

    pub fn decode(layout: Layout, buffers: &Buffers) -> Result<Self> {
        let nodes = buffers.get(NODES).context("the nodes are missing")?;
        let (tree, large_leaves) = match &layout {
            Layout::Keys(keys) => dump::decode(nodes, keys)?,
            Layout::Script(script) => (script.decode(buffers)?, None),
        };
        let (mut buffers, names) = (buffers.clone(), layout.buffer_names());
        buffers.retain(|name, _| !layout.is_ours() && (name == NODES || names.contains(name)));
        let (bytes, misreading) = (nodes.len() as u64, large_leaves.map(Misreading::LargeLeaves));
        Ok(Self { layout, buffers, misreading, bytes, ..Self::ours(tree) })
    }

    /// The error for whoever takes the leaves as instances, if some may be missing.
    pub(in crate::case) fn damage(&self, splits: bool) -> Option<Finding> {
        self.instances_are_leaves.then_some(())?;
        let misread =
            self.misreading.as_ref().filter(|it| it.is_evident()).map(Misreading::finding);
        let cause = misread.or_else(|| oracle::hides_instances(&self.tree, splits))?;
        let message =
            format!("the dump is damaged, so instances may be missing: {}", cause.message);
        Some(Finding::new(Kind::DamagedSource, message))
    }

    /// Whether its instances only have the boxes of leaves that are larger, padded or clipped.
    pub fn has_stand_ins(&self, has_splits: bool) -> bool {
        let held = HeldInstances { tree: &self.tree, truth: None, has_splits };
        self.instances_are_leaves && !held.has_exact_boxes()
    }

    /// How it was read, unless the command says so in full.
    pub fn reading(&self) -> Option<String> {
        match (&self.layout, self.guess) {
            (layout, Some(_)) if layout.is_ours() => Some("our own format, found by auto".into()),
            (layout, Some(_)) => Some(format!("{layout}, found by auto")),
            (Layout::Script(script), None) => Some(script.name().into()),
            (Layout::Keys(_), None) => None,
        }
    }
}

impl Misreading {
    /// Otherwise the bytes may as well be a small tree among garbage.
    pub fn is_evident(&self) -> bool {
        !matches!(self, Self::NothingFits)
    }

    pub fn finding(&self) -> Finding {
        let message = match self {
            Self::LargeLeaves(why) => why.clone(),
            Self::OthersFit(names) => format!("this looks like a wrong layout; {}", fitting(names)),
            Self::NothingFits => {
                "hardly any of the bytes read as nodes, so they were never written \
                or the layout is wrong; no preset fits either, so describe yours with --layout"
                    .into()
            }
        };
        Finding::new(Kind::WrongLayout, message)
    }
}

pub(super) fn fitting(names: &[String]) -> String {
    format!("--layout {} fits", names.join(" or --layout "))
}
