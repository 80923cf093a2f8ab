//! The two trees node by node, as rows of a table.

use std::sync::Arc;

use super::Inspected;
use crate::app::side::{Side, SideNode};
use crate::oracle::{Diff, Match, Relation, Strictness};
use crate::tlas::NodeIndex;

pub struct Comparison {
    pub trees: [Arc<Inspected>; 2],
    /// By index, or else by leaf set.
    pub by_index: bool,
    pub diff: Diff,
    /// Every node of A, then the nodes of B that have no partner; ascending.
    pub rows: Vec<SideNode>,
    /// Those of the rows in which the trees differ.
    pub differences: Vec<SideNode>,
}

impl Comparison {
    /// Trees that both promise the oracle's layout are compared by index.
    pub fn new(trees: [Arc<Inspected>; 2]) -> Self {
        let by_index = trees.iter().all(|tree| tree.case.recipe().is_some() && tree.is_lbvh());
        let foreign =
            trees.iter().map(|tree| tree.case.strictness()).find(|s| *s != Strictness::Exact);
        let compare = if by_index { Diff::by_index } else { Diff::by_leaf_set };
        let diff =
            compare(&trees[0].survey, &trees[1].survey, foreign.unwrap_or(Strictness::Exact));
        let rows_where = |wanted: fn(&Match) -> bool| {
            let a = (0..).zip(&diff.a).filter(|(_, result)| wanted(result));
            let b = (0..).zip(&diff.b).filter(|(_, result)| result.relation == Relation::Unmatched);
            let row = |side| move |(node, _)| SideNode { side, node: NodeIndex(node) };
            a.map(row(Side::A)).chain(b.map(row(Side::B))).collect()
        };
        let rows = rows_where(|result| result.relation != Relation::Spare);
        let differences = rows_where(Match::differs);
        Self { trees, by_index, diff, rows, differences }
    }

    #[inline]
    pub fn result(&self, SideNode { side, node }: SideNode) -> Option<&Match> {
        [&self.diff.a, &self.diff.b][side].get(node.get())
    }

    /// The node itself if it is on `side`, and otherwise its partner there.
    pub fn on_side(&self, node: SideNode, side: Side) -> Option<NodeIndex> {
        if node.side == side { Some(node.node) } else { self.result(node)?.partner() }
    }

    /// A node's partner on `side` if it has one, and otherwise the node.
    pub fn preferring(&self, node: SideNode, side: Side) -> SideNode {
        self.on_side(node, side).map_or(node, |node| SideNode { side, node })
    }

    /// The row that shows a node.
    pub fn row_of(&self, node: SideNode) -> SideNode {
        self.preferring(node, Side::A)
    }

    /// The first difference after a node's row, going round at the end.
    pub fn difference_after(&self, node: Option<SideNode>) -> Option<SideNode> {
        let row = node.map(|node| self.row_of(node));
        let next = self.differences.partition_point(|&other| Some(other) <= row);
        self.differences.get(next).or(self.differences.first()).copied()
    }

    /// The last difference before a node's row, going round at the start.
    pub fn difference_before(&self, node: Option<SideNode>) -> Option<SideNode> {
        let row = node.map(|node| self.row_of(node));
        let before = self.differences.partition_point(|&other| Some(other) < row);
        self.differences[..before].last().or(self.differences.last()).copied()
    }
}
