//! The acceleration structure that an engine holds, and the legacy builder.

pub mod legacy;
