// Overrides: refit.wgsl

// The refit of Karras (2012): the second thread to arrive at a node joins its children's boxes.
//
// Every access is atomic, and it is still a race. WGSL atomics are relaxed, so seeing the first
// arrival does not mean seeing the box that it stored before it arrived.

// The counter has one bit, which two arrivals flip and flip back. It lives in the parent link.
const ARRIVED = 0x80000000u;

@group(0) @binding(0) var<storage, read_write> nodes: array<atomic<u32>>;
@group(0) @binding(1) var<storage, read_write> parents: array<atomic<u32>>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(workgroup_id) id: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let leaf = workgroup_index(id) * WORKGROUP + thread;
    var node = NO_NODE;
    if leaf < params.count {
        node = atomicLoad(&parents[leaf_node(leaf)]);
    }
    for (var climbed = 0u; climbed < 64u && node != NO_NODE; climbed++) {
        let link = atomicXor(&parents[node], ARRIVED);
        // The root's link is NO_NODE, in which the bit starts out set.
        let is_first = (link < ARRIVED) != (node == 0u);
        if is_first {
            return;
        }
        let first = atomicLoad(&nodes[node_word(node, CHILD_1)]);
        let second = atomicLoad(&nodes[node_word(node, CHILD_2)]);
        var joined: BoxWords;
        for (var field = 0u; field < 6u; field++) {
            let a = to_key(atomicLoad(&nodes[node_word(first, field)]));
            let b = to_key(atomicLoad(&nodes[node_word(second, field)]));
            joined[field] = to_bits(select(max(a, b), min(a, b), field < 3u));
        }
        for (var field = 0u; field < 6u; field++) {
            atomicStore(&nodes[node_word(node, field)], joined[field]);
        }
        node = link ^ ARRIVED;
    }
}
