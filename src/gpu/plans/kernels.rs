//! The shared WGSL files, each with the constants that it needs.

use crate::gpu::{DeviceLimits, Kernel};
use crate::tlas::NULL;

/// The workgroup size that every device allows, and a multiple of every subgroup width.
pub const WORKGROUP: u32 = 256;

/// A kernel with no files yet but its parameters.
pub fn kernel(workgroup: u32) -> Kernel {
    Kernel::new(&["params.wgsl"]).with("WORKGROUP", workgroup)
}

/// Like [`kernel`], for one that uses subgroups.
pub fn subgroup_kernel(workgroup: u32, limits: &DeviceLimits) -> Kernel {
    kernel(workgroup)
        .and(&["subgroup.wgsl"])
        .with("MIN_WIDTH", limits.min_width)
        .with("MAX_WIDTH", limits.max_width)
}

/// Adds the node layout.
pub fn with_nodes(kernel: Kernel) -> Kernel {
    kernel.and(&["box.wgsl", "node.wgsl"]).with("NO_NODE", NULL)
}

/// No pyramid has more levels: see level.wgsl.
const MAX_LEVELS: u32 = 16;

/// Adds the layout of a pyramid.
pub fn with_levels(kernel: Kernel) -> Kernel {
    kernel.and(&["level.wgsl"]).with("MAX_LEVELS", MAX_LEVELS)
}

/// An upper bound on the entries above the first level. Mirrors the function in level.wgsl.
pub const fn upper_entries(length: u32, fanout: u32) -> u32 {
    length / (fanout - 1) + MAX_LEVELS
}

/// The largest workgroup worth having, as a power of two.
pub fn widest_workgroup(limits: &DeviceLimits) -> u32 {
    1 << limits.invocations.clamp(WORKGROUP, 1024).ilog2()
}
