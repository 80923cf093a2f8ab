//! The tree as engines read it: a root word, then 32-byte nodes. `docs/formats.md` has the layout.

mod aabb;
mod bvh;
mod index;
mod node;
mod ray;
mod tree;

pub use aabb::Aabb;
pub use bvh::{Bvh, BvhDraft, BytePlace, NodeContents, NodeName};
pub use index::{NodeIndex, Row, SortedPosition};
pub use node::Node;
pub use ray::{Query, Ray, RayResult, RayStatus};
pub use tree::{MissingRoot, Tlas};

/// Marks a leaf in `child_1`, an empty tree in the root word, and the root's parent.
pub const NULL: u32 = u32::MAX;
