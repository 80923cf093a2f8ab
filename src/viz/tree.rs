//! A tree, valid or damaged, as the renderer traverses it.

use crate::oracle::Survey;
use crate::tlas::{Aabb, NodeIndex};

/// For a damaged tree, a box around all that can be drawn under each node. Culling by the stored
/// boxes would hide just the leaves that stick out of them.
#[derive(Clone, Debug, Default)]
pub struct ConservativeBounds(Option<Vec<Aabb>>);

impl ConservativeBounds {
    /// Holds nothing for a tree whose links and boxes can be trusted.
    pub fn of(survey: &Survey) -> Self {
        let bounds = |node| &survey.node(node).bounds;
        let nested = |&node: &NodeIndex| {
            let contained = |parent| bounds(parent).contains(bounds(node));
            bounds(node).is_valid() && survey.parent(node).is_none_or(contained)
        };
        if survey.broken_links().is_empty() && survey.order().iter().all(nested) {
            return Self(None);
        }
        let mut conservative_bounds = vec![Aabb::EMPTY; survey.tlas().nodes.len()];
        for &node in survey.order().iter().rev() {
            let own = Some(bounds(node)).filter(|own| own.is_valid());
            let below = survey.children(node).map(|child| &conservative_bounds[child.get()]);
            conservative_bounds[node.get()] = Aabb::around(below.chain(own));
        }
        Self(Some(conservative_bounds))
    }
}

/// The nodes that the root reaches, with bounds that are safe to cull by.
#[derive(Clone, Copy)]
pub struct DrawableTree<'a> {
    pub survey: &'a Survey,
    pub conservative_bounds: &'a ConservativeBounds,
}

impl<'a> DrawableTree<'a> {
    /// A box around a reached node and all under it. It is invalid only if they all are.
    #[inline]
    pub fn bounds(&self, node: NodeIndex) -> &'a Aabb {
        match &self.conservative_bounds.0 {
            Some(conservative_bounds) => &conservative_bounds[node.get()],
            None => &self.survey.node(node).bounds,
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
        match (&self.conservative_bounds.0, self.survey.node(node).children()) {
            (None, Some(children)) => children.into_iter().for_each(visit),
            _ => self.survey.children(node).for_each(visit),
        }
    }
}
