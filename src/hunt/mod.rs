//! Many runs: the sweep, shrinking, playback and benchmarks.

pub mod bench;
pub mod playback;
mod shrink;
pub mod sweep;

pub use shrink::shrink;
