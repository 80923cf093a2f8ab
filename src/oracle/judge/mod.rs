//! Validation: whether the bytes are a right tree over the given instances.

mod boxes;
mod claimed;
mod containment;
mod explain;
mod extents;
mod leaves;
mod links;
mod lost_root;
mod padding;
mod payloads;
mod pieces;
mod printed;
mod sides;
mod verdict;
mod wrong_payloads;

pub use claimed::claimed_instances;
pub use explain::explain;
pub use extents::union_of_instances;
pub use lost_root::lost_root;
pub use verdict::{hides_instances, invalid_instances, judge};
