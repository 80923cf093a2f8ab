//! Whether any bytes are a right tree over given instances.

mod boxes;
mod leaves;
mod links;
mod lost_root;

pub use lost_root::lost_root;

use super::{Finding, Findings, Kind, Strictness, Survey};
use crate::scene::InstanceSet;
use crate::tlas::{Aabb, Row};

/// The names of a box's six words, in stored order.
const SIDES: [&str; 6] = ["min x", "min y", "min z", "max x", "max y", "max z"];

/// Checks the root word, the links, the leaves and the boxes. Unreached nodes are spare capacity.
pub fn judge(tree: &Survey, instances: &InstanceSet, strictness: Strictness) -> Findings {
    let mut findings = Findings::default();
    links::check(tree, &mut findings);
    let wrong_leaves = leaves::check(tree, instances, strictness, &mut findings);
    boxes::check(tree, instances, &wrong_leaves, strictness, &mut findings);
    findings
}

/// The first reason why the leaves that the root reaches may not be all of a dump's instances.
pub fn hides_instances(tree: &Survey) -> Option<Finding> {
    let mut findings = Findings::default();
    links::check(tree, &mut findings);
    let broken_link = findings.first_error().cloned();
    broken_link.or_else(|| leaves::first_repeated_payload(tree)).or_else(|| lost_root(tree))
}

/// Reports each row of a source that no builder gets.
pub fn invalid_instances(instances: &InstanceSet, findings: &mut Findings) {
    for (row, bounds) in (0..).map(Row).zip(instances.boxes()).filter(|(_, b)| !b.is_valid()) {
        findings.push_with(Kind::InvalidInstance, None, || {
            let message = format!("row {row} is left out: {}", why_invalid(bounds));
            Finding::new(Kind::InvalidInstance, message).at_row(row)
        });
    }
}

fn words(bounds: &Aabb) -> [f32; 6] {
    bytemuck::cast(*bounds)
}

fn why_invalid(bounds: &Aabb) -> String {
    let words = words(bounds);
    if let Some(side) = words.iter().position(|word| !word.is_finite()) {
        return format!("its {} is {}", SIDES[side], words[side]);
    }
    let low = (0..3).find(|&low| words[low] > words[low + 3]).unwrap_or_default();
    let high = low + 3;
    format!("its {} {:?} is above its {} {:?}", SIDES[low], words[low], SIDES[high], words[high])
}

/// The side on which `stored` is furthest from `needed`; a side that falls short goes first.
fn worst_side(stored: &Aabb, needed: &Aabb) -> String {
    let (stored, needed) = (words(stored), words(needed));
    let gap = |side: usize| (f64::from(stored[side]) - f64::from(needed[side])).abs();
    let falls_short = |side: usize| stored[side].total_cmp(&needed[side]).is_gt() == (side < 3);
    let side = (0..6)
        .filter(|&side| stored[side].to_bits() != needed[side].to_bits())
        .max_by_key(|&side| (gap(side) > 0.0, falls_short(side), gap(side).to_bits()))
        .unwrap_or_default();
    let (name, gap) = (SIDES[side], gap(side) as f32);
    format!("{name} is {:?}, expected {:?} (off by {gap:?})", stored[side], needed[side])
}
