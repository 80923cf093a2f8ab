//! Any tree as one of ours, for what reads only our format: the GPU's traversal, and `.tlas` files.

use std::sync::Arc;

use super::Survey;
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
    pub fn of(tree: &Survey, instances: &InstanceSet) -> Self {
        if let Some(tlas) = tree.bvh().as_tlas() {
            return Self { tlas: Arc::clone(tlas), origins: None };
        }
        let (mut nodes, mut origins) = (Vec::<Node>::new(), Vec::new());
        let mut copies = vec![None; tree.bvh().node_count()];
        for &node in tree.order().iter().rev() {
            let stored = *tree.bounds(node);
            let mut parts =
                Vec::from_iter(tree.children(node).filter_map(|child| copies[child.get()]));
            let add = |nodes: &mut Vec<Node>, copy| {
                nodes.push(copy);
                NodeIndex(nodes.len() as u32 - 1)
            };
            for &payload in tree.payloads(node) {
                let own = instances.row_of(payload).map(|row| instances.boxes()[row.get()]);
                parts.push(add(
                    &mut nodes,
                    Node::leaf(own.filter(Aabb::is_valid).unwrap_or(stored), payload),
                ));
            }
            let is_paired = parts.len() > 1;
            while parts.len() > 1 {
                let join = |pair: &[NodeIndex]| match *pair {
                    [a, b] => {
                        let union = nodes[a.get()].bounds.union(&nodes[b.get()].bounds);
                        add(&mut nodes, Node::internal(union, [a, b]))
                    }
                    _ => pair[0],
                };
                parts = parts.chunks(2).map(join).collect();
            }
            if let Some(top) = parts.first() {
                // A lone part has no node to carry this box, so the box clips it.
                let Aabb { min, max } = nodes[top.get()].bounds;
                let clipped = Aabb::new(min.max(stored.min), max.min(stored.max));
                nodes[top.get()].bounds = if is_paired { stored } else { clipped };
            }
            copies[node.get()] = parts.first().copied();
            origins.resize(nodes.len(), node);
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
