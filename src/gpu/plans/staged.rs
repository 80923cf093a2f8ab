//! The staged pipeline: extract, Morton, four rounds of histogram, scan and scatter, emit, refit.

use super::SourceKind;
use super::kernels::{WORKGROUP, kernel, subgroup_kernel, with_nodes};
use super::tiling::{SORTED, SPARE, Tiling, Values, round_input};
use crate::gpu::Access::{Read, Write};
use crate::gpu::Owner::{Caller, Scratch};
use crate::gpu::{DeviceLimits, Kernel, Owner, Plan, Step};

const TILING: Tiling = Tiling::LOW_MEMORY;
/// The keys that one workgroup of the staged sort counts and scatters.
pub const STAGED_TILE: u32 = TILING.tile();
/// The values that one workgroup scans.
pub const SCAN_TILE: u32 = 16 * WORKGROUP;
/// The words before the first value in a scan's input and output.
pub(in crate::gpu) const SCAN_HEADER_WORDS: usize = 4;
/// The largest N with one workgroup, one sort tile, and one scan tile.
pub(super) const TILE_EDGES: [u32; 3] =
    [WORKGROUP, STAGED_TILE, SCAN_TILE / Tiling::BINS * STAGED_TILE];

/// In an internal node's bounds until the refit gets there. It is a NaN, so no box holds it.
const UNVISITED: u32 = u32::MAX;

pub(super) fn add_build(plan: &mut Plan, source: SourceKind, count: u32, limits: &DeviceLimits) {
    let instances = u64::from(count);
    plan.declare(Scratch, "boxes", 6 * instances);
    plan.declare(Scratch, "payloads", count);
    plan.declare(Scratch, "parents", (2 * instances).saturating_sub(1));
    let each_leaf = |pass, kernel| Step::new(pass, kernel, count, count.div_ceil(WORKGROUP).max(1));
    let tree_kernel = || with_nodes(kernel(WORKGROUP)).with("UNVISITED", UNVISITED);
    // For an edited refit that keeps a word for each node, and an emit that seeds it.
    let with_spare = |step: Step| step.binds("spare", SPARE[0], Write);
    let emit =
        each_leaf("emit", tree_kernel().and(&["write_node.wgsl", "karras.wgsl", "emit.wgsl"]))
            .reads(&["keys", "values", "boxes", "payloads"])
            .writes(&["nodes", "parents"]);
    if count == 0 {
        // For the root word.
        plan.declare(Scratch, SPARE[0], count);
        plan.steps.push(with_spare(emit));
        return;
    }

    plan.declare(Scratch, "bounds", 6_u32);
    let extract = subgroup_kernel(WORKGROUP, limits).and(&[
        "box.wgsl",
        source.file(),
        "workgroup_union.wgsl",
        "extract.wgsl",
    ]);
    plan.steps.extend([
        Step::new("extract", Kernel::new(&["box.wgsl", "seed.wgsl"]), count, 1).writes(&["bounds"]),
        each_leaf("extract", extract)
            .reads(&source.buffers())
            .writes(&["boxes", "payloads", "bounds"]),
        each_leaf(
            "morton",
            kernel(WORKGROUP).and(&["box.wgsl", "morton_code.wgsl", "morton.wgsl"]),
        )
        .reads(&["boxes", "bounds"])
        .writes(&SORTED),
    ]);
    add_sort(plan, count, limits);
    let refit = each_leaf("refit", tree_kernel().and(&["refit.wgsl"]));
    let refit = refit.reads(&["parents"]).writes(&["nodes"]);
    plan.steps.extend([emit, refit].map(with_spare));
}

pub(super) fn add_sort(plan: &mut Plan, count: u32, limits: &DeviceLimits) {
    let tiles = count.div_ceil(STAGED_TILE);
    SPARE.into_iter().for_each(|name| plan.declare(Scratch, name, count));
    let scan = declare_scan(plan, Scratch, Tiling::BINS * tiles, limits);
    let histogram = TILING
        .with_digits(with_scan_state(kernel(WORKGROUP)))
        .and(&["count_digits.wgsl", "histogram.wgsl"]);
    let with_offsets = |kernel: Kernel| kernel.and(&["scatter.wgsl"]);
    for round in 0..Tiling::ROUNDS {
        let [keys, values] = round_input(round);
        let steps = [
            Step::new("histogram", histogram.clone(), count, tiles)
                .binds("keys", keys, Read)
                .writes(&["counts", "scan_state"]),
            scan.clone(),
            TILING
                .scatter(with_offsets, count, round, Values::In(values), limits)
                .reads(&["scanned"]),
        ];
        plan.steps.extend(steps.map(|step| step.in_round(round, Tiling::DIGIT_BITS)));
    }
}

pub(super) fn add_scan(plan: &mut Plan, capacity: u32, limits: &DeviceLimits) {
    let scan = declare_scan(plan, Caller, capacity, limits);
    let reset = with_scan_state(kernel(WORKGROUP)).and(&["scan_reset.wgsl"]);
    let reset = Step::new("scan", reset, scan.workgroups, scan.workgroups.div_ceil(WORKGROUP));
    plan.steps.extend([reset.writes(&["scan_state"]), scan]);
}

/// The size of a scan's input or output.
pub(in crate::gpu) fn scan_words(values: u32) -> u64 {
    SCAN_HEADER_WORDS as u64 + u64::from(values).next_multiple_of(4).max(4)
}

fn declare_scan(plan: &mut Plan, owner: Owner, values: u32, limits: &DeviceLimits) -> Step {
    let tiles = values.div_ceil(SCAN_TILE).max(1);
    plan.declare(owner, "counts", scan_words(values));
    plan.declare(owner, "scanned", scan_words(values));
    plan.declare(Scratch, "scan_state", 1 + 2 * tiles);
    let kernel = with_scan_state(subgroup_kernel(WORKGROUP, limits))
        .and(&["workgroup_sum.wgsl", "scan.wgsl"]);
    let mut scan = Step::new("scan", kernel, values, tiles);
    // At worst the fallback sums every earlier tile, with a round for each thread's subgroup.
    scan.loop_budget += WORKGROUP * tiles;
    scan.reads(&["counts"]).writes(&["scanned", "scan_state"])
}

fn with_scan_state(kernel: Kernel) -> Kernel {
    kernel.and(&["scan_state.wgsl"]).with("SCAN_TILE", SCAN_TILE)
}
