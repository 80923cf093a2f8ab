//! What a tree costs: SAH and depth, and the budgets for them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Finding, Kind, Survey};
use crate::tlas::{Bvh, NodeIndex};

/// What the surface area heuristic charges for each unit of area.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct SahCosts {
    /// For visiting an internal node.
    pub node: f64,
    /// For testing one instance of a leaf.
    pub leaf: f64,
}

impl Default for SahCosts {
    fn default() -> Self {
        Self { node: 1.2, leaf: 1.0 }
    }
}

impl SahCosts {
    /// What each unit of a node's area costs.
    #[inline]
    pub(super) fn weight(self, tree: &Survey, node: NodeIndex) -> f64 {
        if tree.is_leaf(node) { self.leaf * tree.payloads(node).len() as f64 } else { self.node }
    }

    /// A leaf with no instance costs nothing, and nor does an empty box with none below it.
    #[inline]
    fn of(self, tree: &Survey, node: NodeIndex) -> f64 {
        let bounds = tree.bounds(node);
        if bounds.is_valid() {
            return bounds.area() * self.weight(tree, node);
        }
        if tree.bvh().as_tlas().is_none() && tree.instance_count(node) == 0 {
            0.0
        } else {
            f64::NAN
        }
    }
}

/// The cost and shape of the part of a tree that its root reaches.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Metrics {
    /// The surface area heuristic. `None` where the root has no area or a box is invalid.
    pub sah: Option<f64>,
    /// One entry for each depth, the root's first.
    pub levels: Vec<Level>,
    /// The first node at the greatest depth.
    pub deepest: Option<NodeIndex>,
    /// How many leaves hold each number of instances.
    pub leaf_sizes: BTreeMap<u32, u32>,
    /// How many internal nodes have each number of children.
    pub child_counts: BTreeMap<u32, u32>,
    /// The factors of [`Metrics::sah`].
    pub costs: SahCosts,
    stack_need: u32,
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
        Self::with_costs(tree, SahCosts::default())
    }

    /// The same under other factors.
    pub fn with_costs(tree: &Survey, costs: SahCosts) -> Self {
        let root_area = tree.root().map_or(0.0, |root| tree.bounds(root).area());
        let mut metrics = Self { root_area, costs, ..Self::default() };
        for index in tree.reached() {
            let (is_leaf, depth) =
                (tree.is_leaf(index), tree.depth(index).unwrap_or_default() as usize);
            if depth >= metrics.levels.len() {
                metrics.levels.resize(depth + 1, Level::default());
                metrics.deepest = Some(index);
            }
            let level = &mut metrics.levels[depth];
            level.leaves += u32::from(is_leaf);
            level.internals += u32::from(!is_leaf);
            level.sah += costs.of(tree, index);
        }
        metrics.measure_shape(tree);
        let total: f64 = metrics.levels.iter().map(|level| level.sah).sum();
        metrics.sah = Some(total / root_area).filter(|sah| sah.is_finite());
        for level in &mut metrics.levels {
            level.sah = metrics.sah.map_or(0.0, |_| level.sah / root_area);
        }
        metrics
    }

    /// A binary tree with one instance a leaf needs no second pass over its nodes.
    fn measure_shape(&mut self, tree: &Survey) {
        if tree.bvh().as_tlas().is_some() {
            let (leaves, all) = (tree.leaves().len() as u32, tree.order().len() as u32);
            self.leaf_sizes.extend((leaves > 0).then_some((1, leaves)));
            self.child_counts.extend((all > leaves).then_some((2, all - leaves)));
            self.stack_need = self.max_depth();
            return;
        }
        let mut waiting = vec![0; tree.bvh().node_count()];
        for &node in tree.order() {
            let (sizes, size) = match tree.bvh().links(node).len() as u32 {
                0 => (&mut self.leaf_sizes, tree.payloads(node).len() as u32),
                children => (&mut self.child_counts, children),
            };
            *sizes.entry(size).or_default() += 1;
            let pushed = |parent: NodeIndex| {
                waiting[parent.get()] + tree.bvh().links(parent).len() as u32 - 1
            };
            waiting[node.get()] = tree.parent(node).map_or(0, pushed);
            self.stack_need = self.stack_need.max(waiting[node.get()]);
        }
    }

    /// What one node adds to [`Metrics::sah`].
    pub fn sah_of(&self, tree: &Survey, node: NodeIndex) -> Option<f64> {
        self.sah.map(|_| self.costs.of(tree, node) / self.root_area)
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

    /// The most stack entries that a traversal can need if it enters one child and pushes the others.
    pub fn stack_need(&self) -> u32 {
        self.stack_need
    }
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
    pub fn check(&self, metrics: &Metrics, tree: &Bvh) -> impl Iterator<Item = Finding> + use<> {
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
            Finding::new(Kind::DepthBudget, message).at(tree, metrics.deepest)
        });

        let (need, size) = (metrics.stack_need(), self.stack.unwrap_or(Self::USUAL_STACK));
        let stack = (need > size).then(|| {
            let kind = if self.stack.is_some() { Kind::StackBudget } else { Kind::StackNeed };
            let message =
                format!("a ray can need {need} stack entries, which overflows a stack of {size}");
            Finding::new(kind, message).at(tree, metrics.deepest)
        });
        [sah, depth, stack].into_iter().flatten()
    }
}
