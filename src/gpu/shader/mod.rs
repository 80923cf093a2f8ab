//! From WGSL files to pipelines.
//!
//! A kernel is whole files joined in order, after a line of constants. A preprocessor would lose
//! the line numbers that a user's compile errors need.

mod compiled;
mod direct;
mod files;
mod ir;
mod kernel;
mod loop_budget;
mod resource_limits;
mod source;
mod syntax_limits;
mod translation;
mod unroll;

pub(super) use compiled::Compiled;
pub(crate) use direct::{compute_pipeline, dispatch};
pub use files::{ShaderFile, Shaders};
pub use kernel::Kernel;
pub(super) use loop_budget::GROUP as LOOP_BUDGET_GROUP;
pub use source::KernelSource;
pub(super) use source::Place;
pub use translation::Translation;
