//! One explanation in place of the many errors that follow from it.

use crate::oracle::{Findings, Strictness, Survey};
use crate::scene::InstanceSet;

/// Puts the cause of the judge's findings before them, where they evidently have one.
pub fn explain(
    _: &Survey,
    _: &InstanceSet,
    _: Strictness,
    _instances_are_leaves: bool,
    _: &mut Findings,
) {
}
