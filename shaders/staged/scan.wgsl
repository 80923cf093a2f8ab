// An inclusive prefix sum in one pass: a chained scan with decoupled lookback and decoupled
// fallback (Smith, Levien and Owens). A workgroup that finds an earlier tile late sums that tile
// itself, so none depends on another making progress.
//
// The output is a second buffer: in place, a fallback could read a tile that is already scanned.

const VECTORS = SCAN_TILE / WORKGROUP / 4u;
const MAX_POLLS = 4u;

struct Values {
    // Counts words, not vectors.
    length: u32,
    vectors: array<vec4<u32>>,
}

struct Lookback {
    // The tiles below this one are still to be added.
    remaining: u32,
    sum: u32,
}

@group(0) @binding(0) var<storage, read> counts: Values;
@group(0) @binding(1) var<storage, read_write> scanned: Values;

var<workgroup> claimed_tile: u32;
var<workgroup> lookback: Lookback;

fn vector_index(tile: u32, item: u32) -> u32 {
    return (tile * WORKGROUP + thread) * VECTORS + item;
}

fn load(index: u32) -> vec4<u32> {
    if 4u * index >= counts.length {
        return vec4(0u);
    }
    let in_range = 4u * index + vec4(0u, 1u, 2u, 3u) < vec4(counts.length);
    return select(vec4(0u), counts.vectors[index], in_range);
}

fn sum_of_tile(tile: u32) -> Sums {
    var own = vec4(0u);
    for (var item = 0u; item < VECTORS; item++) {
        own += load(vector_index(tile, item));
    }
    return workgroup_sum(own.x + own.y + own.z + own.w);
}

// Adds what earlier tiles have posted, until all are in or one is late.
fn look_back(start: Lookback) -> Lookback {
    var progress = start;
    var failed_polls = 0u;
    while progress.remaining > 0u && failed_polls < MAX_POLLS {
        let posted = poll(progress.remaining - 1u);
        if posted.flag == NOT_READY {
            failed_polls++;
        } else {
            failed_polls = 0u;
            progress.sum += posted.sum;
            progress.remaining = select(progress.remaining - 1u, 0u, posted.flag == INCLUSIVE);
        }
    }
    return progress;
}

fn sum_before(tile: u32) -> u32 {
    var progress = Lookback(tile, 0u);
    while progress.remaining > 0u {
        if thread == 0u {
            lookback = look_back(progress);
        }
        progress = workgroupUniformLoad(&lookback);
        if progress.remaining > 0u {
            let late_tile = progress.remaining - 1u;
            let total = sum_of_tile(late_tile).total;
            if thread == 0u {
                post(late_tile, TOTAL, total);
                lookback = Lookback(late_tile, progress.sum + total);
            }
            progress = workgroupUniformLoad(&lookback);
        }
    }
    return progress.sum;
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(workgroup_id) id: vec3<u32>, invocation: Invocation) {
    // The padding of a split dispatch claims no tile.
    if workgroup_index(id) >= params.workgroups {
        return;
    }
    enter(invocation);
    // Claimed in order of starting, so that earlier tiles are likely to be under way.
    if thread == 0u {
        // Clamped, so that the lookback is short even if an edited kernel did not reset the counter.
        claimed_tile = min(atomicAdd(&scan_state.next_tile, 1u), params.workgroups - 1u);
    }
    let tile = workgroupUniformLoad(&claimed_tile);

    let sums = sum_of_tile(tile);
    if thread == 0u {
        post(tile, TOTAL, sums.total);
    }
    let before = sum_before(tile);
    if thread == 0u {
        post(tile, INCLUSIVE, before + sums.total);
    }

    var running = before + sums.before;
    for (var item = 0u; item < VECTORS; item++) {
        let index = vector_index(tile, item);
        var vector = load(index);
        vector.x += running;
        vector.y += vector.x;
        vector.z += vector.y;
        vector.w += vector.z;
        running = vector.w;
        if 4u * index < counts.length {
            scanned.vectors[index] = vector;
        }
    }
    if tile == 0u && thread == 0u {
        scanned.length = counts.length;
    }
}
