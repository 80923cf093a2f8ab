//! GPU builds of a ray tracer's top-level BVH, and the means to judge them.

pub mod accel;
#[cfg(feature = "app")]
#[doc(hidden)]
pub mod app;
pub mod gpu;
pub mod oracle;
pub mod scene;
pub mod tlas;
#[cfg(feature = "app")]
#[doc(hidden)]
pub mod viz;
