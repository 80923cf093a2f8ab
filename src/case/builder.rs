//! Who builds a tree, and all that the debugger knows about each builder.
//!
//! A new builder is a description here and an entry in [`Builder::BUILT_IN`].

use std::fmt;
use std::ops::Range;
use std::time::Duration;

use clap::builder::PossibleValue;

use super::{LayoutChoice, RunError, ShaderEdits, refuse};
use crate::accel::legacy;
use crate::gpu::{DeviceLimits, Pipeline, Plan, SourceKind, plans};
use crate::oracle::{Pass, lbvh};
use crate::scene::InstanceSet;
use crate::tlas::Tlas;

#[derive(Clone, Debug, PartialEq)]
pub enum Builder {
    Gpu(&'static GpuBuilder, ShaderEdits),
    Cpu(&'static CpuBuilder),
    Program(Program),
}

/// The description of a builder that runs shaders.
#[derive(Debug)]
pub struct GpuBuilder {
    pub name: &'static str,
    help: &'static str,
    /// Gives its plans and its edge sizes.
    pub pipeline: Pipeline,
    /// The CPU build whose bytes it promises.
    pub reference: fn(&InstanceSet) -> Tlas,
    /// Whether its passes are checked even when the tree is right and no shader is edited.
    pub is_always_captured: bool,
    /// The pass that writes a part of the node over these sorted leaves.
    pub node_writer: fn(NodePart, Range<usize>) -> Pass,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodePart {
    Links,
    Bounds,
}

/// The description of a builder that runs on the host.
#[derive(Debug)]
pub struct CpuBuilder {
    name: &'static str,
    help: &'static str,
    /// The tree, and the time of each phase if it keeps any.
    pub build: fn(&InstanceSet) -> (Tlas, Phases),
    is_lbvh: bool,
}

type Phases = Vec<(&'static str, Duration)>;

/// The user's own program, which reads our CSV and writes a dump.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Program {
    /// Its path, or it and its first arguments, quoted as for a shell. No shell sees them.
    pub command: String,
    pub layout: LayoutChoice,
}

impl Program {
    pub const NAME: &str = "external";
}

static FUSED: GpuBuilder = GpuBuilder {
    name: "gpu",
    help: "The fastest GPU build",
    pipeline: Pipeline::Fused,
    reference: lbvh::build,
    is_always_captured: false,
    node_writer: |_, leaves| {
        let tile = |leaf| leaf / plans::LEAF_TILE as usize;
        if tile(leaves.start) == tile(leaves.end - 1) { Pass::Tile } else { Pass::Crossing }
    },
};

static STAGED: GpuBuilder = GpuBuilder {
    name: "gpu-staged",
    help: "The same bytes, one readable shader for each pass",
    pipeline: Pipeline::Staged,
    reference: lbvh::build,
    is_always_captured: true,
    node_writer: |part, leaves| {
        if part == NodePart::Bounds && leaves.len() > 1 { Pass::Refit } else { Pass::Emit }
    },
};

static ORACLE: CpuBuilder = CpuBuilder {
    name: "oracle",
    help: "The same bytes, on the CPU",
    build: |instances| (lbvh::build(instances), Vec::new()),
    is_lbvh: true,
};

static LEGACY: CpuBuilder = CpuBuilder {
    name: "legacy",
    help: "A dynamic tree with a treelet pass, on the CPU",
    build: |instances| {
        let built = legacy::build(instances);
        (built.tlas, built.times.phases().into())
    },
    is_lbvh: false,
};

impl Builder {
    pub const GPU: Self = Self::Gpu(&FUSED, ShaderEdits::NONE);
    pub const GPU_STAGED: Self = Self::Gpu(&STAGED, ShaderEdits::NONE);
    pub const ORACLE: Self = Self::Cpu(&ORACLE);
    pub const LEGACY: Self = Self::Cpu(&LEGACY);
    pub const BUILT_IN: &[Self] = &[Self::GPU, Self::GPU_STAGED, Self::ORACLE, Self::LEGACY];

    /// As the command line, JSON and fixtures spell it.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Gpu(gpu, _) => gpu.name,
            Self::Cpu(cpu) => cpu.name,
            Self::Program(_) => Program::NAME,
        }
    }

    pub fn is_gpu(&self) -> bool {
        matches!(self, Self::Gpu(..))
    }

    /// Whether it lays its nodes out as the oracle does, and splits them by Morton code.
    pub fn is_lbvh(&self) -> bool {
        matches!(self, Self::Gpu(..) | Self::Cpu(CpuBuilder { is_lbvh: true, .. }))
    }

    /// How its shaders differ from the built-in ones, if they do.
    pub fn edits(&self) -> Option<&ShaderEdits> {
        match self {
            Self::Gpu(_, edits) => Some(edits).filter(|edits| !edits.is_empty()),
            Self::Cpu(_) | Self::Program(_) => None,
        }
    }

    /// The same builder with these edits. One that runs no shaders is refused if there are any.
    pub fn with_edits(self, edits: ShaderEdits) -> Result<Self, RunError> {
        if let Some(fault) = edits.fault.filter(|_| self.name() != STAGED.name) {
            refuse!("the fault {fault} is in the shaders of gpu-staged, which {self} does not use");
        }
        match (self, edits.files.keys().next()) {
            (Self::Gpu(gpu, _), _) => Ok(Self::Gpu(gpu, edits)),
            (other, None) => Ok(other),
            (other, Some(file)) => {
                refuse!("{file} is overridden, but the builder {other} does not use it")
            }
        }
    }

    /// Whether it reads a shader file at some N, in a build or in its sort.
    pub(super) fn may_use(&self, file: &str) -> bool {
        let Self::Gpu(GpuBuilder { pipeline, .. }, _) = *self else { return false };
        let limits = &DeviceLimits::webgpu_default();
        let sort = |edge| plans::sort(*pipeline, edge + 1, limits);
        plans::every_build_path(*pipeline, SourceKind::Table, limits)
            .chain(plans::edges(*pipeline, limits).into_iter().map(sort))
            .any(|plan| plan.shader_files().contains(file))
    }

    /// Refuses runs that would compile none of the user's files, since a pass would say nothing
    /// about them.
    pub fn ensure_edits_used(&self, plans: &[Plan]) -> Result<(), RunError> {
        let Some(edits) = self.edits().filter(|edits| !edits.are_used_by(plans)) else {
            return Ok(());
        };
        let files = Vec::from_iter(edits.files.keys().map(String::as_str));
        let (is, it) = if files.len() == 1 { ("is", "it") } else { ("are", "them") };
        let when = if files.iter().any(|file| self.may_use(file)) { " at this N" } else { "" };
        refuse!(
            "{} {is} overridden, but the builder {self} does not use {it}{when}",
            files.join(", ")
        )
    }
}

impl GpuBuilder {
    /// The plan of a build over this many valid instances.
    pub fn plan(&self, count: u32, limits: &DeviceLimits) -> Plan {
        plans::build(self.pipeline, SourceKind::Table, count, limits)
    }

    /// Refuses a tree that the device could not hold.
    pub fn ensure_room(&self, count: u32, limits: &DeviceLimits) -> Result<(), RunError> {
        let (needed, limit) = (Tlas::bytes_for(count), limits.binding_bytes);
        if needed > limit {
            refuse!(
                "a tree of {count} instances takes {needed} bytes, past the adapter's limit of {limit} for one buffer"
            );
        }
        Ok(())
    }
}

/// Every edge case up to `max`, ascending: 0 to 3, and the counts around each power of two and
/// each size at which a GPU build starts another tile or takes another path.
pub fn edge_counts(max: u32) -> Vec<u32> {
    let powers = (0..u32::BITS - 1).map(|exponent| 1 << exponent);
    let of_builder = |builder: &Builder| match builder {
        Builder::Gpu(gpu, _) => plans::edges(gpu.pipeline, &DeviceLimits::webgpu_default()),
        _ => Vec::new(),
    };
    let mut counts: Vec<u32> = powers
        .chain(Builder::BUILT_IN.iter().flat_map(of_builder))
        .flat_map(|edge| edge.saturating_sub(1)..=edge + 1)
        .filter(|&count| count <= max)
        .collect();
    counts.sort_unstable();
    counts.dedup();
    counts
}

impl Default for Builder {
    fn default() -> Self {
        Self::GPU
    }
}

impl PartialEq for GpuBuilder {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl PartialEq for CpuBuilder {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl fmt::Display for Builder {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

impl clap::ValueEnum for Builder {
    fn value_variants<'a>() -> &'a [Self] {
        Self::BUILT_IN
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        let help = match self {
            Self::Gpu(gpu, _) => gpu.help,
            Self::Cpu(cpu) => cpu.help,
            Self::Program(_) => return None,
        };
        Some(PossibleValue::new(self.name()).help(help))
    }
}
