//! The acceleration structure that an engine holds, and the legacy builder.
//!
//! [`Instances`] takes the edits, a [`Planner`] turns them into a [`FramePlan`] of plain data, and
//! only the last step, recording that plan, needs a device.

mod instances;
pub mod legacy;
mod mirror;
mod plan;
mod row_set;

pub use instances::{EditError, Instances};
pub use plan::{BufferSizes, BuildMethod, FramePlan, Planner, TooLarge, TreeSource};
