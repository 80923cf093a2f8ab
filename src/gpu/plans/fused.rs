//! The fused pipeline: the staged one's bytes in 3 dispatches for a small scene, 11 for any other.

use super::SourceKind;
use super::fused_sort::{self, Rounds};
use super::kernels::{
    WORKGROUP, kernel, subgroup_kernel, upper_entries, widest_workgroup, with_levels, with_nodes,
};
use super::tiling::{SORTED, SPARE, Values};
use crate::gpu::Access::{Read, Write};
use crate::gpu::Owner::Scratch;
use crate::gpu::{DeviceLimits, Kernel, Plan, Step};

const CODE_BITS: u32 = 30;
/// The sorted leaves that one workgroup builds over.
pub const LEAF_TILE: u32 = WORKGROUP;
/// Of the pyramids of boxes, within a tile and over the tiles.
const FANOUT: u32 = 4;
const KEY_BOX_WORDS: u32 = 8;
/// A header and [`MAX_CROSSINGS`] entries, of eight words each.
const CROSSING_LIST_WORDS: u64 = 8 * (1 + MAX_CROSSINGS as u64);
/// The nodes that cross one edge of a tile are nested, so they differ in prefix length, which is
/// below 64.
const MAX_CROSSINGS: u32 = 127;
/// The instances that one workgroup of a small scene's sort places.
const OWN_INSTANCES: u32 = 32;
/// The tiles whose crossing nodes one workgroup finishes. A tile has about eight.
const OWN_TILES: u32 = 4;
const CROSSING_WORKGROUP: u32 = 16 * OWN_TILES;

/// The largest scene that is sorted by counting. Its codes all sit in workgroup memory.
fn small_limit(limits: &DeviceLimits) -> u32 {
    if limits.has_spare_workgroup_memory() { 4096 } else { 2048 }
}

pub fn path_limits(limits: &DeviceLimits) -> Vec<u32> {
    [LEAF_TILE, small_limit(limits)].into_iter().chain(fused_sort::path_limits(limits)).collect()
}

pub fn add_build(plan: &mut Plan, source: SourceKind, count: u32, limits: &DeviceLimits) {
    if count <= small_limit(limits) {
        add_small_sort(plan, source, count, limits);
    } else {
        add_radix_sort(plan, source, count, limits);
    }
    add_hierarchy(plan, source, count, limits);
}

fn with_leaf_tiles(kernel: Kernel) -> Kernel {
    kernel.with("LEAF_TILE", LEAF_TILE).with("FANOUT", FANOUT)
}

fn reducing_kernel(workgroup: u32, source: SourceKind, limits: &DeviceLimits) -> Kernel {
    subgroup_kernel(workgroup, limits).and(&["box.wgsl", source.file(), "workgroup_union.wgsl"])
}

fn add_small_sort(plan: &mut Plan, source: SourceKind, count: u32, limits: &DeviceLimits) {
    let kernel =
        with_levels(with_leaf_tiles(reducing_kernel(widest_workgroup(limits), source, limits)))
            .and(&["seed_tile_boxes.wgsl", "morton_code.wgsl", "fused_small.wgsl"])
            .with("SMALL_LIMIT", small_limit(limits))
            .with("OWN_INSTANCES", OWN_INSTANCES);
    let step = Step::new("small", kernel, count, count.div_ceil(OWN_INSTANCES));
    plan.declare(Scratch, SPARE[0], count);
    plan.steps.push(step.reads(&source.buffers()).writes(&SORTED).writes(&["tile_boxes"]));
}

fn add_radix_sort(plan: &mut Plan, source: SourceKind, count: u32, limits: &DeviceLimits) {
    let rounds = Rounds::new(count, limits);
    // At most one for each thread that will join them, and fewer for a scene of short tiles.
    let partial_bounds = rounds.counting.workgroup.min(rounds.counting.tile() / 4);
    plan.declare(Scratch, "partial_bounds", KEY_BOX_WORDS * partial_bounds);
    let bounds = rounds
        .with_clearing(with_leaf_tiles(reducing_kernel(WORKGROUP, source, limits)))
        .and(&["seed_tile_boxes.wgsl", "fused_bounds.wgsl"]);
    let morton = rounds
        .with_counting(reducing_kernel(rounds.counting.workgroup, source, limits))
        .and(&["morton_code.wgsl", "fused_morton.wgsl"])
        .with("PARTIAL_BOUNDS", partial_bounds);
    plan.steps.extend([
        Step::new("bounds", bounds, count, partial_bounds).reads(&source.buffers()).writes(&[
            "partial_bounds",
            "tile_boxes",
            "counts",
        ]),
        Step::new("morton", morton, count, rounds.tiles())
            .reads(&source.buffers())
            .reads(&["partial_bounds"])
            .writes(&["keys", "counts"]),
    ]);
    // The values are rows, so that the gather needs no second lookup.
    let rows = match source {
        SourceKind::Table => Values::In("rows"),
        SourceKind::Boxes => Values::Positions,
    };
    rounds.add(plan, rows);
}

fn add_hierarchy(plan: &mut Plan, source: SourceKind, count: u32, limits: &DeviceLimits) {
    let tiles = count.div_ceil(LEAF_TILE);
    plan.declare(Scratch, "tile_boxes", KEY_BOX_WORDS * (tiles + upper_entries(tiles, FANOUT)));
    plan.declare(Scratch, "crossings", CROSSING_LIST_WORDS * u64::from(tiles));
    let with_tree = |kernel| {
        with_levels(with_leaf_tiles(with_nodes(kernel)))
            .and(&["karras.wgsl", "runs.wgsl", "pyramid.wgsl", "crossing_list.wgsl"])
            .with("CODE_BITS", CODE_BITS)
            .with("MAX_CROSSINGS", MAX_CROSSINGS)
    };
    let tile = with_tree(subgroup_kernel(LEAF_TILE, limits))
        .and(&[source.file(), "fused_tile.wgsl"])
        .with("LEAF_TILE_BITS", LEAF_TILE.ilog2())
        .with("LEAF_LEVELS", (LEAF_TILE - 1).ilog(FANOUT));
    let crossing = with_tree(kernel(CROSSING_WORKGROUP))
        .and(&["write_node.wgsl", "fused_crossing.wgsl"])
        .with("OWN_TILES", OWN_TILES);
    plan.steps.extend([
        Step::new("tile", tile, count, tiles)
            .reads(&SORTED)
            .reads(source.leaf_buffers())
            .writes(&["nodes", "crossings", "tile_boxes"])
            .binds("crossing_places", SPARE[0], Write),
        Step::new("crossing", crossing, count, tiles.div_ceil(OWN_TILES))
            .reads(&["keys", "crossings", "tile_boxes"])
            .binds("crossing_places", SPARE[0], Read)
            .writes(&["nodes"]),
    ]);
}
