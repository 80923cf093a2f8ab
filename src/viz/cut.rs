//! Level of detail: the boxes that one frame draws.
//!
//! The walk opens the node that is largest on screen first and stops when its budget is spent, so
//! a frame's cost does not depend on the size of the tree. A subtree left closed is drawn as one
//! solid box in the colour of one of its leaves. A fixed pixel threshold would be simpler, but in a
//! scene that fills a volume nearly every leaf passes it.

use glam::Vec3A;

use super::camera::Projection;
use super::sight::{Frustum, Sightline};
use super::{Colour, Filter, Lens, Shape, Show, Tree, fill};
use crate::tlas::{Aabb, NodeIndex};

/// A subtree no more than this many pixels across is never opened.
const MERGE_PIXELS: f32 = 1.5;
/// A solid is drawn at least this many pixels thick, so that points and slivers show.
const THINNEST_PIXELS: f32 = 1.4;
/// A wire box takes as many triangles as this many solids, and is drawn twice.
const WIRE_COST: usize = 6;
/// The pixels that a wire box fills for each pixel of its diagonal.
const WIRE_FILL: f32 = 30.0;
/// A solid in front of the uncovered node is drawn as wire, until there are this many wires.
const MOST_GHOSTS: usize = 100;
/// Sizes are ranked in quarters of an octave, from 1 pixel to 2^16.
const RANKS: usize = 64;

/// What a frame draws of one tree.
#[derive(Debug, Default)]
pub struct Cut {
    pub(super) solids: Vec<Shape>,
    pub(super) wires: Vec<Shape>,
    /// How many subtrees in view were left closed.
    pub merged: usize,
    /// The size in pixels of the largest of them.
    pub merged_pixels: f32,
    /// How many large solids were left out because too many others lie in front of them.
    pub buried: usize,
}

impl Cut {
    /// Chooses about `budget` boxes at most, and colours each.
    pub fn select(
        tree: Tree<'_>,
        filter: &Filter,
        lens: &Lens,
        budget: usize,
        colour: impl Fn(NodeIndex) -> Colour,
    ) -> Self {
        let mut walk = Walk {
            tree,
            filter,
            lens,
            frustum: Frustum::new(&lens.clip_from_eye()),
            sightline: filter.uncovered.and_then(|node| Sightline::to(node, tree, lens)),
            colour,
            closed: std::array::from_fn(|_| Vec::new()),
            spent: 0,
            cut: Self::default(),
        };
        if let Some(root) = filter.isolated.or(tree.survey.root())
            && let Some(depth) = tree.survey.depth(root)
        {
            walk.visit(root, depth, RANKS - 1);
        }
        walk.open_largest(budget);
        let mut cut = walk.merge_the_rest();
        cut.buried = fill::limit_overdraw(&mut cut.solids, lens, budget);
        fill::enlarge_specks(&mut cut.solids, lens);
        cut
    }

    /// How many boxes it holds.
    pub fn boxes(&self) -> usize {
        self.solids.len() + self.wires.len()
    }
}

/// An internal node in view whose children have not been looked at.
struct Closed {
    node: NodeIndex,
    depth: u32,
}

struct Walk<'a, F> {
    tree: Tree<'a>,
    filter: &'a Filter,
    lens: &'a Lens,
    frustum: Frustum,
    sightline: Option<Sightline<'a>>,
    colour: F,
    /// By rank of size: a priority queue with no sorting.
    closed: [Vec<Closed>; RANKS],
    spent: usize,
    cut: Cut,
}

impl<F: Fn(NodeIndex) -> Colour> Walk<'_, F> {
    fn open_largest(&mut self, budget: usize) {
        // Opening a node may add no box at all, so the steps have a limit of their own.
        let mut steps = 2 * budget;
        for rank in (rank_of(MERGE_PIXELS)..RANKS).rev() {
            while let Some(Closed { node, depth }) = self.closed[rank].pop() {
                self.spent -= 1;
                let tree = self.tree;
                tree.for_each_child(node, |child| self.visit(child, depth + 1, rank));
                steps = steps.saturating_sub(1);
                if self.spent >= budget || steps == 0 {
                    return;
                }
            }
        }
    }

    fn visit(&mut self, node: NodeIndex, depth: u32, parent_rank: usize) {
        let Some(hull) = self.in_view(self.tree.hull(node)) else { return };
        let stored = self.tree.survey.node(node);
        if stored.payload().is_some() {
            if self.filter.shows_leaf(depth) {
                self.spent += 1;
                self.add_solid(node, node, hull);
            }
            return;
        }
        if self.filter.show != Show::Leaves
            && self.filter.in_range(depth)
            && let Some([min, max]) = self.in_view(&stored.bounds)
        {
            let across = self.pixels_across([min, max]).min(self.lens.size().x as f32);
            self.spent += WIRE_COST + (across * WIRE_FILL / fill::PIXELS_A_BOX) as usize;
            self.cut.wires.push(Shape::new([min, max], (self.colour)(node), node));
        }
        if self.filter.shows_below(depth) {
            let pixels = self.pixels_across(hull);
            self.spent += 1;
            self.closed[rank_of(pixels).min(parent_rank)].push(Closed { node, depth });
        }
    }

    fn merge_the_rest(mut self) -> Cut {
        for rank in (0..RANKS).rev() {
            for Closed { node, depth } in std::mem::take(&mut self.closed[rank]) {
                if self.cut.merged == 0 {
                    self.cut.merged_pixels = ((rank + 1) as f32 / 4.0).exp2();
                }
                self.cut.merged += 1;
                if self.filter.shows_leaf(depth + 1) {
                    let leaves = &self.tree.survey.leaves()[self.tree.survey.leaf_range(node)];
                    let typical = leaves.get(leaves.len() / 2).copied().unwrap_or(node);
                    self.add_solid(node, typical, self.lens.relative(self.tree.hull(node)));
                }
            }
        }
        self.cut
    }

    fn add_solid(&mut self, node: NodeIndex, coloured_as: NodeIndex, [min, max]: [Vec3A; 2]) {
        let colour = (self.colour)(coloured_as);
        if self
            .sightline
            .as_ref()
            .is_some_and(|sightline| sightline.is_blocked_by(node, [min, max]))
        {
            if self.cut.wires.len() < MOST_GHOSTS {
                self.cut.wires.push(Shape::new([min, max], colour.faded(0.5), node));
            }
            return;
        }
        let thinnest = Vec3A::splat(THINNEST_PIXELS * self.nearest_pixel([min, max]));
        let padding = (thinnest - (max - min)).max(Vec3A::ZERO) * 0.5;
        let (min, max) = (min - padding, max + padding);
        let view = match self.lens.camera().projection {
            Projection::Perspective => min + max,
            Projection::Orthographic => self.lens.forward(),
        };
        let min_is_near = view.cmpge(Vec3A::ZERO);
        let corners = [Vec3A::select(min_is_near, min, max), Vec3A::select(min_is_near, max, min)];
        let shape = Shape::new(corners, colour, node);
        // From inside, a solid would hide everything else.
        let around_eye = min.max_element() < 0.0 && max.min_element() > 0.0;
        if around_eye { &mut self.cut.wires } else { &mut self.cut.solids }.push(shape);
    }

    fn in_view(&self, bounds: &Aabb) -> Option<[Vec3A; 2]> {
        let corners = self.lens.relative(bounds);
        (bounds.is_valid() && self.frustum.touches(corners)).then_some(corners)
    }

    fn pixels_across(&self, corners: [Vec3A; 2]) -> f32 {
        corners[0].distance(corners[1]) / self.nearest_pixel(corners)
    }

    /// The size of a pixel at the box's nearest corner.
    fn nearest_pixel(&self, [min, max]: [Vec3A; 2]) -> f32 {
        let forward = self.lens.forward();
        self.lens.pixel_at((min * forward).min(max * forward).element_sum())
    }
}

/// Four times the logarithm of a size, read from the float's exponent and top mantissa bits.
fn rank_of(pixels: f32) -> usize {
    (((pixels.max(1.0).to_bits() - 1f32.to_bits()) >> 21) as usize).min(RANKS - 1)
}
