//! Which part of a tree is drawn.

use super::{DrawableTree, Focus};
use crate::oracle::Metrics;
use crate::tlas::NodeIndex;

/// More wire boxes than this are hard to tell apart.
const READABLE_WIRES: u32 = 32;

/// Which nodes a frame shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Show {
    /// Every leaf, and the internal nodes in the depth range.
    #[default]
    Tree,
    /// The nodes in the depth range and nothing else.
    Range,
    /// Leaves only.
    Leaves,
    /// The internal nodes in the depth range, without leaves.
    Wires,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Filter {
    /// The subtree to draw, or `None` for the whole tree.
    pub isolated: Option<NodeIndex>,
    /// The solids that occlude this are drawn as wire.
    pub focus: Option<Focus>,
    /// The least and the greatest depth in the range.
    pub depths: [u32; 2],
    /// What the range applies to.
    pub show: Show,
}

impl Filter {
    /// Every leaf, and the top levels for as long as their wires stay few enough to read.
    pub fn readable(metrics: &Metrics) -> Self {
        let mut wires = 0;
        let fitting = metrics.levels.iter().take_while(|level| {
            wires += level.internals;
            wires <= READABLE_WIRES
        });
        let deepest = fitting.count().saturating_sub(1) as u32;
        Self { isolated: None, focus: None, depths: [0, deepest], show: Show::Tree }
    }

    /// The root of the drawn subtree, unless the tree does not reach it.
    pub fn root(&self, tree: DrawableTree<'_>) -> Option<NodeIndex> {
        self.isolated.or(tree.survey.root()).filter(|&root| tree.survey.is_reached(root))
    }

    pub(super) fn in_range(&self, depth: u32) -> bool {
        (self.depths[0]..=self.depths[1]).contains(&depth)
    }

    pub(super) fn shows_leaf(&self, depth: u32) -> bool {
        match self.show {
            Show::Tree | Show::Leaves => true,
            Show::Range => self.in_range(depth),
            Show::Wires => false,
        }
    }

    pub(super) fn shows_below(&self, depth: u32) -> bool {
        matches!(self.show, Show::Tree | Show::Leaves) || depth < self.depths[1]
    }
}
