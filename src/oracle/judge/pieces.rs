//! Checks the leaves of a tree with spatial splits, as far as boxes alone allow: each leaf meets
//! its instance, and together they span the instance's box.

use std::collections::HashSet;

use super::extents::Regions;
use super::sides::{words, worst_side};
use crate::oracle::traversal::witness;
use crate::oracle::{Finding, Findings, Kind, Survey};
use crate::scene::InstanceSet;
use crate::tlas::{Aabb, NodeIndex, Row};

/// Clipping computes new corners, which may be off by this share of the largest coordinate.
const CLIPPING_ERROR: f64 = 4.0 * f32::EPSILON as f64;

pub(super) fn check(
    tree: &Survey,
    instances: &InstanceSet,
    held: &[(Row, NodeIndex)],
    findings: &mut Findings,
) {
    let regions = Regions::of(tree);
    // An invalid box is reported with the other boxes.
    let is_invalid = |leaf| tree.bvh().has_stored_box(leaf) && !tree.bounds(leaf).is_valid();
    let mut blamed = HashSet::new();
    for held in held.chunk_by(|a, b| a.0 == b.0) {
        let (row, leaves) = (held[0].0, || held.iter().map(|it| it.1));
        let own = &instances.boxes()[row.get()];
        if !own.is_valid() || leaves().any(is_invalid) {
            continue;
        }
        // An instance in one leaf was not clipped, so it has to fit to the last bit.
        let reach = |leaf| match regions.of_leaf(leaf) {
            region if held.len() > 1 && region.is_valid() => with_clipping_error(region, own),
            region => *region,
        };
        let stray = leaves().find(|&leaf| reach(leaf).intersection(own).is_none());
        let span = leaves().map(reach).fold(Aabb::EMPTY, |all, one| all.union(&one));
        let short = (0..6).find(|&side| beyond(own, side) > beyond(&span, side));
        let nearest = |side| {
            leaves().max_by(|&a, &b| beyond(&reach(a), side).total_cmp(&beyond(&reach(b), side)))
        };
        let Some(leaf) = stray.or_else(|| nearest(short?)).filter(|&leaf| blamed.insert(leaf))
        else {
            continue;
        };
        findings.push_with(Kind::BoxTooSmall, Some(leaf), || {
            let span = Aabb::around(leaves().map(|leaf| regions.of_leaf(leaf)));
            let (name, side) = (tree.name(leaf), worst_side(&span, &span.union(own)));
            let message = match (stray, held.len()) {
                (Some(_), _) => format!("leaf {name} holds row {row}, but does not meet its box"),
                (None, 1) => format!("leaf {name} does not contain row {row}, and no other leaf has a piece of it: {side}"),
                (None, count) => format!("leaf {name} is the nearest of {count} pieces that do not span row {row}: {side}"),
            };
            let finding = Finding::new(Kind::BoxTooSmall, message).at(tree.bvh(), leaf).at_row(row);
            // The missing piece may be in a subtree that a broken link has cut off.
            let consequence = stray.is_none() && !tree.broken_links().is_empty();
            Finding { ray: witness(own, &span), consequence, ..finding }
        });
    }
}

/// How far out a side lies, so that more is further on all six.
fn beyond(bounds: &Aabb, side: usize) -> f32 {
    if side < 3 { -words(bounds)[side] } else { words(bounds)[side] }
}

/// A piece of `whole`, grown by what clipping can have lost.
pub(super) fn with_clipping_error(piece: &Aabb, whole: &Aabb) -> Aabb {
    let error = whole.min.abs().max(whole.max.abs()).as_dvec3() * CLIPPING_ERROR;
    let grown = Aabb::rounded(piece.min.as_dvec3() - error, piece.max.as_dvec3() + error);
    if grown.is_valid() { grown } else { *piece }
}
