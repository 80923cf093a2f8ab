//! The GPU builders in four tiers: shaders that validate, WGSL functions against their CPU twins,
//! plans, and whole jobs on a real adapter. `scripts/test` repeats them at lavapipe's three widths.

mod builds;
mod functions;
#[path = "../golden/mod.rs"]
mod golden;
mod jobs;
mod loop_budget;
mod plans;
mod scan;
mod shader_limits;
mod shaders;
mod sort;
mod support;
mod widths;
