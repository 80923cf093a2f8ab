//! Many runs: the sweep, shrinking, playback and benchmarks.

pub mod bench;
mod edges;
pub mod playback;
mod shrink;
pub mod sweep;

pub use edges::edge_counts;
pub use shrink::shrink;
