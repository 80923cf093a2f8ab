//! One depth-first walk over a possibly damaged tree, shared by everything that reads it.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use super::pairing::PayloadEntry;
use crate::tlas::{Aabb, NULL, Node, NodeIndex, Tlas};

/// A tree, possibly damaged, with the place of every node that its root reaches.
///
/// The walk is depth first, first child first, and enters each node once. The links that it
/// follows always make a proper tree; those that it refuses are the [`BrokenLink`]s.
#[derive(Clone, Debug, Default)]
pub struct Survey {
    tlas: Arc<Tlas>,
    infos: Vec<NodeInfo>,
    order: Vec<NodeIndex>,
    leaves: Vec<NodeIndex>,
    broken_links: Vec<BrokenLink>,
    leaves_by_payload: OnceLock<Vec<PayloadEntry>>,
}

/// A child word that the walk did not follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BrokenLink {
    /// The node that holds the word.
    pub from: NodeIndex,
    /// The index that the word holds.
    pub to: NodeIndex,
    /// Why it was not followed.
    pub defect: LinkDefect,
}

/// What is wrong with a link.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LinkDefect {
    /// There is no such node.
    OutOfRange,
    /// It leads to its own node or to an ancestor.
    Cycle,
    /// Another link reached that node first.
    Shared,
}

#[derive(Clone, Copy, Debug)]
struct NodeInfo {
    parent: u32,
    /// [`NULL`] until the walk enters the node.
    depth: u32,
    first_leaf: u32,
    /// [`NULL`] until the walk leaves the node.
    end_leaf: u32,
}

const UNREACHED: NodeInfo = NodeInfo { parent: NULL, depth: NULL, first_leaf: 0, end_leaf: 0 };

enum Visit {
    Enter { from: NodeIndex, to: NodeIndex },
    Leave(NodeIndex),
}

impl Survey {
    /// Walks the tree.
    pub fn of(tlas: impl Into<Arc<Tlas>>) -> Self {
        let tlas = tlas.into();
        Self::from_root(tlas.root, tlas)
    }

    /// Walks the nodes from any root, whatever the root word says.
    pub(super) fn from_root(root: Option<NodeIndex>, tlas: Arc<Tlas>) -> Self {
        let stored = tlas.nodes.len();
        let mut survey = Self {
            infos: vec![UNREACHED; stored],
            order: Vec::with_capacity(stored),
            leaves: Vec::with_capacity(stored.div_ceil(2)),
            broken_links: Vec::new(),
            leaves_by_payload: OnceLock::new(),
            tlas,
        };
        let mut pending = Vec::new();
        if let Some(root) = root.filter(|root| root.get() < stored) {
            survey.enter(root, NULL, 0, &mut pending);
        }
        while let Some(visit) = pending.pop() {
            match visit {
                Visit::Enter { from, to } => match survey.defect_of_link_to(to) {
                    Some(defect) => survey.broken_links.push(BrokenLink { from, to, defect }),
                    None => {
                        survey.enter(to, from.0, survey.infos[from.get()].depth + 1, &mut pending)
                    }
                },
                Visit::Leave(node) => {
                    survey.infos[node.get()].end_leaf = survey.leaves.len() as u32
                }
            }
        }
        // Two equal child words are one defect.
        survey.broken_links.dedup();
        survey
    }

    #[inline]
    fn defect_of_link_to(&self, node: NodeIndex) -> Option<LinkDefect> {
        match self.infos.get(node.get()) {
            None => Some(LinkDefect::OutOfRange),
            Some(NodeInfo { depth: NULL, .. }) => None,
            Some(NodeInfo { end_leaf: NULL, .. }) => Some(LinkDefect::Cycle),
            Some(_) => Some(LinkDefect::Shared),
        }
    }

    #[inline]
    fn enter(&mut self, node: NodeIndex, parent: u32, depth: u32, pending: &mut Vec<Visit>) {
        let first_leaf = self.leaves.len() as u32;
        let end_leaf = if let Some([first, second]) = self.node(node).children() {
            let enter = |to| Visit::Enter { from: node, to };
            pending.extend([Visit::Leave(node), enter(second), enter(first)]);
            NULL
        } else {
            self.leaves.push(node);
            first_leaf + 1
        };
        self.infos[node.get()] = NodeInfo { parent, depth, first_leaf, end_leaf };
        self.order.push(node);
    }

    /// The bytes that were walked.
    pub fn tlas(&self) -> &Arc<Tlas> {
        &self.tlas
    }

    /// A node that is known to exist, such as one that this survey gave out.
    #[inline]
    pub fn node(&self, node: NodeIndex) -> &Node {
        &self.tlas.nodes[node.get()]
    }

    /// The root, unless the tree is empty or its root word is out of range.
    pub fn root(&self) -> Option<NodeIndex> {
        self.order.first().copied()
    }

    /// Every reached node, each before its children. Reversed, children come first.
    pub fn order(&self) -> &[NodeIndex] {
        &self.order
    }

    /// Every reached leaf, in the order of the walk. In an LBVH that is Morton order.
    pub fn leaves(&self) -> &[NodeIndex] {
        &self.leaves
    }

    /// Every reached node, ascending. Where the walk's order does not matter this is much faster,
    /// since a tree's nodes can lie anywhere in memory.
    pub fn reached(&self) -> impl Iterator<Item = NodeIndex> {
        (0..self.infos.len() as u32).map(NodeIndex).filter(|&node| self.is_reached(node))
    }

    /// Every reached leaf, sorted by payload.
    pub(crate) fn leaves_by_payload(&self) -> &[PayloadEntry] {
        // Not sorted within `get_or_init`: while rayon waits, it may run a task that asks again.
        self.leaves_by_payload.get().unwrap_or_else(|| {
            let entry = |node| Some(PayloadEntry::new(self.node(node).payload()?, node.0));
            let mut leaves = Vec::with_capacity(self.leaves.len());
            leaves.extend(self.reached().filter_map(entry));
            leaves.par_sort_unstable();
            self.leaves_by_payload.get_or_init(|| leaves)
        })
    }

    /// The links that were not followed.
    pub fn broken_links(&self) -> &[BrokenLink] {
        &self.broken_links
    }

    #[inline]
    fn info(&self, node: NodeIndex) -> &NodeInfo {
        self.infos.get(node.get()).unwrap_or(&UNREACHED)
    }

    /// Whether the root reaches the node.
    #[inline]
    pub fn is_reached(&self, node: NodeIndex) -> bool {
        self.depth(node).is_some()
    }

    /// The depth of a reached node. The root's is 0.
    #[inline]
    pub fn depth(&self, node: NodeIndex) -> Option<u32> {
        Some(self.info(node).depth).filter(|&depth| depth != NULL)
    }

    /// The node through which the walk came.
    #[inline]
    pub fn parent(&self, node: NodeIndex) -> Option<NodeIndex> {
        Some(NodeIndex(self.info(node).parent)).filter(|parent| parent.0 != NULL)
    }

    /// The parent, its parent, and so on up to the root.
    pub fn ancestors(&self, node: NodeIndex) -> impl Iterator<Item = NodeIndex> {
        std::iter::successors(self.parent(node), |&node| self.parent(node))
    }

    /// The children that the walk entered from this node: both, unless a link is broken.
    #[inline]
    pub fn children(&self, node: NodeIndex) -> impl DoubleEndedIterator<Item = NodeIndex> {
        let links = self.tlas.node(node).and_then(Node::children);
        let distinct = links.map_or([None; 2], |[a, b]| [Some(a), (a != b).then_some(b)]);
        distinct.into_iter().flatten().filter(move |&child| self.parent(child) == Some(node))
    }

    /// For each stored node, the union of `leaf_box` over the leaves below it.
    pub(super) fn unions(&self, leaf_box: impl Fn(NodeIndex) -> Aabb) -> Vec<Aabb> {
        let mut unions = vec![Aabb::EMPTY; self.infos.len()];
        for &leaf in &self.leaves {
            unions[leaf.get()] = leaf_box(leaf);
        }
        for &node in self.order.iter().rev() {
            if let Some(parent) = self.parent(node) {
                unions[parent.get()] = unions[parent.get()].union(&unions[node.get()]);
            }
        }
        unions
    }

    /// The part of [`Survey::leaves`] that lies under a node.
    #[inline]
    pub fn leaf_range(&self, node: NodeIndex) -> Range<usize> {
        let info = self.info(node);
        info.first_leaf as usize..info.end_leaf as usize
    }
}
