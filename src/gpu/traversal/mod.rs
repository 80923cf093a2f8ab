//! Rays through a tree on the GPU.

mod tracer;

#[doc(hidden)]
pub use tracer::Tracer;

/// The traversal, for an engine to put beside its own kernel. Its first lines say how.
pub const WGSL: &str = include_str!("../../../shaders/rays/traversal.wgsl");
