// Enters a tile's histogram at every level of the round's pyramid.

@group(0) @binding(7) var<storage, read_write> counts: array<atomic<u32>>;

fn publish_counts(tile: u32, bin: u32) {
    if bin >= BINS {
        return;
    }
    let count = atomicLoad(&digit_counts[bin]);
    var level = tile_rows(params.workgroups, params.shift / DIGIT_BITS);
    var row = tile;
    atomicStore(&counts[(level.start + row) * BINS + bin], count);
    while !is_top(level) {
        level = level_above(level, GROUP);
        row /= GROUP;
        atomicAdd(&counts[(level.start + row) * BINS + bin], count);
    }
}
