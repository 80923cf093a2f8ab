//! The plans of the builds, the sorts and the scan. Nothing here touches a device.

mod fused;
mod fused_sort;
mod kernels;
mod source_kind;
mod staged;
mod tiling;

#[doc(hidden)]
pub use fused::LEAF_TILE;
pub use source_kind::SourceKind;
pub(super) use staged::{SCAN_HEADER_WORDS, scan_words};
#[doc(hidden)]
pub use staged::{SCAN_TILE, STAGED_TILE};

use super::{DeviceLimits, Owner, Plan};
use crate::tlas::Tlas;

/// Which kernels build or sort. Both pipelines write the same bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Pipeline {
    /// Passes are merged into few dispatches. This is the faster one.
    #[default]
    Fused,
    /// One textbook pass a dispatch, with every buffer open to inspection.
    Staged,
}

/// A tree over `count` instances, into `nodes`.
pub fn build(pipeline: Pipeline, source: SourceKind, count: u32, limits: &DeviceLimits) -> Plan {
    let mut plan = Plan::default();
    for (name, words) in source.buffers().into_iter().zip(source.words_per_instance()) {
        plan.declare(Owner::Caller, name, words * u64::from(count));
    }
    plan.declare(Owner::Caller, "nodes", Tlas::bytes_for(count) / 4);
    plan.declare(Owner::Scratch, "keys", count);
    plan.declare(Owner::Scratch, "values", count);
    match pipeline {
        Pipeline::Fused if count > 0 => fused::add_build(&mut plan, source, count, limits),
        _ => staged::add_build(&mut plan, source, count, limits),
    }
    plan
}

/// A sort of `count` pairs, within `keys` and `values`.
pub fn sort(pipeline: Pipeline, count: u32, limits: &DeviceLimits) -> Plan {
    let mut plan = Plan::default();
    plan.declare(Owner::Caller, "keys", count);
    plan.declare(Owner::Caller, "values", count);
    match pipeline {
        _ if count == 0 => {}
        Pipeline::Fused => fused_sort::add_sort(&mut plan, count, limits),
        Pipeline::Staged => staged::add_sort(&mut plan, count, limits),
    }
    plan
}

/// A scan of up to `capacity` values, from `counts` into `scanned`.
pub fn scan(capacity: u32, limits: &DeviceLimits) -> Plan {
    let mut plan = Plan::default();
    staged::add_scan(&mut plan, capacity, limits);
    plan
}

/// The N at which a pipeline starts a second tile of some kind, or changes kernels, as far as
/// the device can build: the sizes to try along with their neighbours.
#[doc(hidden)]
pub fn edges(pipeline: Pipeline, limits: &DeviceLimits) -> Vec<u32> {
    let mut edges = match pipeline {
        Pipeline::Fused => fused::path_limits(limits),
        Pipeline::Staged => staged::TILE_EDGES.to_vec(),
    };
    edges.push(0);
    edges.retain(|edge| Tlas::bytes_for(edge + 1) <= limits.binding_bytes);
    edges.sort_unstable();
    edges.dedup();
    edges
}

/// Plans that between them hold every kernel of a pipeline.
#[doc(hidden)]
pub fn every_build_path(
    pipeline: Pipeline,
    source: SourceKind,
    limits: &DeviceLimits,
) -> impl Iterator<Item = Plan> {
    let counts = edges(pipeline, limits).into_iter().map(|edge| edge + 1);
    std::iter::once(0).chain(counts).map(move |count| build(pipeline, source, count, limits))
}
