//! The builders that a tree can come from.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::gpu::Pipeline;

/// Who builds the tree.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, clap::ValueEnum,
)]
#[serde(rename_all = "kebab-case")]
pub enum Builder {
    /// The fastest GPU build.
    #[default]
    Gpu,
    /// The same bytes, one readable shader for each pass.
    GpuStaged,
    /// The same bytes, on the CPU.
    Oracle,
    /// A dynamic tree with a treelet pass, on the CPU.
    Legacy,
    /// The user's own program.
    #[value(skip)]
    External,
}

impl Builder {
    /// The built-in ones.
    pub const ALL: [Self; 4] = [Self::Gpu, Self::GpuStaged, Self::Oracle, Self::Legacy];

    /// Whether it runs shaders.
    pub fn is_gpu(self) -> bool {
        self.pipeline().is_some()
    }

    /// The pipeline of a GPU builder.
    pub fn pipeline(self) -> Option<Pipeline> {
        match self {
            Self::Gpu => Some(Pipeline::Fused),
            Self::GpuStaged => Some(Pipeline::Staged),
            Self::Oracle | Self::Legacy | Self::External => None,
        }
    }

    /// Whether it promises the oracle's bytes.
    pub fn is_lbvh(self) -> bool {
        self.is_gpu() || self == Self::Oracle
    }
}

impl fmt::Display for Builder {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}
