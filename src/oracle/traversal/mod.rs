//! Rays through a tree on the CPU: the twin of `shaders/rays/traversal.wgsl`, and the checks that
//! rest on it.

mod cost;
mod disagreement;
mod exact;
mod gate;
mod gate_report;
mod ray_generator;
mod result_check;
mod rounding;
mod tree;
mod twin;
mod walk;
mod witness;

pub use cost::RayCost;
pub use disagreement::{Culprit, Disagreement};
pub use exact::Answer;
pub use gate::{GateTree, gate};
pub use gate_report::{GateReport, UnfinishedRays};
pub use ray_generator::RayKind;
pub use tree::{BoxId, DecodedTree, RayTree};
pub use twin::{Inspection, WalkStep, inspect, trace, trace_all};
pub use walk::{Decision, MAX_STEPS, STACK_SIZE};
pub use witness::witness;
