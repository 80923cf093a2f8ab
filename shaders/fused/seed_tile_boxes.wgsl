// Empties the pyramid over the leaf tiles, ahead of the atomics that fill it.

@group(0) @binding(8) var<storage, read_write> tile_boxes: array<KeyBox>;

fn seed_tile_boxes(workgroup: u32) {
    let tiles = divide_rounding_up(params.count, LEAF_TILE);
    let cells = tiles + upper_entries(tiles, FANOUT);
    for (var at = workgroup * WORKGROUP + thread; at < cells; at += params.workgroups * WORKGROUP) {
        tile_boxes[at] = EMPTY;
    }
}
