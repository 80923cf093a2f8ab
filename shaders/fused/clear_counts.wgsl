// Zeroes the rows that the histograms will add to.

@group(0) @binding(7) var<storage, read_write> counts: array<u32>;

fn clear_counts(first: u32, stride: u32) {
    let tiles = divide_rounding_up(params.count, SORT_TILE);
    for (var at = first; at < upper_entries(tiles, GROUP) * BINS; at += stride) {
        for (var round = 0u; round < ROUNDS; round++) {
            counts[level_above(tile_rows(tiles, round), GROUP).start * BINS + at] = 0u;
        }
    }
}
