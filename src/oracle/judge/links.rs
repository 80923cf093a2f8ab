//! Checks the root word and the child words.

use std::collections::HashMap;

use super::extents::Extents;
use crate::oracle::{BrokenLink, Finding, Findings, Kind, LinkDefect, Survey};
use crate::tlas::NodeIndex;

/// Links that overshoot the stored nodes by more than this factor are garbage, not a lost tail.
const PLAUSIBLE_OVERSHOOT: usize = 1024;

/// How a decoder words a read that a longer file would have allowed.
const PAST_THE_END: &str = "past the end";

pub(super) fn check(tree: &Survey, findings: &mut Findings) {
    let bvh = tree.bvh();
    if let (Some(root), None) = (bvh.root(), tree.root()) {
        let (name, why) = (tree.name(root), why_absent(tree, root));
        let subject = if bvh.as_tlas().is_some() { "word says" } else { "is" };
        let finding = Finding::new(Kind::BadRoot, format!("the root {subject} node {name}, {why}"));
        findings.push(Finding { byte_offset: bvh.as_tlas().map(|_| 0), ..finding });
    }
    if tree.broken_links().is_empty() {
        return;
    }
    let cut_off = cut_off(tree);
    let is_cut_off = cut_off.is_some();
    findings.extend(cut_off);

    let (extents, mut refuted) = (Extents::stored(tree), HashMap::new());
    let mut is_refuted = |node| *refuted.entry(node).or_insert_with(|| is_refuted(&extents, node));
    for link in tree.broken_links() {
        let (kind, culprit) = match (link.defect, tree.parent(link.to)) {
            (LinkDefect::OutOfRange, _) => (Kind::ChildOutOfRange, link.from),
            (LinkDefect::Cycle, _) => (Kind::Cycle, link.from),
            (LinkDefect::Shared, Some(first)) if is_refuted(first) && !is_refuted(link.from) => {
                (Kind::SharedNode, first)
            }
            (LinkDefect::Shared, _) => (Kind::SharedNode, link.from),
        };
        findings.push_with(kind, Some(culprit), || {
            let consequence = is_cut_off && is_past_the_end(tree, link);
            Finding { consequence, ..Finding::new(kind, describe(tree, link)).at(bvh, culprit) }
        });
    }
}

fn describe(tree: &Survey, link: &BrokenLink) -> String {
    let (from, to) = (tree.name(link.from), tree.name(link.to));
    match (link.defect, tree.parent(link.to)) {
        (LinkDefect::OutOfRange, _) => {
            format!("node {from} has child {to}, {}", why_absent(tree, link.to))
        }
        (LinkDefect::Shared, Some(first)) if first != link.from => {
            format!("node {to} is a child of both node {} and node {from}", tree.name(first))
        }
        (LinkDefect::Shared, _) if tree.bvh().links(link.from).len() == 2 => {
            format!("node {from} has node {to} as both children")
        }
        (LinkDefect::Shared, _) => format!("node {from} has node {to} as a child more than once"),
        (LinkDefect::Cycle, _) if from == to => format!("node {from} is its own child"),
        (LinkDefect::Cycle, _) => format!("node {from} has its ancestor {to} as a child"),
    }
}

fn why_absent(tree: &Survey, node: NodeIndex) -> String {
    match tree.bvh().problem(node) {
        Some(problem) => format!("which cannot be read: {problem}"),
        None => format!("but there are {} nodes", tree.bvh().node_count()),
    }
}

/// Whether a parent's box shows that it had other children.
fn is_refuted(extents: &Extents<'_>, parent: NodeIndex) -> bool {
    let (bvh, stored) = (extents.tree.bvh(), extents.tree.bounds(parent));
    if !bvh.is_conservative() {
        return extents.of_children(parent) != Some(*stored);
    }
    let mut children = bvh.links(parent).iter().filter(|&&child| !extents.is_vacant(child));
    children
        .any(|&child| extents.of_node(child).is_some_and(|it| it.intersection(stored).is_none()))
}

fn is_past_the_end(tree: &Survey, link: &BrokenLink) -> bool {
    link.defect == LinkDefect::OutOfRange
        && tree.bvh().problem(link.to).is_none_or(|problem| problem.contains(PAST_THE_END))
}

/// Several links just past the last node suggest that the dump was truncated.
fn cut_off(tree: &Survey) -> Option<Finding> {
    let bvh = tree.bvh();
    let past = || tree.broken_links().iter().filter(|link| is_past_the_end(tree, link));
    let (count, furthest) = (past().count(), past().max_by_key(|link| link.to)?);
    let mut nodes = (0..bvh.node_count() as u32).map(NodeIndex);
    let (last, name) = (tree.name(nodes.rfind(|&node| bvh.exists(node))?), tree.name(furthest.to));
    let is_near = name.address as usize / PLAUSIBLE_OVERSHOOT <= last.address as usize;
    (count > 1 && is_near).then(|| {
        let evidence = match bvh.problem(furthest.to) {
            Some(why) => format!("{count} nodes cannot be read, as far as node {name}: {why}"),
            None => format!(
                "it has {} nodes, but {count} links go past them, as far as node {name}",
                bvh.node_count()
            ),
        };
        let message = format!("the tree looks cut off: {evidence}");
        Finding::new(Kind::CutOff, message).at(bvh, furthest.from)
    })
}
