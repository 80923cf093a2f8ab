//! Instance sets, and where they come from.

#[doc(hidden)]
pub mod animation;
mod generator;
mod instance_set;

pub(crate) use generator::SceneRng;
pub use generator::{Generator, SpecError};
#[doc(hidden)]
pub use generator::{GeneratorSpec, parse_count};
pub use instance_set::{DuplicateId, InstanceSet};

/// The most instances that a source may have: twice what Vulkan and DirectX allow in one TLAS.
pub const MAX_INSTANCES: u32 = 1 << 25;
