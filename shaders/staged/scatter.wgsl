// Moves each pair to its place in the order of this round's digit, keeping equal digits in order.

struct Scanned {
    length: u32,
    @align(16) values: array<u32>,
}

@group(0) @binding(0) var<storage, read> keys_in: array<u32>;
@group(0) @binding(1) var<storage, read> values_in: array<u32>;
@group(0) @binding(2) var<storage, read> scanned: Scanned;
@group(0) @binding(3) var<storage, read_write> keys_out: array<u32>;
@group(0) @binding(4) var<storage, read_write> values_out: array<u32>;

var<workgroup> bin_offsets: array<u32, BINS>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(workgroup_id) id: vec3<u32>, invocation: Invocation) {
    let tile = workgroup_index(id);
    let tiles = params.workgroups;
    if tile >= tiles {
        return;
    }
    enter(invocation);
    let start = tile * TILE;
    let length = min(params.count - start, TILE);
    for (var item = 0u; item < ITEMS; item++) {
        item_keys[item] = PADDING_KEY;
        if item_position(item) < length {
            item_keys[item] = keys_in[start + item_position(item)];
        }
    }

    var own_counts = rank_items(params.shift);
    if thread == PAIRS - 1u {
        // The histogram did not count the padding.
        own_counts.y -= TILE - length;
    }
    if thread < PAIRS {
        let bin = 2u * thread;
        bin_offsets[bin] = scanned.values[bin * tiles + tile] - own_counts.x;
        bin_offsets[bin + 1u] = scanned.values[(bin + 1u) * tiles + tile] - own_counts.y;
    }
    workgroupBarrier();

    for (var item = 0u; item < ITEMS; item++) {
        if item_position(item) < length {
            let key = item_keys[item];
            let destination = bin_offsets[digit(key, params.shift)] + item_ranks[item];
            keys_out[destination] = key;
            values_out[destination] = values_in[start + item_position(item)];
        }
    }
}
