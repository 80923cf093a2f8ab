//! Instance sets, and where they come from.

pub mod animation;
mod generator;
mod instance_set;

pub(crate) use generator::SceneRng;
pub use generator::{Generator, GeneratorSpec, SpecError, parse_count};
pub use instance_set::{DuplicateId, InstanceSet};

/// The most instances that a source may have: twice what Vulkan and DirectX allow in one TLAS.
pub const MAX_INSTANCES: u32 = 1 << 25;
