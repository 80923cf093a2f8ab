//! Solids found by casting rays through the tree itself, in a compute pass.
//!
//! Choosing boxes on the host and rasterising them costs time for each box, so a large tree has to
//! be drawn coarsely. A ray costs about the logarithm of N and the host nothing, so every leaf shows.
//! The rasteriser remains for small trees, for wires, and for devices that compute slowly.

mod caster;
mod device_tree;

pub(super) use caster::{Cast, Caster};
pub use device_tree::DeviceTree;

/// A ray's stack has room for a tree of this depth.
const DEEPEST: u32 = 64;
/// A ray opens at most this many nodes, and then makes do with the nearest solid that it has met.
const MOST_STEPS: u32 = 2048;

/// The flags in a node's paint: it shows if it is a leaf or merged,
const SOLID: u8 = 1;
/// something under it shows,
const OPENS: u8 = 2;
/// and it is part of what nothing may hide.
const UNCOVERED: u8 = 4;
