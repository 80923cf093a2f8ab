//! GPU builds.

pub mod traversal;
