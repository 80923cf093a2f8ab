//! Keeps one part of a tree easy to see: solids in front of it become wire, and the rest is dimmed.

use glam::Vec3A;

use super::camera::Projection;
use super::{Colour, DrawableTree, View};
use crate::tlas::{Aabb, NodeIndex};

/// The part of a tree that the user is looking at, usually the selection.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Focus {
    /// A node and all under it.
    Subtree(NodeIndex),
    /// All that lies in a box, such as that of a node which only another tree has.
    Region(Aabb),
}

impl Focus {
    fn bounds(self, tree: DrawableTree<'_>) -> Option<Aabb> {
        let bounds = match self {
            Self::Subtree(top) => tree.survey.is_reached(top).then(|| *tree.bounds(top)),
            Self::Region(region) => Some(region),
        };
        bounds.filter(Aabb::is_valid)
    }

    #[inline]
    pub(super) fn contains(&self, tree: DrawableTree<'_>, node: NodeIndex) -> bool {
        match *self {
            Self::Subtree(top) => {
                let [outer, inner] = [top, node].map(|node| tree.survey.leaf_range(node));
                outer.start <= inner.start && inner.end <= outer.end
            }
            Self::Region(region) => region.contains(tree.bounds(node)),
        }
    }
}

/// Dims every node outside a focus.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Highlight {
    pub focus: Focus,
    /// The colour that dimmed nodes are blended towards.
    pub shade: Colour,
}

impl Highlight {
    /// The weight of `shade` in that blend.
    pub(super) const DIMMING: f32 = 0.93;

    /// Returns `colour`, dimmed if the node is outside the focus.
    #[inline]
    pub fn apply(&self, tree: DrawableTree<'_>, node: NodeIndex, colour: Colour) -> Colour {
        if self.focus.contains(tree, node) {
            return colour;
        }
        let [own, shade] = [colour, self.shade].map(|it| glam::Vec4::from(it.0.map(f32::from)));
        Colour(own.lerp(shade, Self::DIMMING).round().to_array().map(|it| it as u8)).faded(0.5)
    }
}

/// The solids that are drawn as wire: those around the eye, which would hide everything else, and
/// those in front of the focus. Boxes are min and max corners in eye units.
pub(super) struct Occluders<'a>(Option<FocusSweep<'a>>);

impl<'a> Occluders<'a> {
    pub fn new(tree: DrawableTree<'a>, focus: Option<Focus>, view: &View) -> Self {
        Self(FocusSweep::of(tree, focus, view))
    }

    #[inline]
    pub fn contains(&self, node: NodeIndex, [min, max]: [Vec3A; 2]) -> bool {
        (min.max_element() < 0.0 && max.min_element() > 0.0)
            || self.0.as_ref().is_some_and(|sweep| sweep.is_blocked_by(node, [min, max]))
    }
}

/// The volume that the focus's box sweeps when it is moved to the eye.
pub(super) struct FocusSweep<'a> {
    tree: DrawableTree<'a>,
    focus: Focus,
    /// A little smaller than the box, so that the floor that it stands on is no occluder.
    pub core: [Vec3A; 2],
    /// From its centre to the eye.
    pub to_eye: Vec3A,
}

impl<'a> FocusSweep<'a> {
    pub fn of(tree: DrawableTree<'a>, focus: Option<Focus>, view: &View) -> Option<Self> {
        let focus = focus?;
        let [min, max] = view.box_to_eye(&focus.bounds(tree)?);
        let to_eye = match view.camera().projection {
            Projection::Perspective => -min.midpoint(max),
            Projection::Orthographic => -view.forward() * super::view::ORTHO_HALF_DEPTH,
        };
        let core = [min.lerp(max, 0.1), min.lerp(max, 0.9)];
        Some(Self { tree, focus, core, to_eye })
    }

    /// A slab test of the sweep against a box. Nodes inside the focus never block it.
    #[inline]
    fn is_blocked_by(&self, node: NodeIndex, [min, max]: [Vec3A; 2]) -> bool {
        let [a, b] = [min - self.core[1], max - self.core[0]].map(|corner| corner / self.to_eye);
        a.min(b).max_element().max(0.0) < a.max(b).min_element().min(1.0)
            && !self.focus.contains(self.tree, node)
    }
}
