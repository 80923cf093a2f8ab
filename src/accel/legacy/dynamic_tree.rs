//! A tree that is edited in place: greedy insertion, with rotations that keep it shallow.

use super::pool::Pool;
use super::treelet;
use crate::tlas::{Aabb, Node, NodeIndex, Tlas};

/// A tree over finite boxes that stays exactly tight through inserts, removals and moves.
///
/// A leaf keeps its index until it is removed.
#[derive(Clone, Debug, Default)]
pub struct DynamicTree {
    pool: Pool,
    root: Option<NodeIndex>,
}

impl DynamicTree {
    /// Adds a leaf and returns its index.
    pub fn insert(&mut self, bounds: Aabb, payload: u32) -> NodeIndex {
        let leaf = self.pool.allocate(Node::leaf(bounds, payload));
        let Some(root) = self.root else {
            self.root = Some(leaf);
            return leaf;
        };
        let sibling = self.cheapest_sibling(root, &bounds);
        let parent = self.pool.allocate(Node::internal(bounds, [sibling, leaf]));
        self.replace(sibling, parent);
        self.rebalance_from(Some(parent));
        leaf
    }

    /// Takes a leaf out. Its sibling takes the place of their parent.
    pub fn remove(&mut self, leaf: NodeIndex) {
        let Some((parent, children)) = self.family(leaf) else {
            *self = Self::default();
            return;
        };
        let sibling = children[usize::from(children[0] == leaf)];
        self.replace(parent, sibling);
        self.pool.free(parent);
        self.pool.free(leaf);
        self.rebalance_from(self.pool[sibling].parent());
    }

    /// Overwrites a leaf's box and refits its ancestors. The topology stays, however far it went.
    pub fn move_leaf(&mut self, leaf: NodeIndex, bounds: Aabb) {
        let (mut index, mut bounds) = (leaf, bounds);
        while self.pool.bounds(index).to_bits() != bounds.to_bits() {
            self.pool[index].node.bounds = bounds;
            let Some((parent, [first, second])) = self.family(index) else { break };
            (index, bounds) = (parent, self.pool.bounds(first).union(self.pool.bounds(second)));
        }
    }

    /// A copy after one bottom-up pass that gives each treelet its cheapest shape. This tree keeps
    /// its balance, and depends on the edits alone, however often it was uploaded.
    pub fn reshaped(&self) -> Self {
        let mut copy = self.clone();
        if let Some(root) = self.root {
            treelet::reshape_all(&mut copy.pool, root);
        }
        copy
    }

    /// The tree as engines read it. Nodes keep their pool index, so free slots are unreachable nodes.
    pub fn flatten(&self) -> Tlas {
        Tlas { root: self.root, nodes: self.pool.stored_nodes() }
    }

    /// The payloads of the leaves whose boxes, and so all their ancestors', pass a test.
    pub fn leaves_where(&self, passes: impl Fn(&Aabb) -> bool) -> impl Iterator<Item = u32> {
        let mut pending = Vec::from_iter(self.root);
        std::iter::from_fn(move || {
            loop {
                let node = &self.pool[pending.pop()?].node;
                if passes(&node.bounds) {
                    let Some(children) = node.children() else { return node.payload() };
                    pending.extend(children);
                }
            }
        })
    }

    /// Descends towards the child whose area grows least, until a new parent is cheaper right here.
    fn cheapest_sibling(&self, root: NodeIndex, bounds: &Aabb) -> NodeIndex {
        let areas = |index| {
            let own = self.pool.bounds(index);
            (own.area(), own.union(bounds).area())
        };
        let (mut index, (mut area, _)) = (root, areas(root));
        while let Some(children) = self.pool.children(index) {
            // This node's own growth is paid either way, so both sides of the choice leave it out.
            let [first, second] = children.map(|child| {
                let (own, grown) = areas(child);
                let cost = if self.pool[child].height == 0 { grown } else { grown - own };
                (cost, own, child)
            });
            // Boxes on a line have no area, so distance settles ties.
            let distance =
                |child| self.pool.bounds(child).centre().distance_squared(bounds.centre());
            let first_is_cheaper = first.0 < second.0
                || (first.0 == second.0 && distance(first.2) < distance(second.2));
            let (cost, child_area, child) = if first_is_cheaper { first } else { second };
            if area < cost {
                break;
            }
            (index, area) = (child, child_area);
        }
        index
    }

    /// Refits every node from `start` to the root, rotating where heights differ by more than one.
    fn rebalance_from(&mut self, start: Option<NodeIndex>) {
        let mut next = start;
        while let Some(index) = next
            && let Some(children) = self.pool.children(index)
        {
            let children = self.rotated(children).unwrap_or(children);
            self.pool.join(index, children);
            next = self.pool[index].parent();
        }
    }

    /// Swaps the shorter child with the taller one's taller child, and returns the new pair.
    fn rotated(&mut self, children: [NodeIndex; 2]) -> Option<[NodeIndex; 2]> {
        let [short, tall] = self.shorter_first(children);
        if self.pool[tall].height <= self.pool[short].height + 1 {
            return None;
        }
        let [stays, rises] = self.shorter_first(self.pool.children(tall)?);
        self.pool.join(tall, [short, stays]);
        Some([tall, rises])
    }

    fn shorter_first(&self, [first, second]: [NodeIndex; 2]) -> [NodeIndex; 2] {
        if self.pool[first].height <= self.pool[second].height {
            [first, second]
        } else {
            [second, first]
        }
    }

    /// Hangs `new` where `old` hangs now.
    fn replace(&mut self, old: NodeIndex, new: NodeIndex) {
        match self.family(old) {
            Some((parent, children)) => {
                self.pool
                    .join(parent, children.map(|child| if child == old { new } else { child }));
            }
            None => {
                self.pool[new].set_parent(None);
                self.root = Some(new);
            }
        }
    }

    /// A node's parent, and that parent's children.
    fn family(&self, index: NodeIndex) -> Option<(NodeIndex, [NodeIndex; 2])> {
        let parent = self.pool[index].parent()?;
        Some((parent, self.pool.children(parent)?))
    }
}
