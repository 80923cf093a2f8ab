//! Reading a dump's files, and doubting the layout that the user chose.

use anyhow::Result;

use super::decoded::{Dump, Misreading, fitting};
use super::files::DumpFiles;
use super::fit::{self, Fit};
use super::guess::{FEWEST_NODES, Guess};
use crate::case::{Layout, LayoutChoice};
use crate::formats::{Buffers, NodeLayout, dump};
use crate::scene::InstanceSet;
use crate::tlas::Node;

/// How many of a dump's first nodes decide whether other layouts are tried.
const SAMPLE: usize = 256;
/// A tree that takes less of its file than one byte in this many may be a misreading.
const SPARSEST: u64 = 32;
/// Another layout is proposed where it accounts for this many times as much.
const BETTER: usize = 2;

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

    fn read_as(files: DumpFiles<'_>, layout: Layout) -> Result<Self> {
        if layout.is_ours() {
            let (tree, _) = dump::read(files.nodes, &NodeLayout::default())?;
            return Ok(Self::ours(tree));
        }
        let mut buffers = Buffers::new();
        files.read_into(&mut buffers, &layout)?;
        Self::decode(layout, &buffers)
    }

    /// Looks for a better layout, if the first nodes or their number give cause to.
    fn doubted(self, files: DumpFiles<'_>, instances: Option<&InstanceSet>) -> Self {
        let least_bytes = (self.tree.order().len() * Node::BYTES) as u64;
        let is_sparse = least_bytes * SPARSEST < self.bytes || self.tree.order().len() < 2;
        let has_large_leaves = self.misreading.is_some();
        let is_credible = !is_sparse && Fit::of(&self.tree, instances, SAMPLE).is_good();
        let is_empty = self.tree.bvh().root().is_none();
        if is_empty && self.bytes == 0 || is_credible && !has_large_leaves {
            return self;
        }
        let own = Fit::of(&self.tree, instances, usize::MAX);
        let is_better = |fit: &Fit| has_large_leaves || fit.score() > BETTER * own.score() + 2;
        let mut guess = Guess::of(files, instances).ok();
        if let Some(Guess { best, .. }) = &mut guess {
            // No plain layout reads large leaves either.
            let may_help =
                |dump: &Dump| !has_large_leaves || matches!(dump.layout, Layout::Script(_));
            best.retain(|(dump, _)| dump.tree.order().len() >= FEWEST_NODES && may_help(dump));
        }
        let misreading = match guess.filter(|it| it.best.iter().any(|(_, fit)| is_better(fit))) {
            Some(guess) => Some(Misreading::OthersFit(guess.names())),
            None if is_empty || self.tree.bvh().node_count() < FEWEST_NODES => None,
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
}
