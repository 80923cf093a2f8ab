//! The input of every build.

use crate::tlas::{Aabb, Node, Row};

/// Instances in source order. Invalid boxes stay in, so that every row keeps its number.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct InstanceSet {
    boxes: Vec<Aabb>,
    ids: Option<Vec<u32>>,
}

impl InstanceSet {
    /// Instances whose payloads are their rows.
    pub fn new(boxes: Vec<Aabb>) -> Self {
        Self { boxes, ids: None }
    }

    /// Every row's box, valid or not.
    pub fn boxes(&self) -> &[Aabb] {
        &self.boxes
    }

    /// What the row's leaf carries: its id if the source has ids, otherwise the row.
    pub fn payload(&self, row: Row) -> u32 {
        self.ids.as_ref().map_or(row.0, |ids| ids[row.get()])
    }

    /// The rows that a builder gets, ascending: those with a valid box.
    pub fn live_rows(&self) -> Vec<Row> {
        (0..).map(Row).zip(&self.boxes).filter(|(_, b)| b.is_valid()).map(|(row, _)| row).collect()
    }

    /// The instance table: each row as the leaf that it becomes.
    pub fn table(&self) -> Vec<Node> {
        (0..).map(Row).zip(&self.boxes).map(|(row, b)| Node::leaf(*b, self.payload(row))).collect()
    }
}
