//! Checks the root word and the child words.

use crate::oracle::{BrokenLink, Finding, Findings, Kind, LinkDefect, Survey};
use crate::tlas::NodeIndex;

/// Links that overshoot the stored nodes by more than this factor are garbage, not a lost tail.
const PLAUSIBLE_OVERSHOOT: usize = 1024;

pub(super) fn check(tree: &Survey, findings: &mut Findings) {
    let stored = tree.tlas().nodes.len();
    if let (Some(root), None) = (tree.tlas().root, tree.root()) {
        let message = format!("the root word says node {root}, but there are {stored} nodes");
        findings.push(Finding { byte_offset: Some(0), ..Finding::new(Kind::BadRoot, message) });
    }
    let cut_off = cut_off(tree);
    let is_cut_off = cut_off.is_some();
    findings.extend(cut_off);

    for link @ &BrokenLink { from, to, defect } in tree.broken_links() {
        let (kind, culprit) = match defect {
            LinkDefect::OutOfRange => (Kind::ChildOutOfRange, from),
            LinkDefect::Cycle => (Kind::Cycle, from),
            LinkDefect::Shared => (Kind::SharedNode, false_parent(tree, link)),
        };
        findings.push_with(kind, Some(culprit), || {
            let message = match (defect, tree.parent(to)) {
                (LinkDefect::OutOfRange, _) => {
                    format!("node {from} has child {to}, but there are {stored} nodes")
                }
                (LinkDefect::Shared, Some(first)) if first != from => {
                    format!("node {to} is a child of both node {first} and node {from}")
                }
                (LinkDefect::Shared, _) => format!("node {from} has node {to} as both children"),
                (LinkDefect::Cycle, _) if from == to => format!("node {from} is its own child"),
                (LinkDefect::Cycle, _) => format!("node {from} has its ancestor {to} as a child"),
            };
            let consequence = is_cut_off && defect == LinkDefect::OutOfRange;
            Finding { consequence, ..Finding::new(kind, message).at_node(culprit) }
        });
    }
}

/// Of a shared node's two parents, the one whose box shows that it had other children.
fn false_parent(tree: &Survey, link: &BrokenLink) -> NodeIndex {
    let is_refuted = |&parent: &NodeIndex| {
        super::boxes::union_of_children(tree, parent) != Some(tree.node(parent).bounds)
    };
    tree.parent(link.to).filter(is_refuted).filter(|_| !is_refuted(&link.from)).unwrap_or(link.from)
}

/// Several links just past the last node suggest that the dump was truncated.
fn cut_off(tree: &Survey) -> Option<Finding> {
    let stored = tree.tlas().nodes.len();
    let past = || tree.broken_links().iter().filter(|link| link.defect == LinkDefect::OutOfRange);
    let (count, furthest) = (past().count(), past().max_by_key(|link| link.to)?);
    (count > 1 && furthest.to.get() / PLAUSIBLE_OVERSHOOT < stored).then(|| {
        let message = format!(
            "the tree looks cut off: it has {stored} nodes, but {count} links go past them, \
             as far as node {}",
            furthest.to
        );
        Finding::new(Kind::CutOff, message).at_node(furthest.from)
    })
}
