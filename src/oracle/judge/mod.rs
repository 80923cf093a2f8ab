//! Validation: whether the bytes are a right tree over the given instances.

mod boxes;
mod claimed;
mod explain;
mod leaves;
mod links;
mod lost_root;
mod padding;
mod sides;

pub use claimed::claimed_instances;
pub use explain::explain;
pub use lost_root::lost_root;

use super::{Finding, Findings, Kind, Strictness, Survey};
use crate::scene::InstanceSet;
use crate::tlas::Row;
use sides::why_invalid;

/// Checks the root word, the links, the leaves and the boxes. Unreached nodes are spare capacity.
pub fn judge(tree: &Survey, instances: &InstanceSet, strictness: Strictness) -> Findings {
    let mut findings = Findings::default();
    links::check(tree, &mut findings);
    let wrong_leaves = leaves::check(tree, instances, strictness, &mut findings);
    boxes::check(tree, instances, &wrong_leaves, strictness, &mut findings);
    findings
}

/// The first reason why the leaves that the root reaches may not be all of a dump's instances.
pub fn hides_instances(tree: &Survey, splits: bool) -> Option<Finding> {
    let mut findings = Findings::default();
    links::check(tree, &mut findings);
    let broken_link = findings.first_error().cloned();
    let repeat = || (!splits).then(|| leaves::first_repeated_payload(tree))?;
    broken_link.or_else(repeat).or_else(|| lost_root(tree))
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
