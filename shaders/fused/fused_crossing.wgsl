// Finishes the few nodes whose runs span tiles. Such a box has three parts: the one in the node's
// own tile, the whole tiles between, and the one in the far tile.
//
// The last is known too. The highest node that ends where a run does is numbered after that end,
// so the node at the far end points back across the same edge, and its tile has listed it.

const PROBE_BITS = 3u;
const THREADS_A_TILE = WORKGROUP / OWN_TILES;

@group(0) @binding(1) var<storage, read> keys: array<u32>;
@group(0) @binding(2) var<storage, read> crossings: array<Crossings>;
@group(0) @binding(3) var<storage, read> crossing_places: array<u32>;
@group(0) @binding(4) var<storage, read> tile_boxes: array<KeyBox>;

fn key_at(position: u32) -> u32 {
    return keys[position];
}

fn cell_at(at: u32) -> KeyBox {
    return tile_boxes[at];
}

// The first position with a key of at least `bound`. The time goes on waiting for memory, so
// each round has several probes in flight, at round positions that other threads have cached.
fn first_key_from(bound: u32, skipped: u32) -> u32 {
    var lower = 0u;
    let first_step = 1u << (firstLeadingBit(params.count) / PROBE_BITS * PROBE_BITS);
    for (var step = first_step; step > 0u; step >>= PROBE_BITS) {
        var passed = 0u;
        for (var probe = 1u; probe < (1u << PROBE_BITS); probe++) {
            passed += u32(keys[min(lower + probe * step, params.count) - 1u] < bound);
        }
        lower += passed * step;
    }
    return min(lower, params.count);
}

fn finish(own: Crossing, tiles: u32) {
    let i = own.node;
    let towards = direction(i);
    let j = end_of_run(i, towards, delta(i, i - towards));
    let covered = Range(min(i, j), max(i, j));

    var bounds = KeyBox(own.min, own.max);
    var end_of_whole_tiles = covered.last / LEAF_TILE;
    if j == params.count - 1u {
        // No node has that number, but the last tile is covered whole.
        end_of_whole_tiles = tiles;
    } else {
        let far = crossings[j / LEAF_TILE].list[crossing_places[j]];
        bounds = join(bounds, KeyBox(far.min, far.max));
    }
    let last_of_first = end_of_run(covered.first, 1u, delta(i, j));
    bounds = join(bounds, union_of_run(covered.first / LEAF_TILE + 1u, end_of_whole_tiles, tiles));
    write_node(i, to_box(bounds), children(covered, last_of_first));
}

// The tile wrote whole vectors, and these words lie in the next tile's first.
fn write_last_words(tile: u32) {
    let end = min((tile + 1u) * LEAF_TILE, params.count);
    nodes[node_word(leaf_node(end - 1u), CHILD_2)] = crossings[tile].last_payload;
    if crossings[tile].last_child != NO_NODE {
        nodes[node_word(min(end, params.count - 1u) - 1u, CHILD_2)] = crossings[tile].last_child;
    }
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(workgroup_id) id: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let tiles = divide_rounding_up(params.count, LEAF_TILE);
    let tile = workgroup_index(id) * OWN_TILES + thread / THREADS_A_TILE;
    if tile >= tiles {
        return;
    }
    let first = thread % THREADS_A_TILE;
    // Clamped, so that the loop ends even if an edited tile kernel left no count. With the bound
    // worked out ahead of the loop, this pass takes a microsecond longer on an H100.
    for (var place = first; place < min(crossings[tile].count, MAX_CROSSINGS); place += THREADS_A_TILE) {
        finish(crossings[tile].list[place], tiles);
    }
    if first == 0u {
        write_last_words(tile);
    }
}
