//! A tree, valid or damaged, as the renderer traverses it.

use super::LeafShapes;
use crate::oracle::Survey;
use crate::tlas::{Aabb, NodeIndex};

/// For a tree whose boxes do not nest, a box around all that can be drawn under each node. Culling
/// by the stored boxes would hide just the leaves and instances that stick out of them.
#[derive(Clone, Debug, Default)]
pub struct ConservativeBounds(Option<Vec<Aabb>>);

impl ConservativeBounds {
    /// Holds nothing for a tree whose links and boxes can be trusted.
    pub fn of(survey: &Survey, leaf_shapes: &LeafShapes) -> Self {
        let bounds = |node| survey.bounds(node);
        let nested = |&node: &NodeIndex| {
            let contained = |parent| bounds(parent).contains(bounds(node));
            bounds(node).is_valid()
                && survey.parent(node).is_none_or(contained)
                && leaf_shapes.instance_bounds(node).is_none_or(|it| bounds(node).contains(it))
        };
        if survey.broken_links().is_empty() && survey.order().iter().all(nested) {
            return Self(None);
        }
        let mut conservative_bounds = vec![Aabb::EMPTY; survey.bvh().node_count()];
        for &node in survey.order().iter().rev() {
            let own = Some(bounds(node)).filter(|own| own.is_valid());
            let below = survey.children(node).map(|child| &conservative_bounds[child.get()]);
            let instances = leaf_shapes.instance_bounds(node);
            conservative_bounds[node.get()] = Aabb::around(below.chain(own).chain(instances));
        }
        Self(Some(conservative_bounds))
    }
}

/// The nodes that the root reaches, with bounds that are safe to cull by.
#[derive(Clone, Copy)]
pub struct DrawableTree<'a> {
    pub survey: &'a Survey,
    pub conservative_bounds: &'a ConservativeBounds,
    pub leaf_shapes: &'a LeafShapes,
}

impl<'a> DrawableTree<'a> {
    /// A box around a reached node and all under it. It is invalid only if they all are.
    #[inline]
    pub fn bounds(&self, node: NodeIndex) -> &'a Aabb {
        match &self.conservative_bounds.0 {
            Some(conservative_bounds) => &conservative_bounds[node.get()],
            None => self.survey.bounds(node),
        }
    }

    /// A box around everything, or [`Aabb::EMPTY`].
    pub fn extent(&self) -> Aabb {
        self.survey.root().map_or(Aabb::EMPTY, |root| *self.bounds(root))
    }

    /// Whether its stored links and boxes can be trusted.
    pub(super) fn is_intact(&self) -> bool {
        self.conservative_bounds.0.is_none()
    }

    /// The leaf that stands for a merged subtree.
    #[inline]
    pub(super) fn middle_leaf(&self, node: NodeIndex) -> NodeIndex {
        let leaves = self.survey.leaf_range(node);
        *self.survey.leaves().get(leaves.start.midpoint(leaves.end)).unwrap_or(&node)
    }

    /// [`Survey::children`], with no look-up where every link is known to be sound.
    #[inline]
    pub(super) fn for_each_child(&self, node: NodeIndex, visit: impl FnMut(NodeIndex)) {
        if self.survey.broken_links().is_empty() {
            self.survey.bvh().links(node).iter().copied().for_each(visit);
        } else {
            self.survey.children(node).for_each(visit);
        }
    }
}
