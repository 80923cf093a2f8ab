//! The GPU builders, and the sort and scan under them.
//!
//! Work is first planned as plain data (a [`Plan`]), then bound to a device (a [`Job`]), and only
//! then recorded. So orchestration is tested without a device, and capture and timing are written
//! once for every pipeline.

mod builder;
mod capture;
mod device;
mod error;
pub(crate) mod executor;
mod job;
mod limits;
mod loop_monitor;
mod params;
mod plan;
pub mod plans;
mod scan;
mod shader;
mod sort;
pub mod traversal;

pub use builder::{Instances, LbvhBuilder};
pub use device::{Gpu, GpuOptions, LimitTier};
pub use error::{GpuError, ShaderError};
pub use job::Job;
pub use limits::DeviceLimits;
pub use plan::{Access, Binding, BufferSpec, LOOP_BUDGET, Owner, Plan, Step};
pub use plans::{Pipeline, SourceKind};
pub use scan::Scan;
pub use shader::{Kernel, Shaders};
pub(crate) use shader::{compute_pipeline, dispatch};
pub use sort::RadixSort;

// For the debugger and the integration tests.
#[doc(hidden)]
pub use shader::{KernelSource, ShaderFile, Translation};
