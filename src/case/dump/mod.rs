//! A tree that was built elsewhere: reading it under a layout, and doubting that layout.

mod files;
mod fit;
mod guess;
mod plain;
mod preview;

use std::sync::Arc;

use anyhow::{Context, Result};

pub use files::{DumpFiles, NODES};
use fit::Fit;
use guess::Guess;
pub use preview::{PreviewNode, first_nodes};

use super::{Layout, LayoutChoice};
use crate::formats::{Buffers, NodeLayout, dump};
use crate::oracle::{self, Finding, Kind, Survey};
use crate::scene::InstanceSet;
use crate::tlas::{Bvh, Node};

/// How many of a dump's first nodes decide whether other layouts are tried.
const SAMPLE: usize = 256;
/// A tree that takes less of its file than one byte in this many may be a misreading.
const SPARSEST: u64 = 32;
/// Another layout is proposed where it accounts for this many times as much.
const BETTER: usize = 2;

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
    bytes: u64,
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
    /// `instances` are the true ones, if they are known.
    pub fn read(
        files: DumpFiles<'_>,
        choice: &LayoutChoice,
        instances: Option<&InstanceSet>,
    ) -> Result<Self> {
        let dump = match choice.load()? {
            None => Guess::of(files, instances)?.into_dump()?,
            Some(layout) => {
                files.ensure_used_by(&layout)?;
                Self::read_as(files, layout)?.doubted(files, instances)
            }
        };
        Ok(dump.with_leaves_as_instances(instances.is_none()))
    }

    #[must_use]
    pub fn with_leaves_as_instances(self, instances_are_leaves: bool) -> Self {
        Self { instances_are_leaves, ..self }
    }

    fn read_as(files: DumpFiles<'_>, layout: Layout) -> Result<Self> {
        if layout.is_ours() {
            let (tree, _) = dump::read(files.nodes, &NodeLayout::default())?;
            return Ok(Self::ours(tree));
        }
        let mut buffers = Buffers::new();
        files.read_into(&mut buffers, &layout)?;
        Self::decode(layout, &buffers)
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

    /// Looks for a better layout, if the first nodes or their number give cause to.
    fn doubted(self, files: DumpFiles<'_>, instances: Option<&InstanceSet>) -> Self {
        let least_bytes = (self.tree.order().len() * Node::BYTES) as u64;
        let is_sparse = least_bytes * SPARSEST < self.bytes || self.tree.order().len() < 2;
        let has_large_leaves = self.misreading.is_some();
        let is_credible = !is_sparse && Fit::of(&self.tree, instances, SAMPLE).is_good();
        if self.tree.bvh().root().is_none() && self.bytes == 0 || is_credible && !has_large_leaves {
            return self;
        }
        let own = Fit::of(&self.tree, instances, usize::MAX);
        let is_better = |fit: &Fit| has_large_leaves || fit.score() > BETTER * own.score() + 2;
        let guess = Guess::of(files, instances).ok();
        let misreading = match guess.filter(|it| it.best.iter().any(|(_, fit)| is_better(fit))) {
            Some(guess) => Some(Misreading::OthersFit(guess.names())),
            None if own.nodes.sound > own.nodes.unsound.max(1) => None,
            None => (!fit::holds_nodes(self.tree.bvh())).then_some(Misreading::NothingFits),
        };
        match (misreading, &self.misreading) {
            (None | Some(Misreading::NothingFits), Some(_)) => self,
            (Some(Misreading::OthersFit(names)), Some(Misreading::LargeLeaves(why))) => {
                let why = format!("{why}; {}", fitting(&names));
                Self { misreading: Some(Misreading::LargeLeaves(why)), ..self }
            }
            (misreading, _) => Self { misreading, ..self },
        }
    }

    /// The error for whoever takes the leaves as instances, if some may be missing.
    pub(super) fn damage(&self, splits: bool) -> Option<Finding> {
        self.instances_are_leaves.then_some(())?;
        let misread = self.misreading.as_ref().map(Misreading::finding);
        let cause = misread.or_else(|| oracle::hides_instances(&self.tree, splits))?;
        let message =
            format!("the dump is damaged, so instances may be missing: {}", cause.message);
        Some(Finding::new(Kind::DamagedSource, message))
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

fn fitting(names: &[String]) -> String {
    format!("--layout {} fits", names.join(" or --layout "))
}
