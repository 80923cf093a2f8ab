//! Checks that the box of an exact leaf is the union of its instances.

use std::collections::HashMap;

use rayon::prelude::*;

use super::containment::sticks_out;
use super::payloads::Holdings;
use super::sides::worst_side;
use crate::oracle::{Finding, Findings, Kind, Strictness, Survey};
use crate::scene::InstanceSet;
use crate::tlas::{Aabb, NodeIndex, Row};

/// The right box for each leaf whose box is wrong.
pub(super) type WrongLeaves = HashMap<NodeIndex, Aabb>;

pub(super) fn check(
    tree: &Survey,
    instances: &InstanceSet,
    holdings: &Holdings,
    strictness: Strictness,
    findings: &mut Findings,
) -> WrongLeaves {
    let own = |row: Row| &instances.boxes()[row.get()];
    let mut wrong_leaves = WrongLeaves::new();
    // Nearly every leaf of ours has its instance's bits, and each look at one misses the cache.
    let may_be_wrong = |held: &&[(Row, NodeIndex)]| match **held {
        [(row, leaf)] => tree.bounds(leaf).to_bits() != own(row).to_bits(),
        _ => true,
    };
    let by_leaf = holdings.held.par_chunk_by(|a, b| a.1 == b.1);
    for held in by_leaf.filter(may_be_wrong).collect::<Vec<_>>() {
        let (row, leaf) = held[0];
        let (stored, size) = (tree.bounds(leaf), tree.payloads(leaf).len());
        let valid = || held.iter().map(|&(row, _)| row).filter(|&row| own(row).is_valid());
        let needed = if size == 1 { *own(row) } else { Aabb::around(valid().map(own)) };
        if strictness.fits(stored, &needed) || !tree.bvh().has_stored_box(leaf) {
            continue;
        }
        let outside = valid().find(|&row| !strictness.covers(stored, own(row)));
        // What a foreign payload or an invalid row needs is unknown, and each has its own finding.
        if size > 1 && outside.is_none() && valid().count() < size {
            continue;
        }
        wrong_leaves.insert(leaf, needed);
        // An invalid box is reported with the other boxes.
        if !stored.is_valid() {
            continue;
        }
        // A box that was also made for an instance which the leaf has lost is not at fault.
        let has_lost_one = strictness.covers(stored, &needed)
            && tree.bvh().as_tlas().is_none()
            && stored.intersection(&holdings.lost).is_some();
        let kind = match outside {
            _ if size == 1 => Kind::WrongLeafBox,
            Some(_) => Kind::BoxTooSmall,
            None => Kind::LooseBox,
        };
        findings.push_with(kind, Some(leaf), || {
            let (name, side) = (tree.name(leaf), worst_side(stored, &needed));
            let message = match outside {
                _ if size == 1 => format!("leaf {name} does not have the box of row {row}: {side}"),
                Some(row) => return sticks_out(tree, leaf, row, own(row)),
                None => format!(
                    "leaf {name} is larger than its {size} instances, from row {row}: {side}"
                ),
            };
            let finding = Finding::new(kind, message).at(tree.bvh(), leaf).at_row(row);
            Finding { consequence: has_lost_one, ..finding }
        });
    }
    wrong_leaves
}
