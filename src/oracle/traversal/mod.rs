//! Rays through a tree on the CPU: the twin of `shaders/rays/traversal.wgsl`, and the checks that
//! rest on it.

mod cost;
mod exact;
mod gate;
mod sample;
mod twin;
mod walk;
mod witness;

pub use cost::RayCost;
pub use exact::Answer;
pub use gate::{Disagreement, GateReport, gate};
pub use sample::RayKind;
pub use twin::{Inspection, Step, inspect, trace, trace_all};
pub use walk::{MAX_STEPS, STACK_SIZE, Verdict};
pub use witness::witness;
