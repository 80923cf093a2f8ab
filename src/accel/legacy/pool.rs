//! The dynamic tree's storage: ten-word nodes and a free list.

use std::ops::{Index, IndexMut};

use crate::tlas::{Aabb, NULL, Node, NodeIndex};

/// A stored node, and the two words that only the CPU needs.
#[derive(Clone, Copy, Debug)]
pub struct PoolNode {
    pub node: Node,
    /// [`NULL`] in the root. In a free node, the next free one.
    parent: u32,
    /// Zero in a leaf.
    pub height: u32,
}

const _: () = assert!(size_of::<PoolNode>() == 10 * size_of::<u32>());

impl PoolNode {
    pub fn parent(&self) -> Option<NodeIndex> {
        (self.parent != NULL).then_some(NodeIndex(self.parent))
    }

    pub fn set_parent(&mut self, parent: Option<NodeIndex>) {
        self.parent = parent.map_or(NULL, |parent| parent.0);
    }
}

#[derive(Clone, Debug, Default)]
pub struct Pool {
    nodes: Vec<PoolNode>,
    first_free: Option<NodeIndex>,
}

impl Pool {
    /// Stores a node with no parent, in the slot that was freed last or else in a new one.
    pub fn allocate(&mut self, node: Node) -> NodeIndex {
        let fresh = PoolNode { node, parent: NULL, height: 0 };
        let Some(index) = self.first_free else {
            self.nodes.push(fresh);
            return NodeIndex(self.nodes.len() as u32 - 1);
        };
        self.first_free = std::mem::replace(&mut self[index], fresh).parent();
        index
    }

    pub fn free(&mut self, index: NodeIndex) {
        let next = self.first_free.replace(index);
        self[index].set_parent(next);
    }

    /// Makes `parent` the node over two children: links both ways, box and height.
    pub fn join(&mut self, parent: NodeIndex, children: [NodeIndex; 2]) {
        let [first, second] = children.map(|child| {
            self[child].set_parent(Some(parent));
            self[child]
        });
        self[parent].node = Node::internal(first.node.bounds.union(&second.node.bounds), children);
        self[parent].height = 1 + first.height.max(second.height);
    }

    pub fn bounds(&self, index: NodeIndex) -> &Aabb {
        &self[index].node.bounds
    }

    pub fn children(&self, index: NodeIndex) -> Option<[NodeIndex; 2]> {
        self[index].node.children()
    }

    /// Every slot as it is stored on the device, free ones too.
    pub fn stored_nodes(&self) -> Vec<Node> {
        self.nodes.iter().map(|slot| slot.node).collect()
    }
}

impl Index<NodeIndex> for Pool {
    type Output = PoolNode;

    fn index(&self, index: NodeIndex) -> &PoolNode {
        &self.nodes[index.get()]
    }
}

impl IndexMut<NodeIndex> for Pool {
    fn index_mut(&mut self, index: NodeIndex) -> &mut PoolNode {
        &mut self.nodes[index.get()]
    }
}
