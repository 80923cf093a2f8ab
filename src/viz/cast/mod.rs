//! Solids found by casting rays through the tree itself, in a compute pass.
//!
//! Choosing boxes on the host and rasterising them costs time for each box, so a large tree has to
//! be drawn coarsely. A ray costs about the logarithm of N and the host nothing, so every leaf shows.
//! The rasteriser remains for small trees, for wires, and for devices that compute slowly.

mod caster;
mod tree;
mod uniforms;

pub(super) use caster::RayCaster;
pub use tree::RayCastTree;
pub(super) use uniforms::RayCast;

/// A ray's stack has room for a tree of this depth.
const MAX_DEPTH: u32 = 64;
/// A ray opens at most this many nodes. It then shows the nearest solid that it has hit, or else
/// an unopened subtree as one box.
const MAX_STEPS: u32 = 2048;

/// In place of its alpha, a node's colour holds its depth and this flag.
const HAS_LEAVES: u8 = 128;
