//! Checks that every instance is in exactly one leaf, which has its box.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::sides::worst_side;
use crate::oracle::pairing::{PayloadEntry, for_each_payload};
use crate::oracle::{Finding, Findings, Kind, Strictness, Survey};
use crate::scene::InstanceSet;
use crate::tlas::{Aabb, NodeIndex, Row};

/// Returns the right box for each leaf whose box is wrong.
pub(super) fn check(
    tree: &Survey,
    instances: &InstanceSet,
    strictness: Strictness,
    findings: &mut Findings,
) -> HashMap<NodeIndex, Aabb> {
    let all_rows = 0..instances.boxes().len() as u32;
    let mut rows =
        Vec::from_iter(all_rows.map(|row| PayloadEntry::new(instances.payload(Row(row)), row)));
    rows.sort_unstable();
    let mut held = Vec::with_capacity(tree.leaves().len());
    for_each_payload([&rows, tree.leaves_by_payload()], |rows, leaves| {
        match (rows.first(), leaves) {
            (None, _) => leaves.iter().for_each(|&leaf| report_unknown(leaf, findings)),
            (Some(row), []) => report_missing(tree, instances, Row(row.index()), findings),
            (Some(row), [leaf]) => held.push((Row(row.index()), leaf.leaf())),
            (Some(row), _) => {
                let row = Row(row.index());
                let owner = report_duplicates(tree, instances, row, leaves, findings);
                held.push((row, owner));
            }
        }
    });

    let mut wrong_leaves = HashMap::new();
    for (row, leaf) in held {
        let (stored, own) = (&tree.node(leaf).bounds, &instances.boxes()[row.get()]);
        if strictness.fits(stored, own) {
            continue;
        }
        wrong_leaves.insert(leaf, *own);
        // An invalid box is reported with the other boxes.
        if stored.is_valid() {
            findings.push_with(Kind::WrongLeafBox, Some(leaf), || {
                let side = worst_side(stored, own);
                let message = format!("leaf {leaf} does not have the box of row {row}: {side}");
                Finding::new(Kind::WrongLeafBox, message).at_node(leaf).at_row(row)
            });
        }
    }
    wrong_leaves
}

fn report_unknown(entry: PayloadEntry, findings: &mut Findings) {
    let (leaf, payload) = (entry.leaf(), entry.payload());
    findings.push_with(Kind::UnknownInstance, Some(leaf), || {
        let message = format!("leaf {leaf} has payload {payload}, which no instance has");
        Finding::new(Kind::UnknownInstance, message).at_node(leaf)
    });
}

fn report_missing(tree: &Survey, instances: &InstanceSet, row: Row, findings: &mut Findings) {
    if instances.boxes()[row.get()].is_valid() {
        findings.push_with(Kind::MissingInstance, None, || {
            let message = format!("row {row} is in no leaf that the root reaches");
            let consequence = !tree.broken_links().is_empty() || tree.root() != tree.tlas().root;
            Finding { consequence, ..Finding::new(Kind::MissingInstance, message).at_row(row) }
        });
    }
}

/// Returns the leaf that is most likely the row's own, and reports the others.
fn report_duplicates(
    tree: &Survey,
    instances: &InstanceSet,
    row: Row,
    leaves: &[PayloadEntry],
    findings: &mut Findings,
) -> NodeIndex {
    let claim = |&leaf: &NodeIndex| {
        let bounds = &tree.node(leaf).bounds;
        let belongs = tree.parent(leaf).is_some_and(|node| tree.node(node).bounds.contains(bounds));
        (*bounds == instances.boxes()[row.get()], belongs, Reverse(leaf))
    };
    let owner =
        leaves.iter().map(|entry| entry.leaf()).max_by_key(claim).unwrap_or(leaves[0].leaf());
    for leaf in leaves.iter().map(|entry| entry.leaf()).filter(|&leaf| leaf != owner) {
        findings.push_with(Kind::DuplicateInstance, Some(leaf), || {
            duplicate(leaf, instances.payload(row), owner).at_row(row)
        });
    }
    owner
}

pub(super) fn first_repeated_payload(tree: &Survey) -> Option<Finding> {
    let mut neighbours = tree.leaves_by_payload().array_windows();
    let [owner, copy] = neighbours.find(|[a, b]| a.payload() == b.payload())?;
    Some(duplicate(copy.leaf(), copy.payload(), owner.leaf()))
}

fn duplicate(leaf: NodeIndex, payload: u32, owner: NodeIndex) -> Finding {
    let message = format!("leaf {leaf} repeats payload {payload} of leaf {owner}");
    Finding::new(Kind::DuplicateInstance, message).at_node(leaf)
}
