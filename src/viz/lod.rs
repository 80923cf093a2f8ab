//! Level of detail: which nodes of a tree a frame looks at.
//!
//! The traversal opens the nodes that are largest on screen first and stops when its budget is
//! spent, so a frame's cost does not depend on the size of the tree. A fixed pixel threshold would
//! be simpler, but in a scene that fills a volume nearly every leaf passes it.

use glam::Vec3A;

use super::leaves::LeafShape;
use super::{DrawableTree, Filter, Show, View};
use crate::tlas::{Aabb, NodeIndex};

/// A subtree no more than this many pixels across is never opened.
pub(super) const MERGE_PIXELS: f32 = 1.5;
/// Filling this many pixels costs about as much as setting a box up.
pub(super) const PIXELS_PER_BOX: f32 = 1000.0;
/// A wire box takes as many triangles as this many solids.
const WIRE_COST: usize = 6;
/// The pixels that a wire box fills for each pixel of its diagonal.
const WIRE_FILL: f32 = 30.0;
/// Sizes are ranked in quarters of an octave, from 1 pixel to 2^16.
const RANKS: usize = 64;
/// This many nodes are opened at a time, so that the cache misses on their children overlap.
const BATCH: usize = 64;

/// How much detail a frame has time for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quality {
    /// The view is changing, so the frame must be quick.
    Interactive,
    /// The view has come to rest.
    Full,
}

/// A node in view.
#[derive(Clone, Copy)]
pub(super) struct VisibleNode {
    /// Min and max, in eye units.
    pub corners: [Vec3A; 2],
    pub node: NodeIndex,
    pub depth: u32,
    /// Where it stands for some of a leaf's instances, their group.
    pub group: Option<u32>,
}

/// The nodes that a traversal chose to draw.
#[derive(Default)]
pub(super) struct LodNodes {
    /// Whole leaves, and single instances.
    pub leaves: Vec<VisibleNode>,
    pub wires: Vec<VisibleNode>,
    /// The subtrees and groups of instances that were not opened, to be drawn as one box each.
    pub merged: Vec<VisibleNode>,
    /// The size in pixels of the largest of them.
    pub merged_pixels: f32,
}

pub(super) struct LodTraversal<'a, Region> {
    tree: DrawableTree<'a>,
    filter: &'a Filter,
    view: &'a View,
    region: Region,
    /// The nodes that could be opened, by rank of size: a priority queue with no sorting.
    closed: [Vec<VisibleNode>; RANKS],
    spent: usize,
    found: LodNodes,
}

impl<'a, Region: Fn(NodeIndex, [Vec3A; 2]) -> bool> LodTraversal<'a, Region> {
    /// Finds what the filter shows among the nodes whose boxes `region` accepts.
    pub fn run(
        tree: DrawableTree<'a>,
        filter: &'a Filter,
        view: &'a View,
        budget: usize,
        region: Region,
    ) -> LodNodes {
        let closed = std::array::from_fn(|_| Vec::new());
        let mut traversal =
            Self { tree, filter, view, region, closed, spent: 0, found: LodNodes::default() };
        if let Some(root) = filter.root(tree)
            && let Some(depth) = tree.survey.depth(root)
        {
            traversal.visit(root, depth, tree.bounds(root), RANKS - 1);
        }
        traversal.open_largest(budget);
        let largest = traversal.closed.iter().rposition(|nodes| !nodes.is_empty());
        let merged_pixels = largest.map_or(0.0, |rank| ((rank + 1) as f32 / 4.0).exp2());
        LodNodes { merged: traversal.closed.concat(), merged_pixels, ..traversal.found }
    }

    /// Like [`Self::run`], but spends none of the budget on wires.
    pub fn solids(
        tree: DrawableTree<'_>,
        filter: &Filter,
        view: &View,
        budget: usize,
        region: Region,
    ) -> LodNodes {
        let show = if filter.show == Show::Tree { Show::Leaves } else { filter.show };
        LodNodes {
            wires: Vec::new(),
            ..LodTraversal::run(tree, &Filter { show, ..*filter }, view, budget, region)
        }
    }

    fn open_largest(&mut self, budget: usize) {
        // Opening a node may add no box at all, so the steps have a limit of their own.
        let mut steps = 2 * budget;
        let (tree, mut children, mut halves) = (self.tree, Vec::new(), Vec::new());
        for rank in (rank_of(MERGE_PIXELS)..RANKS).rev() {
            loop {
                let waiting = self.closed[rank].len();
                let batch = waiting.min(BATCH).min(steps).min(budget.saturating_sub(self.spent));
                if batch == 0 {
                    break;
                }
                (self.spent, steps) = (self.spent - batch, steps - batch);
                for VisibleNode { node, depth, group, .. } in
                    self.closed[rank].drain(waiting - batch..)
                {
                    match group.and_then(|group| tree.leaf_shapes.group(group).halves()) {
                        Some(both) => halves.extend(both.map(|half| (node, depth, half))),
                        None => tree.for_each_child(node, |child| {
                            children.push((child, depth + 1, *tree.bounds(child)))
                        }),
                    }
                }
                for (child, depth, bounds) in children.drain(..) {
                    self.visit(child, depth, &bounds, rank);
                }
                for (leaf, depth, half) in halves.drain(..) {
                    self.visit_group(leaf, depth, half, rank);
                }
            }
        }
    }

    #[inline]
    fn visit(&mut self, node: NodeIndex, depth: u32, bounds: &Aabb, parent_rank: usize) {
        let Some(corners) = self.in_view(node, bounds) else { return };
        let visible = VisibleNode { corners, node, depth, group: None };
        let is_wire_depth = self.filter.show != Show::Leaves && self.filter.in_range(depth);
        if !self.tree.survey.is_leaf(node) {
            if is_wire_depth {
                self.add_wire(visible);
            }
            if self.filter.shows_below(depth) {
                self.add_closed(visible, parent_rank);
            }
        } else if self.filter.shows_leaf(depth) {
            match self.tree.leaf_shapes.shape(node) {
                LeafShape::Solid => self.add_solid(visible),
                LeafShape::Wire => self.add_wire(visible),
                LeafShape::Instances { group, is_large } => {
                    if is_large || is_wire_depth {
                        self.add_wire(visible);
                    }
                    self.visit_group(node, depth, group, parent_rank);
                }
            }
        }
    }

    fn visit_group(&mut self, leaf: NodeIndex, depth: u32, index: u32, parent_rank: usize) {
        let group = self.tree.leaf_shapes.group(index);
        let Some(corners) = self.in_view(leaf, &group.bounds) else { return };
        let visible = VisibleNode { corners, node: leaf, depth, group: Some(index) };
        match group.halves() {
            Some(_) => self.add_closed(visible, parent_rank),
            None => self.add_solid(visible),
        }
    }

    #[inline]
    fn add_solid(&mut self, visible: VisibleNode) {
        self.spent += 1;
        self.found.leaves.push(visible);
    }

    /// A wire is the stored box, whatever sticks out of it.
    #[inline]
    fn add_wire(&mut self, visible: VisibleNode) {
        if let Some(corners) = self.in_view(visible.node, self.tree.survey.bounds(visible.node)) {
            let across = self.pixels_across(corners).min(self.view.size().x as f32);
            self.spent += WIRE_COST + (across * WIRE_FILL / PIXELS_PER_BOX) as usize;
            self.found.wires.push(VisibleNode { corners, ..visible });
        }
    }

    #[inline]
    fn add_closed(&mut self, visible: VisibleNode, parent_rank: usize) {
        self.spent += 1;
        self.closed[rank_of(self.pixels_across(visible.corners)).min(parent_rank)].push(visible);
    }

    #[inline]
    fn in_view(&self, node: NodeIndex, bounds: &Aabb) -> Option<[Vec3A; 2]> {
        let corners = self.view.box_to_eye(bounds);
        (bounds.is_valid() && (self.region)(node, corners)).then_some(corners)
    }

    #[inline]
    fn pixels_across(&self, corners: [Vec3A; 2]) -> f32 {
        corners[0].distance(corners[1]) / self.view.nearest_pixel_size(corners)
    }
}

/// Four times the logarithm of a size, read from the float's exponent and top mantissa bits.
#[inline]
fn rank_of(pixels: f32) -> usize {
    (((pixels.max(1.0).to_bits() - 1f32.to_bits()) >> 21) as usize).min(RANKS - 1)
}
