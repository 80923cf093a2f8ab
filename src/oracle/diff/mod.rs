//! Two trees, node by node.

mod fingerprints;
mod instances;
mod spans;

use serde::Serialize;

pub use self::instances::{HeldInstances, same_instances};
use super::{Strictness, Survey};
use crate::tlas::{NULL, NodeIndex, NodeName};

/// How a node compares with its partner in the other tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    /// The same children and the same box.
    Same,
    /// The same children, but another box.
    Resized,
    /// Other children: by leaf set, the same instances divided differently.
    Reshaped,
    /// There is no partner.
    Unmatched,
    /// Its own root does not reach the node, so it was not compared.
    Spare,
}

/// One node's result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Match {
    /// How the node compares with its partner.
    pub relation: Relation,
    partner: u32,
}

impl Match {
    /// The node of the other tree that it was compared with.
    pub fn partner(&self) -> Option<NodeIndex> {
        (self.partner != NULL).then_some(NodeIndex(self.partner))
    }

    /// Whether the trees differ here.
    pub fn differs(&self) -> bool {
        !matches!(self.relation, Relation::Same | Relation::Spare)
    }
}

/// How many nodes stand in each [`Relation`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct DiffCounts {
    /// Pairs that are [`Relation::Same`].
    pub same: usize,
    /// Pairs that are [`Relation::Resized`].
    pub resized: usize,
    /// Pairs that are [`Relation::Reshaped`].
    pub reshaped: usize,
    /// Nodes of A with no partner.
    pub unmatched_a: usize,
    /// Nodes of B with no partner.
    pub unmatched_b: usize,
}

impl DiffCounts {
    /// The pairs and single nodes that are not the same.
    pub fn differences(&self) -> usize {
        self.resized + self.reshaped + self.unmatched_a + self.unmatched_b
    }
}

/// The comparison of tree A with tree B.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Diff {
    /// The result of each stored node of A.
    pub a: Vec<Match>,
    /// The result of each stored node of B.
    pub b: Vec<Match>,
    /// How many nodes stand in each relation.
    pub counts: DiffCounts,
}

impl Diff {
    /// Compares the nodes that have one name in both files, for trees of one layout.
    pub fn by_index(a: &Survey, b: &Survey, strictness: Strictness) -> Self {
        let mut diff = Self::unmatched(a, b);
        for ours in a.reached() {
            let Some(theirs) = b.bvh().find(a.name(ours)).filter(|&node| b.is_reached(node)) else {
                continue;
            };
            let is_alike = link_names(a, ours).eq(link_names(b, theirs))
                && a.payloads(ours).iter().eq(b.payloads(theirs));
            diff.pair([a, b], [ours, theirs], is_alike, strictness);
        }
        diff
    }

    /// Compares nodes over the same payloads, whatever the order of nodes and of children.
    pub fn by_leaf_set(a: &Survey, b: &Survey, strictness: Strictness) -> Self {
        let mut diff = Self::unmatched(a, b);
        let pair = |nodes, is_alike| diff.pair([a, b], nodes, is_alike, strictness);
        if Self::leaves_are_instances([a, b], strictness) {
            spans::find_partners(a, b, pair);
        } else {
            fingerprints::find_partners(a, b, pair);
        }
        diff
    }

    /// Whether both trees are binary with a leaf for each instance, so that their leaves pair up.
    pub fn leaves_are_instances(trees: [&Survey; 2], strictness: Strictness) -> bool {
        strictness != Strictness::Splits && trees.iter().all(|tree| tree.bvh().as_tlas().is_some())
    }

    fn unmatched(a: &Survey, b: &Survey) -> Self {
        let matches = |tree: &Survey| {
            let relation =
                |node| if tree.is_reached(node) { Relation::Unmatched } else { Relation::Spare };
            let nodes = (0..tree.bvh().node_count() as u32).map(NodeIndex);
            nodes.map(|node| Match { relation: relation(node), partner: NULL }).collect()
        };
        let (unmatched_a, unmatched_b) = (a.order().len(), b.order().len());
        let counts = DiffCounts { unmatched_a, unmatched_b, ..DiffCounts::default() };
        Self { a: matches(a), b: matches(b), counts }
    }

    /// Nodes are alike if they divide what they hold in the same way.
    #[inline]
    fn pair(
        &mut self,
        trees: [&Survey; 2],
        [a, b]: [NodeIndex; 2],
        is_alike: bool,
        strictness: Strictness,
    ) {
        let relation = if !is_alike {
            Relation::Reshaped
        } else if strictness.agree(trees[0].bounds(a), trees[1].bounds(b)) {
            Relation::Same
        } else {
            Relation::Resized
        };
        self.a[a.get()] = Match { relation, partner: b.0 };
        self.b[b.get()] = Match { relation, partner: a.0 };
        self.counts.unmatched_a -= 1;
        self.counts.unmatched_b -= 1;
        self.counts.same += usize::from(relation == Relation::Same);
        self.counts.resized += usize::from(relation == Relation::Resized);
        self.counts.reshaped += usize::from(relation == Relation::Reshaped);
    }
}

#[inline]
fn link_names(tree: &Survey, node: NodeIndex) -> impl Iterator<Item = NodeName> {
    tree.bvh().links(node).iter().map(|&child| tree.name(child))
}
