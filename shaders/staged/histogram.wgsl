// Counts each tile's digits. Counts are stored bin by bin, so that one scan over them all gives
// where each tile's keys of each digit end.

struct Counts {
    length: u32,
    @align(16) values: array<u32>,
}

@group(0) @binding(0) var<storage, read> keys: array<u32>;
@group(0) @binding(1) var<storage, read_write> counts: Counts;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(workgroup_id) id: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let tile = workgroup_index(id);
    let tiles = params.workgroups;
    if tile >= tiles {
        return;
    }
    clear_digit_counts(thread);
    workgroupBarrier();
    for (var item = 0u; item < ITEMS; item++) {
        let i = tile * TILE + item * WORKGROUP + thread;
        if i < params.count {
            count_digit(keys[i]);
        }
    }
    workgroupBarrier();
    for (var bin = thread; bin < BINS; bin += WORKGROUP) {
        counts.values[bin * tiles + tile] = atomicLoad(&digit_counts[bin]);
    }
    if tile == 0u && thread == 0u {
        counts.length = BINS * tiles;
    }
    // Saves the scan a dispatch of its own for this.
    reset_scan(tile * WORKGROUP + thread, divide_rounding_up(BINS * tiles, SCAN_TILE));
}
