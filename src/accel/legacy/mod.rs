//! The CPU path that the GPU build replaces: a dynamic tree, one treelet pass, and a flatten.
//!
//! Costs are compared in `f64`, where the area of no finite `f32` box overflows or underflows.

mod dynamic_tree;
mod phases;
mod pool;
mod subsets;
mod treelet;

pub(super) use dynamic_tree::DynamicTree;
pub(super) use phases::build_from;
pub use phases::{LegacyBuild, LegacyTimes};

use super::InstanceTable;
use crate::scene::InstanceSet;

/// Builds the tree of the valid instances, inserting them in row order.
pub fn build(instances: &InstanceSet) -> LegacyBuild {
    InstanceTable::from(instances).legacy_build()
}
