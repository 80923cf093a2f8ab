//! The acceleration structure that an engine holds, and the legacy builder.
//!
//! An [`InstanceTable`] takes the edits, a planner turns them into a [`FramePlan`] of plain
//! data, and only [`Accel`], which holds both and records that plan, needs a device.

pub mod legacy;
mod mirror;
mod plan;
mod row_set;
mod structure;
mod table;
mod uploader;

#[doc(hidden)]
pub use plan::Planner;
pub use plan::{BufferSizes, BuildMethod, FramePlan, TreeSource};
pub use structure::Accel;
pub use table::{EditError, InstanceTable};
