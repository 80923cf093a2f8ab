//! The two trees node by node, as rows of a table.

use std::sync::Arc;

use super::Inspected;
use crate::app::side::{Side, SideNode};
use crate::case::{Comparison, Pairing, Report};
use crate::oracle::{Diff, Match, Relation};
use crate::tlas::NodeIndex;

pub struct Topology {
    pub trees: [Arc<Inspected>; 2],
    /// By index, or else by leaf set.
    pub by_index: bool,
    pub diff: Diff,
    /// How the trees' instances differ, if they do.
    pub different_instances: Option<String>,
    /// Every node of A, then the nodes of B that have no partner; ascending.
    pub rows: Vec<SideNode>,
    /// Those of the rows in which the trees differ.
    pub differences: Vec<SideNode>,
}

impl Topology {
    pub fn new(trees: [Arc<Inspected>; 2]) -> Self {
        let reports: [&Report; 2] = [&trees[0], &trees[1]];
        let Comparison { pairing, diff, .. } = Comparison::of(reports, Pairing::suiting(reports));
        let different_instances = Comparison::different_instances(reports);
        let rows_where = |wanted: fn(&Match) -> bool| {
            let a = (0..).zip(&diff.a).filter(|(_, result)| wanted(result));
            let b = (0..).zip(&diff.b).filter(|(_, result)| result.relation == Relation::Unmatched);
            let row = |side| move |(node, _)| SideNode { side, node: NodeIndex(node) };
            a.map(row(Side::A)).chain(b.map(row(Side::B))).collect()
        };
        let rows = rows_where(|result| result.relation != Relation::Spare);
        let differences = rows_where(Match::differs);
        Self {
            trees,
            by_index: pairing == Pairing::ByIndex,
            diff,
            different_instances,
            rows,
            differences,
        }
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
