// Emit and refit for one tile of sorted leaves, in workgroup memory. A node covers a run of
// leaves, so its box is a range query and nothing has to climb. Nodes whose runs leave the tile
// are listed for the next dispatch.

const CELLS = LEAF_TILE * FANOUT / (FANOUT - 1u);

// The root word shifts the nodes, so each pair of vectors starts with the last word of the node
// before. At the start of a tile that word is unknown, and the next dispatch fills it in.
@group(0) @binding(0) var<storage, read_write> nodes: array<array<vec4<u32>, 2>>;
@group(0) @binding(1) var<storage, read> keys: array<u32>;
@group(0) @binding(2) var<storage, read> values: array<u32>;
@group(0) @binding(3) var<storage, read_write> crossings: array<Crossings>;
// For a crossing node, its place in its tile's list.
@group(0) @binding(4) var<storage, read_write> crossing_places: array<u32>;
@group(0) @binding(5) var<storage, read_write> tile_boxes: array<array<atomic<u32>, 8>>;

// The tile's keys, between the nearest of each neighbouring tile.
var<workgroup> window: array<u32, LEAF_TILE + 2u>;
// The pyramid. In its first level, the spare words carry each position's last words to the next
// thread: the internal node's second child, and the leaf's payload.
var<workgroup> cell_mins: array<vec4<u32>, CELLS>;
var<workgroup> cell_maxes: array<vec4<u32>, CELLS>;
var<workgroup> crossing_count: atomic<u32>;
var<private> start: u32;

fn key_at(position: u32) -> u32 {
    return window[position + 1u - start];
}

fn cell_at(at: u32) -> KeyBox {
    return KeyBox(cell_mins[at].xyz, cell_maxes[at].xyz);
}

// The first position with a key of at least `bound`, held to the tile's edge. With the first
// `skipped` known to be lower, the answers number a power of two: fixed steps, and no checks.
fn first_key_from(bound: u32, skipped: u32) -> u32 {
    var lower = skipped;
    for (var round = 0u; round < LEAF_TILE_BITS; round++) { // unrolled
        let step = LEAF_TILE >> (round + 1u);
        lower += select(0u, step, window[lower + step] < bound);
    }
    return start + lower;
}

fn load_key(position: u32) -> u32 {
    var key = 0xFFFFFFFFu;
    if position < params.count {
        key = keys[position];
    }
    return key;
}

fn union_of_cells(first: u32, own: u32) -> KeyBox {
    var all = EMPTY;
    for (var child = 0u; child < FANOUT; child++) {
        // Rotated, so that neighbouring threads read different banks.
        all = join(all, cell_at(first + (child + own / 2u) % FANOUT));
    }
    return all;
}

// Returns the top level, which has at most FANOUT cells.
fn build_pyramid() -> Level {
    var level = Level(0u, LEAF_TILE);
    for (var built = 0u; built < LEAF_LEVELS; built++) { // unrolled
        let above = level_above(level, FANOUT);
        if thread < above.length {
            let all = union_of_cells(level.start + thread * FANOUT, thread);
            cell_mins[above.start + thread] = vec4(all.min, 0u);
            cell_maxes[above.start + thread] = vec4(all.max, 0u);
        }
        workgroupBarrier();
        level = above;
    }
    return level;
}

// Joins one word of the tile's box into one level of the pyramid over all tiles.
fn publish_tile_box(tile: u32, height: u32, word: u32, top: Level) {
    var level = Level(0u, params.workgroups);
    var at = tile;
    for (var climbed = 0u; climbed < height; climbed++) {
        level = level_above(level, FANOUT);
        at /= FANOUT;
    }
    var least = EMPTY.min.x;
    var greatest = EMPTY.max.x;
    for (var cell = top.start; cell < top.start + top.length; cell++) {
        least = min(least, cell_mins[cell][word % 4u]);
        greatest = max(greatest, cell_maxes[cell][word % 4u]);
    }
    if word < 4u {
        atomicMin(&tile_boxes[level.start + at][word], least);
    } else {
        atomicMax(&tile_boxes[level.start + at][word], greatest);
    }
}

// Each thread brings one node, which is written if it comes before `end`. Two lanes swap halves,
// so that one store holds all 32 bytes of a node.
fn write_shifted(node: u32, end: u32, word_before: u32, bounds: Box, child_1: u32) {
    let front = vec4(word_before, bounds.min);
    let back = vec4(bounds.max, child_1);
    let half = lane % 2u;
    let swapped = subgroup_swap(select(back, front, half == 1u));
    let even_node = node - half;
    if even_node < end {
        nodes[even_node][half] = select(front, swapped, half == 1u);
    }
    // A lane with no partner writes the rest of its own node.
    let odd_node = even_node + u32(width > 1u);
    let is_back = half == 1u || width == 1u;
    if odd_node < end {
        nodes[odd_node][u32(is_back)] = select(swapped, back, is_back);
    }
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(workgroup_id) id: vec3<u32>, invocation: Invocation) {
    let tile = workgroup_index(id);
    if tile >= params.workgroups {
        return;
    }
    enter(invocation);
    start = tile * LEAF_TILE;
    let i = start + thread;
    let last = params.count - 1u;
    // Past the end, the last leaf again changes no union.
    let leaf = source_leaf(values[min(i, last)]);
    window[1u + thread] = load_key(i);
    if thread < 2u {
        window[thread * (LEAF_TILE + 1u)] = load_key(start + thread * (LEAF_TILE + 1u) - 1u);
        atomicStore(&crossing_count, 0u);
    }
    let own = to_key_box(leaf.bounds);
    cell_maxes[thread] = vec4(own.max, leaf.payload);
    workgroupBarrier();

    // A tile's first thread writes zero there, which ahead of node 0 is the root word.
    let thread_before = max(thread, 1u) - 1u;
    let payload_before = select(cell_maxes[thread_before].w, 0u, thread == 0u);
    write_shifted(leaf_node(i), leaf_node(params.count), payload_before, leaf.bounds, NO_NODE);
    var covered = Range(i, i);
    var both = vec2(NO_NODE);
    var crosses = false;
    var place = 0u;
    if i < last {
        let towards = direction(i);
        let parent_prefix = delta(i, i - towards);
        let j = end_of_run(i, towards, parent_prefix);
        covered = Range(min(i, j), max(i, j));
        crosses = delta(i, select(start - 1u, start + LEAF_TILE, towards == 1u)) > parent_prefix;
        if crosses {
            place = atomicAdd(&crossing_count, 1u);
        } else {
            both = children(covered, end_of_run(covered.first, 1u, delta(i, j)));
        }
    }
    cell_mins[thread] = vec4(own.min, both.y);
    workgroupBarrier();

    let top = build_pyramid();
    // A query uses only levels with a cell that is full.
    if thread / 8u <= firstLeadingBit(params.workgroups) / firstLeadingBit(FANOUT) {
        publish_tile_box(tile, thread / 8u, thread % 8u, top);
    }
    let bounds = union_of_run(covered.first - start, covered.last + 1u - start, LEAF_TILE);
    let child_before = select(cell_mins[thread_before].w, 0u, thread == 0u);
    write_shifted(i, last, child_before, to_box(bounds), both.x);
    if crosses {
        crossings[tile].list[place] = Crossing(bounds.min, i, bounds.max);
        crossing_places[i] = place;
    }
    if thread == WORKGROUP - 1u {
        let internals = min(last - start, LEAF_TILE);
        crossings[tile].count = atomicLoad(&crossing_count);
        crossings[tile].last_payload = cell_maxes[thread].w;
        crossings[tile].last_child = cell_mins[max(internals, 1u) - 1u].w;
    }
}
