//! From WGSL files to pipelines.
//!
//! A kernel is whole files joined in order, after a line of constants. A preprocessor would lose
//! the line numbers that a user's compile errors need.

mod compiled;
mod direct;
mod files;
mod kernel;
mod source;
mod unroll;

pub(super) use compiled::Compiled;
pub(crate) use direct::{compute_pipeline, dispatch};
pub use files::{ShaderFile, Shaders};
pub use kernel::Kernel;
pub use source::KernelSource;
