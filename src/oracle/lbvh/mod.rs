//! The LBVH on the CPU: one function for each GPU pass, under the same name.
//!
//! A pass may be fed what a broken GPU pass wrote, so none of them panics on wrong values.

mod emit;
mod extract;
mod join;
mod morton;
mod parallel;
mod refit;
mod sort;

// The passes are the debugger's own. They are public only for the integration tests.
#[doc(hidden)]
pub use emit::{Hierarchy, UNSET_BOUNDS, delta, emit, range, split};
#[doc(hidden)]
pub use extract::{Leaves, bounds_cell, extract, scene_bounds};
#[doc(hidden)]
pub use morton::{cell, morton, morton_code};
#[doc(hidden)]
pub use refit::refit;
#[doc(hidden)]
pub use sort::{Pairs, RADIX, ROUNDS, digit, histogram, scan, scatter, sort};

use crate::scene::InstanceSet;
use crate::tlas::Tlas;

/// The tree that every LBVH builder must write for these instances, bit for bit.
pub fn build(instances: &InstanceSet) -> Tlas {
    let leaves = extract(instances);
    let sorted = sort(Pairs::indexed(morton(&leaves.boxes, &leaves.bounds)));
    join::join(&sorted, &leaves.boxes, &leaves.payloads)
}
