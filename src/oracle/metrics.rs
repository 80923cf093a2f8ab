//! What a tree costs: SAH and depth, and the budgets for them.

use serde::{Deserialize, Serialize};

use super::{Finding, Kind, Survey};
use crate::tlas::{Node, NodeIndex};

/// The cost of visiting an internal node, where testing a leaf costs 1.
const INTERNAL_COST: f64 = 1.2;

/// The cost and shape of the part of a tree that its root reaches.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Metrics {
    /// The surface area heuristic. `None` where the root has no area or a box is invalid.
    pub sah: Option<f64>,
    /// One entry for each depth, the root's first.
    pub levels: Vec<Level>,
    /// The first node at the greatest depth.
    pub deepest: Option<NodeIndex>,
    root_area: f64,
}

/// The nodes of one depth.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Level {
    /// How many are leaves.
    pub leaves: u32,
    /// How many are internal.
    pub internals: u32,
    /// Their part of [`Metrics::sah`], or 0 where there is none.
    pub sah: f64,
}

impl Metrics {
    /// Measures the nodes that the root reaches.
    pub fn of(tree: &Survey) -> Self {
        let root_area = tree.root().map_or(0.0, |root| tree.node(root).bounds.area());
        let mut metrics = Self { root_area, ..Self::default() };
        for index in tree.reached() {
            let (node, depth) = (tree.node(index), tree.depth(index).unwrap_or_default() as usize);
            if depth >= metrics.levels.len() {
                metrics.levels.resize(depth + 1, Level::default());
                metrics.deepest = Some(index);
            }
            let level = &mut metrics.levels[depth];
            level.leaves += u32::from(node.payload().is_some());
            level.internals += u32::from(node.payload().is_none());
            level.sah += if node.bounds.is_valid() { cost(node) } else { f64::NAN };
        }
        let total: f64 = metrics.levels.iter().map(|level| level.sah).sum();
        metrics.sah = Some(total / root_area).filter(|sah| sah.is_finite());
        for level in &mut metrics.levels {
            level.sah = metrics.sah.map_or(0.0, |_| level.sah / root_area);
        }
        metrics
    }

    /// What one node adds to [`Metrics::sah`].
    pub fn sah_of(&self, node: &Node) -> Option<f64> {
        self.sah.map(|_| cost(node) / self.root_area)
    }

    /// The depth of the deepest node. The root's is 0, and so is an empty tree's.
    pub fn max_depth(&self) -> u32 {
        self.levels.len().saturating_sub(1) as u32
    }

    /// The mean depth of a leaf.
    pub fn mean_leaf_depth(&self) -> Option<f64> {
        let leaves = || self.levels.iter().map(|level| f64::from(level.leaves));
        let depths: f64 =
            leaves().zip(0_u32..).map(|(count, depth)| count * f64::from(depth)).sum();
        Some(depths / leaves().sum::<f64>()).filter(|mean| mean.is_finite())
    }

    /// The most stack entries that a traversal can need if it enters one child and pushes the other.
    pub fn stack_need(&self) -> u32 {
        self.max_depth()
    }
}

fn cost(node: &Node) -> f64 {
    node.bounds.area() * if node.payload().is_some() { 1.0 } else { INTERNAL_COST }
}

/// Limits that a tree must keep to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Budgets {
    /// The highest SAH cost.
    pub max_sah: Option<f64>,
    /// The greatest depth.
    pub max_depth: Option<u32>,
    /// The entries of the consumer's traversal stack.
    pub stack: Option<u32>,
}

impl Budgets {
    /// The stack that is assumed where none is given. Needing more is then only a note.
    pub const USUAL_STACK: u32 = 32;

    /// A finding for each limit that the tree goes past.
    pub fn check(&self, metrics: &Metrics) -> impl Iterator<Item = Finding> + use<> {
        let sah = metrics.sah.zip(self.max_sah).filter(|(sah, most)| sah > most);
        let sah = sah.map(|(sah, most)| {
            Finding::new(
                Kind::SahBudget,
                format!("the SAH cost is {sah}, over the budget of {most}"),
            )
        });

        let depth = metrics.max_depth();
        let depth = self.max_depth.filter(|&most| depth > most).map(|most| {
            let message = format!("the tree is {depth} deep, over the budget of {most}");
            Finding::new(Kind::DepthBudget, message).at_node(metrics.deepest)
        });

        let (need, size) = (metrics.stack_need(), self.stack.unwrap_or(Self::USUAL_STACK));
        let stack = (need > size).then(|| {
            let kind = if self.stack.is_some() { Kind::StackBudget } else { Kind::StackNeed };
            let message =
                format!("a ray can need {need} stack entries, which overflows a stack of {size}");
            Finding::new(kind, message).at_node(metrics.deepest)
        });
        [sah, depth, stack].into_iter().flatten()
    }
}
