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

/// How a round of the sort divides its keys among workgroups.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tiling {
    pub digit_bits: u32,
    pub workgroup: u32,
    /// Keys a thread.
    pub items: u32,
}

impl Tiling {
    pub const fn tile(self) -> u32 {
        self.workgroup * self.items
    }

    pub const fn bins(self) -> u32 {
        1 << self.digit_bits
    }

    /// Adds digits and tiles.
    pub fn with_digits(self, kernel: Kernel) -> Kernel {
        kernel.and(&["digit.wgsl"]).with("DIGIT_BITS", self.digit_bits).with("ITEMS", self.items)
    }

    /// A kernel that ranks a tile, and has `reused_words` of the ranking's memory afterwards.
    pub fn ranking_kernel(self, reused_words: u32, limits: &DeviceLimits) -> Kernel {
        // A team holds whole subgroups. From 32 threads up, the teams' histograms fit.
        let team = limits.max_width.max(32);
        let histogram_words = self.workgroup / team * self.bins() / 2;
        self.with_digits(subgroup_kernel(self.workgroup, limits))
            .and(&["rank.wgsl"])
            .with("TEAM", team)
            .with("TILE_WORDS", histogram_words.max(reused_words))
    }
}

/// The names of a pair of buffers that a sort moves its keys and values between.
pub type PairBuffers = [&'static str; 2];

pub const SORTED: PairBuffers = ["keys", "values"];
pub const SPARE: PairBuffers = ["spare_keys", "spare_values"];
