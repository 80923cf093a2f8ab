// Takes a tile's pairs in, and writes them out by way of workgroup memory, where they are sorted
// first so that neighbouring threads write neighbouring words.

@group(0) @binding(0) var<storage, read> keys_in: array<u32>;
@group(0) @binding(1) var<storage, read> values_in: array<u32>;
@group(0) @binding(2) var<storage, read_write> keys_out: array<u32>;
@group(0) @binding(3) var<storage, read_write> values_out: array<u32>;

// For each digit, from a place in the sorted tile to its place in the output.
var<workgroup> bin_moves: array<u32, BINS>;
var<private> item_values: array<u32, ITEMS>;

fn tile_length(tile: u32) -> u32 {
    return min(params.count - tile * TILE, TILE);
}

fn load_tile(tile: u32) {
    for (var item = 0u; item < ITEMS; item++) { // unrolled
        let i = tile * TILE + item_position(item);
        item_keys[item] = PADDING_KEY;
        item_values[item] = i;
        if i < params.count {
            item_keys[item] = keys_in[i];
            if VALUES_ARE_POSITIONS == 0u {
                item_values[item] = values_in[i];
            }
        }
    }
}

// `destination` is where the tile's first key of this thread's digit goes.
fn move_tile(tile: u32, bin: Bin, destination: u32) {
    if thread < BINS {
        bin_moves[thread] = destination - bin.start;
    }
    for (var item = 0u; item < ITEMS; item++) { // unrolled
        atomicStore(&tile_words[item_places[item]], item_keys[item]);
    }
    workgroupBarrier();

    var destinations: array<u32, ITEMS>;
    for (var item = 0u; item < ITEMS; item++) { // unrolled
        let place = item * WORKGROUP + thread;
        item_keys[item] = atomicLoad(&tile_words[place]);
        destinations[item] = place + bin_moves[digit(item_keys[item], params.shift)];
    }
    workgroupBarrier();

    for (var item = 0u; item < ITEMS; item++) { // unrolled
        atomicStore(&tile_words[item_places[item]], item_values[item]);
    }
    workgroupBarrier();

    for (var item = 0u; item < ITEMS; item++) { // unrolled
        let place = item * WORKGROUP + thread;
        let value = atomicLoad(&tile_words[place]);
        if place < tile_length(tile) {
            keys_out[destinations[item]] = item_keys[item];
            values_out[destinations[item]] = value;
        }
    }
}
