//! One depth-first walk over a possibly damaged tree, shared by everything that reads it.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::OnceLock;

use rayon::prelude::*;

use super::pairing::PayloadEntry;
use crate::tlas::{Aabb, Bvh, NULL, NodeIndex, NodeName};

/// A tree, possibly damaged, with the place of every node that its root reaches.
///
/// The walk is depth first, first child first, and enters each node once. The links that it
/// follows always make a proper tree; those that it refuses are the [`BrokenLink`]s.
#[derive(Clone, Debug, Default)]
pub struct Survey {
    bvh: Bvh,
    infos: Vec<NodeInfo>,
    order: Vec<NodeIndex>,
    leaves: Vec<NodeIndex>,
    broken_links: Vec<BrokenLink>,
    /// Each node and place among its links where it names a child that it has named before.
    repeated_links: HashSet<(NodeIndex, usize)>,
    leaves_by_payload: OnceLock<Vec<PayloadEntry>>,
    /// For each leaf in order, and for the end. It is needed only where leaves differ in size.
    instances_before: OnceLock<Vec<u32>>,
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
    pub fn of(tree: impl Into<Bvh>) -> Self {
        let bvh = tree.into();
        Self::from_root(bvh.root(), bvh)
    }

    /// Walks the nodes from any root, whatever the root word says.
    pub(super) fn from_root(root: Option<NodeIndex>, bvh: Bvh) -> Self {
        let stored = bvh.node_count();
        let mut survey = Self {
            infos: vec![UNREACHED; stored],
            order: Vec::with_capacity(stored),
            leaves: Vec::with_capacity(stored.div_ceil(2)),
            broken_links: Vec::new(),
            repeated_links: HashSet::new(),
            leaves_by_payload: OnceLock::new(),
            instances_before: OnceLock::new(),
            bvh,
        };
        let mut pending = Vec::new();
        if let Some(root) = root.filter(|&root| survey.bvh.exists(root)) {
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
        survey.repeated_links = survey.find_repeated_links();
        survey
    }

    fn find_repeated_links(&self) -> HashSet<(NodeIndex, usize)> {
        let repeats = self.broken_links.iter().filter(|it| self.parent(it.to) == Some(it.from));
        let of_node = |node: NodeIndex| {
            let mut seen = HashSet::new();
            let links = self.bvh.links(node).iter().enumerate();
            links
                .filter(move |&(_, child)| !seen.insert(child))
                .map(move |(place, _)| (node, place))
        };
        let nodes: HashSet<_> = repeats.map(|link| link.from).collect();
        nodes.into_iter().flat_map(of_node).collect()
    }

    #[inline]
    fn defect_of_link_to(&self, node: NodeIndex) -> Option<LinkDefect> {
        match self.infos.get(node.get()).filter(|_| self.bvh.problem(node).is_none()) {
            None => Some(LinkDefect::OutOfRange),
            Some(NodeInfo { depth: NULL, .. }) => None,
            Some(NodeInfo { end_leaf: NULL, .. }) => Some(LinkDefect::Cycle),
            Some(_) => Some(LinkDefect::Shared),
        }
    }

    #[inline]
    fn enter(&mut self, node: NodeIndex, parent: u32, depth: u32, pending: &mut Vec<Visit>) {
        let first_leaf = self.leaves.len() as u32;
        let end_leaf = if let links @ [_, ..] = self.bvh.links(node) {
            pending.push(Visit::Leave(node));
            pending.extend(links.iter().rev().map(|&to| Visit::Enter { from: node, to }));
            NULL
        } else {
            self.leaves.push(node);
            first_leaf + 1
        };
        self.infos[node.get()] = NodeInfo { parent, depth, first_leaf, end_leaf };
        self.order.push(node);
    }

    /// The tree that was walked.
    pub fn bvh(&self) -> &Bvh {
        &self.bvh
    }

    /// The box of a node that exists, such as one that this survey gave out.
    #[inline]
    pub fn bounds(&self, node: NodeIndex) -> &Aabb {
        self.bvh.bounds(node)
    }

    /// Whether a node that exists has no children.
    #[inline]
    pub fn is_leaf(&self, node: NodeIndex) -> bool {
        self.bvh.is_leaf(node)
    }

    /// The payloads of a leaf's instances.
    #[inline]
    pub fn payloads(&self, node: NodeIndex) -> &[u32] {
        self.bvh.payloads(node)
    }

    /// What the user's file calls a node. All text about a node uses this, and never its index.
    #[inline]
    pub fn name(&self, node: NodeIndex) -> NodeName {
        self.bvh.name(node)
    }

    /// How many instances the leaves under a node hold, with repeats.
    pub fn instance_count(&self, node: NodeIndex) -> usize {
        let leaves = self.leaf_range(node);
        if self.bvh.as_tlas().is_some() {
            return leaves.len();
        }
        let before = self.instances_before.get_or_init(|| {
            let mut sum = 0;
            let sizes = self.leaves.iter().map(|&leaf| self.payloads(leaf).len() as u32).chain([0]);
            let running = |size| {
                sum += size;
                sum - size
            };
            sizes.map(running).collect()
        });
        (before[leaves.end] - before[leaves.start]) as usize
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

    /// Each payload of each reached leaf, sorted.
    pub(crate) fn leaves_by_payload(&self) -> &[PayloadEntry] {
        // Not sorted within `get_or_init`: while rayon waits, it may run a task that asks again.
        self.leaves_by_payload.get().unwrap_or_else(|| {
            let entries = |node: NodeIndex| {
                self.payloads(node).iter().map(move |&it| PayloadEntry::new(it, node.0))
            };
            let mut leaves = Vec::with_capacity(self.leaves.len());
            leaves.extend(self.reached().flat_map(entries));
            leaves.par_sort_unstable();
            self.leaves_by_payload.get_or_init(|| leaves)
        })
    }

    /// The reached leaves that hold a payload, ascending.
    pub(crate) fn leaves_holding(&self, payload: u32) -> impl Iterator<Item = NodeIndex> {
        let entries = self.leaves_by_payload();
        let rest = &entries[entries.partition_point(|entry| entry.payload() < payload)..];
        rest.iter().take_while(move |entry| entry.payload() == payload).map(|entry| entry.leaf())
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

    /// The children that the walk entered from this node: all, unless a link is broken.
    #[inline]
    pub fn children(&self, node: NodeIndex) -> impl DoubleEndedIterator<Item = NodeIndex> {
        let links = if self.is_reached(node) { self.bvh.links(node) } else { &[] };
        let is_entered = move |&(place, &child): &(usize, &NodeIndex)| {
            self.broken_links.is_empty()
                || self.parent(child) == Some(node) && !self.repeated_links.contains(&(node, place))
        };
        links.iter().enumerate().filter(is_entered).map(|(_, &child)| child)
    }

    /// The part of [`Survey::leaves`] that lies under a node.
    #[inline]
    pub fn leaf_range(&self, node: NodeIndex) -> Range<usize> {
        let info = self.info(node);
        info.first_leaf as usize..info.end_leaf as usize
    }

    /// For each stored node, the union of `leaf_box` over the leaves below it.
    pub(crate) fn unions(&self, leaf_box: impl Fn(NodeIndex) -> Aabb) -> Vec<Aabb> {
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
}
