//! Partners in two binary trees that have a leaf for each instance.
//!
//! This is Day's algorithm (1985), which is linear and needs no sort: with leaves numbered in A's
//! order, every node of A covers an interval, and a node of B has a partner only if its leaves fill
//! one of those.

use crate::oracle::Survey;
use crate::oracle::pairing::for_each_payload;
use crate::tlas::{NULL, NodeIndex};

/// Calls `pair` with each two nodes over the same payloads, and whether they divide them alike.
pub fn find_partners(a: &Survey, b: &Survey, mut pair: impl FnMut([NodeIndex; 2], bool)) {
    let mut spans = vec![Span::OUTSIDE; b.bvh().node_count()];
    for_each_payload([a.leaves_by_payload(), b.leaves_by_payload()], |ours, theirs| {
        for leaves in ours.iter().zip(theirs).map(|(a, b)| [a.leaf(), b.leaf()]) {
            spans[leaves[1].get()] = Span::of(a, leaves[0]);
            pair(leaves, true);
        }
    });

    let forks = ForksBySpan::of(a);
    for &theirs in b.order().iter().rev().filter(|&&node| !b.is_leaf(node)) {
        let span = b.children(theirs).map(|child| spans[child.get()]).fold(Span::EMPTY, Span::join);
        spans[theirs.get()] = span;
        let fills_span = |node: NodeIndex| spans[node.get()].len() == b.leaf_range(node).len();
        if !(fills_span(theirs) && is_fork(b, theirs)) {
            continue;
        }
        let Some(ours) = forks.find(span) else { continue };

        let is_half = |child: NodeIndex| {
            fills_span(child) && a.children(ours).any(|own| Span::of(a, own) == spans[child.get()])
        };
        pair([ours, theirs], b.children(theirs).all(is_half));
    }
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
