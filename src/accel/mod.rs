//! The acceleration structure that an engine holds, and the legacy builder.
//!
//! An [`InstanceTable`] takes the edits, a [`Planner`] turns them into a [`FramePlan`] of plain
//! data, and only [`Accel`], which holds both and records that plan, needs a device.

pub mod legacy;
mod mirror;
mod plan;
mod row_set;
mod structure;
mod table;
mod uploader;

pub use plan::{BufferSizes, BuildMethod, FramePlan, Planner, TreeSource};
pub use structure::Accel;
pub use table::{EditError, InstanceTable};
