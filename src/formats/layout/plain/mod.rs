//! The `key=value` form: short descriptions of binary trees with one instance a leaf.

mod leaf_counts;
mod node_layout;
mod syntax;

pub use leaf_counts::several_instances;
pub use node_layout::{NodeLayout, Root};
