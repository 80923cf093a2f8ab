//! Any tree as one of ours, for what reads only our format: the GPU's traversal, and `.tlas` files.

use std::sync::Arc;

use glam::DVec3;

use super::Survey;
use super::traversal::{BoxId, RayTree};
use crate::scene::InstanceSet;
use crate::tlas::{Aabb, Node, NodeIndex, Tlas};

/// A binary tree with one instance a leaf, in which a ray meets what it would in the original.
#[derive(Debug)]
pub struct Binarised {
    /// The original itself, where that is in our form already.
    pub tlas: Arc<Tlas>,
    /// For a copy, the original node that each of its nodes stands for or lies within.
    origins: Option<Vec<NodeIndex>>,
}

impl Binarised {
    /// Every stored box stays in the way of rays, right or wrong. The children of a wide node and the
    /// instances of a large leaf are paired up below it, under exact unions. Broken links are left out.
    /// Without the true `instances`, each has its leaf's box.
    pub fn of<'a>(tree: &'a Survey, instances: impl Into<Option<&'a InstanceSet>>) -> Self {
        if let Some(tlas) = tree.bvh().as_tlas() {
            return Self { tlas: Arc::clone(tlas), origins: None };
        }
        let original = RayTree::new(tree, instances.into());
        let (mut nodes, mut origins) = (Vec::new(), Vec::new());
        let mut copies = vec![None; tree.bvh().node_count()];
        for &node in tree.order().iter().rev() {
            let mut parts =
                Vec::from_iter(tree.children(node).filter_map(|child| copies[child.get()]));
            for &payload in tree.payloads(node) {
                let bounds = original.bounds(BoxId { node, instance: Some(payload) });
                parts.push(add(&mut nodes, Node::leaf(bounds, payload)));
            }
            let (stored, is_lone) = (upright(*tree.bounds(node)), parts.len() == 1);
            copies[node.get()] = pair_up(&mut nodes, parts);
            if let Some(top) = copies[node.get()] {
                // A lone part has no node to carry this box, so the box clips it.
                let bounds = &mut nodes[top.get()].bounds;
                *bounds = if is_lone { clipped(bounds, &stored) } else { stored };
            }
            origins.resize(nodes.len(), node);
        }
        if tree.bvh().is_conservative() {
            clip_to_parents(&mut nodes);
        }
        let root = tree.root().and_then(|root| copies[root.get()]);
        Self { tlas: Arc::new(Tlas { root, nodes }), origins: Some(origins) }
    }

    /// Whether it has other nodes than the original, so that what rays cost in it is approximate.
    pub fn is_copy(&self) -> bool {
        self.origins.is_some()
    }

    /// The original's node for one of this tree's.
    pub fn origin(&self, node: NodeIndex) -> Option<NodeIndex> {
        self.origins.as_ref().map_or(Some(node), |origins| origins.get(node.get()).copied())
    }
}

/// A conservative box may leave its parent's, and one of ours may not. Children come first in `nodes`.
fn clip_to_parents(nodes: &mut [Node]) {
    for parent in (0..nodes.len()).rev() {
        let Node { bounds, .. } = nodes[parent];
        for child in nodes[parent].children().into_iter().flatten() {
            let child = &mut nodes[child.get()];
            if child.payload().is_none() {
                child.bounds = clipped(&child.bounds, &bounds);
            }
        }
    }
}

fn add(nodes: &mut Vec<Node>, node: Node) -> NodeIndex {
    nodes.push(node);
    NodeIndex(nodes.len() as u32 - 1)
}

/// No ray enters an inverted box or one with a NaN. As the empty box, it also spoils no union.
fn upright(bounds: Aabb) -> Aabb {
    if bounds.min.cmple(bounds.max).all() { bounds } else { Aabb::EMPTY }
}

fn clipped(bounds: &Aabb, by: &Aabb) -> Aabb {
    if by.contains(bounds) {
        return *bounds;
    }
    upright(Aabb::new(bounds.min.max(by.min), bounds.max.min(by.max)))
}

/// Joins the parts in a tree of the least depth, and returns its top.
fn pair_up(nodes: &mut Vec<Node>, mut parts: Vec<NodeIndex>) -> Option<NodeIndex> {
    // Each run that will become a subtree is divided along its longest axis, the largest first.
    let mut run = parts.len().next_power_of_two();
    while run > 2 {
        let centre = |part: &NodeIndex| nodes[part.get()].bounds.centre();
        for parts in parts.chunks_mut(run).filter(|parts| parts.len() > run / 2) {
            let centres = parts.iter().map(centre).filter(|centre| centre.is_finite());
            let (low, high) = centres
                .fold((DVec3::MAX, DVec3::MIN), |(low, high), at| (low.min(at), high.max(at)));
            let axis = (high - low).max_position();
            parts.select_nth_unstable_by(run / 2, |a, b| {
                centre(a)[axis].total_cmp(&centre(b)[axis])
            });
        }
        run /= 2;
    }
    while parts.len() > 1 {
        let join = |pair: &[NodeIndex]| match *pair {
            [a, b] => {
                let union = nodes[a.get()].bounds.union(&nodes[b.get()].bounds);
                add(nodes, Node::internal(union, [a, b]))
            }
            _ => pair[0],
        };
        parts = parts.chunks(2).map(join).collect();
    }
    parts.pop()
}
