//! Instance sets, and where they come from.

mod instance_set;

pub use instance_set::InstanceSet;
