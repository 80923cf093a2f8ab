//! Checks that the leaves hold every instance once, or with splits at least once, and no other.

use std::cmp::Reverse;

use super::extents::Regions;
use crate::oracle::pairing::{PayloadEntry, for_each_payload};
use crate::oracle::{Finding, Findings, Kind, Strictness, Survey};
use crate::scene::InstanceSet;
use crate::tlas::{Aabb, NodeIndex, Row};

/// Which leaf answers for which row.
pub(super) struct Holdings {
    /// With splits, a row's leaves are adjacent. Otherwise a leaf's rows are.
    pub held: Vec<(Row, NodeIndex)>,
    /// Around the instances that are in no leaf.
    pub lost: Aabb,
}

impl Holdings {
    /// Frees the list, which is as long as the scene.
    pub fn into_lost(self) -> Aabb {
        self.lost
    }
}

pub(super) fn check(
    tree: &Survey,
    instances: &InstanceSet,
    strictness: Strictness,
    findings: &mut Findings,
) -> Holdings {
    let entry = |row: Row| PayloadEntry::new(instances.payload(row), row.0);
    let mut rows = Vec::from_iter(instances.rows().map(entry));
    rows.sort_unstable();
    let entries = tree.leaves_by_payload();
    let (mut held, mut lost) = (Vec::with_capacity(entries.len()), Aabb::EMPTY);
    let mut regions = None;
    for_each_payload([&rows, entries], |rows, leaves| {
        match (rows.first().map(|row| Row(row.index())), leaves) {
            (None, _) => leaves.iter().for_each(|&leaf| report_unknown(tree, leaf, findings)),
            (Some(row), []) => {
                let own = &instances.boxes()[row.get()];
                if own.is_valid() {
                    lost = lost.union(own);
                    report_missing(tree, row, findings);
                }
            }
            (Some(row), [leaf]) => held.push((row, leaf.leaf())),
            (Some(row), _) if strictness == Strictness::Splits => {
                for same in leaves.chunk_by(PayloadEntry::eq) {
                    held.push((row, same[0].leaf()));
                    report_repeats(tree, row, same, 0, findings);
                }
            }
            (Some(row), _) => {
                let own = &instances.boxes()[row.get()];
                let owner = owner(tree, own, leaves);
                report_repeats(tree, row, leaves, owner, findings);
                // No one piece of a split instance has to hold all of it.
                let regions = regions.get_or_insert_with(|| Regions::of(tree));
                if !is_in_pieces(regions, own, leaves) {
                    held.push((row, leaves[owner].leaf()));
                }
            }
        }
    });
    if strictness != Strictness::Splits && tree.bvh().as_tlas().is_none() {
        held.sort_unstable_by_key(|&(row, leaf)| (leaf, row));
    }
    Holdings { held, lost }
}

/// Whether the leaves span a box that none of them contains.
pub(super) fn is_in_pieces(regions: &Regions<'_>, own: &Aabb, leaves: &[PayloadEntry]) -> bool {
    let pieces = || leaves.iter().map(|entry| regions.of_leaf(entry.leaf()));
    !pieces().any(|piece| piece.contains(own))
        && Aabb::around(pieces().filter(|piece| piece.is_valid())).contains(own)
}

fn report_unknown(tree: &Survey, entry: PayloadEntry, findings: &mut Findings) {
    let (leaf, payload) = (entry.leaf(), entry.payload());
    findings.push_with(Kind::UnknownInstance, Some(leaf), || {
        let name = tree.name(leaf);
        let message = format!("leaf {name} has payload {payload}, which no instance has");
        Finding::new(Kind::UnknownInstance, message).at(tree.bvh(), leaf)
    });
}

fn report_missing(tree: &Survey, row: Row, findings: &mut Findings) {
    findings.push_with(Kind::MissingInstance, None, || {
        let message = format!("row {row} is in no leaf that the root reaches");
        let consequence = !tree.broken_links().is_empty() || tree.root() != tree.bvh().root();
        Finding { consequence, ..Finding::new(Kind::MissingInstance, message).at_row(row) }
    });
}

/// The place among `leaves` of the one that is most likely the instance's own.
fn owner(tree: &Survey, own: &Aabb, leaves: &[PayloadEntry]) -> usize {
    let claim = |&place: &usize| {
        let leaf = leaves[place].leaf();
        let bounds = tree.bounds(leaf);
        let belongs = tree.parent(leaf).is_some_and(|node| tree.bounds(node).contains(bounds));
        (bounds == own, bounds.contains(own), belongs, Reverse(place))
    };
    (0..leaves.len()).max_by_key(claim).unwrap_or_default()
}

fn report_repeats(
    tree: &Survey,
    row: Row,
    leaves: &[PayloadEntry],
    owner: usize,
    findings: &mut Findings,
) {
    for (_, &copy) in leaves.iter().enumerate().filter(|&(place, _)| place != owner) {
        findings.push_with(Kind::DuplicateInstance, Some(copy.leaf()), || {
            let finding = repeat(tree, copy, leaves[owner].leaf()).at_row(row);
            Finding { message: format!("{} (row {row})", finding.message), ..finding }
        });
    }
}

pub(super) fn first_repeat(tree: &Survey, splits: bool) -> Option<Finding> {
    let mut neighbours = tree.leaves_by_payload().array_windows();
    let [owner, copy] =
        neighbours.find(|[a, b]| if splits { a == b } else { a.has_payload_of(b) })?;
    Some(repeat(tree, *copy, owner.leaf()))
}

fn repeat(tree: &Survey, copy: PayloadEntry, owner: NodeIndex) -> Finding {
    let (name, payload) = (tree.name(copy.leaf()), copy.payload());
    let message = if copy.leaf() == owner {
        format!("leaf {name} repeats its own payload {payload}")
    } else {
        format!("leaf {name} repeats payload {payload} of leaf {}", tree.name(owner))
    };
    Finding::new(Kind::DuplicateInstance, message).at(tree.bvh(), copy.leaf())
}
