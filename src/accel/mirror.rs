//! The live rows, mirrored in a dynamic tree.

use super::legacy::DynamicTree;
use crate::tlas::{Node, NodeIndex, Row};

#[derive(Debug, Default)]
pub struct Mirror {
    pub tree: DynamicTree,
    leaves: Vec<Option<NodeIndex>>,
}

impl Mirror {
    /// Inserts the row's leaf, or moves it if the row has one.
    pub fn place(&mut self, row: Row, leaf: &Node) {
        if row.get() >= self.leaves.len() {
            self.leaves.resize(row.get() + 1, None);
        }
        match &mut self.leaves[row.get()] {
            Some(index) => self.tree.move_leaf(*index, leaf.bounds),
            vacant => *vacant = Some(self.tree.insert(leaf.bounds, leaf.child_2)),
        }
    }

    pub fn remove(&mut self, row: Row) {
        if let Some(index) = self.leaves.get_mut(row.get()).and_then(Option::take) {
            self.tree.remove(index);
        }
    }
}
