// Fills the internal boxes: a thread for each leaf climbs towards the root.
//
// The textbook form counts arrivals at each node, and lets the second read the first one's box.
// That is a race, because a relaxed counter publishes no other memory. Here each of the six words
// is its own meeting point: the first arrival leaves its value, and the second carries both on.

// No tree is deeper, so broken links cannot hang the climb.
const MAX_CLIMB = 64u;

@group(0) @binding(0) var<storage, read_write> nodes: array<atomic<u32>>;
@group(0) @binding(1) var<storage, read> parents: array<u32>;

fn join_word(field: u32, a: u32, b: u32) -> u32 {
    let a_is_lower = to_key(a) < to_key(b);
    return select(b, a, a_is_lower == (field < 3u));
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(workgroup_id) id: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let i = workgroup_index(id) * WORKGROUP + thread;
    if i >= params.count {
        return;
    }
    // UNVISITED here marks a word that this thread has left behind.
    var carried: BoxWords;
    for (var field = 0u; field < 6u; field++) {
        carried[field] = atomicLoad(&nodes[node_word(leaf_node(i), field)]);
    }

    var node = parents[leaf_node(i)];
    for (var climbed = 0u; climbed < MAX_CLIMB && node != NULL; climbed++) {
        let parent = parents[node];
        // All six exchanges come first, so that they are in flight together.
        var met: BoxWords;
        for (var field = 0u; field < 6u; field++) {
            met[field] = UNVISITED;
            if carried[field] != UNVISITED {
                met[field] = atomicExchange(&nodes[node_word(node, field)], carried[field]);
            }
        }
        var carries_any = false;
        for (var field = 0u; field < 6u; field++) {
            if met[field] == UNVISITED {
                carried[field] = UNVISITED;
            } else {
                carried[field] = join_word(field, carried[field], met[field]);
                atomicStore(&nodes[node_word(node, field)], carried[field]);
                carries_any = true;
            }
        }
        node = select(NULL, parent, carries_any);
    }
}
