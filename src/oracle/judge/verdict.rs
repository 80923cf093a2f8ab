//! Which checks a tree gets, and in what order.

use super::extents::Extents;
use super::leaves::WrongLeaves;
use super::lost_root::lost_root;
use super::sides::why_invalid;
use super::{boxes, containment, leaves, links, padding, payloads, pieces};
use crate::oracle::{Finding, Findings, Kind, Strictness, Survey};
use crate::scene::InstanceSet;
use crate::tlas::Row;

/// Checks the root word, the links, the leaves and the boxes. Unreached nodes are spare capacity.
pub fn judge(tree: &Survey, instances: &InstanceSet, strictness: Strictness) -> Findings {
    let mut findings = Findings::default();
    links::check(tree, &mut findings);
    let holdings = payloads::check(tree, instances, strictness, &mut findings);
    let extents = Extents::of(tree, instances, strictness);
    let mut wrong_leaves = WrongLeaves::new();
    if strictness == Strictness::Splits {
        pieces::check(tree, instances, &holdings.held, &mut findings);
    } else if tree.bvh().is_conservative() {
        containment::check(tree, instances, &holdings.held, &mut findings);
    } else {
        wrong_leaves = leaves::check(tree, instances, &holdings, strictness, &mut findings);
    }
    let lost = holdings.into_lost();
    boxes::check(&extents, instances, &wrong_leaves, &lost, strictness, &mut findings);
    if !strictness.holds_tight(tree) && findings.first_error().is_none() {
        findings.extend(padding::allowed_padding(tree, instances));
    }
    findings
}

/// The first reason why the leaves that the root reaches may not be all of a dump's instances.
/// With `splits`, an instance may be in several leaves.
pub fn hides_instances(tree: &Survey, splits: bool) -> Option<Finding> {
    let mut findings = Findings::default();
    links::check(tree, &mut findings);
    let broken_link = findings.first_error().cloned();
    broken_link.or_else(|| payloads::first_repeat(tree, splits)).or_else(|| lost_root(tree))
}

/// Reports each row whose box is invalid, and which is therefore left out of a build.
pub fn invalid_instances(instances: &InstanceSet, findings: &mut Findings) {
    for (row, bounds) in (0..).map(Row).zip(instances.boxes()).filter(|(_, b)| !b.is_valid()) {
        findings.push_with(Kind::InvalidInstance, None, || {
            let message = format!("row {row} is left out: {}", why_invalid(bounds));
            Finding::new(Kind::InvalidInstance, message).at_row(row)
        });
    }
}
