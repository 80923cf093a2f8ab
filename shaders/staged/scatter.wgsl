// Moves each pair to its place in the order of this round's digit, keeping equal digits in order.

struct Scanned {
    length: u32,
    @align(16) values: array<u32>,
}

@group(0) @binding(4) var<storage, read> scanned: Scanned;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(workgroup_id) id: vec3<u32>, invocation: Invocation) {
    let tile = workgroup_index(id);
    let tiles = params.workgroups;
    if tile >= tiles {
        return;
    }
    enter(invocation);
    load_tile(tile);
    let bin = rank_items();
    // The histogram did not count the padding, which is in the last bin.
    let padding = select(0u, TILE - tile_length(tile), thread == BINS - 1u);
    let destination = scanned.values[thread * tiles + tile] - (bin.count - padding);
    move_tile(tile, bin, destination);
}
