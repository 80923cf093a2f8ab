//! Two trees, node by node.
//!
//! By leaf set this is Day's algorithm (1985), which is linear and exact where hashing the sets
//! would not be: with leaves numbered in A's order, every node of A covers an interval, and a node
//! of B has a partner only if its leaves fill one of those.

use serde::Serialize;

use super::pairing::for_each_payload;
use super::{Strictness, Survey};
use crate::tlas::{NULL, NodeIndex};

/// How a node compares with its partner in the other tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    /// The same children and the same box.
    Same,
    /// The same children, but another box.
    Resized,
    /// Other children: by leaf set, the same leaves divided differently.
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
    /// Compares nodes of equal index, for trees of one layout.
    pub fn by_index(a: &Survey, b: &Survey, strictness: Strictness) -> Self {
        let mut diff = Self::unmatched(a, b);
        for index in a.reached().filter(|&index| b.is_reached(index)) {
            let (ours, theirs) = (a.node(index), b.node(index));
            let relation = if (ours.child_1, ours.child_2) == (theirs.child_1, theirs.child_2) {
                by_box([a, b], [index; 2], strictness)
            } else {
                Relation::Reshaped
            };
            diff.pair([index; 2], relation);
        }
        diff
    }

    /// Compares nodes over the same payloads, whatever the order of nodes and of children.
    pub fn by_leaf_set(a: &Survey, b: &Survey, strictness: Strictness) -> Self {
        let mut diff = Self::unmatched(a, b);
        let mut spans = vec![Span::OUTSIDE; b.tlas().nodes.len()];
        for_each_payload([a.leaves_by_payload(), b.leaves_by_payload()], |ours, theirs| {
            for pair in ours.iter().zip(theirs).map(|(a, b)| [a.leaf(), b.leaf()]) {
                spans[pair[1].get()] = Span::of(a, pair[0]);
                diff.pair(pair, by_box([a, b], pair, strictness));
            }
        });

        let forks = ForksBySpan::of(a);
        for &theirs in b.order().iter().rev() {
            if b.node(theirs).payload().is_some() {
                continue;
            }
            let span =
                b.children(theirs).map(|child| spans[child.get()]).fold(Span::EMPTY, Span::join);
            spans[theirs.get()] = span;
            let fills_span = |node: NodeIndex| spans[node.get()].len() == b.leaf_range(node).len();
            if !(fills_span(theirs) && is_fork(b, theirs)) {
                continue;
            }
            let Some(ours) = forks.find(span) else { continue };

            let is_half = |child: NodeIndex| {
                fills_span(child)
                    && a.children(ours).any(|own| Span::of(a, own) == spans[child.get()])
            };
            let relation = if b.children(theirs).all(is_half) {
                by_box([a, b], [ours, theirs], strictness)
            } else {
                Relation::Reshaped
            };
            diff.pair([ours, theirs], relation);
        }
        diff
    }

    fn unmatched(a: &Survey, b: &Survey) -> Self {
        let matches = |tree: &Survey| {
            let relation =
                |node| if tree.is_reached(node) { Relation::Unmatched } else { Relation::Spare };
            let nodes = (0..tree.tlas().nodes.len() as u32).map(NodeIndex);
            nodes.map(|node| Match { relation: relation(node), partner: NULL }).collect()
        };
        let (unmatched_a, unmatched_b) = (a.order().len(), b.order().len());
        let counts = DiffCounts { unmatched_a, unmatched_b, ..DiffCounts::default() };
        Self { a: matches(a), b: matches(b), counts }
    }

    fn pair(&mut self, [a, b]: [NodeIndex; 2], relation: Relation) {
        self.a[a.get()] = Match { relation, partner: b.0 };
        self.b[b.get()] = Match { relation, partner: a.0 };
        self.counts.unmatched_a -= 1;
        self.counts.unmatched_b -= 1;
        self.counts.same += usize::from(relation == Relation::Same);
        self.counts.resized += usize::from(relation == Relation::Resized);
        self.counts.reshaped += usize::from(relation == Relation::Reshaped);
    }
}

fn by_box(
    [a, b]: [&Survey; 2],
    [ours, theirs]: [NodeIndex; 2],
    strictness: Strictness,
) -> Relation {
    let agree = strictness.agree(&a.node(ours).bounds, &b.node(theirs).bounds);
    if agree { Relation::Same } else { Relation::Resized }
}

/// Whether a node has leaves on both sides. In a damaged tree, the others repeat a child's set.
fn is_fork(tree: &Survey, node: NodeIndex) -> bool {
    tree.children(node).filter(|&child| !tree.leaf_range(child).is_empty()).count() == 2
}

/// The smallest interval of A's leaves that holds a set of leaves.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Span {
    start: u32,
    end: u32,
}

impl Span {
    const EMPTY: Self = Self { start: u32::MAX, end: 0 };

    /// For a set with a leaf that A lacks: no node of A has this span or one joined with it.
    const OUTSIDE: Self = Self { start: 0, end: u32::MAX };

    fn of(a: &Survey, node: NodeIndex) -> Self {
        let range = a.leaf_range(node);
        Self { start: range.start as u32, end: range.end as u32 }
    }

    fn join(self, other: Self) -> Self {
        Self { start: self.start.min(other.start), end: self.end.max(other.end) }
    }

    fn len(self) -> usize {
        self.end.saturating_sub(self.start) as usize
    }
}

/// A's forks by span. Each is the largest with its start, or else the largest with its end.
struct ForksBySpan<'a> {
    tree: &'a Survey,
    by_start: Vec<NodeIndex>,
    by_end: Vec<NodeIndex>,
}

impl<'a> ForksBySpan<'a> {
    fn of(tree: &'a Survey) -> Self {
        let mut by_start = vec![NodeIndex(NULL); tree.leaves().len() + 1];
        let mut by_end = by_start.clone();
        for &node in tree.order().iter().filter(|&&node| is_fork(tree, node)) {
            let range = tree.leaf_range(node);
            if by_start[range.start].0 == NULL {
                by_start[range.start] = node;
            } else {
                by_end[range.end] = node;
            }
        }
        Self { tree, by_start, by_end }
    }

    fn find(&self, span: Span) -> Option<NodeIndex> {
        let candidates =
            [self.by_start.get(span.start as usize), self.by_end.get(span.end as usize)];
        candidates.into_iter().flatten().copied().find(|&node| Span::of(self.tree, node) == span)
    }
}
