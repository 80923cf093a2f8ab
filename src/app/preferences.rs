//! What the window remembers from one run to the next, beside egui's own layout and theme.

use std::path::PathBuf;

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use crate::viz::rays::RayMode;
use crate::viz::{Projection, UpAxis};

const RECENT_FILES: usize = 10;

/// How the viewport shows the two trees.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Arrangement {
    /// The side in focus.
    Single,
    #[default]
    Split,
    Overlay,
}

/// What the viewport draws of a tree.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ValueEnum)]
pub enum ViewportMode {
    /// The tree's boxes.
    #[default]
    Boxes,
    /// A traced picture of the leaves, with shadows.
    Picture,
    /// How many nodes each pixel's ray tests.
    NodesVisited,
    /// The most nodes that wait on its stack.
    StackDepth,
    /// How many more nodes it tests in A than in B.
    #[value(name = "a-minus-b")]
    Difference,
}

impl ViewportMode {
    pub fn ray_mode(self) -> Option<RayMode> {
        match self {
            Self::Boxes => None,
            Self::Picture => Some(RayMode::Picture),
            Self::NodesVisited => Some(RayMode::NodesVisited),
            Self::StackDepth => Some(RayMode::StackDepth),
            Self::Difference => Some(RayMode::Difference),
        }
    }
}

/// What a box's colour says.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ValueEnum)]
pub enum ColourBy {
    /// How many links lie between a node and the root.
    Depth,
    /// Where a node's leaves lie along the Morton curve.
    #[default]
    MortonOrder,
    /// A node's part of the tree's SAH cost.
    SahShare,
    /// How much of a node's area it shares with a sibling, at most; rays there must enter both.
    SiblingOverlap,
    /// How a node compares with the other side's tree.
    Difference,
    /// The nodes at which the judge found an error.
    Findings,
}

/// What the histogram under the comparison counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ValueEnum)]
pub enum Histogram {
    /// How many leaves lie at each depth. The line under the bars is the depth range.
    #[default]
    Depth,
    /// How many leaves hold each number of instances. Above 8, a bar ends at the number under it.
    Size,
    /// How many internal nodes have each number of children.
    Arity,
}

/// The panes that share the bottom of the window.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ValueEnum)]
pub enum Tab {
    /// A and B, node by node.
    #[default]
    Topology,
    /// What the judge has to say.
    Findings,
    /// A verdict on each GPU pass, and its buffers.
    Passes,
    /// Every generator at every edge N.
    Sweep,
    /// Where the SAH cost comes from.
    Cost,
    /// Build time against N.
    Scaling,
    /// Stack need, the A/B gate, and one ray step by step.
    Rays,
    /// The scene in motion, and what each frame costs.
    Motion,
}

/// How the viewport draws.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Look {
    pub arrangement: Arrangement,
    pub mode: ViewportMode,
    pub colour_by: ColourBy,
    pub projection: Projection,
    pub up: UpAxis,
    pub hide_grid: bool,
    pub morton_curve: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    pub look: Look,
    pub tab: Tab,
    pub histogram: Histogram,
    pub hex_bounds: bool,
    pub differences_only: bool,
    pub hide_panes: bool,
    /// Newest first.
    pub recent: Vec<PathBuf>,
}

impl Preferences {
    pub fn remember(&mut self, file: PathBuf) {
        let file = std::path::absolute(&file).unwrap_or(file);
        self.recent.retain(|other| *other != file);
        self.recent.insert(0, file);
        self.recent.truncate(RECENT_FILES);
    }
}
